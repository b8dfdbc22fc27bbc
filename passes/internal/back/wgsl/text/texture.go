package text

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// fromTexel turns the four channels that WGSL gives, or the one of a depth texture, into a t.
func (w *writer) fromTexel(x *variable, texel expression, isDepth bool, t *ir.Type) expression {
	switch {
	case isDepth && t.IsVector():
		texel = call("vec4f", texel, literal("0.0"), literal("0.0"), literal("1.0"))
		fallthrough
	case !isDepth && t.Lanes() < 4:
		texel = texel.swizzle(laneLetters[:t.Lanes()])
	}
	texel.isName = false
	if x.resource.Signed {
		return w.fromSigned(texel, t)
	}
	if t.Scalar() == ir.Half {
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
	args = append(args, p.at)
	if p.layer.text != "" {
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

func (w *writer) texelAccess(v *ir.Value) expression {
	texel := address.Root(v.Pointer())
	x, coordinates, t := w.binding(texel.Operand(0)), texel.Operand(1), v.AccessType()
	kind := x.resource.Kind
	switch {
	case v.Ordering != ir.NotAtomic:
		w.failf("WebGPU lacks atomics on texels")
	case !kind.IsTexture() || kind.IsCube() || coordinates.Type.Lanes() != kind.Coordinates() || texel != v.Pointer():
		w.failf("a %s cannot be indexed with %s", x.resource.Name(), coordinates.Type)
	case v.Op == ir.OpLoad:
		return w.loadTexel(x, w.position(kind, coordinates), w.m.I32(0), t)
	}
	at, value := w.position(kind, coordinates), w.operand(v, 0)
	if x.resource.Signed {
		value = w.asSigned(value, t)
	} else if t.Scalar() == ir.Half {
		value = call(w.typeName(w.m.WithScalar(t, ir.Float)), value)
	}
	if t.Lanes() < 4 {
		channels := append([]expression{value}, slices.Repeat([]expression{literal("0")}, 4-t.Lanes())...)
		value = call(w.spellType(w.m.VectorOf(shader.WordFor(t), 4), x.resource.Signed), channels...)
	}
	return call("textureStore", append(at.arguments(x), value)...)
}

// loadTexel takes the level, or the sample of a multisampled texture.
func (w *writer) loadTexel(x *variable, at position, which *ir.Value, t *ir.Type) expression {
	args := at.arguments(x)
	if x.resource.Class != handle.UAV {
		args = append(args, w.value(which))
	}
	return w.fromTexel(x, call("textureLoad", args...), x.compared, t)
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
	id := v.IntrinsicID()
	switch {
	case id == intrinsic.CalculateLOD || id == intrinsic.CalculateLODUnclamped:
		w.failf("WGSL cannot ask for a level; run wgsl-textures first")
	case id == intrinsic.Gather || id == intrinsic.GatherCmp:
		return w.gather(x, a, v.Type)
	case a.Sampler != nil:
		return w.sample(x, a, v.Type)
	case a.Stored != nil:
		w.failf("WebGPU lacks stores to multisampled textures")
	case a.Coordinate != nil:
		return w.loadTexel(x, w.position(t.Kind, a.Coordinate), cmp.Or(a.Sample, a.Level), v.Type)
	case v.Type.Lanes() != t.Kind.SizeLanes()+1:
		w.failf("the sizes of a %s are not a %s", t.Name(), v.Type)
	case t.Kind.IsMultisampled():
		return call(w.typeName(v.Type), append(w.sizes(x), call("textureNumSamples", texture))...)
	case t.Class == handle.UAV:
		return call(w.typeName(v.Type), append(w.sizes(x), literal("1u"))...)
	}
	return call(w.typeName(v.Type), append(w.sizes(x, w.value(cmp.Or(a.Level, w.m.I32(0)))), call("textureNumLevels", texture))...)
}

// TakesOffset reports whether WGSL has an argument for the offset of a sample or gather.
func TakesOffset(m *ir.Module, offset *ir.Value) bool {
	return logical.EveryLane(m, offset, func(n uint64) bool { return int32(n) >= -8 && int32(n) <= 7 })
}

// Clamps reports whether the least level of a sample, which may be nil, can make a difference.
func Clamps(minLOD *ir.Value) bool {
	return minLOD != nil && (minLOD.Op != ir.OpFloat || minLOD.Float64() > 0)
}

// constantOffset returns the last argument of a sample, or nothing.
func (w *writer) constantOffset(kind handle.Kind, offset *ir.Value) []expression {
	if offset == nil {
		return nil
	}
	if !TakesOffset(w.m, offset) {
		w.failf("WebGPU lacks a sample whose offset is not a constant from -8 to 7")
	}
	lanes := []expression{literal("0"), literal("0"), literal("0")}[:max(kind.Axes(), 2)]
	for i := range kind.Axes() {
		lanes[i] = literal(strconv.FormatInt(cmp.Or(w.m.Member(offset, i), offset).Signed(), 10))
	}
	return []expression{call(w.spellType(w.m.VectorOf(ir.I32, len(lanes)), true), lanes...)}
}

func (w *writer) sample(x *variable, a handle.TextureAccess, t *ir.Type) expression {
	kind, at := x.resource.Kind, w.position(x.resource.Kind, a.Coordinate)
	offset := w.constantOffset(kind, a.Offset)
	var name string
	var extra []expression
	switch {
	case !x.resource.Elem.Scalar().IsFloat():
		w.failf("WebGPU lacks filters for textures of integers")
	case a.Reference != nil && (Clamps(a.MinLOD) || a.Bias != nil || a.GradientX != nil || a.Level != nil && !a.Level.IsZero()):
		w.failf("WebGPU lacks a comparison with a clamp, a bias, gradients or a level other than 0")
	case a.Reference != nil && a.Level != nil:
		name, extra = "textureSampleCompareLevel", []expression{w.value(a.Reference)}
	case a.Reference != nil:
		w.needDerivatives()
		name, extra = "textureSampleCompare", []expression{w.value(a.Reference)}
	case a.Level != nil:
		name, extra = "textureSampleLevel", []expression{w.value(a.Level)}
	case a.GradientX != nil:
		name = "textureSampleGrad"
		extra = []expression{w.inAxes(kind, w.value(a.GradientX), "vec2f"), w.inAxes(kind, w.value(a.GradientY), "vec2f")}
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

func (w *writer) gather(x *variable, a handle.TextureAccess, t *ir.Type) expression {
	at := w.position(x.resource.Kind, a.Coordinate)
	offset := w.constantOffset(x.resource.Kind, a.Offset)
	name, args := "textureGather", at.arguments(x, w.binding(a.Sampler))
	switch {
	case x.compared && a.Component != nil && !a.Component.IsZero():
		w.failf("WebGPU gathers only the red channel of a depth texture")
	case a.Reference != nil:
		name, args = "textureGatherCompare", append(args, w.value(a.Reference))
	case !x.compared:
		args = append([]expression{w.value(a.Component)}, args...)
	}
	return w.fromTexel(x, call(name, append(args, offset...)...), false, t)
}
