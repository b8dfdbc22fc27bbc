package structure_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

const (
	threads   = 8
	registers = 3
	fuel      = 40
)

// graph is a random program. Block i mixes two registers, then picks one of its
// targets by the result; once its fuel is spent it takes the first, which lies further on.
type graph []struct {
	from, to int
	targets  []int
}

// randomGraph makes edges of at most reach blocks; backward is the share that may go back.
func randomGraph(r *rand.Rand, size, reach int, backward float64) graph {
	g := make(graph, size)
	for i := range g {
		g[i].from, g[i].to = r.IntN(registers), r.IntN(registers)
		if i == size-1 || i > 2 && r.IntN(size) == 0 {
			continue
		}
		for n := []int{1, 2, 2, 2, 2, 2, 3, 5}[r.IntN(8)]; len(g[i].targets) < n; {
			target := min(size-1, i+1+r.IntN(reach))
			if len(g[i].targets) == 0 && r.IntN(2) == 0 {
				target = i + 1
			} else if len(g[i].targets) > 0 && r.Float64() < backward {
				target = max(0, i-r.IntN(reach))
			}
			g[i].targets = append(g[i].targets, target)
		}
	}
	return g
}

// unrolledSearch is a chain of blocks that may each leave for the end, which nests once per block.
func unrolledSearch(size int) graph {
	g := make(graph, size)
	for i := range size - 1 {
		g[i].from, g[i].to, g[i].targets = i%registers, (i+1)%registers, []int{i + 1, i + 1, i + 1, i + 1, i + 1, i + 1, i + 1, size - 1}
	}
	return g
}

// model runs the program directly.
func (g graph) model(thread uint32) uint32 {
	state := [registers]uint32{thread, 1, 2}
	for at, spent := 0, 1; ; spent++ {
		b := g[at]
		mixed := (state[b.to]^state[b.from]>>7)*2654435761 + uint32(at)
		state[b.to] = mixed
		if b.targets == nil {
			return state[0] + state[1] + state[2]
		}
		at = b.targets[0]
		if spent < fuel {
			at = b.targets[mixed>>16%uint32(len(b.targets))]
		}
	}
}

// shader keeps the registers in stack slots, which the pipeline turns into phis.
func (g graph) shader() []byte {
	var out strings.Builder
	const handle = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`
	fmt.Fprintf(&out, `target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-n8:16:32:64-G10"
target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [4 x i8] c"Out\00"
attributes #0 = { "hlsl.numthreads"="%d,1,1" "hlsl.shader"="compute" }
define void @main() #0 {
  %%r0 = alloca i32
  %%r1 = alloca i32
  %%r2 = alloca i32
  %%spent = alloca i32
  %%thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  %%buffer = call %[2]s @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %%out = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(%[2]s %%buffer, i32 %%thread)
  store i32 %%thread, ptr %%r0
  store i32 1, ptr %%r1
  store i32 2, ptr %%r2
  store i32 0, ptr %%spent
  br label %%b0
`, threads, handle)
	for i, b := range g {
		block := fmt.Sprintf(`b#:
  %%x# = load i32, ptr %%r%d
  %%y# = load i32, ptr %%r%d
  %%high# = lshr i32 %%y#, 7
  %%both# = xor i32 %%x#, %%high#
  %%scaled# = mul i32 %%both#, 2654435761
  %%mixed# = add i32 %%scaled#, #
  store i32 %%mixed#, ptr %%r%[1]d
`, b.to, b.from)
		out.WriteString(strings.ReplaceAll(block+ending(b.targets), "#", fmt.Sprint(i)))
	}
	return []byte(out.String() + "}\n")
}

func ending(targets []int) string {
	if targets == nil {
		return `  %p# = load i32, ptr %r0
  %q# = load i32, ptr %r1
  %s# = load i32, ptr %r2
  %pq# = add i32 %p#, %q#
  %sum# = add i32 %pq#, %s#
  store i32 %sum#, ptr addrspace(11) %out
  ret void
`
	}
	text := fmt.Sprintf(`  %%before# = load i32, ptr %%spent
  %%spent# = add i32 %%before#, 1
  store i32 %%spent#, ptr %%spent
  %%fuelled# = icmp ult i32 %%spent#, %d
  %%top# = lshr i32 %%mixed#, 16
  %%roll# = urem i32 %%top#, %d
  %%pick# = select i1 %%fuelled#, i32 %%roll#, i32 0
`, fuel, len(targets))
	if len(targets) == 2 {
		return text + fmt.Sprintf("  %%first# = icmp eq i32 %%pick#, 0\n  br i1 %%first#, label %%b%d, label %%b%d\n",
			targets[0], targets[1])
	}
	text += fmt.Sprintf("  switch i32 %%pick#, label %%b%d [", targets[0])
	for i, target := range targets[1:] {
		text += fmt.Sprintf(" i32 %d, label %%b%d", i+1, target)
	}
	return text + " ]\n"
}
