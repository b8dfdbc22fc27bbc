package writer

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// threadIntrinsics are those that name a thread, or let threads work together.
func threadIntrinsics() []callRule {
	const (
		group  = spirv.MemorySemanticsWorkgroupMemory
		device = spirv.MemorySemanticsUniformMemory | spirv.MemorySemanticsImageMemory
	)
	return []callRule{
		{id: intrinsic.ThreadID, write: coordinate(spirv.BuiltInGlobalInvocationId)},
		{id: intrinsic.ThreadIDInGroup, write: coordinate(spirv.BuiltInLocalInvocationId)},
		{id: intrinsic.GroupID, write: coordinate(spirv.BuiltInWorkgroupId)},
		{id: intrinsic.NumGroups, write: coordinate(spirv.BuiltInNumWorkgroups)},
		{id: intrinsic.FlatThreadIDInGroup, write: input(spirv.BuiltInLocalInvocationIndex)},
		{id: intrinsic.WaveID, write: input(spirv.BuiltInSubgroupId)},
		{id: intrinsic.NumWaves, write: input(spirv.BuiltInNumSubgroups)},
		{id: intrinsic.WaveLaneCount, write: input(spirv.BuiltInSubgroupSize)},
		{id: intrinsic.WaveLaneIndex, write: input(spirv.BuiltInSubgroupLocalInvocationId)},

		{id: intrinsic.GroupBarrierSync, write: barrier(true, spirv.ScopeWorkgroup, group)},
		{id: intrinsic.GroupBarrier, write: barrier(false, spirv.ScopeWorkgroup, group)},
		{id: intrinsic.DeviceBarrierSync, write: barrier(true, spirv.ScopeDevice, device)},
		{id: intrinsic.DeviceBarrier, write: barrier(false, spirv.ScopeDevice, device)},
		{id: intrinsic.AllBarrierSync, write: barrier(true, spirv.ScopeDevice, device|group)},
		{id: intrinsic.AllBarrier, write: barrier(false, spirv.ScopeDevice, device|group)},

		{id: intrinsic.IsHelperLane, write: (*writer).isHelper},
		{id: intrinsic.DDX, narrow: true, write: derivative(spirv.OpDPdx)},
		{id: intrinsic.DDY, narrow: true, write: derivative(spirv.OpDPdy)},
		{id: intrinsic.FWidth, narrow: true, write: derivative(spirv.OpFwidth)},
		{id: intrinsic.DDXCoarse, narrow: true, write: derivative(spirv.OpDPdxCoarse)},
		{id: intrinsic.DDYCoarse, narrow: true, write: derivative(spirv.OpDPdyCoarse)},
		{id: intrinsic.DDXFine, narrow: true, write: derivative(spirv.OpDPdxFine)},
		{id: intrinsic.DDYFine, narrow: true, write: derivative(spirv.OpDPdyFine)},
		{id: intrinsic.Discard, write: (*writer).discard},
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
		semantics := w.Uint(spirv.MemorySemanticsAcquireRelease | memory)
		if wait {
			w.Code.Add(spirv.OpControlBarrier, w.Uint(spirv.ScopeWorkgroup), w.Uint(scope), semantics)
		} else {
			w.Code.Add(spirv.OpMemoryBarrier, w.Uint(scope), semantics)
		}
		return 0
	}
}

func (w *writer) isHelper(*ir.Value) spirv.ID {
	w.Require(spirv.CapabilityDemoteToHelperInvocation)
	w.Extend("SPV_EXT_demote_to_helper_invocation")
	return w.op(spirv.OpIsHelperInvocationEXT, ir.I1)
}

func derivative(op spirv.Op) func(*writer, *ir.Value) spirv.ID {
	return func(w *writer, v *ir.Value) spirv.ID {
		w.needDerivatives()
		if op > spirv.OpFwidth {
			w.Require(spirv.CapabilityDerivativeControl)
		}
		return w.op(op, v.Type, w.Operand(v, 0))
	}
}

func (w *writer) needDerivatives() {
	if w.entry.Stage.HasThreadGroups() {
		w.groupIntoQuads()
	}
}

// groupIntoQuads forms the quads of a compute shader as HLSL does: two by two, or four in a row in a flat group.
func (w *writer) groupIntoQuads() {
	if _, fresh := w.Intern(spirv.OpExecutionMode, w.function); !fresh {
		return
	}
	if w.entry.Stage != shader.Compute {
		w.need("meshAndTaskShaderDerivatives")
	}
	size := w.entry.Threads
	switch {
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
	w.Require(spirv.CapabilityDemoteToHelperInvocation)
	w.Code.Add(spirv.OpDemoteToHelperInvocation)
	return 0
}
