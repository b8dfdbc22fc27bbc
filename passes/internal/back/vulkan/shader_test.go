package vulkan_test

import (
	"cmp"
	"encoding/binary"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

const dataLayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-n8:16:32:64-G10"

// shader is a compute shader of one thread. Its body may read %in and write
// %out, two byte buffers at bindings 0 and 1. The shorthands
//
//	%x = in T OFFSET        out T %x OFFSET
//
// are a load and a store. Intrinsics need no declaration, as in LLVM.
type shader struct {
	globals, body string
	// stage is "compute" and threads "1,1,1", unless given.
	stage, threads string
}

var (
	inShorthand  = regexp.MustCompile(`(?m)^\s*%(\w+) = in (.+) (\d+)$`)
	outShorthand = regexp.MustCompile(`(?m)^\s*out (.+) %(\w+) (\d+)$`)
	aliases      = strings.NewReplacer("$BYTES", `target("spirv.VulkanBuffer", [0 x i8], 12, 1)`)
)

func (s shader) text(environment string) []byte {
	body := inShorthand.ReplaceAllString(s.body,
		"%$1.at = getelementptr i8, ptr addrspace(11) %in, i32 $3\n%$1 = load $2, ptr addrspace(11) %$1.at, align 1")
	body = outShorthand.ReplaceAllString(body,
		"%$2.to$3 = getelementptr i8, ptr addrspace(11) %out, i32 $3\nstore $1 %$2, ptr addrspace(11) %$2.to$3, align 1")
	stage := cmp.Or(s.stage, "compute")
	return []byte(aliases.Replace(`target datalayout = "` + dataLayout + `"
target triple = "spirv-unknown-` + environment + "-" + stage + `"
` + s.globals + `
define void @main() convergent "hlsl.shader"="` + stage + `" "hlsl.numthreads"="` + cmp.Or(s.threads, "1,1,1") + `" {
entry:
%in.h = call $BYTES @llvm.spv.resource.handlefrombinding.i8(i32 0, i32 0, i32 1, i32 0, ptr null)
%out.h = call $BYTES @llvm.spv.resource.handlefrombinding.i8(i32 0, i32 1, i32 1, i32 0, ptr null)
%in = call ptr addrspace(11) @llvm.spv.resource.getpointer.i8($BYTES %in.h, i32 0)
%out = call ptr addrspace(11) @llvm.spv.resource.getpointer.i8($BYTES %out.h, i32 0)
` + body + `
ret void
}
declare $BYTES @llvm.spv.resource.handlefrombinding.i8(i32, i32, i32, i32, ptr) memory(none)
declare ptr addrspace(11) @llvm.spv.resource.getpointer.i8($BYTES, i32) memory(none)
`))
}

// lower returns a module that spirv-val accepts for the environment.
func (s shader) lower(t *testing.T, environment string) *passes.Result {
	t.Helper()
	result, err := passes.Lower(t.Context(), s.text(environment), passes.Options{Emit: "spirv", VerifyEach: true})
	if err != nil {
		t.Fatalf("%v\n%s", err, s.text(environment))
	}
	vulkan.Validate(t, result.Binary, environment, result.Features)
	return result
}

// dispatch runs a module on the given input, and returns size bytes of output.
func dispatch(t *testing.T, module, in []byte, size int, job vulkan.Job) []byte {
	t.Helper()
	out := make([]byte, size)
	job.Bindings = append(job.Bindings,
		vulkan.Binding{Binding: 0, Type: vulkan.Storage, Data: [][]byte{append(slices.Clone(in), 0, 0, 0, 0)}},
		vulkan.Binding{Binding: 1, Type: vulkan.Storage, Data: [][]byte{out}})
	if err := vulkan.Run(t, module, job); err != nil {
		t.Fatal(err)
	}
	return out
}

// words lays out ints and float64s in 32 bits each, and uint64s in 64.
func words(values ...any) (data []byte) {
	for _, value := range values {
		switch n := value.(type) {
		case int:
			data = binary.LittleEndian.AppendUint32(data, uint32(n))
		case float64:
			data = binary.LittleEndian.AppendUint32(data, math.Float32bits(float32(n)))
		default:
			data = binary.LittleEndian.AppendUint64(data, n.(uint64))
		}
	}
	return data
}
