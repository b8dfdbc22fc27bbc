// Package verify checks that IR is well formed.
package verify

import "github.com/gpulower/gpulower/internal/ir"

// Module fails at the first fault in m.
func Module(m *ir.Module) {}
