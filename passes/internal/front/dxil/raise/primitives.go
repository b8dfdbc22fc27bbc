package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// raisePrimitiveCall handles what only geometry, hull, domain, mesh and amplification shaders do, and reports whether the call is such.
func (r *raiser) raisePrimitiveCall() bool {
	switch code := r.op.Code; code {
	case dxil.EmitStream, dxil.CutStream, dxil.EmitThenCutStream:
		stream := r.m.I32(r.constant(operand.Stream, shader.MostStreams))
		if code != dxil.CutStream {
			r.intrinsic(intrinsic.EmitVertex, ir.Void, stream)
		}
		if code != dxil.EmitStream {
			r.intrinsic(intrinsic.EndPrimitive, ir.Void, stream)
		}
		r.call.Erase()
	case dxil.GSInstanceID, dxil.OutputControlPointID:
		r.finish(r.invocationID())
	case dxil.PatchOrPrimitiveID:
		r.finish(r.loadBuiltIn(spirv.BuiltInPrimitiveId, "SV_PrimitiveID", ir.I32))
	case dxil.DomainLocation:
		r.finish(r.laneAt(r.loadBuiltIn(spirv.BuiltInTessCoord, "SV_DomainLocation", r.m.VectorOf(ir.Float, 3)), operand.Column))
	case dxil.SetMeshOutputCounts:
		// Vulkan would read past the outputs.
		count := func(i, most int) *ir.Value {
			return r.intrinsic(intrinsic.UMin, ir.I32, r.argAt(operand.Values, i), r.m.I32(most))
		}
		r.finish(r.intrinsic(intrinsic.SetMeshOutputs, ir.Void, count(0, r.entry.Shape.OutputVertices),
			count(1, r.entry.Shape.OutputPrimitives)))
	case dxil.EmitIndices:
		r.emitIndices()
	case dxil.GetMeshPayload:
		r.finish(r.Cast(ir.OpAddrSpaceCast, &r.soleHandedOver(shader.TaskPayloadSpace, r.call.ElemType.Elem.Elem).Value, r.call.Type))
	case dxil.DispatchMesh:
		r.prepareDispatch()
	default:
		return false
	}
	return true
}

func (r *raiser) invocationID() *ir.Value {
	if r.entry.Stage == shader.Geometry {
		return r.loadBuiltIn(spirv.BuiltInInvocationId, "SV_GSInstanceID", ir.I32)
	}
	return r.loadBuiltIn(spirv.BuiltInInvocationId, "SV_OutputControlPointID", ir.I32)
}

// laneAt picks the lane of a vector that an operand names.
func (r *raiser) laneAt(vector *ir.Value, name operand.Name) *ir.Value {
	if r.arg(name).Op == ir.OpInt {
		return r.Extract(vector, r.constant(name, vector.Type.Len))
	}
	return r.Emit(ir.OpExtractElement, vector.Type.Elem, vector, r.Resize(r.arg(name), ir.I32, false))
}

func (r *raiser) emitIndices() {
	shape, builtIn := r.entry.Shape, spirv.BuiltInPrimitiveTriangleIndicesEXT
	if shape.Output == shader.Lines {
		builtIn = spirv.BuiltInPrimitiveLineIndicesEXT
	}
	indices := r.vector(operand.Values, shape.Output.Vertices())
	t := r.m.ArrayOf(indices.Type, max(shape.OutputPrimitives, 1))
	if r.extras[builtIn] == nil {
		v := shader.Variable{Semantic: "indices", BuiltIn: builtIn, Location: shader.None, Arrayed: true}
		r.extras[builtIn] = &logical.NewVariable(r.m, v, t, shader.OutputSpace).Global.Value
	}
	r.Store(indices, r.GEP(t, r.extras[builtIn], r.m.I32(0), r.arg(operand.Vertex)), 0)
	r.call.Erase()
}

// prepareDispatch fills the payload and keeps the counts. In Direct3D the shader goes on behind DispatchMesh, and in Vulkan it ends there.
func (r *raiser) prepareDispatch() {
	m, from := r.m, r.arg(operand.Payload)
	start := ir.AtStart(r.entry.Function.Entry())
	if r.groupCounts == nil {
		r.groupCounts = ir.Named("groups", start.Alloca(m.VectorOf(ir.I32, 3)))
		start.Store(m.Zero(r.groupCounts.ElemType), r.groupCounts, 0)
	}
	r.Store(r.whole(operand.Values), r.groupCounts, 0)
	root, isFirst := address.Root(from), r.sole == nil
	if !isFirst && root == &r.sole.Value {
		r.call.Erase()
		return
	}
	t := r.pointee(shader.TaskPayloadSpace)
	payload := &r.soleHandedOver(shader.TaskPayloadSpace, t).Value
	isShared := root.Op == ir.OpGlobal && root.Type.AddrSpace == shader.WorkgroupSpace
	at, layout := address.Of(m, from), m.Layout()
	if isShared && isFirst && at.Offset == 0 && len(at.Terms) == 0 && layout.Size(root.ElemType) == layout.Size(t) {
		m.ExpandConstantUsers(root)
		root.ReplaceUses(ir.AtStart(r.entry.Function.Entry()).Cast(ir.OpAddrSpaceCast, payload, root.Type))
		r.call.Erase()
		return
	}
	if isShared {
		r.intrinsic(intrinsic.GroupBarrierSync, ir.Void)
	}
	isLeader := r.Compare(ir.EQ, r.intrinsic(intrinsic.FlatThreadIDInGroup, ir.I32), m.I32(0))
	logical.RunOnlyIf(isLeader, r.Store(r.Load(t, from, 0), payload, 0))
	r.call.Erase()
}

// dispatchAtEnd follows prepareDispatch. It also starts afresh for the next entry.
func (r *raiser) dispatchAtEnd(f *ir.Function) {
	counts, payload := r.groupCounts, r.sole
	r.groupCounts, r.sole = nil, nil
	if r.entry.Stage != shader.Amplification {
		return
	}
	if counts == nil {
		ir.Failf(&f.Value, "an amplification shader must call DispatchMesh")
	}
	ret := mergeReturns(f)
	*r.Builder = *ir.Before(ret)
	groups := r.Load(counts.ElemType, counts, 0)
	r.intrinsic(intrinsic.DispatchMesh, ir.Void, r.Extract(groups, 0), r.Extract(groups, 1), r.Extract(groups, 2), &payload.Value)
	r.Emit(ir.OpUnreachable, ir.Void)
	ret.Erase()
}
