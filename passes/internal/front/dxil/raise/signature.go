package raise

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// stageVariables holds the globals that stand for the signatures.
type stageVariables struct {
	slots [dxil.NumParts][]slot
	// extras are the built-ins that no signature lists.
	extras map[int]*ir.Value
}

// slot is where an element of a signature lives.
type slot struct {
	*dxil.Element
	// global is nil for a geometry shader's SV_PrimitiveID, which an operation reads.
	global    *ir.Global
	isArrayed bool
	// passedOn is nil, or has the value again for a stage that cannot read the built-in.
	passedOn *ir.Global
	// first is its place in an array of scalars that it shares with others, or -1.
	first int
}

func (s slot) isBoolean() bool {
	return s.Semantic.Kind == dxil.IsFrontFace || s.Semantic.Kind == dxil.CullPrimitive
}

// builtIns has SPIR-V's built-in for each kind of system value, as an input and as an output.
var builtIns = [...]struct{ kind, input, output int }{
	{dxil.VertexID, spirv.BuiltInVertexIndex, shader.None},
	{dxil.InstanceID, spirv.BuiltInInstanceIndex, shader.None},
	{dxil.Position, spirv.BuiltInFragCoord, spirv.BuiltInPosition},
	{dxil.RenderTargetArrayIndex, spirv.BuiltInLayer, spirv.BuiltInLayer},
	{dxil.ViewportArrayIndex, spirv.BuiltInViewportIndex, spirv.BuiltInViewportIndex},
	{dxil.ClipDistance, spirv.BuiltInClipDistance, spirv.BuiltInClipDistance},
	{dxil.CullDistance, spirv.BuiltInCullDistance, spirv.BuiltInCullDistance},
	{dxil.PrimitiveID, spirv.BuiltInPrimitiveId, spirv.BuiltInPrimitiveId},
	{dxil.SampleIndexKind, spirv.BuiltInSampleId, shader.None},
	{dxil.IsFrontFace, spirv.BuiltInFrontFacing, shader.None},
	{dxil.CoverageKind, spirv.BuiltInSampleMask, spirv.BuiltInSampleMask},
	{dxil.Depth, shader.None, spirv.BuiltInFragDepth},
	{dxil.DepthLessEqual, shader.None, spirv.BuiltInFragDepth},
	{dxil.DepthGreaterEqual, shader.None, spirv.BuiltInFragDepth},
	{dxil.StencilRefKind, shader.None, spirv.BuiltInFragStencilRefEXT},
	{dxil.Barycentrics, spirv.BuiltInBaryCoordKHR, shader.None},
	{dxil.ShadingRateKind, spirv.BuiltInShadingRateKHR, spirv.BuiltInPrimitiveShadingRateKHR},
	{dxil.TessFactor, spirv.BuiltInTessLevelOuter, spirv.BuiltInTessLevelOuter},
	{dxil.InsideTessFactor, spirv.BuiltInTessLevelInner, spirv.BuiltInTessLevelInner},
	{dxil.CullPrimitive, shader.None, spirv.BuiltInCullPrimitiveEXT},
}

// builtInFor returns the built-in for a system value, or shader.None.
func builtInFor(e *dxil.Element, side dxil.Side) int {
	for _, row := range &builtIns {
		switch {
		case row.kind != e.Semantic.Kind:
		case side.IsOutput() || row.kind == dxil.Position && side.Stage != shader.Pixel:
			return row.output
		case row.kind == dxil.Barycentrics && e.Interpolation.Modes().NoPerspective:
			return spirv.BuiltInBaryCoordNoPerspKHR
		default:
			return row.input
		}
	}
	return shader.None
}

// scalarArrays has the built-ins that are one array of scalars, however many elements of the signature they hold, with their least lengths.
var scalarArrays = map[int]int{
	spirv.BuiltInClipDistance: 1, spirv.BuiltInCullDistance: 1, spirv.BuiltInSampleMask: 1,
	spirv.BuiltInTessLevelOuter: 4, spirv.BuiltInTessLevelInner: 2,
}

func (r *raiser) declareStageVariables(operations []operation) {
	r.extras = map[int]*ir.Value{}
	for part, signature := range r.entry.Signatures() {
		side := dxil.Side{Stage: r.entry.Stage, Part: dxil.Part(part)}
		d := declarer{raiser: r, side: side, signature: signature, operations: operations, builtIns: map[int]*shader.Variable{}}
		r.slots[part] = make([]slot, len(signature))
		for i, e := range signature {
			if !fitsVariable(e) || !side.Exists() {
				d.failf(i, "the signature's element %s is malformed", e)
			}
		}
		d.findAtVertices()
		for i := range signature {
			r.slots[part][i] = d.declare(i)
		}
	}
}

// declarer makes the variables of one signature.
type declarer struct {
	*raiser
	side          dxil.Side
	signature     dxil.Signature
	operations    []operation
	nextAttribute int
	builtIns      map[int]*shader.Variable
	// scalars counts those that each of the scalarArrays holds so far.
	scalars map[int]int
	// atVertices has a bit for each register that a pixel shader reads at the vertices.
	atVertices uint64
}

func registersOf(e *dxil.Element) uint64 {
	if e.Row < 0 {
		return 0
	}
	return (1<<e.Rows - 1) << e.Row
}

// findAtVertices takes in the elements that share a register with one that is read so, since a location has one mode.
func (d *declarer) findAtVertices() {
	if d.side != (dxil.Side{Stage: shader.Pixel, Part: dxil.Inputs}) {
		return
	}
	for _, o := range d.operations {
		if o.op != nil && o.op.Code == dxil.AttributeAtVertex {
			d.operation = o
			e := d.signature[d.constant(operand.Element, len(d.signature))]
			if e.Semantic.Kind != dxil.Arbitrary {
				ir.Failf(o.call, "Vulkan does not give %s at the vertices", e.Name)
			}
			d.atVertices |= registersOf(e)
		}
	}
	for before := uint64(0); before != d.atVertices; {
		before = d.atVertices
		for _, e := range d.signature {
			if registersOf(e)&before != 0 {
				d.atVertices |= registersOf(e)
			}
		}
	}
}

// declare numbers vertex attributes in their order. Other elements keep their registers, by which Direct3D links stages.
func (d *declarer) declare(i int) slot {
	e, side := d.signature[i], d.side
	kind, output := e.Semantic.Kind, side.IsOutput()
	v := shader.Variable{
		Semantic: e.String(), BuiltIn: shader.None, Location: shader.None,
		PerPatch: side.IsPerPatch(), PerPrimitive: side.IsPerPrimitive(), Stream: e.Stream,
	}
	copies, isArrayed := side.Copies(d.entry.Shape)
	// Vulkan has these only on the way to the rasterizer.
	isForRasterizer := kind == dxil.RenderTargetArrayIndex || kind == dxil.ViewportArrayIndex || kind == dxil.ShadingRateKind
	taken := d.builtIns[builtInFor(e, side)]
	hasRegister, isOfOtherStream := e.Row >= 0 && e.Column >= 0, taken != nil && taken.Stream != e.Stream
	switch {
	case kind == dxil.Target:
		v.Location, v.Signed = e.Index, e.Component.IsSigned()
	case kind == dxil.Arbitrary && side.HoldsAttributes():
		v.Location, v.Signed = d.nextAttribute, e.Component.IsSigned()
		d.nextAttribute += e.Rows
	case hasRegister && (kind == dxil.Arbitrary || isForRasterizer && isArrayed && !v.PerPrimitive || isOfOtherStream):
		v.Location, v.Component = d.firstLocation(e)+e.Row, e.Column
		if registersOf(e)&d.atVertices != 0 {
			v.AtVertices, copies, isArrayed = true, 3, true
		} else if side.Stage.Interpolates(output) {
			v.Interpolation = e.Interpolation.Modes()
		}
	case isArrayed && !output && kind == dxil.PrimitiveID:
		return slot{Element: e}
	default:
		d.describeBuiltIn(&v, i)
	}
	v.Arrayed = isArrayed
	s := slot{Element: e, first: -1, isArrayed: isArrayed}
	t := d.elementType(s)
	if least, isScalars := scalarArrays[v.BuiltIn]; isScalars {
		if d.scalars == nil {
			d.scalars = map[int]int{}
		}
		s.first = d.scalars[v.BuiltIn]
		d.scalars[v.BuiltIn] += e.Rows * e.Columns
		t = d.m.ArrayOf(shader.WordFor(e.Scalar), max(d.scalars[v.BuiltIn], least))
	}
	if isArrayed {
		t = d.m.ArrayOf(t, max(copies, 1))
	}
	if s.first > 0 {
		s.global, taken.Global.ElemType = taken.Global, t
		return s
	}
	space := shader.InputSpace
	if output {
		space = shader.OutputSpace
	}
	made := logical.NewVariable(d.m, v, t, space)
	if v.BuiltIn != shader.None {
		d.builtIns[v.BuiltIn] = made
	}
	s.global = made.Global
	if isForRasterizer && hasRegister && output && (side.Stage == shader.Vertex || side.Stage == shader.Domain) {
		v.BuiltIn, v.Location, v.Component = shader.None, e.Row, e.Column
		s.passedOn = logical.NewVariable(d.m, v, t, space).Global
	}
	return s
}

// firstLocation is that of an element's register 0. Each signature and stream has registers of its own, but all share the locations.
func (d *declarer) firstLocation(e *dxil.Element) (location int) {
	switch {
	case d.side.Part == dxil.Extras && d.side.IsOutput():
		return d.entry.Outputs.Rows()
	case d.side.Part == dxil.Extras:
		return d.entry.Inputs.Rows()
	}
	for stream := range e.Stream {
		d.m.Meter.Search(len(d.signature))
		location += slices.DeleteFunc(slices.Clone(d.signature), func(other *dxil.Element) bool { return other.Stream != stream }).Rows()
	}
	return location
}

func (d *declarer) describeBuiltIn(v *shader.Variable, i int) {
	e, output := d.signature[i], d.side.IsOutput()
	v.BuiltIn = builtInFor(e, d.side)
	if v.BuiltIn == shader.None {
		d.failf(i, "the system value %s cannot be converted here", e.Name)
	}
	if v.BuiltIn == spirv.BuiltInFragCoord {
		v.Centroid, v.Sample = e.Interpolation.Modes().Centroid, e.Interpolation.Modes().Sample
	}
	v.Invariant = e.Semantic.Kind == dxil.Position && output && hasPreciseArithmetic(d.entry.Function)
}

func fitsVariable(e *dxil.Element) bool {
	return e.Scalar != nil && e.Scalar.Bits <= 32 && e.FitsSignature() && e.Column+e.Columns <= 4
}

// failf blames the place where the shader first reads or writes an element.
func (d *declarer) failf(element int, format string, args ...any) {
	var pos diag.Pos
	for _, o := range slices.Backward(d.operations) {
		if o.op != nil && o.op.Has(operand.Element) && d.partOf(o.op.Code) == d.side.Part &&
			isInt(o.op.Arg(o.call, operand.Element), element) {
			pos = o.call.Pos
		}
	}
	diag.Failf(pos, format, args...)
}

// hasPreciseArithmetic stands for a precise SV_Position, which DXIL marks only on the operations that lead to it.
func hasPreciseArithmetic(f *ir.Function) bool {
	for v := range f.Instructions() {
		if logical.IsPrecise(v) || v.Metadata("dx.precise") != nil {
			return true
		}
	}
	return false
}

// elementType has scalars of 32 bits, so that no stage needs the feature for narrow inputs and outputs.
func (r *raiser) elementType(e slot) *ir.Type {
	switch {
	case e.isBoolean():
		return ir.I1
	case e.Semantic.Kind == dxil.Position:
		return r.m.VectorOf(ir.Float, 4)
	}
	row := r.lanesOf(shader.WordFor(e.Scalar), e.Columns)
	if e.Rows > 1 {
		return r.m.ArrayOf(row, e.Rows)
	}
	return row
}
