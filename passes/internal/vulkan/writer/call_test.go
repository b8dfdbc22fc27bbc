package writer_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	judge "github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes/internal/vulkan/writer"
)

// TestEveryIntrinsicValidates calls each row of the table with each overload that its shape allows.
func TestEveryIntrinsicValidates(t *testing.T) {
	for _, environment := range []string{"vulkan1.1", "vulkan1.3"} {
		m := ir.NewModule(nil)
		m.Triple = "spirv-unknown-" + environment + "-library"
		shapes := writer.Shapes()
		for _, name := range slices.Sorted(maps.Keys(shapes)) {
			// Those that take handles or constants have tests that run them.
			if shape := shapes[name]; !strings.Contains(shape, "?") && name != "__spirv_SpecConstant" {
				addShader(m, name, shape)
			}
		}
		var module []byte
		var features []string
		if err := diag.Catch(func() { module, features = writer.Write(m) }); err != nil {
			t.Fatalf("%v: %v", err.Subject.(*ir.Value).Parent().Name, err)
		}
		judge.Validate(t, module, environment, features)
	}
}

func addShader(m *ir.Module, name, shape string) {
	stage := "compute"
	if name == "llvm.spv.discard" {
		stage = "pixel"
	}
	f := m.NewFunction("test."+name, m.FunctionOf(ir.Void, nil, false))
	f.Attrs = &ir.Attributes{Fn: ir.AttrSet{{Key: "hlsl.shader", Value: stage}, {Key: "hlsl.numthreads", Value: "2,2,1"}}}
	b := ir.AtEnd(f.NewBlock(""))
	for _, overload := range overloads(m, name, shape) {
		types := make([]*ir.Type, len(shape))
		var args []*ir.Value
		for i, letter := range shape {
			types[i] = map[rune]*ir.Type{
				's': overload.Scalar(), 'B': m.WithScalar(overload, ir.I1), 'W': m.WithScalar(overload, ir.I32), 'b': ir.I1, 'w': ir.I32, 'v': ir.Void,
			}[letter]
			if types[i] = cmp.Or(types[i], overload); i > 0 {
				args = append(args, m.Zero(types[i]))
			}
		}
		mangled := name
		if strings.HasPrefix(name, "llvm.") {
			mangled = ir.Mangle(name, overload)
		}
		b.Call(m.Declare(mangled, m.FunctionOf(types[0], types[1:], false), nil), args...)
	}
	b.Ret()
}

func overloads(m *ir.Module, name, shape string) (types []*ir.Type) {
	at := strings.IndexAny(shape, "FNIXT")
	if at < 0 {
		return []*ir.Type{ir.I32}
	}
	floats, integers := []*ir.Type{ir.Half, ir.Float, ir.Double}, []*ir.Type{ir.I16, ir.I32, ir.I64}
	for _, lane := range map[byte][]*ir.Type{
		'F': floats, 'N': floats[:2], 'I': integers, 'X': slices.Concat(floats, integers), 'T': slices.Concat(floats, integers, []*ir.Type{ir.I1}),
	}[shape[at]] {
		if name != "llvm.spv.cross" {
			types = append(types, lane)
		}
		if shape != "Iw" {
			types = append(types, m.VectorOf(lane, 3))
		}
	}
	return types
}
