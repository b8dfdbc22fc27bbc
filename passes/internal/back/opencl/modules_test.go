package opencl_test

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// TestFiles gives the CHECK lines of each file the disassembly of its SPIR-V.
func TestFiles(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.ll")
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			input := testkit.Read(t, path)
			var names []string
			if match := regexp.MustCompile(`; PASSES: (.*)`).FindSubmatch(input); match != nil {
				names = []string{string(match[1])}
			}
			testkit.Run(t, testkit.Run(t, write(t, input, names...), "spirv-dis", "-"), "FileCheck-22", path)
		})
	}
}

func longTable(holds, initializer string) []byte {
	return fmt.Appendf(nil, `target triple = "spirv64"
@table = internal addrspace(2) constant %s %s
define spir_kernel void @k(ptr addrspace(1) %%ints, ptr addrspace(1) %%floats, ptr addrspace(1) %%a, ptr addrspace(1) %%x) {
  %%zero = load i32, ptr addrspace(1) %%floats
  %%at = getelementptr i8, ptr addrspace(2) getelementptr (i8, ptr addrspace(2) @table, i32 69996), i32 %%zero
  %%v = load i32, ptr addrspace(2) %%at, align 1
  store i32 %%v, ptr addrspace(1) %%ints
  ret void
}`, holds, initializer)
}

var longText = `c"` + strings.Repeat("x", 69996) + `\01\02\00\00"`

func TestLongArrayNeedsNoExtension(t *testing.T) {
	binary := write(t, longTable("[70000 x i8]", longText))
	if bytes.Contains(binary, []byte("SPV_")) {
		t.Error("the module has an extension")
	}
	compareResults(t, newPoCL(t, "k").runSPIRV(t, binary), "== k\nints[0] 513\n")
}

func TestLongMemberIsContinued(t *testing.T) {
	input := longTable("{ [70000 x i8] }", "{ [70000 x i8] "+longText+" }")
	result, err := passes.Lower(t.Context(), input, passes.Options{Emit: "spirv"})
	if err != nil {
		t.Fatal(err)
	}
	members := 0
	for line := range strings.Lines(string(testkit.Run(t, result.Binary, "spirv-dis", "-"))) {
		if strings.Contains(line, "OpConstantComposite %_arr") || strings.Contains(line, "OpConstantCompositeContinuedINTEL") {
			members += strings.Count(line, " %uchar_")
		}
	}
	if members != 70000 || fmt.Sprint(result.Features) != "[SPV_INTEL_long_composites]" {
		t.Errorf("got %d members and the features %v", members, result.Features)
	}
}

func TestErrors(t *testing.T) {
	for _, c := range []struct{ body, rest, want string }{
		{"call void @_Z4frobDv4_jPU3AS1KS_S1_()", "declare void @_Z4frobDv4_jPU3AS1KS_S1_()",
			"3:1: error: unknown builtin frob(uint4, global const uint4*, global const uint4*)"},
		{"call void @_Z4frobPU3AS4VU7_Atomici12memory_orderS2_()", "declare void @_Z4frobPU3AS4VU7_Atomici12memory_orderS2_()",
			"frob(generic volatile atomic_int*, memory_order, memory_order)"},
		{"call void @_ZN2ns4frobENS_4KindES0_()", "declare void @_ZN2ns4frobENS_4KindES0_()", "ns::frob(ns::Kind, ns::Kind)"},
		{"call void @_Z99short()", "declare void @_Z99short()", "unknown builtin _Z99short"},
		{"call void @__read_pipe_2()", "declare void @__read_pipe_2()", "unknown builtin __read_pipe_2"},
		{"call i32 @_Z3sini(i32 1)", "declare i32 @_Z3sini(i32)", "the builtin sin(int) cannot have the type i32 (i32)"},
		{"call i32 @_Z3max(i32 1, i32 2)", "declare i32 @_Z3max(i32, i32)", "does not say whether its arguments are signed"},
		{"call void @_Z7barrierj(i32 64)", "declare void @_Z7barrierj(i32)", "64 is no scope, order or fence flag"},
		{"store ptr @k, ptr addrspace(1) %p", "", "no function pointers"},
		{"store i32 0, ptr addrspace(2) null", "", "constant memory cannot be written"},
		{"store i32 0, ptr addrspace(9) null", "", "OpenCL has no address space 9"},
		{
			"%q = addrspacecast ptr addrspace(1) %p to ptr addrspace(3)\nstore i8 0, ptr addrspace(3) %q", "",
			"no cast from address space 1 to 3",
		},
		{"atomicrmw nand ptr addrspace(1) %p, i32 1 monotonic", "", "SPIR-V has no atomic nand"},
		{"atomicrmw add ptr addrspace(1) %p, i8 1 monotonic", "", "no such atomic on i8"},
		{"%s = alloca i8, i32 %n\nstore volatile i8 0, ptr %s", "", "must have a constant size"},
		{"", "@g = addrspace(1) global ptr addrspace(1) @g", "the initializer of @g leads back to it"},
		{"", "@g = addrspace(3) global i32 1", "cannot have an initializer"},
		{"", `!spv.cloned_funcs = !{!0}` + "\n" + `!0 = !{!"k", !{i32 2, {} undef}}`, "must be a position in its signature"},
	} {
		input := "target triple = \"spirv64\"\ndefine spir_kernel void @k(ptr addrspace(1) %p, i32 %n) {\n" + c.body + "\nret void\n}\n" +
			c.rest
		_, err := passes.Lower(t.Context(), []byte(input), passes.Options{Emit: "spirv"})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s%s: got %v, want %s", c.body, c.rest, err, c.want)
		}
	}
}
