package writer

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// sparseForm returns the instruction that reads an image as op does, and also tells whether its memory is mapped.
func sparseForm(op spirv.Op) spirv.Op {
	switch op {
	case spirv.OpImageFetch:
		return spirv.OpImageSparseFetch
	case spirv.OpImageRead:
		return spirv.OpImageSparseRead
	case spirv.OpImageGather:
		return spirv.OpImageSparseGather
	case spirv.OpImageDrefGather:
		return spirv.OpImageSparseDrefGather
	}
	return op - spirv.OpImageSampleImplicitLod + spirv.OpImageSparseSampleImplicitLod
}

// readImage writes the instruction for v, in its sparse form if the shader asks whether v's texels are resident.
func (w *writer) readImage(v *ir.Value, op spirv.Op, result spirv.ID, operands ...uint32) spirv.ID {
	asksResidency := func(user *ir.Value) bool { return user.IntrinsicID() == intrinsic.IsResident }
	if w.residency == nil || !slices.ContainsFunc(v.Users(), asksResidency) {
		return w.Emit(op, result, operands...)
	}
	w.Require(spirv.CapabilitySparseResidency)
	both := w.Emit(sparseForm(op), w.DeclareType(spirv.OpTypeStruct, w.Type(ir.I32), result), operands...)
	w.residency[v] = w.Extract(ir.I32, both, 0)
	return w.Emit(spirv.OpCompositeExtract, result, both, 1)
}

func (w *writer) isResident(v *ir.Value) spirv.ID {
	code := w.residency[v.Operand(0)]
	if code == 0 {
		w.Failf("Vulkan tells whether memory is mapped only for a plain read of texels")
	}
	return w.op(spirv.OpImageSparseTexelsResident, ir.I1, code)
}
