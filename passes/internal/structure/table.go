// Package structure gives control flow the structure that Vulkan asks for.
package structure

import (
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}
