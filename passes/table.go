package passes

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/internal/verify"
	"github.com/gpulower/gpulower/passes/internal/back/directx"
	"github.com/gpulower/gpulower/passes/internal/back/directx/legalize"
	"github.com/gpulower/gpulower/passes/internal/back/intel"
	"github.com/gpulower/gpulower/passes/internal/back/opencl"
	"github.com/gpulower/gpulower/passes/internal/back/vulkan"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl"
	"github.com/gpulower/gpulower/passes/internal/front/clang"
	"github.com/gpulower/gpulower/passes/internal/front/dxil/raise"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
	"github.com/gpulower/gpulower/passes/internal/resource"
	"github.com/gpulower/gpulower/passes/internal/structure"
)

// table holds every pass. Each package keeps its rows beside their code.
var table = slices.Concat(
	[]pass.Pass{{
		Name: "verify", Description: "Check the module and change nothing",
		KeepsBlocks: true, Run: func(c *pass.Context) { verify.Module(c.Module) },
	}},
	clang.Passes, generic.Passes, resource.Passes, legalize.Passes, directx.Passes, raise.Passes, structure.Passes, logical.Passes,
	vulkan.Passes, wgsl.Passes, opencl.Passes, intel.Passes,
)

// targets are tried in order.
var targets = slices.Concat(
	[]*pass.Target{&directx.Target, &vulkan.Target, &intel.Target, &opencl.Target, &wgsl.Target},
	converting(vulkan.FromRaised), converting(wgsl.FromRaised), []*pass.Target{&directx.Resumed}, fromSource(),
)

const sourceInput = "hlsl"

func isDeclared(m *ir.Module) bool { return shader.Of(m).Rules.InterfaceIsDeclared }

// fromSource returns the pipelines for the IR of HLSL source.
func fromSource() (list []*pass.Target) {
	add := func(target pass.Target, passes ...[]string) {
		target.Name, target.Input, target.Matches = "hlsl-to-"+target.Format, sourceInput, isDeclared
		target.Passes = slices.Concat(append([][]string{resource.FromSource}, passes...)...)
		list = append(list, &target)
	}
	add(directx.Target, directx.FromDeclared)
	add(vulkan.FromRaised, raise.FromDeclared, []string{"expand-matrix-products"}, vulkan.FromRaised.Passes)
	add(wgsl.FromRaised, raise.FromDeclared, wgsl.FromRaised.Passes)
	return list
}

// converting returns the pipelines that take finished DXIL, and clang's DirectX IR by way of DXIL, to a target for raised IR.
func converting(fromRaised pass.Target) []*pass.Target {
	fromDXIL, fromClang := fromRaised, fromRaised
	fromDXIL.Name, fromDXIL.Passes = "dxil-to-"+fromRaised.Format, slices.Concat(raise.Pipeline, fromRaised.Passes)
	fromDXIL.Matches = func(m *ir.Module) bool { return m.Triple == shader.FinishedTriple }
	fromClang.Name, fromClang.Passes = "directx-to-"+fromRaised.Format, slices.Concat(directx.ToDXIL, fromDXIL.Passes)
	fromClang.Matches = shader.IsDirectX
	fromDXIL.Input, fromClang.Input = directx.Resumed.Input, directx.Target.Input
	return []*pass.Target{&fromDXIL, &fromClang}
}

// Info describes a pass.
type Info struct {
	Name        string       `json:"name" js:"name"`
	Description string       `json:"description" js:"description"`
	Options     []OptionInfo `json:"options,omitempty" js:"options"`
	// After names the passes that must run earlier, if they run at all.
	After []string `json:"after,omitempty" js:"after"`
}

// OptionInfo describes an option of a pass.
type OptionInfo struct {
	Name        string `json:"name" js:"name"`
	Description string `json:"description" js:"description"`
	Default     string `json:"default" js:"default"`
	// Values lists the choices. Without any, the option takes an integer.
	Values []string `json:"values,omitempty" js:"values"`
}

// Pipeline is what runs for one family of triples when no passes are named.
type Pipeline struct {
	// Name is "directx", "vulkan", "intel" or "opencl", or that of a conversion, such as "dxil-to-wgsl".
	Name   string   `json:"name" js:"name"`
	Passes []string `json:"passes" js:"passes"`
	// Emit is its binary format, or "".
	Emit string `json:"emit,omitempty" js:"emit"`
}

// List describes every pass.
func List() []Info {
	infos := make([]Info, len(table))
	for i, p := range table {
		infos[i] = Info{Name: p.Name, Description: p.Description}
		for _, option := range p.Options {
			option.Values = slices.Clone(option.Values)
			infos[i].Options = append(infos[i].Options, OptionInfo(option))
		}
		for _, rule := range p.After {
			infos[i].After = append(infos[i].After, rule.Pass)
		}
	}
	return infos
}

// Pipelines describes every pipeline.
func Pipelines() []Pipeline {
	pipelines := make([]Pipeline, len(targets))
	for i, target := range targets {
		pipelines[i] = Pipeline{Name: target.Name, Passes: slices.Clone(target.Passes), Emit: target.Format}
	}
	return pipelines
}
