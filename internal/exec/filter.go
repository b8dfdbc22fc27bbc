package exec

import (
	"cmp"
	"math"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
)

// lookup is one thread's request to a sampler, with Direct3D's meaning.
type lookup struct {
	*buffer
	sampler *job.Sampler
	// at has the coordinates, then the layer.
	at     [4]float64
	offset [3]int
	// compares says that each texel becomes 1 if reference passes the sampler's test against it, and else 0.
	compares  bool
	reference float64
}

type color [4]float64

// levelOfDetail returns log2 of how many texels a step of one pixel crosses.
func (l *lookup) levelOfDetail(gradients [2][3]float64) float64 {
	longest := 0.0
	for _, gradient := range gradients {
		if l.Texture.Kind.IsCube() {
			gradient = faceGradient([3]float64(l.at[:3]), gradient)
		}
		sum := 0.0
		for axis, size := range l.Texture.Size {
			sum += gradient[axis] * float64(size) * gradient[axis] * float64(size)
		}
		longest = max(longest, sum)
	}
	return math.Log2(longest) / 2
}

// clampLevel applies the sampler's bias and range, and the shader's lowest level.
func (l *lookup) clampLevel(level, lowest float64) float64 {
	return arith.MaxNum(arith.MaxNum(arith.MinNum(level+l.sampler.Bias, l.sampler.MaxLOD), l.sampler.MinLOD), lowest)
}

func (l *lookup) withinLevels(level float64) float64 {
	return min(max(level, 0), float64(l.Texture.Mips-1))
}

func (l *lookup) sample(level float64) color {
	linear := l.sampler.MagLinear
	if level > 0 {
		linear = l.sampler.MinLinear
	}
	mip := int(math.Ceil(l.withinLevels(level) - 0.5))
	first, weights, layer := l.footprint(mip, linear)
	var sum color
	for corner := range 8 {
		texel, weight := first, 1.0
		for axis := range texel {
			if corner>>axis&1 != 0 {
				texel[axis]++
				weight *= weights[axis]
			} else {
				weight *= 1 - weights[axis]
			}
		}
		if weight == 0 {
			continue
		}
		for channel, x := range l.fetch(texel, layer, mip, 0) {
			sum[channel] += weight * x
		}
	}
	return sum
}

// gather returns one channel of the four texels that a linear filter would blend, in Direct3D's order.
func (l *lookup) gather(channel int) (gathered color) {
	first, _, layer := l.footprint(0, true)
	for i, step := range [...][2]int{{0, 1}, {1, 1}, {1, 0}, {0, 0}} {
		gathered[i] = l.fetch([3]int{first[0] + step[0], first[1] + step[1]}, layer, 0, channel)[channel]
	}
	return gathered
}

// footprint returns the first texel that a filter reads, and the weight of the next along each axis.
func (l *lookup) footprint(mip int, linear bool) (first [3]int, weights [3]float64, layer int) {
	const farthest, fractionSteps = 1 << 30, 256
	kind, at, layers := l.Texture.Kind, [3]float64(l.at[:3]), l.Texture.Layers
	axes := kind.Axes()
	if kind.IsCube() {
		layers /= 6
	}
	if kind.IsArray() {
		layer = int(min(arith.MaxNum(math.RoundToEven(l.at[axes]), 0), float64(layers-1)))
	}
	if kind.IsCube() {
		face, onFace := toFace(at)
		layer, at, axes = 6*layer+face, onFace, 2
	}
	size := l.Texture.LevelSize(mip)
	for axis := range axes {
		x := min(arith.MaxNum(at[axis]*float64(size[axis]), -farthest), farthest)
		if linear {
			// Direct3D snaps the place to eight bits of fraction.
			x = math.RoundToEven((x-0.5)*fractionSteps) / fractionSteps
			weights[axis] = x - math.Floor(x)
		}
		first[axis] = int(math.Floor(x)) + l.offset[axis]
	}
	return first, weights, layer
}

// fetch reads a texel that may lie outside the texture. compared is the channel of a comparison.
func (l *lookup) fetch(texel [3]int, layer, mip, compared int) (c color) {
	size, inside := l.Texture.LevelSize(mip), true
	if l.Texture.Kind.IsCube() {
		texel, layer = acrossEdge(texel, layer, size[0])
	} else {
		for axis := range l.Texture.Kind.Axes() {
			texel[axis] = wrap(l.sampler.Address, texel[axis], size[axis])
			inside = inside && texel[axis] >= 0 && texel[axis] < size[axis]
		}
	}
	if inside {
		c = l.color(texelIndex(l.Texture, texel, layer, mip, 0))
	}
	if l.compares {
		c[compared] = float64(l.sampler.Compare >> (cmp.Compare(l.reference, c[compared]) + 1) & 1)
	}
	return c
}

func wrap(mode job.Wrapping, x, size int) int {
	switch mode {
	case job.Repeat:
		return (x%size + size) % size
	case job.Mirror:
		x = wrap(job.Repeat, x, 2*size)
		return min(x, 2*size-1-x)
	case job.MirrorOnce:
		return min(max(x, -1-x), size-1)
	case job.Clamp:
		return min(max(x, 0), size-1)
	}
	return x
}

// texelIndex returns the place of a sample in the data, or -1 if there is no such sample.
func texelIndex(t *job.Texture, texel [3]int, layer, mip, sample int) int {
	if uint(mip) >= uint(t.Mips) || uint(layer) >= uint(t.Layers) || uint(sample) >= uint(t.Samples) {
		return -1
	}
	index, size := layer, t.LevelSize(mip)
	for axis := 2; axis >= 0; axis-- {
		if uint(texel[axis]) >= uint(size[axis]) {
			return -1
		}
		index = index*size[axis] + texel[axis]
	}
	return t.LevelStart(mip) + index*t.Samples + sample
}

// color returns the channels of a texel as numbers. Those that the format lacks are 0, 0, 0, 1.
func (b *buffer) color(index int) color {
	c := color{3: 1}
	for channel := range b.Channels {
		word := job.Word(b.data[index*b.texelSize()+channel*b.Format.Size:][:b.Format.Size])
		switch {
		case b.Format.Float != nil:
			c[channel] = arith.Decode(b.Format.Float, word)
		case b.Format.Signed:
			c[channel] = float64(ir.SignExtend(word, 8*b.Format.Size))
		default:
			c[channel] = float64(word)
		}
	}
	return c
}

// cubeFaces gives, for +X, -X, +Y, -Y, +Z and -Z, the directions of u, of v and of the face's centre.
var cubeFaces = [6][3][3]float64{
	{{0, 0, -1}, {0, -1, 0}, {1, 0, 0}}, {{0, 0, 1}, {0, -1, 0}, {-1, 0, 0}},
	{{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}, {{1, 0, 0}, {0, 0, -1}, {0, -1, 0}},
	{{1, 0, 0}, {0, -1, 0}, {0, 0, 1}}, {{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}},
}

// inFaceAxes returns a vector along u, v and the centre of a face.
func inFaceAxes(face int, v [3]float64) (turned [3]float64) {
	for i, axis := range cubeFaces[face] {
		turned[i] = axis[0]*v[0] + axis[1]*v[1] + axis[2]*v[2]
	}
	return turned
}

// toFace returns the face that a direction points at, and the place on it from 0 to 1. In a tie, z goes before y before x.
func toFace(direction [3]float64) (face int, at [3]float64) {
	for other := range cubeFaces {
		if inFaceAxes(other, direction)[2] >= inFaceAxes(face, direction)[2] {
			face = other
		}
	}
	v := inFaceAxes(face, direction)
	return face, [3]float64{(v[0]/v[2] + 1) / 2, (v[1]/v[2] + 1) / 2}
}

// faceGradient is the derivative of toFace.
func faceGradient(direction, gradient [3]float64) [3]float64 {
	face, _ := toFace(direction)
	v, d := inFaceAxes(face, direction), inFaceAxes(face, gradient)
	return [3]float64{(d[0]*v[2] - v[0]*d[2]) / (2 * v[2] * v[2]), (d[1]*v[2] - v[1]*d[2]) / (2 * v[2] * v[2])}
}

// acrossEdge moves a texel that lies outside its face to the face beside it.
func acrossEdge(texel [3]int, layer, size int) ([3]int, int) {
	u, v := float64(2*texel[0]+1)/float64(size)-1, float64(2*texel[1]+1)/float64(size)-1
	var direction [3]float64
	for i, axes := 0, cubeFaces[layer%6]; i < len(direction); i++ {
		direction[i] = u*axes[0][i] + v*axes[1][i] + axes[2][i]
	}
	face, at := toFace(direction)
	return [3]int{wrap(job.Clamp, int(at[0]*float64(size)), size), wrap(job.Clamp, int(at[1]*float64(size)), size)}, layer - layer%6 + face
}
