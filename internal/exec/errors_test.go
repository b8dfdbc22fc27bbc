package exec_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/exec"
	"github.com/gpulower/gpulower/passes"
)

const rawBuffer = `target("dx.RawBuffer", i32, 1, 0)`

// computeShader wraps the body of main. %h is the buffer at u0.
func computeShader(body, rest string) []byte {
	return []byte(`target triple = "dxil-unknown-shadermodel6.6-compute"
define void @main() #0 {
  %h = call ` + rawBuffer + ` @llvm.dx.resource.handlefrombinding(i32 0, i32 0, i32 1, i32 0, ptr null)
  ` + body + `
  ret void
}
declare ` + rawBuffer + ` @llvm.dx.resource.handlefrombinding(i32, i32, i32, i32, ptr)
declare ptr @llvm.dx.resource.getpointer(` + rawBuffer + `, i32)
attributes #0 = { "hlsl.shader"="compute" "hlsl.numthreads"="2,1,1" }
` + rest)
}

func TestErrors(t *testing.T) {
	const endless = "br label %loop\nloop:\n br label %loop\nafter:"
	small := passes.Limits{Steps: 1 << 20, MemoryBytes: 1 << 16}
	for _, c := range []struct {
		name, body, rest, job string
		kind                  error
		want                  string
	}{
		{"unknown function", "call void @mystery()", "declare void @mystery()", "{}", passes.ErrInput, "4:3: error: the executor does not know @mystery"},
		{"unknown opcode", "call void @dx.op.traceRay(i32 157)", "declare void @dx.op.traceRay(i32)", "{}", passes.ErrInput, "@dx.op.traceRay (opcode 157)"},
		{"missing resource", "%p = call ptr @llvm.dx.resource.getpointer(" + rawBuffer + " %h, i32 0)\n  store i32 1, ptr %p", "", "{}",
			passes.ErrInput, "5:3: error: the job has no resource for register u0, space 0"},
		{"null", "store i32 1, ptr null", "", "{}", passes.ErrInput, "memory at 0x0, which is not the address"},
		{"recursion", "call void @main()", "", "{}", passes.ErrInput, "@main calls itself"},
		{"unreachable", "unreachable\nafter:", "", "{}", passes.ErrInput, "a thread reached this"},
		{"entry", "", "", `{"entry": "man"}`, passes.ErrInput, `did you mean "main"?`},
		{"group size", "", "", `{"localSize": [3]}`, passes.ErrInput, "needs groups of [2 1 1] threads"},
		{"arguments", "", "", `{"arguments": [1]}`, passes.ErrInput, "takes 0 arguments"},
		{"job", "", "", "{\n \"grups\": [1]}", passes.ErrInput, `job.json:2:2: error: unknown key "grups"; did you mean "groups"?`},
		{"endless loop", endless, "", "{}", passes.ErrLimit, "the limit (steps)"},
		{"endless barriers", "br label %loop\nloop:\n call void @llvm.dx.group.memory.barrier.with.group.sync()\n br label %loop\nafter:",
			"declare void @llvm.dx.group.memory.barrier.with.group.sync()", "{}", passes.ErrLimit, "the limit (steps)"},
		{"endless dispatch", "", "", `{"groups": [4000000000, 4000000000, 4000000000]}`, passes.ErrLimit, "the limit (steps)"},
		{"endless fill", "%a = alloca i32\n call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 -1, i1 false)",
			"declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)", "{}", passes.ErrLimit, "the limit (steps)"},
		{"large variable", "%a = alloca [100000 x i32]", "", "{}", passes.ErrLimit, "the limit (memoryBytes)"},
		{"large value", "%v = freeze [1000000000 x i32] zeroinitializer", "", "{}", passes.ErrLimit, "the limit (values)"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, err := passes.Run(t.Context(), computeShader(c.body, c.rest), []byte(c.job), passes.RunOptions{JobFilename: "job.json", Limits: small})
			if !errors.Is(err, c.kind) || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %v with %q", err, c.kind, c.want)
			}
		})
	}
	t.Run("cancelled", func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		go cancel()
		if _, err := passes.Run(ctx, computeShader(endless, ""), []byte("{}"), passes.RunOptions{}); !errors.Is(err, context.Canceled) {
			t.Errorf("got %v", err)
		}
	})
}

// TestAnySignature declares every operation with random types. None may crash the executor.
func TestAnySignature(t *testing.T) {
	values := []string{
		"i32 1", "i32 0", "i32 3", "i64 -1", "i8 2", "i1 true", "i128 5", "float 1.0", "half 1.0", "fp128 zeroinitializer", "ptr null",
		"<2 x float> zeroinitializer", "<4 x i32> splat (i32 1)", "{ i32, i32 } zeroinitializer", "{} zeroinitializer",
		"{ float, float, float, float, i32 } zeroinitializer", "[2 x half] undef", rawBuffer + " %h",
	}
	typeOf := func(value string) string {
		return value[:strings.LastIndexByte(strings.TrimSuffix(value, " (i32 1)"), ' ')]
	}
	names, opcodes := exec.Known()
	names = append(names, "convert_int", "vload4", "vstorea_half3", "atomic_add", "atomic_inc", "atomic_cmpxchg", "atomic_compare_exchange_weak",
		"work_group_broadcast", "sub_group_reduce_min", "work_group_all", "__spirv_BuiltInWorkgroupId")
	for _, opcode := range opcodes {
		names = append(names, fmt.Sprint("dx.op.any ", int(opcode)))
	}
	const trials = 12
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range names {
		name, opcode, isDXIL := strings.Cut(name, " ")
		for range trials {
			// Most operations get past their first checks only with operands that are alike.
			usual := values[random.IntN(len(values))]
			pick := func() string {
				return []string{usual, usual, "i32 1", values[random.IntN(len(values))]}[random.IntN(4)]
			}
			var args, params []string
			if isDXIL {
				args, params = []string{"i32 " + opcode}, []string{"i32"}
			}
			for range random.IntN(9) {
				args = append(args, pick())
				params = append(params, typeOf(args[len(args)-1]))
			}
			result := []string{typeOf(pick()), typeOf(pick()), "void"}[random.IntN(3)]
			body := fmt.Sprintf("call %s @%s(%s)", result, name, strings.Join(args, ", "))
			shader := computeShader(body, fmt.Sprintf("declare %s @%s(%s)", result, name, strings.Join(params, ", ")))
			job := `{"resources": [{"name": "b", "dx": {"register": 0}, "count": 8}]}`
			if _, err := passes.Run(t.Context(), shader, []byte(job), passes.RunOptions{Limits: passes.Limits{Steps: 1 << 16}}); errors.Is(err, passes.ErrInternal) {
				t.Errorf("%s: %v", body, err)
				break
			}
		}
	}
}
