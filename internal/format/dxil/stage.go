package dxil

import (
	"github.com/gpulower/gpulower/internal/shader"
)

// The stages that operations are confined to. They are constants so that the table of operations needs no code to start.
const (
	anyStage   shader.Stages = 1<<shader.NumStages - 1
	pixelOnly  shader.Stages = 1 << shader.Pixel
	withGroups shader.Stages = 1<<shader.Compute | 1<<shader.Mesh | 1<<shader.Amplification
	withQuads                = withGroups | pixelOnly | 1<<shader.Library
)

// The stages in which the validator allows a wave size, and a rasterizer-ordered view.
const (
	WaveSizeStages shader.Stages = 1 << shader.Compute
	ROVStages                    = pixelOnly | 1<<shader.Library
)

// derivativesInGroups is the first model in which a stage with thread groups has derivatives.
const derivativesInGroups Model = 6

// NeedsUAVsAtEveryStage reports whether a UAV in this shader calls for that flag.
func (s *Shader) NeedsUAVsAtEveryStage() bool {
	const (
		always shader.Stages = 1<<shader.Vertex | 1<<shader.Hull | 1<<shader.Domain | 1<<shader.Geometry
		never  shader.Stages = 1<<shader.Pixel | 1<<shader.Compute
	)
	if s.Validator.Before(8) {
		return !never.Has(s.Stage)
	}
	return always.Has(s.Stage)
}

// Side is the inputs or outputs of a stage that has signatures.
type Side uint8

// The sides. Each has a row in sides, and a role in each row of semantics.
const (
	VertexIn Side = iota
	VertexOut
	PixelIn
	PixelOut
	numSides
)

var sides = [numSides]struct {
	stage    shader.Stage
	isOutput bool
}{
	VertexIn:  {shader.Vertex, false},
	VertexOut: {shader.Vertex, true},
	PixelIn:   {shader.Pixel, false},
	PixelOut:  {shader.Pixel, true},
}

// SideOf returns the inputs or outputs of a stage. ok is false if this package cannot build that signature.
func SideOf(stage shader.Stage, isOutput bool) (side Side, ok bool) {
	for side := range numSides {
		if sides[side].stage == stage && sides[side].isOutput == isOutput {
			return side, true
		}
	}
	return 0, false
}

// SignatureStages returns the stages that have a Side.
func SignatureStages() (stages shader.Stages) {
	for _, side := range sides {
		stages |= 1 << side.stage
	}
	return stages
}

// IsOutput tells outputs from inputs.
func (s Side) IsOutput() bool { return sides[s].isOutput }

// IsInterpolated reports whether the values pass through the rasterizer.
func (s Side) IsInterpolated() bool { return sides[s].stage.Interpolates(s.IsOutput()) }

// HoldsAttributes reports whether the values come from vertex buffers.
func (s Side) HoldsAttributes() bool { return !s.IsOutput() && sides[s].stage.ReadsAttributes() }

// HoldsTargets reports whether the values go to render targets.
func (s Side) HoldsTargets() bool { return s.IsOutput() && sides[s].stage.WritesTargets() }

func (s Side) String() string {
	if s.IsOutput() {
		return sides[s].stage.String() + " output"
	}
	return sides[s].stage.String() + " input"
}
