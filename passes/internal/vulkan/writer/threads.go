package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// threadIntrinsics are those that name a thread, or let threads work together.
func threadIntrinsics() []intrinsic {
	const (
		group  = spirv.MemorySemanticsWorkgroupMemory
		device = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsImageMemory
		reduce = spirv.GroupOperationReduce
		prefix = spirv.GroupOperationExclusiveScan
	)
	return []intrinsic{
		{name: "llvm.spv.thread.id", shape: "Iw", write: coordinate(spirv.BuiltInGlobalInvocationId)},
		{name: "llvm.spv.thread.id.in.group", shape: "Iw", write: coordinate(spirv.BuiltInLocalInvocationId)},
		{name: "llvm.spv.group.id", shape: "Iw", write: coordinate(spirv.BuiltInWorkgroupId)},
		{name: "llvm.spv.num.workgroups", shape: "Iw", write: coordinate(spirv.BuiltInNumWorkgroups)},
		{name: "llvm.spv.workgroup.size", shape: "Iw", write: (*writer).workgroupSize},
		{name: "llvm.spv.flattened.thread.id.in.group", shape: "w", write: input(spirv.BuiltInLocalInvocationIndex)},
		{name: "llvm.spv.subgroup.id", shape: "w", write: input(spirv.BuiltInSubgroupId)},
		{name: "llvm.spv.num.subgroups", shape: "w", write: input(spirv.BuiltInNumSubgroups)},
		{name: "llvm.spv.subgroup.size", shape: "w", write: input(spirv.BuiltInSubgroupSize)},
		{name: "llvm.spv.subgroup.max.size", shape: "w", write: input(spirv.BuiltInSubgroupSize)},
		{name: "llvm.spv.wave.get.lane.count", shape: "w", write: input(spirv.BuiltInSubgroupSize)},
		{name: "llvm.spv.subgroup.local.invocation.id", shape: "w", write: input(spirv.BuiltInSubgroupLocalInvocationId)},
		{name: "__hlsl_wave_get_lane_index", shape: "w", write: input(spirv.BuiltInSubgroupLocalInvocationId)},

		{name: "llvm.spv.group.memory.barrier.with.group.sync", shape: "v", write: barrier(true, spirv.ScopeWorkgroup, group)},
		{name: "llvm.spv.group.memory.barrier", shape: "v", write: barrier(false, spirv.ScopeWorkgroup, group)},
		{name: "llvm.spv.device.memory.barrier.with.group.sync", shape: "v", write: barrier(true, spirv.ScopeDevice, device)},
		{name: "llvm.spv.device.memory.barrier", shape: "v", write: barrier(false, spirv.ScopeDevice, device)},
		{name: "llvm.spv.all.memory.barrier.with.group.sync", shape: "v", write: barrier(true, spirv.ScopeDevice, device|group)},
		{name: "llvm.spv.all.memory.barrier", shape: "v", write: barrier(false, spirv.ScopeDevice, device|group)},

		{name: "llvm.spv.wave.is.first.lane", shape: "b", write: wave(spirv.OpGroupNonUniformElect, spirv.CapabilityGroupNonUniform)},
		{name: "llvm.spv.wave.all", shape: "bb", write: wave(spirv.OpGroupNonUniformAll, spirv.CapabilityGroupNonUniformVote)},
		{name: "llvm.spv.wave.any", shape: "bb", write: wave(spirv.OpGroupNonUniformAny, spirv.CapabilityGroupNonUniformVote)},
		{name: "llvm.spv.wave.readlane", shape: "TTw", write: wave(spirv.OpGroupNonUniformShuffle, spirv.CapabilityGroupNonUniformShuffle)},
		{name: "llvm.spv.wave.ballot", shape: "?b", write: (*writer).waveBallot},
		{name: "llvm.spv.wave.active.countbits", shape: "wb", write: (*writer).waveCountBits},
		{name: "llvm.spv.wave.reduce.sum", shape: "XX", write: waveFold(reduce, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},
		{name: "llvm.spv.wave.reduce.min", shape: "XX", write: waveFold(reduce, spirv.OpGroupNonUniformSMin, spirv.OpGroupNonUniformFMin)},
		{name: "llvm.spv.wave.reduce.max", shape: "XX", write: waveFold(reduce, spirv.OpGroupNonUniformSMax, spirv.OpGroupNonUniformFMax)},
		{name: "llvm.spv.wave.reduce.umin", shape: "XX", write: waveFold(reduce, spirv.OpGroupNonUniformUMin, spirv.OpGroupNonUniformFMin)},
		{name: "llvm.spv.wave.reduce.umax", shape: "XX", write: waveFold(reduce, spirv.OpGroupNonUniformUMax, spirv.OpGroupNonUniformFMax)},
		{name: "llvm.spv.wave.prefix.sum", shape: "XX", write: waveFold(prefix, spirv.OpGroupNonUniformIAdd, spirv.OpGroupNonUniformFAdd)},

		{name: "llvm.spv.ddx", shape: "NN", write: derivative(spirv.OpDPdx)},
		{name: "llvm.spv.ddy", shape: "NN", write: derivative(spirv.OpDPdy)},
		{name: "llvm.spv.fwidth", shape: "NN", write: derivative(spirv.OpFwidth)},
		{name: "llvm.spv.ddx.coarse", shape: "NN", write: derivative(spirv.OpDPdxCoarse)},
		{name: "llvm.spv.ddy.coarse", shape: "NN", write: derivative(spirv.OpDPdyCoarse)},
		{name: "llvm.spv.ddx.fine", shape: "NN", write: derivative(spirv.OpDPdxFine)},
		{name: "llvm.spv.ddy.fine", shape: "NN", write: derivative(spirv.OpDPdyFine)},
		{name: "llvm.spv.discard", shape: "v", write: (*writer).discard},
	}
}

func (w *writer) loadBuiltIn(builtIn uint32, t *ir.Type) spirv.ID {
	return w.op(spirv.OpLoad, t, w.builtIn(builtIn, spirv.StorageClassInput, t, nil).id)
}

func input(builtIn uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, _ *ir.Value) spirv.ID {
		return w.loadBuiltIn(builtIn, ir.I32)
	}
}

func coordinate(builtIn uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		return w.axis(v, w.loadBuiltIn(builtIn, w.Module.VectorOf(ir.I32, 3)))
	}
}

func (w *writer) workgroupSize(v *ir.Value) spirv.ID {
	w.needStage(spirv.ExecutionModelGLCompute, "compute")
	size := w.groupSize(v.Parent())
	return w.axis(v, w.DeclareConstant(spirv.OpConstantComposite, w.Type(w.Module.VectorOf(ir.I32, 3)), w.Uint(size[0]), w.Uint(size[1]), w.Uint(size[2])))
}

// axis picks the lane of xyz that a call asks for.
func (w *writer) axis(call *ir.Value, xyz spirv.ID) spirv.ID {
	axis := call.Operand(0)
	if call.Type.IsVector() || axis.Op == ir.OpInt && axis.Bits > 2 {
		w.Failf("this gives a scalar, for dimension 0, 1 or 2")
	}
	if axis.Op == ir.OpInt {
		return w.convert(spirv.OpUConvert, w.Extract(ir.I32, xyz, int(axis.Bits)), ir.I32, call.Type)
	}
	return w.convert(spirv.OpUConvert, w.op(spirv.OpVectorExtractDynamic, ir.I32, xyz, w.Value(axis)), ir.I32, call.Type)
}

func barrier(wait bool, scope, memory uint32) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, _ *ir.Value) spirv.ID {
		if wait || scope == spirv.ScopeWorkgroup {
			w.needStage(spirv.ExecutionModelGLCompute, "compute")
		}
		semantics := w.Uint(spirv.MemorySemanticsAcquireRelease | memory)
		if wait {
			w.Code.Add(spirv.OpControlBarrier, w.Uint(spirv.ScopeWorkgroup), w.Uint(scope), semantics)
		} else {
			w.Code.Add(spirv.OpMemoryBarrier, w.Uint(scope), semantics)
		}
		return 0
	}
}

func (w *writer) subgroup(op spirv.Op, capability uint32, t *ir.Type, operands ...uint32) spirv.ID {
	w.Require(spirv.CapabilityGroupNonUniform)
	w.Require(capability)
	if lane := t.Scalar(); lane != ir.I1 && lane != ir.Double && lane.Bits != 32 {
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
		}
		return w.subgroup(op, spirv.CapabilityGroupNonUniformArithmetic, v.Type, operation, w.Operand(v, 0))
	}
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

func (w *writer) waveCountBits(v *ir.Value) spirv.ID {
	return w.subgroup(spirv.OpGroupNonUniformBallotBitCount, spirv.CapabilityGroupNonUniformBallot, ir.I32, spirv.GroupOperationReduce, w.ballot(v))
}

// derivative works in 32 bits, the only width that Vulkan allows.
func derivative(op spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		if w.model == spirv.ExecutionModelGLCompute {
			w.groupIntoQuads(v.Parent())
		} else {
			w.needStage(spirv.ExecutionModelFragment, "pixel or compute")
		}
		if op > spirv.OpFwidth {
			w.Require(spirv.CapabilityDerivativeControl)
		}
		wide := w.Module.WithScalar(v.Type, ir.Float)
		return w.convert(spirv.OpFConvert, w.op(op, wide, w.convert(spirv.OpFConvert, w.Operand(v, 0), v.Type, wide)), wide, v.Type)
	}
}

// groupIntoQuads forms the quads of a compute shader as HLSL does: two by two, or four in a row in a flat group.
func (w *writer) groupIntoQuads(f *ir.Function) {
	if _, fresh := w.Intern(spirv.OpExecutionMode, w.function); !fresh {
		return
	}
	switch size := w.groupSize(f); {
	case size[0]%2 == 0 && size[1]%2 == 0:
		w.Require(spirv.CapabilityComputeDerivativeGroupQuadsNV)
		w.mode(spirv.ExecutionModeDerivativeGroupQuadsNV)
	case size[0]%4 == 0 && size[1] == 1 && size[2] == 1:
		w.Require(spirv.CapabilityComputeDerivativeGroupLinearNV)
		w.mode(spirv.ExecutionModeDerivativeGroupLinearNV)
	default:
		w.Failf("derivatives need a group of even width and height, or one row of a multiple of four threads")
	}
}

// discard lets the thread go on as a helper, as HLSL's does.
func (w *writer) discard(*ir.Value) spirv.ID {
	w.needStage(spirv.ExecutionModelFragment, "pixel")
	w.Require(spirv.CapabilityDemoteToHelperInvocation)
	w.Code.Add(spirv.OpDemoteToHelperInvocation)
	return 0
}
