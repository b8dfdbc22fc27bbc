// Package dxlegal rewrites types and operations that DXIL lacks.
package dxlegal

import (
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{}
