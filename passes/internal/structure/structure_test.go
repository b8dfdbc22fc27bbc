package structure_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

func seededGraph(seed int) graph {
	r := rand.New(rand.NewPCG(uint64(seed), 6))
	return randomGraph(r, 3+r.IntN(10+seed%4*25), 2+r.IntN(8), float64(seed%3)/5)
}

func (g graph) expected() (out []byte) {
	for thread := range uint32(threads) {
		out = append(out, vulkan.Words(g.model(thread))...)
	}
	return out
}

func lower(t *testing.T, source []byte, options passes.Options) *passes.Result {
	t.Helper()
	options.VerifyEach = true
	result, err := passes.Lower(t.Context(), source, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func checkOnDriver(t *testing.T, g graph) {
	result := lower(t, g.shader(), passes.Options{Emit: "spirv"})
	vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
	out := make([]byte, 4*threads)
	job := vulkan.Job{Bindings: []vulkan.Binding{{Type: vulkan.Storage, Data: [][]byte{out}}}}
	err := vulkan.Run(t, result.Binary, job)
	if err != nil {
		t.Fatal(err)
	}
	if !bytes.Equal(out, g.expected()) {
		t.Errorf("the driver gives %x, the model %x", out, g.expected())
	}
}

func TestRandomGraphsOnTheDriver(t *testing.T) {
	for seed := range 60 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { checkOnDriver(t, seededGraph(seed)) })
	}
}

// deepest returns how many constructs are open at once, reading the layout.
func deepest(f *ir.Function) (most int) {
	var open []*ir.Block
	for b := range f.Blocks() {
		if len(open) > 0 && open[len(open)-1] == b {
			open = open[:len(open)-1]
		}
		merge, _ := cfg.MergeOf(b)
		if merge != nil && merge.HasUses() {
			open = append(open, merge)
		}
		most = max(most, len(open))
	}
	return most
}

func TestLongChainStaysShallowAndLinear(t *testing.T) {
	checkOnDriver(t, unrolledSearch(100))
	size := func(blocks int) int {
		f := irtext.Parse(lower(t, unrolledSearch(blocks).shader(), passes.Options{}).IR, nil).Function("main")
		depth := deepest(f)
		if depth > 30 {
			t.Errorf("%d blocks nest %d deep", blocks, depth)
		}
		return f.NumValues()
	}
	small, large := size(300), size(3000)
	if large > 11*small {
		t.Errorf("300 blocks give %d values, and 3000 give %d", small, large)
	}
}

func TestStructuredCodeNeedsNoLabel(t *testing.T) {
	got := lower(t, []byte(`
define i32 @f(i1 %c) {
entry:
  br i1 %c, label %then, label %join
then:
  br label %join
join:
  %v = phi i32 [ 1, %then ], [ 2, %entry ]
  br label %body
body:
  br i1 %c, label %body, label %done, !llvm.loop !0
done:
  ret i32 %v
}
!0 = distinct !{!0}`), passes.Options{Passes: []string{"spirv-structurizer", "spirv-structurizer"}}).IR
	for _, want := range []string{
		"@llvm.spv.selection.merge.p0(ptr blockaddress(@f, %join), i32 0)\n  br i1 %c, label %then, label %join",
		"@llvm.spv.loop.merge(ptr blockaddress(@f, %done), ptr blockaddress(@f, %continue",
		"%v = phi i32 [ 1, %then ], [ 2, %entry ]", ", !llvm.loop !0",
	} {
		if strings.Count(got, want) != 1 || strings.Contains(got, "guard") {
			t.Errorf("want one %q and no guard in\n%s", want, got)
		}
	}
}

// Each round of the loop, the lowest thread that is left counts the threads that leave with it: itself.
func TestWaveOperationStaysInItsIteration(t *testing.T) {
	const handle = `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`
	result := lower(t, []byte(`target triple = "spirv1.6-unknown-vulkan1.3-compute"
@name = private constant [4 x i8] c"Out\00"
define void @main() convergent "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute" {
entry:
  %whole = call token @llvm.experimental.convergence.entry()
  %thread = call i32 @llvm.spv.flattened.thread.id.in.group()
  br label %loop
loop:
  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
  %round = call token @llvm.experimental.convergence.loop() [ "convergencectrl"(token %whole) ]
  %next = add i32 %i, 1
  %mine = icmp eq i32 %i, %thread
  br i1 %mine, label %leaving, label %loop
leaving:
  %together = call i32 @llvm.spv.wave.active.countbits(i1 true) [ "convergencectrl"(token %round) ]
  br label %after
after:
  %all = call i32 @llvm.spv.wave.active.countbits(i1 true) [ "convergencectrl"(token %whole) ]
  %tens = mul i32 %all, 10
  %both = add i32 %tens, %together
  %buffer = call `+handle+` @llvm.spv.resource.handlefrombinding.tspirv.VulkanBuffer_a0i32_12_1t(i32 0, i32 0, i32 1, i32 0, ptr @name)
  %out = call ptr addrspace(11) @llvm.spv.resource.getpointer.p11.tspirv.VulkanBuffer_a0i32_12_1t(`+handle+` %buffer, i32 %thread)
  store i32 %both, ptr addrspace(11) %out
  ret void
}`), passes.Options{Emit: "spirv"})
	out := make([]byte, 16)
	job := vulkan.Job{Bindings: []vulkan.Binding{{Type: vulkan.Storage, Data: [][]byte{out}}}}
	err := vulkan.Run(t, result.Binary, job)
	if err != nil {
		t.Fatal(err)
	}
	want := vulkan.Words(41, 41, 41, 41)
	if !bytes.Equal(out, want) {
		t.Errorf("got %x, want %x", out, want)
	}
}

func TestFixIrreducible(t *testing.T) {
	repaired := 0
	for seed := range 200 {
		before := seededGraph(seed).shader()
		after := lower(t, before, passes.Options{Passes: []string{"mem2reg", "fix-irreducible"}}).IR
		if !cfg.New(irtext.Parse(after, nil).Function("main")).Dominators().IsReducible() {
			t.Fatalf("graph %d is still irreducible", seed)
		}
		repaired += min(1, strings.Count(after, "dispatch"))
	}
	if repaired < 50 {
		t.Errorf("only %d graphs were irreducible", repaired)
	}
}

var graphJob = fmt.Sprintf(`{"groups": [1, 1, 1], "resources": [{"name": "Out", "kind": "RWStructuredBuffer", "format": "UInt32",
	"vk": {"set": 0, "binding": 0}, "data": ["%x"]}]}`, make([]byte, 4*threads))

func TestRandomGraphsInTheExecutor(t *testing.T) {
	for seed := range 300 {
		g := seededGraph(seed)
		for _, options := range []passes.Options{{Passes: []string{"verify"}}, {Passes: []string{"mem2reg", "fix-irreducible"}}, {}} {
			result, err := passes.Run(t.Context(), []byte(lower(t, g.shader(), options).IR), []byte(graphJob), passes.RunOptions{})
			if err != nil {
				t.Fatalf("graph %d after %v: %v", seed, options.Passes, err)
			}
			got, want := result.Buffers["Out"][0], fmt.Sprintf("%x", g.expected())
			if got != want {
				t.Fatalf("graph %d after %v: the executor gives %s, the model %s", seed, options.Passes, got, want)
			}
		}
	}
}

func TestStructuredOutputCanBeLoweredAgain(t *testing.T) {
	g := seededGraph(22)
	once := lower(t, g.shader(), passes.Options{}).IR
	simplified := lower(t, []byte(once), passes.Options{Passes: []string{"simplifycfg"}}).IR
	if strings.Contains(simplified, "blockaddress") {
		t.Errorf("stale marks are left in\n%s", simplified)
	}
	result := lower(t, []byte(once), passes.Options{Emit: "spirv"})
	vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
}
