package raise

import (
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
	inputs, outputs []slot
	// extras are the built-ins that no signature lists.
	extras map[int]*ir.Value
}

// slot is where an element of a signature lives.
type slot struct {
	*dxil.Element
	global *ir.Global
	// first is its place in an array of scalars that it shares with others, or -1.
	first int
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
	{dxil.PrimitiveID, spirv.BuiltInPrimitiveId, shader.None},
	{dxil.SampleIndexKind, spirv.BuiltInSampleId, shader.None},
	{dxil.IsFrontFace, spirv.BuiltInFrontFacing, shader.None},
	{dxil.CoverageKind, spirv.BuiltInSampleMask, spirv.BuiltInSampleMask},
	{dxil.Depth, shader.None, spirv.BuiltInFragDepth},
	{dxil.DepthLessEqual, shader.None, spirv.BuiltInFragDepth},
	{dxil.DepthGreaterEqual, shader.None, spirv.BuiltInFragDepth},
	{dxil.StencilRefKind, shader.None, spirv.BuiltInFragStencilRefEXT},
	{dxil.Barycentrics, spirv.BuiltInBaryCoordKHR, shader.None},
	{dxil.ShadingRateKind, spirv.BuiltInShadingRateKHR, spirv.BuiltInPrimitiveShadingRateKHR},
}

// builtInFor returns the built-in for a system value, or shader.None.
func builtInFor(e *dxil.Element, output bool) int {
	for _, row := range &builtIns {
		switch {
		case row.kind != e.Semantic.Kind:
		case output:
			return row.output
		case row.kind == dxil.Barycentrics && e.Interpolation.Modes().NoPerspective:
			return spirv.BuiltInBaryCoordNoPerspKHR
		default:
			return row.input
		}
	}
	return shader.None
}

// isScalarArray reports whether a built-in is one array of scalars, however many elements of the signature it holds.
func isScalarArray(builtIn int) bool {
	return builtIn == spirv.BuiltInClipDistance || builtIn == spirv.BuiltInCullDistance || builtIn == spirv.BuiltInSampleMask
}

func (r *raiser) declareStageVariables(operations []operation) {
	r.extras = map[int]*ir.Value{}
	r.inputs = r.declareSignature(r.entry.Inputs, shader.InputSpace, operations)
	r.outputs = r.declareSignature(r.entry.Outputs, shader.OutputSpace, operations)
}

// declareSignature numbers vertex attributes in their order. Other elements keep their registers, by which Direct3D links stages.
func (r *raiser) declareSignature(signature dxil.Signature, space int, operations []operation) []slot {
	output := space == shader.OutputSpace
	slots := make([]slot, len(signature))
	nextAttribute := 0
	arrays := map[int]*ir.Global{}
	for i, e := range signature {
		if !fitsVariable(e) {
			diag.Failf(firstAccess(operations, i, output), "the signature's element %s is malformed", e)
		}
		v := shader.Variable{Semantic: e.String(), BuiltIn: shader.None, Location: shader.None}
		kind := e.Semantic.Kind
		switch {
		case kind == dxil.Target:
			v.Location, v.Signed = e.Index, e.Component.IsSigned()
		case kind == dxil.Arbitrary && !output && r.entry.Stage.ReadsAttributes():
			v.Location, v.Signed = nextAttribute, e.Component.IsSigned()
			nextAttribute += e.Rows
		case kind == dxil.Arbitrary && e.Row >= 0 && e.Column >= 0:
			v.Location, v.Component, v.Interpolation = e.Row, e.Column, e.Interpolation.Modes()
		default:
			v.BuiltIn = builtInFor(e, output)
			if v.BuiltIn == shader.None {
				diag.Failf(firstAccess(operations, i, output), "the system value %s cannot be converted here", e.Name)
			}
			if kind == dxil.Position && !output {
				v.Centroid, v.Sample = e.Interpolation.Modes().Centroid, e.Interpolation.Modes().Sample
			}
			v.Invariant = kind == dxil.Position && output && hasPreciseArithmetic(r.entry.Function)
		}
		array := arrays[v.BuiltIn]
		switch {
		case !isScalarArray(v.BuiltIn):
			slots[i] = slot{e, logical.NewVariable(r.m, v, r.elementType(e), space).Global, -1}
		case array == nil:
			t := r.m.ArrayOf(shader.WordFor(e.Scalar), e.Rows*e.Columns)
			slots[i] = slot{e, logical.NewVariable(r.m, v, t, space).Global, 0}
			arrays[v.BuiltIn] = slots[i].global
		default:
			slots[i] = slot{e, array, array.ElemType.Len}
			array.ElemType = r.m.ArrayOf(array.ElemType.Elem, array.ElemType.Len+e.Rows*e.Columns)
		}
	}
	return slots
}

func fitsVariable(e *dxil.Element) bool {
	return e.Scalar != nil && e.Scalar.Bits <= 32 && e.FitsSignature() && e.Column+e.Columns <= 4
}

// firstAccess returns where the shader first reads an input or writes an output, for an error about that element.
func firstAccess(operations []operation, element int, output bool) diag.Pos {
	for _, o := range operations {
		isStore := o.op.Code == dxil.StoreOutput
		if o.op.Has(operand.Element) && isStore == output && isInt(o.op.Arg(o.call, operand.Element), element) {
			return o.call.Pos
		}
	}
	return diag.Pos{}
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
func (r *raiser) elementType(e *dxil.Element) *ir.Type {
	switch e.Semantic.Kind {
	case dxil.IsFrontFace:
		return ir.I1
	case dxil.Position:
		return r.m.VectorOf(ir.Float, 4)
	}
	row := r.lanesOf(shader.WordFor(e.Scalar), e.Columns)
	if e.Rows > 1 {
		return r.m.ArrayOf(row, e.Rows)
	}
	return row
}
