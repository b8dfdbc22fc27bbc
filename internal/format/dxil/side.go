package dxil

import "github.com/gpulower/gpulower/internal/shader"

// Part is one of the three signatures of an entry point.
type Part uint8

// Extras are a patch's constants, or the attributes of a mesh shader's primitives.
const (
	Inputs Part = iota
	Outputs
	Extras
	NumParts
)

// PartOf returns the signature that has a variable.
func PartOf(v *shader.Variable) Part {
	if v.PerPatch || v.PerPrimitive {
		return Extras
	}
	return Part(bit(v.Output))
}

// Side is one signature of one stage.
type Side struct {
	Stage shader.Stage
	Part  Part
}

// column picks one of the roles of a semantic. Several sides may share one.
type column uint8

const (
	noSignature column = iota
	vertexIn
	vertexOut
	controlPoints
	patchConstants
	geometryOut
	meshOut
	primitiveOut
	pixelIn
	pixelOut
	numColumns
)

var columns = [shader.NumStages][NumParts]column{
	shader.Vertex:   {vertexIn, vertexOut},
	shader.Hull:     {controlPoints, controlPoints, patchConstants},
	shader.Domain:   {controlPoints, vertexOut, patchConstants},
	shader.Geometry: {controlPoints, geometryOut},
	shader.Mesh:     {noSignature, meshOut, primitiveOut},
	shader.Pixel:    {pixelIn, pixelOut},
}

func (s Side) column() column { return columns[s.Stage][s.Part] }

// Exists reports whether the stage has this signature.
func (s Side) Exists() bool { return s.column() != noSignature }

// IsOutput tells outputs from inputs.
func (s Side) IsOutput() bool {
	return s.Part == Outputs || s.Part == Extras && s.Stage != shader.Domain
}

// IsPerPatch reports whether the values are patch constants.
func (s Side) IsPerPatch() bool { return s.column() == patchConstants }

// IsPerPrimitive reports whether the values are attributes of a mesh shader's primitives.
func (s Side) IsPerPrimitive() bool { return s.column() == primitiveOut }

// IsInterpolated reports whether the elements have modes, which decide what may share a register.
func (s Side) IsInterpolated() bool {
	return !s.HoldsAttributes() && !s.HoldsTargets() && !s.IsPerPatch()
}

// HoldsAttributes reports whether the values come from vertex buffers.
func (s Side) HoldsAttributes() bool { return s.column() == vertexIn }

// HoldsTargets reports whether the values go to render targets.
func (s Side) HoldsTargets() bool { return s.column() == pixelOut }

// Copies counts the vertices or primitives that each have the values. isArrayed is false where there is just one set.
func (s Side) Copies(shape shader.Shape) (count int, isArrayed bool) {
	switch {
	case s.column() == controlPoints && s.Part == Inputs:
		return shape.InputVertices, true
	case s.column() == controlPoints || s.column() == meshOut:
		return shape.OutputVertices, true
	}
	return shape.OutputPrimitives, s.IsPerPrimitive()
}

func (s Side) String() string {
	switch {
	case s.IsPerPatch():
		return "patch constant"
	case s.IsPerPrimitive():
		return "primitive attribute"
	case s.IsOutput():
		return s.Stage.String() + " output"
	}
	return s.Stage.String() + " input"
}
