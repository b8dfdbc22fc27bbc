package rootsig

import (
	"math"
	"math/bits"
	"slices"
	"sort"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// visibilities is indexed by D3D12_SHADER_VISIBILITY.
var visibilities = [...]string{"all", "vertex", "hull", "domain", "geometry", "pixel", "amplification", "mesh"}

// VisibilityName returns "all" or a stage, or "" for a number that is neither.
func VisibilityName(visibility uint32) string {
	if visibility >= uint32(len(visibilities)) {
		return ""
	}
	return visibilities[visibility]
}

// visibilityOf has each stage's own visibility. Compute and ray-tracing shaders have none but "all".
var visibilityOf = [shader.NumStages]uint32{
	shader.Vertex: 1, shader.Hull: 2, shader.Domain: 3, shader.Geometry: 4, shader.Pixel: 5, shader.Amplification: 6, shader.Mesh: 7,
}

// denyFlags has, for each visibility, the root flag that shuts its stage out.
var denyFlags = [len(visibilities)]uint32{0, 0x2, 0x4, 0x8, 0x10, 0x20, 0x100, 0x200}

const (
	knownRootFlags     = 0xFFF
	firstReservedSpace = 0xFFFFFFF0
)

var samplerFields = [...]struct {
	name      string
	low, high float64
	isFloat   bool
}{
	{"filter", 0, 0x1D5, false}, {"addressU", 1, 5, false}, {"addressV", 1, 5, false}, {"addressW", 1, 5, false},
	{"mipLODBias", -16, 15.9901, true}, {"maxAnisotropy", 0, 16, false}, {"comparisonFunc", 1, 8, false}, {"borderColor", 0, 4, false},
	{"minLOD", -math.MaxFloat32, math.MaxFloat32, true}, {"maxLOD", -math.MaxFloat32, math.MaxFloat32, true},
	{"register", 0, math.MaxUint32, false}, {"space", 0, math.MaxUint32, false}, {"visibility", 0, float64(len(visibilities) - 1), false},
	{"flags", 0, 3, false},
}

// Check stops the job if the signature breaks a rule of Direct3D 12.
func (s *Signature) Check() {
	if s.Version < Version10 || s.Version > Version12 {
		s.failf("%d is not a version", s.Version)
	}
	if s.Flags&^knownRootFlags != 0 {
		s.failf("0x%x has unknown root flags", s.Flags)
	}
	for i, p := range s.Parameters {
		if p.Visibility >= uint32(len(visibilities)) {
			s.failf("parameter %d has the unknown visibility %d", i, p.Visibility)
		}
		for _, r := range p.Ranges {
			if !s.allowsFlags(p.Type, r) {
				s.failf("%s in parameter %d cannot have the flags 0x%x", r.Range, i, r.Flags)
			}
		}
		if p.Type == Table {
			s.checkTable(i, p.Ranges)
		}
	}
	for i := range s.Samplers {
		s.checkSampler(i)
	}
	for visibility := range uint32(len(visibilities)) {
		s.checkRegisters(s.visible(visibility))
	}
}

func (s *Signature) allowsFlags(t ParameterType, r Range) bool {
	known := uint32(dataFlags)
	if t == Table && r.Class == handle.Sampler {
		known = descriptorsVolatile | keepBoundsChecks
	} else if t == Table {
		known |= descriptorsVolatile | keepBoundsChecks
	}
	switch {
	case s.Version == Version10:
		return true // it writes no flags
	case r.Flags&^known != 0 || bits.OnesCount32(r.Flags&dataFlags) > 1:
		return false
	case r.Flags&descriptorsVolatile != 0:
		return r.Flags&(dataStatic|keepBoundsChecks) == 0
	}
	return true
}

func (s *Signature) checkTable(parameter int, ranges []Range) {
	var next uint64
	for _, r := range ranges {
		if (r.Class == handle.Sampler) != (ranges[0].Class == handle.Sampler) {
			s.failf("the table in parameter %d mixes samplers with other descriptors", parameter)
		}
		if r.Offset != appended {
			next = uint64(r.Offset)
		}
		if next > math.MaxUint32 || r.Count != dxil.Unbounded && next+uint64(r.Count) > 1<<32 {
			s.failf("%s runs past the end of the table in parameter %d; a range after an unbounded one needs an offset", r.Range, parameter)
		}
		next += uint64(r.Count)
		if r.Count == dxil.Unbounded {
			next = 1 << 32
		}
	}
}

func (s *Signature) checkSampler(i int) {
	for at, field := range samplerFields {
		value := float64(s.Samplers[i][at])
		if field.isFloat {
			value = float64(math.Float32frombits(s.Samplers[i][at]))
		}
		if !(value >= field.low && value <= field.high) {
			s.failf("static sampler %d cannot have %s=%g", i, field.name, value)
		}
	}
	// A filter is a bit each for mip, mag and min, all of them if it is anisotropic, and a reduction.
	const linear, anisotropic, reduction = 0x15, 0x55, 0x180
	if filter := s.Samplers[i][0] &^ reduction; filter&^linear != 0 && filter != anisotropic {
		s.failf("static sampler %d cannot have filter=%d", i, s.Samplers[i][0])
	}
	if s.Version < Version12 && s.Samplers[i][samplerFlags] != 0 {
		s.failf("the flags of static sampler %d need version 1.2", i)
	}
}

// slot is a range of registers with the parameter or sampler that provides it.
type slot struct {
	dxil.Range
	// index is that of the range in its parameter, or of the static sampler.
	parameter, index int
	isSampler        bool
}

func (x slot) owner() string {
	if x.isSampler {
		return "static sampler " + strconv.Itoa(x.index)
	}
	return "parameter " + strconv.Itoa(x.parameter)
}

// visible returns what a stage sees, sorted.
func (s *Signature) visible(visibility uint32) []slot {
	var slots []slot
	for i, p := range s.Parameters {
		for j, r := range p.Ranges {
			if p.Visibility == 0 || p.Visibility == visibility {
				slots = append(slots, slot{Range: r.Range, parameter: i, index: j})
			}
		}
	}
	for i, x := range s.Samplers {
		if x[samplerVisibility] == 0 || x[samplerVisibility] == visibility {
			register := dxil.Range{Class: handle.Sampler, Space: x[samplerSpace], First: x[samplerRegister], Count: 1}
			slots = append(slots, slot{Range: register, index: i, isSampler: true})
		}
	}
	slices.SortStableFunc(slots, func(a, b slot) int { return a.Compare(b.Range) })
	return slots
}

// covering returns the one of the sorted slots that has all of some registers, or nil.
func covering(slots []slot, registers dxil.Range) *slot {
	at := sort.Search(len(slots), func(i int) bool { return slots[i].Compare(registers) > 0 }) - 1
	if at < 0 || !slots[at].Overlaps(registers) || slots[at].Last() < registers.Last() {
		return nil
	}
	return &slots[at]
}

func (s *Signature) checkRegisters(slots []slot) {
	for i, x := range slots {
		switch {
		case !x.Fits():
			s.failf("%s has an empty range, or one that runs past the last register", x.owner())
		case x.Space >= firstReservedSpace:
			s.failf("%s in %s is in a reserved space", x.Range, x.owner())
		case i > 0 && x.Overlaps(slots[i-1].Range):
			s.failf("%s in %s overlaps %s in %s", x.Range, x.owner(), slots[i-1].Range, slots[i-1].owner())
		}
	}
}

// CheckResources stops the job unless a checked signature provides each resource of a stage.
func (s *Signature) CheckResources(stage shader.Stage, resources []*dxil.Resource) {
	visibility := visibilityOf[stage]
	slots := s.visible(visibility)
	for _, r := range resources {
		needed := r.Range
		if needed.Count == dxil.Unbounded {
			needed.Count = 1
		}
		x := covering(slots, needed)
		switch {
		case s.Flags&denyFlags[visibility] != 0:
			ir.Failf(r.Site, "the shader uses %s, but the root signature denies access to the %s stage", r, stage)
		case x == nil:
			ir.Failf(r.Site, "no range of the root signature that the %s stage sees covers %s", stage, r)
		case !x.isSampler && s.Parameters[x.parameter].Type >= RootCBV && (r.IsTyped() || r.HasCounter):
			ir.Failf(r.Site, "%s has a format or a counter, so it needs a descriptor table, "+
				"but %s of the root signature is a root descriptor", r, x.owner())
		}
	}
}
