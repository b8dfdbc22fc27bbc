package dxil

import (
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
)

// SampleOp pairs an operation that takes a texture, a sampler and four coordinates with its intrinsics.
type SampleOp struct {
	Code Code
	// Plain is the intrinsic that it stands for, and Clamped the one with a lowest level.
	Plain, Clamped intrinsic.ID
}

// SampleOps lists them all.
var SampleOps = [...]SampleOp{
	{Sample, intrinsic.Sample, intrinsic.SampleClamp},
	{SampleBias, intrinsic.SampleBias, intrinsic.SampleBiasClamp},
	{SampleLevel, intrinsic.SampleLevel, intrinsic.SampleLevel},
	{SampleGrad, intrinsic.SampleGrad, intrinsic.SampleGradClamp},
	{SampleCmp, intrinsic.SampleCmp, intrinsic.SampleCmpClamp},
	{SampleCmpLevelZero, intrinsic.SampleCmpLevelZero, intrinsic.SampleCmpLevelZero},
	{SampleCmpLevel, intrinsic.SampleCmpLevel, intrinsic.SampleCmpLevel},
	{SampleCmpBias, intrinsic.SampleCmpBias, intrinsic.SampleCmpBias},
	{SampleCmpGrad, intrinsic.SampleCmpGrad, intrinsic.SampleCmpGrad},
	{TextureGather, intrinsic.Gather, intrinsic.Gather},
	{TextureGatherCmp, intrinsic.GatherCmp, intrinsic.GatherCmp},
}

// SampleOpFor returns the row for an intrinsic, or nil.
func SampleOpFor(id intrinsic.ID) *SampleOp {
	for i := range SampleOps {
		if SampleOps[i].Plain == id || SampleOps[i].Clamped == id {
			return &SampleOps[i]
		}
	}
	return nil
}

// AsSample returns the operation's row in SampleOps, or nil.
func (op *Op) AsSample() *SampleOp {
	if !op.Has(operand.Sampler) {
		return nil
	}
	for i := range SampleOps {
		if SampleOps[i].Code == op.Code {
			return &SampleOps[i]
		}
	}
	return nil
}

// IsGather reports whether the operation reads one channel of four texels.
func (op *Op) IsGather() bool { return op.Has(operand.Channel) }

var sampleRoles = [operand.Count]intrinsic.Word{
	operand.Handle:      intrinsic.Image,
	operand.Sampler:     intrinsic.Sampler,
	operand.Coordinates: intrinsic.Coordinate,
	operand.Offsets:     intrinsic.Offset,
	operand.LOD:         intrinsic.LOD,
	operand.MinLOD:      intrinsic.MinLOD,
	operand.Bias:        intrinsic.Bias,
	operand.GradientX:   intrinsic.GradientX,
	operand.GradientY:   intrinsic.GradientY,
	operand.Reference:   intrinsic.Reference,
	operand.Channel:     intrinsic.Component,
}

// SampleRole returns the role that an operand of one of the SampleOps has in its intrinsics.
func (o Operand) SampleRole() intrinsic.Word { return sampleRoles[o.Name] }

// The fields that follow the values in a result.
const (
	// StatusField is that of a load or a sample, for CheckAccessFullyMapped.
	StatusField = 4
	// CountField is that of GetDimensions, with the count of levels or samples.
	CountField = 3
)
