package resource_test

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

const (
	directX = `target datalayout = "e-m:e-p:32:32-i1:32-i8:8-i16:16-i32:32-i64:64-f16:16-f32:32-f64:64-n8:16:32:64-` +
		`v48:16:16-v96:32:32-v192:64:64"
target triple = "dxilv1.5-unknown-shadermodel6.5-compute"
`
	vulkan = `target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
`
)

func try(t *testing.T, source string, names ...string) (*passes.Result, error) {
	t.Helper()
	return passes.Lower(t.Context(), []byte(source), passes.Options{Passes: names, VerifyEach: true})
}

func lower(t *testing.T, source string, names ...string) *passes.Result {
	t.Helper()
	result, err := try(t, source, names...)
	if err != nil {
		t.Fatalf("%v\n%.3000s", err, source)
	}
	return result
}

var (
	handleType = regexp.MustCompile(`target\("(dx\.[RTC]|spirv\.V)([^()]|\(([^()]|\([^()]*\))*\))*\) `)
	intrinsic  = regexp.MustCompile(`(?:call .*|call )@llvm\.(?:dx|spv)\.(?:resource\.)?((?:[a-z]+\.)*?[a-z]+(?:\.[248])?)` +
		`(?:\.(?:t(?:dx|spirv)|[vifp]\d)[^(]*)?\(`)
	noise = regexp.MustCompile(`, align \d+| +; preds.*`)
)

// bodies returns the instructions of a module without handle types, mangling and alignments.
func bodies(text string) string {
	var lines []string
	inside := false
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if inside && line != "}" && line != "" && line != "ret void" {
			line = intrinsic.ReplaceAllString(handleType.ReplaceAllString(line, ""), "$1(")
			lines = append(lines, noise.ReplaceAllString(line, ""))
		}
		inside = strings.HasPrefix(line, "define") || inside && line != "}"
	}
	return strings.Join(lines, "\n")
}

func checkBodies(t *testing.T, text, want string) {
	t.Helper()
	want = regexp.MustCompile(`(?m)^\s+`).ReplaceAllString(strings.TrimSpace(want), "")
	if got := bodies(text); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

// onBuffer wraps a body in which %p points to element %i of the buffer %h.
func onBuffer(handle, body string) string {
	return directX + strings.ReplaceAll(`
declare ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE, i32)
declare void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)
declare void @llvm.memset.p0.i32(ptr, i8, i32, i1)
declare void @use(...)
define void @f(HANDLE %h, i32 %i, i32 %j, ptr %out) {
  %p = call ptr @llvm.dx.resource.getpointer.p0.tdx(HANDLE %h, i32 %i)
`+body+`
  ret void
}`, "HANDLE", handle)
}
