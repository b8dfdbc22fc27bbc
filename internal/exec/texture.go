package exec

import (
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// textureCall holds the registers of a texture operation's operands by their roles. Those that it lacks are nil.
type textureCall struct {
	texture, sampler           []reg
	coordinates, offset        []reg
	level, bias, lowest        []reg
	reference, channel, sample []reg
	gradients                  [2][]reg
}

// operand returns the field for a role, or nil. It is not inlined, to keep the wasm module small.
//
//go:noinline
func (t *textureCall) operand(role intrinsic.Word) *[]reg {
	return map[intrinsic.Word]*[]reg{
		intrinsic.Image: &t.texture, intrinsic.Sampler: &t.sampler, intrinsic.Coordinate: &t.coordinates, intrinsic.Texel: &t.coordinates,
		intrinsic.Offset: &t.offset, intrinsic.LOD: &t.level, intrinsic.Level: &t.level, intrinsic.Bias: &t.bias, intrinsic.MinLOD: &t.lowest,
		intrinsic.Reference: &t.reference, intrinsic.Component: &t.channel, intrinsic.SampleIndex: &t.sample,
		intrinsic.GradientX: &t.gradients[0], intrinsic.GradientY: &t.gradients[1],
	}[role]
}

// textureIntrinsic runs any intrinsic that has the trait Texture.
func textureIntrinsic(c *call) []reg {
	var t textureCall
	id := c.at.IntrinsicID()
	for signature := range id.Signatures() {
		for i, role := range signature.AppendWords(nil)[1:] {
			if signature.NumParams() == len(c.args) && t.operand(role) != nil {
				*t.operand(role) = c.vector(i)
			}
		}
	}
	switch {
	case id == intrinsic.CalculateLOD || id == intrinsic.CalculateLODUnclamped:
		return c.calculateLOD(t, id == intrinsic.CalculateLOD)
	case t.sampler != nil:
		return c.filter(t, id, c.returns.Scalar())[:min(c.returns.Lanes(), 4)]
	case id == intrinsic.StoreSample:
		return c.storeArg(len(c.args)-1, c.texelAddress(t))
	case t.coordinates != nil:
		return c.loadValue(c.returns, c.texelAddress(t))
	}
	sizes := c.dimensions(t.level)
	return append(sizes[:min(c.returns.Lanes()-1, 3)], sizes[3])
}

// textureIn returns the texture behind a view, and fails if the job gave a buffer.
func (m *machine) textureIn(t *thread, r *region) *job.Texture {
	if r.buffer.Texture == nil {
		m.failf(t, `the shader uses %.80q as a texture; give it that "kind" and a "size" in the job`, r.buffer.Name)
	}
	return r.buffer.Texture
}

// integerAt reads a signed operand that may be absent.
func (t *thread) integerAt(regs []reg, i int) int {
	if i >= len(regs) {
		return 0
	}
	return int(int32(t.regs[regs[i]]))
}

func (t *thread) floatAt(regs []reg, i int) float64 {
	if i >= len(regs) {
		return 0
	}
	return arith.Decode(ir.Float, t.regs[regs[i]])
}

// texelAddress returns the address of a texel of the texture in the first argument.
func (c *call) texelAddress(call textureCall) reg {
	m, view := c.machine, c.scalar(0)
	return c.choose(c.withBuffer(func(*thread, *region) uint64 { return 1 }), c.withBuffer(func(t *thread, r *region) uint64 {
		return m.texelAddress(t, t.regs[view], m.textureIn(t, r), &call)
	}), c.literal(m.void))
}

func (m *machine) texelAddress(t *thread, view uint64, texture *job.Texture, call *textureCall) uint64 {
	var texel [3]int
	axes, layer := texture.Kind.Axes(), 0
	for axis := range axes {
		texel[axis] = t.integerAt(call.coordinates, axis) + t.integerAt(call.offset, axis)
	}
	if texture.Kind.IsArray() {
		layer = t.integerAt(call.coordinates, axes)
	}
	level, sample := t.integerAt(call.level, 0), t.integerAt(call.sample, 0)
	if texture.Kind.IsMultisampled() {
		level, sample = 0, level+sample
	}
	return m.element(view, uint64(texelIndex(texture, texel, layer, level, sample)), 0)
}

// dimensions returns three sizes, and the count of levels or samples. A buffer has only the first.
func (c *call) dimensions(level []reg) []reg {
	return each(4, func(i int) reg {
		return c.withBuffer(func(t *thread, r *region) uint64 {
			texture, mip := r.buffer.Texture, t.integerAt(level, 0)
			switch {
			case texture == nil && i == 0:
				return r.elementCount()
			case texture == nil:
				return 0
			case i == 3:
				return uint64(max(texture.Mips, texture.Samples))
			case uint(mip) >= uint(texture.Mips) || i >= texture.Kind.SizeLanes():
				return 0
			case texture.Kind == handle.TextureCubeArray && i == 2:
				return uint64(texture.Layers / 6)
			case texture.Kind.IsArray() && i == texture.Kind.SizeLanes()-1:
				return uint64(texture.Layers)
			}
			return uint64(texture.LevelSize(mip)[i])
		})
	})
}

// quadGradients returns how the coordinates change across the quad, along x and along y.
func (c *call) quadGradients(coordinates []reg) (gradients [2][]reg) {
	for axis := range gradients {
		far, near := c.quadShuffle(coordinates, 0, c.literal(1<<axis)), c.quadShuffle(coordinates, 0, zero)
		gradients[axis] = formula{c, ir.Float}.minus(far, near)
	}
	return gradients
}

// withLookup computes four values from each thread's request to a sampler, given the level that it asks for.
func (c *call) withLookup(call textureCall, work func(t *thread, l *lookup, level float64) color, result *ir.Type) []reg {
	m, out := c.machine, each(4, func(int) reg { return c.newReg() })
	c.counted -= 8 * slowSteps
	c.native(func(t *thread) {
		texture, sampler := m.usable(t, t.regs[call.texture[0]]), m.usable(t, t.regs[call.sampler[0]])
		var values color
		if texture.buffer != nil && sampler.buffer != nil {
			l := m.lookupOf(t, &call, texture, sampler.buffer)
			values = work(t, &l, l.wantedLevel(t, &call))
		}
		for i, x := range values {
			if result.IsFloat() {
				t.regs[out[i]] = arith.Encode(result, x)
			} else {
				t.regs[out[i]] = uint64(int64(x)) & arith.Mask(result.Bits)
			}
		}
	})
	return out
}

func (m *machine) lookupOf(t *thread, call *textureCall, texture *region, sampler *buffer) lookup {
	kind := m.textureIn(t, texture).Kind
	if sampler.Sampler == nil {
		m.failf(t, `the shader uses %.80q as a sampler; give it that "kind" in the job`, sampler.Name)
	}
	l := lookup{buffer: texture.buffer, sampler: sampler.Sampler, compares: call.reference != nil, reference: t.floatAt(call.reference, 0)}
	for i := range l.at {
		l.at[i] = t.floatAt(call.coordinates, i)
	}
	for i := 0; i < kind.Axes() && !kind.IsCube(); i++ {
		l.offset[i] = t.integerAt(call.offset, i)
	}
	return l
}

func (l *lookup) wantedLevel(t *thread, call *textureCall) float64 {
	if call.gradients[0] == nil {
		return t.floatAt(call.level, 0)
	}
	var gradients [2][3]float64
	for i := range gradients {
		for axis := range l.Texture.Kind.Axes() {
			gradients[i][axis] = t.floatAt(call.gradients[i], axis)
		}
	}
	return l.levelOfDetail(gradients) + t.floatAt(call.bias, 0)
}

// gatherOffsetBits is how much of its offset a gather takes.
const gatherOffsetBits = 6

// filter samples or gathers, and returns four lanes of the given type.
func (c *call) filter(call textureCall, id intrinsic.ID, result *ir.Type) []reg {
	if id.Has(intrinsic.Derivative) {
		call.gradients = c.quadGradients(call.coordinates)
	}
	if result.IsFloat() {
		c.float(result)
	}
	return c.withLookup(call, func(t *thread, l *lookup, level float64) color {
		if id == intrinsic.Gather || id == intrinsic.GatherCmp {
			for axis, offset := range l.offset {
				l.offset[axis] = int(ir.SignExtend(uint64(offset), gatherOffsetBits))
			}
			return l.gather(t.integerAt(call.channel, 0) & 3)
		}
		lowest := math.Inf(-1)
		if call.lowest != nil {
			lowest = t.floatAt(call.lowest, 0)
		}
		sampled := l.sample(l.clampLevel(level, lowest))
		if l.compares {
			return color{sampled[0], sampled[0], sampled[0], sampled[0]}
		}
		return sampled
	}, result)
}

func (c *call) calculateLOD(call textureCall, clamped bool) []reg {
	call.gradients = c.quadGradients(call.coordinates)
	return c.withLookup(call, func(_ *thread, l *lookup, level float64) color {
		if clamped {
			return color{l.withinLevels(l.clampLevel(level, 0))}
		}
		return color{level + l.sampler.Bias}
	}, ir.Float)[:1]
}
