package writer

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// scope returns the scope of an atomic or fence. Vulkan's widest is the device.
func (w *writer) scope(v *ir.Value) uint32 {
	scope := spirv.ScopeOf(v.SyncScope())
	switch {
	case scope == spirv.ScopeCrossDevice || scope == spirv.ScopeWorkgroup && !w.entry.Stage.HasThreadGroups():
		return spirv.ScopeDevice
	case scope == spirv.ScopeSubgroup:
		w.Require(spirv.CapabilityGroupNonUniform)
	}
	return scope
}

// allMemory is what an ordering covers: in LLVM it holds for all memory, whatever the atomic's own.
func (w *writer) allMemory() uint32 {
	memory := spirv.ClassSemantics(spirv.StorageClassStorageBuffer) | spirv.ClassSemantics(spirv.StorageClassImage)
	if w.entry.Stage.HasThreadGroups() {
		memory |= spirv.ClassSemantics(spirv.StorageClassWorkgroup)
	}
	return memory
}

// semantics gives an ordering that is no stronger than strongest. Vulkan has no sequential consistency.
func (w *writer) semantics(order, strongest ir.Ordering, scope uint32) spirv.ID {
	if order < ir.Acquire || strongest < ir.Acquire || scope == spirv.ScopeInvocation {
		return w.Uint(0)
	}
	if order == ir.SeqCst {
		order = strongest
	}
	return w.Uint(spirv.OrderSemantics(order) | w.allMemory())
}

func (w *writer) fence(v *ir.Value) {
	if scope := w.scope(v); scope != spirv.ScopeInvocation {
		w.Code.Add(spirv.OpMemoryBarrier, w.Uint(scope), w.semantics(v.Ordering, ir.AcqRel, scope))
	}
}

// atomic writes an atomic access through pointer. Its pointee type differs from the access's in a signed image.
func (w *writer) atomic(v *ir.Value, pointer spirv.ID, class uint32, pointee spirv.ID) spirv.ID {
	t, scope := v.AccessType(), w.scope(v)
	op := w.atomicOp(v, class)
	cast := func(to, value spirv.ID) spirv.ID {
		if pointee == w.Type(t) {
			return value
		}
		return w.Emit(spirv.OpBitcast, to, value)
	}
	switch v.Op {
	case ir.OpLoad:
		return cast(w.Type(t), w.Emit(op, pointee, pointer, w.Uint(scope), w.semantics(v.Ordering, ir.Acquire, scope)))
	case ir.OpStore:
		w.Code.Add(op, pointer, w.Uint(scope), w.semantics(v.Ordering, ir.Release, scope), cast(pointee, w.Operand(v, 0)))
		return 0
	case ir.OpAtomicRMW:
		operand := w.Operand(v, 1)
		if v.RMW == ir.RMWFSub {
			operand = w.op(spirv.OpFNegate, t, operand)
		}
		old := w.Emit(op, pointee, pointer, w.Uint(scope), w.semantics(v.Ordering, ir.AcqRel, scope), cast(pointee, operand))
		return cast(w.Type(t), old)
	}
	// SPIR-V wants the ordering of success to include that of failure.
	success := v.Ordering
	if v.FailureOrdering >= ir.Acquire && success != ir.Acquire {
		success = ir.AcqRel
	}
	old := cast(w.Type(t), w.Emit(op, pointee, pointer, w.Uint(scope), w.semantics(success, ir.AcqRel, scope),
		w.semantics(v.FailureOrdering, ir.Acquire, scope), cast(pointee, w.Operand(v, 2)), cast(pointee, w.Operand(v, 1))))
	return w.op(spirv.OpCompositeConstruct, v.Type, old, w.op(spirv.OpIEqual, ir.I1, old, w.Operand(v, 1)))
}

// atomicOp picks the instruction, and notes what it asks of the device.
func (w *writer) atomicOp(v *ir.Value, class uint32) spirv.Op {
	var memory string
	switch class {
	case spirv.StorageClassStorageBuffer:
		memory = "shaderBuffer"
	case spirv.StorageClassWorkgroup, spirv.StorageClassTaskPayloadWorkgroupEXT:
		memory = "shaderShared"
	case spirv.StorageClassImage:
		memory = "shaderImage"
	default:
		w.Failf("Vulkan has atomics only on writable buffers and groupshared memory")
	}
	t := v.AccessType()
	if t.Bits != 32 && t.Bits != 64 {
		w.Failf("Vulkan has no atomics on %s", t)
	}
	op, kind := spirv.AtomicOp(v.RMW), "Atomics"
	switch {
	case v.Op == ir.OpLoad:
		op = spirv.OpAtomicLoad
	case v.Op == ir.OpStore:
		op = spirv.OpAtomicStore
	case v.Op == ir.OpCmpXchg:
		op = spirv.OpAtomicCompareExchange
	case v.RMW == ir.RMWFAdd || v.RMW == ir.RMWFSub:
		op, kind = spirv.OpAtomicFAddEXT, "AtomicAdd"
		w.Require([...]uint32{spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat64AddEXT}[t.Bits/64])
	case v.RMW == ir.RMWFMin || v.RMW == ir.RMWFMax:
		op, kind = spirv.OpAtomicFMinEXT, "AtomicMinMax"
		if v.RMW == ir.RMWFMax {
			op = spirv.OpAtomicFMaxEXT
		}
		w.Require([...]uint32{spirv.CapabilityAtomicFloat32MinMaxEXT, spirv.CapabilityAtomicFloat64MinMaxEXT}[t.Bits/64])
	case op == 0:
		w.Failf("Vulkan has no atomic %s", ir.RMWNames[v.RMW])
	}
	if t.IsFloat() {
		w.need(memory + "Float" + strconv.Itoa(t.Bits) + kind)
	} else if t == ir.I64 {
		w.Require(spirv.CapabilityInt64Atomics)
		w.need(memory + "Int64Atomics")
	}
	return op
}
