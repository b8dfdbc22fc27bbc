package passes_test

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// mutator changes a module in ways that mostly keep it well formed, which changed bytes seldom do.
type mutator struct {
	*rand.Rand
	m *ir.Module
}

func pick[T any](r *rand.Rand, list ...T) T { return list[r.IntN(len(list))] }

func (u mutator) mutate() {
	var all []*ir.Value
	for _, f := range u.m.Functions() {
		for v := range f.Instructions() {
			all = append(all, v)
		}
	}
	if len(all) == 0 {
		return
	}
	v := pick(u.Rand, all...)
	switch choice := u.IntN(12); {
	case choice > 9:
		u.redirect(v.Block)
	case choice == 0 && !v.HasUses() && !v.Op.IsTerminator():
		v.Erase()
	case choice == 1 && v.Op != ir.OpPhi && !v.Op.IsTerminator():
		ir.After(v).Insert(u.m.Clone(v))
	case choice == 2 && v.Op == ir.OpGEP && !u.m.TypedPointers:
		v.ElemType = u.anyType()
	case choice < 5 && v.Op == ir.OpStore && !u.m.TypedPointers:
		v.SetOperand(0, ir.Before(v).Load(u.anyType(), u.valueBefore(v, v.Pointer().Type), 1))
	case v.Op != ir.OpPhi && v.NumOperands() > 0:
		if i := u.IntN(v.NumOperands()); v.Operand(i).Type.Kind > ir.TokenKind && v.Operand(i).Op != ir.OpFunction {
			v.SetOperand(i, u.operand(v, v.Operand(i)))
		}
	}
}

func (u mutator) anyType() *ir.Type {
	t := pick(u.Rand, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double, u.m.IntType(24))
	return pick(u.Rand, t, t, u.m.VectorOf(t, 1+u.IntN(6)), u.m.ArrayOf(t, u.IntN(4)), u.m.StructOf(t, ir.I32),
		pick(u.Rand, u.m.Types()...))
}

// valueBefore finds a value of type t earlier in the block, or else makes a constant.
func (u mutator) valueBefore(at *ir.Value, t *ir.Type) *ir.Value {
	for v := at.Prev(); v != nil; v = v.Prev() {
		if v.Type == t && u.IntN(2) == 0 {
			return v
		}
	}
	for _, g := range u.m.Globals() {
		if g.Type == t && u.IntN(3) == 0 {
			return &g.Value
		}
	}
	if t.Scalar().IsInt() {
		return u.m.Int(t, pick[int64](u.Rand, 0, 1, 2, 3, 5, 16, 255, 1<<20, 1<<31, -1, -4))
	}
	return pick(u.Rand, u.m.Zero(t), u.m.Undef(t), u.m.Poison(t))
}

func (u mutator) operand(user, old *ir.Value) *ir.Value {
	b, other := ir.Before(user), u.valueBefore(user, old.Type)
	switch choice := u.IntN(4); {
	case choice == 0:
		return b.Select(b.Compare(ir.ULT, u.valueBefore(user, ir.I32), u.m.I32(2)), old, other)
	case choice == 1 && old.Type.IsPointer() && !u.m.TypedPointers:
		return b.GEP(pick(u.Rand, ir.I8, ir.I32), old, u.valueBefore(user, ir.I32))
	}
	return other
}

// redirect leads one more edge out of a block, which may make a loop with several entries.
func (u mutator) redirect(from *ir.Block) {
	end, to := from.Last(), pick(u.Rand, slices.Collect(from.Func.Blocks())...)
	if u.IntN(2) == 0 {
		to = from.Func.LastBlock()
	}
	if to == from.Func.Entry() {
		return
	}
	value := u.valueBefore(end, ir.I32)
	rest := from.SplitBefore(end, "")
	if b := ir.AtEnd(from); u.IntN(3) == 0 {
		b.Emit(ir.OpSwitch, ir.Void, value, &rest.Value, u.m.I32(1), &to.Value)
	} else {
		b.CondBr(b.Compare(ir.EQ, value, u.m.I32(1)), to, rest)
	}
	for phi := range to.Phis() {
		phi.AddIncoming(u.valueBefore(from.Last(), phi.Type), from)
	}
}

var (
	numbers = []string{"0", "1", "2", "3", "4", "7", "12", "33", "65536", "2147483647", "4294967295"}
	types   = []string{
		"i1", "i8", "i16", "i32", "i64", "i128", "half", "bfloat", "float", "double", "ptr", "{}", "[0 x i32]", "[2 x float]", "<1 x i32>",
		"<3 x i1>", "<5 x half>", "{ i8, double }",
	}
)

// rewordings change what a builder cannot reach. Each replaces the group in a match of its pattern.
// With everywhere, it changes all matches that are spelled alike, which keeps declarations and uses in step.
var rewordings = []struct {
	pattern    *regexp.Regexp
	everywhere bool
	choices    []string
}{
	// metadata
	{
		regexp.MustCompile(`(?m)^!.*?[{ ](!\d+|null|!"[^"]*"|\w+ -?\d+|ptr[^,}]*@[^,}]*)[,}]`), false,
		[]string{"null", "!0", "!{}", `!"x"`, "i32 0", "i32 -1", "i64 4294967296", "float 1.0", "ptr null", "ptr @main"},
	},
	{
		regexp.MustCompile(`[{ ](!\d+|null|!"[^"]*"|i\d+ -?\d+)[,}]`), false,
		[]string{"null", "!0", "!{}", `!"x"`, "i32 1", "i1 true", "i32 1000", "!{!{}}"},
	},
	{regexp.MustCompile(`\{i32 \d+, i32 (\d+)|\{i32 (\d+)`), false, numbers},
	{regexp.MustCompile(`![a-z][\w.]* (!\d+)`), false, []string{"!0", "!1", "!{}", "!{null}", "!{!{i32 1}}"}},
	// attributes
	{regexp.MustCompile(`"hlsl.shader"="(\w+)"`), true, []string{"compute", "vertex", "pixel", "library", "mesh", ""}},
	{regexp.MustCompile(`"hlsl.\w+"="([\d,]+)"`), true, []string{"", "0,0,0", "1,1", "32,0,0", "1024,1,1", "99999,99999,99999"}},
	{
		regexp.MustCompile(` (nounwind|convergent|alwaysinline|mustprogress) `), true,
		[]string{"memory(none)", "noreturn", "noinline", `"hlsl.shader"="compute"`, `"fp32-denorm-mode"="x"`, "naked"},
	},
	{
		regexp.MustCompile(`ptr[^,%@]* (noundef|nonnull) `), false,
		[]string{"byval(i32)", "sret({ i32, i8 })", "byval({})", "align 4096", "zeroext"},
	},
	{regexp.MustCompile(`align (\d+)`), false, []string{"1", "2", "4096", "4294967296"}},
	{regexp.MustCompile(`\b(spir_func|spir_kernel)\b`), true, []string{"spir_func", "spir_kernel", "fastcc"}},
	// triples and data layouts
	{regexp.MustCompile(`shadermodel(6\.\d)`), false, []string{"6.0", "6.1", "6.2", "6.3", "6.6", "6.8", "6.9"}},
	{regexp.MustCompile(`triple = ".*-(compute|vertex|pixel|library)"`), false, []string{"compute", "vertex", "pixel", "library", "hull"}},
	{
		regexp.MustCompile(`triple = "(.*)"`), false,
		[]string{"dxil-pc-shadermodel6.6-compute", "spirv1.3-unknown-vulkan1.1-compute", "spirv-unknown-vulkan", "spir", "spirv64"},
	},
	{
		regexp.MustCompile(`datalayout = "(.*)"`), false, []string{
			"", "E", "e-p:16:16", "e-p:128:128", "e-i8:32-i16:32-i32:64", "e-i32:8-f32:8-i64:8-v128:8", "e-a:128", "e-A5", "e-p:64:64:64:8",
		},
	},
	// handles and other types
	{regexp.MustCompile(`target\("[\w.]+", (?:\[0 x )?([%\w.:"]+|<\d+ x \w+>)[^()]*\)`), true, types},
	{regexp.MustCompile(`target\("[^()]*?, (\d+)[^()]*\)`), true, numbers},
	{regexp.MustCompile(`target\("[^()]*, (\d+)\)`), true, numbers},
	{
		regexp.MustCompile(`target\("([\w.]+)"`), true, []string{
			"dx.RawBuffer", "dx.TypedBuffer", "dx.CBuffer", "dx.Layout", "dx.Padding", "spirv.Image", "spirv.VulkanBuffer", "spirv.Padding",
			"spirv.Event",
		},
	},
	{regexp.MustCompile(`= type <?\{ (?:.*, )??(\w+|<\d+ x \w+>)[, ]`), false, types},
	{regexp.MustCompile(`\b(float|half|double|i16|i64|i8)\b`), true, types[:10]},
	{regexp.MustCompile(`\[(\d+) x `), true, numbers},
	{regexp.MustCompile(`<(\d) x `), true, numbers[1:8]},
	{regexp.MustCompile(`addrspace\((\d+)\)`), true, []string{"0", "1", "2", "3", "4", "7", "8", "10", "11", "13"}},
	// globals
	{regexp.MustCompile(`(?m)^@.* (global|constant) `), false, []string{"global", "constant", "externally_initialized global"}},
	{
		regexp.MustCompile(`(?m)^(?:@\S+ =|define) (internal|private|hidden|linkonce_odr) `), false,
		[]string{"", "weak", "internal", "available_externally", "appending"},
	},
	{regexp.MustCompile(`(?m)^@.* (zeroinitializer|poison|undef)`), false, []string{"zeroinitializer", "undef", "poison"}},
	{regexp.MustCompile(`(?m)^(?:@.* (?:global|constant)|.*= alloca) (\w+|%\S+|<\d+ x \w+>|\[\d+ x \w+\]),`), false, types},
	// memory accesses
	{regexp.MustCompile(`\b(?:load|store)( )`), false, []string{" volatile "}},
}

// reword applies one of the rewordings that fit the text.
func reword(r *rand.Rand, text string) string {
	for range len(rewordings) {
		how := pick(r, rewordings...)
		matches := how.pattern.FindAllStringSubmatchIndex(text, -1)
		if matches == nil {
			continue
		}
		at := slices.DeleteFunc(pick(r, matches...), func(index int) bool { return index < 0 })
		changed := text[at[0]:at[2]] + pick(r, how.choices...) + text[at[3]:at[1]]
		if how.everywhere {
			return strings.ReplaceAll(text, text[at[0]:at[1]], changed)
		}
		return text[:at[0]] + changed + text[at[1]:]
	}
	return text
}
