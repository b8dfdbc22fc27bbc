// Package spirv prepares IR for Vulkan SPIR-V.
package spirv

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}

// Target is the Vulkan pipeline.
var Target = pass.Target{
	Name: "vulkan",
	Matches: func(m *ir.Module) bool {
		return strings.HasPrefix(m.Triple, "spirv") && strings.Contains(m.Triple, "-vulkan")
	},
}
