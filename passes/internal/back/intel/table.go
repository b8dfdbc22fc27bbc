// Package intel holds the passes of Intel's graphics compiler (IGC).
package intel

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name:        "igc-promote-stateless-to-bindless",
		Description: "Reach a kernel's buffers through bindless handles in place of addresses",
		Run:         promoteToBindless,
		Options: []pass.Option{
			{
				Name: "mode", Default: "auto", Values: []string{"auto", "legacy", "advanced"},
				Description: "Whether the handle replaces the argument (legacy) or comes beside it; auto reads UseLegacyBindlessMode",
			},
			{
				Name: "trace", Default: "igc", Values: []string{"igc", "full"},
				Description: "Follow pointers as far as IGC does, or also through nested loops and selects",
			},
			{Name: "bindless-printf", Default: "false", Values: pass.Switch, Description: "Treat the printf buffer like any other"},
			{Name: "printf-buffer-id", Description: "The id of the implicit argument PRINTF_BUFFER, if not 13 or 14"},
			{Name: "bindless-offset-id", Description: "The id of the implicit argument BINDLESS_OFFSET, if not 54, 57 or 59"},
		},
	},
	{
		Name:        "raytracing-stateful-init",
		Description: "Turn accesses to the ray-tracing stacks and hot zone into raw buffer accesses",
		Run:         makeRayTracingStateful,
		Options: []pass.Option{
			{
				Name: "shader", Default: "other", Values: []string{"other", "raytracing"},
				Description: "A ray-tracing shader finds the surface-state base in its global data, any other in a runtime value",
			},
			{
				Name: "offset-shift", Default: "12", Values: []string{"6", "12"},
				Description: "The shift of an SSH_BINDLESS offset: 6 on Xe-HP and later, 12 before",
			},
			{Name: "known-base", Description: "A constant in place of a ray-tracing shader's base"},
			{Name: "efficient-64b", Default: "false", Values: pass.Switch, Description: "Use the 64-bit base in the global data"},
		},
	},
}

// Target is the pipeline for modules that IGC made.
var Target = pass.Target{
	Name:    "intel",
	Matches: func(m *ir.Module) bool { return m.Named("IGCMetadata") != nil },
	Passes:  []string{"igc-promote-stateless-to-bindless", "raytracing-stateful-init"},
}
