package text

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// channelOf is the scalar that WGSL gives for a texture's channels.
func (w *writer) channelOf(x *variable) *ir.Type {
	switch scalar := x.resource.Elem.Scalar(); {
	case scalar.Bits > 32:
		w.failf("WebGPU lacks textures of 64-bit numbers, which %s is", x.listed.Label())
	case scalar.IsFloat():
		return ir.Float
	}
	return ir.I32
}

// fromTexel turns the four channels that WGSL gives, or the one of a depth texture, into a t.
func (w *writer) fromTexel(x *variable, texel expression, isDepth bool, t *ir.Type) expression {
	switch {
	case isDepth && t.IsVector():
		texel = call("vec4f", texel, literal("0.0"), literal("0.0"), literal("1.0"))
		fallthrough
	case !isDepth && t.Lanes() < 4:
		texel = texel.swizzle(laneLetters[:t.Lanes()])
	}
	if texel.isName = false; x.resource.Signed {
		return w.fromSigned(texel, t)
	} else if t.Scalar() == ir.Half {
		return call(w.typeName(t), texel)
	}
	return texel
}

// position is the coordinates of a texture operation as WGSL takes them: apart from the layer, and with a row for a 1D texture.
type position struct{ at, layer expression }

func (w *writer) position(kind handle.Kind, coordinates *ir.Value) (p position) {
	p.at = w.value(coordinates)
	if kind.IsArray() && coordinates.Type.Lanes() > kind.Axes() {
		whole := w.named(p.at)
		p.at, p.layer = whole.swizzle(laneLetters[:kind.Axes()]), whole.swizzle(laneLetters[kind.Axes():][:1])
		if coordinates.Type.Scalar().IsFloat() {
			p.layer = call("i32", call("round", w.atRunTime([]expression{p.layer})[0]))
		}
	}
	if kind.Axes() == 1 && coordinates.Type.Scalar().IsFloat() {
		p.at = call("vec2f", p.at, literal("0.5"))
	} else if kind.Axes() == 1 {
		p.at = call("vec2u", p.at, literal("0u"))
	}
	return p
}

// arguments lists the texture, the sampler if there is one, and the position.
func (p position) arguments(names ...*variable) (args []expression) {
	for _, x := range names {
		args = append(args, expression{text: x.name})
	}
	if args = append(args, p.at); p.layer.text != "" {
		args = append(args, p.layer)
	}
	return args
}

// inAxes gives an offset or gradient of a 1D texture its second lane.
func (w *writer) inAxes(kind handle.Kind, e expression, name string) expression {
	if kind.Axes() == 1 {
		return call(name, e, literal("0"))
	}
	return e
}

// isInside tests a position, which it names first.
func (w *writer) isInside(x *variable, p *position, level ...expression) expression {
	p.at = w.named(p.at)
	texture := expression{text: x.name}
	inside := call("all", infix(p.at, "<", call("textureDimensions", append([]expression{texture}, level...)...)))
	if p.layer.text != "" {
		inside = infix(inside, "&&", infix(p.layer, "<", call("textureNumLayers", texture)))
	}
	return inside
}

func (w *writer) texelAccess(v *ir.Value, p place) expression {
	kind, t := p.resource.Kind, v.AccessType()
	switch {
	case v.Ordering != ir.NotAtomic:
		w.failf("WebGPU lacks atomics on texels")
	case kind.IsCube() || p.path[0].Type.Lanes() != kind.Coordinates() || len(p.path) > 1:
		w.failf("a %s cannot be indexed with %s", p.resource.Name(), p.path[0].Type)
	case v.Op == ir.OpLoad:
		return w.loadTexel(p.variable, w.position(kind, p.path[0]), w.m.I32(0), t)
	case p.resource.Class != handle.UAV:
		w.failf("a %s cannot be written to", p.resource.Name())
	}
	at, texel := w.position(kind, p.path[0]), w.operand(v, 0)
	if p.resource.Signed {
		texel = w.asSigned(texel, t)
	} else if t.Scalar() == ir.Half {
		texel = call(w.typeName(w.m.WithScalar(t, ir.Float)), texel)
	}
	if t.Lanes() < 4 {
		channels := append([]expression{texel}, slices.Repeat([]expression{literal("0")}, 4-t.Lanes())...)
		texel = call(w.spellType(w.m.VectorOf(w.channelOf(p.variable), 4), p.resource.Signed), channels...)
	}
	if !w.checksBounds {
		return call("textureStore", append(at.arguments(p.variable), texel)...)
	}
	inside := w.isInside(p.variable, &at)
	w.put("if " + inside.text + " { " + call("textureStore", append(at.arguments(p.variable), texel)...).text + "; }")
	return expression{}
}

// loadTexel takes the level, or the sample of a multisampled texture.
func (w *writer) loadTexel(x *variable, at position, which *ir.Value, t *ir.Type) expression {
	var last, level []expression
	if x.resource.Class != handle.UAV {
		last = []expression{w.named(w.value(which))}
		if !x.resource.Kind.IsMultisampled() && !which.IsZero() {
			level = last
		}
	}
	var inside expression
	if w.checksBounds {
		if inside = w.isInside(x, &at, level...); level != nil {
			inside = infix(inside, "&&", infix(level[0], "<", call("textureNumLevels", expression{text: x.name})))
		}
	}
	texel := w.fromTexel(x, call("textureLoad", append(at.arguments(x), last...)...), x.compared, t)
	if w.checksBounds {
		return call("select", w.constant(w.m.Zero(t)), texel, inside)
	}
	return texel
}

// sizes lists what GetDimensions gives before the count of levels.
func (w *writer) sizes(x *variable, level ...expression) []expression {
	kind, texture := x.resource.Kind, expression{text: x.name}
	sizes := []expression{call("textureDimensions", append([]expression{texture}, level...)...)}
	if kind.Axes() == 1 {
		sizes[0] = sizes[0].swizzle("x")
	}
	if kind.IsArray() {
		sizes = append(sizes, call("textureNumLayers", texture))
	}
	return sizes
}

func (w *writer) dimensions(v *ir.Value) expression {
	x := w.binding(v.Operand(0))
	if !x.resource.Kind.IsTexture() {
		return expression{text: "arrayLength(&" + x.name + ")"}
	}
	sizes := w.sizes(x)
	if v.Type.Lanes() != x.resource.Kind.SizeLanes() {
		w.failf("the sizes of a %s are not a %s", x.resource.Name(), v.Type)
	} else if len(sizes) == 1 {
		return sizes[0]
	}
	return call(w.typeName(v.Type), sizes...)
}

// textureCall writes an intrinsic that has the trait Texture.
func (w *writer) textureCall(v *ir.Value) expression {
	a, t := handle.CheckedTextureAccess(v)
	x := w.binding(a.Texture)
	texture := expression{text: x.name}
	switch id := v.IntrinsicID(); {
	case id == intrinsic.CalculateLODUnclamped:
		return w.levelOfDetail(x, w.position(t.Kind, a.Coordinate).at, a)
	case id == intrinsic.Gather || id == intrinsic.GatherCmp:
		return w.gather(x, a, v.Type)
	case a.Sampler != nil:
		return w.sample(x, a, v.Type)
	case a.Stored != nil:
		w.failf("WebGPU lacks stores to multisampled textures")
	case a.Coordinate != nil:
		at := w.position(t.Kind, a.Coordinate)
		if a.Offset != nil {
			at.at = infix(w.atRunTime([]expression{at.at})[0], "+", w.inAxes(t.Kind, w.value(a.Offset), "vec2u"))
		}
		return w.loadTexel(x, at, cmp.Or(a.Sample, a.Level), v.Type)
	case v.Type.Lanes() != t.Kind.SizeLanes()+1:
		w.failf("the sizes of a %s are not a %s", t.Name(), v.Type)
	case t.Kind.IsMultisampled():
		return call(w.typeName(v.Type), append(w.sizes(x), call("textureNumSamples", texture))...)
	case t.Class == handle.UAV:
		return call(w.typeName(v.Type), append(w.sizes(x), literal("1u"))...)
	}
	return call(w.typeName(v.Type), append(w.sizes(x, w.value(cmp.Or(a.Level, w.m.I32(0)))), call("textureNumLevels", texture))...)
}

// levelOfDetail computes what WGSL cannot ask for: log2 of the texels that a step of one pixel crosses.
func (w *writer) levelOfDetail(x *variable, at expression, a handle.TextureAccess) expression {
	kind, texture := x.resource.Kind, expression{text: x.name}
	size := call("vec2f", call("textureDimensions", texture))
	var steps [2]expression
	switch {
	case kind == handle.Texture3D:
		size = call("vec3f", call("textureDimensions", texture))
	case kind.IsCube():
		// On its face, a direction is divided by its longest lane, and runs from -1 to 1.
		at = w.let(at)
		lanes := w.let(call("abs", at))
		longest := w.let(call("max", lanes.swizzle("x"), call("max", lanes.swizzle("y"), lanes.swizzle("z"))))
		at, size = infix(at, "/", longest), infix(size.swizzle("x"), "*", literal("0.5"))
		if a.GradientX != nil {
			size = infix(size, "/", longest)
		}
	}
	if a.GradientX != nil {
		steps = [2]expression{w.inAxes(kind, w.value(a.GradientX), "vec2f"), w.inAxes(kind, w.value(a.GradientY), "vec2f")}
	} else {
		at = w.named(at)
		steps = [2]expression{w.derivative("dpdx", at, ir.Float), w.derivative("dpdy", at, ir.Float)}
	}
	size = w.let(size)
	return call("log2", call("max", call("length", infix(steps[0], "*", size)), call("length", infix(steps[1], "*", size))))
}

// constantOffset returns the last argument of a sample, or nothing. ok is false if WGSL does not take the offset.
func (w *writer) constantOffset(kind handle.Kind, offset *ir.Value) (args []expression, ok bool) {
	if offset == nil {
		return nil, true
	}
	if !logical.EveryLane(w.m, offset, func(n uint64) bool { return int32(n) >= -8 && int32(n) <= 7 }) {
		return nil, false
	}
	lanes := []expression{literal("0"), literal("0"), literal("0")}[:max(kind.Axes(), 2)]
	for i := range kind.Axes() {
		lanes[i] = literal(strconv.FormatInt(cmp.Or(w.m.Member(offset, i), offset).Signed(), 10))
	}
	return []expression{call(w.spellType(w.m.VectorOf(ir.I32, len(lanes)), true), lanes...)}, true
}

func (w *writer) sample(x *variable, a handle.TextureAccess, t *ir.Type) expression {
	kind, at := x.resource.Kind, w.position(x.resource.Kind, a.Coordinate)
	offset, ok := w.constantOffset(kind, a.Offset)
	if a.MinLOD != nil && a.MinLOD.Op == ir.OpFloat && a.MinLOD.Float64() <= 0 {
		a.MinLOD = nil
	}
	var name string
	var extra []expression
	switch {
	case !ok:
		w.failf("WebGPU lacks a sample whose offset is not a constant from -8 to 7")
	case w.channelOf(x) != ir.Float:
		w.failf("WebGPU lacks filters for textures of integers")
	case a.Reference != nil && (a.MinLOD != nil || a.Bias != nil || a.GradientX != nil || a.Level != nil && !a.Level.IsZero()):
		w.failf("WebGPU lacks a comparison with a clamp, a bias, gradients or a level other than 0")
	case a.Reference != nil && a.Level != nil:
		name, extra = "textureSampleCompareLevel", []expression{w.value(a.Reference)}
	case a.Reference != nil:
		w.needDerivatives()
		name, extra = "textureSampleCompare", []expression{w.value(a.Reference)}
	case a.Level != nil:
		name, extra = "textureSampleLevel", []expression{w.value(a.Level)}
	case a.MinLOD != nil || x.compared && (a.Bias != nil || a.GradientX != nil):
		at.at = w.named(at.at)
		level := w.levelOfDetail(x, at.at, a)
		if a.Bias != nil {
			level = infix(level, "+", w.value(a.Bias))
		}
		name, extra = "textureSampleLevel", []expression{call("max", level, w.value(cmp.Or(a.MinLOD, w.m.Zero(ir.Float))))}
	case a.GradientX != nil:
		name, extra = "textureSampleGrad", []expression{w.inAxes(kind, w.value(a.GradientX), "vec2f"), w.inAxes(kind, w.value(a.GradientY), "vec2f")}
	case a.Bias != nil:
		w.needDerivatives()
		name, extra = "textureSampleBias", []expression{w.value(a.Bias)}
	default:
		w.needDerivatives()
		name = "textureSample"
	}
	if name == "textureSampleLevel" && x.compared {
		extra[0] = call("i32", call("round", w.atRunTime(extra)[0]))
	}
	sampled := call(name, slices.Concat(at.arguments(x, w.binding(a.Sampler)), extra, offset)...)
	if a.Reference != nil {
		return w.splat(w.fromTexel(x, sampled, true, t.Scalar()), t)
	}
	return w.fromTexel(x, sampled, x.compared, t)
}

// gather moves the coordinates by an offset that WGSL does not take, which is exact as only level 0 is read.
func (w *writer) gather(x *variable, a handle.TextureAccess, t *ir.Type) expression {
	at := w.position(x.resource.Kind, a.Coordinate)
	offset, ok := w.constantOffset(x.resource.Kind, a.Offset)
	if !ok {
		size := call("vec2f", call("textureDimensions", expression{text: x.name}))
		at.at = infix(at.at, "+", infix(call("vec2f", w.asSigned(w.value(a.Offset), a.Offset.Type)), "/", size))
	}
	name, args := "textureGather", at.arguments(x, w.binding(a.Sampler))
	switch {
	case x.compared && a.Component != nil && !a.Component.IsZero():
		w.failf("WebGPU gathers only the red channel of a texture that is compared")
	case a.Reference != nil:
		name, args = "textureGatherCompare", append(args, w.value(a.Reference))
	case !x.compared:
		args = append([]expression{w.value(a.Component)}, args...)
	}
	return w.fromTexel(x, call(name, append(args, offset...)...), false, t)
}
