// Package wgsl has the pipelines to WGSL, and the passes that emulate what WebGPU lacks. Package text spells their result.
//
// Its passes take the same IR as SPIR-V's logical addressing. They leave one entry point in which each
// resource is a single binding, each buffer a struct or an array of one 32-bit type,
// and each integer 32 bits wide.
package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// Passes is this package's part of the pass table.
var Passes = keepingState([]pass.Pass{
	{
		Name: "wgsl-modes", Description: "Emulate or refuse what an entry asks for and WGSL has no word for, such as early depth tests",
		After: []pass.Rule{{Pass: "inline", Why: "it looks only at the entry point"}},
		Run:   keepModes,
	},
	{
		Name: "wgsl-threads", Description: "Give threads the places in their group that make HLSL's quads and waves",
		After: []pass.Rule{{Pass: "wgsl-modes", Why: "that pass decides whether the wave size matters"}},
		Run:   arrangeThreads,
	},
	{
		Name: "wgsl-precise", Description: "Keep a driver from fusing or reordering precise arithmetic",
		Run: keepPrecision,
	},
	{
		Name: "wgsl-stage-variables", Description: "Give each input and output its location, and mark those that share one",
		Run: settleStageVariables,
	},
	{
		Name: "wgsl-pack-variables", Description: "Move the inputs and outputs that share a location through one variable of four lanes",
		After: []pass.Rule{
			{Pass: "wgsl-stage-variables", Why: "that pass marks them"},
			{Pass: "match-next-stage", Why: "that pass gives the outputs their last locations"},
		},
		Run: packStageVariables,
	},
	{
		Name: "wgsl-draw-bases", Description: "Take the first vertex and instance of a draw from a cbuffer, or as zero",
		After: []pass.Rule{{Pass: "place-bindings", Why: "the cbuffer takes a binding that is free"}},
		Run:   logical.AfterPlacing(supplyDrawBases),
	},
	{
		Name:        "wgsl-resources",
		Description: "Give each element of a resource array a binding, and each storage texture and typed buffer a format",
		After:       []pass.Rule{{Pass: "place-bindings", Why: "the elements follow their array's binding"}},
		Run:         logical.AfterPlacing(splitResources),
	},
	{
		Name: "wgsl-samplers", Description: "Give textures and samplers types that WebGPU can bind, and keep static samplers' state",
		After: []pass.Rule{{Pass: "wgsl-resources", Why: "each texture and sampler must be a single binding"}},
		Run:   logical.AfterPlacing(typeSamplers),
	},
	{
		Name: "wgsl-typed-buffers", Description: "Turn typed buffers into structured ones, and convert their texels in the shader",
		After: []pass.Rule{{Pass: "wgsl-resources", Why: "each buffer must be a single binding"}},
		Run:   logical.AfterPlacing(structureTypedBuffers),
	},
	{
		Name: "wgsl-structs", Description: "Give the cbuffers and structured buffers of HLSL source the types of their members",
		After: []pass.Rule{{Pass: "wgsl-resources", Why: "each buffer must be a single binding"}},
		Run:   logical.AfterPlacing(declareStructs),
	},
	{
		Name: "wgsl-vectors", Description: "Put the vectors of HLSL source together again as swizzles and splats",
		After: []pass.Rule{{Pass: "spirv-logical-addressing", Why: "that pass takes vectors apart"}},
		Run:   joinLanes,
	},
	{
		Name: "wgsl-buffers", Description: "Turn buffers, and variables that WGSL cannot spell, into arrays of one 32-bit type",
		After: []pass.Rule{
			{Pass: "wgsl-resources", Why: "each buffer must be a single binding"},
			{Pass: "wgsl-typed-buffers", Why: "it takes no typed buffer"},
		},
		Run: logical.AfterPlacing(flattenMemory),
	},
	{
		Name: "wgsl-numbers", Description: "Compute integers of 8, 16 and 64 bits in words, and half in f32 if asked",
		After: []pass.Rule{{Pass: "spirv-logical-addressing", Why: "that pass takes words apart with narrow integers"}},
		Run:   narrowNumbers,
	},
	{
		Name: "wgsl-cbuffer-bounds", Description: "Give zero for an index past the end of a cbuffer, or of an array in one",
		After: []pass.Rule{{Pass: "spirv-logical-addressing", Why: "that pass finds the row"}},
		Run:   zeroRowsPastTheEnd,
	},
	{
		Name: "wgsl-helper-lanes", Description: "Keep track of which lanes are helpers, and keep those out of atomics that retry",
		After: []pass.Rule{{Pass: "wgsl-numbers", Why: "that pass takes the result of a compare-exchange apart"}},
		Run:   trackHelperLanes,
	},
	{
		Name: "wgsl-operations", Description: "Rewrite the operations that WGSL has only for other types, and tests for NaN",
		After: []pass.Rule{{Pass: "wgsl-numbers", Why: "it takes no double, and no integer but words"}},
		Run:   expandOperations,
	},
	{
		Name: "wgsl-textures", Description: "Compute the levels and offsets that WGSL's texture functions take no argument for",
		After: []pass.Rule{{Pass: "wgsl-samplers", Why: "that pass finds the depth textures, and applies static samplers' state"}},
		Run:   logical.AfterPlacing(computeLevels),
	},
	{
		Name: "wgsl-bounds", Description: "Read zeros and drop writes past the end of a buffer or texture",
		After: []pass.Rule{
			{Pass: "wgsl-numbers", Why: "that pass takes the result of a compare-exchange apart"},
			{Pass: "wgsl-helper-lanes", Why: "that pass looks for atomics in the entry point"},
		},
		Run: logical.AfterPlacing(checkBounds),
	},
	{
		Name: "wgsl-atomics", Description: "Build a strong compare-exchange, and a signed minimum and maximum, from WGSL's weak exchange",
		After: []pass.Rule{{Pass: "wgsl-bounds", Why: "a check must stand outside the loop that retries"}},
		Run:   retryAtomics,
	},
	{
		Name: "wgsl-barriers", Description: "Let all threads reach each barrier, where WGSL cannot prove that they do",
		After:       []pass.Rule{{Pass: "spirv-structurizer", Why: "it follows the nesting of the statements"}},
		KeepsBlocks: true, Run: predicateBarriers,
	},
	{
		Name: "wgsl-layouts", Description: "Give each binding its WebGPU layout, and move one that cannot share the next stage's",
		After: []pass.Rule{
			{Pass: "find-resource-uses", Why: "a layout follows from the uses"},
			{Pass: "wgsl-samplers", Why: "that pass decides how each texture is sampled"},
		},
		KeepsBlocks: true, Run: logical.AfterPlacing(chooseLayouts),
	},
})

// keepingState marks what is true of all these passes: most read the option wgsl, and each leaves IR that is for our writer alone.
func keepingState(passes []pass.Pass) []pass.Pass {
	for i := range passes {
		passes[i].NeedsInterface, passes[i].ReadsOptions = true, true
	}
	return passes
}

var binding = slices.Concat([]string{"wgsl-modes"}, logical.ForBothTargets, []string{
	"apply-root-signature<webgpu>", "cbuffer-to-push-constants",
	"wgsl-threads", "wgsl-precise", "wgsl-stage-variables", "match-next-stage", "wgsl-pack-variables",
	"place-bindings", "wgsl-draw-bases", "wgsl-resources", "wgsl-samplers", "expand-counters",
})

var bridging = []string{
	"wgsl-structs", "wgsl-typed-buffers", "wgsl-buffers", "spirv-logical-addressing", "wgsl-cbuffer-bounds", "expand-operations",
	"wgsl-numbers", "wgsl-helper-lanes", "instsimplify", "wgsl-operations", "wgsl-textures", "cse", "dce", "wgsl-vectors",
	"find-resource-uses", "wgsl-layouts", "wgsl-bounds", "wgsl-atomics", "spirv-structurizer", "wgsl-barriers",
}

// Target is the pipeline for clang's Vulkan IR.
var Target = pass.Target{
	Name:    "vulkan-to-wgsl",
	Matches: shader.IsVulkan,
	Input:   "vulkan",
	Passes: slices.Concat(
		logical.FromClang, []string{"simplifycfg", "spirv-legalize-implicit-binding"},
		binding, []string{"spirv-logical-addressing", "lay-out-buffers"}, bridging,
	),
	Format: "wgsl",
	Finish: logical.Finish,
	Write:  write,
}

// FromRaised is Target for raised DXIL.
var FromRaised = pass.Target{Passes: slices.Concat(binding, bridging), Format: "wgsl", Finish: logical.Finish, Write: write}

func write(c *pass.Context) []byte {
	code := text.Write(c)
	noteLimits(c)
	return code
}

// soleEntry returns the one entry point that a WGSL module gets.
func soleEntry(m *ir.Module) *shader.Entry {
	entries := shader.Entries(m)
	if len(entries) != 1 {
		diag.Failf(diag.Pos{}, `WGSL is written for one entry point, a function with the attribute "hlsl.shader", and the input has %d`,
			len(entries))
	}
	entries[0].CheckConvertible()
	return entries[0]
}

func describe(h *ir.Value) handle.Type {
	t, _ := handle.Describe(h.Type)
	return t
}
