// Package vulkan has the pipelines to SPIR-V for Vulkan, and the passes that WGSL does not share. Package writer spells their result.
package vulkan

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/vulkan/writer"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{{
	Name: "spirv-legalize-operations", Description: "Rewrite the operations that Vulkan lacks at some widths, or leaves undefined",
	ReadsOptions: true, Run: legalizeOperations,
}, {
	Name: "stream-output", Description: "Mark the outputs that the option streamOutput captures",
	NeedsInterface: true,
	ReadsOptions:   true,
	Run:            captureOutputs,
}}

// Target is the pipeline for clang's Vulkan IR.
var Target = pass.Target{
	Name:    "vulkan",
	Matches: shader.IsVulkan,
	Input:   "vulkan",
	Passes: slices.Concat(logical.FromClang, logical.ForBothTargets, []string{
		"apply-root-signature", "cbuffer-to-push-constants", "match-next-stage", "stream-output",
		"spirv-logical-addressing", "scalarizer<keep-lanes=4>", "legalize-integers<narrow>",
		"instsimplify", "simplifycfg", "dce", "spirv-legalize-implicit-binding", "place-bindings", "lay-out-buffers",
		"expand-counters", "expand-operations", "spirv-legalize-operations", "spirv-structurizer", "find-resource-uses", "globaldce",
	}),
	Format:  "spirv",
	Finish:  logical.Finish,
	Write:   write,
	Repeats: true,
	Features: func(c *pass.Context) {
		logical.CheckForm(c.Module)
		c.Features = writer.Features(c)
		noteNeeds(c)
		noteExtensions(c)
	},
}

// FromRaised is Target for raised DXIL, which needs less. It leaves the shape of loops alone, as that says where waves converge.
var FromRaised = pass.Target{
	Passes: slices.Concat(logical.ForBothTargets, []string{
		"apply-local-root-signatures", "apply-root-signature", "cbuffer-to-push-constants", "match-next-stage", "stream-output",
		"spirv-logical-addressing", "legalize-integers<narrow>", "instsimplify", "cse", "dce", "place-bindings",
		"expand-counters", "expand-operations", "spirv-legalize-operations", "spirv-structurizer", "find-resource-uses",
	}),
	Format: "spirv",
	Finish: logical.Finish,
	Write:  write,
}

// CheckVersion refuses a bad value of the option vulkanVersion.
func CheckVersion(version string) {
	if version != "" && writer.NewestSPIRV(version) == 0 {
		diag.Raisef(diag.BadUsage, "vulkanVersion must be 1.1, 1.2, 1.3 or 1.4, not %q", version)
	}
}

func write(c *pass.Context) (binary []byte) {
	binary, c.Features = writer.Write(c)
	noteNeeds(c)
	noteExtensions(c)
	return binary
}
