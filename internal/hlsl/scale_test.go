package hlsl_test

import (
	"context"
	"errors"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// repeat gives a text n times. In it, $ counts from 1, and @ is one less.
func repeat(text string, n int) string {
	var all strings.Builder
	for i := range n {
		all.WriteString(strings.NewReplacer("$", strconv.Itoa(i+1), "@", strconv.Itoa(i)).Replace(text))
	}
	return all.String()
}

// shape is a source in which each part between « and » is repeated. In the others, $ is the count.
type shape struct{ name, globals, body string }

func (s shape) source(n int) []byte {
	text := "RWStructuredBuffer<uint> O;\n" + s.globals +
		"\n[numthreads(1, 1, 1)] void main() { uint x = O[0];\n" + s.body + "\nO[1] = x; }"
	var source strings.Builder
	for i, part := range strings.Split(strings.ReplaceAll(text, "»", "«"), "«") {
		if i%2 == 0 {
			source.WriteString(strings.ReplaceAll(part, "$", strconv.Itoa(n)))
		} else {
			source.WriteString(repeat(part, n))
		}
	}
	return []byte(source.String())
}

var long = []shape{
	{"statements", "", "«x = x * $ + O[$];\n»"},
	{"one sum", "", "x = x« + O[$]»;"},
	{"locals", "", "uint v0 = x;«uint v$ = v@ * x;\n» x = v$;"},
	{"branches", "", "«if (x > $) x ^= O[$];\n»"},
	{"locals in branches", "", "«uint v$ = 0; if (x > $) v$ = O[$];\n»«x += v$;»"},
	{"else if", "", "«if (x == $) x = O[$]; else »x = 0;"},
	{"cases", "", "switch (x) {«case $: x = O[$]; break;\n»}"},
	{"loops", "", "«for (uint i = 0; i < x; i++) O[$] += i;\n»"},
	{"functions", "«uint f$(uint a) { return a * $ + O[a]; }\n»", "«x = f$(x);\n»"},
	{"macros", "«#define M$(a) (a * $)\n»", "«x += M$(x);\n»"},
	{"a table", "static const uint table[] = {«$, »};", "x = table[x];"},
	{"fields", "struct S {«uint f$;\n»};", "S s = (S)x; «x += s.f$;»"},
	{"a list for fields", "struct S {«uint f$;\n»};", "S s = {«x + $, »}; x = s.f$;"},
	{"uniforms", "«uint u$;\n»", "«x += u$;»"},
	{"statics", "«static uint s$ = O[$];\n»", "«x += s$;»"},
	{"instances", "template <int N> uint f(uint a) { return a * N + 1; }", "«x = f<$>(x);\n»"},
	{"namespaces", "«namespace n$ { struct S { uint a; }; }\n»", "«n$::S s$ = { x }; x += s$.a;\n»"},
}

func TestMemoryGrowsInStepWithTheSource(t *testing.T) {
	allocated := func(t *testing.T, source []byte, emit string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := passes.Lower(t.Context(), source, passes.Options{Filename: "a.hlsl", Emit: emit})
		runtime.ReadMemStats(&after)
		if err != nil {
			t.Fatal(err)
		}
		return float64(after.TotalAlloc - before.TotalAlloc)
	}
	for _, s := range long {
		for _, emit := range []string{"dxil", "spirv"} {
			t.Run(s.name+"/"+emit, func(t *testing.T) {
				growth := allocated(t, s.source(2000), emit) / allocated(t, s.source(200), emit)
				if growth > 20 {
					t.Errorf("ten times the source takes %.0f times the memory", growth)
				}
			})
		}
	}
}

// BenchmarkLongSources shows whether time grows in step too.
func BenchmarkLongSources(b *testing.B) {
	for _, s := range long {
		for _, emit := range []string{"dxil", "spirv", "wgsl"} {
			for _, n := range []int{400, 4000} {
				b.Run(s.name+"/"+emit+"/"+strconv.Itoa(n), func(b *testing.B) {
					source := s.source(n)
					for b.Loop() {
						_, _ = passes.Lower(b.Context(), source, passes.Options{Filename: "a.hlsl", Emit: emit})
					}
				})
			}
		}
	}
}

var deep = []shape{
	{"parentheses", "", "x = «(»x«)»;"},
	{"signs", "", "x = «- »x;"},
	{"blocks", "", "«{»«}»"},
	{"ifs", "", "«if (x) »x++;"},
	{"assignments", "", "«x = »1;"},
	{"choices", "", "x = «x ? 1 : »2;"},
	{"swizzles", "", "x = x«.x»;"},
	{"lists", "", "uint a[1] = «{»1«}»;"},
	{"lengths", "", "uint a«[1]»;"},
	{"namespaces", "«namespace n {»«}»", ""},
	{"structs", "struct S0 { uint a; };«struct S$ { S@ a; };\n»", ""},
	{"bases", "struct S0 { uint a; };«struct S$ : S@ {};\n»", ""},
	{"calls", "uint f0(uint a) { return a; }«uint f$(uint a) { return f@(a); }\n»", "x = f$(x);"},
	{"arguments of macros", "#define M(a) a", "x = «M(»x«)»;"},
	{"a condition", "#if «(»1«)»\n#endif", ""},
	{"templates", "template <int N> struct S { static const int a = S<N + 1>::a; };", "x = S<0>::a;"},
	{"an include of itself", `#include "a.hlsl"`, ""},
}

var explosive = []shape{
	{"macros", "#define M0 x++;\n«#define M$ M@ M@\n»", "M$"},
	{"calls", "void f0() { O[0]++; }«void f$() { f@(); f@(); }\n»", "f$();"},
	{"empty calls", "void f0() {}«void f$() { f@(); f@(); }\n»", "f$();"},
	{"unrolling", "", "«[unroll] for (int i$ = 0; i$ < 9; i$++) »O[x]++;"},
	{"instances", "template <int N, int64_t K> struct S { static const int a = S<N - 1, 2 * K>::a + S<N - 1, 2 * K + 1>::a; };" +
		"template <int64_t K> struct S<0, K> { static const int a = 1; };", "x = S<$, 1>::a;"},
	{"an array", "", "uint a[100000000] = (uint[100000000])x; x = a[x];"},
}

func TestSourcePastALimitIsRefused(t *testing.T) {
	for n, shapes := range map[int][]shape{2000: deep, 40: explosive} {
		for _, s := range shapes {
			options := passes.Options{Filename: "a.hlsl", Emit: "spirv", Limits: passes.Limits{Values: 500_000}}
			_, err := passes.Lower(t.Context(), s.source(n), options)
			if !errors.Is(err, passes.ErrLimit) {
				t.Errorf("for %s, got %.200v", s.name, err)
			}
		}
	}
}

func TestExpansionCanBeCancelled(t *testing.T) {
	for _, s := range explosive[:5] {
		ctx, cancel := context.WithCancel(t.Context())
		include := func(string) ([]byte, error) {
			cancel()
			return nil, nil
		}
		source := append([]byte("#include \"cancel.h\"\n"), s.source(40)...)
		_, err := passes.Lower(ctx, source, passes.Options{Filename: "a.hlsl", HLSL: passes.HLSLOptions{Include: include}})
		if !errors.Is(err, context.Canceled) {
			t.Errorf("for %s, got %.200v", s.name, err)
		}
	}
}
