package exec

import (
	"maps"
	"math"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// shaderIntrinsics lists those of llvm.dx. and llvm.spv., which mostly agree.
// A compound one rounds after each step of its usual formula, as a device would.
func shaderIntrinsics() table {
	t := table{
		"thread.id": index((*call).globalID), "group.id": index((*call).groupIndex), "thread.id.in.group": index((*call).localIndex),
		"global.offset": index((*call).globalOffset), "global.size": extent((*call).globalSize),
		"num.workgroups": extent((*call).groupCount), "workgroup.size": extent((*call).localSize), "num.subgroups": waveCount,
		"flattened.thread.id.in.group": fixedReg(flatID), "group.memory.barrier.with.group.sync": barrier,
		"all": truthOfLanes(ir.RMWAnd), "any": truthOfLanes(ir.RMWOr),
		"asdouble": lanewise(2, makeDouble), "splitdouble": splitDouble,
		"fdot": dot, "dot2": dotOfScalars(2), "dot3": dotOfScalars(3), "dot4": dotOfScalars(4), "dot2add": dot2Add,
		"dot4add.i8packed": dot4Add(true), "dot4add.u8packed": dot4Add(false), "imad": lanewise(3, multiplyAdd),
		"firstbitlow": integer(1, arith.FirstBitLow), "firstbituhigh": firstBitHigh(false), "firstbitshigh": firstBitHigh(true),
		"isinf": isClass(arith.Infinite), "isnan": isClass(arith.NaN),
		"legacyf16tof32": lanewise(1, fromHalfBits), "legacyf32tof16": lanewise(1, toHalfTowardZero), "unpackhalf2x16": unpackHalves,
		"nclamp": clamp(ir.RMWFMax, ir.RMWFMin), "sclamp": clamp(ir.RMWMax, ir.RMWMin), "uclamp": clamp(ir.RMWUMax, ir.RMWUMin),
		"saturate": unary(saturate), "frac": unary(func(x float64) float64 { return x - math.Floor(x) }), "sign": lanewise(1, sign),
		"selection.merge": nothing,
	}
	maps.Copy(t, geometry())
	maps.Copy(t, resourceIntrinsics())
	maps.Copy(t, waveIntrinsics())
	t["lerp"] = t["mix"]
	t.alias("fdot", "sdot", "udot")
	t.alias("imad", "umad")
	t.alias("group.memory.barrier.with.group.sync", "device.memory.barrier.with.group.sync", "all.memory.barrier.with.group.sync")
	t.alias("selection.merge", "loop.merge", "assume", "lifetime.start", "lifetime.end",
		"group.memory.barrier", "device.memory.barrier", "all.memory.barrier")
	return t
}

// odd is a function for which DXIL's tables give zero at a subnormal, even one of 16 bits.
func odd(f func(float64) float64) decodeFunc {
	return lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
		precise := arith.Unary(c.float(t), f)
		return c.apply(func(a, _, _ uint64) uint64 {
			if arith.Class(t, a)&arith.Subnormal != 0 {
				return a &^ arith.Mask(t.Bits-1)
			}
			return precise(a, 0, 0)
		}, x...)
	})
}

// shaderMath has the functions that mean something else in HLSL than in C. Those
// that go through exp2 and log2 round on the way, and the pow of a negative number is NaN.
func shaderMath() table {
	exp2 := func(c *call, t *ir.Type, x reg) reg { return formula{c, t}.of(arith.Exp2, x) }
	logTimes := func(c *call, t *ir.Type, x, factor reg) reg {
		return c.binary(ir.OpFMul, t, formula{c, t}.of(arith.Log2, x), factor)
	}
	return table{
		"sin": odd(math.Sin), "tan": odd(math.Tan), "asin": odd(math.Asin), "atan": odd(math.Atan), "sinh": odd(arith.Sinh), "tanh": odd(arith.Tanh),
		"exp": lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
			return exp2(c, t, c.binary(ir.OpFMul, t, x[0], c.real(t, math.Log2E)))
		}),
		"log":   lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return logTimes(c, t, x[0], c.real(t, math.Ln2)) }),
		"log10": lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return logTimes(c, t, x[0], c.real(t, math.Ln2/math.Ln10)) }),
		"pow":   lanewise(2, func(c *call, t *ir.Type, x []reg) reg { return exp2(c, t, logTimes(c, t, x[0], x[1])) }),
	}
}

func truthOfLanes(kind ir.RMW) decodeFunc {
	return func(c *call) []reg {
		truths := c.lanes(len(c.vector(0)), 1, func(c *call, t *ir.Type, x []reg) reg {
			if t.IsFloat() {
				return c.compareFloats(ir.UNE, t, x[0], zero)
			}
			return c.compare(ir.NE, t, x, []reg{zero})
		})
		return []reg{c.fold(combiner(kind), ir.I1, truths)}
	}
}

func makeDouble(c *call, _ *ir.Type, x []reg) reg {
	return c.regroup(x, []int{32, 32}, []int{64})[0]
}

func splitDouble(c *call) []reg {
	return pair(integer(1, func(_ int, a, _, _ uint64) uint64 { return a }), integer(1, func(_ int, a, _, _ uint64) uint64 { return a >> 32 }))(c)
}

func dotOfScalars(n int) decodeFunc {
	return func(c *call) []reg {
		all := each(2*n, c.scalar)
		return []reg{c.dot(c.laneType(0), all[:n], all[n:])}
	}
}

func dot2Add(c *call) []reg {
	t := c.laneType(0)
	wide := each(4, func(i int) reg { return c.cast(ir.OpFPExt, c.laneType(i+1), t, c.scalar(i+1)) })
	return []reg{c.binary(ir.OpFAdd, t, c.scalar(0), c.dot(t, wide[:2], wide[2:]))}
}

func dot4Add(signed bool) decodeFunc {
	return integer(3, func(_ int, sum, a, b uint64) uint64 {
		for shift := 0; shift < 32; shift += 8 {
			sum += unpackByte(a, shift, signed) * unpackByte(b, shift, signed)
		}
		return sum
	})
}

func unpackByte(packed uint64, shift int, signed bool) uint64 {
	if signed {
		return uint64(int8(packed >> shift))
	}
	return packed >> shift & 0xFF
}

func firstBitHigh(signed bool) decodeFunc {
	return func(c *call) []reg { return integer(1, arith.FirstBitHigh(signed, !c.vulkan))(c) }
}

func unpackHalves(c *call) []reg {
	halves := c.regroup([]reg{c.scalar(0)}, []int{32}, []int{16, 16})
	return each(2, func(i int) reg { return fromHalfBits(c, nil, halves[i:]) })
}

func clamp(larger, smaller ir.RMW) decodeFunc {
	return lanewise(3, func(c *call, t *ir.Type, x []reg) reg {
		return c.combine(smaller, t, c.combine(larger, t, x[0], x[1]), x[2])
	})
}

func saturate(x float64) float64 { return min(arith.MaxNum(x, 0), 1) }

func sign(c *call, t *ir.Type, x []reg) reg {
	above, below := ir.SGT, ir.SLT
	if t.IsFloat() {
		above, below = ir.OGT, ir.OLT
	}
	return c.binary(ir.OpSub, c.returns.Scalar(), c.compare(above, t, x, []reg{zero}), c.compare(below, t, x, []reg{zero}))
}

func packHalves(c *call) []reg {
	lanes := c.vector(0)
	return c.regroup(each(2, func(i int) reg { return toHalfTowardZero(c, ir.Float, lanes[i:i+1]) }), []int{16, 16}, []int{32})
}
