package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// texelCodec converts between a format in memory and the channels that a shader sees, by Direct3D's rules.
type texelCodec struct {
	logical.Format
	// stored is the type of one texel in memory.
	stored *ir.Type
	// isPacked says that stored is only bits. Otherwise its lanes are the shader's.
	isPacked bool
}

func newTexelCodec(m *ir.Module, name string, t handle.Type) texelCodec {
	c := texelCodec{Format: logical.ParseFormat(name)}
	scalar, bits := t.Elem.Scalar(), 0
	for _, width := range c.Bits {
		bits += width
	}
	c.isPacked = name != logical.PlainFormat(scalar, len(c.Bits), t.Signed)
	switch {
	case !c.isPacked && len(c.Bits) == 1:
		c.stored = scalar
	case !c.isPacked:
		c.stored = m.VectorOf(scalar, len(c.Bits))
	case bits <= 32:
		c.stored = m.IntType(bits)
	default:
		c.stored = m.VectorOf(ir.I32, bits/32)
	}
	return c
}

// load reads the first channels of a texel as a t. Those that the format lacks are 0, 0, 0, 1.
func (c texelCodec) load(b *ir.Builder, pointer *ir.Value, t *ir.Type) *ir.Value {
	m, scalar := b.Module, t.Scalar()
	stored := b.Load(c.stored, pointer, 0)
	if !c.isPacked && c.stored == t {
		return stored
	}
	parts, channels, start := logical.Split(b, stored), make([]*ir.Value, t.Lanes()), 0
	for i := range channels {
		switch {
		case i >= len(c.Bits) && i < 3:
			channels[i] = m.Zero(scalar)
		case i >= len(c.Bits) && scalar.IsFloat():
			channels[i] = m.Float(scalar, 1)
		case i >= len(c.Bits):
			channels[i] = m.Int(scalar, 1)
		case !c.isPacked:
			channels[i] = parts[i]
		default:
			word := b.Resize(parts[start/32], ir.I32, false)
			channels[i] = logical.Resize(b, c.decode(b, word, start%32, c.Bits[i]), scalar, c.Kind == "sint")
			start += c.Bits[i]
		}
	}
	return logical.Join(b, channels)
}

// extent returns the least and the greatest integer that a channel holds.
func (c texelCodec) extent(width int) (least, greatest int) {
	if c.Kind == "sint" || c.Kind == "snorm" {
		return -1 << (width - 1), 1<<(width-1) - 1
	}
	return 0, 1<<width - 1
}

// halfWidth is that of a half without its sign. The floats of 10 and 11 bits are its upper bits.
const halfWidth = 15

// decode takes one channel out of a word, as a float or an i32.
func (c texelCodec) decode(b *ir.Builder, word *ir.Value, start, width int) *ir.Value {
	m, down := b.Module, ir.OpLShr
	least, greatest := c.extent(width)
	if least < 0 {
		down = ir.OpAShr
	}
	field := b.Binary(down, b.Binary(ir.OpShl, word, m.I32(32-start-width)), m.I32(32-width))
	switch {
	case c.Kind == "unorm" || c.Kind == "snorm":
		scaled := b.Binary(ir.OpFDiv, b.Cast(ir.OpSIToFP, field, ir.Float), m.Float(ir.Float, float64(greatest)))
		// A division need not be exact, but the ends of the range must be.
		scaled = b.Select(b.Compare(ir.EQ, field, m.I32(greatest)), m.Float(ir.Float, 1), scaled)
		if least == 0 {
			return scaled
		}
		return b.Select(b.Compare(ir.SLE, field, m.I32(-greatest)), m.Float(ir.Float, -1), scaled)
	case c.Kind == "ufloat":
		return logical.Call(b, intrinsic.F16ToF32, ir.Float, b.Binary(ir.OpShl, field, m.I32(halfWidth-width)))
	case c.Kind == "float" && width == 16:
		return logical.Call(b, intrinsic.F16ToF32, ir.Float, field)
	case c.Kind == "float":
		return b.Cast(ir.OpBitCast, field, ir.Float)
	}
	return field
}

// encode gives what memory holds for a texel. It drops the channels that the format lacks.
func (c texelCodec) encode(b *ir.Builder, texel *ir.Value) *ir.Value {
	if !c.isPacked && c.stored == texel.Type {
		return texel
	}
	m := b.Module
	channels := append(logical.Split(b, texel), slices.Repeat([]*ir.Value{m.Zero(texel.Type.Scalar())}, 4)...)[:len(c.Bits)]
	if !c.isPacked {
		return logical.Join(b, channels)
	}
	words, start := slices.Repeat([]*ir.Value{m.I32(0)}, c.stored.Lanes()), 0
	for i, width := range c.Bits {
		field := c.encodeChannel(b, logical.Resize(b, channels[i], shader.WordFor(texel.Type), c.Kind == "sint"), width)
		field = b.Binary(ir.OpAnd, field, m.I32(1<<width-1))
		words[start/32] = b.Binary(ir.OpOr, words[start/32], b.Binary(ir.OpShl, field, m.I32(start%32)))
		start += width
	}
	return b.Resize(logical.Join(b, words), c.stored, false)
}

func (c texelCodec) encodeChannel(b *ir.Builder, x *ir.Value, width int) *ir.Value {
	m := b.Module
	least, greatest := c.extent(width)
	switch {
	case c.Kind == "unorm" || c.Kind == "snorm":
		scaled := b.Binary(ir.OpFMul, clampNormalized(b, x, least < 0), m.Float(ir.Float, float64(greatest)))
		half := b.Select(b.Compare(ir.OLT, scaled, m.Zero(ir.Float)), m.Float(ir.Float, -0.5), m.Float(ir.Float, 0.5))
		return b.Cast(ir.OpFPToSI, b.Binary(ir.OpFAdd, scaled, half), ir.I32)
	case c.Kind == "ufloat":
		const negativeZero, negativeInfinity = 0x8000, 0xFC00
		bits := logical.HalfBits(b, x)
		isNegative := b.Compare(ir.ULE, b.Binary(ir.OpSub, bits, m.I32(negativeZero)), m.I32(negativeInfinity-negativeZero))
		return b.Select(isNegative, m.I32(0), b.Binary(ir.OpLShr, bits, m.I32(halfWidth-width)))
	case c.Kind == "float" && width == 16:
		return logical.HalfBits(b, x)
	case c.Kind == "float":
		return generic.Reinterpret(b, x, ir.I32)
	case c.Kind == "sint":
		return logical.Call(b, intrinsic.SMin, ir.I32, logical.Call(b, intrinsic.SMax, ir.I32, x, m.I32(least)), m.I32(greatest))
	}
	return logical.Call(b, intrinsic.UMin, ir.I32, x, m.I32(greatest))
}

// clampNormalized keeps floats within the range of an snorm or a unorm. NaN becomes 0.
func clampNormalized(b *ir.Builder, x *ir.Value, signed bool) *ir.Value {
	m, t, least := b.Module, x.Type, 0.0
	if signed {
		least = -1
	}
	clamped := logical.Call(b, intrinsic.MinNum, t, logical.Call(b, intrinsic.MaxNum, t, x, m.Float(t, least)), m.Float(t, 1))
	return b.Select(logical.Call(b, intrinsic.IsNaN, m.WithScalar(t, ir.I1), x), m.Zero(t), clamped)
}
