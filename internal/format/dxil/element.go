package dxil

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// Shape is the rows and columns of scalars that an input or output holds.
type Shape struct {
	Scalar        *ir.Type
	Rows, Columns int
}

// Element is one input or output.
type Element struct {
	Shape
	Semantic *Semantic
	// Name is the semantic without its Index. Each row takes the next index.
	Name          string
	Index         int
	Component     Component
	Interpolation Interpolation
	// Row and Column place it in the registers. They are -1 if it has none.
	Row, Column int
	// Used has a bit for each of its columns that the shader reads or writes.
	Used uint8
	// Stream is that of a geometry shader's output. Each has registers of its own.
	Stream int
	role   role
	// isNarrow says that its scalars are native ones of 16 bits, which share no register with others.
	isNarrow bool
}

func (e *Element) String() string { return e.Name + strconv.Itoa(e.Index) }

// NewElement reads a declaration such as "noperspective float4x4 TEXCOORD1", of
// which only the last word is needed, for a value of the given shape.
func NewElement(declaration string, shape Shape, side Side, model Model) (*Element, error) {
	words := strings.FieldsFunc(declaration, func(r rune) bool { return r == ' ' || r == ':' })
	if len(words) == 0 {
		return nil, errors.New("it has no semantic")
	}
	e := &Element{Shape: shape, Row: -1, Column: -1, isNarrow: shape.Scalar.Bits == 16}
	err := e.setSemantic(words[len(words)-1], side, model)
	if err != nil {
		return nil, err
	}
	modes, signed := words[:len(words)-1], e.Semantic.needs != "uint1"
	if last := len(modes) - 1; last >= 0 && !slices.Contains(modeWords[:], modes[last]) {
		err := e.setType(modes[last])
		if err != nil {
			return nil, err
		}
		signed = signed && strings.HasPrefix(modes[last], "int")
		modes = modes[:last]
	}
	e.Component = ComponentOf(e.Scalar, signed)
	if e.Component == NoComponent || e.Scalar.Bits > 32 {
		return nil, fmt.Errorf("a signature cannot hold %s", e.Scalar)
	}
	err = e.setInterpolation(modes, side)
	if err != nil {
		return nil, err
	}
	return e, e.checkSystemValue()
}

// IsSemantic reports whether text is an HLSL identifier.
func IsSemantic(text string) bool {
	return !ir.NeedsQuotes(text) && !strings.ContainsAny(text, ".-$")
}

func (e *Element) setSemantic(text string, side Side, model Model) error {
	e.Name, e.Semantic = strings.TrimRight(text, "0123456789"), &semantics[0]
	index, err := strconv.ParseUint("0"+text[len(e.Name):], 10, 31)
	if !IsSemantic(text) || len(e.Name) > 64 || err != nil {
		return errors.New("a semantic is an identifier of at most 64 characters, and then perhaps an index")
	}
	e.Index = int(index)
	if strings.HasPrefix(strings.ToUpper(e.Name), "SV_") {
		var names []string
		for i := range semantics {
			names = append(names, semantics[i].Name)
			if strings.EqualFold(semantics[i].Name, e.Name) {
				e.Semantic = &semantics[i]
			}
		}
		if e.Semantic.Kind == Arbitrary {
			return fmt.Errorf("%s is not a supported system value%s", e.Name, diag.Suggest(e.Name, names[1:]))
		}
	}
	e.role = e.Semantic.roles[side.column()]
	switch {
	case e.role == forbidden:
		return fmt.Errorf("%s cannot be a %s", e.Name, side)
	case model < e.Semantic.model:
		return fmt.Errorf("%s needs shader model %s, not %s", e.Name, e.Semantic.model, model)
	case e.role == arbitrary:
		e.Semantic = &semantics[0]
	default:
		e.Name = e.Semantic.Name
	}
	return nil
}

// setType reads an HLSL type. The IR lacks the sign of an integer, and has a matrix as a flat array.
func (e *Element) setType(word string) error {
	base, rows, columns := word, 0, 1
	isDimension := func(at int) bool { return at > 0 && word[at] >= '1' && word[at] <= '4' }
	if n := len(word); isDimension(n-3) && word[n-2] == 'x' && isDimension(n-1) {
		base, rows, columns = word[:n-3], int(word[n-3]-'0'), int(word[n-1]-'0')
	} else if isDimension(n - 1) {
		base = word[:n-1]
		if lanes := int(word[n-1] - '0'); lanes != e.Columns {
			return fmt.Errorf("the value has %d lanes, not %d", e.Columns, lanes)
		}
	}
	isFloat := slices.Contains([]string{"float", "half", "float16_t"}, base)
	switch {
	case !isFloat && !slices.Contains([]string{"int", "uint", "bool", "int16_t", "uint16_t"}, base):
		return fmt.Errorf("%q is neither a type nor an interpolation mode%s", word, diag.Suggest(word, modeWords[:]))
	case isFloat != e.Scalar.IsFloat():
		return fmt.Errorf("the value holds %s, not %s", e.Scalar, base)
	case rows > 0 && e.Rows*e.Columns%(rows*columns) != 0:
		return fmt.Errorf("the value has %d scalars, which do not make a %s", e.Rows*e.Columns, word)
	case rows > 0:
		// Matrices are column-major: each column of one takes a register.
		e.Rows, e.Columns = e.Rows*e.Columns/rows, rows
	}
	return nil
}

var modeWords = [...]string{"nointerpolation", "linear", "centroid", "noperspective", "sample"}

func (e *Element) setInterpolation(words []string, side Side) error {
	for _, word := range words {
		if !slices.Contains(modeWords[:], word) {
			return fmt.Errorf("%q is not an interpolation mode%s", word, diag.Suggest(word, modeWords[:]))
		}
	}
	has := func(word string) bool { return slices.Contains(words, word) }
	switch {
	case !side.IsInterpolated():
		return nil
	case has("nointerpolation") && (len(words) > 1 || e.Semantic.Kind == Position):
		return errors.New("nointerpolation goes with no other mode, and not with SV_Position")
	case e.Scalar.IsInt() && len(words) > 0 && !has("nointerpolation"):
		return errors.New("an integer cannot be interpolated")
	case e.Scalar.IsInt() || has("nointerpolation") || side.IsPerPrimitive():
		e.Interpolation = constant
		return nil
	}
	inScreenSpace := has("noperspective") || e.Semantic.Kind == Position
	switch {
	case has("sample"):
		e.Interpolation = perSample + Interpolation(bit(inScreenSpace))
	case inScreenSpace:
		e.Interpolation = noPerspective + Interpolation(bit(has("centroid")))
	default:
		e.Interpolation = linear + Interpolation(bit(has("centroid")))
	}
	return nil
}

func (e *Element) checkSystemValue() error {
	needs, has := e.Semantic.needs, "uint"
	if e.Scalar.IsFloat() {
		has = "float"
	}
	switch {
	case !strings.HasPrefix(has+strconv.Itoa(e.Columns), needs):
		return fmt.Errorf("%s must be a %s", e.Name, strings.TrimSuffix(needs, "1"))
	case e.role == arbitrary || e.role == clipCull || e.role == tessFactor:
	case e.Rows > 1:
		return fmt.Errorf("%s cannot be an array or matrix", e.Name)
	case e.role == target && e.Index > 7:
		return errors.New("the last render target is SV_Target7")
	case e.Semantic.Kind == Barycentrics && e.Index <= 1:
	case e.role != target && e.Index > 0:
		return fmt.Errorf("%s takes no index", e.Name)
	}
	return nil
}

// Indices returns the semantic index of each row.
func (e *Element) Indices() []int {
	indices := make([]int, e.Rows)
	for i := range indices {
		indices[i] = e.Index + i
	}
	return indices
}

// IsDepth reports whether e is one of the depth outputs.
func (e *Element) IsDepth() bool {
	return e.Semantic.Kind >= Depth && e.Semantic.Kind <= DepthGreaterEqual
}
