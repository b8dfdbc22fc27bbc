package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// Match is a function with the types that it has in one call.
type Match struct {
	*Function
	Result *types.Type
	// Params has one for each argument.
	Params []Param
	// T is the type that the arguments decide, or nil.
	T *types.Type
	// Scales says that a factor of mul is a scalar.
	Scales bool
}

// Param is a parameter of a Match.
type Param struct {
	// Word is as in the signature.
	Word  string
	Type  *types.Type
	IsOut bool
}

// Call is what decides the types of a function.
type Call struct {
	// Object is nil for a function, and Argument where there are no angle brackets.
	Object, Argument *types.Type
	Args             []*types.Type
	// Half is the scalar that the word half means.
	Half types.Scalar
}

// roles has the words for the arguments of textures whose type is always the same.
var roles = map[string]string{
	"bias": "float", "lod": "float", "clamp": "float", "reference": "float", "sample": "int", "level": "uint", "status": "uint",
	"sampler": "SamplerState", "comparison": "SamplerComparisonState",
}

// words returns the parameters as they are for an object, and how many of them must be given.
func (f *Function) words(object *types.Type) (words []string, required int) {
	if object == nil {
		return f.params, f.required
	}
	kind := object.Object.Handle.Kind
	for i, word := range f.params {
		switch {
		case word == "offset" && (kind.IsCube() || object.Object.Handle.Class == handle.UAV):
		case word == "offsets":
			words = append(words, "offset", "offset", "offset", "offset")
		case word == "&sizes":
			words = append(words, slices.Repeat([]string{"&uint"}, kind.SizeLanes())...)
		default:
			words = append(words, word)
		}
		if i < f.required {
			required = len(words)
		}
	}
	return words, required
}

// matcher works out T for one call.
type matcher struct {
	Call
	scalar        types.Scalar
	kind          types.Kind
	rows, columns int
}

// Match returns nil unless the arguments can decide the types. They are yet to be converted to those.
func (f *Function) Match(call Call) *Match {
	words, required := f.words(call.Object)
	if len(call.Args) < required || len(call.Args) > len(words) {
		return nil
	}
	words = words[:len(call.Args)]
	m := matcher{Call: call, kind: types.ScalarKind, rows: 4, columns: 4}
	for i, word := range words {
		if !m.infer(strings.TrimPrefix(word, "&"), call.Args[i], word[0] == '&') {
			return nil
		}
	}
	if len(words) > 0 && words[0] == "dest" {
		m.scalar = call.Args[0].Scalar
	}
	if f.Takes != (Class{}) && !f.Takes.Has(m.scalar) {
		m.scalar = f.Takes.Default
		if m.scalar == types.NoScalar {
			return nil
		}
	}
	match := &Match{Function: f, Params: make([]Param, len(words)), T: m.shaped(m.scalar)}
	for i, word := range words {
		bare := strings.TrimPrefix(word, "&")
		match.Params[i] = Param{Word: bare, Type: m.typeOf(bare, call.Args[i]), IsOut: bare != word || word == "dest"}
		if match.Params[i].Type == nil {
			return nil
		}
	}
	match.Result = m.typeOf(f.result, nil)
	if f.Form == Multiply {
		return match.asProduct(call.Args[0], call.Args[1])
	}
	return match
}

func isGeneric(word string) bool {
	return word == "T" || word == "V" || word[0] == 'S' && (len(word) == 1 || word[1] <= '4')
}

// infer lets an argument narrow the shape of T, and widen its scalar.
func (m *matcher) infer(word string, arg *types.Type, isOut bool) bool {
	followsShape := word == "T" || word == "V" || strings.HasSuffix(word, "#")
	if !followsShape && !isGeneric(word) && word != "dest" && word != "factor" {
		return true
	}
	if !arg.IsNumber() {
		return false
	}
	if (isGeneric(word) || word == "factor") && !isOut {
		m.scalar = types.Combine(cmp.Or(m.scalar, arg.Scalar), arg.Scalar)
	}
	isScalar := arg.Kind == types.ScalarKind || arg.Kind == types.EnumKind
	switch {
	case word == "dest":
		return arg.Count() == 1
	case !followsShape || isScalar:
		return true
	case m.kind != types.ScalarKind && m.kind != arg.Kind, word == "V" && arg.Kind == types.MatrixKind:
		return false
	}
	m.kind, m.rows, m.columns = arg.Kind, min(m.rows, arg.Rows), min(m.columns, arg.Columns)
	return true
}

func (m *matcher) shaped(s types.Scalar) *types.Type {
	switch m.kind {
	case types.VectorKind:
		return s.Vector(m.columns)
	case types.MatrixKind:
		return s.Matrix(m.rows, m.columns)
	}
	return s.Type()
}

// typeOf returns nil if the argument does not suit the word.
func (m *matcher) typeOf(word string, arg *types.Type) *types.Type {
	switch word {
	case "void":
		return types.Void
	case "T", "V":
		return m.shaped(m.scalar)
	case "Tt":
		if m.kind != types.MatrixKind {
			return m.scalar.Matrix(m.shaped(m.scalar).Columns, 1)
		}
		return m.scalar.Matrix(m.columns, m.rows)
	case "S", "dest", "factor":
		return m.scalar.Type()
	case "any":
		return arg
	case "struct":
		return onlyIf(arg.Kind == types.StructKind, arg)
	case "anySampler":
		return onlyIf(arg.Is(types.Sampler|types.ComparisonSampler), arg)
	case "F":
		return m.templateArgument(arg)
	}
	if isGeneric(word) {
		return types.ParseNumber("int" + word[1:]).WithScalar(m.scalar)
	}
	name, followsShape := strings.CutSuffix(cmp.Or(roles[word], word), "#")
	number := types.ParseNumber(name)
	if number == nil {
		return m.objectType(name)
	}
	if number.Scalar == types.Half {
		number = number.WithScalar(m.Half)
	}
	if followsShape {
		return m.shaped(number.Scalar)
	}
	return number
}

func onlyIf(holds bool, t *types.Type) *types.Type {
	if !holds {
		return nil
	}
	return t
}

// templateArgument is what a ByteAddressBuffer loads or stores. Without angle brackets, a store takes the type of its value.
func (m *matcher) templateArgument(stored *types.Type) *types.Type {
	switch {
	case m.Argument != nil:
		return m.Argument
	case stored == nil, stored.Scalar == types.LiteralInt && stored.Kind == types.ScalarKind:
		return types.Uint.Type()
	case stored.Scalar.IsLiteral():
		return stored.WithScalar(stored.Scalar.Concrete())
	}
	return onlyIf(!stored.HoldsObjects() && stored.Kind != types.VoidKind, stored)
}

// objectType serves the words that name an object, or depend on the one whose method this is.
func (m *matcher) objectType(word string) *types.Type {
	object := types.Objects()[word]
	if object != nil {
		return &types.Type{Kind: types.ObjectKind, Object: object}
	}
	kind := m.Object.Object.Handle.Kind
	switch word {
	case "E4":
		return m.Object.Elem.Scalar.Vector(4)
	case "coord":
		return types.Float.Lanes(kind.Coordinates())
	case "axes", "ddx", "ddy":
		return types.Float.Lanes(kind.Axes())
	case "offset":
		return types.Int.Lanes(kind.Axes())
	case "texel":
		return types.Int.Lanes(kind.Coordinates())
	case "texelAndLevel":
		return types.Int.Lanes(kind.Coordinates() + 1)
	}
	return m.Object.Elem
}

// asProduct gives mul its types. Each side is cut to the length that they share.
func (m *Match) asProduct(left, right *types.Type) *Match {
	s := m.T.Scalar
	left, right = left.WithScalar(s), right.WithScalar(s)
	inner := min(left.Columns, right.Rows)
	if right.Kind == types.VectorKind {
		inner = min(left.Columns, right.Columns)
	}
	switch {
	case left.Kind == types.ScalarKind:
		left, m.Result, m.Scales = right, right, true
	case right.Kind == types.ScalarKind:
		right, m.Result, m.Scales = left, left, true
	case left.Kind == types.VectorKind && right.Kind == types.VectorKind:
		m.Result, left, right = s.Type(), s.Vector(inner), s.Vector(inner)
	case left.Kind == types.VectorKind:
		m.Result, left, right = s.Vector(right.Columns), s.Vector(inner), s.Matrix(inner, right.Columns)
	case right.Kind == types.VectorKind:
		m.Result, left, right = s.Vector(left.Rows), s.Matrix(left.Rows, inner), s.Vector(inner)
	default:
		m.Result, left, right = s.Matrix(left.Rows, right.Columns), s.Matrix(left.Rows, inner), s.Matrix(inner, right.Columns)
	}
	m.Params[0].Type, m.Params[1].Type = left, right
	return m
}

// Describe spells the signature for a message.
func (f *Function) Describe(object *types.Type) string {
	m := matcher{Call: Call{Object: object, Half: types.Half}}
	spell := func(word string) string {
		bare := strings.TrimPrefix(word, "&")
		text := strings.NewReplacer("#", "N", "factor", "T", "dest", "inout S", "anySampler", "sampler", "Tt", "T").Replace(bare)
		if !isGeneric(bare) && text == bare && !slices.Contains([]string{"any", "struct", "F"}, bare) {
			text = m.typeOf(bare, nil).String()
		}
		if object != nil && text != bare && len(bare) > 2 && bare != "anySampler" {
			text += " " + bare
		}
		if bare != word {
			return "out " + text
		}
		return text
	}
	words, required := f.words(object)
	var list strings.Builder
	for i, word := range words {
		if i == required {
			list.WriteString("[")
		}
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(spell(word))
	}
	if required < len(words) {
		list.WriteString("]")
	}
	return spell(f.result) + " " + f.Name + "(" + list.String() + ")"
}
