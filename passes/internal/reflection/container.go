package reflection

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/verify"
	"github.com/gpulower/gpulower/passes/internal/resource"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// AddFromContainer gives the resources of finished DXIL what only the other parts of its container hold:
// names and members from the reflection part, and static samplers from the root signature.
// A part that is damaged gets a warning, since the shader is whole without it.
func AddFromContainer(c *pass.Context, input []byte) {
	parts := container.Parse(input)
	if part := container.Find(parts, "STAT"); part != nil {
		err := diag.Catch(func() {
			m := bitcode.ReadMetadata(container.ParseProgram(part).Bitcode, c.Module.Meter)
			defer m.Release()
			verify.Types(m)
			addNames(c.Resources, resource.List(m))
		})
		if err != nil && err.Class != diag.BadInput {
			panic(err)
		} else if err != nil {
			c.Warnf(nil, "the container's reflection part cannot be read, so resources lack their names: %s", err.Message)
		}
	}
	if part := container.Find(parts, "RTS0"); part != nil {
		c.RootSignature = part.Data
		samplers, ok := rootsig.ReadSamplers(part.Data)
		if !ok {
			c.Warnf(nil, "the container's root signature cannot be read, so static samplers lack their state")
		}
		rootsig.DescribeSamplers(c.Resources, samplers, dxil.ReadShader(c.Module).Stage)
	}
}

func addNames(resources, named []report.Resource) {
	type register struct {
		class          string
		space, binding int
	}
	byRegister := map[register]*report.Resource{}
	for i := range named {
		r := &named[i]
		byRegister[register{r.Class, r.Space, r.Binding}] = r
	}
	for i := range resources {
		r := &resources[i]
		if full, found := byRegister[register{r.Class, r.Space, r.Binding}]; found && full.Kind == r.Kind {
			r.Name, r.Members, r.Type, r.HLSLType = full.Name, full.Members, full.Type, full.HLSLType
		}
	}
}
