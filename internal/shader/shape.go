package shader

// Shape is what a geometry, hull, domain or mesh shader takes and gives. Fields that its stage lacks are zero.
type Shape struct {
	Input, Output Topology
	// InputVertices counts the control points of a patch, or the vertices of a geometry shader's primitive.
	InputVertices int
	// OutputVertices counts a hull shader's control points, or the most vertices that a geometry or mesh shader gives.
	OutputVertices, OutputPrimitives int
	// Instances is how often a geometry shader runs for each primitive.
	Instances     int
	Domain        TessellationDomain
	Partitioning  Partitioning
	MaxTessFactor float64
}

// Topology is a kind of primitive.
type Topology uint8

// The topologies. A geometry shader gives its lines and triangles in strips, and a tessellator gives triangles a winding.
const (
	NoTopology Topology = iota
	Points
	Lines
	Triangles
	LinesAdjacent
	TrianglesAdjacent
	Clockwise
	CounterClockwise
	Patches
)

// Names spells the topologies as HLSL does.
func (Topology) Names() []string {
	return []string{"", "point", "line", "triangle", "lineadj", "triangleadj", "triangle_cw", "triangle_ccw", "patch"}
}

// Vertices counts those of one primitive. It is 0 for a patch.
func (t Topology) Vertices() int { return [...]int{0, 1, 2, 3, 4, 6, 3, 3, 0}[t] }

// TessellationDomain is what a tessellator divides, numbered as in DXIL.
type TessellationDomain uint8

// The domains.
const (
	NoDomain TessellationDomain = iota
	Isolines
	TriangleDomain
	QuadDomain
)

// Names spells the domains as HLSL does.
func (TessellationDomain) Names() []string { return []string{"", "isoline", "tri", "quad"} }

// Factors counts the tessellation factors of the edges, and those of the inside.
func (d TessellationDomain) Factors() (edges, inside int) { return int(d) + 1, int(d) - 1 }

// Partitioning is how a tessellator rounds its factors, numbered as in DXIL.
type Partitioning uint8

// The ways. To the tessellator, PowersOfTwo is Integer: the hull shader does that rounding.
const (
	NoPartitioning Partitioning = iota
	Integer
	PowersOfTwo
	FractionalOdd
	FractionalEven
)

// Names spells the ways as HLSL does.
func (Partitioning) Names() []string {
	return []string{"", "integer", "pow2", "fractional_odd", "fractional_even"}
}

// Direct3D's limits.
const (
	MostControlPoints = 32
	MostTessFactor    = 64
	MostStreams       = 4
)

// Fault says why a stage cannot have this shape, or returns "".
func (s Shape) Fault(stage Stage) string {
	within := func(n, least, most int) bool { return n >= least && n <= most }
	isTessellated := stage == Hull || stage == Domain
	switch {
	case isTessellated && s.Domain == NoDomain:
		return `a hull or domain shader needs [domain], with "isoline", "tri" or "quad"`
	case isTessellated && (!within(s.InputVertices, 0, MostControlPoints) || !within(s.OutputVertices, 0, MostControlPoints)):
		return "a patch has at most 32 control points"
	case stage == Hull && s.Partitioning == NoPartitioning:
		return `a hull shader needs [partitioning], with "integer", "pow2", "fractional_odd" or "fractional_even"`
	case stage == Hull && s.Domain == Isolines && s.Output != Points && s.Output != Lines:
		return `a hull shader of isolines needs [outputtopology], with "point" or "line"`
	case stage == Hull && s.Domain != Isolines && s.Output != Points && s.Output != Clockwise && s.Output != CounterClockwise:
		return `a hull shader of triangles or quads needs [outputtopology], with "point", "triangle_cw" or "triangle_ccw"`
	case stage == Hull && !(s.MaxTessFactor >= 1 && s.MaxTessFactor <= MostTessFactor):
		return "[maxtessfactor] takes a number from 1 to 64"
	case stage == Geometry && s.Input == Patches:
		return "a geometry shader is written only for Vulkan, and Vulkan has no geometry shader that takes a patch"
	case stage == Geometry && (s.Input < Points || s.Input > TrianglesAdjacent):
		return "a geometry shader needs an array of vertices that is marked point, line, triangle, lineadj or triangleadj"
	case stage == Geometry && s.InputVertices != s.Input.Vertices():
		return "the array of vertices must have 1 for a point, 2 for a line, 3 for a triangle, 4 for lineadj and 6 for triangleadj"
	case stage == Geometry && (s.Output < Points || s.Output > Triangles):
		return "a geometry shader needs a PointStream, LineStream or TriangleStream"
	case stage == Geometry && !within(s.OutputVertices, 0, 1024):
		return "[maxvertexcount] takes a number up to 1024"
	case stage == Geometry && !within(s.Instances, 1, 32):
		return "[instance] takes a number from 1 to 32"
	case stage == Mesh && s.Output != Lines && s.Output != Triangles:
		return `a mesh shader needs [outputtopology], with "line" or "triangle"`
	case stage == Mesh && (!within(s.OutputVertices, 0, 256) || !within(s.OutputPrimitives, 0, 256)):
		return "a mesh shader gives at most 256 vertices and 256 primitives"
	}
	return ""
}
