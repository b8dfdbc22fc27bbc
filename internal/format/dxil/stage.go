package dxil

import (
	"github.com/gpulower/gpulower/internal/shader"
)

// The stages that operations are confined to. They are constants so that the table of operations needs no code to start.
const (
	anyStage     shader.Stages = 1<<shader.NumStages - 1
	pixelOnly    shader.Stages = 1 << shader.Pixel
	withGroups   shader.Stages = 1<<shader.Compute | 1<<shader.Mesh | 1<<shader.Amplification
	withQuads                  = withGroups | pixelOnly | 1<<shader.Library
	geometryOnly shader.Stages = 1 << shader.Geometry
	hullOnly     shader.Stages = 1 << shader.Hull
	meshOnly     shader.Stages = 1 << shader.Mesh
	tessellating               = hullOnly | 1<<shader.Domain
	withHit      shader.Stages = 1<<shader.Intersection | 1<<shader.AnyHit | 1<<shader.ClosestHit
	withRay                    = withHit | 1<<shader.Miss
	tracing      shader.Stages = 1<<shader.RayGeneration | 1<<shader.ClosestHit | 1<<shader.Miss
	rayStages                  = withRay | tracing | 1<<shader.Callable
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
