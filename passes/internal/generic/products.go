package generic

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Products rewrites the product of matrices as arithmetic on their columns.
var Products = []Expansion{{ID: intrinsic.MatrixProduct, Expand: expandProduct}}

func expandProduct(c Call) *ir.Value {
	left, right := c.X, c.Y
	isMatrix := func(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Elem.IsVector() && t.Len <= 4 }
	inner := right.Type
	if isMatrix(inner) {
		inner = inner.Elem
	}
	hasMatrix := isMatrix(left.Type) || left.Type.IsVector() && isMatrix(right.Type)
	if !hasMatrix || inner.Len != left.Type.Len || !inner.Scalar().IsFloat() {
		ir.Failf(c.Value, "%s and %s have no product", left.Type, right.Type)
	}
	if !isMatrix(right.Type) {
		return c.weighColumns(left, right)
	}
	results := make([]*ir.Value, right.Type.Len)
	for i := range results {
		if isMatrix(left.Type) {
			results[i] = c.weighColumns(left, c.Extract(right, i))
		} else {
			results[i] = c.CallOverloaded(intrinsic.FDot, inner.Elem, left, c.Extract(right, i))
		}
	}
	return c.Compose(c.Result, results)
}

// weighColumns sums the columns of a matrix, each times a lane of a vector.
func (c Call) weighColumns(matrix, weights *ir.Value) (sum *ir.Value) {
	t := matrix.Type.Elem
	for i := range matrix.Type.Len {
		lane := c.Module.Int(c.Module.VectorOf(ir.I32, t.Len), int64(i))
		weight := c.Emit(ir.OpShuffleVector, t, weights, c.Module.Poison(weights.Type), lane)
		if sum == nil {
			sum = c.Binary(ir.OpFMul, c.Extract(matrix, i), weight)
		} else {
			sum = c.CallOverloaded(intrinsic.FMulAdd, t, c.Extract(matrix, i), weight, sum)
		}
	}
	return sum
}

// Cross expands a cross product.
func Cross(c Call) *ir.Value {
	if c.T.Lanes() != 3 {
		ir.Failf(c.Value, "a cross product needs three lanes")
	}
	product := func(i, j int) *ir.Value { return c.Binary(ir.OpFMul, c.Lane(c.X, i%3), c.Lane(c.Y, j%3)) }
	lanes := make([]*ir.Value, 3)
	for i := range lanes {
		lanes[i] = c.Binary(ir.OpFSub, product(i+1, i+2), product(i+2, i+1))
	}
	return c.Compose(c.T, lanes)
}

// Lerp expands an interpolation as DXC does.
func Lerp(c Call) *ir.Value {
	return c.Binary(ir.OpFAdd, c.X, c.Binary(ir.OpFMul, c.Z, c.Binary(ir.OpFSub, c.Y, c.X)))
}
