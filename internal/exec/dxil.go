package exec

import (
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/ir"
)

// dxilCall is the call of a dx.op function. Its arguments start after the opcode.
type dxilCall struct {
	*call
	op *dxil.Op
}

// index returns which argument is the first with a name.
func (c dxilCall) index(name operand.Name) int { return c.op.Index(name) - 1 }

// one returns an operand that takes one register.
func (c dxilCall) one(name operand.Name) reg { return c.scalar(c.index(name)) }

// all returns a register for each argument with a name. It is not inlined, to keep the wasm module small.
//
//go:noinline
func (c dxilCall) all(name operand.Name) []reg {
	return each(c.op.Count(name), func(i int) reg { return c.scalar(c.index(name) + i) })
}

// number returns an operand that must be constant.
func (c dxilCall) number(name operand.Name) uint64 { return c.constant(c.index(name)) }

// mode returns the Mode operand, which picks one of n things.
func (c dxilCall) mode(n int) uint64 { return c.choice(c.index(operand.Mode), uint64(n)) }

func (c dxilCall) typeOf(name operand.Name) *ir.Type { return c.laneType(c.index(name)) }

// dxilOperations lists the dx.op functions by opcode.
func dxilOperations() map[dxil.Code]decodeFunc {
	// These have the operands of an intrinsic, in its order.
	rows := map[dxil.Code]decodeFunc{
		dxil.IsNaN:                    isClass(arith.NaN),
		dxil.IsInf:                    isClass(arith.Infinite),
		dxil.IsFinite:                 isClass(arith.Finite),
		dxil.IsNormal:                 isClass(arith.Normal),
		dxil.IMul:                     pair(integer(2, arith.MulHigh(true)), lanewise(2, multiplier)),
		dxil.UMul:                     pair(integer(2, arith.MulHigh(false)), lanewise(2, multiplier)),
		dxil.UDiv:                     pair(integer(2, arith.Divide(ir.OpUDiv)), integer(2, arith.Divide(ir.OpURem))),
		dxil.Msad:                     integer(3, maskedDifferences),
		dxil.Ibfe:                     integer(3, bitField(true)),
		dxil.Ubfe:                     integer(3, bitField(false)),
		dxil.Bfi:                      insertBits,
		dxil.CBufferLoadLegacy:        loadRow,
		dxil.BufferUpdateCounter:      updateCounter,
		dxil.FlattenedThreadIDInGroup: fixedReg(flatID),
		dxil.SplitDouble:              splitDouble,
		dxil.WaveIsFirstLane:          isFirstLane,
		dxil.WaveGetLaneIndex:         fixedReg(laneID),
		dxil.WaveGetLaneCount:         laneCount,
		dxil.WaveActiveAllEqual:       allEqual,
		dxil.WaveActiveBallot:         ballot,
		dxil.WaveReadLaneAt:           readLane,
		dxil.BitcastI16toF16:          identity,
		dxil.BitcastF16toI16:          identity,
		dxil.BitcastI32toF32:          identity,
		dxil.BitcastF32toI32:          identity,
		dxil.BitcastI64toF64:          identity,
		dxil.BitcastF64toI64:          identity,
		dxil.LegacyF32ToF16:           lanewise(1, toHalfTowardZero),
		dxil.LegacyDoubleToFloat:      convertTo(ir.OpFPTrunc),
		dxil.LegacyDoubleToSInt32:     convertTo(ir.OpFPToSI),
		dxil.LegacyDoubleToUInt32:     convertTo(ir.OpFPToUI),
		dxil.WaveAllBitCount:          countBits(total),
		dxil.WavePrefixBitCount:       countBits(exclusive),
		dxil.Dot2AddHalf:              dot2Add,
		dxil.Dot4AddI8Packed:          dot4Add(true),
		dxil.Dot4AddU8Packed:          dot4Add(false),
		dxil.WaveMatch:                match,
		dxil.IsHelperLane:             nothing,
	}
	for _, row := range likeLLVM {
		rows[row.code] = intrinsics.llvm[row.name]
	}
	for _, row := range likeShader {
		rows[row.code] = intrinsics.shader[row.name]
	}
	for _, row := range ownOperations {
		rows[row.code] = withNames(row.code, row.decode)
	}
	for _, row := range dxil.SampleOps {
		rows[row.Code] = withNames(row.Code, dxilSample)
	}
	return rows
}

func withNames(code dxil.Code, decode func(dxilCall) []reg) decodeFunc {
	op := dxil.Lookup(code)
	return func(c *call) []reg { return decode(dxilCall{c, op}) }
}

// ownOperations lists the operations that reach their operands by name.
var ownOperations = []struct {
	code   dxil.Code
	decode func(dxilCall) []reg
}{
	{dxil.TextureLoad, dxilTextureLoad},
	{dxil.TextureStore, dxilTextureStore},
	{dxil.TextureStoreSample, dxilTextureStore},
	{dxil.CalculateLOD, dxilCalculateLOD},
	{dxil.CreateHandle, createHandle},
	{dxil.CBufferLoad, cbufferLoad},
	{dxil.BufferLoad, bufferLoad},
	{dxil.BufferStore, bufferStore},
	{dxil.CheckAccessFullyMapped, checkAccess},
	{dxil.GetDimensions, dxilDimensions},
	{dxil.AtomicBinOp, dxilAtomic},
	{dxil.AtomicCompareExchange, dxilCompareExchange},
	{dxil.Barrier, barrierIfAsked},
	{dxil.WaveReadLaneFirst, readFirstLane},
	{dxil.WaveActiveOp, waveActiveOp},
	{dxil.WaveActiveBit, waveBitOp},
	{dxil.WavePrefixOp, wavePrefixOp},
	{dxil.QuadReadLaneAt, quadReadLane},
	{dxil.QuadOp, quadReadAcross},
	{dxil.RawBufferLoad, bufferLoad},
	{dxil.RawBufferStore, bufferStore},
	{dxil.WaveMultiPrefixOp, multiPrefixOp},
	{dxil.WaveMultiPrefixBitCount, multiPrefixBitCount},
	{dxil.AnnotateHandle, annotateHandle},
	{dxil.CreateHandleFromBinding, createHandleFromBinding},
	{dxil.CreateHandleFromHeap, createHandleFromHeap},
	{dxil.Unpack4x8, unpack4x8},
	{dxil.Pack4x8, pack4x8},
	{dxil.QuadVote, quadVote},
	{dxil.BarrierByMemoryType, barrierIfAsked},
	{dxil.BarrierByMemoryHandle, barrierIfAsked},
}

// borrowed is an operation that means the same as the intrinsic of a name.
type borrowed struct {
	code dxil.Code
	name string
}

var likeLLVM = []borrowed{
	{dxil.FAbs, "fabs"},
	{dxil.Cos, "cos"},
	{dxil.Sin, "sin"},
	{dxil.Tan, "tan"},
	{dxil.Acos, "acos"},
	{dxil.Asin, "asin"},
	{dxil.Atan, "atan"},
	{dxil.Hcos, "cosh"},
	{dxil.Hsin, "sinh"},
	{dxil.Htan, "tanh"},
	{dxil.Exp, "exp2"},
	{dxil.Log, "log2"},
	{dxil.Sqrt, "sqrt"},
	{dxil.RoundNE, "roundeven"},
	{dxil.RoundNI, "floor"},
	{dxil.RoundPI, "ceil"},
	{dxil.RoundZ, "trunc"},
	{dxil.Bfrev, "bitreverse"},
	{dxil.Countbits, "ctpop"},
	{dxil.FMax, "maxnum"},
	{dxil.FMin, "minnum"},
	{dxil.IMax, "smax"},
	{dxil.IMin, "smin"},
	{dxil.UMax, "umax"},
	{dxil.UMin, "umin"},
	{dxil.UAddc, "uadd.with.overflow"},
	{dxil.USubb, "usub.with.overflow"},
	{dxil.FMad, "fmuladd"},
	{dxil.Fma, "fma"},
}

var likeShader = []borrowed{
	{dxil.Saturate, "saturate"},
	{dxil.Frc, "frac"},
	{dxil.Rsqrt, "rsqrt"},
	{dxil.FirstbitLo, "firstbitlow"},
	{dxil.FirstbitHi, "firstbituhigh"},
	{dxil.FirstbitSHi, "firstbitshigh"},
	{dxil.IMad, "imad"},
	{dxil.UMad, "umad"},
	{dxil.Dot2, "dot2"},
	{dxil.Dot3, "dot3"},
	{dxil.Dot4, "dot4"},
	{dxil.DerivCoarseX, "ddx.coarse"},
	{dxil.DerivCoarseY, "ddy.coarse"},
	{dxil.DerivFineX, "ddx.fine"},
	{dxil.DerivFineY, "ddy.fine"},
	{dxil.ThreadID, "thread.id"},
	{dxil.GroupID, "group.id"},
	{dxil.ThreadIDInGroup, "thread.id.in.group"},
	{dxil.MakeDouble, "asdouble"},
	{dxil.WaveAnyTrue, "wave.any"},
	{dxil.WaveAllTrue, "wave.all"},
	{dxil.LegacyF16ToF32, "legacyf16tof32"},
}

// choice returns a constant argument that picks one of n things.
func (c *call) choice(i int, n uint64) uint64 {
	if c.constant(i) >= n {
		c.failf("@%s has no mode %d", c.name, c.constant(i))
	}
	return c.constant(i)
}
