package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// Address makes every access follow the type of what it reaches, since
// Vulkan has no pointer arithmetic and no pointer casts.
//
//	%p = getelementptr i8, ptr %s, i64 20   =>   %p = getelementptr %S, ptr %s, i32 0, i32 1, i32 1
//	%v = load i32, ptr %p                        %f = load float, ptr %p
//	                                             %v = bitcast float %f to i32
//
// Afterwards each pointer is a root (a variable, or a getpointer call) or one
// GEP from a root, and each access moves a scalar or short vector of that type.
func Address(m *ir.Module) {
	if m.TypedPointers {
		diag.Failf(diag.Pos{}, "Vulkan IR must have opaque pointers")
	}
	LowerCheckedLoads(m)
	for _, v := range shader.Variables(m) {
		widen(m, v)
	}

	var accesses []access
	for _, f := range m.Definitions() {
		cfg.RemoveUnreachable(f)
		for v := range f.Instructions() {
			if IsAccess(v) {
				accesses = append(accesses, access{v, address.Of(m, v.Pointer())})
			}
		}
	}
	reshapeVariables(m, accesses)
	accesses = slices.DeleteFunc(accesses, isPath)
	// Going backwards keeps the splitting of blocks cheap. Old instructions are
	// replaced only at the end, because addresses may have them as indices.
	l := lowering{Builder: new(ir.Builder), layout: m.Layout()}
	results := make([]*ir.Value, len(accesses))
	for i, a := range slices.Backward(accesses) {
		results[i] = l.lower(a)
	}
	for i, a := range accesses {
		if a.Type != ir.Void {
			a.ReplaceUses(results[i])
		}
	}
	for _, a := range accesses {
		pointer := a.Pointer()
		a.Erase()
		pointer.EraseIfDead()
	}
}

// isPath reports whether an access has the form that Address would give it, as most that come from DXIL do.
func isPath(a access) bool {
	pointer, root, t := a.Pointer(), a.at.Root, a.AccessType()
	holds := blockContents(root)
	switch {
	case t.IsAggregate() || t.Scalar().Bits == 0 || t.IsVector() && !IsNativeVector(t):
		return false
	case root.Op == ir.OpAlloca || root.Op == ir.OpGlobal:
		holds = root.ElemType
	case holds == nil || IsByteArray(holds):
		return false
	case root.IntrinsicID() == intrinsic.GetPointer:
		holds = ir.IndexedType(holds, root.Operand(1))
	}
	if holds == nil {
		return false
	}
	if pointer == root {
		return holds == t
	}
	if !pointer.IsInstruction() || pointer.Op != ir.OpGEP || pointer.Operand(0) != root || pointer.ElemType != holds {
		return false
	}
	if pointer.NumOperands() < 3 || !pointer.Operand(1).IsZero() {
		return false
	}
	for i := 2; i < pointer.NumOperands(); i++ {
		index := pointer.Operand(i)
		if index.Op != ir.OpInt || index.Type != ir.I32 || index.Bits >= uint64(holds.NumMembers()) {
			return false
		}
		holds = holds.Member(int(index.Bits))
	}
	return holds == t
}

// access is a load, store or atomic, with its address.
type access struct {
	*ir.Value
	at address.Address
}

// lowering rewrites one access at a time.
type lowering struct {
	*ir.Builder
	layout *ir.Layout
	// old is the access, and root what it starts from.
	old  *ir.Value
	root root
	// indices is room for the path that walk finds.
	indices []*ir.Value
}

// root is a pointer whose type is known.
type root struct {
	pointer *ir.Value
	holds   *ir.Type
	// element says that pointer is a getpointer whose index may move to other elements.
	element bool
	// bytes says that this index counts bytes, although the buffer holds words.
	bytes bool
	// shared says that other threads may write beside an access.
	shared bool
}

func (l *lowering) lower(a access) *ir.Value {
	*l.Builder, l.old = *ir.Before(a.Value), a.Value
	pointer := a.at.Root
	at := offset{a.at.Offset, a.at.Terms, cmp.Or(a.Align, l.layout.Align(a.AccessType()))}
	if l.beliesAlign(at) {
		at.align = 1
	}
	switch {
	case pointer.IsUndefined() || pointer.Op == ir.OpNull:
		return l.nothing()
	case pointer.Op == ir.OpAlloca || pointer.Op == ir.OpGlobal:
		space := pointer.Type.AddrSpace
		l.root = root{pointer: pointer, holds: pointer.ElemType, shared: space == shader.WorkgroupSpace || space == shader.TaskPayloadSpace}
	case IsPushConstantPointer(pointer):
		l.root = root{pointer: pointer, holds: pointer.Operand(0).ElemType.Fields[0]}
	case pointer.Op == ir.OpLoad && pointer.Pointer().Type.AddrSpace == shader.InputSpace:
		ir.Failf(a.Value, "clang passes an out or inout parameter of an entry point as an input; return the outputs instead")
	case handle.IsBasePointer(pointer) && pointer.Operand(0).Type.Name == "spirv.VulkanBuffer":
		l.root = root{pointer: pointer, holds: pointer.Operand(0).Type.Fields[0]}
	case !handle.IsGetPointer(pointer):
		ir.Failf(a.Value, "cannot tell which variable or resource this accesses")
	case pointer.Operand(0).Type.Name != "spirv.VulkanBuffer":
		return l.texel(pointer, at)
	default:
		l.root = bufferRoot(pointer)
		if index := pointer.Operand(1); l.root.bytes && index.Op == ir.OpInt {
			at.constant += int64(index.Bits)
		} else if l.root.bytes {
			at.terms = append([]ir.ScaledIndex{{Index: index, Stride: 1}}, at.terms...)
		}
	}
	return l.access(at)
}

func bufferRoot(getPointer *ir.Value) root {
	contents, index := getPointer.Operand(0).Type.Fields[0], getPointer.Operand(1)
	r := root{pointer: getPointer, holds: contents, shared: true}
	switch contents.Kind {
	case ir.ArrayKind:
		r.holds, r.element = contents.Elem, true
		r.bytes = contents.Len == 0 && contents.Elem == ir.I8
		if r.bytes {
			r.holds = ir.I32
		}
	case ir.StructKind:
		r.holds = ir.IndexedType(contents, index)
		if r.holds == nil {
			ir.Failf(getPointer, "the index must be a constant that names a member of %.80s", contents)
		}
	}
	return r
}

// nothing is the result of an access that reaches no memory.
func (l *lowering) nothing() *ir.Value {
	if l.old.Type == ir.Void {
		return nil
	}
	return l.Module.Zero(l.old.Type)
}

// access rewrites the current access as if it were at the given offset.
func (l *lowering) access(at offset) *ir.Value {
	switch {
	case !l.canWalk(at):
		return l.enumerate(at)
	case l.old.Ordering != ir.NotAtomic:
		return l.atomic(at)
	case l.old.Op == ir.OpLoad:
		return l.load(l.old.Type, at)
	}
	l.store(l.old.Operand(0), at)
	return nil
}

func (l *lowering) atomic(at offset) *ir.Value {
	t := l.old.AccessType()
	p := l.walk(at, t)
	movesBits := l.old.Op == ir.OpLoad || l.old.Op == ir.OpStore || l.old.Op == ir.OpAtomicRMW && l.old.RMW == ir.RMWXchg
	if !p.isWhole() || p.t != t && (!movesBits || !l.reinterprets(p.t, t) || p.t.IsVector()) {
		ir.Failf(l.old, "an atomic on %s must reach memory that is declared with that type", t)
	}
	v := l.Module.Clone(l.old)
	switch v.Op {
	case ir.OpStore:
		v.SetOperand(0, l.Cast(ir.OpBitCast, v.Operand(0), p.t))
		v.SetOperand(1, l.pointerTo(p))
		return l.Insert(v)
	case ir.OpAtomicRMW:
		v.SetOperand(1, l.Cast(ir.OpBitCast, v.Operand(1), p.t))
	}
	v.SetOperand(0, l.pointerTo(p))
	if v.Op != ir.OpCmpXchg {
		v.Type = p.t
	}
	return l.Cast(ir.OpBitCast, l.Insert(v), l.old.Type)
}

// LowerCheckedLoads rewrites Load(index, status), for which clang uses DirectX's
// intrinsics even for Vulkan. Buffers are taken to be fully resident.
func LowerCheckedLoads(m *ir.Module) {
	for _, call := range m.CallsOf(intrinsic.LoadRawBuffer, intrinsic.LoadTypedBuffer, intrinsic.StoreTypedBuffer) {
		result, args := call.Type, call.Args()
		if !handle.Is(args[0].Type) || result.Kind == ir.StructKind && (len(result.Fields) != 2 || result.Fields[1] != ir.I1) {
			ir.Failf(call, "%s takes a handle and an index, and gives a value and a status", call.Intrinsic())
		}
		b := ir.Before(call)
		pointer := GetPointer(b, args[0], args[1])
		switch {
		case result == ir.Void:
			b.Store(args[2], pointer, 1)
			call.Erase()
		case result.Kind != ir.StructKind:
			call.ReplaceWith(b.Load(result, pointer, 1))
		default:
			if len(args) > 2 && !args[2].IsUndefined() {
				pointer = b.GEP(ir.I8, pointer, args[2])
			}
			generic.ReplaceWithMembers(b, call, b.Load(result.Fields[0], pointer, 1), m.Bool(true))
		}
	}
}

// GetPointer builds the address of an element of a buffer, or of a texel.
func GetPointer(b *ir.Builder, resource, index *ir.Value) *ir.Value {
	t := b.Module.OpaquePointer(shader.BufferSpace)
	return b.CallIntrinsic(intrinsic.GetPointer, []*ir.Type{t, resource.Type, index.Type}, t, resource, index)
}
