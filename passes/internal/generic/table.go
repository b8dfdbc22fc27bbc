// Package generic holds the passes that serve every target.
package generic

import (
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}
