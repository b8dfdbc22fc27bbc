package resource

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
)

// List describes the resources of a module at any stage of lowering.
func List(*ir.Module) []report.Resource { return nil }
