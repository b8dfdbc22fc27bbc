package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// CheckForm is check-logical-form. It refuses what neither SPIR-V nor WGSL can say, so that a writer refuses only what its own
// target lacks. It changes nothing. The form of each access is checked by PathOf, as a writer asks for it.
func CheckForm(m *ir.Module) {
	for _, entry := range shader.Entries(m) {
		entry.CheckConvertible()
		checkVariables(entry)
	}
	for _, f := range m.Functions() {
		if f.IsDeclaration() && f.HasUses() {
			checkCalls(f)
		}
	}
	for _, g := range m.Globals() {
		checkGlobal(g)
	}
	for _, h := range shader.Handles(m) {
		t, _ := handle.Describe(h.Type)
		if t.Class != handle.UAV && shader.ResourceOf(h, h).Use.Written {
			refuseWrites(h, "a "+t.Name())
		}
	}
}

// stageTest tells the stages that may call an intrinsic. It is nil if all may.
func stageTest(id intrinsic.ID) func(shader.Stage) bool {
	switch id {
	case intrinsic.ThreadID, intrinsic.GroupID, intrinsic.ThreadIDInGroup, intrinsic.FlatThreadIDInGroup,
		intrinsic.NumGroups, intrinsic.GroupSize, intrinsic.WaveID, intrinsic.NumWaves,
		intrinsic.GroupBarrier, intrinsic.GroupBarrierSync, intrinsic.DeviceBarrierSync, intrinsic.AllBarrierSync:
		return shader.Stage.HasThreadGroups
	case intrinsic.Discard, intrinsic.InterpolateAtCentroid, intrinsic.InterpolateAtSample, intrinsic.InterpolateAtOffset:
		return shader.Stage.HasHelperLanes
	}
	if id.Has(intrinsic.Derivative) {
		return shader.Stage.HasQuads
	}
	if code, isConfined := confined[id]; isConfined {
		return dxil.Lookup(code).Stages.Has
	}
	return nil
}

// confined has the intrinsics of the further stages, each with an operation of DXIL that the same stages have.
var confined = map[intrinsic.ID]dxil.Code{
	intrinsic.EmitVertex: dxil.EmitStream, intrinsic.EndPrimitive: dxil.CutStream, intrinsic.PatchBarrier: dxil.StorePatchConstant,
	intrinsic.SetMeshOutputs: dxil.SetMeshOutputCounts, intrinsic.DispatchMesh: dxil.DispatchMesh,
	intrinsic.IgnoreHit: dxil.IgnoreHit, intrinsic.AcceptHit: dxil.AcceptHitAndEndSearch,
	intrinsic.TraceRay: dxil.TraceRay, intrinsic.ReportHit: dxil.ReportHit, intrinsic.CallShader: dxil.CallShader,
}

func checkCalls(callee *ir.Function) {
	test := stageTest(callee.IntrinsicID)
	if test == nil && callee.IntrinsicID != intrinsic.None {
		return
	}
	for _, call := range callee.Calls() {
		switch {
		case test != nil:
			checkStage(call, test)
		case callee.Intrinsic == "":
			ir.Failf(call, "@%s has no body that could be inlined, and a shader cannot link to one", callee.Name)
		default:
			ir.Failf(call, "%s", intrinsic.Unknown(callee.Intrinsic))
		}
	}
}

func checkStage(v *ir.Value, test func(shader.Stage) bool) {
	entry := shader.EntryOf(v.Parent())
	if entry != nil && !test(entry.Stage) {
		ir.Failf(v, "only a %s shader can do this", shader.All.Where(test).Join("or"))
	}
}

// eachUser visits the instructions that use a pointer or handle, and those that use the addresses made from it.
func eachUser(v *ir.Value, visit func(*ir.Value)) {
	for use := range v.Uses() {
		user := use.User
		switch {
		case address.IsStep(user) || handle.IsGetPointer(user) || handle.IsBasePointer(user) || IsPushConstantPointer(user):
			eachUser(user, visit)
		case user.IsInstruction():
			visit(user)
		}
	}
}

func refuseWrites(v *ir.Value, what string) {
	eachUser(v, func(user *ir.Value) {
		if IsAccess(user) && user.Op != ir.OpLoad || user.IntrinsicID() == intrinsic.StoreSample {
			ir.Failf(user, "%s cannot be written to", what)
		}
	})
}

func checkGlobal(g *ir.Global) {
	space, initial := g.Type.AddrSpace, g.Initializer()
	isPrivate := space == 0 || space == shader.PrivateSpace
	isPushConstants := space == shader.PushConstantSpace && g.ElemType.IsTarget("spirv.PushConstant") && len(g.ElemType.Fields) == 1
	switch {
	case g.Alias:
	case space == shader.InputSpace || isPushConstants:
		refuseWrites(&g.Value, "stage inputs and push constants")
		return
	case space == shader.WorkgroupSpace:
		// Clang writes zeroinitializer for groupshared, which HLSL leaves undefined.
		if initial != nil && !initial.IsUndefined() && !initial.IsZero() && g.HasUses() {
			ir.Failf(&g.Value, "a groupshared variable cannot have an initial value")
		}
		eachUser(&g.Value, func(user *ir.Value) { checkStage(user, shader.Stage.HasThreadGroups) })
		return
	case space == shader.RecordSpace:
		refuseWrites(&g.Value, "a shader record")
		return
	case space == shader.OutputSpace || shader.IsHandedOver(space) || isPrivate && initial != nil:
		return
	}
	eachUser(&g.Value, func(user *ir.Value) {
		ir.Failf(user, "nothing gives @%s a value: it is no resource, stage variable or initialized static", g.Name)
	})
}

func checkVariables(entry *shader.Entry) {
	var located []*shader.Variable
	for _, v := range shader.Variables(entry.Function.Module) {
		isUsed := false
		eachUser(&v.Global.Value, func(user *ir.Value) { isUsed = isUsed || user.Parent() == entry.Function })
		switch {
		case !isUsed || v.BuiltIn != shader.None:
		case v.Location < 0 || !(dxil.Side{Stage: entry.Stage, Part: dxil.PartOf(v)}).Exists() && !v.PerPrimitive:
			ir.Failf(&v.Global.Value, "a stage variable needs a BuiltIn in !spirv.Decorations, or outside compute shaders a Location")
		default:
			located = append(located, v)
		}
	}
	RefuseOverlaps(located)
}

// RefuseOverlaps refuses two variables that take the same component of a location.
func RefuseOverlaps(variables []*shader.Variable) {
	type location struct {
		output              bool
		number, blendSource int
	}
	owners := map[location][4]*shader.Variable{}
	for _, v := range variables {
		row, count := innermost(v.Type()), shader.LocationCount(v.Type())
		end := 4
		if row.Kind != ir.StructKind {
			end = min(v.Component+row.Lanes()*max(row.Scalar().Bits/32, 1), 4)
		}
		v.Global.Module.Meter.Expand(count)
		for number := v.Location; number < v.Location+count; number++ {
			at := location{v.Output, number, v.BlendSource}
			components := owners[at]
			for i := max(v.Component, 0); i < end; i++ {
				if components[i] != nil {
					ir.Failf(&v.Global.Value, "@%s and @%s both take location %d", components[i].Global.Name, v.Global.Name, number)
				}
				components[i] = v
			}
			owners[at] = components
		}
	}
}
