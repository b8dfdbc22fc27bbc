package handle

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// TextureAccess is a call of a texture intrinsic, by the roles of its operands. Those that it lacks are nil.
type TextureAccess struct {
	Texture, Sampler *ir.Value
	// Coordinate is floats where there is a sampler, and integers where there is none.
	Coordinate, Offset *ir.Value
	// Level is a float beside a sampler, and an integer without. SampleCmpLevelZero has a Level of 0.
	Level, Bias, MinLOD  *ir.Value
	GradientX, GradientY *ir.Value
	// Reference is what a comparison sampler compares texels with.
	Reference *ir.Value
	// Component is the channel of a gather, and Sample the sample of a multisampled texel.
	Component, Sample *ir.Value
	// Stored is the value of a store.
	Stored *ir.Value
}

// TextureAccessOf reads a call whose intrinsic has the trait Texture.
func TextureAccessOf(call *ir.Value) (a TextureAccess) {
	var buffer [12]intrinsic.Word
	id := call.IntrinsicID()
	for signature := range id.Signatures() {
		if signature.NumParams() == call.NumArgs() {
			for i, word := range signature.AppendWords(buffer[:0])[1:] {
				*a.Operand(word) = call.Operand(i)
			}
		}
	}
	if id == intrinsic.SampleCmpLevelZero {
		a.Level = call.Parent().Module.Zero(ir.Float)
	}
	return a
}

// Operand returns the field that holds the operand of a role.
func (a *TextureAccess) Operand(role intrinsic.Word) **ir.Value {
	switch role {
	case intrinsic.Image:
		return &a.Texture
	case intrinsic.Sampler:
		return &a.Sampler
	case intrinsic.Coordinate, intrinsic.Texel:
		return &a.Coordinate
	case intrinsic.Offset:
		return &a.Offset
	case intrinsic.LOD, intrinsic.Level:
		return &a.Level
	case intrinsic.Bias:
		return &a.Bias
	case intrinsic.MinLOD:
		return &a.MinLOD
	case intrinsic.GradientX:
		return &a.GradientX
	case intrinsic.GradientY:
		return &a.GradientY
	case intrinsic.Reference:
		return &a.Reference
	case intrinsic.Component:
		return &a.Component
	case intrinsic.SampleIndex:
		return &a.Sample
	}
	return &a.Stored
}

// TexelLanes returns how many channels the accesses through a handle show its texels to have. Clang's Vulkan types name only
// the scalar. It promises the size of a texel that is indexed, and Load reads a whole one, but the optimiser
// drops the lanes at the end that a swizzle leaves out. So after a Load of a short vector there may be more.
func TexelLanes(h *ir.Value) (lanes int, mayBeMore bool) {
	t, _ := Describe(h.Type)
	promised, loaded := 0, 0
	if t.Elem.IsVector() {
		return t.Elem.Len, false
	}
	for use := range h.Uses() {
		pointer := use.User
		if !IsGetPointer(pointer) {
			continue
		}
		if pointer.Attrs != nil {
			bytes, _ := strconv.Atoi(pointer.Attrs.Ret.Get("dereferenceable"))
			promised = max(promised, 8*bytes)
		}
		for access := range pointer.Uses() {
			if value := access.User.Type; access.User.Op == ir.OpLoad {
				loaded, mayBeMore = max(loaded, value.Lanes()*value.Scalar().Bits), mayBeMore || value.IsVector()
			}
		}
	}
	lanes = min(max(max(promised, loaded)/max(t.Elem.Bits, 1), 1), 4)
	return lanes, mayBeMore && promised == 0 && lanes < 4
}

// Axes counts the coordinates of a typed resource, without the layer. A cube has three.
func (k Kind) Axes() int {
	switch k {
	case Texture1D, Texture1DArray, TypedBuffer:
		return 1
	case Texture3D, TextureCube, TextureCubeArray:
		return 3
	}
	return 2
}

// IsArray reports whether a texture has layers.
func (k Kind) IsArray() bool {
	return k == Texture1DArray || k == Texture2DArray || k == Texture2DMSArray || k == TextureCubeArray
}

// IsCube reports whether k is a cube or an array of cubes.
func (k Kind) IsCube() bool { return k == TextureCube || k == TextureCubeArray }

// IsMultisampled reports whether a texel has several samples.
func (k Kind) IsMultisampled() bool { return k == Texture2DMS || k == Texture2DMSArray }

// Coordinates counts the lanes that address a texel, with the layer.
func (k Kind) Coordinates() int { return k.Axes() + bit(k.IsArray()) }

// SizeLanes counts the numbers that GetDimensions gives before the levels. A cube has a width and a height.
func (k Kind) SizeLanes() int { return k.Coordinates() - bit(k.IsCube()) }

// CheckedTextureAccess is TextureAccessOf with the type of the texture. It refuses operands that do not fit that.
func CheckedTextureAccess(call *ir.Value) (TextureAccess, Type) {
	a, name := TextureAccessOf(call), call.Intrinsic()
	t, _ := Describe(a.Texture.Type)
	if !t.Kind.IsTexture() {
		ir.Failf(call, "%s needs a texture, not a %s", name, t.Name())
	}
	if a.Sampler != nil {
		if s, _ := Describe(a.Sampler.Type); s.Kind != SamplerState {
			ir.Failf(call, "%s needs a sampler, not a %s", name, s.Name())
		}
		if t.Class == UAV || t.Kind.IsMultisampled() {
			ir.Failf(call, "a %s cannot be sampled", t.Name())
		}
	}
	id, lanes := call.IntrinsicID(), t.Kind.Coordinates()
	isGather := id == intrinsic.Gather || id == intrinsic.GatherCmp
	if id == intrinsic.CalculateLOD || id == intrinsic.CalculateLODUnclamped {
		lanes = t.Kind.Axes()
	}
	switch {
	case a.Coordinate != nil && a.Coordinate.Type.Lanes() != lanes:
		ir.Failf(call, "a %s takes %d coordinates here, not %d", t.Name(), lanes, a.Coordinate.Type.Lanes())
	case a.GradientX != nil && (a.GradientX.Type.Lanes() != t.Kind.Axes() || a.GradientY.Type != a.GradientX.Type):
		ir.Failf(call, "the gradients of a %s have %d lanes", t.Name(), t.Kind.Axes())
	case a.Sample != nil && !t.Kind.IsMultisampled(), a.Coordinate != nil && a.Sampler == nil && t.Kind.IsCube(),
		isGather && t.Kind.Axes() != 2 && !t.Kind.IsCube(), a.Reference != nil && t.Kind == Texture3D:
		ir.Failf(call, "%s does not apply to a %s", name, t.Name())
	case call.Type.Lanes() > 4 || a.Component != nil && (a.Component.Op != ir.OpInt || a.Component.Bits > 3):
		ir.Failf(call, "a texel has four channels, and a gather names one of them by a constant")
	case a.Offset == nil:
	case t.Kind.IsCube() || a.Offset.IsZero() || a.Offset.IsUndefined():
		a.Offset = nil
	case a.Offset.Type.Lanes() != t.Kind.Axes():
		ir.Failf(call, "the offset in a %s has %d lanes", t.Name(), t.Kind.Axes())
	}
	return a, t
}

// Arguments is the reverse of TextureAccessOf. It takes the longest form of the intrinsic whose operands a has.
func (a *TextureAccess) Arguments(id intrinsic.ID) (args []*ir.Value) {
	for signature := range id.Signatures() {
		var buffer [12]intrinsic.Word
		var form []*ir.Value
		for _, role := range signature.AppendWords(buffer[:0])[1:] {
			form = append(form, *a.Operand(role))
		}
		if !slices.Contains(form, nil) {
			args = form
		}
	}
	return args
}
