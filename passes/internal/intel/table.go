// Package intel holds the passes of Intel's graphics compiler.
package intel

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}

// Target is the pipeline for modules that IGC made.
var Target = pass.Target{
	Name:    "intel",
	Matches: func(m *ir.Module) bool { return m.Named("IGCMetadata") != nil },
}
