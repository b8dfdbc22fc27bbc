package job

import (
	"encoding/json"
	"math"
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
)

// Texture is the shape of a texture's data: its levels in order, each with its
// layers or faces, slices, rows and texels, and in each texel its samples.
type Texture struct {
	Kind handle.Kind
	// Size is the width, height and depth of the first level.
	Size [3]int
	// Layers counts the faces of cubes too.
	Layers, Mips, Samples int
}

// LevelSize returns the width, height and depth of a level.
func (t *Texture) LevelSize(level int) (size [3]int) {
	for axis := range size {
		size[axis] = max(t.Size[axis]>>level, 1)
	}
	return size
}

// LevelStart counts the samples before a level.
func (t *Texture) LevelStart(level int) (samples int) {
	for earlier := range level {
		size := t.LevelSize(earlier)
		samples += size[0] * size[1] * size[2] * t.Layers * t.Samples
	}
	return samples
}

func (r *reader) texture(n *node, kind handle.Kind, res *Resource) {
	const longestSide, facesOfCube = 1 << 14, 6
	t := &Texture{Kind: kind, Size: [3]int{1, 1, 1}, Layers: 1, Samples: max(int(n.get("samples").between(1, 32)), 1)}
	sizes := n.need("size").list()
	if len(sizes) != kind.SizeLanes() {
		n.get("size").failf(`the "size" of a %s has %d numbers, not %d`, n.get("kind").text(), kind.SizeLanes(), len(sizes))
	}
	for i, size := range sizes {
		if kind.IsArray() && i == len(sizes)-1 {
			t.Layers = int(size.between(1, longestSide))
		} else {
			t.Size[i] = int(size.between(1, longestSide))
		}
	}
	if kind.IsCube() {
		t.Layers *= facesOfCube
		if t.Size[0] != t.Size[1] {
			n.get("size").mustBe("square for a cube")
		}
	}
	t.Mips = max(int(n.get("mips").between(1, uint32(bits.Len(uint(slices.Max(t.Size[:])))))), 1)
	res.Texture, res.Channels = t, int(n.need("channels").between(1, 4))
	needed := t.LevelStart(t.Mips) * res.Channels * res.Format.Size
	if n.get("data") == nil && n.get("count") == nil {
		r.reserve(n, needed)
		res.Data = [][]byte{make([]byte, needed)}
	}
	for _, data := range res.Data {
		if len(data) != needed {
			n.failf("the texture %.80q has %d bytes of data, but its size and levels need %d", res.Name, len(data), needed)
		}
	}
}

// Sampler is the state of a sampler. It takes the nearest level, and its border is transparent black.
type Sampler struct {
	MinLinear, MagLinear bool
	Address              Wrapping
	// Compare has a bit for each of less, equal and greater that passes.
	Compare              int
	MinLOD, MaxLOD, Bias float64
}

// Wrapping says what lies outside a texture.
type Wrapping uint8

// The address modes.
const (
	Repeat Wrapping = iota
	Mirror
	Clamp
	Border
	MirrorOnce
)

func (n *node) sampler() *Sampler {
	s := &Sampler{MaxLOD: math.MaxFloat32}
	if n == nil {
		return s
	}
	n.object("minFilter", "magFilter", "address", "compare", "minLOD", "maxLOD", "bias")
	choose := func(key string, names ...string) int {
		if n.get(key) == nil {
			return 0
		}
		return n.get(key).choice(key, names)
	}
	s.MinLinear, s.MagLinear = choose("minFilter", "nearest", "linear") == 1, choose("magFilter", "nearest", "linear") == 1
	s.Address = Wrapping(choose("address", "repeat", "mirror", "clamp", "border", "mirroronce"))
	s.Compare = choose("compare", "never", "less", "equal", "lessEqual", "greater", "notEqual", "greaterEqual", "always")
	s.MinLOD, s.MaxLOD, s.Bias = n.get("minLOD").real(0), n.get("maxLOD").real(s.MaxLOD), n.get("bias").real(0)
	return s
}

func (n *node) real(fallback float64) float64 {
	if n == nil {
		return fallback
	}
	text, _ := n.token.(json.Number)
	x, err := text.Float64()
	if err != nil {
		n.mustBe("a number")
	}
	return x
}
