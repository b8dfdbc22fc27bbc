package logical

import "github.com/gpulower/gpulower/internal/ir"

// IsPrecise reports whether v is arithmetic on floats that must be neither fused nor reordered.
func IsPrecise(v *ir.Value) bool {
	return v.Op.IsBinary() && !v.Op.IsIntBinary() && v.Flags&(ir.Reassoc|ir.Contract) == 0
}
