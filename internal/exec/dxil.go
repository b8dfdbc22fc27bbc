package exec

import (
	"math"
	"strconv"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
)

// dxilOperations lists the dx.op functions by opcode. A call's arguments start after the opcode.
func dxilOperations() map[uint64]intrinsic {
	llvm, shader := intrinsics.llvm, intrinsics.shader
	return map[uint64]intrinsic{
		6: llvm["fabs"], 7: shader["saturate"],
		8: isClass(arith.NaN), 9: isClass(arith.Infinite), 10: isClass(arith.Finite), 11: isClass(arith.Normal),
		12: llvm["cos"], 13: llvm["sin"], 14: llvm["tan"], 15: llvm["acos"], 16: llvm["asin"], 17: llvm["atan"],
		18: llvm["cosh"], 19: llvm["sinh"], 20: llvm["tanh"],
		21: llvm["exp2"], 22: shader["frac"], 23: llvm["log2"], 24: llvm["sqrt"], 25: shader["rsqrt"],
		26: llvm["roundeven"], 27: llvm["floor"], 28: llvm["ceil"], 29: llvm["trunc"],
		30: llvm["bitreverse"], 31: llvm["ctpop"], 32: shader["firstbitlow"], 33: shader["firstbituhigh"], 34: shader["firstbitshigh"],
		35: llvm["maxnum"], 36: llvm["minnum"], 37: llvm["smax"], 38: llvm["smin"], 39: llvm["umax"], 40: llvm["umin"],
		41: pair(integer(2, arith.MulHigh(true)), lanewise(2, multiplier)), 42: pair(integer(2, arith.MulHigh(false)), lanewise(2, multiplier)),
		43: pair(integer(2, arith.Divide(ir.OpUDiv)), integer(2, arith.Divide(ir.OpURem))),
		44: llvm["uadd.with.overflow"], 45: llvm["usub.with.overflow"],
		46: llvm["fmuladd"], 47: llvm["fma"], 48: shader["imad"], 49: shader["umad"], 50: integer(3, maskedDifferences),
		51: integer(3, bitField(true)), 52: integer(3, bitField(false)), 53: insertBits,
		54: shader["dot2"], 55: shader["dot3"], 56: shader["dot4"],
		57: createHandle, 58: func(c *call) []reg { return c.loadValue(c.returns, c.element(c.scalar(1), zero)) }, 59: loadRow,
		68: bufferLoad, 69: bufferStore, 70: updateCounter, 71: func(c *call) []reg { return []reg{c.truncate(c.scalar(0), 1)} },
		72: func(c *call) []reg { return []reg{c.elementCount(), zero, zero, zero} },
		78: func(c *call) []reg { return c.resourceAtomic(c.constant(1), c.element(c.scalar(2), c.scalar(3)), 5) },
		79: func(c *call) []reg { return c.exchangeIfEqual(c.element(c.scalar(1), c.scalar(2)), 4) },
		80: barrierIfAsked(0),
		83: shader["ddx.coarse"], 84: shader["ddy.coarse"], 85: shader["ddx.fine"], 86: shader["ddy.fine"],
		93: shader["thread.id"], 94: shader["group.id"], 95: shader["thread.id.in.group"], 96: fixedReg(flatID),
		101: shader["asdouble"], 102: splitDouble,
		110: isFirstLane, 111: fixedReg(laneID), 112: laneCount, 113: shader["wave.any"], 114: shader["wave.all"], 115: allEqual,
		116: ballot, 117: readLane, 118: func(c *call) []reg { return c.readFirst(c.arg(0)) },
		119: waveOp(total), 120: func(c *call) []reg { return waveScan(total, bitAnd+waveOperator(c.choice(1, 3)), true)(c) }, 121: waveOp(exclusive),
		122: func(c *call) []reg { return c.fromQuad(0, c.scalar(1)) },
		123: func(c *call) []reg { return c.fromQuad(3, c.literal(c.choice(1, 3)+1)) },
		124: identity, 125: identity, 126: identity, 127: identity, 128: identity, 129: identity,
		130: lanewise(1, toHalfTowardZero), 131: shader["legacyf16tof32"],
		132: convertTo(ir.OpFPTrunc), 133: convertTo(ir.OpFPToSI), 134: convertTo(ir.OpFPToUI),
		135: countBits(total), 136: countBits(exclusive), 139: bufferLoad, 140: bufferStore,
		162: dot2Add, 163: dot4Add(true), 164: dot4Add(false),
		165: match, 166: multiPrefixOp, 167: func(c *call) []reg { return c.multiPrefix(c.folder(sum, ir.I32, true)) },
		216: annotateHandle, 217: createHandleFromBinding, 218: createHandleFromHeap, 219: unpack4x8, 220: pack4x8,
		221: nothing, 222: quadVote, 244: barrierIfAsked(1), 245: barrierIfAsked(1),
	}
}

// choice returns a constant argument that picks one of n things.
func (c *call) choice(i int, n uint64) uint64 {
	if c.constant(i) >= n {
		c.failf("@%s has no mode %d", c.name, c.constant(i))
	}
	return c.constant(i)
}

// maskedDifferences is Msad, which skips the bytes of the reference that are zero.
func maskedDifferences(_ int, reference, source, sum uint64) uint64 {
	for shift := 0; shift < 32; shift += 8 {
		if a, b := unpackByte(reference, shift, false), unpackByte(source, shift, false); a != 0 {
			sum += max(a, b) - min(a, b)
		}
	}
	return min(sum, math.MaxUint32)
}

func bitField(signed bool) arith.IntFunc {
	return func(width int, count, offset, value uint64) uint64 {
		start := int(offset % uint64(width))
		n := min(int(count%uint64(width)), width-start)
		if value = value >> start & arith.Mask(n); signed && n > 0 {
			return uint64(ir.SignExtend(value, n))
		}
		return value
	}
}

func insertBits(c *call) []reg {
	t, x := c.laneType(0), each(4, c.scalar)
	field := c.binary(ir.OpShl, t, c.binary(ir.OpSub, t, c.binary(ir.OpShl, t, c.literal(1), x[0]), c.literal(1)), x[1])
	return []reg{c.apply(func(field, inserted, base uint64) uint64 { return inserted&field | base&^field }, field, c.binary(ir.OpShl, t, x[2], x[1]), x[3])}
}

// toHalfTowardZero is LegacyF32ToF16, which Direct3D defines to truncate.
func toHalfTowardZero(c *call, t *ir.Type, x []reg) reg {
	t = c.float(t)
	return c.apply(func(a, _, _ uint64) uint64 { return arith.Round(ir.Half, arith.Decode(t, a), math.Trunc) }, x...)
}

// DXIL's numbers for the kinds of resource that the executor has.
const (
	typedKind      = 10
	rawKind        = 11
	structuredKind = 12
	cbufferKind    = 13
)

func dxilView(kind, stride uint32) view {
	switch kind {
	case typedKind:
		return view{kind: texels, stride: texelSpan}
	case rawKind, cbufferKind:
		return view{kind: plain, stride: 1}
	case structuredKind:
		return view{kind: plain, stride: int(stride)}
	}
	return view{}
}

// declared returns the binding of the first record of a class in !dx.resources that matches.
func (c *call) declared(class job.Class, matches func(id uint32, b binding) bool) (b binding, ok bool) {
	const strideTag = 1
	for _, lists := range c.module.Named("dx.resources") {
		list := lists.At(int(class))
		c.meter.Step(list.Len())
		for i := range list.Len() {
			record := list.At(i)
			b.Space, b.Slot, b.class, b.name = integerAt(record, 3), integerAt(record, 4), class, record.At(2).Str()
			if !matches(integerAt(record, 0), b) {
				continue
			}
			stride, _ := tagged(record.At(record.Len()-1), strideTag).Int()
			if b.view = dxilView(integerAt(record, 6), uint32(stride)); class == job.CBV {
				b.view = dxilView(cbufferKind, 0)
			}
			return b, true
		}
	}
	return binding{}, false
}

// handleAt returns the handle for a register of a binding.
func (c *call) handleAt(b binding, register reg) []reg {
	return c.handle(b, c.apply(func(register, _, _ uint64) uint64 { return register - uint64(b.Slot) }, register))
}

func createHandle(c *call) []reg {
	b, ok := c.declared(job.Class(c.choice(0, 4)), func(id uint32, _ binding) bool { return uint64(id) == c.constant(1) })
	if !ok {
		c.failf("!dx.resources does not list this resource")
	}
	return c.handleAt(b, c.scalar(2))
}

// createHandleFromBinding gives a view of bytes, to which annotateHandle adds the kind.
func createHandleFromBinding(c *call) []reg {
	bounds := c.arg(0)
	if len(bounds) != 4 {
		c.malformed()
	}
	b := binding{view: dxilView(rawKind, 0)}
	b.Slot, b.Space, b.class = uint32(c.constantBits(bounds[0])), uint32(c.constantBits(bounds[2])), job.Class(c.constantBits(bounds[3])%4)
	listed, _ := c.declared(b.class, func(_ uint32, other binding) bool { return other.Binding == b.Binding })
	b.name = listed.name
	return c.handleAt(b, c.scalar(1))
}

func createHandleFromHeap(c *call) []reg {
	m, opened := c.machine, map[uint64]uint64{}
	return []reg{c.apply(func(index, _, _ uint64) uint64 {
		if opened[index] == 0 {
			opened[index] = m.heapHandle(index)
		}
		return opened[index]
	}, c.scalar(0))}
}

func (m *machine) heapHandle(index uint64) uint64 {
	for _, list := range m.buffers {
		if first := list[0].Heap; first != nil && index-uint64(*first) < uint64(len(list)) {
			return m.open(view{kind: plain, stride: 1, buffer: &list[index-uint64(*first)]})
		}
	}
	return m.absent(`no resource of the job has the "heap" index ` + strconv.FormatUint(index, 10))
}

func annotateHandle(c *call) []reg {
	properties := c.arg(1)
	if len(properties) != 2 {
		c.malformed()
	}
	m, v := c.machine, dxilView(uint32(c.constantBits(properties[0])&0xFF), uint32(c.constantBits(properties[1])))
	if v.kind == absent {
		return c.handle(binding{}, zero)
	}
	return []reg{c.apply(func(handle, _, _ uint64) uint64 {
		if v.buffer = m.region(handle).buffer; v.buffer == nil {
			return handle
		}
		return m.open(v)
	}, c.scalar(0))}
}

// bufferLoad serves all kinds of buffer: where one has no offset, that operand is undefined, and so zero.
func bufferLoad(c *call) []reg {
	const lanes = 4
	result := c.loadLanes(c.field(0), c.element(c.scalar(1), c.scalar(2)), lanes)
	for i := range result {
		if len(c.args) > 3 && c.constant(3)>>i&1 == 0 {
			result[i] = zero
		}
	}
	return append(result, c.literal(1))
}

func bufferStore(c *call) []reg {
	const firstValue, mask = 3, 7
	pointer := c.element(c.scalar(1), c.scalar(2))
	for i := range mask - firstValue {
		if c.constant(mask)>>i&1 != 0 {
			c.storeArg(firstValue+i, c.offset(pointer, int64(i*c.laneType(firstValue).Bits/8)))
		}
	}
	return nil
}

// barrierIfAsked waits if the lowest bit of an argument says so. Fences alone mean nothing here.
func barrierIfAsked(flags int) intrinsic {
	return func(c *call) []reg {
		if c.constant(flags)&1 != 0 {
			c.meetGroup(nil)
		}
		return nil
	}
}

func waveOp(over span) intrinsic {
	return func(c *call) []reg { return waveScan(over, waveOperator(c.choice(1, 4)), c.constant(2) != 0)(c) }
}

func multiPrefixOp(c *call) []reg {
	operators := [...]waveOperator{sum, bitAnd, bitOr, bitXor, product}
	return c.multiPrefix(c.folder(operators[c.choice(5, uint64(len(operators)))], c.laneType(0), true))
}

func quadVote(c *call) []reg {
	c.scalar(0)
	votes := each(4, func(lane int) reg { return c.fromQuad(0, c.literal(uint64(lane)))[0] })
	return []reg{c.fold(combiner([...]ir.RMW{ir.RMWOr, ir.RMWAnd}[c.choice(1, 2)]), ir.I1, votes)}
}

func unpack4x8(c *call) []reg {
	signed := c.choice(0, 2) == 1
	return each(4, func(i int) reg {
		return c.integer(func(_ int, packed, _, _ uint64) uint64 { return unpackByte(packed, 8*i, signed) }, ir.I32, c.field(0), c.scalar(1))
	})
}

func pack4x8(c *call) []reg {
	const truncating, signedClamp = 0, 2
	mode := c.choice(0, 3)
	bytes := each(4, func(i int) reg {
		return c.integer(func(width int, a, _, _ uint64) uint64 {
			if mode == truncating {
				return a
			}
			return arith.Saturate(a, width, true, 8, mode == signedClamp)
		}, c.laneType(1), ir.I8, c.scalar(i+1))
	})
	return c.regroup(bytes, []int{8, 8, 8, 8}, []int{32})
}
