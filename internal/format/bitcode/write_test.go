package bitcode

import (
	"bytes"
	"flag"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/testkit"
)

func TestLLVMReadsWhatIsWritten(t *testing.T) {
	source, written := testkit.Read(t, "testdata/typed.ll"), oldBitcode(t)
	// LLVM 22 sees no pointee types, so it is our reader that checks those.
	requireSame(t, "opt-22", written, source)
	requireSame(t, "opt-22", mustDisassemble(t, written), source)
	testkit.Run(t, written, "llvm-bcanalyzer-22")
}

func rewrite(file []byte) []byte {
	parts := container.Parse(file)
	part := container.Find(parts, "DXIL")
	program := container.ParseProgram(part)
	program.Bitcode = WriteDXIL(Read(file, nil))
	*part = program.Part("DXIL")
	return container.Write(parts)
}

func TestRewritingKeepsMicrosoftsModules(t *testing.T) {
	for _, path := range testkit.Corpus(t, "*/*/dxc.dxil") {
		file := testkit.Read(t, path)
		m := Read(file, nil)
		for _, f := range m.Functions() {
			for b := range f.Blocks() {
				b.Name = ""
			}
			for v := range f.Instructions() {
				v.Name = ""
			}
		}
		again := Read(rewrite(file), nil)
		m.Untouched, again.Untouched = false, false
		if m.Structs, again.Structs = nil, nil; irtext.Print(m, "", 0) != irtext.Print(again, "", 0) {
			t.Errorf("%s changed", path)
		}
	}
}

var validated = flag.String("corpus", "reports", "the corpus folders to give to dxv, as a pattern")

func TestValidatorAcceptsRewrittenFiles(t *testing.T) {
	dxv := microsoftTool(t, "dxv")
	for _, path := range testkit.Corpus(t, *validated+"/*/dxc.dxil") {
		file := testkit.TempFile(t, "out.dxil", rewrite(testkit.Read(t, path)))
		if out := testkit.Run(t, nil, dxv, file); !bytes.Contains(out, []byte("succeeded")) {
			t.Errorf("%s: %s", path, out)
		}
	}
}

func TestRefusesWhatLLVM37Lacks(t *testing.T) {
	body := func(instruction string) string {
		return "define void @f(i32 %i, float %x, float* %p, i32* %q) {\n" + instruction + "\nret void\n}\n"
	}
	for want, source := range map[string]string{
		"type ptr":             "declare void @f(ptr)",
		"type target(":         `@g = external global { i8*, target("dx.Sampler", 0) }`,
		"poison constant":      "@g = global i8* poison",
		"local_unnamed_addr":   "@g = local_unnamed_addr global i8* null",
		"dso_local":            "declare dso_local void @f(i8*)",
		"attribute noundef":    "declare void @f(i8* noundef)",
		"fneg":                 body("%r = fneg float %x"),
		"freeze":               body("%r = freeze float %x"),
		"disjoint on or":       body("%r = or disjoint i32 %i, 1"),
		"contract on fadd":     body("%r = fadd contract float %x, %x"),
		"nnan on select":       body("%r = select nnan i1 true, float %x, float %x"),
		"atomicrmw fadd":       body("%r = atomicrmw fadd float* %p, float %x monotonic"),
		"misaligned atomicrmw": body("%r = atomicrmw add i32* %q, i32 1 monotonic, align 2"),
		"sync scope group":     body(`fence syncscope("group") acquire`),
		"operand bundles":      body(`call void @f(i32 0, float %x, float* %p, i32* %q) [ "b"() ]`),
		"debug information":    body("") + `!n = !{!0}` + "\n" + `!0 = !DIFile(filename: "a", directory: "b")`,
	} {
		err := diag.Catch(func() { WriteDXIL(irtext.Parse(source, nil)) })
		if err == nil || err.Class != diag.BadInput || !strings.Contains(err.Message, want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}
