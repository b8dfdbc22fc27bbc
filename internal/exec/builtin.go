package exec

import (
	"math"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// demangle splits _Z3maxjj into its name and its parameters. Any other name stays as it is.
func demangle(symbol string) (name, params string) {
	length, rest := leadingNumber(strings.TrimPrefix(symbol, "_Z"))
	if !strings.HasPrefix(symbol, "_Z") || length == 0 || length > len(rest) {
		return symbol, ""
	}
	return rest[:length], rest[length:]
}

func leadingNumber(text string) (n int, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	n, _ = strconv.Atoi(text[:len(text)-len(rest)])
	return n, rest
}

// firstParam looks through pointers and qualifiers at the first mangled parameter. scalar starts with the code of its lanes' type.
func firstParam(params string) (lanes int, scalar string) {
	for lanes = 1; ; {
		switch params = strings.TrimLeft(params, "PKVr_"); {
		case strings.HasPrefix(params, "Dv"):
			lanes, params = leadingNumber(params[2:])
		case strings.HasPrefix(params, "U"):
			length, rest := leadingNumber(params[1:])
			params = rest[min(length, len(rest)):]
		default:
			return lanes, params
		}
	}
}

// groupCopy is async_work_group_copy, which the first thread does alone once all have arrived.
func groupCopy(strided bool) decodeFunc {
	return func(c *call) []reg {
		_, params := demangle(c.name)
		lanes, scalar := firstParam(params)
		code := slices.IndexFunc([]string{"cah", "stD", "ijf", "lmd"}, func(codes string) bool { return scalar != "" && strings.Contains(codes, scalar[:1]) })
		if code < 0 || lanes < 1 || lanes > 16 {
			c.malformed()
		}
		m, size, stride := c.machine, uint64(1)<<(code+bits.Len(uint(lanes-1))), c.literal(1)
		if strided {
			stride = c.scalar(3)
		}
		to, from, count, toStride, fromStride := c.pointer(0), c.pointer(1), c.scalar(2), stride, c.literal(1)
		if c.operand(0).Type.AddrSpace == groupSpace {
			toStride, fromStride = fromStride, toStride
		}
		c.meetGroup(func(threads []*thread) {
			t := threads[0]
			for i := range t.regs[count] {
				m.meter.Step(slowSteps)
				m.move(t, t.regs[to]+i*size*t.regs[toStride], t.regs[from]+i*size*t.regs[fromStride], size)
			}
		})
		return nothing(c)
	}
}

// builtin finds a function of OpenCL C, or one that clang's HLSL headers leave undefined.
func (c *call) builtin(symbol string) decodeFunc {
	name, params := demangle(symbol)
	_, scalar := firstParam(params)
	c.unsigned = strings.IndexAny(scalar, "htjmy") == 0
	if rest, ok := strings.CutPrefix(name, "__spirv_ocl_"); ok {
		c.unsigned = strings.HasPrefix(rest, "u_")
		name = strings.TrimPrefix(strings.TrimPrefix(rest, "u_"), "s_")
	}
	for _, prefix := range [...]string{"native_", "half_", "fast_"} {
		name = strings.TrimPrefix(name, prefix)
	}
	if decode := intrinsics.openCL[name]; decode != nil {
		return decode
	}
	for _, family := range [...]struct {
		prefix string
		parse  func(rest string) decodeFunc
	}{
		{"__spirv_BuiltIn", spirvBuiltIn}, {"convert_", conversion}, {"vload", vectorAccess(false)}, {"vstore", vectorAccess(true)},
		{"atomic_", atomicBuiltin}, {"atom_", atomicBuiltin}, {"intel_sub_group_block_", blockAccess},
		{"work_group_", collective(true)}, {"sub_group_non_uniform_", collective(false)}, {"sub_group_", collective(false)},
	} {
		if rest, ok := strings.CutPrefix(name, family.prefix); ok {
			return family.parse(rest)
		}
	}
	return nil
}

// rounding returns the direction that a name ends in, or otherwise.
func rounding(name string, otherwise func(float64) float64) func(float64) float64 {
	switch name[strings.LastIndexByte(name, '_')+1:] {
	case "rte":
		return math.RoundToEven
	case "rtz":
		return math.Trunc
	case "rtp":
		return math.Ceil
	case "rtn":
		return math.Floor
	}
	return otherwise
}

// conversion reads a name such as uchar4_sat_rte.
func conversion(name string) decodeFunc {
	toSigned := !strings.HasPrefix(name, "u")
	return lanewise(1, func(c *call, from *ir.Type, x []reg) reg {
		to, signed := c.returns.Scalar(), !c.unsigned
		switch {
		case from.IsFloat() && to.IsFloat():
			return c.roundTo(to, from, x[0], rounding(name, math.RoundToEven))
		case from.IsFloat():
			from, round := c.float(from), rounding(name, math.Trunc)
			return c.apply(func(a, _, _ uint64) uint64 { return arith.ToInt(round(arith.Decode(from, a)), intWidth(to), toSigned) }, x...)
		case to.IsFloat():
			to, round := c.float(to), rounding(name, math.RoundToEven)
			return c.apply(func(a, _, _ uint64) uint64 { return arith.FromInt(to, a, intWidth(from), signed, round) }, x...)
		case strings.Contains(name, "_sat"):
			return c.apply(func(a, _, _ uint64) uint64 { return arith.Saturate(a, intWidth(from), signed, intWidth(to), toSigned) }, x...)
		case signed:
			return c.signExtend(x[0], intWidth(from), intWidth(to))
		}
		return c.truncate(x[0], intWidth(to))
	})
}

func (c *call) roundTo(to, from *ir.Type, x reg, round func(float64) float64) reg {
	from, to = c.float(from), c.float(to)
	return c.apply(func(a, _, _ uint64) uint64 { return arith.Round(to, arith.Decode(from, a), round) }, x)
}

// vectorAccess reads the rest of a name such as vload4 or vstorea_half3_rtz.
func vectorAccess(stores bool) func(rest string) decodeFunc {
	return func(rest string) decodeFunc {
		return func(c *call) []reg {
			t, first := c.returns, 0
			if stores {
				t, first = c.operand(0).Type, 1
			}
			lane, stored, slots := t.Scalar(), t.Scalar(), t.Lanes()
			if strings.Contains(rest, "_half") {
				stored = ir.Half
			}
			if slots == 3 && strings.HasPrefix(rest, "a_") {
				slots = 4
			}
			pointer := c.emit(op{code: opScale, a: c.pointer(first + 1), b: c.scalar(first), imm: uint64(slots * stored.Bits / 8)})
			convert := func(to, from *ir.Type, x reg) reg {
				if from == to {
					return x
				}
				return c.roundTo(to, from, x, rounding(rest, math.RoundToEven))
			}
			if !stores {
				loaded := c.loadLanes(stored, pointer, t.Lanes())
				return each(len(loaded), func(i int) reg { return convert(lane, stored, loaded[i]) })
			}
			for i, x := range c.vector(0) {
				c.storeValue(stored, c.offset(pointer, int64(i*stored.Bits/8)), []reg{convert(stored, lane, x)})
			}
			return nil
		}
	}
}

// arithmetic returns the operation that a word such as "min" means for a type.
func (c *call) arithmetic(word string, t *ir.Type) (kind ir.RMW, ok bool) {
	switch {
	case word == "exchange":
		word = "xchg"
	case t.IsFloat() && word != "xchg":
		word = "f" + word
	case c.unsigned && (word == "min" || word == "max"):
		word = "u" + word
	}
	for i, name := range ir.RMWNames {
		if name == word {
			return ir.RMW(i), true
		}
	}
	return 0, false
}

// atomicBuiltin covers the atomics of OpenCL 1 and those of C11. Orders and scopes mean nothing here.
func atomicBuiltin(name string) decodeFunc {
	name = strings.TrimSuffix(strings.TrimPrefix(name, "fetch_"), "_explicit")
	return func(c *call) []reg {
		switch name {
		case "work_item_fence":
			return nil
		case "load":
			return c.loadValue(c.returns, c.pointer(0))
		case "store", "init":
			return c.storeArg(1, c.pointer(0))
		case "inc":
			return c.atomic(ir.RMWAdd, c.plainScalar(c.returns), c.pointer(0), []reg{c.literal(1)})
		case "dec":
			return c.atomic(ir.RMWSub, c.plainScalar(c.returns), c.pointer(0), []reg{c.literal(1)})
		case "flag_test_and_set":
			return []reg{c.compare(ir.NE, ir.I32, c.atomic(ir.RMWXchg, ir.I32, c.pointer(0), []reg{c.literal(1)}), []reg{zero})}
		case "flag_clear":
			c.storeValue(ir.I32, c.pointer(0), []reg{zero})
			return nil
		case "cmpxchg":
			return c.exchangeIfEqual(c.pointer(0), 1)
		case "compare_exchange_strong", "compare_exchange_weak":
			t, replacement := c.operand(2).Type, c.scalar(2)
			old, swapped := c.compareExchange(t, c.pointer(0), c.loadValue(t, c.pointer(1)), []reg{replacement})
			c.storeValue(t, c.pointer(1), old)
			return []reg{swapped}
		}
		kind, ok := c.arithmetic(name, c.returns)
		if !ok {
			c.unknown()
		}
		return c.atomic(kind, c.plainScalar(c.returns), c.pointer(0), []reg{c.scalar(1)})
	}
}

func blockAccess(name string) decodeFunc {
	if strings.HasPrefix(name, "read") {
		return intrinsics.intel["simdBlockRead"]
	}
	return intrinsics.intel["simdBlockWrite"]
}

// collective covers the votes, broadcasts, reductions and scans of a work-group or a sub-group.
func collective(wholeGroup bool) func(name string) decodeFunc {
	return func(name string) decodeFunc {
		return func(c *call) []reg {
			meet := c.meetWave
			if wholeGroup {
				meet = c.meetGroup
			}
			switch name {
			case "all", "any":
				truth := c.compare(ir.NE, c.laneType(0), []reg{c.scalar(0)}, []reg{zero})
				return c.scan(meet, []reg{truth}, c.folder(map[string]waveOperator{"all": bitAnd, "any": bitOr}[name], ir.I1, true), total)
			case "broadcast":
				if wholeGroup {
					return c.shuffle(meet, c.arg(0), flatID, c.flatten(c.localSize, len(c.args)-1, func(axis int) reg { return c.scalar(axis + 1) }))
				}
				return readLane(c)
			}
			last := strings.LastIndexByte(name, '_') + 1
			over, isScan := map[string]span{"reduce_": total, "scan_inclusive_": inclusive, "scan_exclusive_": exclusive}[name[:last]]
			operator, isKnown := map[string]waveOperator{
				"add": sum, "mul": product, "min": minimum, "max": maximum, "and": bitAnd, "or": bitOr, "xor": bitXor,
			}[name[last:]]
			if !isScan || !isKnown {
				c.unknown()
			}
			return c.scan(meet, c.vector(0), c.folder(operator, c.laneType(0), c.unsigned), over)
		}
	}
}

// flatten turns coordinates into an index, x changing fastest.
func (c *call) flatten(size func(axis int) reg, count int, coordinate func(axis int) reg) reg {
	index := zero
	for axis := min(count, axes) - 1; axis >= 0; axis-- {
		index = c.binary(ir.OpAdd, ir.I64, c.binary(ir.OpMul, ir.I64, index, size(axis)), coordinate(axis))
	}
	return index
}
