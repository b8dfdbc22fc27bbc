package cfg

import "github.com/gpulower/gpulower/internal/ir"

// The intrinsics that mark the header of a structured construct. They stand
// just before its terminator, and take block addresses.
const (
	SelectionMerge = "llvm.spv.selection.merge"
	LoopMerge      = "llvm.spv.loop.merge"
)

// MergeOf returns the merge block that a header declares, and for a loop its
// continue target. Both are nil for a block that is no header.
func MergeOf(header *ir.Block) (merge, continueTarget *ir.Block) {
	marker := header.Last().Prev()
	if marker == nil {
		return nil, nil
	}
	switch name := marker.Intrinsic(); {
	case name == SelectionMerge && marker.NumArgs() >= 1:
		return marker.Operand(0).AsBlock(), nil
	case name == LoopMerge && marker.NumArgs() >= 2:
		return marker.Operand(0).AsBlock(), marker.Operand(1).AsBlock()
	}
	return nil, nil
}
