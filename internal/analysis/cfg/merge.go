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

// DropMerges removes the marks of structured control flow, which a change of
// blocks would outdate. No pass can follow a block address that serves anything else.
func DropMerges(m *ir.Module) {
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if name := v.Intrinsic(); (name == SelectionMerge || name == LoopMerge) && !v.HasUses() {
				v.Erase()
			} else if holdsBlockAddress(v) {
				ir.Failf(v, "the address of a block has no meaning on a GPU")
			}
		}
	}
	m.BlockAddresses = false
}

func holdsBlockAddress(v *ir.Value) bool {
	for _, operand := range v.Operands() {
		nested := !operand.IsLiteral() && (operand.IsConstantExpr() || operand.Op == ir.OpAggregate)
		if operand.Op == ir.OpBlockAddress || nested && holdsBlockAddress(operand) {
			return true
		}
	}
	return false
}
