package generic

import (
	"math"

	"github.com/gpulower/gpulower/internal/ir"
)

// dimension reads argument i of a matrix intrinsic. A matrix is a vector of its columns.
func (c Call) dimension(i int) int { return int(min(c.Constant(i), math.MaxInt32)) }

func (c Call) checkShape(t *ir.Type, rows, columns int) {
	if !t.IsVector() || t.Len != rows*columns {
		ir.Failf(c.Value, "%s is not a matrix of %d rows and %d columns", t, rows, columns)
	}
	c.Module.Meter.Expand(t.Len)
}

func multiplyMatrices(c Call) *ir.Value {
	rows, inner, columns := c.dimension(2), c.dimension(3), c.dimension(4)
	c.checkShape(c.X.Type, rows, inner)
	c.checkShape(c.Y.Type, inner, columns)
	c.checkShape(c.Result, rows, columns)
	add, multiply := ir.OpAdd, ir.OpMul
	if c.T.Elem.IsFloat() {
		add, multiply = ir.OpFAdd, ir.OpFMul
	}
	lanes := make([]*ir.Value, rows*columns)
	for i := range lanes {
		for k := range inner {
			product := c.Binary(multiply, c.Extract(c.X, k*rows+i%rows), c.Extract(c.Y, i/rows*inner+k))
			if k > 0 {
				product = c.Binary(add, lanes[i], product)
			}
			lanes[i] = product
		}
	}
	return c.Compose(c.Result, lanes)
}

func transpose(c Call) *ir.Value {
	rows, columns := c.dimension(1), c.dimension(2)
	c.checkShape(c.T, rows, columns)
	lanes := make([]*ir.Value, rows*columns)
	for i := range lanes {
		lanes[i] = c.Extract(c.X, i%columns*rows+i/columns)
	}
	return c.Compose(c.T, lanes)
}
