package handle

import (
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
				*a.operand(word) = call.Operand(i)
			}
		}
	}
	if id == intrinsic.SampleCmpLevelZero {
		a.Level = call.Parent().Module.Zero(ir.Float)
	}
	return a
}

func (a *TextureAccess) operand(role intrinsic.Word) **ir.Value {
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
