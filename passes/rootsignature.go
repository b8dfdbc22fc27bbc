package passes

import (
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/rootsignature"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// takeRootSignature puts that of the option in place of the shader's own.
func (l *lowering) takeRootSignature() {
	m, owned := l.Module, shader.Of(l.Module)
	if l.options.RootSignature == "" {
		return
	}
	if len(owned.Entries) != 1 {
		diag.Failf(diag.Pos{}, "the option rootSignature is for one entry point, and the input has %d", len(owned.Entries))
	}
	l.meter.CheckInput(len(l.options.RootSignature))
	var part string
	err := diag.Catch(func() {
		rootsignature.AddText(m, l.options.RootSignature, l.options.HLSL.RootSignatureVersion == "1.0")
		part = rootsig.Part(m)
	})
	if err != nil && err.Class == diag.BadInput {
		diag.Raisef(diag.BadUsage, "in the option rootSignature: %s", strings.TrimPrefix(err.Message, "root signature: "))
	} else if err != nil {
		panic(err)
	}
	// DirectX's passes take the description, which they check against the shader. Any other IR has no place for it.
	if m.Triple == shader.FinishedTriple || !shader.IsDirectX(m) {
		rootsig.Replace(m, part)
	}
	if m.Triple == shader.FinishedTriple {
		rootsig.Of(m).Describe(m, owned.Entries[0].Stage)
	}
}
