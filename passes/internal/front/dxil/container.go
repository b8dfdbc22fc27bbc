package dxil

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/internal/verify"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// AddFromContainer gives the interface what only the other parts of a container hold:
// names and members from the reflection part, the root signature, and a library's subobjects.
// The first two get only a warning if they are damaged, since the shader is whole without them.
func AddFromContainer(c *pass.Context, input []byte) {
	parts := container.Parse(input)
	if part := container.Find(parts, "STAT"); part != nil && len(shader.Of(c.Module).Resources) > 0 {
		addNames(c, part)
	}
	if part, owned := container.Find(parts, "RDAT"), shader.Of(c.Module); part != nil && rootsig.HasOne(owned) {
		owned.AddSubobjects(dxil.ReadSubobjects(c.Module, part.Data))
	}
	if part := container.Find(parts, "RTS0"); part != nil {
		addRootSignature(c, part.Data)
	}
}

func addNames(c *pass.Context, part *container.Part) {
	var named map[shader.Register]*shader.Resource
	err := diag.Catch(func() {
		m := bitcode.ReadMetadata(container.ParseProgram(part).Bitcode, c.Module.Meter)
		defer m.Release()
		verify.Types(m)
		named = ByRegister(describeResources(m))
	})
	if err != nil && err.Class != diag.BadInput {
		panic(err)
	}
	if err != nil {
		c.Warnf(nil, "the container's reflection part cannot be read, so resources lack their names: %s", err.Message)
	}
	for _, r := range shader.Of(c.Module).Resources {
		full := named[r.Register]
		if full != nil && full.KindName() == r.KindName() {
			r.Name, r.Members, r.Type = full.Name, full.Members, full.Type
		}
	}
}

func addRootSignature(c *pass.Context, part []byte) {
	owned := shader.Of(c.Module)
	owned.RootSignature = string(part)
	signature, ok := rootsig.Parse(part)
	if !ok {
		c.Warnf(nil, "the container's root signature cannot be read, so static samplers lack their state")
		return
	}
	stage := shader.Library
	if len(owned.Entries) == 1 {
		stage = owned.Entries[0].Stage
	}
	signature.Describe(c.Module, stage)
}
