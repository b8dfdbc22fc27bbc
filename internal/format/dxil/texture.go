package dxil

import "github.com/gpulower/gpulower/internal/intrinsic"

// BreakCondition names the constant of DXC's branches that are always taken.
const BreakCondition = "dx.break.cond"

// SampleOp describes an operation that takes a texture, a sampler and four coordinates.
type SampleOp struct {
	Code Code
	// Offsets counts the operands for the offset, which follow the coordinates. Then come those of Rest.
	Offsets int
	Rest    []intrinsic.Word
	// Plain is the intrinsic that it stands for, and Clamped the one with a lowest level.
	Plain, Clamped intrinsic.ID
}

// SampleOps lists them all. A gradient takes three operands.
var SampleOps = [...]SampleOp{
	{Sample, 3, []intrinsic.Word{intrinsic.MinLOD}, intrinsic.Sample, intrinsic.SampleClamp},
	{SampleBias, 3, []intrinsic.Word{intrinsic.Bias, intrinsic.MinLOD}, intrinsic.SampleBias, intrinsic.SampleBiasClamp},
	{SampleLevel, 3, []intrinsic.Word{intrinsic.LOD}, intrinsic.SampleLevel, intrinsic.SampleLevel},
	{SampleGrad, 3, []intrinsic.Word{intrinsic.GradientX, intrinsic.GradientY, intrinsic.MinLOD}, intrinsic.SampleGrad, intrinsic.SampleGradClamp},
	{SampleCmp, 3, []intrinsic.Word{intrinsic.Reference, intrinsic.MinLOD}, intrinsic.SampleCmp, intrinsic.SampleCmpClamp},
	{SampleCmpLevelZero, 3, []intrinsic.Word{intrinsic.Reference}, intrinsic.SampleCmpLevelZero, intrinsic.SampleCmpLevelZero},
	{SampleCmpLevel, 3, []intrinsic.Word{intrinsic.Reference, intrinsic.LOD}, intrinsic.SampleCmpLevel, intrinsic.SampleCmpLevel},
	{SampleCmpBias, 3, []intrinsic.Word{intrinsic.Reference, intrinsic.Bias, intrinsic.MinLOD}, intrinsic.SampleCmpBias, intrinsic.SampleCmpBias},
	{
		SampleCmpGrad, 3, []intrinsic.Word{intrinsic.Reference, intrinsic.GradientX, intrinsic.GradientY, intrinsic.MinLOD},
		intrinsic.SampleCmpGrad, intrinsic.SampleCmpGrad,
	},
	{TextureGather, 2, []intrinsic.Word{intrinsic.Component}, intrinsic.Gather, intrinsic.Gather},
	{TextureGatherCmp, 2, []intrinsic.Word{intrinsic.Component, intrinsic.Reference}, intrinsic.GatherCmp, intrinsic.GatherCmp},
}

// SampleOpFor returns the row for an intrinsic, or nil.
func SampleOpFor(id intrinsic.ID) *SampleOp {
	for i := range SampleOps {
		if op := &SampleOps[i]; op.Plain == id || op.Clamped == id {
			return op
		}
	}
	return nil
}
