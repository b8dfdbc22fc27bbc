// Package opencl prepares OpenCL kernels for SPIR-V.
package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}

// Target is the OpenCL pipeline.
var Target = pass.Target{
	Name:    "opencl",
	Matches: func(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "spir") },
}
