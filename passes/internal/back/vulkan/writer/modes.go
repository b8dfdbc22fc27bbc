package writer

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

func (w *writer) mode(mode uint32, operands ...uint32) {
	w.Modes.AddResult(spirv.OpExecutionMode, w.function, mode, operands...)
}

// declareModes passes on what the attributes of the entry point ask of a device.
func (w *writer) declareModes() {
	f := w.entry.Function
	helpersTakePart := w.entry.HelpersInWaves && w.entry.Stage.HasHelperLanes() && logical.WaveCalls(f) != nil
	if helpersTakePart {
		w.Require(spirv.CapabilityQuadControlKHR)
		w.mode(spirv.ExecutionModeRequireFullQuadsKHR)
	}
	// Maximal reconvergence also keeps helper lanes active.
	if helpersTakePart || w.entry.MaximalReconvergence {
		w.Extend("SPV_KHR_maximal_reconvergence")
		w.need("shaderMaximalReconvergence")
		w.mode(spirv.ExecutionModeMaximallyReconvergesKHR)
	}
	if w.entry.ShufflesInQuads {
		w.needQuads()
	}
	switch w.entry.Denormals {
	case shader.PreserveDenormals:
		w.Require(spirv.CapabilityDenormPreserve)
		w.mode(spirv.ExecutionModeDenormPreserve, 32)
	case shader.FlushDenormals:
		w.Require(spirv.CapabilityDenormFlushToZero)
		w.mode(spirv.ExecutionModeDenormFlushToZero, 32)
	}
	if w.entry.Wave.Min != 0 && logical.SeesWaveSize(f) {
		// Only a pipeline can state the size.
		w.need("subgroupSizeControl")
	}
}

// preserveSpecialValues keeps NaN, infinity and the sign of zero in arithmetic on t, which Vulkan may otherwise assume away.
func (w *writer) preserveSpecialValues(t *ir.Type) {
	width := uint32(t.Scalar().Bits)
	if _, fresh := w.Intern(spirv.OpExecutionMode, w.function, width); fresh {
		w.Require(spirv.CapabilitySignedZeroInfNanPreserve)
		w.need("shaderSignedZeroInfNanPreserveFloat" + strconv.Itoa(int(width)))
		w.mode(spirv.ExecutionModeSignedZeroInfNanPreserve, width)
	}
}
