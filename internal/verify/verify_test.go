package verify_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/verify"
)

func body(lines ...string) string {
	return "define void @f(i1 %c, i32 %x, ptr %p) {\nentry:\n" + strings.Join(lines, "\n") + "\nret void\n}\n"
}

// faults are all refused by LLVM too.
var faults = map[string]string{
	body("%a = add i32 %b, 1", "%b = add i32 %x, 1"): "3:1: %b is used before its definition",
	body("%a = add i32 %a, 1"):                       "%a is used before its definition",
	body("br i1 %c, label %l, label %r", "l: %a = add i32 %x, 1", "br label %r", "r:", "%b = add i32 %a, 1"):                   "7:1: %a does not dominate this use",
	body("br i1 %c, label %l, label %r", "l: br label %r", "r: %a = phi i32 [ 1, %l ]"):                                        "the phi has 1 entries, but its block has 2 predecessors",
	body("br i1 %c, label %l, label %r", "l: br label %r", "r: %a = phi i32 [ 1, %l ], [ 1, %l ]"):                             "entry 2 of the phi matches no edge",
	body("br i1 %c, label %r, label %r", "r: %a = phi i32 [ 1, %entry ], [ 2, %entry ]"):                                       "two different values for one predecessor",
	body("br i1 %c, label %l, label %r", "l: %v = add i32 %x, 1", "br label %r", "r: %a = phi i32 [ %v, %l ], [ %v, %entry ]"): "%v is not defined on every path",
	body("br label %r", "r: %v = add i32 %x, 1", "%a = phi i32 [ 1, %entry ]"):                                                 "a phi must stand at the start",
	body("br label %entry", "r:"):                                                      "nothing may branch to the entry block",
	body("br i32 %x, label %r, label %r", "r:"):                                        "the condition of br has type i32, but must have type i1",
	body("switch i32 %x, label %r [ i32 1, label %r i32 1, label %r ]", "r:"):          "must be different constants",
	body("ret i32 %x"):                                                                 "the value of ret has type i32, but must have type void",
	body("%a = fadd i32 %x, %x"):                                                       "fadd needs floating-point values, not i32",
	body("%a = zext i32 %x to i8"):                                                     "zext cannot convert i32 to i8",
	body("%a = bitcast ptr %p to ptr addrspace(1)"):                                    "bitcast cannot convert",
	body("%a = select i1 %c, i32 %x, i8 1"):                                            "the second value of select has type i8",
	body("%a = load i32, i32 %x"):                                                      "load needs a pointer, not i32",
	body("%a = getelementptr i8, ptr %p, float 1.0"):                                   "getelementptr needs integer indices",
	body("%a = atomicrmw fadd ptr %p, i32 %x monotonic"):                               "atomicrmw fadd cannot take i32",
	body("%a = load atomic i32, ptr %p release, align 4"):                              "load cannot have this ordering",
	body("%a = insertvalue { i8 } undef, i32 %x, 0"):                                   "the inserted value of insertvalue has type i32",
	body("%a = shufflevector <2 x i8> undef, <2 x i8> undef, <1 x i32> <i32 4>"):       "names lane 4 of 4",
	body("call void (i32, ...) @g()") + "declare void @g(i32, ...)":                    "passes 0 arguments",
	body("%a = call float @llvm.sin.f32(i32 %x)") + "declare float @llvm.sin.f32(i32)": "the intrinsic llvm.sin cannot have the type float (i32)",
	"%t = type opaque\n" + body("%a = alloca %t"):                                      "alloca needs a type with a size, not %t",
	"\n%t = type { [1 x %t] }":                                                         "2:1: the type %t contains itself",
	"@a = global i8 trunc (i8 ptrtoint (ptr @a to i8) to i8)":                          "trunc cannot convert i8 to i8",
	"declare internal void @g()":                                                       "it needs a body",
}

func check(source string) (mistyped int, err *diag.Error) {
	err = diag.Catch(func() { mistyped = len(verify.Module(irtext.Parse(source, nil))) })
	return mistyped, err
}

func TestFaultsAreFound(t *testing.T) {
	for source, want := range faults {
		if _, err := check(source); err == nil || !strings.Contains(err.Error(), want) || err.Pos.Line == 0 {
			t.Errorf("%s\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestLLVMFindsTheSameFaults(t *testing.T) {
	assembler := testkit.Need(t, "llvm-as-22")
	for source := range faults {
		cmd := exec.CommandContext(t.Context(), assembler, "-disable-output")
		if cmd.Stdin = strings.NewReader(source); cmd.Run() == nil {
			t.Errorf("LLVM accepts\n%s", source)
		}
	}
}

func TestTypedPointersMustAgree(t *testing.T) {
	_, err := check("define void @f(i8* %p) {\n  store i32 0, i8* %p\n  ret void\n}")
	if want := "2:3: the pointer of store has type i8*, but must have type i32*"; err == nil || err.Error() != want {
		t.Errorf("got %v", err)
	}
}

func TestUnreachableCodeNeedsNoDominance(t *testing.T) {
	if _, err := check(body("ret void", "dead: %a = add i32 %b, 1", "%b = add i32 %a, 1")); err != nil {
		t.Error(err)
	}
}

func TestMistypedCallIsReturned(t *testing.T) {
	if mistyped, err := check(body("call void @g(i32 1)") + "declare void @g()"); mistyped != 1 || err != nil {
		t.Errorf("got %d, %v", mistyped, err)
	}
}
