package dxil

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// CheckStage refuses a profile that ReadShader did not know, so that the module does not pass for a library.
func (s *Shader) CheckStage() {
	if s.unknownProfile != "" {
		diag.Failf(diag.Pos{}, "!dx.shaderModel names the unknown profile %.40q", s.unknownProfile)
	}
}

// Check refuses what ReadShader took from metadata that no container can describe.
func (s *Shader) Check() {
	for _, r := range s.Resources {
		if r.Type.Kind == handle.Invalid || r.Component > lastNormalized {
			diag.Failf(diag.Pos{}, "the resource %q in !dx.resources is of a kind that cannot be written", r.Name)
		}
	}
	for _, entry := range s.Entries {
		if entry.Function.IsDeclaration() {
			ir.Failf(&entry.Function.Value, "the entry point has no body")
		}
		for _, e := range slices.Concat(entry.Inputs, entry.Outputs, entry.Extras) {
			if !e.isWellFormed() {
				diag.Failf(diag.Pos{}, "the element %s of the signature in !dx.entryPoints is malformed", e)
			}
		}
	}
}

func (e *Element) isWellFormed() bool {
	switch {
	case e.Scalar == nil || e.Component > F64 || !e.FitsSignature():
		return false
	case e.Row == -1:
		return true
	}
	return e.Row >= 0 && e.Row+e.Rows <= MaxRows && e.Column >= 0 && e.Column+e.Columns <= 4
}

// FitsSignature reports whether the shape is not empty, and no larger than all registers together.
func (s Shape) FitsSignature() bool {
	return s.Rows >= 1 && s.Rows <= MaxRows && s.Columns >= 1 && s.Columns <= 4
}
