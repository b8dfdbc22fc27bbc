package irtext_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/verify"
)

func reprint(source string) (text string, err *diag.Error) {
	err = diag.Catch(func() {
		m := irtext.Parse(source, nil)
		verify.Module(m)
		text = irtext.Print(m, "", len(source))
		m.Release()
	})
	return text, err
}

func samples(t testing.TB) map[string]string {
	paths, _ := filepath.Glob("testdata/*.ll")
	sources := map[string]string{}
	for _, path := range paths {
		sources[path] = string(testkit.Read(t, path))
	}
	return sources
}

func TestSamplesComeOutUnchanged(t *testing.T) {
	for path, source := range samples(t) {
		t.Run(path, func(t *testing.T) {
			for form, saved := range map[string]string{
				"clean": source, "CRLF": strings.ReplaceAll(source, "\n", "\r\n"), "no final newline": strings.TrimSpace(source),
				"CR": strings.ReplaceAll(source, "\n", "\r"),
			} {
				if got, err := reprint(saved); got != source {
					t.Errorf("%s: %v\n%s", form, err, got)
				}
			}
			testkit.Run(t, []byte(source), "opt-22", "-passes=verify", "-disable-output")
		})
	}
}

func TestOtherSpellings(t *testing.T) {
	for source, want := range map[string]string{
		"@a = global <2x i8> <i8 255, i8 u0x7F>":                          "@a = global <2 x i8> <i8 -1, i8 127>",
		"@a = global i16 s0xFF /* a\ncomment */":                          "@a = global i16 -1",
		"@a = global half 1.5":                                            "@a = global half 0xH3E00",
		"@a = global double 1.0e+100":                                     "@a = global double 1.000000e+100",
		"@a = global [2 x i32] [i32 0, i32 0]":                            "@a = global [2 x i32] zeroinitializer",
		"%int = type i32\n@a = global %int 1":                             "@a = global i32 1",
		"@a = global i8 0\n@b = alias i8* @a":                             "@b = alias i8, i8* @a",
		"define void @f() {\n%5 = add i8 1, 2\nadd i8 %5, 1\nret void\n}": "%2 = add i8 %1, 1",
		"define void @f() {\ncall void @llvm.trap()\nunreachable\n}":      "declare void @llvm.trap()",
		"declare cc75 void @f() readnone":                                 "declare cc 75 void @f() #0",
		"!a = !{!7}\n!7 = !{!{i8 1}}":                                     "!7 = !{!8}\n!8 = !{i8 1}",
	} {
		if got, err := reprint(source); !strings.Contains(got, want) {
			t.Errorf("%s\ngave %v\n%s\nwant %s", source, err, got, want)
		}
	}
}

func TestErrorsHaveTheirPlace(t *testing.T) {
	body := func(lines string) string { return "define void @f(i32 %x) {\n" + lines + "\n}" }
	for source, want := range map[string]string{
		"defin void @f()":                           `1:1: expected a definition or declaration of LLVM IR, found "defin"; did you mean "define"?`,
		body("  %y = ad i32 %x, 1"):                 `2:8: expected an instruction, found "ad"; did you mean "add"?`,
		body("  %y = add flaot %x, 1"):              `2:12: expected a type, found "flaot"; did you mean "float"?`,
		body("  %y = add i64 %x, 1"):                "2:16: %x has type i32, but is used as i64",
		body("  %y = add i32 %z, 1\n  ret void"):    "2:16: the value %z is used but never defined",
		body("  %x = add i32 1, 1"):                 "2:3: %x is defined twice",
		body("  %y = add i32 %x, 1"):                `3:1: expected an instruction that ends the block, found "}"`,
		body("  br label %x"):                       "2:12: %x has type i32, but is used as label",
		body("  %0 = add i32 %x, 1"):                "2:3: values are numbered in order, so this one must be %1 or higher",
		body("  invoke void @f()"):                  "2:3: invoke is not supported: it has no meaning on a GPU",
		"define void @f() {\n  ret":                 "2:6: expected a type, found the end of the input",
		"@a = global [2 x i8] [i8 1]":               "1:22: too few members for [2 x i8]",
		"@a = global %t undef":                      "1:13: the type %t is used but never defined",
		"@a = global ptr @b":                        "1:17: @b is used but never defined",
		"@a = global i8 0, align 3":                 "1:25: an alignment must be a power of two",
		"!0 = !DILocation(lien: 1)":                 `1:18: expected another field of DILocation, found "lien:"; did you mean "line"?`,
		"!a = !{!1}":                                "1:8: the metadata !1 is used but never defined",
		`target datalayout = "p:x"`:                 `1:21: malformed data layout entry "p:x"`,
		"target triple = \"a\n@b = global c\"x\"\n": "1:17: the string has no closing quote on its line",
		"\n \x00\x01":                               "2:2: unexpected byte 0x00",
		"\xFF\xFE;\x00":                             "1:1: the input is UTF-16; save it as UTF-8",
		"@a = global " + strings.Repeat("{", 5000):  "nested too deeply; the limit (nesting) is 200",
	} {
		if _, err := reprint(source); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q\n got %v\nwant %s", source, err, want)
		}
	}
}

func TestEveryCutOffIsAnErrorWithAPlace(t *testing.T) {
	for path, source := range samples(t) {
		for end := range source {
			if _, err := reprint(source[:end]); err != nil && (err.Class != diag.BadInput || err.Pos.Line == 0 || err.Pos.Col < 1) {
				t.Fatalf("%s cut at %d: %v", path, end, err)
			}
		}
	}
}

func TestRepeatedNamesBecomeUnique(t *testing.T) {
	m := irtext.Parse("define void @f(i8 %a) {\n  %b = add i8 %a, 1\n  %a1 = add i8 %b, 1\n  ret void\n}", nil)
	ir.Named("a", m.Function("f").Entry().First())
	if got, want := irtext.Print(m, "", 0), "  %a2 = add i8 %a, 1\n  %a1 = add i8 %a2, 1\n"; !strings.Contains(got, want) {
		t.Errorf("got\n%s", got)
	}
}

func TestManyNamesInManyFunctions(t *testing.T) {
	var source strings.Builder
	for f, size := range []int{3000, 2, 40} {
		fmt.Fprintf(&source, "\ndefine i32 @f%d(i32 %%v0) {\n", f)
		for i := range size {
			fmt.Fprintf(&source, "  %%v%d = add i32 %%v%d, %d\n", i+1, i, i)
		}
		fmt.Fprintf(&source, "  ret i32 %%v%d\n}\n", size)
	}
	if got, err := reprint(source.String()); got != source.String()[1:] {
		t.Errorf("the module changed: %v", err)
	}
}

// FuzzText demands that whatever reads and verifies prints as text that gives itself again.
func FuzzText(f *testing.F) {
	for _, source := range samples(f) {
		f.Add(source)
	}
	f.Fuzz(func(t *testing.T, source string) {
		once, err := reprint(source)
		if err != nil {
			if err.Class == diag.Internal {
				t.Fatal(err)
			}
			return
		}
		twice, err := reprint(once)
		if err != nil && err.Class != diag.LimitReached {
			t.Fatalf("%v\n%s", err, once)
		}
		if thrice, _ := reprint(twice); thrice != twice {
			t.Fatalf("printing is not stable:\n%s\n%s", twice, thrice)
		}
	})
}

func BenchmarkReadVerifyPrint(b *testing.B) {
	source := string(testkit.Read(b, testkit.Corpus(b, "large/stages-1000/dx.ll")[0]))
	b.SetBytes(int64(len(source)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := reprint(source); err != nil {
			b.Fatal(err)
		}
	}
}
