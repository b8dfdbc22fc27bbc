package logical

import (
	"cmp"
	"sort"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// usage is what the accesses to one variable ask of its type.
type usage struct {
	// indexed says that some offset is known only at run time.
	indexed bool
	// flat says that some access does not follow the type, and narrow that one moves less than a word.
	flat, narrow bool
	// atomic is the type of the atomics on it, or nil.
	atomic *ir.Type
}

// reshapeVariables retypes the variables whose layout nobody else sees, where
// that makes run-time offsets plain indices, or gives padding a place.
//
//	[2 x [3 x float]], indexed at run time           =>   [6 x float]
//	{ i32, [2 x float] }, indexed inside the struct  =>   [3 x i32]
//	[10 x i8]                                        =>   [3 x i32]
func reshapeVariables(m *ir.Module, accesses []access) {
	usages := map[*ir.Value]*usage{}
	var variables []*ir.Value
	for _, a := range accesses {
		v := a.at.Root
		if !IsOwnVariable(v) {
			continue
		}
		u := usages[v]
		if u == nil {
			absorbCount(m, v)
			u = &usage{flat: AnyLeaf(m, v.ElemType, isAwkward)}
			usages[v], variables = u, append(variables, v)
		}
		u.note(m.Layout(), a)
	}
	for _, v := range variables {
		if t := usages[v].shape(m, v.ElemType); t != v.ElemType {
			retype(m, v, t)
		}
	}
}

// Flatten retypes a variable as an array of words, or of the one kind of 32-bit number that it holds.
func Flatten(m *ir.Module, v *ir.Value, asWords bool) {
	absorbCount(m, v)
	elem := commonScalar(m, v.ElemType)
	if asWords || elem == nil || elem.Bits != 32 {
		elem = ir.I32
	}
	retype(m, v, m.ArrayOf(elem, max(ir.AlignUp(m.Layout().Size(v.ElemType), 4)/4, 1)))
}

// IsOwnVariable reports whether v is memory whose layout only the shader sees.
func IsOwnVariable(v *ir.Value) bool {
	if v.Op != ir.OpGlobal {
		return v.Op == ir.OpAlloca
	}
	space := v.Type.AddrSpace
	return !v.AsGlobal().Alias && (space == 0 || space == shader.PrivateSpace || space == shader.WorkgroupSpace)
}

// absorbCount turns alloca T, N into alloca [N x T].
func absorbCount(m *ir.Module, v *ir.Value) {
	if v.Op != ir.OpAlloca || v.NumOperands() == 0 {
		return
	}
	count := v.Operand(0)
	if count.Op != ir.OpInt || count.Bits >= 1<<31 {
		ir.Failf(v, "Vulkan needs the size of a stack slot to be a constant below 2^31")
	}
	v.TruncateOperands(0)
	if count.Bits != 1 {
		v.ElemType = m.ArrayOf(v.ElemType, int(count.Bits))
	}
}

func (u *usage) note(layout *ir.Layout, a access) {
	elem, t := innermost(a.at.Root.ElemType), a.AccessType()
	size := int64(max(1, layout.Size(elem)))
	leaf := leafAt(layout, elem, int((a.at.Offset%size+size)%size), t)
	if a.Ordering != ir.NotAtomic {
		u.atomic = t
	}
	u.indexed = u.indexed || len(a.at.Terms) > 0
	u.narrow = u.narrow || t.Scalar().Bits < 32 && t.Scalar() != leaf
	u.flat = u.flat || a.at.Step()%size != 0 || leaf == nil || a.Ordering != ir.NotAtomic && leaf != t
}

// memberAt returns the member that starts last at or before an offset within an aggregate.
func memberAt(layout *ir.Layout, t *ir.Type, offset int) int {
	return sort.Search(t.NumMembers(), func(i int) bool { return layout.Offset(t, i) > offset }) - 1
}

// leafAt returns the scalar of t with which an access of wanted lines up, lane for lane, or nil.
func leafAt(layout *ir.Layout, t *ir.Type, offset int, wanted *ir.Type) *ir.Type {
	for t != wanted && t.IsAggregate() && offset < layout.Size(t) {
		i := memberAt(layout, t, offset)
		t, offset = t.Member(i), offset-layout.Offset(t, i)
	}
	lane := t.Scalar()
	if t == wanted && offset == 0 ||
		lane.Bits >= 8 && lane.Bits == wanted.Scalar().Bits && offset%(lane.Bits/8) == 0 &&
			offset+layout.StoreSize(wanted) <= layout.StoreSize(t) {
		return lane
	}
	return nil
}

func (u *usage) shape(m *ir.Module, t *ir.Type) *ir.Type {
	layout, elem := m.Layout(), innermost(t)
	switch {
	case layout.Size(t) == 0 || AnyLeaf(m, t, func(leaf *ir.Type) bool { return leaf.Scalar().Bits == 0 && !leaf.IsPadding() }):
		return t
	case u.flat && u.narrow:
		elem = cmp.Or(u.atomic, ir.I32)
	case u.flat:
		elem = cmp.Or(u.atomic, commonScalar(m, t))
	case !u.indexed || t.Kind != ir.ArrayKind:
		return t
	}
	return m.ArrayOf(elem, ir.AlignUp(layout.Size(t), layout.Size(elem))/layout.Size(elem))
}

// commonScalar returns the one kind of number that t holds, or else i32.
func commonScalar(m *ir.Module, t *ir.Type) *ir.Type {
	var first *ir.Type
	if AnyLeaf(m, t, func(leaf *ir.Type) bool {
		first = cmp.Or(first, leaf.Scalar())
		return leaf.Scalar() != first || first == ir.I1 || isAwkward(leaf)
	}) {
		return ir.I32
	}
	return first
}

// isAwkward reports whether a variable cannot hold a scalar or vector, or only with a device feature that HLSL never asks for.
func isAwkward(leaf *ir.Type) bool {
	switch leaf.Scalar() {
	case ir.I16, ir.I32, ir.I64, ir.Half, ir.Float, ir.Double:
		return false
	}
	return leaf != ir.I1
}

func retype(m *ir.Module, v *ir.Value, t *ir.Type) {
	v.ElemType = t
	if g := v.AsGlobal(); g != nil && g.Initializer() != nil {
		initial := generic.ConstantAt(m, g.Initializer(), 0, t)
		if initial == nil {
			ir.Failf(v, "Vulkan needs the initial value of a variable to be plain numbers")
		}
		g.SetInitializer(initial)
	}
}
