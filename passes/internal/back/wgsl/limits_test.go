package wgsl_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit/cases"
	"github.com/gpulower/gpulower/passes"
)

// loadFirst makes %p the address of the buffer's first word, and %x its value.
const loadFirst = "%p = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11(" + bufferType + " %h, i32 0)\n" +
	"%x = load i32, ptr addrspace(11) %p\n"

func repeat(n int, part func(i int) string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(part(i))
	}
	return text.String()
}

func nestedLoops(n int) string {
	return computeShader("", loadFirst+repeat(n, func(i int) string {
		return fmt.Sprintf("br label %%head%d\nhead%[1]d:\n%%old%[1]d = atomicrmw add ptr addrspace(11) %%p, i32 1 monotonic\n", i)
	})+repeat(n, func(i int) string {
		return fmt.Sprintf("%%again%d = icmp eq i32 %%old%[1]d, 999\nbr i1 %%again%[1]d, label %%head%[1]d, label %%end%[1]d\nend%[1]d:\n"+
			"store i32 %[1]d, ptr addrspace(11) %%p\n", n-1-i)
	}))
}

func manyLabels(work string) func(int) string {
	return func(n int) string {
		labels := repeat(n, func(i int) string { return fmt.Sprintf("i32 %d, label %%hit\n", 3*i+3) })
		return computeShader("", loadFirst+"switch i32 %x, label %end [i32 1, label %other\n"+labels+"]\n"+
			"hit:\n"+work+
			"store i32 7, ptr addrspace(11) %p\nbr label %end\nother:\nstore i32 8, ptr addrspace(11) %p\nbr label %end\nend:\n")
	}
}

func table(n int, initializer string) string {
	return computeShader(fmt.Sprintf("@table = internal addrspace(10) global [%d x i32] %s", n, initializer), loadFirst+
		fmt.Sprintf("%%q = getelementptr [%d x i32], ptr addrspace(10) @table, i32 0, i32 %%x\n", n)+
		"%y = load i32, ptr addrspace(10) %q\nstore i32 %y, ptr addrspace(11) %p\n")
}

// TestDawnsLimits holds each limit to Dawn: what is written compiles, and a little more is refused by name.
func TestDawnsLimits(t *testing.T) {
	for name, c := range map[string]struct {
		shader         func(n int) string
		fits, tooLarge int
		refusal        string
	}{
		"loops":                 {nestedLoops, 60, 62, "deeper than WebGPU allows"},
		"labels":                {manyLabels(""), 16381, 16382, "this switch has 16384 labels"},
		"labels with a barrier": {manyLabels("call void @llvm.spv.all.memory.barrier.with.group.sync()\n"), 1000, 0, ""},
		"elements":              {func(n int) string { return table(n, "zeroinitializer") }, 65535, 65536, "has 65536 elements"},
		"initial values": {
			func(n int) string { return table(n, "[i32 1"+strings.Repeat(", i32 2", n-1)+"]") }, 32767, 32768, "has 32768 initial values",
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := passes.Lower(t.Context(), []byte(c.shader(c.fits)), passes.Options{Emit: "wgsl"})
			if err != nil {
				t.Fatal(err)
			}
			if refusal := cases.DawnCompiles(t, result); refusal != "" {
				t.Error(refusal)
			}
			if c.tooLarge == 0 {
				return
			}
			_, err = passes.Lower(t.Context(), []byte(c.shader(c.tooLarge)), passes.Options{Emit: "wgsl"})
			if err == nil || !strings.Contains(err.Error(), c.refusal) {
				t.Errorf("at %d, the error is %v", c.tooLarge, err)
			}
		})
	}
}
