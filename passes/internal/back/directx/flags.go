package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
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
		if v.Op != ir.OpCall {
			flags |= s.instructionFlags(v)
		} else if op := dxil.Called(v); op != nil {
			flags |= s.instructionFlags(v) | s.operationFlags(op, v, 1)
		} else if callee := v.CalledFunction(); callee != nil && callee.Intrinsic != "" && !callee.IntrinsicID.Has(intrinsic.Hint|intrinsic.Debug) {
			if flags |= s.instructionFlags(v); s.intended[callee.ID] != nil {
				flags |= s.operationFlags(s.intended[callee.ID], v, 0)
			}
		}
	}
	return flags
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
	feedsRasterizer := s.Stage > shader.Pixel && s.Stage < shader.Compute
	if slots > 0 && (feedsRasterizer || s.Validator.Before(8) && s.Stage > shader.Compute) {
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

// operationFlags returns the flags of a call whose handle, if it has one, is operand first.
func (s *description) operationFlags(op *dxil.Op, call *ir.Value, first int) (flags dxil.Flags) {
	switch op.Code {
	case dxil.Fma:
		flags = dxil.DoubleExtensions
	case dxil.CheckAccessFullyMapped:
		flags = dxil.TiledResources
	case dxil.SampleCmpLevel, dxil.TextureStoreSample:
		flags = dxil.AdvancedTextureOps
	case dxil.BufferLoad, dxil.RawBufferLoad, dxil.TextureLoad:
		r := s.ResourceOf(call.Operand(first))
		if r != nil && r.Class == handle.UAV && (r.Lanes > 1 || op.Code != dxil.RawBufferLoad && s.Validator.Before(1)) {
			flags = dxil.TypedUAVLoadFormats
		}
		if first == 0 && slices.ContainsFunc(call.Users(), readsStatus) {
			flags |= dxil.TiledResources
		}
	case dxil.AtomicBinOp, dxil.AtomicCompareExchange:
		if r := s.ResourceOf(call.Operand(first)); r != nil && call.Type == ir.I64 {
			if r.Atomic64 = true; r.IsTyped() {
				flags = dxil.Atomic64OnTyped
			}
		}
	}
	if first == 1 {
		flags |= s.textureFlags(op, call)
	}
	if op.Traits&dxil.Wave != 0 {
		flags |= dxil.WaveOps
	}
	return flags
}

// textureFlags returns the flags that the operands of a sample or texel load call for.
func (s *description) textureFlags(op *dxil.Op, call *ir.Value) (flags dxil.Flags) {
	const sampleOffsets, loadOffsets = 7, 6
	firstOffset := loadOffsets
	if at := slices.IndexFunc(dxil.SampleOps[:], func(row dxil.SampleOp) bool { return row.Code == op.Code && row.Offsets == 3 }); at >= 0 {
		firstOffset = sampleOffsets
		lowest := call.Operand(call.NumArgs() - 1)
		if slices.Contains(dxil.SampleOps[at].Rest, intrinsic.MinLOD) && !lowest.IsUndefined() && !lowest.IsZero() && !s.Validator.Before(8) {
			flags |= dxil.TiledResources
		}
	} else if op.Code != dxil.TextureLoad {
		return 0
	}
	for i := range 3 {
		if !call.Operand(firstOffset + i).IsConstant() {
			flags |= dxil.AdvancedTextureOps
		}
	}
	return flags
}

func readsStatus(user *ir.Value) bool { return user.Op == ir.OpExtractValue && user.Indices()[0] == 1 }
