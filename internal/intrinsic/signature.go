package intrinsic

import (
	"iter"
	"strings"
)

// A signature is a word for the result and then one for each parameter, as in "lane F F".
// "|" separates the forms that different targets or versions of LLVM use.
// A row without a signature is checked by the code that uses it.

// Word is one type of a signature.
type Word string

// The overload is the one scalar or vector type that a call is made for.
const (
	Floats  Word = "F"
	Ints    Word = "I"
	Numbers Word = "N"
	// Anything may also be an aggregate or a pointer.
	Anything Word = "T"
)

// These follow the overload.
const (
	// Lane is its scalar type.
	Lane Word = "lane"
	// The others have as many lanes as it has.
	BoolLanes   Word = "bools"
	IntLanes    Word = "ints"
	WordLanes   Word = "words"
	FloatLanes  Word = "floats"
	DoubleLanes Word = "doubles"
)

// These stand alone.
const (
	Void   Word = "void"
	Bool   Word = "i1"
	I32    Word = "i32"
	Float  Word = "float"
	Float2 Word = "float2"
	Float3 Word = "float3"
	// Int is an integer of any width, and IntVector and Vector are a scalar or vector of any size.
	Int       Word = "int"
	IntVector Word = "ivec"
	Vector    Word = "vec"
	Pointer   Word = "ptr"
	Handle    Word = "handle"
	Struct    Word = "struct"
	Token     Word = "token"
	Value     Word = "any"
)

// The operands of a texture operation are named for their role.
const (
	Image   Word = "texture"
	Sampler Word = "sampler"
	// Coordinate is floats and Texel is integers. The layer of an array is their last lane.
	Coordinate Word = "coord"
	Texel      Word = "texel"
	// Offset is in texels, and has no lane for the layer. A cube ignores it.
	Offset    Word = "offset"
	Bias      Word = "bias"
	LOD       Word = "lod"
	MinLOD    Word = "clamp"
	Reference Word = "reference"
	GradientX Word = "ddx"
	GradientY Word = "ddy"
	// Level, SampleIndex and Component are integers.
	Level       Word = "level"
	SampleIndex Word = "sample"
	Component   Word = "component"
)

// Signature is one form of an intrinsic.
type Signature string

// Signatures yields the forms of the intrinsic.
func (id ID) Signatures() iter.Seq[Signature] {
	return func(yield func(Signature) bool) {
		for form := range strings.SplitSeq(table[id].forms, " | ") {
			if form == "" || !yield(Signature(form)) {
				return
			}
		}
	}
}

// NumParams counts the parameters.
func (s Signature) NumParams() int { return strings.Count(string(s), " ") }

// AppendWords appends the result's word, and then those of the parameters.
func (s Signature) AppendWords(words []Word) []Word {
	for word := range strings.SplitSeq(string(s), " ") {
		words = append(words, Word(word))
	}
	return words
}

// IsOverloaded reports whether the intrinsic has more than one type.
func (id ID) IsOverloaded() bool {
	for word := range strings.FieldsSeq(table[id].forms) {
		if w := Word(word); w != Void && w != Bool && w != I32 && w != Float && w != Float2 && w != Token {
			return true
		}
	}
	return false
}
