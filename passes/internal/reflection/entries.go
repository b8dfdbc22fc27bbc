// Package reflection makes the public records of a shader from its module's interface, once the passes have run.
package reflection

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Entries describes the entry points of a module.
func Entries(m *ir.Module) []report.Entry {
	entries, owned := []report.Entry{}, shader.Of(m)
	for _, e := range owned.Entries {
		if e.Fault != "" {
			continue
		}
		entry := describe(e)
		m.Meter.Search(len(owned.Variables))
		for _, v := range owned.Variables {
			switch {
			case v.Packing == shader.Carrier || !belongsTo(v, e, len(owned.Entries) == 1):
			case v.Output:
				entry.Outputs = append(entry.Outputs, describeVariable(v))
			default:
				entry.Inputs = append(entry.Inputs, describeVariable(v))
			}
		}
		entries = append(entries, entry)
	}
	for _, f := range m.Definitions() {
		if shader.IsKernel(f) {
			entries = append(entries, describeKernel(f))
		}
	}
	return entries
}

func describe(e *shader.Entry) report.Entry {
	entry := report.Entry{Name: e.Name(), Stage: e.Stage.String(), Inputs: []report.Variable{}, Outputs: []report.Variable{}}
	if e.Stage.HasThreadGroups() {
		entry.GroupSize = slices.Clone(e.Threads[:])
	}
	entry.UsesDrawBases = e.UsesDrawBases
	entry.PayloadSize, entry.AttributeSize, entry.LocalRootSignature = e.PayloadSize, e.AttributeSize, localRootSignature(e)
	if s := e.Shape; s != (shader.Shape{}) {
		entry.Primitives = &report.Primitives{
			Input: s.Input.Names()[s.Input], InputVertices: s.InputVertices,
			Output: s.Output.Names()[s.Output], OutputVertices: s.OutputVertices, OutputPrimitives: s.OutputPrimitives,
			Instances: s.Instances, Domain: s.Domain.Names()[s.Domain], Partitioning: s.Partitioning.Names()[s.Partitioning],
			MaxTessFactor: s.MaxTessFactor,
		}
	}
	if e.Wave.Min != 0 {
		entry.WaveSize = []int{e.Wave.Min, max(e.Wave.Min, e.Wave.Max)}
	}
	return entry
}

// AddBindings gives each pixel shader what the stage before it must know of its resources. The option nextStage takes only the entry.
func AddBindings(entries []report.Entry, resources []report.Resource) {
	for i := range entries {
		if entries[i].Stage != shader.Pixel.String() {
			continue
		}
		for _, r := range resources {
			entries[i].Bindings = append(entries[i].Bindings, report.Resource{
				Name: r.Name, Kind: r.Kind, Space: r.Space, Binding: r.Binding, Count: r.Count, Element: r.Element,
				Sampler: r.Sampler, Layout: r.Layout,
			})
		}
	}
}

func describeVariable(v *shader.Variable) report.Variable {
	listed := report.Variable{
		Semantic: v.Semantic, Component: v.Component, Interpolation: v.String(), BuiltIn: v.SystemValue,
		Packed: v.Packing == shader.Packed, BlendSource: v.BlendSource, Stream: v.Stream,
	}
	if v.PerPatch {
		listed.Per = "patch"
	} else if v.PerPrimitive {
		listed.Per = "primitive"
	}
	row := v.Row
	if v.Global != nil {
		for row = v.Type(); row.Kind == ir.ArrayKind; row = row.Elem {
			listed.Rows = max(listed.Rows, 1) * min(row.Len, 1<<15)
		}
	} else if v.Rows > 1 {
		listed.Rows = v.Rows
	}
	listed.Type, listed.HLSLType = row.String(), shader.TypeName(row, v.Signed)
	if v.BuiltIn != shader.None {
		listed.BuiltIn = shader.BuiltInName(v.BuiltIn)
	} else if v.Location != shader.None {
		listed.Location = new(v.Location)
	}
	return listed
}

// belongsTo lists a global under the only entry point, or under each of several that uses it.
func belongsTo(v *shader.Variable, e *shader.Entry, isOnly bool) bool {
	if v.Global == nil {
		return v.Owner == e.Function
	}
	return isOnly || isUsedIn(&v.Global.Value, e.Function)
}

func isUsedIn(v *ir.Value, f *ir.Function) bool {
	for use := range v.Uses() {
		user := use.User
		if user.IsInstruction() && user.Parent() == f || user.IsConstantExpr() && isUsedIn(user, f) {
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
		constant := report.SpecConstant{
			ID: int(id.Bits), Type: call.Type.String(), HLSLType: shader.TypeName(call.Type, signed), Default: float64(initial.Bits),
		}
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
