package intel_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// kernelMaker writes a kernel that mixes the addresses of three buffers at random. P stands for their type.
type kernelMaker struct {
	*rand.Rand
	text  strings.Builder
	next  int
	block string
}

func (k *kernelMaker) name() string {
	k.next++
	return fmt.Sprintf("%%v%d", k.next)
}

func (k *kernelMaker) line(format string, args ...any) { fmt.Fprintf(&k.text, format+"\n", args...) }

func (k *kernelMaker) value(format string, args ...any) string {
	name := k.name()
	k.line("%s = %s", name, fmt.Sprintf(format, args...))
	return name
}

func (k *kernelMaker) start(block string) {
	k.block = block
	k.line("%s:", block[1:])
}

// statements returns the pointers that are known afterwards, by the buffer that they should mostly point into.
func (k *kernelMaker) statements(known [3][]string, count, depth int) [3][]string {
	for range count {
		buffer := k.IntN(3)
		pick := func(from [3][]string) string {
			list := from[buffer]
			if k.IntN(25) == 0 {
				list = from[k.IntN(3)]
			}
			return list[len(list)-1-k.IntN(min(3, len(list)))]
		}
		if made := k.statement(known, buffer, pick, depth); made != "" {
			known[buffer] = append(known[buffer][:len(known[buffer]):len(known[buffer])], made)
		}
	}
	return known
}

func (k *kernelMaker) statement(known [3][]string, buffer int, pick func([3][]string) string, depth int) (pointer string) {
	p, q, condition := pick(known), pick(known), []string{"%yes", "%no"}[k.IntN(2)]
	switch n := k.IntN(40); {
	case n < 9:
		return k.value("getelementptr i32, P %s, i64 %d", p, k.IntN(4))
	case n < 12:
		return k.value("select i1 %s, P %s, P %s", condition, p, q)
	case n < 14:
		return k.value("inttoptr i64 %s to P", k.value("add i64 8, %s", k.value("ptrtoint P %s to i64", p)))
	case n < 21:
		k.line("call void @note(i32 %s)", k.value("load i32, P %s", p))
	case n < 28:
		k.line("store i32 %d, P %s", k.next, p)
	case n < 29:
		k.line("call void @note(i32 %s)", k.value("atomicrmw add P %s, i32 5 monotonic", p))
	case n < 32:
		k.line("call void @note(i32 %s)",
			k.value("zext i1 %s to i32", k.value("icmp %s P %s, %s", []string{"eq", "ne", "ult"}[n-29], p, q)))
	case n < 36 && depth < 2:
		from, arm, join := k.block, k.name(), k.name()
		k.line("br i1 %s, label %s, label %s", condition, arm, join)
		k.start(arm)
		inner, end := pick(k.statements(known, 4, depth+1)), k.block
		k.line("br label %s", join)
		k.start(join)
		return k.value("phi P [%s, %s], [%s, %s]", p, from, inner, end)
	case depth < 2:
		from, head, latch, exit, next := k.block, k.name(), k.name(), k.name(), k.name()
		k.line("br label %s", head)
		k.start(head)
		again := k.value("phi i1 [true, %s], [false, %s]", from, latch)
		known[buffer] = []string{k.value("phi P [%s, %s], [%s, %s]", p, from, next, latch)}
		k.line("%s = getelementptr i32, P %s, i64 1\nbr label %s", next, pick(k.statements(known, 4, depth+1)), latch)
		k.start(latch)
		k.line("br i1 %s, label %s, label %s", again, head, exit)
		k.start(exit)
		return next
	}
	return ""
}

const randomKernels = 100

func randomModule() string {
	var text, functions strings.Builder
	for i := range randomKernels {
		k := kernelMaker{Rand: rand.New(rand.NewPCG(uint64(i), 0))}
		k.start("%entry")
		k.statements([3][]string{{"%a"}, {"%b"}, {"%c"}}, 20, 0)
		fmt.Fprintf(&text, "define void @k%d(P %%a, P %%b, P %%c, i1 %%yes, i1 %%no, i32 %%ha, i32 %%hb, i32 %%hc) {\n%sret void\n}\n", i,
			&k.text)
		fmt.Fprintf(&text, "!%d = !{ptr @k%d, !{!{!\"function_type\", i32 0}, !0}}\n!igc.functions = !{!%[1]d}\n", i+2, i)
		fmt.Fprintf(&functions, `, !{!"key", ptr @k%d}, !{!"value"}`, i)
	}
	return strings.ReplaceAll(text.String(), "P", "ptr addrspace(1)") + `declare void @note(i32)
!0 = !{!"implicit_arg_desc", !{i32 57, !{!"explicit_arg_num", i32 0}}, !{i32 57, !{!"explicit_arg_num", i32 1}},
  !{i32 57, !{!"explicit_arg_num", i32 2}}}
!1 = !{!"ModuleMD", !{!"FuncMD"` + functions.String() + "}}\n!IGCMetadata = !{!1}\n"
}

// runOnCPU runs each kernel under lli, with testdata/device.inc for a GPU. Handle n stands for buffer n.
func runOnCPU(t *testing.T, module string, passesHandle func(kernel, buffer int) bool) []string {
	t.Helper()
	var program strings.Builder
	for line := range strings.Lines(strings.NewReplacer("llvm.genx.GenISA.", "", "addrspace(2490368)", "addrspace(3)").Replace(module)) {
		if !strings.HasPrefix(line, "declare") {
			program.WriteString(line)
		}
	}
	program.Write(testkit.Read(t, "testdata/device.inc"))
	program.WriteString("define i32 @main() {\n")
	for kernel := range randomKernels {
		fmt.Fprintf(&program, "call void @k%d(", kernel)
		for buffer := range 3 {
			if passesHandle(kernel, buffer) {
				fmt.Fprintf(&program, "ptr addrspace(1) inttoptr (i64 %d to ptr addrspace(1)), ", buffer+1)
			} else {
				fmt.Fprintf(&program, "ptr addrspace(1) getelementptr ([1024 x i32], ptr addrspace(1) @memory, i64 %d), ", buffer+1)
			}
		}
		program.WriteString("i1 true, i1 false, i32 1, i32 2, i32 3)\ncall void @finish()\n")
	}
	program.WriteString("ret i32 0\n}\n")
	return strings.Fields(string(testkit.Run(t, []byte(program.String()), "lli-22", "-O0", "-jit-kind=mcjit")))
}

func TestRandomKernelsKeepTheirResults(t *testing.T) {
	module := randomModule()
	want := runOnCPU(t, module, func(int, int) bool { return false })
	for _, options := range []string{"mode=legacy", "mode=advanced", "mode=legacy;trace=full", "mode=advanced;trace=full"} {
		result := lower(t, []byte(module), promote+"<"+options+">")
		got := runOnCPU(t, result.IR, func(kernel, buffer int) bool {
			return strings.Contains(options, "legacy") && result.Arguments[3*kernel+buffer].Promoted
		})
		for i := range randomKernels {
			if got[i] != want[i] {
				t.Fatalf("%s: @k%d gives %s, and gave %s", options, i, got[i], want[i])
			}
		}
		if n := countPromoted(result.Arguments); n < randomKernels/2 || n == 3*randomKernels {
			t.Errorf("%s: %d arguments were promoted, so the kernels test too little", options, n)
		}
	}
}

func countPromoted(arguments []passes.Argument) (n int) {
	for _, a := range arguments {
		if a.Promoted {
			n++
		}
	}
	return n
}
