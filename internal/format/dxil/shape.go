package dxil

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// The topologies by their numbers in the properties of each stage.
var (
	geometryInputs  = []shader.Topology{1: shader.Points, shader.Lines, shader.Triangles, 6: shader.LinesAdjacent, shader.TrianglesAdjacent}
	geometryOutputs = []shader.Topology{1: shader.Points, 3: shader.Lines, 5: shader.Triangles}
	hullOutputs     = []shader.Topology{1: shader.Points, shader.Lines, shader.Clockwise, shader.CounterClockwise}
	meshOutputs     = []shader.Topology{1: shader.Lines, shader.Triangles}
)

// readShape reads the properties that only one stage has.
func (e *Entry) readShape(properties *ir.Metadata) {
	var node *ir.Metadata
	number := func(i int) int { return Number(node.At(i)) }
	below := func(i, end int) int { return number(i) * bit(number(i) < end) }
	topology := func(i int, known []shader.Topology) shader.Topology { return known[below(i, len(known))] }
	domain := func(i int) shader.TessellationDomain {
		return shader.TessellationDomain(below(i, int(shader.QuadDomain)+1))
	}
	s := &e.Shape
	switch e.Stage {
	case shader.Geometry:
		node = Tagged(properties, TagGeometry)
		s.Input, s.OutputVertices, s.Output = topology(0, geometryInputs), number(1), topology(3, geometryOutputs)
		s.InputVertices, s.Instances = s.Input.Vertices(), number(4)
		if firstPatch := len(geometryInputs); number(0) >= firstPatch {
			s.Input, s.InputVertices = shader.Patches, number(0)-firstPatch+1
		}
	case shader.Domain:
		node = Tagged(properties, TagDomain)
		s.Input, s.Domain, s.InputVertices = shader.Patches, domain(0), number(1)
	case shader.Hull:
		node = Tagged(properties, TagHull)
		if patch := node.At(0).Value(); patch != nil {
			e.PatchConstants = patch.AsFunction()
		}
		s.Input, s.InputVertices, s.OutputVertices, s.Domain = shader.Patches, number(1), number(2), domain(3)
		s.Partitioning, s.Output = shader.Partitioning(below(4, int(shader.FractionalEven)+1)), topology(5, hullOutputs)
		if most := node.At(6).Value(); most != nil && most.Op == ir.OpFloat && most.Type == ir.Float && most.Float64() >= 1 {
			s.MaxTessFactor = min(most.Float64(), shader.MostTessFactor)
		}
	case shader.Mesh:
		node = Tagged(properties, TagMesh)
		s.OutputVertices, s.OutputPrimitives, s.Output, e.PayloadSize = number(1), number(2), topology(3, meshOutputs), number(4)
	default:
		e.PayloadSize = Number(cmp.Or(Tagged(properties, TagPayload), Tagged(properties, TagAmplification).At(1)))
		e.AttributeSize = Number(Tagged(properties, TagAttributes))
	}
}
