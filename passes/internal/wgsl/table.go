// Package wgsl bridges what WebGPU lacks, and writes WGSL.
//
// Its passes take the same IR as SPIR-V's logical addressing. They leave one entry point in which each
// resource is a single binding, each buffer an array of one 32-bit type, and each integer 32 bits wide.
package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
	"github.com/gpulower/gpulower/passes/internal/wgsl/text"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name: "wgsl-stage-variables", Description: "Give each input and output one location of its own, and drop the built-ins that WebGPU does without",
		Run: settleStageVariables,
	},
	{
		Name: "wgsl-resources", Description: "Give each element of a resource array a binding, and each storage texture a format",
		After: []pass.Rule{{Pass: "place-bindings", Why: "the elements follow their array's binding"}},
		Run:   splitResources,
	},
	{
		Name: "wgsl-buffers", Description: "Turn every kind of buffer, and variables that WGSL cannot spell, into arrays of one 32-bit type",
		After: []pass.Rule{{Pass: "wgsl-resources", Why: "each buffer must be a single binding"}},
		Run:   flattenMemory,
	},
	{
		Name: "wgsl-numbers", Description: "Compute integers of 8, 16 and 64 bits in words, and half in f32 if asked",
		After: []pass.Rule{{Pass: "spirv-logical-addressing", Why: "that pass takes words apart with narrow integers"}},
		Run:   narrowNumbers,
	},
}

var bridging = []string{
	"cbuffer-to-push-constants", "match-next-stage", "wgsl-stage-variables", "place-bindings", "wgsl-resources", "wgsl-buffers",
	"spirv-logical-addressing", "wgsl-numbers", "instsimplify", "cse", "dce", "spirv-structurizer",
}

// Target is the pipeline for clang's Vulkan IR.
var Target = pass.Target{
	Name:    "vulkan-to-wgsl",
	Matches: shader.IsVulkan,
	Passes:  slices.Concat(logical.FromClang, []string{"simplifycfg", "spirv-legalize-implicit-binding"}, bridging),
	Format:  "wgsl",
	Write:   text.Write,
}

// FromRaised is Target for raised DXIL.
var FromRaised = pass.Target{Passes: bridging, Format: "wgsl", Write: text.Write}

// soleEntry returns the one entry point that a WGSL module gets.
func soleEntry(m *ir.Module) shader.Entry {
	entries := shader.Entries(m)
	if len(entries) != 1 {
		diag.Failf(diag.Pos{}, `WGSL is written for one entry point, a function with the attribute "hlsl.shader", and the input has %d`, len(entries))
	}
	entries[0].CheckConvertible()
	return entries[0]
}
