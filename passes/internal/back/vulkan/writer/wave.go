package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// waveIntrinsics are those that exchange values among the lanes of a wave or quad.
func waveIntrinsics() []callRule {
	const (
		reduce = spirv.GroupOperationReduce
		prefix = spirv.GroupOperationExclusiveScan
	)
	return []callRule{
		{id: intrinsic.WaveIsFirstLane, write: wave(spirv.OpGroupNonUniformElect, spirv.CapabilityGroupNonUniform)},
		{id: intrinsic.WaveAll, write: wave(spirv.OpGroupNonUniformAll, spirv.CapabilityGroupNonUniformVote)},
		{id: intrinsic.WaveAny, write: wave(spirv.OpGroupNonUniformAny, spirv.CapabilityGroupNonUniformVote)},
		{id: intrinsic.WaveAllEqual, write: (*writer).waveAllEqual},
		{id: intrinsic.WaveReadLane, write: wave(spirv.OpGroupNonUniformShuffle, spirv.CapabilityGroupNonUniformShuffle)},
		{id: intrinsic.WaveReadFirstLane, write: wave(spirv.OpGroupNonUniformBroadcastFirst, spirv.CapabilityGroupNonUniformBallot)},
		{id: intrinsic.WaveBallot, write: (*writer).waveBallot},
		{id: intrinsic.WaveCountBits, write: waveCountBits(reduce)},
		{id: intrinsic.WavePrefixCountBits, write: waveCountBits(prefix)},
		{id: intrinsic.WaveSum, write: waveFold(reduce, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},
		{id: intrinsic.WaveUSum, write: waveFold(reduce, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},
		{id: intrinsic.WaveProduct, write: waveFold(reduce, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformFMul)},
		{id: intrinsic.WaveUProduct, write: waveFold(reduce, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformFMul)},
		{id: intrinsic.WaveMin, write: waveFold(reduce, spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformFMin)},
		{id: intrinsic.WaveMax, write: waveFold(reduce, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformFMax)},
		{id: intrinsic.WaveUMin, write: waveFold(reduce, spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformFMin)},
		{id: intrinsic.WaveUMax, write: waveFold(reduce, spirv.OpGroupNonUniformUMax, spirv.OpGroupNonUniformFMax)},
		{id: intrinsic.WaveAnd, write: waveFold(reduce, spirv.OpGroupNonUniformBitwiseAnd, 0)},
		{id: intrinsic.WaveOr, write: waveFold(reduce, spirv.OpGroupNonUniformBitwiseOr, 0)},
		{id: intrinsic.WaveXor, write: waveFold(reduce, spirv.OpGroupNonUniformBitwiseXor, 0)},
		{id: intrinsic.WavePrefixSum, write: waveFold(prefix, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},
		{id: intrinsic.WavePrefixUSum, write: waveFold(prefix, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},
		{id: intrinsic.WavePrefixProduct, write: waveFold(prefix, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformFMul)},
		{id: intrinsic.WavePrefixUProduct, write: waveFold(prefix, spirv.OpGroupNonUniformIMul, spirv.OpGroupNonUniformFMul)},
		{id: intrinsic.QuadReadX, write: quadSwap(0)},
		{id: intrinsic.QuadReadY, write: quadSwap(1)},
		{id: intrinsic.QuadReadDiagonal, write: quadSwap(2)},
		{id: intrinsic.QuadReadLane, write: (*writer).quadReadLane},
	}
}

func (w *writer) subgroup(op spirv.Op, capability uint32, t *ir.Type, operands ...uint32) spirv.ID {
	w.Require(spirv.CapabilityGroupNonUniform)
	w.Require(capability)
	if lane := t.Scalar(); lane.Bits == 0 {
		w.Failf("a wave operation takes a scalar or vector, not %.80s", t)
	} else if lane != ir.I1 && lane != ir.Double && lane.Bits != 32 {
		w.need("shaderSubgroupExtendedTypes")
	}
	return w.op(op, t, append([]uint32{w.Uint(spirv.ScopeSubgroup)}, operands...)...)
}

func wave(op spirv.Op, capability uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		args := make([]spirv.ID, v.NumArgs())
		for i := range args {
			args[i] = w.Operand(v, i)
		}
		return w.subgroup(op, capability, v.Type, args...)
	}
}

func waveFold(operation uint32, onIntegers, onFloats spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		op := onIntegers
		if v.Type.Scalar().IsFloat() {
			op = onFloats
		} else if v.Type.Scalar() == ir.I1 {
			w.Failf("Vulkan has no %s of booleans", v.Intrinsic())
		}
		return w.subgroup(op, spirv.CapabilityGroupNonUniformArithmetic, v.Type, operation, w.Operand(v, 0))
	}
}

func (w *writer) waveAllEqual(v *ir.Value) spirv.ID {
	t := v.Operand(0).Type
	if t.Bits != 32 && t != ir.I1 && t != ir.Double {
		w.need("shaderSubgroupExtendedTypes")
	}
	return w.subgroup(spirv.OpGroupNonUniformAllEqual, spirv.CapabilityGroupNonUniformVote, ir.I1, w.Operand(v, 0))
}

func (w *writer) ballot(v *ir.Value) spirv.ID {
	return w.subgroup(spirv.OpGroupNonUniformBallot, spirv.CapabilityGroupNonUniformBallot, w.Module.VectorOf(ir.I32, 4), w.Operand(v, 0))
}

func (w *writer) waveBallot(v *ir.Value) spirv.ID {
	if v.Type != w.Module.VectorOf(ir.I32, 4) {
		w.Failf("a ballot is a <4 x i32>, not %.80s", v.Type)
	}
	return w.ballot(v)
}

func waveCountBits(operation uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		return w.subgroup(spirv.OpGroupNonUniformBallotBitCount, spirv.CapabilityGroupNonUniformBallot, ir.I32, operation, w.ballot(v))
	}
}

// needQuads asks for quads of two by two in a group that HLSL divides so. Otherwise four lanes in a row are one.
func (w *writer) needQuads() {
	if w.entry.HasSquareQuads() && w.entry.Threads[0] > 2 {
		w.groupIntoQuads()
	}
}

func quadSwap(direction uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.needQuads()
		return w.subgroup(spirv.OpGroupNonUniformQuadSwap, spirv.CapabilityGroupNonUniformQuad, v.Type, w.Operand(v, 0), w.Uint(direction))
	}
}

func (w *writer) quadReadLane(v *ir.Value) spirv.ID {
	w.needQuads()
	return w.subgroup(spirv.OpGroupNonUniformQuadBroadcast, spirv.CapabilityGroupNonUniformQuad, v.Type, w.Operand(v, 0), w.Operand(v, 1))
}
