package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// updateFlags works out the shader flags, before or after lowering. The
// validator does the same on the finished module, and demands the same bits.
func (s *description) updateFlags(m *ir.Module) {
	s.Flags, s.intended = s.requested|s.resourceFlags(), make([]*dxil.Op, m.NumConstants())
	for _, f := range m.Functions() {
		s.intended[f.ID] = intrinsicOp(f.IntrinsicID)
	}
	for _, f := range m.Definitions() {
		s.Flags |= s.functionFlags(f)
	}
}

// functionFlags returns the flags that the code and signatures of one function call for.
func (s *description) functionFlags(f *ir.Function) (flags dxil.Flags) {
	if s.Native16 {
		flags = dxil.UseNativeLowPrecision
	}
	if entry := s.EntryOf(f); entry != nil {
		flags |= signatureFlags(entry)
	}
	for v := range f.Instructions() {
		if v.Op == ir.OpCall {
			flags |= s.callFlags(v)
		} else {
			flags |= s.instructionFlags(v)
		}
	}
	return flags
}

// callFlags gives an intrinsic the flags of the operation that it will become.
func (s *description) callFlags(call *ir.Value) dxil.Flags {
	if op := dxil.Called(call); op != nil {
		var resource *ir.Value
		if op.Has(operand.Handle) {
			resource = op.Arg(call, operand.Handle)
		}
		return s.instructionFlags(call) | s.operationFlags(op, call, resource) | s.textureFlags(op, call)
	}
	callee := call.CalledFunction()
	if callee == nil || callee.Intrinsic == "" || callee.IntrinsicID.Has(intrinsic.Hint|intrinsic.Debug) {
		return 0
	}
	flags, op := s.instructionFlags(call), s.intended[callee.ID]
	if op == nil {
		return flags
	}
	if isLoad(op) && slices.ContainsFunc(call.Users(), readsStatus) {
		flags |= dxil.TiledResources
	}
	return flags | s.operationFlags(op, call, call.Operand(0))
}

func isLoad(op *dxil.Op) bool {
	return op.Code == dxil.BufferLoad || op.Code == dxil.RawBufferLoad || op.Code == dxil.TextureLoad
}

func (s *description) resourceFlags() (flags dxil.Flags) {
	const baseSlots = 8
	var slots uint64
	for _, r := range s.Resources {
		if r.Type.Kind == handle.RawBuffer || r.Type.Kind == handle.StructuredBuffer {
			flags |= dxil.RawAndStructuredBuffers
		}
		if r.Type.ROV {
			flags |= dxil.ROVs
		}
		if r.Class == handle.UAV && s.Validator.Before(6) {
			slots++
		} else if r.Class == handle.UAV {
			slots += uint64(r.Count)
		}
	}
	if slots > baseSlots {
		flags |= dxil.Max64UAVs
	}
	if slots > 0 && s.NeedsUAVsAtEveryStage() {
		flags |= dxil.UAVsAtEveryStage
	}
	if slots > 0 && s.Model >= 7 && !s.mayAlias {
		flags |= dxil.ResourcesMayNotAlias
	}
	return flags
}

func signatureFlags(entry *dxil.Entry) (flags dxil.Flags) {
	if entry.Outputs.Has(dxil.RenderTargetArrayIndex) || entry.Outputs.Has(dxil.ViewportArrayIndex) {
		flags |= dxil.ArrayIndexFromAnyStage
	}
	if entry.Inputs.Has(dxil.Barycentrics) {
		flags |= dxil.UsesBarycentrics
	}
	if entry.Outputs.Has(dxil.StencilRefKind) {
		flags |= dxil.StencilRef
	}
	if entry.Inputs.Has(dxil.ShadingRateKind) || entry.Outputs.Has(dxil.ShadingRateKind) {
		flags |= dxil.ShadingRate
	}
	return flags
}

func (s *description) typeFlags(t *ir.Type) dxil.Flags {
	// The validator overlooks the vectors that are left in a library.
	if t.IsVector() && !s.isLowered {
		t = t.Elem
	}
	switch t {
	case ir.Double:
		return dxil.Doubles
	case ir.I64:
		return dxil.Int64Ops
	case ir.Half, ir.I16:
		return dxil.LowPrecisionPresent
	}
	return 0
}

func (s *description) instructionFlags(v *ir.Value) dxil.Flags {
	if v.Op == ir.OpExtractElement || v.Op == ir.OpInsertElement {
		return 0
	}
	flags := s.typeFlags(v.Type)
	for i := range v.NumOperands() {
		flags |= s.typeFlags(v.Operand(i).Type)
	}
	switch v.Op {
	case ir.OpFDiv, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPToUI, ir.OpFPToSI:
		if flags&dxil.Doubles != 0 {
			flags |= dxil.DoubleExtensions
		}
	case ir.OpAtomicRMW, ir.OpCmpXchg:
		if flags&dxil.Int64Ops != 0 {
			flags |= dxil.Atomic64OnGroupShared
		}
	}
	return flags
}

// operationFlags returns the flags of a call. h is its handle, if the operation has one.
func (s *description) operationFlags(op *dxil.Op, call, h *ir.Value) dxil.Flags {
	switch {
	case op.Traits&dxil.Wave != 0:
		return dxil.WaveOps
	case op.Code == dxil.CreateHandleFromHeap && op.Arg(call, operand.InSamplerHeap).IsZero():
		return dxil.ResourceHeapIndexing
	case op.Code == dxil.AnnotateHandle:
		return s.heapFlags(s.ResourceOf(call))
	case isLoad(op):
		return s.loadFlags(op, s.ResourceOf(h))
	case op.Code == dxil.AtomicBinOp || op.Code == dxil.AtomicCompareExchange:
		return noteAtomic(call, s.ResourceOf(h))
	}
	return flagsOfOperations[op.Code]
}

var flagsOfOperations = map[dxil.Code]dxil.Flags{
	dxil.Fma:                    dxil.DoubleExtensions,
	dxil.Msad:                   dxil.ShaderExtensions,
	dxil.CheckAccessFullyMapped: dxil.TiledResources,
	dxil.SampleCmpLevel:         dxil.AdvancedTextureOps,
	dxil.TextureStoreSample:     dxil.AdvancedTextureOps | dxil.WritableMSAATextures,
	dxil.SampleCmpGrad:          dxil.SampleCmpGradientOrBias,
	dxil.SampleCmpBias:          dxil.SampleCmpGradientOrBias,
	dxil.InnerCoverage:          dxil.UsesInnerCoverage,
	dxil.ViewID:                 dxil.UsesViewID,
	dxil.AttributeAtVertex:      dxil.UsesBarycentrics,
	dxil.StartVertexLocation:    dxil.ExtendedCommandInfo,
	dxil.StartInstanceLocation:  dxil.ExtendedCommandInfo,
	dxil.CreateHandleFromHeap:   dxil.SamplerHeapIndexing,
}

// heapFlags are those that a writable descriptor calls for, as a declared one does.
func (s *description) heapFlags(r *dxil.Resource) dxil.Flags {
	if r != nil && r.InHeap && r.Class == handle.UAV && s.Model >= 7 && !s.mayAlias {
		return dxil.ResourcesMayNotAlias
	}
	return 0
}

func (s *description) loadFlags(op *dxil.Op, r *dxil.Resource) dxil.Flags {
	if r == nil || r.Class != handle.UAV {
		return 0
	}
	// Validator 1.0 wants the flag whatever the format.
	if r.Lanes > 1 || op.Code != dxil.RawBufferLoad && s.Validator.Before(1) {
		return dxil.TypedUAVLoadFormats
	}
	return 0
}

// noteAtomic marks a resource that has an atomic operation on 64 bits, and returns the flag for that.
func noteAtomic(call *ir.Value, r *dxil.Resource) dxil.Flags {
	if r == nil || call.Type != ir.I64 {
		return 0
	}
	r.Atomic64 = true
	var flags dxil.Flags
	if r.InHeap {
		flags = dxil.Atomic64OnHeap
	}
	if r.IsTyped() {
		flags |= dxil.Atomic64OnTyped
	}
	return flags
}

// textureFlags returns the flags that the operands of a sample or texel load call for.
func (s *description) textureFlags(op *dxil.Op, call *ir.Value) (flags dxil.Flags) {
	isSample := op.AsSample() != nil && !op.IsGather()
	if !isSample && op.Code != dxil.TextureLoad {
		return 0
	}
	if op.Has(operand.MinLOD) && !s.Validator.Before(8) {
		lowest := op.Arg(call, operand.MinLOD)
		if !lowest.IsUndefined() && !lowest.IsZero() {
			flags |= dxil.TiledResources
		}
	}
	for axis := range op.Count(operand.Offsets) {
		if !call.Operand(op.Index(operand.Offsets) + axis).IsConstant() {
			flags |= dxil.AdvancedTextureOps
		}
	}
	return flags
}

func readsStatus(user *ir.Value) bool { return user.Op == ir.OpExtractValue && user.Indices()[0] == 1 }
