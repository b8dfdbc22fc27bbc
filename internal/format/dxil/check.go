package dxil

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// Check refuses what ReadShader took from metadata that no container can describe.
func (s *Shader) Check() {
	for _, r := range s.Resources {
		if r.Type.Kind == handle.Invalid || r.Component > F64 {
			diag.Failf(diag.Pos{}, "the resource %q in !dx.resources is of a kind that cannot be written", r.Name)
		}
	}
	for _, entry := range s.Entries {
		if entry.Function.IsDeclaration() {
			ir.Failf(&entry.Function.Value, "the entry point has no body")
		}
		for _, e := range slices.Concat(entry.Inputs, entry.Outputs) {
			isPlaced := e.Row >= 0 && e.Row+e.Rows <= MaxRows && e.Column >= 0 && e.Column+e.Columns <= 4
			if e.Scalar == nil || e.Component > F64 || e.Rows < 1 || e.Rows > MaxRows || e.Columns < 1 || e.Columns > 4 || !isPlaced && e.Row != -1 {
				diag.Failf(diag.Pos{}, "the element %s of the signature in !dx.entryPoints is malformed", e)
			}
		}
	}
}
