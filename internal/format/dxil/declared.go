package dxil

import (
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// ElementOf returns the element for a variable that a source declares. Its Location plays no part.
func ElementOf(v *shader.Variable, side Side, model Model) (*Element, error) {
	modes := v.Interpolation
	words := strings.Fields(modes.String())
	if v.Row.Scalar().IsInt() {
		words = append(words, map[bool]string{true: "int", false: "uint"}[v.Signed])
	}
	if v.Rows < 1 || v.Rows > MaxRows || v.Row.Lanes() > 4 {
		return nil, fmt.Errorf("%s does not fit the %d registers of a signature", v.Semantic, MaxRows)
	}
	e, err := NewElement(strings.Join(append(words, v.Semantic), " "), Shape{v.Row.Scalar(), v.Rows, v.Row.Lanes()}, side, model)
	if err == nil && !ModuleFlag(v.Owner.Module, "dx.nativelowprec") {
		e.isNarrow = false
	}
	if err == nil {
		e.Stream = v.Stream
	}
	return e, err
}

// DeclaredSignature packs one signature that the interface has for an entry, and returns them with their variables.
func DeclaredSignature(entry *shader.Entry, part Part, model Model) (signature Signature, variables []*shader.Variable) {
	f := entry.Function
	side := Side{entry.Stage, part}
	for _, v := range shader.Of(f.Module).Variables {
		if v.Owner != f || PartOf(v) != part || !side.Exists() {
			continue
		}
		e, err := ElementOf(v, side, model)
		if err != nil {
			ir.Failf(&f.Value, "%v", err)
		}
		signature, variables = append(signature, e), append(variables, v)
	}
	if err := signature.Pack(side); err != nil {
		ir.Failf(&f.Value, "%v", err)
	}
	return signature, variables
}

// DeclaredResource describes a resource of the interface, given a handle of it.
func DeclaredResource(record *shader.Resource, h *ir.Value) *Resource {
	t, _ := handle.Describe(h.Type)
	t.Kind, t.Coherent, t.Norm = record.Kind, record.IsCoherent, record.Type.Norm
	r := &Resource{Name: record.Name, Type: t, Site: h, InHeap: record.Role == shader.Heap}
	r.Range = Range{record.Class, uint32(record.Register.Space), uint32(record.Register.Index), uint32(record.Count)}
	switch {
	case t.Kind == handle.TBuffer:
		r.Component, r.Lanes = U32, 4
	case !t.Kind.IsTyped():
		r.Size = record.Size
	case t.Elem.Scalar().Bits == 64:
		// No format has 64-bit channels, so they are stored as pairs of words.
		r.Component, r.Lanes = U32, t.Elem.Lanes()
	default:
		r.Component, r.Lanes = ComponentOf(t.Elem.Scalar(), t.Signed).Normalized(t.Norm), t.Elem.Lanes()
	}
	return r
}
