package intel_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// bodies returns the instructions of a module without names, attributes and metadata.
func bodies(text string) string {
	m := irtext.Parse(text, nil)
	for _, f := range m.Definitions() {
		for block := range f.Blocks() {
			block.Name = ""
		}
		for v := range f.Instructions() {
			v.Name, v.Attrs, v.Attached = "", nil, nil
		}
	}
	return strings.Join(regexp.MustCompile(`(?m)^  .*`).FindAllString(irtext.Print(m, "", 0), -1), "\n")
}

func TestCorpusMatchesIGC(t *testing.T) {
	for _, after := range testkit.Corpus(t, "intel/*/after.ll") {
		before := testkit.Read(t, filepath.Join(filepath.Dir(after), "before.ll"))
		if got, want := bodies(lower(t, before).IR), bodies(string(testkit.Read(t, after))); got != want {
			t.Errorf("%s: got\n%s\nwant\n%s", after, got, want)
		}
	}
}

func TestLitChecksHold(t *testing.T) {
	debugify := regexp.MustCompile(`(?m)^; CHECK.*(WARNING|Debugify).*$`)
	for _, path := range testkit.Corpus(t, "igc-lit/*.ll") {
		input := testkit.Read(t, path)
		fileCheck(t, lower(t, input, promote).IR, debugify.ReplaceAll(input, nil))
	}
}

func TestPlainKernelsCountFromZero(t *testing.T) {
	for _, path := range testkit.Corpus(t, "opencl/*/kernel.ll") {
		indices := map[string][]int{}
		for _, a := range lower(t, testkit.Read(t, path), promote).Arguments {
			if a.Promoted {
				indices[a.Function] = append(indices[a.Function], a.Index)
			}
		}
		if len(indices) == 0 {
			t.Errorf("%s: nothing was promoted", path)
		}
		for name, list := range indices {
			slices.Sort(list)
			if list[0] != 0 || list[len(list)-1] != len(list)-1 {
				t.Errorf("%s: @%s has the indices %v", path, name, list)
			}
		}
	}
}

// igcIsWrong lists the kernels whose output must differ from IGC's, with the reason.
var igcIsWrong = map[string]string{
	"end-pointer-advanced": "the loop compares an offset with an address",
	"end-pointer-legacy":   "the loop compares an offset with a handle",
	"lock-legacy":          "an atomic uses the handle as an address",
	"null-check-legacy":    "the handle is compared with null",
	"subroutine-legacy":    "the subroutine takes an address for a handle",
	"two-arms-advanced":    "one arm of the phi is an address, not an offset",
	"two-arms-legacy":      "one arm of the phi is a handle, not an offset",
}

func TestOwnKernelsAgainstIGC(t *testing.T) {
	if testing.Short() {
		t.Skip("runs Intel's compiler")
	}
	for _, path := range ownFiles(t, "kernels/*.cl") {
		for _, mode := range []string{"legacy", "advanced"} {
			name := strings.TrimSuffix(filepath.Base(path), ".cl") + "-" + mode
			if name == "subroutine-advanced" || name == "table-advanced" {
				continue // IGC 1.0.12504 aborts.
			}
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				before, after := dumpAroundPromotion(t, path, mode)
				got, want := bodies(lower(t, before).IR), bodies(string(after))
				if why, wrong := igcIsWrong[name]; wrong && got == want {
					t.Errorf("the output equals IGC's, where %s", why)
				} else if !wrong && got != want {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
			})
		}
	}
}

// dumpAroundPromotion has IGC compile a kernel, and returns its IR on both sides of the pass.
func dumpAroundPromotion(t *testing.T, kernel, mode string) (before, after []byte) {
	t.Helper()
	dir := t.TempDir()
	testkit.Run(t, nil, "env", "IGC_ShaderDumpEnable=1", "IGC_ShaderDumpEnableAll=1", "IGC_DumpToCustomDir="+dir,
		testkit.Need(t, "ocloc"), "compile", "-q", "-file", kernel, "-device", "tgllp", "-out_dir", dir, "-options", "-cl-std=CL2.0",
		"-internal_options", "-cl-intel-use-bindless-buffers -cl-intel-use-bindless-mode -cl-intel-use-bindless-"+mode+"-mode")
	dumps, _ := filepath.Glob(filepath.Join(dir, "*_[0-9][0-9][0-9][0-9]_*.ll"))
	at := slices.IndexFunc(dumps, func(name string) bool { return strings.Contains(name, "after_PromoteStatelessToBindless") })
	if at < 1 {
		t.Fatal("IGC did not dump the pass")
	}
	return testkit.Read(t, dumps[at-1]), testkit.Read(t, dumps[at])
}

func TestImplicitArgumentIDs(t *testing.T) {
	const module = `
define spir_kernel void @k(ptr addrspace(1) %%a, ptr addrspace(1) %%printf, i32 %%bufferOffset, i32 %%handle) {
  store i32 0, ptr addrspace(1) %%a
  store i32 0, ptr addrspace(1) %%printf
  ret void
}
!igc.functions = !{!0}
!IGCMetadata = !{!1}
!0 = !{ptr @k, !{%s}}
!1 = !{!"ModuleMD", !{!"compOpt", !{!"UseLegacyBindlessMode", i1 false}},
  !{!"FuncMD", !{!"FuncMDMap[0]", ptr @k}, !{!"FuncMDValue[0]", !{%s}}}}`
	older := fmt.Sprintf(module, `!{!"implicit_arg_desc", !{i32 %d}, !{i32 %d, !2}, !{i32 %d, !2}}`, "") + `
!2 = !{!"explicit_arg_num", i32 0}`
	newer := fmt.Sprintf(module, "",
		`!"implicitArgInfoList", !{!"0", !{!"argId", i32 %d}}, !{!"1", !{!"argId", i32 %d}, !2}, !{!"2", !{!"argId", i32 %d}, !2}`) + `
!2 = !{!"explicitArgNum", i32 0}`
	const stays, noHandle = "the printf buffer stays stateless", "the argument has no BINDLESS_OFFSET"
	for _, form := range []string{older, newer} {
		for _, c := range []struct {
			ids                [3]int
			options, a, printf string
		}{
			{[3]int{13, 14, 57}, "", "", stays},
			{[3]int{14, 15, 59}, "", "", stays},
			{[3]int{14, 15, 54}, "", "", stays},
			{[3]int{16, 17, 61}, "", noHandle, noHandle},
			{[3]int{16, 17, 61}, "<printf-buffer-id=16;bindless-offset-id=61>", "", stays},
			{[3]int{14, 15, 54}, "<bindless-printf;mode=legacy>", "", ""},
		} {
			input := form
			for _, id := range c.ids {
				input = strings.Replace(input, "i32 %d", fmt.Sprint("i32 ", id), 1)
			}
			result := lower(t, []byte(input), promote+c.options)
			got := result.Arguments
			if got[0].Reason != c.a || got[1].Reason != c.printf || strings.Contains(result.IR, "inttoptr i32 %bufferOffset") {
				t.Errorf("ids %v with %q: %+v", c.ids, c.options, got)
			}
		}
	}
}

func TestTooManyImplicitArguments(t *testing.T) {
	input := testkit.Read(t, "testdata/allocation.ll")
	input = []byte(strings.Replace(string(input), "!{i32 13}", "!{i32 0}, !{i32 1}, !{i32 2}, !{i32 13}", 1))
	_, err := passes.Lower(t.Context(), input, passes.Options{})
	if err == nil || !strings.Contains(err.Error(), "lists 4 implicit arguments, but @first has 3 parameters") {
		t.Errorf("got %v", err)
	}
}
