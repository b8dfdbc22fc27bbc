package command

import (
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"
)

func withList(list string) *fake {
	f := newFake()
	f.files["list.txt"] = list
	f.files["my shaders/lit.hlsl"] = "float4 VS() : SV_Position { return 0; }\nfloat4 PS() : SV_Target { return LEVEL; }\n"
	f.files["bad.hlsl"] = "float4 main() : SV_Target { return NAME; }\n"
	return f
}

func TestBatchGivesWhatSingleCommandsGive(t *testing.T) {
	const list = "\uFEFF# the lit shader\r\n\r\n" +
		"\"my shaders/lit.hlsl\" -E VS -o out/vs.wgsl -reflect out/vs.json\r\n" +
		"\"my shaders/lit.hlsl\"\t-E PS -D LEVEL=3 -o out/ps.wgsl # was -D LEVEL=5\r" +
		"my\" \"shaders/lit.hlsl -T ps_6_0 -emit=dxil -o out/ps.dxil"
	batch, single := withList(list), withList("")
	if status := batch.run(t, "batch list.txt -emit=wgsl -D LEVEL=2"); status != success {
		t.Fatal(batch.log)
	}
	for _, flags := range []string{
		"-E VS -D LEVEL=2 -emit=wgsl -o out/vs.wgsl -reflect out/vs.json", "-E PS -D LEVEL=3 -emit=wgsl -o out/ps.wgsl",
		"-T ps_6_0 -D LEVEL=2 -emit=dxil -o out/ps.dxil",
	} {
		Main(t.Context(), append(strings.Fields(flags), "my shaders/lit.hlsl"), single)
	}
	if len(single.written) != 4 || !maps.Equal(batch.written, single.written) {
		t.Errorf("got %q, want %q", batch.written, single.written)
	}
}

func TestBatchGoesOnAndReportsInOrder(t *testing.T) {
	var list, want strings.Builder
	for i := 1; i <= 40; i += 2 {
		fmt.Fprintf(&list, "bad.hlsl -D NAME=n%d -o %[1]d.wgsl\nbad.hlsl -D NAME=1 -o %d.wgsl\n", i, i+1)
		fmt.Fprintf(&want, "'n%d' list.txt:%[1]d ", i)
	}
	for _, cores := range []int{1, 4} {
		before := runtime.GOMAXPROCS(cores)
		f := withList(list.String())
		status := f.run(t, "batch list.txt -emit=wgsl")
		runtime.GOMAXPROCS(before)
		named := slices.DeleteFunc(strings.Fields(f.log), func(word string) bool {
			return !strings.HasPrefix(word, "'n") && !strings.HasPrefix(word, "list.txt")
		})
		if status != badInput || len(f.written) != 20 || strings.Join(named, " ")+" " != want.String() ||
			!strings.HasSuffix(f.log, "20 of 40 lines failed\n") {
			t.Errorf("on %d cores: status %d, %d files, and\n%s", cores, status, len(f.written), f.log)
		}
	}
}

func TestBatchChecksItsListFirst(t *testing.T) {
	const first = "bad.hlsl -D NAME=1 -o a.ll\n"
	for list, want := range map[string]string{
		first + "bad.hlsl -o ./a.ll":        "list.txt:2: ./a.ll is also written by list.txt:1",
		first + "a.ll -o b.ll":              "list.txt:2: a.ll is read here, and written by list.txt:1",
		first + "bad.hlsl":                  "list.txt:2: a line writes to files",
		first + "-o b.ll":                   "list.txt:2: a line compiles one file",
		first + "bad.hlsl -outdir=x":        "list.txt:2: batch takes no -outdir",
		first + "bad.hlsl -emitt=wgsl -o b": "list.txt:2: unknown flag -emitt",
		first + `"bad.hlsl -o b`:            `list.txt:2: a " is not closed`,
		"# nothing\n":                       "list.txt lists no shader",
		"\xFF\xFEa\x00.\x00h\x00l\x00s\x00": "list.txt is UTF-16",
	} {
		f := withList(list)
		if status := f.run(t, "batch list.txt"); status != badUsage || !strings.Contains(f.log, want) || len(f.written) > 0 {
			t.Errorf("%q: status %d, %d files, and %s", list, status, len(f.written), f.log)
		}
	}
}

func TestBatchMustComeFirst(t *testing.T) {
	f := withList("")
	if status := f.run(t, "-T ps_6_0 batch list.txt"); status != badUsage || !strings.Contains(f.log, "batch must come first") {
		t.Errorf("status %d, and %s", status, f.log)
	}
}
