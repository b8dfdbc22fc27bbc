package passes_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// pipeline is the frame that makes a shape a shader for one target.
type pipeline struct {
	name, emit, header, entry, prologue string
	words                               []string
}

const (
	shaderEntry    = `void @NAME() "hlsl.numthreads"="4,1,1" "hlsl.shader"="compute"`
	shaderPrologue = `%t = call i32 @llvm.TARGET.flattened.thread.id.in.group()
%h = call HANDLE @llvm.TARGET.resource.handlefrombinding.tdx.a(i32 0, i32 0, i32 1, i32 0, ptr @name)
%p = call POINTER @llvm.TARGET.resource.getpointer.p0(HANDLE %h, i32 %t)`
	kernelEntry  = `spir_kernel void @NAME(ptr addrspace(1) %p, i32 %t)`
	kernelHeader = `target triple = "spir64-unknown-unknown"`
)

var (
	directXWords = []string{"TARGET", "dx", "HANDLE", `target("dx.RawBuffer", i32, 1, 0)`, "POINTER", "ptr", "CONSTANT", "0"}
	vulkanWords  = []string{
		"TARGET", "spv", "HANDLE", `target("spirv.VulkanBuffer", [0 x i32], 12, 1)`, "POINTER", "ptr addrspace(11)", "CONSTANT", "10",
	}
	kernelWords = []string{"POINTER", "ptr addrspace(1)", "CONSTANT", "2"}

	pipelines = []pipeline{
		{"directx", "dxil", `target triple = "dxil-pc-shadermodel6.5-compute"`, shaderEntry, shaderPrologue, directXWords},
		{"library", "dxil", `target triple = "dxil-pc-shadermodel6.5-library"`, shaderEntry, shaderPrologue, directXWords},
		{"vulkan", "spirv", `target triple = "spirv1.6-unknown-vulkan1.3-compute"`, shaderEntry, shaderPrologue, vulkanWords},
		{"opencl", "spirv", kernelHeader, kernelEntry, "", kernelWords},
		{"intel", "", kernelHeader + "\n!IGCMetadata = !{!{!\"ModuleMD\"}}", kernelEntry, "", kernelWords},
		{"run", "", `target triple = "dxil-pc-shadermodel6.5-compute"`, shaderEntry, shaderPrologue, directXWords},
	}
)

const shapeJob = `{"resources": [{"name": "O", "kind": "RWStructuredBuffer", "format": "UInt32",
"dx": {"register": 0}, "vk": {"binding": 0}, "data": [1, 1, 1, 1]}]}`

// shape is one entry of a file in testdata, in one pipeline.
type shape struct {
	pipeline
	name, top, body string
}

func readShapes(t testing.TB, file string) (shapes []shape) {
	for _, entry := range strings.Split(string(testkit.Read(t, "testdata/"+file)), "\n== ")[1:] {
		heading, text, _ := strings.Cut(entry, "\n")
		top, body, divided := strings.Cut(text, "\n--\n")
		if !divided {
			top, body = "", text
		}
		words := strings.Fields(heading)
		for _, p := range pipelines {
			if slices.Contains(words, p.name) || len(words) == 1 && p.name != "library" {
				shapes = append(shapes, shape{p, words[0] + "/" + p.name, top, body})
			}
		}
	}
	return shapes
}

func (s shape) source(n int) []byte {
	text := s.header + "\n@name = private constant [2 x i8] c\"O\\00\"\n" + s.top +
		"\ndefine " + strings.Replace(s.entry, "NAME", "main", 1) + " {\nentry:\n" + s.prologue +
		"\n%v0 = load i32, POINTER %p\n%c = icmp eq i32 %v0, 3\n" + s.body + "\nret void\n}\n"
	words := strings.NewReplacer(append([]string{"$n", strconv.Itoa(n), "ENTRY", strings.Replace(s.entry, "NAME", "entry$i", 1)},
		s.words...)...)
	var out []byte
	run := ""
	for line := range strings.Lines(text) {
		if lead, value, isStore := strings.Cut(line, "OUT "); isStore {
			line = lead + "store i32 " + strings.TrimSpace(value) + ", POINTER %p\n"
		}
		line = words.Replace(line)
		if line[0] == '*' {
			run += line[1:]
			continue
		}
		out, run = append(appendRepeated(out, run, n), line...), ""
	}
	return out
}

func appendRepeated(out []byte, run string, n int) []byte {
	parts := strings.Split(run, "$")
	for i := 0; i < n && run != ""; i++ {
		out = append(out, parts[0]...)
		for _, part := range parts[1:] {
			switch at := strings.IndexByte("ijrs", part[0]); {
			case at >= 0:
				out = strconv.AppendInt(out, int64([...]int{i, i + 1, n - 1 - i, n - i}[at]), 10)
			case part[0] == '7':
				out = fmt.Appendf(out, "%07d", i)
			case i < n-1:
				out = append(out, part[0])
			}
			out = append(out, part[1:]...)
		}
	}
	return out
}

func (s shape) process(ctx context.Context, source []byte, limits passes.Limits) (err error) {
	if s.pipeline.name == "run" {
		_, err = passes.Run(ctx, source, []byte(shapeJob), passes.RunOptions{Limits: limits})
	} else {
		_, err = passes.Lower(ctx, source, passes.Options{Emit: s.emit, Limits: limits})
	}
	return err
}

// Long searches count as values, so work that is quadratic soon runs into a limit that is linear.
func TestWorkGrowsInStepWithTheInput(t *testing.T) {
	const n = 1000
	for _, s := range readShapes(t, "shapes.txt") {
		limits := passes.Limits{Values: 40 * n * max(1, strings.Count(s.top+s.body, "\n*"))}
		if err := s.process(t.Context(), s.source(n), limits); err != nil {
			t.Errorf("%s: %.200s", s.name, err)
		}
	}
}

// These shapes are long enough for the shortcuts that keep them linear, and the executor compares each pass's result.
func TestShortcutsKeepTheResult(t *testing.T) {
	checked := 0
	for _, s := range readShapes(t, "shapes.txt") {
		name, target, _ := strings.Cut(s.name, "/")
		if target != "directx" && target != "vulkan" ||
			!strings.HasSuffix(name, "pointer-steps") && !strings.HasSuffix(name, "-value") && name != "calls-in-cases" {
			continue
		}
		checked++
		if _, err := passes.Lower(t.Context(), s.source(90), passes.Options{Emit: s.emit, Check: shapeJob}); err != nil {
			t.Errorf("%s: %v", s.name, err)
		}
	}
	if checked == 0 {
		t.Error("no shape was checked")
	}
}

func TestExtremeShadersTakeLittleMemory(t *testing.T) {
	const most = 128 << 20
	for _, s := range readShapes(t, "extremes.txt") {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		err := s.process(t.Context(), s.source(64), smallLimits)
		runtime.ReadMemStats(&after)
		if taken := after.TotalAlloc - before.TotalAlloc; errors.Is(err, passes.ErrInternal) || taken > most {
			t.Errorf("%s took %d bytes, and gave %.200v", s.name, taken, err)
		}
	}
}

func TestRefusalsNameWhatIsTooMuch(t *testing.T) {
	for _, s := range readShapes(t, "refusals.txt") {
		// The first line of each has its size and the message.
		_, rest, _ := strings.Cut(s.top+s.body, "; ")
		size, rest, _ := strings.Cut(rest, ": ")
		want, _, _ := strings.Cut(rest, "\n")
		n, _ := strconv.Atoi(size)
		if err := s.process(t.Context(), s.source(n), passes.Limits{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: want %q, got %.200v", s.name, want, err)
		}
	}
}

// BenchmarkGrowth reports how much longer each shape takes at four times the size. Linear work gives about 4.
func BenchmarkGrowth(b *testing.B) {
	const n = 4000
	for _, s := range readShapes(b, "shapes.txt") {
		b.Run(s.name, func(b *testing.B) {
			var took [2]time.Duration
			sources := [...][]byte{s.source(n), s.source(4 * n)}
			for b.Loop() {
				for i, source := range sources {
					runtime.GC()
					start := time.Now()
					err := s.process(b.Context(), source, passes.Limits{})
					if elapsed := time.Since(start); err != nil {
						b.Skip(err)
					} else {
						took[i] = min(elapsed, cmp.Or(took[i], elapsed))
					}
				}
			}
			b.ReportMetric(float64(took[1].Nanoseconds()), "ns/op")
			b.ReportMetric(float64(took[1])/float64(took[0]), "growth")
		})
	}
}
