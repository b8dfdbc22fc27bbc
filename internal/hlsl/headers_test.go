package hlsl_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

func withHeader(header string) passes.HLSLOptions {
	return passes.HLSLOptions{Profile: "ps_6_0", Entry: "main", Files: map[string]string{"src/a.h": header}}
}

const include = "#include \"a.h\"\n"

func TestOnlyWhatTheEntryReachesIsCheckedInAHeader(t *testing.T) {
	const main = "float4 main() : SV_Target { return used(); }\n"
	for name, c := range map[string]struct{ header, source, want string }{
		"an unused function":   {"float used() { return 1; }\nfloat other() { return nothing; }", main, ""},
		"an unused method":     {"struct S { float get() { return nothing; } };\nfloat used() { return 1; }", main, ""},
		"a used function":      {"float used() { return nothing; }", main, "a.h:1:23: error: unknown name 'nothing'"},
		"one that it calls":    {"float inner() { return nothing; }\nfloat used() { return inner(); }", main, "a.h:1:24: error"},
		"an initializer":       {"int f() { return nothing; }\nstatic int x = f();\nint used() { return 1; }", main, "a.h:1:18"},
		"the file's own":       {"float used() { return 1; }", main + "float other() { return nothing; }", "main.hlsl:3:24: error"},
		"a clash with it":      {"float used() { return 1; }\nvoid twice() {}", main + "void twice() {}", "'twice' is defined twice"},
		"a typo of its name":   {"float user() { return 1; }", main, `did you mean "user"`},
		"a body left open":     {"float used() { return 1; }\nvoid other() {", main, "error"},
		"a missing semicolon":  {"float used() { return 1; }\nstatic int k\nint other() { return 1; }", main, "expected ';'"},
		"a stray macro":        {"float used() { return 1; }\nMYSTERY(1)\nint other() { return 1; }", main, "a.h:2"},
		"an unused template":   {"float used() { return 1; }\ntemplate <typename T> inline vector<T, 2> f() { ) }", main, ""},
		"the entry itself":     {"float used() { return 1; }\n" + main, "", ""},
		"a cbuffer's register": {"cbuffer C : register(b1) { float x; }\nfloat used() { return x; }", main, ""},
	} {
		options := passes.Options{Filename: "src/main.hlsl", Emit: "spirv", HLSL: withHeader(c.header)}
		_, err := passes.Lower(t.Context(), []byte(include+c.source), options)
		if (err == nil) != (c.want == "") || !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", name, err, c.want)
		}
	}
}

func TestAHeaderMeansWhatItsTextWouldInTheFile(t *testing.T) {
	const header = `float pick(float x) { return 1; }
float early() { return pick(2); }
float pick(int x) { return 2; }
float unused(float x) { return pick(x); }
template <typename T> T twice(T x) { return x + x; }
template <> float twice<float>(float x) { return 3 * x; }
namespace N { struct P {
  float v;
  P operator+(P o) { P r = {add(v, o.v)}; return r; }
  static float add(float a, float b) { return a + b; }
}; }
static float total;
float bump() { return total += 5; }
static float started = bump();
float later(float x = early());
float later(float x) { return x; }
`
	const main = "float4 main() : SV_Target { N::P p = {1}; return float4(later(), pick(2), twice(2.0f), (p + p).v + total); }\n"
	got, want := compile(t, include+main, "wgsl", withHeader(header)), compile(t, header+main, "wgsl", withHeader(""))
	if got.WGSL != want.WGSL || !strings.Contains(got.WGSL, "vec4f(1.0f, 2.0f, 6.0f, 7.0f)") {
		t.Errorf("got\n%s\nwant\n%s", got.WGSL, want.WGSL)
	}
}

func TestAHullShaderKeepsTheFunctionThatItNames(t *testing.T) {
	options := withHeader(`struct Factors { float edges[2] : SV_TessFactor; };
Factors constants() { Factors f = {1, 4}; return f; }`)
	options.Profile = "hs_6_0"
	// If the function were dropped, the second attempt would meet this one.
	options.Files["src/a.h"] += "\nvoid other() { nothing; }"
	result := compile(t, include+`[domain("isoline")] [partitioning("integer")] [outputtopology("line")] [outputcontrolpoints(1)]
[patchconstantfunc("constants")] float main() : A { return 1; }`, "spirv", options)
	if result.Entries[0].Stage != "hull" {
		t.Errorf("got %+v", result.Entries)
	}
}

// padding makes a header long enough to be kept.
var padding = strings.Repeat("// padding\n", 100)

func TestAnEditOfAKeptHeaderShows(t *testing.T) {
	build := func(value string) []byte {
		return compile(t, include+"float main() : SV_Target { return X; }", "dxil", withHeader(padding+"#define X "+value)).Binary
	}
	if first, edited, again := build("1"), build("2"), build("1"); bytes.Equal(first, edited) || !bytes.Equal(first, again) {
		t.Error("the output does not follow the header")
	}
}

// The main file is never kept, so it shows what a header must give.
func TestAKeptHeaderGivesTheTokensOfItsText(t *testing.T) {
	pieces := []string{
		"a", "b1", " ", "\n", "\n", "\r\n", "1.5e+3", "1.xx", `"s // t"`, "'", "\\\n", "/* x\n */", "// c \\\n d\n", ">>=",
		"##", "é", "F(a, b1)", "\n#define a b1 + 2\n", "\n#undef a\n", "\n#define F(x, y) x##y #x\n",
		"\n#warning don't /* stop\n", "\n#include <b//c.h>\n",
		"\n#if 0\n ' \" \n #else\n a \n#endif\n", "\n#ifdef a\n /* \n#endif */ \n#endif\n", "\n#\n", "__LINE__",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		text := padding
		for range random.IntN(40) {
			text += pieces[random.IntN(len(pieces))]
		}
		preprocess := func(name, source string) string {
			options := passes.HLSLOptions{Files: map[string]string{"a.hlsl": text, "b/c.h": "inner"}}
			result, err := passes.Lower(t.Context(), []byte(source), passes.Options{Filename: name, Emit: "hlsl", HLSL: options})
			if err != nil {
				return "an error"
			}
			return result.HLSL
		}
		want := preprocess("a.hlsl", text)
		for range 2 {
			if got := preprocess("main.hlsl", `#include "a.hlsl"`); got != want {
				t.Fatalf("of %q: got %q, want %q", text[len(padding):], got, want)
			}
		}
	}
}

func TestEachCaseGivesTheSameAsAHeader(t *testing.T) {
	paths, _ := filepath.Glob("testdata/values/*.hlsl")
	checks := string(testkit.Read(t, "testdata/values/check.hlsli"))
	for _, path := range paths {
		source := testkit.Read(t, path)
		flags, _ := firstLine(source)
		options := cases.Options(flags + " -E main")
		options.Files = map[string]string{"src/a.h": string(source), "src/check.hlsli": checks}
		if !bytes.Equal(compile(t, include, "spirv", options).Binary, compile(t, string(source), "spirv", options).Binary) {
			t.Errorf("%s gives other code as a header", path)
		}
	}
}
