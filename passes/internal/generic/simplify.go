package generic

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/fold"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// simplifyFunction replaces each instruction that equals a constant or an
// earlier value. It makes no instructions, and leaves control flow alone but for
// dropping unreachable blocks, where a value may be defined by itself.
//
//	%a = insertelement <2 x i32> %v, i32 %x, i32 0
//	%b = extractelement <2 x i32> %a, i32 0
//	%c = add i32 %b, 0                            =>   %c is %x
func simplifyFunction(f *ir.Function) {
	s := simplifier{m: f.Module, graph: cfg.RemoveUnreachable(f)}
	// settled marks what has been looked at since its operands last changed.
	settled := make([]bool, f.NumValues())
	var again []*ir.Value
	visit := func(v *ir.Value) {
		settled[v.ID] = true
		simpler := s.simplify(v)
		if simpler == nil || simpler == v {
			return
		}
		for use := range v.Uses() {
			if settled[use.User.ID] {
				settled[use.User.ID], again = false, append(again, use.User)
			}
		}
		v.ReplaceUses(simpler)
		v.Erase()
	}
	for _, block := range s.graph.Order {
		for v := range block.Instructions() {
			visit(v)
		}
	}
	// Waiting until now spares a loop's phi a visit for each of its back edges.
	for i := 0; i < len(again); i++ {
		if !again[i].IsErased() {
			visit(again[i])
		}
	}
}

type simplifier struct {
	m     *ir.Module
	graph *cfg.Graph
	tree  *cfg.Tree
}

func (s *simplifier) simplify(v *ir.Value) *ir.Value {
	for i := range v.NumOperands() {
		// Clang leaves these where it reads a constant vector as other lanes.
		operand := v.Operand(i)
		if operand.Op == ir.OpBitCast && operand.IsConstant() {
			v.SetOperand(i, cmp.Or(foldConstants(s.m, operand), operand))
		}
	}
	switch v.Op {
	case ir.OpPhi:
		return s.phi(v)
	case ir.OpSelect:
		return simplifySelect(v)
	case ir.OpCall:
		return fold.Call(s.m, v)
	case ir.OpLoad:
		return s.load(v)
	case ir.OpGEP:
		// A step into a variable's own type stays, as DXIL and SPIR-V need it.
		base := v.Operand(0)
		entersVariable := isObject(base) && base.ElemType == v.ElemType && v.NumOperands() > 2
		if v.HasZeroIndices() && v.Type == base.Type && !entersVariable {
			return base
		}
	case ir.OpExtractElement:
		index := v.Operand(1)
		if index.Op == ir.OpInt && index.Bits < uint64(v.Operand(0).Type.Len) {
			return s.lane(v.Operand(0), int(index.Bits))
		}
	case ir.OpExtractValue:
		return s.member(v.Operand(0), v.Indices())
	case ir.OpInsertElement, ir.OpShuffleVector:
		return s.vector(v)
	case ir.OpFreeze:
		x := v.Operand(0)
		if x.Op == ir.OpInt || x.Op == ir.OpFloat {
			return x
		}
	case ir.OpICmp, ir.OpFCmp, ir.OpFNeg:
		return cmp.Or(foldConstants(s.m, v), s.comparison(v))
	}
	switch {
	case v.Op.IsBinary():
		return cmp.Or(foldConstants(s.m, v), s.identity(v))
	case v.Op.IsCast():
		return cmp.Or(foldConstants(s.m, v), roundTrip(v))
	}
	return nil
}

func (s *simplifier) phi(phi *ir.Value) *ir.Value {
	s.m.Meter.Search(phi.NumOperands() / 4)
	var only *ir.Value
	undefined := false
	for _, v := range phi.Operands() {
		switch {
		case v == phi || v == only:
		case v.IsUndefined():
			undefined = true
		case only != nil:
			return nil
		default:
			only = v
		}
	}
	if only == nil {
		return s.m.Undef(phi.Type)
	}
	if undefined && only.IsInstruction() {
		if s.tree == nil {
			s.tree = s.graph.Dominators()
		}
		if only.Block == phi.Block || !s.tree.Dominates(only.Block, phi.Block) {
			return nil
		}
	}
	return only
}

func simplifySelect(v *ir.Value) *ir.Value {
	condition, ifTrue, ifFalse := v.Operand(0), v.Operand(1), v.Operand(2)
	switch {
	case condition.IsZero() || condition.IsUndefined() || ifTrue.Op == ir.OpPoison:
		return ifFalse
	case isSplatOf(condition, -1) || ifTrue == ifFalse || ifFalse.Op == ir.OpPoison:
		return ifTrue
	case v.Type == condition.Type && isSplatOf(ifTrue, -1) && ifFalse.IsZero():
		return condition
	}
	return nil
}

// isSplatOf reports whether every lane of v is the integer n.
func isSplatOf(v *ir.Value, n int64) bool {
	if v.Op != ir.OpAggregate {
		return v.Op == ir.OpInt && v.Type.Bits <= 64 && v.Signed() == n
	}
	for _, lane := range v.Operands() {
		if !isSplatOf(lane, n) {
			return false
		}
	}
	return true
}

func (s *simplifier) load(load *ir.Value) *ir.Value {
	at := address.Of(s.m, load.Pointer())
	if at.Root.Op != ir.OpGlobal || len(at.Terms) > 0 || load.HasSideEffects() {
		return nil
	}
	g := at.Root.AsGlobal()
	if !g.ReadOnly || g.Initializer() == nil || g.Alias || g.ExternallyInitialized || g.Linkage == "weak" || g.Linkage == "linkonce" {
		return nil
	}
	return ConstantAt(s.m, g.Initializer(), int(at.Offset), load.Type)
}

// longestSearch bounds a walk back through inserts.
const longestSearch = 64

// laneSource follows lane i of a vector back through inserts and shuffles. It
// ends at a scalar, or at a lane of a vector that it cannot see through.
func (s *simplifier) laneSource(v *ir.Value, i int) (source *ir.Value, lane int) {
	for range longestSearch {
		switch {
		case v.IsConstant():
			return cmp.Or(s.m.Member(v, i), v), i
		case v.Op == ir.OpInsertElement && v.Operand(2).Op == ir.OpInt:
			if v.Operand(2).Bits == uint64(i) {
				return v.Operand(1), 0
			}
			v = v.Operand(0)
		case v.Op == ir.OpShuffleVector:
			side, at := shuffledLane(s.m, v, i)
			if side < 0 {
				return s.m.Poison(v.Type.Elem), 0
			}
			v, i = v.Operand(side), at
		default:
			return v, i
		}
	}
	return v, i
}

// shuffledLane says which lane of which operand a shuffle puts at i. side is -1 for none.
func shuffledLane(m *ir.Module, shuffle *ir.Value, i int) (side, lane int) {
	index, n := m.Member(shuffle.Operand(2), i), shuffle.Operand(0).Type.Len
	if index == nil || index.Op != ir.OpInt || index.Bits >= uint64(2*n) {
		return -1, 0
	}
	return int(index.Bits) / n, int(index.Bits) % n
}

func (s *simplifier) lane(v *ir.Value, i int) *ir.Value {
	source, _ := s.laneSource(v, i)
	if !source.Type.IsVector() {
		return source
	}
	return nil
}

// vector finds the constant, or the earlier vector, that an insert or shuffle rebuilds.
func (s *simplifier) vector(v *ir.Value) *ir.Value {
	var buffer [longestSearch]*ir.Value
	if v.Type.Len > len(buffer) {
		return nil
	}
	lanes, same := buffer[:0], (*ir.Value)(nil)
	for i := range v.Type.Len {
		source, at := s.laneSource(v, i)
		if source.Op == ir.OpExtractElement && source.Operand(1).Op == ir.OpInt {
			source, at = source.Operand(0), int(source.Operand(1).Bits)
		}
		switch {
		case source.IsLiteral() && !source.Type.IsVector() && same == nil:
			lanes = append(lanes, source)
		case source.Type == v.Type && at == i && len(lanes) == 0 && (same == nil || same == source):
			same = source
		default:
			return nil
		}
	}
	if same != nil {
		return same
	}
	return s.m.Aggregate(v.Type, lanes)
}

func (s *simplifier) member(v *ir.Value, path []int) *ir.Value {
	for steps := 0; len(path) > 0 && v != nil; steps++ {
		if v.Op != ir.OpInsertValue || steps > mostCells {
			v, path = s.m.Member(v, path[0]), path[1:]
			continue
		}
		inserted := v.Indices()
		n := min(len(inserted), len(path))
		switch {
		case !slices.Equal(inserted[:n], path[:n]):
			v = v.Operand(0)
		case n < len(inserted):
			return nil
		default:
			v, path = v.Operand(1), path[n:]
		}
	}
	return v
}

func (s *simplifier) identity(v *ir.Value) *ir.Value {
	x, y, op := v.Operand(0), v.Operand(1), v.Op
	if !op.IsIntBinary() {
		return nil
	}
	if x.IsLiteral() && (op == ir.OpAdd || op == ir.OpMul || op >= ir.OpAnd) {
		x, y = y, x
	}
	switch {
	case y.IsZero() && (op == ir.OpMul || op == ir.OpAnd), op == ir.OpOr && isSplatOf(y, -1):
		return y
	case y.IsZero() && (op <= ir.OpSub || op >= ir.OpShl),
		op >= ir.OpMul && op <= ir.OpSDiv && isSplatOf(y, 1),
		op == ir.OpAnd && isSplatOf(y, -1),
		x == y && (op == ir.OpAnd || op == ir.OpOr):
		return x
	case x == y && (op == ir.OpSub || op == ir.OpXor):
		return s.m.Zero(v.Type)
	}
	return nil
}

// comparison sees through the trip that a bool takes through an integer.
func (s *simplifier) comparison(v *ir.Value) *ir.Value {
	x := v.Operand(0)
	if v.Pred == ir.NE && v.Operand(1).IsZero() && (x.Op == ir.OpZExt || x.Op == ir.OpSExt) && x.Operand(0).Type == v.Type {
		return x.Operand(0)
	}
	if v.Op == ir.OpFCmp && (v.Pred == ir.FalsePred || v.Pred == ir.TruePred) {
		return s.m.Int(v.Type, int64(v.Pred&1))
	}
	return nil
}

func roundTrip(cast *ir.Value) *ir.Value {
	inner := cast.Operand(0)
	if inner.Type == cast.Type {
		return inner
	}
	undoes := cast.Op == ir.OpTrunc && (inner.Op == ir.OpZExt || inner.Op == ir.OpSExt) ||
		cast.Op == inner.Op && (cast.Op == ir.OpBitCast || cast.Op == ir.OpAddrSpaceCast)
	if undoes && inner.Operand(0).Type == cast.Type {
		return inner.Operand(0)
	}
	return nil
}

// foldConstants also knows the bitcast that changes the number of lanes.
func foldConstants(m *ir.Module, v *ir.Value) *ir.Value {
	x := v.Operand(0)
	if x.IsLiteral() && (x.Type.IsVector() != v.Type.IsVector() || x.Type.Lanes() != v.Type.Lanes()) {
		return ConstantAt(m, x, 0, v.Type)
	}
	return fold.Instruction(m, v)
}
