package exec

import (
	"math"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// geometry lists the functions that shaders and OpenCL share.
func geometry() table {
	return table{
		"degrees": scaleBy(180 / math.Pi), "radians": scaleBy(math.Pi / 180), "rsqrt": unary(inverseRoot),
		"mix": lanewise(3, func(c *call, t *ir.Type, x []reg) reg {
			f := formula{c, t}
			return f.add(x[0], f.mul(x[2], f.sub(x[1], x[0])))
		}),
		"step": lanewise(2, func(c *call, t *ir.Type, x []reg) reg {
			return c.choose(c.compareFloats(ir.OLT, t, x[1], x[0]), zero, c.real(t, 1))
		}),
		"smoothstep": lanewise(3, func(c *call, t *ir.Type, x []reg) reg {
			f := formula{c, t}
			s := f.of(saturate, c.binary(ir.OpFDiv, t, f.sub(x[2], x[0]), f.sub(x[1], x[0])))
			return f.mul(f.mul(s, s), f.sub(c.real(t, 3), f.mul(c.real(t, 2), s)))
		}),
		"length":    onVectors(1, func(f formula, v [][]reg) []reg { return f.length(v[0]) }),
		"distance":  onVectors(2, func(f formula, v [][]reg) []reg { return f.length(f.minus(v[0], v[1])) }),
		"normalize": onVectors(1, func(f formula, v [][]reg) []reg { return f.scale(f.of(inverseRoot, f.dot(v[0], v[0])), v[0]) }),
		"cross":     onVectors(2, cross), "refract": onVectors(3, refract),
		"reflect": onVectors(2, func(f formula, v [][]reg) []reg {
			return f.minus(v[0], f.scale(f.mul(f.c.real(f.t, 2), f.dot(v[0], v[1])), v[1]))
		}),
		"faceforward": onVectors(3, func(f formula, v [][]reg) []reg {
			facing := f.c.compareFloats(ir.OLT, f.t, f.dot(v[1], v[2]), zero)
			return f.scale(f.c.choose(facing, f.c.real(f.t, 1), f.c.real(f.t, -1)), v[0])
		}),
	}
}

// formula writes arithmetic on one floating-point type.
type formula struct {
	c *call
	t *ir.Type
}

func (f formula) add(a, b reg) reg   { return f.c.binary(ir.OpFAdd, f.t, a, b) }
func (f formula) sub(a, b reg) reg   { return f.c.binary(ir.OpFSub, f.t, a, b) }
func (f formula) mul(a, b reg) reg   { return f.c.binary(ir.OpFMul, f.t, a, b) }
func (f formula) dot(a, b []reg) reg { return f.c.dot(f.t, a, b) }

func (f formula) of(function func(float64) float64, a reg) reg {
	return f.c.applyFloat(f.t, arith.Unary(f.t, function), a)
}

func (f formula) length(v []reg) []reg { return []reg{f.of(math.Sqrt, f.dot(v, v))} }

func (f formula) scale(factor reg, v []reg) []reg {
	return each(len(v), func(i int) reg { return f.mul(v[i], factor) })
}

func (f formula) minus(a, b []reg) []reg {
	return each(len(a), func(i int) reg { return f.sub(a[i], b[i]) })
}

func inverseRoot(x float64) float64 { return 1 / math.Sqrt(x) }

func scaleBy(factor float64) decodeFunc {
	return lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return formula{c, t}.mul(x[0], c.real(t, factor)) })
}

// onVectors gives work its arguments with as many lanes as the first has.
func onVectors(arity int, work func(f formula, v [][]reg) []reg) decodeFunc {
	return func(c *call) []reg {
		v := make([][]reg, arity)
		for i := range v {
			v[i] = c.spread(i, c.operand(0).Type.Lanes())
		}
		return work(formula{c, c.laneType(0)}, v)
	}
}

func (c *call) dot(t *ir.Type, a, b []reg) reg {
	return c.fold(combiner(adding(t)), t, each(len(a), func(i int) reg { return multiplier(c, t, []reg{a[i], b[i]}) }))
}

func dot(c *call) []reg {
	return onVectors(2, func(f formula, v [][]reg) []reg { return []reg{f.dot(v[0], v[1])} })(c)
}

// cross gives a fourth lane, which OpenCL allows, the value zero.
func cross(f formula, v [][]reg) []reg {
	if len(v[0]) < 3 {
		f.c.malformed()
	}
	result := make([]reg, len(v[0]))
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		result[i] = f.sub(f.mul(v[0][j], v[1][k]), f.mul(v[0][k], v[1][j]))
	}
	return result
}

func refract(f formula, v [][]reg) []reg {
	incident, normal, ratio, one := v[0], v[1], v[2][0], f.c.real(f.t, 1)
	cosine := f.dot(normal, incident)
	k := f.sub(one, f.mul(f.mul(ratio, ratio), f.sub(one, f.mul(cosine, cosine))))
	bent := f.minus(f.scale(ratio, incident), f.scale(f.add(f.mul(ratio, cosine), f.of(math.Sqrt, k)), normal))
	reflected := f.c.compareFloats(ir.OLT, f.t, k, zero)
	return each(len(bent), func(i int) reg { return f.c.choose(reflected, zero, bent[i]) })
}

// matrix returns argument i, whose columns follow each other, given the arguments that hold its size.
func (c *call) matrix(i, rowsAt, columnsAt int) (lanes []reg, rows, columns int) {
	lanes, rows, columns = c.vector(i), int(uint32(c.constant(rowsAt))), int(uint32(c.constant(columnsAt)))
	if rows*columns != len(lanes) {
		c.malformed()
	}
	return lanes, rows, columns
}

func transpose(c *call) []reg {
	lanes, rows, columns := c.matrix(0, 1, 2)
	return each(len(lanes), func(i int) reg { return lanes[i%columns*rows+i/columns] })
}

func multiplyMatrices(c *call) []reg {
	a, rows, inner := c.matrix(0, 2, 3)
	b, _, columns := c.matrix(1, 3, 4)
	c.meter.Expand(rows * columns)
	return each(rows*columns, func(i int) reg {
		return c.dot(c.laneType(0), each(inner, func(k int) reg { return a[k*rows+i%rows] }), b[i/rows*inner:][:inner])
	})
}

// entryAddress returns where lane i of a matrix in memory is, whose pointer is argument first.
func (c *call) entryAddress(first int, lane *ir.Type, i int) reg {
	rows, size := max(int(c.constant(first+3)), 1), c.layout.Of(lane).Size
	column := c.emit(op{code: opScale, a: c.pointer(first), b: c.scalar(first + 1), imm: uint64(i / rows * size)})
	return c.offset(column, int64(i%rows*size))
}

func loadMatrix(c *call) []reg {
	return each(c.scalars(c.returns), func(i int) reg { return c.loadScalar(c.returns.Scalar(), c.entryAddress(0, c.returns.Scalar(), i)) })
}

func storeMatrix(c *call) []reg {
	for i, entry := range c.vector(0) {
		c.storeValue(c.laneType(0), c.entryAddress(1, c.laneType(0), i), []reg{entry})
	}
	return nil
}

// matrixProduct takes matrices as arrays of columns. A vector is a row on the left, and a column on the right.
func matrixProduct(c *call) []reg {
	left, right, column := c.arg(0), c.arg(1), c.operand(1).Type
	if column.Kind == ir.ArrayKind {
		column = column.Elem
	}
	inner := column.Lanes()
	if !column.Scalar().IsFloat() || inner == 0 || len(left)%inner != 0 {
		c.malformed()
	}
	rows := len(left) / inner
	return each(rows*len(right)/inner, func(i int) reg {
		row := each(inner, func(k int) reg { return left[k*rows+i%rows] })
		return c.dot(column.Scalar(), row, right[i/rows*inner:][:inner])
	})
}
