package logical

import (
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// DeclarationOf returns the position at which the source declares a resource, or else that of a use. sources may be nil.
func DeclarationOf(sources *sourcemap.Sources, r *shader.Resource, use *ir.Value) diag.Pos {
	if sources == nil {
		return use.Pos
	}
	// A resource in a struct has the name of its variable in front of its own.
	variable, _, _ := strings.Cut(r.Name, ".")
	pos := sources.Declarations[variable]
	// $Globals has no declaration, and debug info has none of any cbuffer.
	if pos.Line == 0 && r.Kind == handle.CBuffer && len(r.Members) > 0 {
		pos = sources.Declarations[r.Members[0].Name]
	}
	if pos.Line == 0 {
		return use.Pos
	}
	return pos
}
