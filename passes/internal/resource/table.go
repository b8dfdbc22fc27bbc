// Package resource lists a module's resources, and lowers the accesses to them.
package resource

import (
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}
