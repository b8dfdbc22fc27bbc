package job

import (
	"encoding/hex"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/limit"
)

func read(text string) (j *Job, err *diag.Error) {
	err = diag.Catch(func() { j = Read([]byte(text), limit.NewMeter(limit.Limits{MemoryBytes: 1 << 20}, nil)) })
	return j, err
}

func mustRead(t *testing.T, text string) *Job {
	t.Helper()
	j, err := read(text)
	if err != nil {
		t.Fatal(err)
	}
	return j
}

func resource(fields string) string { return `{"resources": [{"name": "A", ` + fields + `}]}` }

var dataCases = map[string]string{
	`"data": "01ff"`:                                     "01ff",
	`"data": ["01", "0203"]`:                             "01 0203",
	`"data": [1, -1, "0x10", true]`:                      "01000000ffffffff1000000001000000",
	`"data": [[1], [2], "03"]`:                           "01000000 02000000 03",
	`"data": [7], "count": 2`:                            "0700000000000000",
	`"format": "UInt8", "count": 3`:                      "000000",
	`"format": "Float16", "data": [1, "-inf"]`:           "003c00fc",
	`"format": "Float32", "data": ["nan", 0.1]`:          "0000c07fcdcccc3d",
	`"format": "UInt64", "data": [18446744073709551614]`: "feffffffffffffff",
	`"data": [1, {"format": "Int16", "data": [-2]}]`:     "01000000feff",
	`"data": [{"address": "A", "offset": 4}]`:            "0400004080010000",
}

func TestData(t *testing.T) {
	for fields, want := range dataCases {
		var got []string
		for _, data := range mustRead(t, resource(fields)).Resources[0].Data {
			got = append(got, hex.EncodeToString(data))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s gives %s, want %s", fields, got, want)
		}
	}
}

var errorCases = map[string]string{
	``:                                       "1:1: the job is not JSON",
	"{\r\n  \"groups\": [1,]\r\n}":           "2:16: the job is not JSON",
	`{} {}`:                                  "1:4: the job is not JSON",
	`[]`:                                     "1:1: expected an object",
	"{\n\n   \"resorces\": []}":              `3:4: unknown key "resorces"; did you mean "resources"?`,
	`{"groups": [1], "groups": [2]}`:         `1:17: "groups" is given twice`,
	`{"groups": [1.5]}`:                      "1:13: expected a whole number",
	`{"groups": [1, 1, 1, 1]}`:               `1:12: "groups" must be a list of one to three numbers`,
	`{"version": 2, "novelty": true}`:        "1:13: this job has version 2",
	`{"waveSize": 24}`:                       `"waveSize" must be a power of two`,
	`{"globalSize": [10], "localSize": [4]}`: `a multiple of "localSize"`,
	`{"arguments": ["A"]}`:                   `no resource is named "A"`,
	resource(`"kind": "RWBufer", "count": 1`):           `did you mean "RWBuffer"?`,
	resource(`"format": "float32", "count": 1`):         `did you mean "Float32"?`,
	resource(`"channels": 1`):                           `1:16: "data" is missing`,
	resource(`"data": "123"`):                           "pairs of hex digits",
	resource(`"data": [0.5]`):                           "0.5 does not fit the format UInt32",
	resource(`"format": "UInt8", "data": [256]`):        "256 does not fit",
	resource(`"data": [1, 2], "count": 1`):              `"count" is less than the 2 values`,
	resource(`"count": 2000000000`):                     "the limit (memoryBytes)",
	strings.Repeat("[", 500) + strings.Repeat("]", 500): "nested too deeply",
}

func TestErrors(t *testing.T) {
	for text, want := range errorCases {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.60s: got %v, want %q", text, err, want)
		}
	}
}

func TestWholeCase(t *testing.T) {
	j := mustRead(t, `{"flags": "-T cs_6_5", "entry": "CSMain", "run": {"groups": [2, 3]}}`)
	if j.Entry != "CSMain" || j.Groups != [3]uint32{2, 3, 1} {
		t.Errorf("got %+v", j)
	}
}

func outcome(t *testing.T, format, values string) *Outcome {
	data := mustRead(t, resource(`"format": "`+format+`", "data": [`+values+`]`)).Resources[0].Data
	return &Outcome{Buffers: [][][]byte{data}, Counters: [][]uint32{{0}}}
}

func TestMismatches(t *testing.T) {
	for _, c := range []struct{ rule, got, want string }{
		{`"rule": "exact"`, "1, 100", ""},
		{`"rule": "exact"`, "1, 100.5", "element 1 of buffer A (byte 4) is 100.5, but should be 100"},
		{`"rule": "exact"`, "1", "the size of buffer A is 4 bytes, but should be 8"},
		{`"counter": 3`, "1, 100", "the counter of A is 0, but should be 3"},
		{`"rule": "ulp", "tolerance": 1`, `"0x3f800001", 100`, ""},
		{`"rule": "ulp", "tolerance": 1`, `"0x3f800002", 100`, "element 0 of buffer A (byte 0) is 1.0000002, but should be 1"},
		{`"rule": "epsilon", "tolerance": 0.5`, `1.5, 101`, "element 1 of buffer A (byte 4) is 101, but should be 100"},
		{`"rule": "relative", "tolerance": 0.5`, `"nan", 101`, "element 0 of buffer A (byte 0) is NaN, but should be 1"},
		{`"rule": "relative", "tolerance": 0.5`, `1.5, 150`, ""},
	} {
		j := mustRead(t, `{"resources": [{"name": "A", "format": "Float32", "count": 2}], "expect": [{"name": "A", "data": [1, 100], `+c.rule+`}]}`)
		if got := strings.Join(j.Mismatches(outcome(t, "Float32", c.got)), ""); got != c.want {
			t.Errorf("%s on %s: got %q, want %q", c.rule, c.got, got, c.want)
		}
	}
}

func TestChangeAllowsOnlyRounding(t *testing.T) {
	const tolerant = `{"name": "A", "data": [1], "rule": "epsilon", "tolerance": 0.1}`
	for _, c := range []struct {
		format, expect, before, after string
		changed                       bool
	}{
		{"Int32", "", "1", "2", true},
		{"Float32", "", "1", "1.000001", false},
		{"Float32", "", "1", "1.001", true},
		{"Float32", "", "0", "1e-40", false},
		{"Float32", tolerant, "0.92", "1.08", false},
		{"Float32", tolerant, "0.92", "1.2", true},
	} {
		j := mustRead(t, `{"resources": [{"name": "A", "format": "`+c.format+`", "count": 1}], "expect": [`+c.expect+`]}`)
		if change := j.Change(outcome(t, c.format, c.before), outcome(t, c.format, c.after)); (change != "") != c.changed {
			t.Errorf("%+v: got %q", c, change)
		}
	}
}

func FuzzRead(f *testing.F) {
	for fields := range dataCases {
		f.Add(resource(fields))
	}
	for text := range errorCases {
		f.Add(text)
	}
	f.Add(`{"run": {"pushConstants": {"data": [1]}, "specConstants": [{"id": 1, "value": [2]}], "arguments": [{"local": 4}, 1, {"buffer": "A"}],
		"resources": [{"name": "A", "vk": {"binding": 1}, "count": 1}], "expect": [{"name": "A", "counter": 1}], "runtimeValues": [1]}}`)
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := read(text); err != nil && (err.Class == diag.Internal || err.Class == diag.BadInput && err.Pos.Line == 0) {
			t.Fatal(err)
		}
	})
}
