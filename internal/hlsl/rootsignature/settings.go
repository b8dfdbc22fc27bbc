package rootsignature

import (
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
)

// setting is a name = value among the arguments of an element.
type setting struct {
	name    string
	initial uint32
	// names is nil for a plain number.
	names               *names
	isFloat, isRequired bool
}

// names are those of one of Direct3D's enums.
type names struct {
	prefix string
	// words count up from first, or if they areFlags are its bits in order. A - stands for a number that has no name.
	words                  string
	first                  uint32
	areFlags, takesNumbers bool
}

func (n *names) all() (list []string) {
	for word := range strings.FieldsSeq(n.words) {
		list = append(list, n.prefix+word)
	}
	return list
}

func (n *names) find(word string) (value uint32, found bool) {
	switch n {
	case nil:
		return 0, false
	case filters:
		return findFilter(word)
	}
	at := slices.Index(n.all(), word)
	if n.areFlags {
		return 1 << max(at, 0), at >= 0
	}
	return n.first + uint32(at), at >= 0
}

// findFilter knows that a filter has two bits for each of its three steps, one for anisotropy, and above those its reduction.
func findFilter(word string) (value uint32, found bool) {
	const anisotropic = 0x55
	for reduction, name := range [...]string{"", "COMPARISON_", "MINIMUM_", "MAXIMUM_"} {
		rest, hasPrefix := strings.CutPrefix(word, filters.prefix+name)
		at := slices.Index(strings.Fields(filters.words), rest)
		if hasPrefix && at >= 0 {
			steps := [...]uint32{0, 1, 4, 5, 0x10, 0x11, 0x14, 0x15, anisotropic - 1, anisotropic}[at]
			return uint32(reduction)<<7 | steps, true
		}
	}
	return 0, false
}

var (
	rootFlags       = &names{areFlags: true, words: dxil.RootFlagNames}
	descriptorFlags = &names{areFlags: true, words: "- DATA_VOLATILE DATA_STATIC_WHILE_SET_AT_EXECUTE DATA_STATIC"}
	rangeFlags      = &names{areFlags: true, words: dxil.RangeFlagNames}
	filters         = &names{prefix: "FILTER_", words: `MIN_MAG_MIP_POINT MIN_MAG_POINT_MIP_LINEAR MIN_POINT_MAG_LINEAR_MIP_POINT
		MIN_POINT_MAG_MIP_LINEAR MIN_LINEAR_MAG_MIP_POINT MIN_LINEAR_MAG_POINT_MIP_LINEAR MIN_MAG_LINEAR_MIP_POINT MIN_MAG_MIP_LINEAR
		MIN_MAG_ANISOTROPIC_MIP_POINT ANISOTROPIC`}
	addressModes = &names{prefix: "TEXTURE_ADDRESS_", first: 1, words: "WRAP MIRROR CLAMP BORDER MIRROR_ONCE"}
	comparisons  = &names{prefix: "COMPARISON_", first: 1, words: "NEVER LESS EQUAL LESS_EQUAL GREATER NOT_EQUAL GREATER_EQUAL ALWAYS"}
	borders      = &names{
		prefix: "STATIC_BORDER_COLOR_", words: "TRANSPARENT_BLACK OPAQUE_BLACK OPAQUE_WHITE OPAQUE_BLACK_UINT OPAQUE_WHITE_UINT",
	}

	space      = setting{name: "space"}
	visibility = setting{
		name: "visibility", names: &names{prefix: "SHADER_VISIBILITY_", words: "ALL VERTEX HULL DOMAIN GEOMETRY PIXEL AMPLIFICATION MESH"},
	}
	count  = setting{name: "numDescriptors", initial: 1, names: &names{words: "UNBOUNDED", first: math.MaxUint32, takesNumbers: true}}
	offset = setting{
		name: "offset", initial: math.MaxUint32,
		names: &names{words: "DESCRIPTOR_RANGE_OFFSET_APPEND", first: math.MaxUint32, takesNumbers: true},
	}
)

// samplerSettings are in the order of D3D12_STATIC_SAMPLER_DESC, which has the register before the last two.
var samplerSettings = []setting{
	{name: "filter", initial: 0x55, names: filters},
	{name: "addressU", initial: 1, names: addressModes},
	{name: "addressV", initial: 1, names: addressModes},
	{name: "addressW", initial: 1, names: addressModes},
	{name: "mipLODBias", isFloat: true},
	{name: "maxAnisotropy", initial: 16},
	{name: "comparisonFunc", initial: 4, names: comparisons},
	{name: "borderColor", initial: 2, names: borders},
	{name: "minLOD", isFloat: true},
	{name: "maxLOD", initial: math.Float32bits(math.MaxFloat32), isFloat: true},
	space, visibility,
}
