// Package reflection describes a shader's entry points and constants for callers, and reads what
// the other parts of DXC's containers say. Package resource lists the resources.
package reflection

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Entries describes the entry points of a module at any stage of lowering.
func Entries(m *ir.Module) []report.Entry {
	entries := []report.Entry{}
	if m.Named("dx.entryPoints") != nil {
		for _, e := range dxil.ReadShader(m).Entries {
			entry := describe(e.Entry)
			entry.Inputs, entry.Outputs = fromSignature(m, e.Inputs), fromSignature(m, e.Outputs)
			entries = append(entries, entry)
		}
		return entries
	}
	for _, f := range m.Definitions() {
		var e shader.Entry
		if shader.IsKernel(f) {
			entries = append(entries, describeKernel(f))
		} else if shader.IsHLSLEntry(f) && diag.Catch(func() { e = shader.ReadEntry(f) }) == nil {
			// Attributes that are malformed are for a pipeline to report.
			entries = append(entries, describe(e))
		}
	}
	if shader.IsVulkan(m) {
		for _, v := range shader.Variables(m) {
			if v.Packing != shader.Carrier {
				addVariable(entries, v)
			}
		}
	}
	return entries
}

func describe(e shader.Entry) report.Entry {
	entry := report.Entry{Name: e.Function.Name, Stage: e.Stage.String(), Inputs: []report.Variable{}, Outputs: []report.Variable{}}
	if e.Stage.HasThreadGroups() {
		entry.GroupSize = e.Threads[:]
	}
	entry.UsesDrawBases = e.UsesDrawBases
	if e.Wave.Min != 0 {
		entry.WaveSize = []int{e.Wave.Min, max(e.Wave.Min, e.Wave.Max)}
	}
	return entry
}

// AddBindings gives each pixel shader what a vertex shader must know of its resources, since the option nextStage takes only the entry.
func AddBindings(entries []report.Entry, resources []report.Resource) {
	for i := range entries {
		if entries[i].Stage != shader.Pixel.String() {
			continue
		}
		for _, r := range resources {
			entries[i].Bindings = append(entries[i].Bindings, report.Resource{
				Name: r.Name, Kind: r.Kind, Space: r.Space, Binding: r.Binding, Count: r.Count, Sampler: r.Sampler, Layout: r.Layout,
			})
		}
	}
}

func fromSignature(m *ir.Module, signature dxil.Signature) []report.Variable {
	variables := []report.Variable{}
	for _, e := range signature {
		t := cmp.Or(e.Scalar, ir.I32)
		if e.Columns > 1 && e.Columns <= 4 {
			t = m.VectorOf(t, e.Columns)
		}
		v := report.Variable{
			Semantic: e.String(), Type: t.String(), HLSLType: shader.TypeName(t, e.Component.IsSigned()), Interpolation: e.Interpolation.Modes().String(),
		}
		if kind := e.Semantic.Kind; kind != dxil.Arbitrary && kind != dxil.Target {
			v.BuiltIn = cmp.Or(e.Semantic.Name, e.Name)
		} else {
			v.Location, v.Component = &e.Row, max(e.Column, 0)
		}
		if e.Rows > 1 {
			v.Rows = e.Rows
		}
		variables = append(variables, v)
	}
	return variables
}

// addVariable lists a variable under the only entry point, or under each of several that uses it.
func addVariable(entries []report.Entry, v shader.Variable) {
	t := v.Global.ElemType
	listed := report.Variable{Semantic: v.Semantic, Component: v.Component, Interpolation: v.String()}
	listed.Packed, listed.BlendSource = v.Packing == shader.Packed, v.BlendSource
	for t.Kind == ir.ArrayKind {
		listed.Rows, t = max(listed.Rows, 1)*min(t.Len, 1<<15), t.Elem
	}
	listed.Type, listed.HLSLType = t.String(), shader.TypeName(t, v.Signed)
	if v.BuiltIn != shader.None {
		listed.BuiltIn = shader.BuiltInName(v.BuiltIn)
	} else if v.Location != shader.None {
		listed.Location = &v.Location
	}
	for i := range entries {
		entry := &entries[i]
		switch {
		case len(entries) > 1 && !isUsedIn(&v.Global.Value, entry.Name):
		case v.IsOutput():
			entry.Outputs = append(entry.Outputs, listed)
		default:
			entry.Inputs = append(entry.Inputs, listed)
		}
	}
}

func isUsedIn(v *ir.Value, function string) bool {
	for use := range v.Uses() {
		if user := use.User; user.IsInstruction() && user.Parent().Name == function || user.IsConstantExpr() && isUsedIn(user, function) {
			return true
		}
	}
	return false
}

func describeKernel(f *ir.Function) report.Entry {
	entry := report.Entry{Name: f.Name, Stage: "kernel", Inputs: []report.Variable{}, Outputs: []report.Variable{}}
	if size := f.Metadata("reqd_work_group_size"); size != nil {
		entry.GroupSize = []int{dxil.Number(size.At(0)), dxil.Number(size.At(1)), dxil.Number(size.At(2))}
	}
	spaces := [...]string{"private", "global", "constant", "local", "generic"}
	for i, param := range f.Params {
		argument := report.KernelArgument{
			Name: cmp.Or(f.Metadata("kernel_arg_name").At(i).Str(), param.Name),
			Type: param.Type.String(), SourceType: f.Metadata("kernel_arg_type").At(i).Str(),
		}
		switch byValue := f.Attrs.Param(i).Find("byval"); {
		case byValue != nil && byValue.Type != nil:
			argument.Size = f.Module.Layout().Size(byValue.Type)
		case param.Type.IsPointer() && param.Type.AddrSpace < len(spaces):
			argument.Space = spaces[param.Type.AddrSpace]
		case param.Type.Scalar().Bits > 0:
			argument.Size = f.Module.Layout().Size(param.Type)
		}
		entry.Arguments = append(entry.Arguments, argument)
	}
	return entry
}

// SpecConstants lists the specialization constants, by their IDs.
func SpecConstants(m *ir.Module) []report.SpecConstant {
	var constants []report.SpecConstant
	for _, call := range m.CallsOf(intrinsic.SpecConstant) {
		id, initial, signed := call.Operand(0), call.Operand(1), shader.IsSignedSpecConstant(call)
		if id.Op != ir.OpInt {
			continue
		}
		constant := report.SpecConstant{ID: int(id.Bits), Type: call.Type.String(), HLSLType: shader.TypeName(call.Type, signed), Default: float64(initial.Bits)}
		if initial.Op == ir.OpFloat {
			constant.Default = finite(initial.Float64())
		} else if signed && initial.Op == ir.OpInt {
			constant.Default = float64(initial.Signed())
		}
		constants = append(constants, constant)
	}
	slices.SortStableFunc(constants, func(a, b report.SpecConstant) int { return cmp.Compare(a.ID, b.ID) })
	return slices.CompactFunc(constants, func(a, b report.SpecConstant) bool { return a.ID == b.ID })
}

// finite returns the nearest number that JSON can spell.
func finite(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return min(max(x, -math.MaxFloat64), math.MaxFloat64)
}
