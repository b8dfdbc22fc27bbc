package emit

import (
	"cmp"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// texel is an element of a texture or typed buffer. level is its level or sample, or nil.
type texel struct {
	elsewhere
	object                     *types.Type
	handle, coordinates, level *ir.Value
}

func (e *emitter) subscript(x *tree.Expr) place {
	object := x.X.Type
	h, index := e.value(x.X).ir, e.value(x.Y).ir
	if object.Is(types.Patch) {
		return e.portOf(h).part(e, index)
	}
	if !object.Is(types.HasTexels) {
		return e.inside(h, object, x.Type, index)
	}
	p := &texel{object: object, handle: h, coordinates: index}
	if x.Args != nil {
		p.level = e.value(x.Args[0]).ir
	}
	e.at(x.Pos)
	return p
}

func (p *texel) part(_ *emitter, index *ir.Value) place { return &within{p, p.object.Elem, index} }

func (e *emitter) texelType(t *types.Type) *ir.Type {
	return e.lanesOf(inCell(t.Scalar).IR(), t.Columns)
}

func (p *texel) load(e *emitter) value {
	v, _ := p.loadAt(e, nil)
	return v
}

// loadAt takes an offset, which may be nil. status builds whether the texel was mapped.
func (p *texel) loadAt(e *emitter, offset *ir.Value) (v value, status func() *ir.Value) {
	elem, described := p.object.Elem, p.object.Object.Handle
	t, id := e.texelType(elem), intrinsic.LoadLevel
	if described.Kind.IsMultisampled() {
		id = intrinsic.LoadSample
	}
	var loaded *ir.Value
	if described.Kind == handle.TypedBuffer || described.Class == handle.UAV && id == intrinsic.LoadLevel {
		pair := e.call(intrinsic.LoadTypedBuffer, e.m.StructOf(t, ir.I1), p.handle, p.coordinates)
		loaded, status = e.b.Extract(pair, 0), func() *ir.Value { return e.b.Extract(pair, 1) }
	} else {
		offset = cmp.Or(offset, e.m.Zero(e.lanesOf(ir.I32, described.Kind.Axes())))
		loaded = e.call(id, t, p.handle, p.coordinates, cmp.Or(p.level, e.m.I32(0)), offset)
		status = func() *ir.Value { return e.call(intrinsic.IsResident, ir.I1, loaded) }
	}
	return of(e.convertLanes(loaded, inCell(elem.Scalar), elem.Scalar)), status
}

func (p *texel) store(e *emitter, v value) {
	s := p.object.Elem.Scalar
	stored := e.convertLanes(v.ir, s, inCell(s))
	if p.object.Object.Handle.Kind.IsMultisampled() {
		e.call(intrinsic.StoreSample, ir.Void, p.handle, p.coordinates, cmp.Or(p.level, e.m.I32(0)), stored)
		return
	}
	e.call(intrinsic.StoreTypedBuffer, ir.Void, p.handle, p.coordinates, stored)
}

// input returns the argument that the signature has a word for, or nil.
func (c *builtInCall) input(word string) *ir.Value {
	for i, param := range c.Params {
		if param.Word == word {
			return c.inputs[i].ir
		}
	}
	return nil
}

// giveStatus fills the last argument, if the call has one for the status.
func (e *emitter) giveStatus(c *builtInCall, isMapped func() *ir.Value) {
	last := len(c.Params) - 1
	if c.Params[last].Word == "status" {
		e.give(c, last, of(e.cast(ir.OpZExt, isMapped(), ir.I32)))
	}
}

func (e *emitter) loadTexel(c *builtInCall) value {
	p := &texel{object: c.x.X.Type, handle: c.object, coordinates: c.inputs[0].ir, level: c.input("sample")}
	if c.Params[0].Word == "texelAndLevel" {
		last := p.coordinates.Type.Len - 1
		p.coordinates, p.level = e.shuffle(p.coordinates, inOrder[:last]), e.lane(p.coordinates, last)
	}
	e.checkOffset(c.input("offset"))
	v, status := p.loadAt(e, c.input("offset"))
	e.giveStatus(c, status)
	return v
}

func (e *emitter) checkSampledTexel(c *builtInCall) {
	const firstModelForIntegers = 7
	s := c.x.X.Type.Elem.Scalar
	filtersIntegers := !s.IsFloat() && strings.HasPrefix(c.Name, "Sample")
	switch {
	case c.Result.Scalar.Bits() == 64, filtersIntegers && c.input("reference") != nil:
		e.failf("%s cannot take a texture of %s", c.Name, s)
	case filtersIntegers && e.Model < firstModelForIntegers:
		e.failf("%s of a texture of %s needs shader model 6.%d, not %s; use Load", c.Name, s, firstModelForIntegers, e.Model)
	}
}

// checkOffset takes that of anything but a gather, or nil.
func (e *emitter) checkOffset(offset *ir.Value) {
	if offset == nil || !offset.IsLiteral() {
		return
	}
	for _, lane := range e.lanes(offset) {
		n := int32(lane.Bits)
		if n < -8 || n > 7 {
			e.failf("the offset of a texel must be from -8 to 7, not %d", n)
		}
	}
}

// sample serves all methods that take a sampler.
func (e *emitter) sample(c *builtInCall) value {
	id, kind := c.IDs[0], c.x.X.Type.Object.Handle.Kind
	a := handle.TextureAccess{
		Texture: c.object, Sampler: c.inputs[0].ir, Coordinate: c.inputs[1].ir, Offset: e.m.Zero(e.lanesOf(ir.I32, kind.Axes())),
		Level: c.input("lod"), Bias: c.input("bias"), MinLOD: c.input("clamp"), Reference: c.input("reference"),
		GradientX: c.input("ddx"), GradientY: c.input("ddy"), Component: e.m.I32(c.Mode),
	}
	if a.Bias != nil && a.Bias.IsLiteral() {
		// Devices clamp it, and the validator refuses a constant that needs that.
		least, greatest := e.m.Float(ir.Float, -16), e.m.Float(ir.Float, 15.99)
		a.Bias = e.call(intrinsic.MinNum, ir.Float, e.call(intrinsic.MaxNum, ir.Float, a.Bias, least), greatest)
	}
	if a.MinLOD != nil {
		id = dxil.SampleOpFor(id).Clamped
	}
	if id != intrinsic.Gather && id != intrinsic.GatherCmp {
		e.checkOffset(c.input("offset"))
	}
	t := e.texelType(c.Result)
	e.checkSampledTexel(c)
	var texels []*ir.Value
	for i, param := range c.Params {
		if param.Word == "offset" {
			a.Offset = c.inputs[i].ir
			texels = append(texels, e.call(id, t, a.Arguments(id)...))
		}
	}
	if texels == nil {
		texels = append(texels, e.call(id, t, a.Arguments(id)...))
	}
	result := texels[0]
	if len(texels) > 1 {
		// With four offsets, each lane comes from a gather of its own.
		lanes := make([]*ir.Value, len(texels))
		for i, texel := range texels {
			lanes[i] = e.lane(texel, i)
		}
		result = e.vector(lanes)
	}
	e.giveStatus(c, func() *ir.Value {
		isMapped := e.m.Bool(true)
		for _, texel := range texels {
			isMapped = e.binary(ir.OpAnd, isMapped, e.call(intrinsic.IsResident, ir.I1, texel))
		}
		return isMapped
	})
	return of(e.convertLanes(result, inCell(c.Result.Scalar), c.Result.Scalar))
}

var sizeQueries = struct{ withLevels, withSamples [4]intrinsic.ID }{
	[...]intrinsic.ID{1: intrinsic.DimensionsLevels, intrinsic.DimensionsLevels2, intrinsic.DimensionsLevels3},
	[...]intrinsic.ID{2: intrinsic.DimensionsSamples2, 3: intrinsic.DimensionsSamples3},
}

func (e *emitter) dimensions(c *builtInCall) {
	object := c.x.X.Type
	kind, lanes := object.Object.Handle.Kind, 1
	if kind.IsTexture() {
		lanes = kind.SizeLanes()
	}
	var sizes []*ir.Value
	level := c.input("level")
	switch {
	case kind.IsMultisampled():
		sizes = e.lanes(e.call(sizeQueries.withSamples[lanes], e.m.VectorOf(ir.I32, lanes+1), c.object))
	case kind.IsTexture():
		sizes = e.lanes(e.call(sizeQueries.withLevels[lanes], e.m.VectorOf(ir.I32, lanes+1), c.object, cmp.Or(level, e.m.I32(0))))
	default:
		sizes = []*ir.Value{e.call(intrinsic.Dimensions, ir.I32, c.object)}
	}
	if kind == handle.StructuredBuffer {
		sizes = append(sizes, e.m.I32(e.packed.Size(object.Elem)))
	}
	for i, param := range c.Params {
		if param.IsOut {
			e.give(c, i, of(sizes[0]))
			sizes = sizes[1:]
		}
	}
}
