package directx_test

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

func lower(t *testing.T, input string, options passes.Options) *passes.Result {
	t.Helper()
	options.VerifyEach = true
	result, err := passes.Lower(t.Context(), []byte(input), options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// guess is for inputs whose semantics do not matter to the test.
var guess = &passes.Signature{Guess: true}

// compile returns a container. Its validation is a subtest, so that a missing validator shows as a skip while the rest still runs.
func compile(t *testing.T, input string, signature *passes.Signature) *passes.Result {
	t.Helper()
	result := lower(t, input, passes.Options{Emit: "dxil", Signature: signature})
	t.Run("validator", func(t *testing.T) {
		dxv := os.Getenv("DXV")
		if dxv == "" {
			t.Skip("DXV does not name Microsoft's validator")
		}
		path := testkit.TempFile(t, "shader.dxil", result.Binary)
		testkit.Run(t, nil, dxv, path, "-o", path+".signed")
		if !bytes.Equal(testkit.Read(t, path+".signed"), result.Binary) {
			t.Error("the validator signs the container differently")
		}
	})
	return result
}

// compileHLSL runs the dxc that stands beside the validator.
func compileHLSL(t *testing.T, source string, flags ...string) []byte {
	t.Helper()
	dxc := filepath.Join(filepath.Dir(os.Getenv("DXV")), "dxc")
	if _, err := os.Stat(dxc); err != nil {
		t.Skip("there is no dxc beside $DXV")
	}
	path := testkit.TempFile(t, "shader.hlsl", []byte(source))
	testkit.Run(t, nil, dxc, append(flags, "-validator-version", "1.8", "-Fo", path+".dxil", path)...)
	return testkit.Read(t, path+".dxil")
}

func partOf(file []byte, name string) []byte {
	if part := container.Find(container.Parse(file), name); part != nil {
		return part.Data
	}
	return nil
}

// entryOf returns the node of !dx.entryPoints in a container.
func entryOf(file []byte) *ir.Metadata {
	return bitcode.Read(file, nil).Named("dx.entryPoints")[0]
}

// numbers spells the integers of a node, which leaves out names and symbols.
func numbers(node *ir.Metadata) string {
	if n, ok := node.Int(); ok {
		return strconv.FormatInt(n, 10)
	}
	if node.Len() == 0 {
		return "_"
	}
	var parts []string
	for _, operand := range node.Ops {
		parts = append(parts, numbers(operand))
	}
	return "{" + strings.Join(parts, " ") + "}"
}

// resourceSet spells !dx.resources without IDs: DXC numbers resources in the order of their declarations, which the IR lacks.
func resourceSet(classes *ir.Metadata) string {
	var all []string
	for class := range classes.Len() {
		for i := range classes.At(class).Len() {
			_, fields, _ := strings.Cut(numbers(classes.At(class).At(i)), " ")
			all = append(all, strconv.Itoa(class)+fields)
		}
	}
	slices.Sort(all)
	return strings.Join(all, " ")
}

// sortBindings takes the same order out of PSV0.
func sortBindings(psv []byte) []byte {
	const recordSize = 24
	at := 4 + int(binary.LittleEndian.Uint32(psv))
	start := at + 8
	end := start + recordSize*int(binary.LittleEndian.Uint32(psv[at:]))
	records := slices.SortedFunc(slices.Chunk(psv[start:end], recordSize), bytes.Compare)
	return slices.Concat(psv[:start], slices.Concat(records...), psv[end:])
}

// differences tells, for each thing that a container says of its shader, how ours differs from DXC's.
func differences(ours, theirs []byte) map[string]string {
	found := map[string]string{}
	for _, name := range []string{"SFI0", "ISG1", "OSG1", "PSV0", "RTS0"} {
		a, b := partOf(ours, name), partOf(theirs, name)
		if name == "PSV0" {
			a, b = sortBindings(a), sortBindings(b)
		}
		if !bytes.Equal(a, b) {
			found[name] = fmt.Sprintf("\n ours %x\n DXC's %x", a, b)
		}
	}
	our, their := entryOf(ours), entryOf(theirs)
	for name, pair := range map[string][2]string{
		"signatures": {numbers(our.At(2)), numbers(their.At(2))},
		"resources":  {resourceSet(our.At(3)), resourceSet(their.At(3))},
		"properties": {numbers(our.At(4)), numbers(their.At(4))},
	} {
		if pair[0] != pair[1] {
			found[name] = fmt.Sprintf("\n ours %s\n DXC's %s", pair[0], pair[1])
		}
	}
	return found
}

func wantContains(t *testing.T, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}

// source is a module of one entry point. Each function that it calls is declared from its first call.
type source struct {
	// target is a model and stage such as "6.5-pixel"; "" is 6.5-compute.
	target string
	// attributes replace the entry's default thread count.
	attributes string
	top, body  string
}

const native16 = `
!llvm.module.flags = !{!90}
!90 = !{i32 1, !"dx.nativelowprec", i32 1}
`

// shorthand expands the handle types and intrinsic names that tests abbreviate.
var shorthand = strings.NewReplacer(
	"$RW", `target("dx.RawBuffer", i32, 1, 0)`, "$RO", `target("dx.RawBuffer", i32, 0, 0)`, "$BYTES", `target("dx.RawBuffer", i8, 1, 0)`,
	"$TYPED", `target("dx.TypedBuffer", i32, 1, 0, 0)`, "$CB", `target("dx.CBuffer", <{ <4 x float>, float }>)`,
	"@res.", "@llvm.dx.resource.", "@bind", "@llvm.dx.resource.handlefrombinding",
)

var callPattern = regexp.MustCompile(`(?m)call (.*) (@llvm[\w.]*)\((.*)\)$`)

func (s source) String() string {
	model, stage, _ := strings.Cut(cmp.Or(s.target, "6.5-compute"), "-")
	if stage == "compute" {
		s.attributes = cmp.Or(s.attributes, `"hlsl.numthreads"="4,1,1"`)
	}
	text := shorthand.Replace(fmt.Sprintf(`target triple = "dxil-pc-shadermodel%s-%s"
@a = private constant [2 x i8] c"A\00"
@b = private constant [2 x i8] c"B\00"
%s
define void @main() "hlsl.shader"=%[2]q %[4]s {
entry:
%s
  ret void
}
`, model, stage, s.top, s.attributes, s.body))
	declared := map[string]bool{}
	for _, call := range callPattern.FindAllStringSubmatch(text, -1) {
		if !declared[call[2]] {
			declared[call[2]] = true
			text += fmt.Sprintf("declare %s %s(%s)\n", call[1], call[2], parameterTypes(call[3]))
		}
	}
	return text
}

// parameterTypes drops the value of each argument, leaving alone the numbers inside target types.
func parameterTypes(arguments string) string {
	var types []string
	depth, start := 0, 0
	for i, r := range arguments + "," {
		switch {
		case strings.ContainsRune("([{<", r):
			depth++
		case strings.ContainsRune(")]}>", r):
			depth--
		case r == ',' && depth == 0 && i > 0:
			types, start = append(types, arguments[start:strings.LastIndexByte(arguments[:i], ' ')]), i+1
		}
	}
	return strings.Join(types, ",")
}

// out binds u0 as %out, and reads %n from it.
const out = `
  %out = call $RW @bind.i32(i32 0, i32 0, i32 1, i32 0, ptr @a)
  %first = call { i32, i1 } @res.load.rawbuffer.i32($RW %out, i32 0, i32 0)
  %n = extractvalue { i32, i1 } %first, 0
`

// keep stores an i32 in %out.
func keep(value string) string {
	return "\n  call void @res.store.rawbuffer.i32($RW %out, i32 1, i32 0, i32 " + value + ")\n"
}

// wantError demands a refusal of the input, with the given words.
func wantError(t *testing.T, input string, options passes.Options, want string) {
	t.Helper()
	_, err := passes.Lower(t.Context(), []byte(input), options)
	if err == nil || strings.Contains(err.Error(), "internal error") {
		t.Fatalf("got %v, want an error about %q", err, want)
	}
	wantContains(t, err.Error(), want)
}
