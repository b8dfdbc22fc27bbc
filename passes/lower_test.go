package passes

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/testkit"
)

const withDeadCode = `define i32 @f(i32 %x) {
  %dead = add i32 %x, 1
  ret i32 %x
}
`

// addPass puts a pass in the table for the length of a test.
func addPass(t *testing.T, name string, run func(*pass.Context)) {
	before := table
	table = append(slices.Clone(table), pass.Pass{Name: name, Run: run})
	t.Cleanup(func() { table = before })
}

func lastDiagnostic(t *testing.T, err error) Diagnostic {
	t.Helper()
	var failure *Error
	if !errors.As(err, &failure) {
		t.Fatalf("got %v, want an *Error", err)
	}
	return failure.Diagnostics[len(failure.Diagnostics)-1]
}

func TestTableIsConsistent(t *testing.T) {
	for i, p := range table {
		if findPass(p.Name) != &table[i] || p.Description == "" || p.Run == nil {
			t.Errorf("%s is listed twice, or lacks a description or code", p.Name)
		}
		for _, rule := range p.After {
			if findPass(rule.Pass) == nil || rule.Why == "" {
				t.Errorf("%s must follow %s, which is unknown or has no reason", p.Name, rule.Pass)
			}
		}
	}
	for _, target := range targets {
		if err := diag.Catch(func() { checkOrder(parseSteps(slices.Concat(target.Passes, target.Finish))) }); err != nil {
			t.Errorf("%s: %v", target.Name, err)
		}
	}
}

func TestUsageErrors(t *testing.T) {
	for want, options := range map[string]Options{
		`unknown pass "dxil-cbufer-access"; did you mean "dxil-cbuffer-access"?`: {Passes: []string{"dxil-cbufer-access"}},
		`scalarizer has no option "load-stor"; did you mean "load-store"?`:       {Passes: []string{"scalarizer<load-stor>"}},
		`takes one of false, true, not "2"`:                                      {Passes: []string{"scalarizer<load-store=2>"}},
		`lack their closing >`:                                                   {Passes: []string{"scalarizer<load-store"}},
		`dxil-resource-access must run after dxil-cbuffer-access, because`: {
			Passes: []string{"dxil-resource-access", "dxil-cbuffer-access"},
		},
		`emit must be ll, dxil, spirv, wgsl, json, hlsl or entries, not "spv"`: {Emit: "spv"},
		`a limit cannot be negative`: {Limits: Limits{Steps: -1}},
	} {
		if _, err := Lower(t.Context(), []byte(withDeadCode), options); !errors.Is(err, ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestTripleMustSuitThePipeline(t *testing.T) {
	for emit, want := range map[string]string{"": `no pipeline serves the triple "x86_64"`, "dxil": "cannot be written as dxil"} {
		_, err := Lower(t.Context(), []byte(`target triple = "x86_64"`), Options{Emit: emit})
		if !errors.Is(err, ErrInput) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestErrorShowsItsLine(t *testing.T) {
	source := "\uFEFFdefine void @f() {\r\n\t%a = fadd i32 1, 2 ; \x1b[0m\r\n\tret void\r\n}"
	_, err := Lower(t.Context(), []byte(source), Options{Passes: []string{"verify"}, Filename: "in.ll"})
	want := "in.ll:2:2: error: fadd needs floating-point values, not i32 (in @f)\n\t%a = fadd i32 1, 2 ; \uFFFD[0m\n\t^"
	if got := lastDiagnostic(t, err).String(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTrace(t *testing.T) {
	result, err := Lower(t.Context(), []byte(withDeadCode), Options{Passes: []string{"verify", "dce", "dce"}, Trace: true})
	if err != nil {
		t.Fatal(err)
	}
	var texts []string
	for _, step := range result.Trace {
		texts = append(texts, step.Pass+":"+step.IR)
		if step.Changed != (step.IR != "") {
			t.Errorf("%s has Changed = %v", step.Pass, step.Changed)
		}
	}
	want := []string{"input:" + withDeadCode, "verify:", "dce:" + result.IR, "dce:"}
	if !slices.Equal(texts, want) || strings.Contains(result.IR, "dead") {
		t.Errorf("got %q", texts)
	}
}

func TestFaultyPassIsOurBug(t *testing.T) {
	addPass(t, "mistype", func(c *pass.Context) { c.Module.Function("f").Entry().Last().SetOperand(0, c.Module.Int(ir.I8, 0)) })
	addPass(t, "crash", func(c *pass.Context) { c.Module.Function("missing").Entry() })
	for _, c := range []struct {
		options Options
		blamed  string
	}{
		{Options{Passes: []string{"mistype", "dce"}, VerifyEach: true}, "mistype"},
		{Options{Passes: []string{"mistype", "dce"}}, ""},
		{Options{Passes: []string{"dce", "crash"}}, "crash"},
	} {
		_, err := Lower(t.Context(), []byte(withDeadCode), c.options)
		if !errors.Is(err, ErrInternal) || lastDiagnostic(t, err).Pass != c.blamed {
			t.Errorf("%v: got %v", c.options.Passes, err)
		}
	}
}

func TestLimits(t *testing.T) {
	for name, limits := range map[string]Limits{"inputBytes": {InputBytes: 10}, "values": {Values: 3}, "nesting": {Nesting: 1}} {
		_, err := Lower(t.Context(), []byte(withDeadCode+"%t = type { { { i8 } } }"), Options{Passes: []string{"verify"}, Limits: limits})
		if !errors.Is(err, ErrLimit) || !strings.Contains(err.Error(), "("+name+")") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCancellingStopsBetweenPasses(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	addPass(t, "cancel", func(*pass.Context) { cancel() })
	if _, err := Lower(ctx, []byte(withDeadCode), Options{Passes: []string{"cancel", "dce"}}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestNamedPassesJoinABinaryPipeline(t *testing.T) {
	var got []string
	for _, s := range merge(parseSteps([]string{"mem2reg", "scalarizer<load-store>"}),
		parseSteps([]string{"inline", "scalarizer", "dce"})) {
		got = append(got, s.Name+s.settings["load-store"])
	}
	if want := []string{"mem2reg", "inline", "scalarizertrue", "dce"}; !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestJSONReportsTheFeaturesOfSPIRV(t *testing.T) {
	source := `target triple = "spirv1.6-unknown-vulkan1.3-compute"
@shared = internal addrspace(3) global double undef
define void @main() "hlsl.numthreads"="1,1,1" "hlsl.shader"="compute" {
  %x = load volatile double, ptr addrspace(3) @shared
  store volatile double %x, ptr addrspace(3) @shared
  ret void
}`
	result, err := Lower(t.Context(), []byte(source), Options{Emit: "json"})
	if err != nil || result.Binary != nil || !slices.Contains(result.Features, "shaderFloat64") {
		t.Errorf("got %+v, %v", result, err)
	}
}

// Modules reuse one another's memory, so this is also worth running with -race.
func TestConcurrentCallsGiveTheSameBytes(t *testing.T) {
	var group sync.WaitGroup
	for file, emit := range map[string]string{"tint.dx.ll": "dxil", "tint.vk.ll": "spirv"} {
		source := testkit.Read(t, "../examples/shaders/"+file)
		want, err := Lower(t.Context(), source, Options{Emit: emit})
		if err != nil {
			t.Fatal(err)
		}
		for range 4 {
			group.Go(func() {
				for i := range 40 {
					if _, err := Lower(t.Context(), source[:len(source)/2+i], Options{Emit: emit}); !errors.Is(err, ErrInput) {
						t.Errorf("half of %s gave %v", file, err)
					}
					if got, err := Lower(t.Context(), source, Options{Emit: emit}); err != nil || !reflect.DeepEqual(got, want) {
						t.Errorf("%s changed: %v", file, err)
					}
				}
			})
		}
	}
	group.Wait()
}
