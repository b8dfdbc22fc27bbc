package directx

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/directx/rootsig"
)

// hasOperations reports whether dxil-op-lower has run on the module, perhaps in an earlier call.
func hasOperations(m *ir.Module) bool {
	return m.Triple == shader.FinishedTriple ||
		slices.ContainsFunc(m.Functions(), func(f *ir.Function) bool { return strings.HasPrefix(f.Name, "dx.op.") && f.HasUses() })
}

// resume reads the description back from the metadata of a module that was printed after dxil-op-lower.
func resume(m *ir.Module) description {
	s := description{Shader: *dxil.ReadShader(m), rootSignatures: rootsig.Read(m), isKept: true, isLowered: true}
	switch {
	case len(s.Entries) == 0:
		diag.Failf(diag.Pos{}, "the module has DXIL operations but no !dx.entryPoints, so its bindings are gone; run dxil-translate-metadata before dxil-op-lower")
	case s.Stage != shader.Compute && s.Stage != shader.Vertex && s.Stage != shader.Pixel || len(s.Entries) > 1 || s.Model > dxil.NewestModel:
		diag.Failf(diag.Pos{}, "a library, or a shader of another stage than compute, vertex or pixel, cannot go on from its DXIL operations")
	}
	s.Check()
	// ReadShader gives a texel of 64 bits as the words that a device sees.
	for _, r := range s.Resources {
		if r.IsTyped() && r.Declared != nil && r.Declared.Kind == ir.StructKind && len(r.Declared.Fields) > 0 && r.Declared.Fields[0].Scalar().Bits == 64 {
			r.Type.Elem, r.Lanes = r.Declared.Fields[0], r.Declared.Fields[0].Lanes()
		}
	}
	s.intended = make([]*dxil.Op, m.NumConstants())
	traceInputs(s.Entries[0])
	return s
}

// Resumed is the pipeline for the text of finished DXIL, which lacks only its container.
var Resumed = pass.Target{
	Name:    "dxil",
	Matches: func(m *ir.Module) bool { return m.Triple == shader.FinishedTriple },
	Passes:  []string{"dxil-check"},
	Format:  "dxil",
	Finish:  Target.Finish,
	Write:   writeContainer,
}
