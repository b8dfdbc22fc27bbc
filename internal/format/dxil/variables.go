package dxil

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Variables describes the signatures of all entries for the module's interface.
func (s *Shader) Variables(m *ir.Module) (variables []*shader.Variable) {
	for _, entry := range s.Entries {
		for part, signature := range entry.Signatures() {
			for _, e := range signature {
				variables = append(variables, e.variable(m, entry, Side{entry.Stage, Part(part)}))
			}
		}
	}
	return variables
}

func (e *Element) variable(m *ir.Module, entry *Entry, side Side) *shader.Variable {
	v := &shader.Variable{
		Owner: entry.Function, Output: side.IsOutput(), Semantic: e.String(), BuiltIn: shader.None, Location: shader.None,
		Row: cmp.Or(e.Component.Scalar(), ir.I32), Rows: e.Rows, Signed: e.Component.IsSigned(), Interpolation: e.Interpolation.Modes(),
		PerPatch: side.IsPerPatch(), PerPrimitive: side.IsPerPrimitive(), Stream: e.Stream,
	}
	if e.Columns > 1 && e.Columns <= 4 {
		v.Row = m.VectorOf(v.Row, e.Columns)
	}
	if e.Semantic.Kind == Arbitrary || e.Semantic.Kind == Target {
		v.Location, v.Component = e.Row, max(e.Column, 0)
	} else {
		v.SystemValue = cmp.Or(e.Semantic.Name, e.Name)
	}
	return v
}
