package emit

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

func (e *emitter) dot(s types.Scalar, x, y *ir.Value) *ir.Value {
	if x.Type.IsVector() && (!x.IsLiteral() || !y.IsLiteral()) {
		return e.call(types.Choose(s, intrinsic.SDot, intrinsic.UDot, intrinsic.FDot), x.Type.Scalar(), x, y)
	}
	products := e.lanes(e.operate(token.Mul, s, x, y))
	sum := products[0]
	for _, product := range products[1:] {
		sum = e.operate(token.Add, s, sum, product)
	}
	return sum
}

// multiply is mul. A matrix that is kept by rows is the transpose of one with those as columns, which swaps the factors.
func (e *emitter) multiply(c *builtInCall) value {
	left, right, s := c.inputs[0], c.inputs[1], c.T.Scalar
	switch {
	case c.Scales:
		return e.operateOn(token.Mul, s, left, right)
	case c.Result.Kind == types.ScalarKind:
		return of(e.dot(s, left.ir, right.ir))
	}
	byColumns := left.byColumns
	if left.ir != nil {
		byColumns = right.byColumns
	}
	left, right = e.oriented(left, byColumns), e.oriented(right, byColumns)
	if !byColumns {
		left, right = right, left
	}
	product := e.product(s, left, right)
	product.byColumns = byColumns && product.ir == nil
	return product
}

// product multiplies vectors and matrices, whose parts it takes as columns.
func (e *emitter) product(s types.Scalar, left, right value) value {
	isNative := func(v value) bool { return v.ir != nil || len(v.parts) > 1 && v.parts[0].ir.Type.IsVector() }
	if s.IsFloat() && s != types.Double && isNative(left) && isNative(right) && !left.isConstant() && !right.isConstant() {
		return e.nativeProduct(left, right)
	}
	switch {
	case left.ir != nil:
		lanes := make([]*ir.Value, len(right.parts))
		for i, column := range right.parts {
			lanes[i] = e.dot(s, left.ir, column.ir)
		}
		return of(e.vector(lanes))
	case right.ir == nil:
		columns := make([]value, len(right.parts))
		for i, column := range right.parts {
			columns[i] = e.product(s, left, column)
		}
		return value{parts: columns}
	}
	var sum *ir.Value
	for i, column := range left.parts {
		term := e.operate(token.Mul, s, column.ir, e.splat(e.lane(right.ir, i), column.ir.Type.Lanes()))
		if sum != nil {
			term = e.operate(token.Add, s, sum, term)
		}
		sum = term
	}
	return of(sum)
}

// nativeProduct leaves a product whole, for the targets that have one.
func (e *emitter) nativeProduct(left, right value) value {
	x, y := e.columns(left), e.columns(right)
	var t *ir.Type
	switch {
	case left.ir != nil:
		t = e.m.VectorOf(x.Type.Elem, y.Type.Len)
	case right.ir != nil:
		t = x.Type.Elem
	default:
		t = e.m.ArrayOf(x.Type.Elem, y.Type.Len)
	}
	product := e.call(intrinsic.MatrixProduct, t, x, y)
	if t.IsVector() {
		return of(product)
	}
	parts := make([]value, t.Len)
	for i := range parts {
		parts[i] = of(e.b.Extract(product, i))
	}
	return value{parts: parts}
}

// columns returns a vector, or the array of a matrix's parts.
func (e *emitter) columns(v value) *ir.Value {
	if v.ir != nil {
		return v.ir
	}
	first := v.parts[0].ir
	vectors, isWhole := make([]*ir.Value, len(v.parts)), first.Op == ir.OpExtractValue && first.Operand(0).Type.Len == len(v.parts)
	for i, part := range v.parts {
		vectors[i] = part.ir
		isWhole = isWhole && part.ir.Op == ir.OpExtractValue && part.ir.Operand(0) == first.Operand(0) && part.ir.Indices()[0] == i
	}
	if isWhole {
		return first.Operand(0)
	}
	matrix := e.b.Compose(e.m.ArrayOf(first.Type, len(vectors)), vectors)
	name, isOfVariable := strings.CutPrefix(first.Name, ".")
	if isOfVariable && !slices.ContainsFunc(vectors, func(v *ir.Value) bool { return v.IsInstruction() && v.Name != first.Name }) {
		return ir.Named(name, matrix)
	}
	return matrix
}
