// Package logical holds the passes that SPIR-V and WGSL share. Both address memory logically:
// by a path through the type of a variable, with no pointer arithmetic. The passes take Vulkan IR,
// from clang or raised from DXIL, and leave the writers nothing to decide but the spelling.
package logical

import (
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name:        "spirv-expand-constants",
		Description: "Turn constant expressions on numbers into instructions",
		Run:         expandConstants,
	},
	{
		Name:        "spirv-expand-intrinsics",
		Description: "Rewrite the intrinsics that neither SPIR-V nor WGSL has",
		Run:         func(c *pass.Context) { generic.Expand(c.Module, expansions) },
	},
	{
		Name:           "dxil-define-results",
		Description:    "Spell out Direct3D's results for large shifts and indices, division by zero, and conversions out of range",
		After:          []pass.Rule{{Pass: "dxil-raise", Why: "it uses intrinsics that DXIL lacks"}},
		NeedsInterface: true, Run: defineResults,
	},
	{
		Name:           "spirv-stage-variables",
		Description:    "Give inputs and outputs the types, locations and modes that a pipeline needs",
		NeedsInterface: true, ReadsOptions: true, Run: settleStageVariables,
	},
	{
		Name:        "spirv-logical-addressing",
		Description: "Turn byte offsets and type-punned accesses into paths through the types of variables and buffers",
		After: []pass.Rule{
			{Pass: "inline", Why: "a pointer parameter has no type to follow"},
			{Pass: "lower-mem-intrinsics", Why: "only loads, stores and atomics are rewritten"},
			{Pass: "spirv-cbuffer-access", Why: "a cbuffer's layout comes with its handle"},
			{Pass: "split-pointer-merges", Why: "each access must have one root"},
		},
		Run: func(c *pass.Context) { Address(c.Module) },
	},
	{
		Name:         "spirv-legalize-implicit-binding",
		Description:  "Give free bindings to the Vulkan resources and counters that name none",
		ReadsOptions: true, Run: assignBindings,
	},
	{
		Name: "sample-rate", Description: "Run a pixel shader for each sample where Direct3D would, with the inputs that it would give",
		After:          []pass.Rule{{Pass: "inline", Why: "only the entry point may read inputs"}},
		NeedsInterface: true, ReadsOptions: true, Run: settleSampleRate,
	},
	{
		Name: "render-target-samples", Description: "Give a pixel shader the samples of its render target from the options",
		ReadsOptions: true,
		Run:          describeRenderTarget,
	},
	{
		Name: "exclude-helper-lanes", Description: "Keep the helper lanes of a pixel shader out of its wave operations",
		After: []pass.Rule{{Pass: "inline", Why: "it looks only at the entry point"}},
		Run:   excludeHelperLanes,
	},
	{
		Name: "dual-source-blending", Description: "Make SV_Target1 the second source of a blend, if the option dualSource says so",
		NeedsInterface: true, ReadsOptions: true, Run: blendFromTwoSources,
	},
	{
		Name:           "apply-local-root-signatures",
		Description:    "Reach the resources of a ray-tracing shader's local root signature through its record",
		NeedsInterface: true,
		Run:            applyLocalRootSignatures,
	},
	{
		Name:           "apply-root-signature",
		Description:    "Find each resource in the root signature, and bind it so if bindings.fromRootSignature is set",
		Options:        []pass.Option{{Name: "webgpu", Description: "make the layout for WebGPU", Default: "false", Values: pass.Switch}},
		NeedsInterface: true, ReadsOptions: true, Run: applyRootSignature,
	},
	{
		Name: "cbuffer-to-push-constants", Description: "Turn the cbuffer that the option pushConstants names into push constants",
		After:          []pass.Rule{{Pass: "spirv-cbuffer-access", Why: "the members must be reached through the handle"}},
		NeedsInterface: true, ReadsOptions: true, Run: moveToPushConstants,
	},
	{
		Name: "match-next-stage", Description: "Fit the outputs to the inputs in the option nextStage, or the inputs to a linked stage",
		After:          []pass.Rule{{Pass: "inline", Why: "only the entry point may write outputs"}},
		NeedsInterface: true, ReadsOptions: true, Run: matchNextStage,
	},
	{
		Name: "place-bindings", Description: "Give each resource its final set, binding and format, by default or by the options",
		After:       []pass.Rule{{Pass: "spirv-legalize-implicit-binding", Why: "it needs the binding of every resource"}},
		KeepsBlocks: true, NeedsInterface: true, ReadsOptions: true, Run: placeBindings,
	},
	{
		Name: "lay-out-buffers", Description: "Give each buffer a type whose offsets in the IR are those of Direct3D's packing",
		After:          []pass.Rule{{Pass: "spirv-logical-addressing", Why: "only a path through a type means the same in another layout"}},
		NeedsInterface: true, Run: AfterPlacing(func(c *pass.Context) { LayOut(c.Module) }),
	},
	{
		Name: "expand-counters", Description: "Turn the updates of a buffer's counter into atomics on a buffer of one word",
		Run: func(c *pass.Context) { ExpandCounters(c.Module) },
	},
	{
		Name:        "expand-operations",
		Description: "Rewrite the forms of intrinsics that neither SPIR-V nor WGSL has, such as a derivative of half",
		After: []pass.Rule{
			{Pass: "exclude-helper-lanes", Why: "a read within a quad becomes a wave operation that needs its helpers"},
		},
		NeedsInterface: true, Run: func(c *pass.Context) { generic.Expand(c.Module, operations) },
	},
	{
		Name: "find-resource-uses", Description: "Trace each access to its resource, and note which resources are read, written or shared",
		After:       []pass.Rule{{Pass: "spirv-logical-addressing", Why: "that pass makes a store to part of a texel read it too"}},
		KeepsBlocks: true, NeedsInterface: true, Run: AfterPlacing(findUses),
	},
	{
		Name: "check-logical-form", Description: "Report what neither SPIR-V nor WGSL can say",
		After:       []pass.Rule{{Pass: "find-resource-uses", Why: "it needs to know which resources are written"}},
		KeepsBlocks: true, Run: func(c *pass.Context) { CheckForm(c.Module) },
	},
}

// FromClang takes clang's Vulkan IR, optimised or not, to entry points whose accesses each have one root.
var FromClang = []string{
	"repair-clang", "strip-debug", "strip-hints<keep-convergence>", "lower-static-guards", "internalize", "globaldce", "inline",
	"expand-memory-intrinsics", "sroa", "instsimplify", "simplifycfg", "hoist-samples", "narrow-lane-stores", "sroa",
	"lower-mem-intrinsics",
	"forward-handles", "spirv-cbuffer-access", "spirv-pushconstant-access",
	"spirv-expand-constants", "spirv-expand-intrinsics", "expand-intrinsics", "scalarizer<load-store;keep-lanes=4>",
	"dxil-define-results", "instsimplify", "split-pointer-merges", "dse", "dce", "spirv-stage-variables",
}

// ForBothTargets follows FromClang, or the raising of DXIL.
var ForBothTargets = []string{"render-target-samples", "sample-rate", "exclude-helper-lanes", "dual-source-blending"}

// Finish comes before either writer, also in a call that resumes printed IR.
var Finish = []string{"check-logical-form"}
