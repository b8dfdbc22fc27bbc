package emit

import (
	"math"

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
		c := composer{emitter: e, rest: []item{{v, from}}, byWords: !from.HoldsObjects() && !to.HoldsObjects()}
		return c.take(to)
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
