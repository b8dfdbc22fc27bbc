package spirv

import (
	"github.com/gpulower/gpulower/internal/ir"
)

// LoopControl returns the operands of OpLoopMerge that a !llvm.loop node asks for. loop may be nil.
func (w *Writer) LoopControl(loop *ir.Metadata) []uint32 {
	control, count := uint32(LoopControlNone), int64(0)
	for i := range loop.Len() {
		hint := loop.At(i)
		n, given := hint.At(1).Int()
		switch name := hint.At(0).Str(); {
		case name == "llvm.loop.unroll.count":
			count = n
		case given && n == 0:
		case name == "llvm.loop.unroll.disable":
			return []uint32{LoopControlDontUnroll}
		case name == "llvm.loop.unroll.enable" || name == "llvm.loop.unroll.full":
			control = LoopControlUnroll
		}
	}
	switch {
	case count == 1:
		return []uint32{LoopControlDontUnroll}
	case count > 1 && w.Version >= V14:
		return []uint32{control | LoopControlPartialCount, uint32(count)}
	}
	return []uint32{control}
}

// SelectionControl returns the operand of OpSelectionMerge for HLSL's [branch] or [flatten] on a terminator.
func SelectionControl(terminator *ir.Value) uint32 {
	switch hint, _ := terminator.Metadata("hlsl.controlflow.hint").At(1).Int(); hint {
	case 1:
		return SelectionControlDontFlatten
	case 2:
		return SelectionControlFlatten
	}
	return SelectionControlNone
}
