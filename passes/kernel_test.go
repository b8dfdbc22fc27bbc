package passes_test

import (
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

const oddKernel = `target datalayout = "e-i64:64"
target triple = "spirv64-unknown-unknown"
%S = type { [64 x i32], i32 }
@format = addrspace(2) constant [12 x i8] c"%a|%10.1A|\0A\00"
define spir_kernel void @k(ptr addrspace(1) %out) {
%s = alloca %S
call void @llvm.memset.p0.i64(ptr align 4 %s, i8 0, i64 260, i1 false)
%word = load i32, ptr addrspace(1) %out
%nibble = trunc i32 %word to i4
%reversed = call i4 @llvm.bitreverse.i4(i4 %nibble)
%wide = zext i4 %reversed to i32
store i32 %wide, ptr %s
%sign = getelementptr i32, ptr %s, i32 1
%log = call spir_func float @_Z8lgamma_rfPi(float -0.5, ptr %sign)
call void @llvm.memcpy.p1.p0.i64(ptr addrspace(1) align 4 %out, ptr align 4 %s, i64 260, i1 false)
%n = call spir_func i32 (ptr addrspace(2), ...) @printf(ptr addrspace(2) @format, double 1.5, double 1.5)
ret void
}
declare spir_func float @_Z8lgamma_rfPi(float, ptr)
declare spir_func i32 @printf(ptr addrspace(2), ...)`

func TestAKernelsOddCallsKeepTheirValuesAndItsCopiesLoop(t *testing.T) {
	const job = `{"localSize": [1], "arguments": ["out"], "resources": [{"name": "out", "data": [3], "count": 65}]}`
	ran, err := passes.Run(t.Context(), []byte(oddKernel), []byte(job), passes.RunOptions{})
	if err != nil || !strings.HasPrefix(ran.Buffers["out"][0], "0c000000ffffffff") || ran.Output != "0x1.8p+0|  0X1.8P+0|\n" {
		t.Fatalf("got %v, %v", ran, err)
	}
	result, err := passes.Lower(t.Context(), []byte(oddKernel), passes.Options{Emit: "spirv", Check: job})
	if err != nil {
		t.Fatal(err)
	}
	testkit.Run(t, result.Binary, "spirv-val", "-")
	if len(result.Binary) > 4000 {
		t.Errorf("the module has %d bytes", len(result.Binary))
	}
}
