// Package directx turns legal IR into DXIL.
package directx

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}

// Target is the DirectX pipeline.
var Target = pass.Target{
	Name:    "directx",
	Matches: func(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "dxil") },
}
