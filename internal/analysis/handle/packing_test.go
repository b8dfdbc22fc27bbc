package handle

import (
	"slices"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
)

func TestPacking(t *testing.T) {
	m := ir.NewModule(nil)
	float3, filler := m.VectorOf(ir.Float, 3), m.ArrayOf(ir.I8, 4)
	padding := m.TargetType("dx.Padding", nil, []int{6})
	for _, test := range []struct {
		name   string
		rule   Rule
		fields []*ir.Type
		// want has each field's offset, and then the size.
		want []int
	}{
		{"scalars align", Structured, []*ir.Type{ir.Half, ir.Float, ir.Double, ir.I16}, []int{0, 4, 8, 16, 24}},
		{"no fourth lane", Structured, []*ir.Type{float3, filler, m.VectorOf(ir.I32, 4)}, []int{0, 12, 12, 28}},
		{"other bytes stay", Structured, []*ir.Type{ir.Float, filler, ir.Float}, []int{0, 4, 8, 12}},
		{"bit fields fill a word", Structured, []*ir.Type{ir.I8, ir.Half}, []int{0, 4, 8}},
		{"bit fields behind three lanes stay", Structured, []*ir.Type{float3, m.ArrayOf(ir.I8, 3), ir.Half}, []int{0, 12, 16, 20}},
		{"as spelled", Explicit, []*ir.Type{ir.Double, ir.Half, padding, float3}, []int{0, 8, 10, 16, 28}},
		{"no vector crosses a row", Rows, []*ir.Type{ir.Float, float3, m.VectorOf(ir.Float, 2), float3}, []int{0, 4, 16, 32, 44}},
		{
			"elements start rows", Rows, []*ir.Type{ir.Float, m.ArrayOf(ir.Float, 2), ir.Float, m.StructOf(ir.Float)},
			[]int{0, 16, 36, 48, 52},
		},
	} {
		p, whole := Packing{Rule: test.rule}, m.PackedStructOf(test.fields...)
		var got []int
		for i := range test.fields {
			got = append(got, p.Offset(whole, i))
		}
		got = append(got, p.Size(whole))
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %v, want %v", test.name, got, test.want)
		}
	}
}
