package bitcode

import (
	"bytes"
	"encoding/binary"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/verify"
)

func disassemble(input []byte, limits limit.Limits) (text string, err *diag.Error) {
	err = diag.Catch(func() {
		m := Read(input, limit.NewMeter(limits, nil))
		verify.Module(m)
		text = irtext.Print(m, "", 0)
		m.Release()
	})
	return text, err
}

func mustDisassemble(t *testing.T, input []byte) []byte {
	t.Helper()
	text, err := disassemble(input, limit.Limits{})
	if err != nil {
		t.Fatal(err)
	}
	return []byte(text)
}

var incidental = regexp.MustCompile(`(?m)^(; ModuleID|source_filename).*\n| +; preds = .*`)

// requireSame has an opt read two modules, each text or bitcode, and compares what it prints.
func requireSame(t *testing.T, opt string, got, want []byte) {
	t.Helper()
	lines := func(module []byte) []string {
		printed := testkit.Run(t, module, opt, "-S")
		return strings.Split(string(incidental.ReplaceAll(printed, nil)), "\n")
	}
	gotLines, wantLines := lines(got), lines(want)
	for i := range max(len(gotLines), len(wantLines)) {
		if g, w := at(gotLines, uint64(i)), at(wantLines, uint64(i)); g != w {
			t.Fatalf("line %d:\n got %s\nwant %s", i+1, g, w)
		}
	}
}

func TestReadsLLVM22(t *testing.T) {
	for _, name := range []string{"modern.ll", "debug.ll", "typed.ll"} {
		t.Run(name, func(t *testing.T) {
			source := testkit.Read(t, "testdata/"+name)
			printed := mustDisassemble(t, testkit.Run(t, source, "llvm-as-22"))
			if name == "debug.ll" && !bytes.Contains(printed, []byte("#dbg_label")) {
				t.Fatal("llvm-as dropped the debug information as invalid")
			}
			requireSame(t, "opt-22", printed, source)
		})
	}
}

// TestReadsOlderProducers uses whichever of them are installed.
func TestReadsOlderProducers(t *testing.T) {
	for version := 14; version < 22; version++ {
		t.Run(strconv.Itoa(version), func(t *testing.T) {
			opt := "opt-" + strconv.Itoa(version)
			if _, err := exec.LookPath(opt); err != nil {
				t.Skip("not installed")
			}
			// Debugify adds the debug information of that version.
			for _, pipeline := range []string{"verify", "debugify,function-attrs"} {
				input := testkit.Run(t, testkit.Read(t, "testdata/typed.ll"), opt, "-passes="+pipeline, "-f")
				requireSame(t, opt, mustDisassemble(t, input), input)
			}
		})
	}
}

func TestReadsRetiredConstantExpressions(t *testing.T) {
	if _, err := exec.LookPath("opt-14"); err != nil {
		t.Skip("LLVM 14 is not installed")
	}
	source := []byte(strings.NewReplacer("ADDRESS", "i32 ptrtoint (i8* @g to i32)", "PAIR", "<2 x i16> bitcast (i32 ptrtoint (i8* @g to i32) to <2 x i16>)").Replace(`
@g = global i8 0
@a = global i32 select (i1 icmp ult (ADDRESS, i32 9), i32 1, i32 2)
@b = global float fneg (float uitofp (ADDRESS to float))
@c = global i16 extractelement (<2 x i16> <i16 1, i16 2>, ADDRESS)
@d = global <2 x i16> insertelement (PAIR, i16 1, ADDRESS)
@e = global <3 x i16> shufflevector (PAIR, <2 x i16> undef, <3 x i32> <i32 1, i32 0, i32 1>)
`))
	requireSame(t, "opt-14", mustDisassemble(t, testkit.Run(t, source, "opt-14", "-f")), source)
}

func TestReadsMicrosoftsFiles(t *testing.T) {
	// Our text and DXC's listing differ in comments, in spelling and in the order of metadata, so compare the operations.
	operation := regexp.MustCompile(`(?m)^  (?:%\S+ = )?(\w+)(?:.*(@dx\.op[\w.]+\(i32 \d+))?`)
	operations := func(text []byte) (list []string) {
		for _, match := range operation.FindAllSubmatch(text, -1) {
			list = append(list, string(match[1])+string(match[2]))
		}
		return list
	}
	for _, path := range testkit.Corpus(t, "*/*/dxc.dxil") {
		got := operations(mustDisassemble(t, testkit.Read(t, path)))
		if want := operations(testkit.Read(t, strings.TrimSuffix(path, "dxil")+"txt")); len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s: the operations differ from the listing's", path)
		}
	}
}

func oldBitcode(t testing.TB) []byte {
	return WriteDXIL(irtext.Parse(string(testkit.Read(t, "testdata/typed.ll")), nil))
}

func inContainer(bitcode []byte) []byte {
	return container.Write([]container.Part{container.Program{Bitcode: bitcode}.Part("DXIL")})
}

func TestEveryEnvelopeGivesTheSameModule(t *testing.T) {
	raw := oldBitcode(t)
	wrapped := []byte(wrapperMagic)
	for _, word := range []int{0, 20, len(raw), 0} {
		wrapped = binary.LittleEndian.AppendUint32(wrapped, uint32(word))
	}
	want := mustDisassemble(t, raw)
	for name, input := range map[string][]byte{
		"wrapper": append(wrapped, raw...), "container": inContainer(raw), "padded": append(slices.Clone(raw), make([]byte, 30)...),
	} {
		if !Is(input) || !bytes.Equal(mustDisassemble(t, input), want) {
			t.Errorf("%s: another module", name)
		}
	}
}

func TestOffsetsCountFromTheStartOfTheFile(t *testing.T) {
	const bitcodeAt = 32 + 4 + 8 + 24
	_, err := disassemble(inContainer(oldBitcode(t)[:100]), limit.Limits{})
	if want := "bitcode: byte " + strconv.Itoa(bitcodeAt+len(magic)) + ": a length of"; err == nil || !strings.HasPrefix(err.Message, want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestRefusesWhatTheIRCannotHold(t *testing.T) {
	for want, source := range map[string]string{
		"personality": "define void @f() personality ptr @f { ret void }",
		"indirectbr":  "define void @f(ptr %p) { indirectbr ptr %p, [] }",
		"scalable":    "declare <vscale x 2 x i32> @f()",
		"ifunc":       "@i = ifunc void (), ptr @f\ndefine ptr @f() { ret ptr null }",
		"inrange":     "@g = global ptr getelementptr inrange(0, 4) (i8, ptr @g, i32 4)",
	} {
		_, err := disassemble(testkit.Run(t, []byte(source), "llvm-as-22"), limit.Limits{})
		if err == nil || err.Class != diag.BadInput || !strings.Contains(err.Message, want) {
			t.Errorf("got %v, want an error about %s", err, want)
		}
	}
}

// microsoftTool returns a program that stands beside $DXV.
func microsoftTool(t *testing.T, name string) string {
	dxv := os.Getenv("DXV")
	if dxv == "" {
		t.Skip("DXV is not set")
	}
	path := strings.TrimSuffix(dxv, "dxv") + name
	if _, err := os.Stat(path); err != nil {
		t.Skipf("there is no %s beside dxv", name)
	}
	return path
}

func TestUpgradesMicrosoftsDebugInfo(t *testing.T) {
	output := testkit.TempFile(t, "out.dxil", nil)
	testkit.Run(t, nil, microsoftTool(t, "dxc"), "-T", "cs_6_0", "-Od", "-Zi", "-Qembed_debug", "testdata/debug.hlsl", "-Fo", output)
	program := container.ParseProgram(container.Find(container.Parse(testkit.Read(t, output)), "ILDB"))
	// Today's LLVM refuses DXIL's data layout, and drops debug information that it finds invalid.
	printed := regexp.MustCompile(`target datalayout.*`).ReplaceAll(mustDisassemble(t, program.Bitcode), nil)
	accepted := string(testkit.Run(t, printed, "opt-22", "-S"))
	for _, want := range []string{
		`define void @main() !dbg`, `DILocalVariable(name: "id", arg: 1`, `DIEnumerator(name: "Low", value: -2)`,
		`DISubrange(count: 5)`, `DIGlobalVariableExpression(var:`, `DINamespace(name: "shapes"`, `DW_OP_LLVM_fragment`,
	} {
		if !strings.Contains(accepted, want) {
			t.Errorf("missing: %s", want)
		}
	}
}
