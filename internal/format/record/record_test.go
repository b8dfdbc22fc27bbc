package record_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/format/record"
	"github.com/gpulower/gpulower/internal/ir"
)

type shade uint8

func (shade) Names() []string { return []string{"light", "dark"} }

type sample struct {
	Flag     bool
	Count    int
	Scale    float64
	Name     string
	Shade    shade
	Size     [2]int
	Function *ir.Function
	Global   *ir.Global
	Type     *ir.Type
	Optional *int
	Children []*sample
	private  int
}

const symbols = "@g = global i32 0\ndeclare void @f()\n"

func sampleIn(m *ir.Module) sample {
	return sample{
		Flag: true, Count: -1 << 32, Scale: 0.1, Name: "a\"\n\\é", Shade: 1, Size: [2]int{0, 3},
		Function: m.Function("f"), Global: m.Lookup("g").AsGlobal(), Type: m.VectorOf(ir.Float, 3),
		Optional: new(int), Children: []*sample{{}, {Count: 2}},
	}
}

func TestARecordSurvivesPrinting(t *testing.T) {
	m := irtext.Parse(symbols, nil)
	written := sampleIn(m)
	written.private = 1
	m.SetNamed("sample", record.Write(m, written))

	again := irtext.Parse(irtext.Print(m, "", 0), nil)
	var got sample
	record.Read(again, "sample", again.Named("sample")[0], &got)
	if want := sampleIn(again); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAMalformedRecordNamesItsField(t *testing.T) {
	for fields, want := range map[string]string{
		`!"Colour", i32 1`:               `"Colour"`,
		`!"private", i32 1`:              `"private"`,
		`!"Count"`:                       `"Count"`,
		`!"Count", !"1"`:                 `"Count"`,
		`!"Count", i64 99999999999`:      `"Count"`,
		`!"Scale", float 1.0`:            `"Scale"`,
		`!"Name", i32 1`:                 `"Name"`,
		`!"Shade", !"grey"`:              `"Shade"`,
		`!"Size", !{i32 1}`:              `"Size"`,
		`!"Function", ptr @g`:            `"Function"`,
		`!"Global", ptr @f`:              `"Global"`,
		`!"Children", !{null}`:           `"Children"`,
		`!"Children", !{!0}`:             "nested too deeply",
		`!"Children", !{!{!"Flag", !0}}`: `"Flag"`,
	} {
		m := irtext.Parse(symbols+"!sample = !{!0}\n!0 = !{"+fields+"}\n", nil)
		err := diag.Catch(func() { record.Read(m, "sample", m.Named("sample")[0], new(sample)) })
		if err == nil || err.Class == diag.Internal || !strings.Contains(err.Message, want) {
			t.Errorf("%s gives %v, want %s", fields, err, want)
		}
	}
}
