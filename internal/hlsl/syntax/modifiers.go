package syntax

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// Modifiers are the words in front of a type.
type Modifiers uint64

// The modifiers, in the order of modifierWords.
const (
	Const Modifiers = 1 << iota
	Static
	Uniform
	Extern
	Groupshared
	Volatile
	Inline
	Export
	In
	Out
	InOut
	RowMajor
	ColumnMajor
	SNorm
	UNorm
	Unsigned
	Shared
	NoInterpolation
	NoPerspective
	Centroid
	Linear
	// The rest can also be the names of variables.
	Sample
	Center
	Precise
	GloballyCoherent
	ReorderCoherent
	Point
	Line
	Triangle
	LineAdjacent
	TriangleAdjacent
	Vertices
	Indices
	Primitives
	Payload

	Interpolation = NoInterpolation | NoPerspective | Centroid | Linear | Sample
	Direction     = In | Out | InOut
)

var modifierWords = strings.Fields(`const static uniform extern groupshared volatile inline export in out inout
	row_major column_major snorm unorm unsigned shared nointerpolation noperspective centroid linear
	sample center precise globallycoherent reordercoherent point line triangle lineadj triangleadj vertices indices primitives payload`)

// IsModifier reports whether a word can stand before a type.
func IsModifier(word string) bool { return slices.Contains(modifierWords, word) }

// Words spells the modifiers.
func (m Modifiers) Words() (words []string) {
	for i, word := range modifierWords {
		if m&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return words
}

func (m Modifiers) String() string { return strings.Join(m.Words(), " ") }

// modifierAt returns the modifier that a token is, or 0.
func (p *parser) modifierAt(at int) Modifiers {
	t := p.tokens[at]
	if t.Kind != token.Identifier {
		return 0
	}
	m := p.modifierOf.Get(t.Name)
	if m >= Sample && !p.tokens[at+1].Kind.IsWord() {
		return 0
	}
	return m
}

// modifiers = { "const" | "static" | ... } .
func (p *parser) modifiers() (all Modifiers) {
	for p.modifierAt(p.at) != 0 {
		all |= p.modifierAt(p.at)
		p.next()
	}
	return all
}
