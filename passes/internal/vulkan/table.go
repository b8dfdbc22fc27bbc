// Package vulkan prepares IR for Vulkan SPIR-V.
package vulkan

import (
	"slices"

	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
	"github.com/gpulower/gpulower/passes/internal/vulkan/writer"
)

// Target is the Vulkan pipeline.
var Target = pass.Target{
	Name:    "vulkan",
	Matches: shader.IsVulkan,
	Passes: slices.Concat(logical.FromClang, []string{
		"spirv-logical-addressing", "scalarizer<keep-lanes=4>", "legalize-integers<narrow>", "instsimplify", "simplifycfg", "dce",
		"spirv-legalize-implicit-binding", "spirv-structurizer", "globaldce",
	}),
	Format: "spirv",
	Write: func(c *pass.Context) (binary []byte) {
		binary, c.Features = writer.Write(c.Module)
		return binary
	},
}
