package hlsl_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

var expectation = regexp.MustCompile(`// (error|warning): (.*)`)

func diagnosticsOf(t *testing.T, source string, options passes.Options) []passes.Diagnostic {
	t.Helper()
	result, err := passes.Lower(t.Context(), []byte(source), options)
	if failure, ok := errors.AsType[*passes.Error](err); ok {
		return failure.Diagnostics
	}
	return result.Diagnostics
}

// A file has several sources, each of which starts with a line of flags. A comment gives a part of each message on its line.
func TestMessages(t *testing.T) {
	for _, path := range testFiles(t, "errors") {
		for i, source := range strings.SplitAfter(string(testkit.Read(t, path)), "\n\n\n") {
			t.Run(fmt.Sprint(filepath.Base(path), "/", i+1), func(t *testing.T) { checkMessages(t, source) })
		}
	}
}

func checkMessages(t *testing.T, source string) {
	flags, _ := firstLine([]byte(source))
	got := map[int]passes.Diagnostic{}
	for _, d := range diagnosticsOf(t, source, passes.Options{Emit: "spirv", HLSL: cases.Options(flags)}) {
		if _, isSecond := got[d.Line]; isSecond {
			t.Errorf("a second message on one line: %s", d)
		}
		got[d.Line] = d
	}
	for i, line := range strings.Split(source, "\n") {
		want := expectation.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		d := got[i+1]
		if d.Severity != want[1] || !strings.Contains(d.Message, want[2]) {
			t.Errorf("for %s\ngot %s", line, d.Headline())
		}
		delete(got, i+1)
	}
	for _, d := range got {
		t.Errorf("unexpected: %s", d)
	}
}

func TestAMessageLeadsThroughMacrosIncludesAndCandidates(t *testing.T) {
	const source = "#include \"lib/shade.hlsli\"\nfloat4 main() : SV_Target { return 0; }\n"
	const header = "float blend(float2 a) { return a.x; }\n#define MIX(x) blend(x, 1)\nfloat shade() {\n\treturn MIX(2);\n}\n"
	options := passes.Options{Filename: "main.hlsl", HLSL: passes.HLSLOptions{Files: map[string]string{"lib/shade.hlsli": header}}}
	const want = `lib/shade.hlsli:4:9: error: no function 'blend' takes (literal int, literal int)
	return MIX(2);
	       ^
lib/shade.hlsli:2:16: note: expanded from the macro 'MIX'
#define MIX(x) blend(x, 1)
               ^
main.hlsl:1:2: note: in the file included here
#include "lib/shade.hlsli"
 ^
lib/shade.hlsli:1:7: note: candidate: float blend(float2); it takes 1 argument
float blend(float2 a) { return a.x; }
      ^`
	got := diagnosticsOf(t, source, options)
	if len(got) != 1 || got[0].String() != want {
		t.Errorf("got\n%s", got)
	}
}
