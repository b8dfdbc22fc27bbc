// Package vulkan prepares IR for Vulkan SPIR-V.
package vulkan

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/vulkan/writer"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name:        "spirv-expand-constants",
		Description: "Turn constant expressions on numbers into instructions",
		Run:         expandConstants,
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
		Run: logicalAddressing,
	},
	{
		Name:        "spirv-legalize-implicit-binding",
		Description: "Give free bindings to the Vulkan resources and counters that name none",
		Run:         assignBindings,
	},
}

// Target is the Vulkan pipeline.
var Target = pass.Target{
	Name: "vulkan",
	Matches: func(m *ir.Module) bool {
		return strings.HasPrefix(m.Triple, "spirv") && strings.Contains(m.Triple, "-vulkan")
	},
	Passes: []string{
		"strip-debug", "strip-hints<keep-convergence>", "lower-static-guards", "internalize", "globaldce", "inline",
		"sroa", "instsimplify", "simplifycfg", "narrow-lane-stores", "sroa", "lower-mem-intrinsics",
		"forward-handles", "spirv-cbuffer-access", "spirv-pushconstant-access",
		"spirv-expand-constants", "expand-intrinsics", "scalarizer<load-store;keep-lanes=4>", "instsimplify", "split-pointer-merges", "dse", "dce",
		"spirv-logical-addressing", "scalarizer<keep-lanes=4>", "legalize-integers<narrow>", "instsimplify", "simplifycfg", "dce",
		"spirv-legalize-implicit-binding", "spirv-structurizer", "globaldce",
	},
	Format: "spirv",
	Write: func(c *pass.Context) (binary []byte) {
		binary, c.Features = writer.Write(c.Module)
		return binary
	},
}
