package emit

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/fold"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// folded replaces a new instruction with its value, if its operands are constants.
func (e *emitter) folded(v *ir.Value) *ir.Value {
	if v != e.block.Last() || v.HasUses() || v.NumOperands() == 0 || !v.Operand(0).IsLiteral() {
		return v
	}
	var known *ir.Value
	if v.Op == ir.OpCall {
		known = fold.Call(e.m, v)
	} else {
		known = fold.Instruction(e.m, v)
	}
	if known == nil {
		return v
	}
	v.Erase()
	return known
}

func (e *emitter) isAll(v *ir.Value, n int) bool {
	switch {
	case !v.IsLiteral():
		return false
	case v.Type.Scalar().IsFloat():
		return v == e.m.Float(v.Type, float64(n))
	}
	return v == e.m.Int(v.Type, int64(n))
}

// binary takes the shortcuts that DXC does, since they decide which resources a shader still uses.
func (e *emitter) binary(op ir.Op, x, y *ir.Value) *ir.Value {
	isExact := op.IsIntBinary() || !e.IsStrict && !e.program.HasPrecise
	left, right := x, y
	commutes := op == ir.OpAdd || op == ir.OpMul || op == ir.OpFAdd || op == ir.OpFMul || op == ir.OpAnd || op == ir.OpOr
	if commutes && x.IsLiteral() {
		left, right = y, x
	}
	if isExact && right.IsLiteral() && !left.IsLiteral() {
		multiplies := op == ir.OpMul || op == ir.OpFMul
		switch {
		case (multiplies || op == ir.OpAnd) && e.isAll(right, 0), op == ir.OpOr && e.isAll(right, -1):
			return right
		case multiplies && e.isAll(right, 1), op == ir.OpAnd && e.isAll(right, -1):
			return left
		case commutes && !multiplies && op != ir.OpAnd && e.isAll(right, 0):
			return left
		}
	}
	return e.folded(e.b.Binary(op, x, y))
}

func (e *emitter) compare(pred ir.Predicate, x, y *ir.Value) *ir.Value {
	return e.folded(e.b.Compare(pred, x, y))
}

func (e *emitter) cast(op ir.Op, x *ir.Value, scalar *ir.Type) *ir.Value {
	if x.Type.Scalar() == scalar {
		return x
	}
	return e.folded(e.b.Cast(op, x, e.m.WithScalar(x.Type, scalar)))
}

// pick is a select, whose condition has one lane or as many as the values.
func (e *emitter) pick(condition, ifTrue, ifFalse *ir.Value) *ir.Value {
	switch {
	case ifTrue == ifFalse || e.isAll(condition, 1):
		return ifTrue
	case e.isAll(condition, 0):
		return ifFalse
	}
	return e.b.Select(condition, ifTrue, ifFalse)
}

func (e *emitter) not(x *ir.Value) *ir.Value { return e.binary(ir.OpXor, x, e.m.Int(x.Type, -1)) }

// operate applies a binary operator to vectors of a scalar type.
func (e *emitter) operate(operator token.Kind, s types.Scalar, x, y *ir.Value) *ir.Value {
	switch {
	case operator == token.AndAnd:
		return e.binary(ir.OpAnd, x, y)
	case operator == token.OrOr:
		return e.binary(ir.OpOr, x, y)
	case operator.IsComparison():
		return e.compare(s.Predicate(operator), x, y)
	case operator.IsShift():
		y = e.binary(ir.OpAnd, y, e.m.Int(y.Type, int64(s.Bits()-1)))
	}
	return e.binary(s.Operation(operator), x, y)
}

func (e *emitter) operateOn(operator token.Kind, s types.Scalar, x, y value) value {
	if x.ir != nil && y.ir != nil {
		return of(e.operate(operator, s, x.ir, y.ir))
	}
	return e.lanewise([]value{x, y}, func(v []*ir.Value) *ir.Value { return e.operate(operator, s, v[0], v[1]) })
}

func (e *emitter) unary(x *tree.Expr) value {
	operand := e.value(x.X)
	e.at(x.Pos)
	return e.lanewise([]value{operand}, func(v []*ir.Value) *ir.Value {
		switch {
		case x.Operator != token.Sub:
			return e.not(v[0])
		case x.Type.Scalar.IsFloat():
			negated := e.b.Emit(ir.OpFNeg, v[0].Type, v[0])
			negated.Flags = e.b.FastMath
			return e.folded(negated)
		}
		return e.binary(ir.OpSub, e.m.Zero(v[0].Type), v[0])
	})
}

// convertLanes changes the scalar type of a vector.
func (e *emitter) convertLanes(x *ir.Value, from, to types.Scalar) *ir.Value {
	var op ir.Op
	switch {
	case from == to:
		return x
	case to == types.Bool:
		if x.Op == ir.OpZExt && x.Operand(0).Type.Scalar() == ir.I1 {
			return x.Operand(0)
		}
		return e.compare(from.Predicate(token.NotEqual), x, e.m.Zero(x.Type))
	case from.IsFloat() && to.IsFloat() && to.Bits() < from.Bits():
		op = ir.OpFPTrunc
	case from.IsFloat():
		op = types.Choose(to, ir.OpFPToSI, ir.OpFPToUI, ir.OpFPExt)
	case to.IsFloat():
		op = types.Choose(from, ir.OpSIToFP, ir.OpUIToFP, ir.OpInvalid)
	case to.Bits() < from.Bits():
		op = ir.OpTrunc
	default:
		op = types.Choose(from, ir.OpSExt, ir.OpZExt, ir.OpInvalid)
	}
	return e.cast(op, x, to.IR())
}

// convert makes any conversion that the checker allows.
func (e *emitter) convert(v value, from, to *types.Type) value {
	switch {
	case types.Identical(from, to):
		return v
	case to.Kind == types.VoidKind:
		return value{}
	case !from.IsNumber() || !to.IsNumber():
		return e.compose(to, []item{{v, from}})
	case from.Count() == 1 || to.Count() == 1:
		scalar := e.convertLanes(e.scalarOf(v, from, 0), from.Scalar, to.Scalar)
		return e.build(to, func(row *types.Type) *ir.Value { return e.splat(scalar, row.Columns) })
	case from.Kind != to.Kind:
		return e.compose(to, []item{{v, from}})
	}
	count, lanes := to.Rows, to.Columns
	if v.byColumns {
		count, lanes = lanes, count
	}
	if v.ir == nil {
		v.parts = v.parts[:count]
	}
	return e.lanewise([]value{v}, func(x []*ir.Value) *ir.Value {
		return e.convertLanes(e.shuffle(x[0], inOrder[:lanes]), from.Scalar, to.Scalar)
	})
}

func (e *emitter) constant(bits uint64, from, to types.Scalar) *ir.Value {
	x := types.Choose(from, float64(int64(bits)), float64(bits), math.Float64frombits(bits))
	switch {
	case to.IsFloat():
		return e.m.Float(to.IR(), x)
	case to == types.Bool:
		return e.m.Bool(x != 0)
	case from.IsFloat():
		return e.convertLanes(e.m.Float(ir.Float, x), types.Float, to)
	}
	return e.m.Int(to.IR(), int64(bits))
}

// item is a value with its type.
type item struct {
	value
	t *types.Type
}

// compose fills a value from the scalars of others, in order. It keeps whole what fits whole.
func (e *emitter) compose(t *types.Type, items []item) value {
	slices.Reverse(items)
	c := composer{e, items}
	return c.take(t)
}

// composer has the next item last.
type composer struct {
	*emitter
	rest []item
}

func (c *composer) take(t *types.Type) value {
	for t.Count() > 0 {
		next := c.rest[len(c.rest)-1]
		isVector := func(t *types.Type) bool { return t.IsNumber() && t.Kind != types.MatrixKind }
		switch {
		case types.Identical(next.t, t) || isVector(next.t) && isVector(t) && next.t.Columns == t.Columns:
			c.rest = c.rest[:len(c.rest)-1]
			return c.convert(next.value, next.t, t)
		case next.t.Count() == 0, next.t.Count() > t.Count(), next.ir == nil && !t.IsAggregate():
			c.split()
			continue
		}
		break
	}
	whole := c.fromParts(t, func(i int) value { return c.cutToWidth(t, i, c.take(t.Part(i))) })
	if t.Kind != types.VectorKind {
		return whole
	}
	lanes := make([]*ir.Value, t.Columns)
	for i, part := range whole.parts {
		lanes[i] = part.ir
	}
	return of(c.vector(lanes))
}

// split replaces the next item with its parts.
func (c *composer) split() {
	next := c.rest[len(c.rest)-1]
	c.rest = c.rest[:len(c.rest)-1]
	c.m.Meter.Expand(next.t.NumParts())
	for i := next.t.NumParts() - 1; i >= 0; i-- {
		c.rest = append(c.rest, item{c.partOf(next.value, i), next.t.Part(i)})
	}
}

// fill gives each number of an aggregate the value of one scalar.
func (e *emitter) fill(t *types.Type, scalar func(to types.Scalar) *ir.Value) value {
	if t.IsAggregate() {
		return e.fromParts(t, func(i int) value { return e.cutToWidth(t, i, e.fill(t.Part(i), scalar)) })
	}
	if !t.IsNumber() {
		return e.zero(t)
	}
	return e.build(t, func(row *types.Type) *ir.Value { return e.splat(scalar(row.Scalar), row.Columns) })
}

// cutToWidth leaves of a part what it can hold, if that is a bit field.
func (e *emitter) cutToWidth(t *types.Type, part int, v value) value {
	if t.Kind != types.StructKind || t.Record.Fields[part].Width == 0 || v.ir.Type == ir.I1 {
		return v
	}
	f := t.Record.Fields[part]
	return of(e.extractBits(v.ir, 0, f.Width, f.Type.Scalar.IsSigned()))
}

func (e *emitter) extractBits(word *ir.Value, shift, width int, signed bool) *ir.Value {
	number := func(n int) *ir.Value { return e.m.Int(word.Type, int64(n)) }
	spare := word.Type.Bits - width
	switch {
	case spare == 0:
		return word
	case signed:
		return e.binary(ir.OpAShr, e.binary(ir.OpShl, word, number(spare-shift)), number(spare))
	}
	return e.binary(ir.OpAnd, e.binary(ir.OpLShr, word, number(shift)), number(1<<width-1))
}

// keepPrecise takes the fast-math flags off all that a precise value is computed from.
func (e *emitter) keepPrecise() {
	if e.precise == nil {
		return
	}
	seen, work := map[*ir.Value]bool{}, e.precise
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] || v.IsLiteral() || v.Op == ir.OpFunction {
			continue
		}
		seen[v] = true
		v.Flags &^= ir.Fast
		work = v.AppendOperands(work)
		// What is loaded comes from all that is stored in its variable.
		for use := range v.Uses() {
			if v.Type.IsPointer() && use.User.Op != ir.OpLoad {
				work = append(work, use.User)
			}
		}
	}
}

func (e *emitter) markPrecise(v value) {
	if v.ir != nil {
		e.precise = append(e.precise, v.ir)
	}
	for _, part := range v.parts {
		e.markPrecise(part)
	}
}
