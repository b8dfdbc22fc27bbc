// Package rootsig reads a root signature from clang's metadata or the RTS0 part, checks it against
// Direct3D's rules and a shader's resources, writes that part, and makes bindings from it.
package rootsig

import (
	"math"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// The versions of the format.
const (
	Version10 = 1 + iota
	Version11
	Version12
)

// Signature is one root signature.
type Signature struct {
	// Entry is the function that it belongs to.
	Entry      *ir.Function
	Version    uint32
	Flags      uint32
	Parameters []Parameter
	Samplers   []StaticSampler
}

// ParameterType is numbered as D3D12_ROOT_PARAMETER_TYPE.
type ParameterType uint32

// The types of parameter.
const (
	Table ParameterType = iota
	Constants
	RootCBV
	RootSRV
	RootUAV
)

// Parameter is a root parameter. All but a table have exactly one range.
type Parameter struct {
	Type       ParameterType
	Visibility uint32
	Ranges     []Range
	// Words counts the values of Constants.
	Words uint32
}

// Range is the registers of a parameter or of one part of a table.
type Range struct {
	dxil.Range
	Flags uint32
	// Offset is its place in a table, or appended.
	Offset uint32
	// start is where that puts it. Only Parse sets it.
	start int
}

// Start counts the descriptors in front of a range in its table.
func (r Range) Start() int { return r.start }

// Length is the Count as a resource has it.
func (r Range) Length() int {
	if r.Count == dxil.Unbounded {
		return shader.Unbounded
	}
	return int(r.Count)
}

const appended = math.MaxUint32

// StaticSampler has the fields of D3D12_STATIC_SAMPLER_DESC1, with floats as their bits.
type StaticSampler [len(samplerFields)]uint32

// The fields of a StaticSampler that code names.
const (
	samplerRegister = 10 + iota
	samplerSpace
	samplerVisibility
	samplerFlags
)

// The flags of ranges and root descriptors.
const (
	descriptorsVolatile = 1 << iota
	dataVolatile
	dataStaticWhileSet
	dataStatic
	keepBoundsChecks = 1 << 16

	dataFlags = dataVolatile | dataStaticWhileSet | dataStatic
)

func (s *Signature) failf(format string, args ...any) {
	ir.Failf(&s.Entry.Value, "root signature: "+format, args...)
}
