package directx

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// textureLowering returns how to lower an intrinsic that has the trait Texture.
func textureLowering(id intrinsic.ID) *lowering {
	if op := dxil.SampleOpFor(id); op != nil {
		return &lowering{op: dxil.Lookup(op.Code), lower: (*lowerer).sample}
	}
	switch id {
	case intrinsic.CalculateLOD, intrinsic.CalculateLODUnclamped:
		return &lowering{op: dxil.Lookup(dxil.CalculateLOD), lower: (*lowerer).calculateLOD}
	case intrinsic.LoadLevel, intrinsic.LoadSample:
		return &lowering{op: dxil.Lookup(dxil.TextureLoad), lower: (*lowerer).loadTexture}
	case intrinsic.StoreSample:
		return nil
	}
	return &lowering{op: dxil.Lookup(dxil.GetDimensions), lower: (*lowerer).getSizeAndLevels}
}

// padded appends the lanes of v, which may be nil, and then undefined values up to n.
func (l *lowerer) padded(operands []*ir.Value, v *ir.Value, n int, scalar *ir.Type) []*ir.Value {
	end := len(operands) + n
	if v != nil {
		operands = l.scalars(v, operands)
	}
	for len(operands) < end {
		operands = append(operands, l.m.Undef(scalar))
	}
	return operands
}

// appendOffset appends n operands. The validator wants zeros for the axes that a texture has.
func (l *lowerer) appendOffset(operands []*ir.Value, h boundHandle, offset *ir.Value, n int) []*ir.Value {
	kind, first := h.resource.Type.Kind, len(operands)
	if offset == nil && !kind.IsCube() {
		offset = l.m.Zero(l.m.VectorOf(ir.I32, kind.Axes()))
	}
	operands = l.padded(operands, offset, n, ir.I32)
	// Only a gather, which has two, takes any offset.
	for _, lane := range operands[first:] {
		if n == 2 || lane.IsUndefined() {
			continue
		} else if lane.Op == ir.OpInt && (lane.Signed() < -8 || lane.Signed() > 7) {
			ir.Failf(l.call, "the offset of a texel must be from -8 to 7, not %d", lane.Signed())
		} else if lane.Op != ir.OpInt && l.Model < 7 {
			ir.Failf(l.call, "an offset that is not constant is not available in a %s shader of model %s; it needs shader model 6.7", l.stage, l.Model)
		}
	}
	return operands
}

func (l *lowerer) sample() {
	a, _ := handle.CheckedTextureAccess(l.call)
	op, h, scalar := dxil.SampleOpFor(l.call.IntrinsicID()), l.bound(a.Texture), l.call.Type.Scalar()
	if scalar.IsInt() && op.Offsets == 3 && l.Model < 7 {
		ir.Failf(l.call, "sampling integers is not available in a %s shader of model %s; it needs shader model 6.7", l.stage, l.Model)
	}
	operands := l.padded([]*ir.Value{h.value, l.bound(a.Sampler).value}, a.Coordinate, 4, ir.Float)
	operands = l.appendOffset(operands, h, a.Offset, op.Offsets)
	for _, role := range op.Rest {
		switch v := *a.Operand(role); role {
		case intrinsic.GradientX, intrinsic.GradientY:
			operands = l.padded(operands, v, 3, ir.Float)
		case intrinsic.Component:
			operands = append(operands, cmp.Or(v, l.m.I32(0)))
		default:
			operands = l.padded(operands, v, 1, ir.Float)
		}
	}
	texel := l.emit(op.Code, scalar, operands...)
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if a.Reference != nil && op.Code != dxil.TextureGatherCmp {
			i = 0
		}
		return l.field(texel, i)
	})
}

func (l *lowerer) calculateLOD() {
	a, _ := handle.CheckedTextureAccess(l.call)
	operands := l.padded([]*ir.Value{l.bound(a.Texture).value, l.bound(a.Sampler).value}, a.Coordinate, 3, ir.Float)
	l.finish(l.emit(dxil.CalculateLOD, ir.Float, append(operands, l.m.Bool(l.call.IntrinsicID() == intrinsic.CalculateLOD))...))
}

// levelOperand is undefined for a resource without levels, and otherwise 0 by default.
func (l *lowerer) levelOperand(h boundHandle, level *ir.Value) *ir.Value {
	if t := h.resource.Type; !t.Kind.IsTexture() || t.Kind.IsMultisampled() || t.Class == handle.UAV {
		return l.m.Undef(ir.I32)
	}
	return cmp.Or(level, l.m.I32(0))
}

func (l *lowerer) loadTexel(h boundHandle, scalar *ir.Type, a handle.TextureAccess) *ir.Value {
	which := l.levelOperand(h, a.Level)
	if h.resource.Type.Kind.IsMultisampled() {
		which = cmp.Or(a.Sample, a.Level, l.m.I32(0))
	}
	operands := l.padded([]*ir.Value{h.value, which}, a.Coordinate, 3, ir.I32)
	if a.Offset == nil {
		operands = l.padded(operands, nil, 3, ir.I32)
	} else {
		operands = l.appendOffset(operands, h, a.Offset, 3)
	}
	return l.emit(dxil.TextureLoad, scalar, operands...)
}

func (l *lowerer) loadTexture() {
	a, _ := handle.CheckedTextureAccess(l.call)
	texel := l.loadTexel(l.bound(a.Texture), l.call.Type.Scalar(), a)
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(texel, i) })
}

// getSizeAndLevels ends with the count of levels or samples, which DXIL always has in its last field.
func (l *lowerer) getSizeAndLevels() {
	const countField = 3
	a, _ := handle.CheckedTextureAccess(l.call)
	h := l.bound(a.Texture)
	sizes := l.emit(dxil.GetDimensions, nil, h.value, l.levelOperand(h, a.Level))
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if i == l.call.Type.Lanes()-1 {
			i = countField
		}
		return l.field(sizes, i)
	})
}
