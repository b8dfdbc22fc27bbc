package exec

import (
	"math"
	"math/bits"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// llvmIntrinsics lists LLVM's own intrinsics, without "llvm.".
func llvmIntrinsics() table {
	t := mathFunctions()
	for name, decode := range (table{
		"abs": integer(1, arith.Abs), "ctpop": integer(1, arith.PopCount), "bitreverse": integer(1, arith.Reverse),
		"ctlz": integer(1, arith.LeadingZeros), "cttz": integer(1, arith.TrailingZeros),
		"smax": integer(2, arith.SMax), "smin": integer(2, arith.SMin), "umax": integer(2, arith.UMax), "umin": integer(2, arith.UMin),
		"fshl": integer(3, arith.FunnelLeft), "fshr": integer(3, arith.FunnelRight),
		"bswap": integer(1, func(width int, a, _, _ uint64) uint64 { return bits.ReverseBytes64(a) >> (64 - width) }),
		"ucmp":  integer(2, func(_ int, a, b, _ uint64) uint64 { return arith.Bool(a > b) - arith.Bool(a < b) }),
		"scmp": integer(2, func(width int, a, b, _ uint64) uint64 {
			x, y := ir.SignExtend(a, width), ir.SignExtend(b, width)
			return arith.Bool(x > y) - arith.Bool(x < y)
		}),
		"minnum": binaryFloat(arith.MinNum), "maxnum": binaryFloat(arith.MaxNum),
		"minimum": binaryFloat(floatCombiner(ir.RMWFMinimum)), "maximum": binaryFloat(floatCombiner(ir.RMWFMaximum)),
		"roundeven": unary(math.RoundToEven), "canonicalize": identity, "fmuladd": lanewise(3, multiplyAdd),
		"powi":   withInteger(func(x float64, n int) float64 { return math.Pow(x, float64(n)) }),
		"sincos": pair(unary(math.Sin), unary(math.Cos)), "modf": pair(unary(fraction), unary(math.Trunc)),
		"frexp":      pair(unary(significand), lanewise(1, exponent)),
		"is.fpclass": func(c *call) []reg { return isClass(c.constant(1))(c) },
		"fptosi.sat": convertTo(ir.OpFPToSI), "fptoui.sat": convertTo(ir.OpFPToUI),
		"convert.to.fp16":   lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return c.cast(ir.OpFPTrunc, t, ir.Half, x[0]) }),
		"convert.from.fp16": lanewise(1, fromHalfBits),
		"memcpy":            memmove, "memset": memset, "expect": identity, "assume": nothing,
		"matrix.multiply": multiplyMatrices, "matrix.transpose": transpose,
		"trap":               trap,
		"vector.reduce.fadd": reduceFrom(ir.OpFAdd), "vector.reduce.fmul": reduceFrom(ir.OpFMul), "vector.reduce.mul": reduce(multiplier),
	}) {
		t[name] = decode
	}
	for name, kind := range map[string]ir.RMW{
		"add": ir.RMWAdd, "and": ir.RMWAnd, "or": ir.RMWOr, "xor": ir.RMWXor, "smax": ir.RMWMax, "smin": ir.RMWMin,
		"umax": ir.RMWUMax, "umin": ir.RMWUMin, "fmax": ir.RMWFMax, "fmin": ir.RMWFMin, "fmaximum": ir.RMWFMaximum, "fminimum": ir.RMWFMinimum,
	} {
		t["vector.reduce."+name] = reduce(combiner(kind))
	}
	for _, kind := range []ir.Op{ir.OpAdd, ir.OpSub, ir.OpMul} {
		for prefix, signed := range map[string]bool{"s": true, "u": false} {
			t[prefix+kind.String()+".with.overflow"] = withOverflow(kind, signed)
			t[prefix+kind.String()+".sat"] = integer(2, arith.Saturating(kind, signed))
		}
	}
	for name, inShaders := range shaderMath() {
		precise := t[name]
		t[name] = func(c *call) []reg {
			if c.kernel {
				return precise(c)
			}
			return inShaders(c)
		}
	}
	t.alias("minnum", "minimumnum")
	t.alias("maxnum", "maximumnum")
	t.alias("roundeven", "nearbyint")
	t.alias("memcpy", "memmove", "memcpy.inline")
	t.alias("memset", "memset.inline")
	t.alias("expect", "expect.with.probability", "threadlocal.address", "ssa.copy", "arithmetic.fence",
		"launder.invariant.group", "strip.invariant.group", "annotation", "ptr.annotation")
	t.alias("assume", "donothing", "sideeffect", "fake.use", "var.annotation", "stacksave", "stackrestore", "experimental.noalias.scope.decl",
		"experimental.convergence.entry", "experimental.convergence.loop", "experimental.convergence.anchor")
	return t
}

// mathFunctions lists those that LLVM and OpenCL both take from C.
func mathFunctions() table {
	return table{
		"sin": unary(math.Sin), "cos": unary(math.Cos), "tan": unary(math.Tan),
		"asin": unary(math.Asin), "acos": unary(math.Acos), "atan": unary(math.Atan), "atan2": binaryFloat(math.Atan2),
		"sinh": unary(arith.Sinh), "cosh": unary(arith.Cosh), "tanh": unary(arith.Tanh),
		"exp": unary(arith.Exp), "exp2": unary(arith.Exp2), "exp10": unary(func(x float64) float64 { return arith.Pow(10, x) }),
		"log": unary(math.Log), "log2": unary(arith.Log2), "log10": unary(math.Log10), "pow": binaryFloat(arith.Pow), "sqrt": unary(math.Sqrt),
		"floor": unary(math.Floor), "ceil": unary(math.Ceil), "trunc": unary(math.Trunc), "round": unary(math.Round), "rint": unary(math.RoundToEven),
		"ldexp": withInteger(math.Ldexp),
		"fma":   lanewise(3, func(c *call, t *ir.Type, x []reg) reg { return c.applyFloat(t, arith.FMA(t), x...) }),
		"fabs":  integer(1, func(width int, a, _, _ uint64) uint64 { return a & arith.Mask(width-1) }),
		"copysign": integer(2, func(width int, a, b, _ uint64) uint64 {
			return a&arith.Mask(width-1) | b&^arith.Mask(width-1)
		}),
	}
}

// multiplyAdd rounds twice, as its expansion does.
func multiplyAdd(c *call, t *ir.Type, x []reg) reg {
	return combiner(adding(t))(c, t, []reg{multiplier(c, t, x), x[2]})
}

func adding(t *ir.Type) ir.RMW {
	if t.IsFloat() {
		return ir.RMWFAdd
	}
	return ir.RMWAdd
}

func multiplier(c *call, t *ir.Type, x []reg) reg {
	if t.IsFloat() {
		return c.binary(ir.OpFMul, t, x[0], x[1])
	}
	return c.binary(ir.OpMul, t, x[0], x[1])
}

func combiner(kind ir.RMW) laneFunc {
	return func(c *call, t *ir.Type, x []reg) reg {
		switch kind {
		case ir.RMWAdd:
			return c.binary(ir.OpAdd, t, x[0], x[1])
		case ir.RMWFAdd:
			return c.binary(ir.OpFAdd, t, x[0], x[1])
		}
		return c.combine(kind, t, x[0], x[1])
	}
}

// fold combines registers from left to right.
func (c *call) fold(f laneFunc, t *ir.Type, regs []reg) reg {
	result := regs[0]
	for _, next := range regs[1:] {
		result = f(c, t, []reg{result, next})
	}
	return result
}

func reduce(f laneFunc) decodeFunc {
	return func(c *call) []reg { return []reg{c.fold(f, c.laneType(0), c.vector(0))} }
}

func reduceFrom(kind ir.Op) decodeFunc {
	return func(c *call) []reg {
		result := c.scalar(0)
		for _, lane := range c.vector(1) {
			result = c.binary(kind, c.laneType(0), result, lane)
		}
		return []reg{result}
	}
}

// pair returns a struct of two results.
func pair(first, second decodeFunc) decodeFunc {
	return func(c *call) []reg {
		a, b := *c, *c
		a.returns, b.returns = c.field(0), c.field(1)
		return append(first(&a), second(&b)...)
	}
}

func withOverflow(kind ir.Op, signed bool) decodeFunc {
	wrapped := lanewise(2, func(c *call, t *ir.Type, x []reg) reg { return c.binary(kind, t, x[0], x[1]) })
	return pair(wrapped, integer(2, arith.Overflows(kind, signed)))
}

func withInteger(f func(x float64, n int) float64) decodeFunc {
	return lanewise(2, func(c *call, t *ir.Type, x []reg) reg {
		t, width := c.float(t), intWidth(c.laneType(1))
		return c.apply(func(a, b, _ uint64) uint64 {
			return arith.Encode(t, f(arith.Decode(t, a), int(min(max(ir.SignExtend(b, width), math.MinInt32), math.MaxInt32))))
		}, x...)
	})
}

func fraction(x float64) float64 {
	if math.IsInf(x, 0) {
		return math.Copysign(0, x)
	}
	return math.Copysign(x-math.Trunc(x), x)
}

func significand(x float64) float64 {
	x, _ = math.Frexp(x)
	return x
}

func exponent(c *call, t *ir.Type, x []reg) reg {
	t = c.float(t)
	return intLane(func(_ int, a, _, _ uint64) uint64 {
		_, n := math.Frexp(arith.Decode(t, a))
		return uint64(n)
	})(c, t, x)
}

func isClass(mask uint64) decodeFunc {
	return lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
		t = c.float(t)
		return c.apply(func(a, _, _ uint64) uint64 { return arith.Bool(arith.Class(t, a)&mask != 0) }, x...)
	})
}

func convertTo(kind ir.Op) decodeFunc {
	return lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return c.cast(kind, t, c.returns.Scalar(), x[0]) })
}

func fromHalfBits(c *call, _ *ir.Type, x []reg) reg {
	return c.cast(ir.OpFPExt, ir.Half, c.returns.Scalar(), c.truncate(x[0], 16))
}

// pointer returns the address that argument i means.
func (c *call) pointer(i int) reg { return c.resolve(c.operand(i).Type, c.scalar(i)) }

func memmove(c *call) []reg {
	c.copyMemory(c.pointer(0), c.pointer(1), c.scalar(2))
	return nil
}

func memset(c *call) []reg {
	m, to, value, size := c.machine, c.pointer(0), c.scalar(1), c.scalar(2)
	c.native(func(t *thread) { m.fill(t, t.regs[to], t.regs[value], t.regs[size]) })
	return nil
}

func trap(c *call) []reg {
	m := c.machine
	c.native(func(t *thread) { m.failf(t, "a thread reached this trap") })
	return nil
}
