package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// lowerResourceAccesses is dxil-resource-access. DXIL has no pointers into
// resources, so each access through one becomes an operation on the handle:
//
//	%p = getpointer(%buffer, %i)
//	%q = getelementptr i8, ptr %p, i32 8
//	store float %x, ptr %q
//	->  store.rawbuffer(%buffer, %i, 8, %x)
func lowerResourceAccesses(c *pass.Context) {
	m := c.Module
	generic.ExpandMemoryIntrinsics(m)
	generic.Expand(m, []generic.Expansion{{ID: intrinsic.GetBasePointer, Expand: pointerAtStart}})
	buffers := bufferViews{module: m, packing: handle.BufferPacking(m)}
	buffers.splitWholeAccesses()
	for _, f := range m.Definitions() {
		if slices.ContainsFunc(resourcePointers(f), isStored) {
			generic.ReplaceAggregates(f)
		}
		address.SplitMerges(f, isResource)
		if buffers.separateFields(f) {
			address.SplitMerges(f, isResource)
		}
		lowerAccesses(f, resourcePointers(f), buffers.view)
	}
	eraseUnusedIntrinsic(m, intrinsic.GetPointer)
}

// pointerAtStart reaches a ConstantBuffer<T> as the members of any cbuffer are reached.
func pointerAtStart(c generic.Call) *ir.Value {
	return c.CallIntrinsic(intrinsic.GetPointer, []*ir.Type{c.Result, c.T}, c.Result, c.X, c.Module.I32(0))
}

func isResource(root *ir.Value) bool {
	return root.IntrinsicID() == intrinsic.GetPointer || handle.Is(root.Type)
}

func resourcePointers(f *ir.Function) (calls []*ir.Value) {
	for v := range f.Instructions() {
		if v.Op == ir.OpCall && v.IntrinsicID() == intrinsic.GetPointer {
			calls = append(calls, v)
		}
	}
	return calls
}

// isStored reports whether a pointer, or one made from it, goes to memory, as it does in unoptimised code.
func isStored(pointer *ir.Value) bool {
	var buffer [8]*ir.Value
	for work := append(buffer[:0], pointer); len(work) > 0; {
		pointer, work = work[len(work)-1], work[:len(work)-1]
		for use := range pointer.Uses() {
			if user := use.User; user.Op == ir.OpStore && user.Operand(0) == pointer {
				return true
			} else if address.IsStep(user) {
				work = append(work, user)
			}
		}
	}
	return false
}

func eraseUnusedIntrinsic(m *ir.Module, id intrinsic.ID) {
	for _, f := range m.Functions() {
		if f.IntrinsicID == id && !f.HasUses() {
			f.Erase()
		}
	}
}

// bufferViews resolves the pointers that getpointer returns.
type bufferViews struct {
	module  *ir.Module
	packing handle.Packing
	// contents is indexed by the ID of a handle type.
	contents []*contents
}

// view returns nil for a pointer that leads into no buffer.
func (views *bufferViews) view(access *ir.Value, a address.Address) *view {
	call := a.Root
	if call.IntrinsicID() != intrinsic.GetPointer {
		return nil
	}
	if !handle.IsGetPointer(call) {
		ir.Failf(call, "getpointer takes a resource handle and an integer, and returns a pointer")
	}
	kind, _ := handle.Describe(call.Operand(0).Type)
	v := &view{
		contents: views.contentsOf(call, kind), Builder: ir.Before(access), access: access,
		kind: kind, handle: call.Operand(0), start: a.Offset, terms: a.Terms,
	}
	switch index := call.Operand(1); {
	case kind.Kind.IsTexture():
		v.index = index
	case kind.Kind != handle.CBuffer:
		v.index = v.Resize(index, ir.I32, false)
		if v.root != nil {
			v.stepElements()
		}
	case index.Op == ir.OpInt:
		v.start += index.Signed()
	default:
		v.terms = append(v.terms, ir.ScaledIndex{Index: index, Stride: 1})
	}
	return v
}

func (views *bufferViews) contentsOf(call *ir.Value, kind handle.Type) *contents {
	m, id := views.module, int(call.Operand(0).Type.ID)
	if id >= len(views.contents) {
		views.contents = append(views.contents, make([]*contents, id+1-len(views.contents))...)
	}
	switch {
	case kind.Kind.IsTexture() &&
		(kind.Kind.IsCube() || call.Operand(1).Type.Scalar() != ir.I32 || call.Operand(1).Type.Lanes() != kind.Kind.Coordinates()):
		ir.Failf(call, "a %s cannot be indexed with %s", kind.Name(), call.Operand(1).Type)
	case kind.Vulkan || kind.Kind > handle.CBuffer || !kind.Kind.IsTexture() && !call.Operand(1).Type.IsInt():
		ir.Failf(call, "only DirectX buffers, textures and cbuffers can be reached through a pointer, not a %s", kind.Name())
	case views.contents[id] != nil:
	case kind.Kind.IsTyped() && (!isCellType(kind.Elem.Scalar()) || kind.Elem.Lanes() > maxLanes):
		ir.Failf(call, "a typed buffer holds up to four scalars of 16, 32 or 64 bits, not %s", kind.Elem)
	case kind.Kind == handle.StructuredBuffer:
		views.contents[id] = newContents(m, &views.packing, kind.Elem)
	case kind.Kind == handle.RawBuffer || handle.IsLayout(kind.Elem) || kind.Elem.Kind == ir.ArrayKind && kind.Elem.Elem == ir.I8:
		views.contents[id] = newContents(m, nil, nil)
	default:
		views.contents[id] = newContents(m, nil, kind.Elem)
	}
	return views.contents[id]
}

// lowerAccesses replaces all that f does through the pointers roots, and erases them.
func lowerAccesses(f *ir.Function, roots []*ir.Value, resolve func(*ir.Value, address.Address) *view) {
	if len(roots) == 0 {
		return
	}
	m, pointers, isAccess := f.Module, roots, make([]bool, f.NumValues())
	for i := 0; i < len(pointers); i++ {
		for use := range pointers[i].Uses() {
			if user := use.User; address.IsStep(user) {
				joinConstantSteps(m, user)
				pointers = append(pointers, user)
			} else {
				checkAccess(user, pointers[i])
				isAccess[user.ID] = true
			}
		}
	}
	for v := range f.Instructions() {
		if int(v.ID) < len(isAccess) && isAccess[v.ID] {
			lowerAccess(v, func(pointer *ir.Value) *view { return resolve(v, address.Of(m, pointer)) })
		}
	}
	for _, pointer := range slices.Backward(pointers) {
		pointer.Erase()
	}
}

// joinConstantSteps makes a constant GEP skip the one before it, so that an
// unrolled walk is not traced from its start at each access.
func joinConstantSteps(m *ir.Module, step *ir.Value) {
	before := step.Operand(0)
	if step.Op != ir.OpGEP || before.Op != ir.OpGEP {
		return
	}
	own, terms := m.Layout().GEPOffset(step, nil)
	if earlier, terms := m.Layout().GEPOffset(before, terms); len(terms) == 0 {
		step.TruncateOperands(0)
		step.AddOperand(before.Operand(0))
		step.AddOperand(m.Int(ir.I64, earlier+own))
		step.ElemType = ir.I8
	}
}

// isHint reports whether v only tells the optimiser about a pointer.
func isHint(v *ir.Value) bool { return v.IntrinsicID().Has(intrinsic.Hint) }

func checkAccess(user, pointer *ir.Value) {
	switch user.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		if user.Pointer() != pointer || user.AccessType().IsPointer() {
			ir.Failf(user, "a pointer into a resource cannot be kept in memory")
		}
	case ir.OpPhi, ir.OpSelect:
		ir.Failf(user, "this merges a pointer into a resource with one that cannot be traced to a binding or variable")
	case ir.OpCall, ir.OpRet:
		if !generic.IsTransfer(user) && !isHint(user) {
			ir.Failf(user, "a pointer into a resource cannot pass between functions; inline them first")
		}
	default:
		ir.Failf(user, "a pointer into a resource has no address in DXIL, so %s cannot use it", user.Op)
	}
}

func lowerAccess(access *ir.Value, resolve func(pointer *ir.Value) *view) {
	switch {
	case access.Op == ir.OpLoad:
		access.ReplaceWith(resolve(access.Pointer()).load(access.Type, 0))
	case access.Op == ir.OpStore:
		resolve(access.Pointer()).store(access.Operand(0), 0)
	case access.Op != ir.OpCall:
		access.ReplaceWith(resolve(access.Pointer()).atomic())
	case generic.IsTransfer(access):
		var from *view
		if access.Operand(1).Type.IsPointer() {
			from = resolve(access.Operand(1))
		}
		transfer(access, resolve(access.Operand(0)), from)
	}
	access.Erase()
}
