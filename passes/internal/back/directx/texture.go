package directx

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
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
		return &lowering{op: dxil.Lookup(dxil.TextureStoreSample), lower: (*lowerer).storeSample}
	}
	return &lowering{op: dxil.Lookup(dxil.GetDimensions), lower: (*lowerer).getSizeAndLevels}
}

// run passes the lanes of v as the first of a run of operands. If v is nil, they all stay undefined.
func (l *lowerer) run(name operand.Name, v *ir.Value) argument {
	if v == nil {
		return arg(name)
	}
	return arg(name, l.scalars(v, make([]*ir.Value, 0, 4))...)
}

// offsets passes the offset of a texel, which may be nil. The validator wants zeros for the axes that a texture has.
func (l *lowerer) offsets(op *dxil.Op, h boundHandle, offset *ir.Value) argument {
	kind := h.resource.Type.Kind
	if offset == nil && !kind.IsCube() {
		offset = l.m.Zero(l.m.VectorOf(ir.I32, kind.Axes()))
	}
	offsets := l.run(operand.Offsets, offset)
	if op.IsGather() {
		return offsets // only a gather takes any offset
	}
	for _, lane := range offsets.values {
		switch {
		case lane.Op != ir.OpInt:
			l.needModel(7, "an offset that is not constant")
		case lane.Signed() < -8 || lane.Signed() > 7:
			ir.Failf(l.call, "the offset of a texel must be from -8 to 7, not %d", lane.Signed())
		}
	}
	return offsets
}

func (l *lowerer) needModel(first dxil.Model, what string) {
	if l.Model < first {
		ir.Failf(l.call, "%s is not available in a %s shader of model %s; it needs shader model %s", what, l.stage, l.Model, first)
	}
}

func (l *lowerer) sample() {
	a, _ := handle.CheckedTextureAccess(l.call)
	op := dxil.Lookup(dxil.SampleOpFor(l.call.IntrinsicID()).Code)
	h, scalar := l.bound(a.Texture), l.call.Type.Scalar()
	if scalar.IsInt() && !op.IsGather() {
		l.needModel(7, "sampling integers")
	}
	var args []argument
	for _, o := range op.Operands {
		v := *a.Operand(o.SampleRole())
		switch o.Name {
		case operand.Handle, operand.Sampler:
			args = append(args, arg(o.Name, l.bound(v).value))
		case operand.Offsets:
			args = append(args, l.offsets(op, h, v))
		case operand.Channel:
			args = append(args, arg(o.Name, cmp.Or(v, l.m.I32(0))))
		default:
			args = append(args, l.run(o.Name, v))
		}
	}
	texel := l.emit(op.Code, scalar, args...)
	l.replaceResidency(texel)
	givesOneValue := a.Reference != nil && !op.IsGather()
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if givesOneValue {
			i = 0
		}
		return l.field(texel, i)
	})
}

func (l *lowerer) calculateLOD() {
	a, _ := handle.CheckedTextureAccess(l.call)
	texture, sampler := l.bound(a.Texture).arg(), arg(operand.Sampler, l.bound(a.Sampler).value)
	clamped := arg(operand.Clamped, l.m.Bool(l.call.IntrinsicID() == intrinsic.CalculateLOD))
	l.finish(l.emit(dxil.CalculateLOD, ir.Float, texture, sampler, l.run(operand.Coordinates, a.Coordinate), clamped))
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
	coordinates, offsets := l.run(operand.Coordinates, a.Coordinate), arg(operand.Offsets)
	if a.Offset != nil {
		offsets = l.offsets(dxil.Lookup(dxil.TextureLoad), h, a.Offset)
	}
	return l.emit(dxil.TextureLoad, scalar, h.arg(), arg(operand.Level, which), coordinates, offsets)
}

func (l *lowerer) loadTexture() {
	a, _ := handle.CheckedTextureAccess(l.call)
	texel := l.loadTexel(l.bound(a.Texture), l.call.Type.Scalar(), a)
	l.replaceResidency(texel)
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(texel, i) })
}

// getSizeAndLevels ends with the count of levels or samples, which DXIL always has in its last field.
func (l *lowerer) getSizeAndLevels() {
	a, _ := handle.CheckedTextureAccess(l.call)
	h := l.bound(a.Texture)
	sizes := l.emit(dxil.GetDimensions, nil, h.arg(), arg(operand.Level, l.levelOperand(h, a.Level)))
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if i == l.call.Type.Lanes()-1 {
			i = dxil.CountField
		}
		return l.field(sizes, i)
	})
}

// replaceResidency answers the questions whether the memory of the current call was mapped.
func (l *lowerer) replaceResidency(texel *ir.Value) {
	for _, user := range l.call.Users() {
		if user.IntrinsicID() == intrinsic.IsResident {
			user.ReplaceWith(l.emit(dxil.CheckAccessFullyMapped, ir.I32, arg(operand.Status, l.field(texel, dxil.StatusField))))
		}
	}
}

func (l *lowerer) storeSample() {
	a := handle.TextureAccessOf(l.call)
	l.storeTexel(l.writableHandle(handle.Kind.IsMultisampled), a.Stored, a.Sample)
}

func (l *lowerer) samplePosition() {
	h := l.handle(handle.Kind.IsMultisampled)
	position := l.emit(dxil.Texture2DMSGetSamplePosition, nil, h.arg(), arg(operand.Sample, l.call.Operand(1)))
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(position, i) })
}
