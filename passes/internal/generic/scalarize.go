package generic

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// scalarize splits operations on vectors and aggregates into operations on scalars.
//
//	%s = fadd <2 x float> %a, %b   =>   %s.i0 = fadd float %a.i0, %b.i0
//	                                    %s.i1 = fadd float %a.i1, %b.i1
//
// What cannot be split, such as a buffer access, gets its operands put together
// just in front of it, and its result taken apart just behind it.
func scalarize(c *pass.Context) {
	memory := c.BoolOption("load-store")
	kept, _ := c.IntOption("keep-lanes")
	mustSplit := func(t *ir.Type) bool { return t.IsAggregate() || t.IsVector() && (t.Len < 2 || int64(t.Len) > kept) }
	for _, f := range c.Module.Definitions() {
		Scalarize(f, func(v *ir.Value) bool {
			return (memory || v.Op != ir.OpLoad && v.Op != ir.OpStore) && touches(v, mustSplit)
		})
	}
}

// ScalarizeOddVectors splits the instructions on vectors that no shading language has.
func ScalarizeOddVectors(f *ir.Function) {
	isOdd := func(t *ir.Type) bool { return t.IsVector() && (t.Len < 2 || t.Len > 4) }
	Scalarize(f, func(v *ir.Value) bool { return touches(v, isOdd) })
}

// Scalarize splits those instructions on vectors and aggregates that wanted picks.
func Scalarize(f *ir.Function, wanted func(*ir.Value) bool) {
	work := definitionsFirst(f, func(v *ir.Value) bool { return touchesComposite(v) && wanted(v) })
	if work == nil {
		return
	}
	known := f.NumValues()
	replaceWithParts(f, work, &scalarizer{m: f.Module, leaves: make([][]*ir.Value, known), split: make([]bool, known)})
}

type scalarizer struct {
	m *ir.Module
	// leaves holds the scalars of each composite value, in memory order, by ID.
	leaves [][]*ir.Value
	split  []bool
	// firsts holds, for an aggregate type, the first leaf of each field and then the number of leaves.
	firsts map[*ir.Type][]int
}

func (s *scalarizer) count(t *ir.Type) int {
	if !t.IsAggregate() {
		return t.Lanes()
	}
	firsts := s.firstsOf(t)
	return firsts[len(firsts)-1]
}

func (s *scalarizer) firstsOf(t *ir.Type) []int {
	known := s.firsts[t]
	if known != nil {
		return known
	}
	total := 0
	if t.Kind == ir.ArrayKind {
		s.m.Meter.Search(t.Len) // keeps the product from overflowing
		total = t.Len * s.count(t.Elem)
	}
	for _, field := range t.Fields {
		known, total = append(known, total), total+s.count(field)
	}
	s.m.Meter.Expand(total)
	if s.firsts == nil {
		s.firsts = map[*ir.Type][]int{}
	}
	s.firsts[t] = append(known, total)
	return s.firsts[t]
}

func (s *scalarizer) leavesBefore(t *ir.Type, member int) int {
	if t.Kind == ir.ArrayKind {
		return member * s.count(t.Elem)
	}
	return s.firstsOf(t)[member]
}

// editable returns leaves of the first operand of an insert that it may change.
// A row of inserts shares one list, as long as nothing will read the earlier values.
func (s *scalarizer) editable(insert *ir.Value, leaves []*ir.Value) []*ir.Value {
	old := insert.Operand(0)
	isFree := old.Op == insert.Op && old.IsInstruction() && s.split[old.ID]
	for use := range old.Uses() {
		user := use.User
		hasRead := (user.Op == ir.OpExtractValue || user.Op == ir.OpExtractElement) && !user.Type.IsComposite() && !user.HasUses()
		isFree = isFree && (user == insert || hasRead)
		if !isFree {
			break
		}
	}
	if isFree {
		return leaves
	}
	s.m.Meter.Expand(len(leaves) / 16)
	return slices.Clone(leaves)
}

// eachLeaf visits the scalars of a type with their offsets.
func eachLeaf(m *ir.Module, t *ir.Type, offset int, visit func(t *ir.Type, offset int)) {
	if !t.IsComposite() {
		visit(t, offset)
		return
	}
	m.Meter.Expand(t.NumMembers())
	for i := range t.NumMembers() {
		eachLeaf(m, t.Member(i), offset+m.Layout().Offset(t, i), visit)
	}
}

func (s *scalarizer) partsOf(v *ir.Value) []*ir.Value {
	switch {
	case !v.Type.IsComposite():
		return []*ir.Value{v}
	case !v.IsLocal():
		return s.takeApart(nil, v, nil)
	case s.leaves[v.ID] != nil || s.split[v.ID]:
	case v.Op == ir.OpParam:
		s.leaves[v.ID] = s.takeApart(ir.AtStart(v.Parent().Entry()), v, nil)
	default:
		s.leaves[v.ID] = s.takeApart(ir.After(v), v, nil)
	}
	return s.leaves[v.ID]
}

func (s *scalarizer) takeApart(b *ir.Builder, v *ir.Value, leaves []*ir.Value) []*ir.Value {
	if !v.Type.IsComposite() {
		return append(leaves, v)
	}
	s.m.Meter.Expand(v.Type.NumMembers())
	leaves = slices.Grow(leaves, v.Type.NumMembers())
	for i := range v.Type.NumMembers() {
		member := s.m.Member(v, i)
		if member == nil && b == nil {
			ir.Failf(v, "a constant expression of type %s cannot be split into scalars", v.Type)
		} else if member == nil {
			member = b.Extract(v, i)
		}
		leaves = s.takeApart(b, member, leaves)
	}
	return leaves
}

func (s *scalarizer) putTogether(b *ir.Builder, t *ir.Type, leaves []*ir.Value) *ir.Value {
	if !t.IsAggregate() {
		return composeLanes(b, t, leaves[:t.Lanes()])
	}
	s.m.Meter.Expand(t.NumMembers())
	members := make([]*ir.Value, t.NumMembers())
	for i := range members {
		members[i], leaves = s.putTogether(b, t.Member(i), leaves), leaves[s.count(t.Member(i)):]
	}
	return b.Compose(t, members)
}

func (s *scalarizer) whole(v *ir.Value) *ir.Value {
	return s.putTogether(ir.After(v), v.Type, s.leaves[v.ID])
}

// isPlainExtract reports whether v takes a fixed scalar out of something that stays whole.
func (s *scalarizer) isPlainExtract(v *ir.Value) bool {
	fixed := v.Op == ir.OpExtractValue && len(v.Indices()) == 1 && !v.Type.IsComposite() ||
		v.Op == ir.OpExtractElement && v.Operand(1).Op == ir.OpInt && v.Operand(1).Bits < uint64(v.Operand(0).Type.Len)
	return fixed && v.Operand(0).IsLocal() && !s.split[v.Operand(0).ID]
}

// visit makes the scalar instructions that stand for v, if it can.
func (s *scalarizer) visit(v *ir.Value) bool {
	if s.isPlainExtract(v) {
		return false
	}
	b, known := ir.Before(v), v.Parent().NumValues()
	var leaves []*ir.Value
	switch v.Op {
	case ir.OpPhi:
		eachLeaf(s.m, v.Type, 0, func(t *ir.Type, _ int) { leaves = append(leaves, b.Phi(t)) })
	case ir.OpLoad, ir.OpStore:
		if v.Ordering != ir.NotAtomic {
			return false
		}
		leaves = s.access(b, v)
	case ir.OpExtractElement, ir.OpInsertElement:
		leaves = s.element(b, v)
	case ir.OpShuffleVector:
		leaves = s.shuffle(v)
	case ir.OpExtractValue, ir.OpInsertValue:
		leaves = s.member(v)
	case ir.OpBitCast:
		leaves = s.bitcast(b, s.partsOf(v.Operand(0)), v.Type)
	case ir.OpCall:
		leaves = s.call(b, v)
		if leaves == nil {
			return false
		}
	case ir.OpRet, ir.OpAtomicRMW, ir.OpCmpXchg, ir.OpVAArg:
		return false
	default:
		leaves = s.lanewise(b, v)
	}
	if v.Type.IsComposite() {
		s.leaves[v.ID], s.split[v.ID] = leaves, true
		if v.Parent().NumValues() > known {
			s.nameLeaves(v, leaves)
		}
	} else if v.Type != ir.Void {
		v.ReplaceUses(leaves[0])
	}
	return true
}

func (s *scalarizer) nameLeaves(v *ir.Value, leaves []*ir.Value) {
	for i := 0; v.Name != "" && i < len(leaves); i++ {
		leaf := leaves[i]
		if leaf.Name == "" && int(leaf.ID) >= len(s.split) && leaf.IsInstruction() {
			leaf.Name = ir.ShortName(v.Name) + ".i" + strconv.Itoa(i)
		}
	}
}

func (s *scalarizer) lanewise(b *ir.Builder, v *ir.Value) []*ir.Value {
	var buffer [4][]*ir.Value
	operands := buffer[:0]
	for _, operand := range v.Operands() {
		operands = append(operands, s.partsOf(operand))
	}
	leaves := make([]*ir.Value, s.count(v.Type))
	for i := range leaves {
		lane := s.m.Clone(v)
		for j, operand := range operands {
			lane.SetOperand(j, operand[min(i, len(operand)-1)])
		}
		lane.Name, lane.Type = "", v.Type.Scalar()
		if v.Type.IsAggregate() {
			lane.Type = lane.Operand(lane.NumOperands() - 1).Type
		}
		leaves[i] = b.Insert(lane)
	}
	return leaves
}

func (s *scalarizer) access(b *ir.Builder, v *ir.Value) (leaves []*ir.Value) {
	t, pointer, align := v.AccessType(), v.Pointer(), max(1, v.Align)
	if v.Align == 0 {
		align = s.m.Layout().Align(t)
	}
	if v.Op == ir.OpStore {
		leaves = s.partsOf(v.Operand(0))
	}
	var transfer func(t *ir.Type, offset int)
	transfer = func(t *ir.Type, offset int) {
		packed := !isByteAddressable(s.m.Layout(), t)
		if t.IsComposite() && !packed {
			s.m.Meter.Expand(t.NumMembers())
			for i := range t.NumMembers() {
				transfer(t.Member(i), offset+s.m.Layout().Offset(t, i))
			}
			return
		}
		moved := t
		if packed {
			moved = s.m.IntType(t.Len * t.Elem.Bits)
		}
		switch {
		case v.Op == ir.OpLoad && t.IsPadding():
			leaves = append(leaves, s.m.Poison(t))
		case v.Op == ir.OpLoad:
			load := b.Load(moved, pointerAt(b, pointer, offset, moved), AlignAt(align, offset))
			load.Flags, leaves = v.Flags, append(leaves, load)
			if packed {
				leaves = append(leaves[:len(leaves)-1], s.bitcast(b, []*ir.Value{load}, t)...)
			}
		case !t.IsPadding():
			value := SliceBits(b, leaves[:t.Lanes()], 0, moved)
			store := b.Store(value, pointerAt(b, pointer, offset, moved), AlignAt(align, offset))
			store.Flags = v.Flags
			fallthrough
		default:
			leaves = leaves[t.Lanes():]
		}
	}
	transfer(t, 0)
	return leaves
}

// element reads or writes one lane. A run-time index becomes selects, which keep the vector in registers.
func (s *scalarizer) element(b *ir.Builder, v *ir.Value) []*ir.Value {
	lanes, index := s.partsOf(v.Operand(0)), v.Operand(v.NumOperands()-1)
	// A narrow index cannot name every lane.
	reach := min(len(lanes), 1<<min(index.Type.Bits, 30))
	is := func(i int) *ir.Value { return b.Compare(ir.EQ, index, s.m.Int(index.Type, int64(i))) }
	if index.Type.Bits > 32 {
		index = b.Resize(index, ir.I32, false)
	}
	if v.Op == ir.OpInsertElement {
		lanes = s.editable(v, lanes)
		if index.Op == ir.OpInt && index.Bits < uint64(len(lanes)) {
			lanes[index.Bits] = v.Operand(1)
			return lanes
		}
		for i := range reach {
			lanes[i] = b.Select(is(i), v.Operand(1), lanes[i])
		}
		return lanes
	}
	if index.Op == ir.OpInt && index.Bits < uint64(len(lanes)) {
		return lanes[index.Bits:][:1]
	}
	chosen := lanes[0]
	for i := 1; i < reach; i++ {
		chosen = b.Select(is(i), lanes[i], chosen)
	}
	return []*ir.Value{chosen}
}

func (s *scalarizer) shuffle(v *ir.Value) []*ir.Value {
	s.m.Meter.Expand(v.Type.Len)
	sides, lanes := [...][]*ir.Value{s.partsOf(v.Operand(0)), s.partsOf(v.Operand(1))}, make([]*ir.Value, v.Type.Len)
	for i := range lanes {
		side, at := shuffledLane(s.m, v, i)
		if side >= 0 {
			lanes[i] = sides[side][at]
		} else {
			lanes[i] = s.m.Poison(v.Type.Elem)
		}
	}
	return lanes
}

func (s *scalarizer) member(v *ir.Value) []*ir.Value {
	leaves, t, start := s.partsOf(v.Operand(0)), v.Operand(0).Type, 0
	for _, i := range v.Indices() {
		start, t = start+s.leavesBefore(t, i), t.Member(i)
	}
	if v.Op == ir.OpExtractValue {
		return leaves[start : start+s.count(t)]
	}
	leaves = s.editable(v, leaves)
	copy(leaves[start:], s.partsOf(v.Operand(1)))
	return leaves
}

func (s *scalarizer) bitcast(b *ir.Builder, from []*ir.Value, to *ir.Type) []*ir.Value {
	s.m.Meter.Expand(to.Lanes())
	lanes, size := make([]*ir.Value, to.Lanes()), widthOf(s.m, from[0].Type)
	for i := range lanes {
		start := i * widthOf(s.m, to.Scalar())
		lanes[i] = SliceBits(b, from[start/size:], start%size, to.Scalar())
	}
	return lanes
}
