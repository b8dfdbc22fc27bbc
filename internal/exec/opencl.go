package exec

import (
	"maps"
	"math"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// subgroupScope is SPIR-V's number for a wave.
const subgroupScope = 3

// openCLBuiltins lists the functions that have a fixed name. builtin finds the families.
func openCLBuiltins() table {
	t := table{
		"__spirv_SpecConstant": specConstant, "__hlsl_wave_get_lane_index": fixedReg(laneID),
		// These guard the static locals of Vulkan IR, of which each thread has its own.
		"__cxa_guard_acquire": func(c *call) []reg { return []reg{c.equals(c.loadScalar(ir.I8, c.pointer(0)), 0)} },
		"__cxa_guard_release": func(c *call) []reg {
			c.storeValue(ir.I8, c.pointer(0), []reg{c.literal(1)})
			return nil
		},
		"barrier": barrier, "sub_group_barrier": waveBarrier, "mem_fence": nothing, "printf": printf,
		"async_work_group_copy": groupCopy(false), "async_work_group_strided_copy": groupCopy(true),
		"to_global": narrowPointer(globalSpace), "to_local": narrowPointer(groupSpace), "to_private": narrowPointer(0), "get_fence": fenceOf,
		"shuffle": shuffleLanes(1), "shuffle2": shuffleLanes(2),
		"sub_group_shuffle": readLane, "sub_group_ballot": ballot, "sub_group_elect": isFirstLane,
		"sub_group_shuffle_xor": neighbour(ir.OpXor), "sub_group_shuffle_up": neighbour(ir.OpSub), "sub_group_shuffle_down": neighbour(ir.OpAdd),
		"sub_group_broadcast_first": func(c *call) []reg { return c.readFirst(c.arg(0)) },
	}
	for _, more := range []table{workItemBuiltins(), mathFunctions(), geometry(), openCLMath(), openCLIntegers(), openCLRelations()} {
		maps.Copy(t, more)
	}
	t["__spirv_ControlBarrier"] = func(c *call) []reg {
		if c.constant(0) == subgroupScope {
			return waveBarrier(c)
		}
		return barrier(c)
	}
	t.alias("barrier", "work_group_barrier", "wait_group_events")
	t.alias("mem_fence", "read_mem_fence", "write_mem_fence", "prefetch", "__spirv_MemoryBarrier")
	for _, name := range []string{"to_global", "to_local", "to_private"} {
		t.alias(name, "__"+name)
	}
	t.alias("sub_group_shuffle", "intel_sub_group_shuffle")
	t.alias("sub_group_shuffle_xor", "intel_sub_group_shuffle_xor")
	return t
}

func neighbour(kind ir.Op) decodeFunc {
	return func(c *call) []reg { return c.fromLane(c.binary(kind, ir.I32, laneID, c.scalar(1))) }
}

func shuffleLanes(sources int) decodeFunc {
	return func(c *call) []reg {
		var all []reg
		for i := range sources {
			all = append(all, c.vector(i)...)
		}
		mask := c.vector(sources)
		c.meter.Expand(len(mask) * len(all))
		return each(len(mask), func(i int) reg {
			return c.pick(c.binary(ir.OpAnd, ir.I64, mask[i], c.literal(uint64(len(all)-1))), all, zero)
		})
	}
}

// withOutput also stores a second result, of type lane or else the first's, through the last argument.
func withOutput(result, output decodeFunc, lane *ir.Type) decodeFunc {
	return func(c *call) []reg {
		second := *c
		if lane != nil {
			second.returns = &ir.Type{Kind: ir.VectorKind, Elem: lane, Len: c.returns.Lanes()}
		}
		t, pointer := second.returns.Scalar(), c.pointer(len(c.args)-1)
		for i, x := range output(&second) {
			c.storeValue(c.plainScalar(t), c.offset(pointer, int64(i*t.Bits/8)), []reg{x})
		}
		return result(c)
	}
}

func openCLMath() table {
	halfTurns := func(f func(float64) float64) decodeFunc {
		return unary(func(x float64) float64 { return f(math.Remainder(x, 2) * math.Pi) })
	}
	logGamma := unary(func(x float64) float64 {
		x, _ = math.Lgamma(x)
		return x
	})
	overPi := func(f func(float64) float64) decodeFunc {
		return unary(func(x float64) float64 { return f(x) / math.Pi })
	}
	llvm := intrinsics.llvm
	t := table{
		"asinh": unary(math.Asinh), "acosh": unary(math.Acosh), "atanh": unary(math.Atanh), "cbrt": unary(math.Cbrt),
		"expm1": unary(math.Expm1), "log1p": unary(math.Log1p), "logb": unary(math.Logb),
		"erf": unary(math.Erf), "erfc": unary(math.Erfc), "tgamma": unary(math.Gamma),
		"lgamma": logGamma,
		"lgamma_r": withOutput(logGamma, lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
			return c.apply(func(a, _, _ uint64) uint64 {
				_, sign := math.Lgamma(arith.Decode(t, a))
				return uint64(uint32(sign))
			}, x...)
		}), ir.I32),
		"sinpi": halfTurns(math.Sin), "cospi": halfTurns(math.Cos), "tanpi": halfTurns(math.Tan),
		"asinpi": overPi(math.Asin), "acospi": overPi(math.Acos), "atanpi": overPi(math.Atan),
		"atan2pi": binaryFloat(func(y, x float64) float64 { return math.Atan2(y, x) / math.Pi }),
		"fmin":    llvm["minnum"], "fmax": llvm["maxnum"], "mad": llvm["fmuladd"], "pown": llvm["powi"], "powr": binaryFloat(arith.Pow),
		"fmod": binaryFloat(math.Mod), "remainder": binaryFloat(math.Remainder), "fdim": binaryFloat(math.Dim), "hypot": binaryFloat(arith.Hypot),
		"divide": binaryFloat(func(x, y float64) float64 { return x / y }), "recip": unary(func(x float64) float64 { return 1 / x }),
		"maxmag": binaryFloat(byMagnitude(arith.MaxNum)), "minmag": binaryFloat(byMagnitude(arith.MinNum)),
		"rootn": withInteger(func(x float64, n int) float64 {
			if n%2 != 0 {
				return math.Copysign(arith.Pow(math.Abs(x), 1/float64(n)), x)
			}
			return arith.Pow(x, 1/float64(n))
		}),
		"sign": unary(func(x float64) float64 {
			if x != x {
				return 0
			}
			return math.Copysign(float64(arith.Bool(x != 0)), x)
		}),
		"ilogb": lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
			t = c.float(t)
			return c.apply(func(a, _, _ uint64) uint64 { return uint64(uint32(math.Ilogb(arith.Decode(t, a)))) }, x...)
		}),
		"nextafter": lanewise(2, func(c *call, t *ir.Type, x []reg) reg { return c.apply(arith.NextAfter(c.float(t)), x...) }),
		"dot":       dot,
		"sincos":    withOutput(unary(math.Sin), unary(math.Cos), nil), "modf": withOutput(unary(fraction), unary(math.Trunc), nil),
		"remquo": withOutput(binaryFloat(math.Remainder), lanewise(2, func(c *call, t *ir.Type, x []reg) reg {
			t = c.float(t)
			return c.apply(func(a, b, _ uint64) uint64 {
				return arith.ToInt(lowQuotient(arith.Decode(t, a), arith.Decode(t, b)), 32, true)
			}, x...)
		}), ir.I32),
		"nan":   lanewise(1, func(c *call, _ *ir.Type, _ []reg) reg { return c.real(c.returns.Scalar(), math.NaN()) }),
		"frexp": withOutput(unary(significand), lanewise(1, exponent), ir.I32),
		"fract": withOutput(lanewise(1, func(c *call, t *ir.Type, x []reg) reg {
			belowOne := arith.Decode(c.float(t), arith.Encode(t, 1)-1)
			return formula{c, t}.of(func(x float64) float64 { return min(x-math.Floor(x), belowOne) }, x[0])
		}), unary(math.Floor), nil),
	}
	t.alias("fmin", "fmin_common")
	t.alias("fmax", "fmax_common")
	return t
}

func byMagnitude(pick func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		if math.Abs(x) == math.Abs(y) {
			return pick(x, y)
		} else if pick(math.Abs(x), math.Abs(y)) == math.Abs(x) {
			return x
		}
		return y
	}
}

// lowQuotient is the sign and the lowest seven bits of the quotient that remainder implies.
func lowQuotient(x, y float64) float64 {
	x = math.Mod(x, 128*y)
	return math.Mod(math.Round((x-math.Remainder(x, y))/y), 128)
}

// bySign picks an integer function by the builtin's mangled name.
func bySign(arity int, f func(signed bool) arith.IntFunc) decodeFunc {
	return func(c *call) []reg { return integer(arity, f(!c.unsigned))(c) }
}

func extreme(word string) laneFunc {
	return func(c *call, t *ir.Type, x []reg) reg {
		kind, _ := c.arithmetic(word, t)
		return c.combine(kind, t, x[0], x[1])
	}
}

func openCLIntegers() table {
	llvm := intrinsics.llvm
	t := table{
		"min": lanewise(2, extreme("min")), "max": lanewise(2, extreme("max")),
		"clamp": lanewise(3, func(c *call, t *ir.Type, x []reg) reg {
			return extreme("min")(c, t, []reg{extreme("max")(c, t, x), x[2]})
		}),
		"abs": func(c *call) []reg {
			if c.unsigned {
				return c.arg(0)
			}
			return llvm["abs"](c)
		},
		"abs_diff": lanewise(2, func(c *call, t *ir.Type, x []reg) reg {
			return c.binary(ir.OpSub, t, extreme("max")(c, t, x), extreme("min")(c, t, x))
		}),
		"add_sat": bySign(2, func(signed bool) arith.IntFunc { return arith.Saturating(ir.OpAdd, signed) }),
		"sub_sat": bySign(2, func(signed bool) arith.IntFunc { return arith.Saturating(ir.OpSub, signed) }),
		"mad_sat": bySign(3, arith.SaturatingMultiplyAdd), "hadd": bySign(2, arith.HalfAdd), "mul_hi": bySign(2, arith.MulHigh),
		"rhadd": bySign(2, func(signed bool) arith.IntFunc {
			return func(width int, a, b, _ uint64) uint64 { return arith.HalfAdd(signed)(width, a, b, 0) + (a^b)&1 }
		}),
		"mad_hi": bySign(3, func(signed bool) arith.IntFunc {
			return func(width int, a, b, c uint64) uint64 { return arith.MulHigh(signed)(width, a, b, 0) + c }
		}),
		"mul24": lanewise(2, multiplier), "mad24": lanewise(3, multiplyAdd), "clz": llvm["ctlz"], "ctz": llvm["cttz"], "popcount": llvm["ctpop"],
		"rotate":    integer(2, func(width int, a, b, _ uint64) uint64 { return arith.FunnelLeft(width, a, a, b) }),
		"upsample":  integer(2, func(width int, high, low, _ uint64) uint64 { return high<<width | low }),
		"bitselect": integer(3, func(_ int, a, b, mask uint64) uint64 { return a&^mask | b&mask }),
	}
	t.alias("clamp", "fclamp")
	return t
}

// relation widens a truth as OpenCL does: to 1 in a scalar, and to all bits in a vector.
func relation(test decodeFunc) decodeFunc {
	return func(c *call) []reg {
		truths := test(c)
		if !c.returns.IsVector() {
			return truths
		}
		return each(len(truths), func(i int) reg { return c.signExtend(truths[i], 1, intWidth(c.returns.Elem)) })
	}
}

func topBit(c *call, t *ir.Type, x []reg) reg { return c.compare(ir.SLT, t, x[:1], []reg{zero}) }

func openCLRelations() table {
	t := table{
		"isnan": relation(isClass(arith.NaN)), "isinf": relation(isClass(arith.Infinite)), "isfinite": relation(isClass(arith.Finite)),
		"isnormal": relation(isClass(arith.Normal)), "signbit": relation(lanewise(1, topBit)),
		"select": lanewise(3, func(c *call, _ *ir.Type, x []reg) reg {
			if c.returns.IsVector() {
				x[2] = topBit(c, c.laneType(2), x[2:])
			}
			return c.choose(x[2], x[1], x[0])
		}),
	}
	for name, kind := range map[string]ir.RMW{"all": ir.RMWAnd, "any": ir.RMWOr} {
		t[name] = func(c *call) []reg { return []reg{c.fold(combiner(kind), ir.I1, c.lanes(len(c.vector(0)), 1, topBit))} }
	}
	for name, predicate := range map[string]ir.Predicate{
		"isequal": ir.OEQ, "isnotequal": ir.UNE, "isgreater": ir.OGT, "isgreaterequal": ir.OGE, "isless": ir.OLT,
		"islessequal": ir.OLE, "islessgreater": ir.ONE, "isordered": ir.ORD, "isunordered": ir.UNO,
	} {
		t[name] = relation(lanewise(2, func(c *call, t *ir.Type, x []reg) reg { return c.compareFloats(predicate, t, x[0], x[1]) }))
	}
	return t
}
