package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// structureTypedBuffers is wgsl-typed-buffers. WebGPU has no typed buffers, so each becomes a structured one,
// and the shader converts the texels itself. The format is the option's, or else what the shader declares.
//
//	%t = load <4 x float>, ptr %texel   =>   %w = load i32, ptr %element      ; for rgba8unorm
//	                                         %t = the four bytes of %w, each divided by 255
func structureTypedBuffers(c *pass.Context) {
	m := c.Module
	if len(chooseBufferFormats(m)) == 0 {
		return
	}
	// Clang also reaches single channels. Afterwards each access starts at the first.
	makeExact(m)
	for _, h := range chooseBufferFormats(m) {
		t := describe(h)
		makeStructured(h, t, newTexelCodec(m, shader.ResourceOf(h, h).Format, t))
	}
}

// chooseBufferFormats gives each typed buffer a format, unless it has one, and returns their handles.
func chooseBufferFormats(m *ir.Module) []*ir.Value {
	handles := slices.DeleteFunc(shader.Handles(m), func(h *ir.Value) bool { return describe(h).Kind != handle.TypedBuffer })
	for _, h := range handles {
		r := shader.ResourceOf(h, h)
		if r.Format == "" {
			r.Format = declaredFormat(h, r)
		}
	}
	return handles
}

// declaredLanes counts the channels that the source gave a texture or typed buffer.
func declaredLanes(h *ir.Value, r *shader.Resource) (lanes int, mayBeMore bool) {
	texel := describe(h).Elem
	if shader.Of(h.Parent().Module).Rules.TexelsAreDeclared {
		return texel.Lanes(), false
	}
	lanes, mayBeMore = handle.TexelLanes(h)
	// The record has what each handle of the resource has shown.
	listed := min(max(r.Type.Lanes, 1), 4)
	// LLVM marks a function so before it narrows any load.
	isOptimised := h.Parent().UnnamedAddr != ""
	return max(lanes, listed), mayBeMore && listed <= lanes && isOptimised
}

// declaredFormat returns the format that holds the declared texels as they are.
func declaredFormat(h *ir.Value, r *shader.Resource) string {
	const remedy = "WebGPU lacks typed buffers, so the shader needs the format of %s. %s; give it, such as %s, in the option storageFormats"
	t := describe(h)
	lanes, mayBeMore := declaredLanes(h, r)
	format := logical.PlainFormat(t.Elem.Scalar(), lanes, t.Signed)
	if t.Norm != handle.NotNormalized {
		ir.Failf(h, remedy, r.Label(), "Its declaration has no widths", "rgba8"+t.Norm.String())
	} else if mayBeMore {
		ir.Failf(h, remedy, r.Label(), "Clang's optimised Load does not show how many channels it has", format)
	}
	return format
}

// makeStructured replaces the handle of a typed buffer, and converts each texel that passes through it.
func makeStructured(call *ir.Value, t handle.Type, codec texelCodec) {
	m := call.Parent().Module
	stride := m.Layout().StoreSize(codec.stored)
	for _, pointer := range call.Users() {
		if !handle.IsGetPointer(pointer) {
			continue
		}
		if pointer.Operand(1).Type != ir.I32 {
			ir.Failf(pointer, "a %s cannot be indexed with %s", t.Name(), pointer.Operand(1).Type)
		}
		pointer.SetOperand(1, logical.ClampIndex(ir.Before(pointer), pointer.Operand(1), stride))
		pointer.Attrs = nil
		for _, access := range pointer.Users() {
			convertAccess(access, t, codec)
		}
	}
	structured := handle.Type{Kind: handle.StructuredBuffer, Class: t.Class, Elem: codec.stored, Coherent: t.Coherent, ROV: t.ROV}
	logical.Retype(call, structured)
}

func convertAccess(v *ir.Value, t handle.Type, codec texelCodec) {
	b := ir.Before(v)
	b.FastMath = ir.Fast
	switch {
	case !logical.IsAccess(v):
		v.EraseIfDead()
	case t.Elem == ir.I64 && (v.Ordering != ir.NotAtomic || v.AccessType().Scalar() == ir.I32):
		// In DXIL, the other accesses to a buffer with such atomics see pairs of words.
		ir.Failf(v, "WebGPU lacks atomics on 64 bits")
	case v.AccessType().Scalar() != t.Elem.Scalar() || v.AccessType().Lanes() > 4:
		ir.Failf(v, "a texel of %s cannot be accessed as %.80s", t.Elem, v.AccessType())
	case v.Ordering != ir.NotAtomic:
		if codec.isPacked || codec.stored.IsVector() {
			ir.Failf(v, "an atomic needs texels whose format has one channel of 32 bits")
		}
	case v.Op == ir.OpLoad:
		v.ReplaceWith(codec.load(b, v.Pointer(), v.Type))
	default:
		b.Store(codec.encode(b, v.Operand(0)), v.Pointer(), 0)
		v.Erase()
	}
}
