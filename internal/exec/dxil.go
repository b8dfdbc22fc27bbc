package exec

import (
	"math"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
)

// dxilOperations lists the dx.op functions by opcode. A call's arguments start after the opcode.
func dxilOperations() map[dxil.Code]decodeFunc {
	llvm, shader := intrinsics.llvm, intrinsics.shader
	rows := map[dxil.Code]decodeFunc{
		dxil.TextureLoad:              dxilTextureLoad,
		dxil.TextureStore:             dxilTextureStore,
		dxil.TextureStoreSample:       dxilTextureStore,
		dxil.CalculateLOD:             dxilCalculateLOD,
		dxil.FAbs:                     llvm["fabs"],
		dxil.Saturate:                 shader["saturate"],
		dxil.IsNaN:                    isClass(arith.NaN),
		dxil.IsInf:                    isClass(arith.Infinite),
		dxil.IsFinite:                 isClass(arith.Finite),
		dxil.IsNormal:                 isClass(arith.Normal),
		dxil.Cos:                      llvm["cos"],
		dxil.Sin:                      llvm["sin"],
		dxil.Tan:                      llvm["tan"],
		dxil.Acos:                     llvm["acos"],
		dxil.Asin:                     llvm["asin"],
		dxil.Atan:                     llvm["atan"],
		dxil.Hcos:                     llvm["cosh"],
		dxil.Hsin:                     llvm["sinh"],
		dxil.Htan:                     llvm["tanh"],
		dxil.Exp:                      llvm["exp2"],
		dxil.Frc:                      shader["frac"],
		dxil.Log:                      llvm["log2"],
		dxil.Sqrt:                     llvm["sqrt"],
		dxil.Rsqrt:                    shader["rsqrt"],
		dxil.RoundNE:                  llvm["roundeven"],
		dxil.RoundNI:                  llvm["floor"],
		dxil.RoundPI:                  llvm["ceil"],
		dxil.RoundZ:                   llvm["trunc"],
		dxil.Bfrev:                    llvm["bitreverse"],
		dxil.Countbits:                llvm["ctpop"],
		dxil.FirstbitLo:               shader["firstbitlow"],
		dxil.FirstbitHi:               shader["firstbituhigh"],
		dxil.FirstbitSHi:              shader["firstbitshigh"],
		dxil.FMax:                     llvm["maxnum"],
		dxil.FMin:                     llvm["minnum"],
		dxil.IMax:                     llvm["smax"],
		dxil.IMin:                     llvm["smin"],
		dxil.UMax:                     llvm["umax"],
		dxil.UMin:                     llvm["umin"],
		dxil.IMul:                     pair(integer(2, arith.MulHigh(true)), lanewise(2, multiplier)),
		dxil.UMul:                     pair(integer(2, arith.MulHigh(false)), lanewise(2, multiplier)),
		dxil.UDiv:                     pair(integer(2, arith.Divide(ir.OpUDiv)), integer(2, arith.Divide(ir.OpURem))),
		dxil.UAddc:                    llvm["uadd.with.overflow"],
		dxil.USubb:                    llvm["usub.with.overflow"],
		dxil.FMad:                     llvm["fmuladd"],
		dxil.Fma:                      llvm["fma"],
		dxil.IMad:                     shader["imad"],
		dxil.UMad:                     shader["umad"],
		dxil.Msad:                     integer(3, maskedDifferences),
		dxil.Ibfe:                     integer(3, bitField(true)),
		dxil.Ubfe:                     integer(3, bitField(false)),
		dxil.Bfi:                      insertBits,
		dxil.Dot2:                     shader["dot2"],
		dxil.Dot3:                     shader["dot3"],
		dxil.Dot4:                     shader["dot4"],
		dxil.CreateHandle:             createHandle,
		dxil.CBufferLoad:              func(c *call) []reg { return c.loadValue(c.returns, c.element(c.scalar(1), zero)) },
		dxil.CBufferLoadLegacy:        loadRow,
		dxil.BufferLoad:               bufferLoad,
		dxil.BufferStore:              bufferStore,
		dxil.BufferUpdateCounter:      updateCounter,
		dxil.CheckAccessFullyMapped:   func(c *call) []reg { return []reg{c.truncate(c.scalar(0), 1)} },
		dxil.GetDimensions:            func(c *call) []reg { return c.dimensions(c.vector(1)) },
		dxil.AtomicBinOp:              func(c *call) []reg { return c.resourceAtomic(c.constant(1), c.atomicAddress(2), 5) },
		dxil.AtomicCompareExchange:    func(c *call) []reg { return c.exchangeIfEqual(c.atomicAddress(1), 4) },
		dxil.Barrier:                  barrierIfAsked(0),
		dxil.DerivCoarseX:             shader["ddx.coarse"],
		dxil.DerivCoarseY:             shader["ddy.coarse"],
		dxil.DerivFineX:               shader["ddx.fine"],
		dxil.DerivFineY:               shader["ddy.fine"],
		dxil.ThreadID:                 shader["thread.id"],
		dxil.GroupID:                  shader["group.id"],
		dxil.ThreadIDInGroup:          shader["thread.id.in.group"],
		dxil.FlattenedThreadIDInGroup: fixedReg(flatID),
		dxil.MakeDouble:               shader["asdouble"],
		dxil.SplitDouble:              splitDouble,
		dxil.WaveIsFirstLane:          isFirstLane,
		dxil.WaveGetLaneIndex:         fixedReg(laneID),
		dxil.WaveGetLaneCount:         laneCount,
		dxil.WaveAnyTrue:              shader["wave.any"],
		dxil.WaveAllTrue:              shader["wave.all"],
		dxil.WaveActiveAllEqual:       allEqual,
		dxil.WaveActiveBallot:         ballot,
		dxil.WaveReadLaneAt:           readLane,
		dxil.WaveReadLaneFirst:        func(c *call) []reg { return c.readFirst(c.arg(0)) },
		dxil.WaveActiveOp:             waveOp(total),
		dxil.WaveActiveBit:            func(c *call) []reg { return waveScan(total, bitAnd+waveOperator(c.choice(1, 3)), true)(c) },
		dxil.WavePrefixOp:             waveOp(exclusive),
		dxil.QuadReadLaneAt:           func(c *call) []reg { return c.fromQuad(0, c.scalar(1)) },
		dxil.QuadOp:                   func(c *call) []reg { return c.fromQuad(3, c.literal(c.choice(1, 3)+1)) },
		dxil.BitcastI16toF16:          identity,
		dxil.BitcastF16toI16:          identity,
		dxil.BitcastI32toF32:          identity,
		dxil.BitcastF32toI32:          identity,
		dxil.BitcastI64toF64:          identity,
		dxil.BitcastF64toI64:          identity,
		dxil.LegacyF32ToF16:           lanewise(1, toHalfTowardZero),
		dxil.LegacyF16ToF32:           shader["legacyf16tof32"],
		dxil.LegacyDoubleToFloat:      convertTo(ir.OpFPTrunc),
		dxil.LegacyDoubleToSInt32:     convertTo(ir.OpFPToSI),
		dxil.LegacyDoubleToUInt32:     convertTo(ir.OpFPToUI),
		dxil.WaveAllBitCount:          countBits(total),
		dxil.WavePrefixBitCount:       countBits(exclusive),
		dxil.RawBufferLoad:            bufferLoad,
		dxil.RawBufferStore:           bufferStore,
		dxil.Dot2AddHalf:              dot2Add,
		dxil.Dot4AddI8Packed:          dot4Add(true),
		dxil.Dot4AddU8Packed:          dot4Add(false),
		dxil.WaveMatch:                match,
		dxil.WaveMultiPrefixOp:        multiPrefixOp,
		dxil.WaveMultiPrefixBitCount:  func(c *call) []reg { return c.multiPrefix(c.folder(sum, ir.I32, true)) },
		dxil.AnnotateHandle:           annotateHandle,
		dxil.CreateHandleFromBinding:  createHandleFromBinding,
		dxil.CreateHandleFromHeap:     createHandleFromHeap,
		dxil.Unpack4x8:                unpack4x8,
		dxil.Pack4x8:                  pack4x8,
		dxil.IsHelperLane:             nothing,
		dxil.QuadVote:                 quadVote,
		dxil.BarrierByMemoryType:      barrierIfAsked(1),
		dxil.BarrierByMemoryHandle:    barrierIfAsked(1),
	}
	for i := range dxil.SampleOps {
		rows[dxil.SampleOps[i].Code] = dxilSample(&dxil.SampleOps[i])
	}
	return rows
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

func dxilView(kind handle.Kind, stride uint32) view {
	switch {
	case kind.IsTyped():
		return view{kind: texels, stride: texelSpan}
	case kind == handle.RawBuffer || kind == handle.CBuffer || kind == handle.SamplerState:
		return view{kind: plain, stride: 1}
	case kind == handle.TBuffer:
		return view{kind: plain, stride: cbufferRowSize}
	case kind == handle.StructuredBuffer:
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
			b.view = dxilView(handle.Kind(integerAt(record, 6)), uint32(stride))
			if class == job.CBV || class == job.SamplerClass {
				b.view = dxilView(handle.CBuffer, 0)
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
	b := binding{view: dxilView(handle.RawBuffer, 0)}
	b.Slot, b.Space, b.class = uint32(c.constantBits(bounds[0])), uint32(c.constantBits(bounds[2])), job.Class(c.constantBits(bounds[3])%4)
	listed, _ := c.declared(b.class, func(_ uint32, other binding) bool { return other.Binding == b.Binding })
	b.name = listed.name
	return c.handleAt(b, c.scalar(1))
}

// handleFromHeap is the raised form, whose type says how to view the resource.
func handleFromHeap(c *call) []reg {
	var b binding
	c.describeHandle(&b, c.returns)
	return c.viewAs(b.view, c.heapElement(b.class == job.SamplerClass, c.scalar(0)))
}

func createHandleFromHeap(c *call) []reg {
	return []reg{c.heapElement(c.constant(1) != 0, c.scalar(0))}
}

func (c *call) heapElement(ofSamplers bool, at reg) reg {
	m, opened := c.machine, map[uint64]uint64{}
	return c.apply(func(index, _, _ uint64) uint64 {
		if opened[index] == 0 {
			opened[index] = m.heapHandle(index, ofSamplers)
		}
		return opened[index]
	}, at)
}

func (m *machine) heapHandle(index uint64, ofSamplers bool) uint64 {
	for _, list := range m.buffers {
		if first := list[0].Heap; first != nil && (list[0].Sampler != nil) == ofSamplers && index-uint64(*first) < uint64(len(list)) {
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
	return c.viewAs(dxilView(handle.Kind(c.constantBits(properties[0])), uint32(c.constantBits(properties[1]))), c.scalar(0))
}

// viewAs returns another view of the buffer behind a handle.
func (c *call) viewAs(v view, other reg) []reg {
	m := c.machine
	if v.kind == absent {
		return c.handle(binding{}, zero)
	}
	return []reg{c.apply(func(other, _, _ uint64) uint64 {
		if v.buffer = m.region(other).buffer; v.buffer == nil {
			return other
		}
		return m.open(v)
	}, other)}
}

// bufferLoad serves all kinds of buffer: where one has no offset, that operand is undefined, and so zero.
func bufferLoad(c *call) []reg {
	const lanes = 4
	load := c.loadLanes
	if c.minimumPrecisionBuffer(c.field(0)) != nil {
		load = c.loadMinimum
	}
	result := load(c.field(0), c.element(c.scalar(1), c.scalar(2)), lanes)
	for i := range result {
		if len(c.args) > 3 && c.constant(3)>>i&1 == 0 {
			result[i] = zero
		}
	}
	return append(result, c.literal(1))
}

func bufferStore(c *call) []reg {
	const firstValue, mask = 3, 7
	return c.storeMasked(c.element(c.scalar(1), c.scalar(2)), firstValue, mask)
}

// storeMasked stores those of the arguments before mask for which that has a bit.
func (c *call) storeMasked(pointer reg, firstValue, mask int) []reg {
	t := c.laneType(firstValue)
	widened := c.minimumPrecisionBuffer(t)
	for i := range mask - firstValue {
		switch {
		case c.constant(mask)>>i&1 == 0:
		case widened != nil:
			c.storeMinimum(widened, firstValue+i, c.offset(pointer, int64(4*i)))
		default:
			c.storeArg(firstValue+i, c.offset(pointer, int64(i*t.Bits/8)))
		}
	}
	return nil
}

// barrierIfAsked waits if the lowest bit of an argument says so. Fences alone mean nothing here.
func barrierIfAsked(flags int) decodeFunc {
	return func(c *call) []reg {
		if c.constant(flags)&1 != 0 {
			c.meetGroup(nil)
		}
		return nil
	}
}

func waveOp(over span) decodeFunc {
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
