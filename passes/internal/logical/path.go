package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// Path is how a pointer reaches a value once spirv-logical-addressing has run: from a variable or a buffer, through its type.
//
//	%e = getpointer(%lights, %i)
//	%p = getelementptr %Light, ptr %e, i32 0, i32 2   =>   lights, [%i], field 2, lane 0
//	load float, ptr %p
type Path struct {
	// Root is a stack slot, a global or the handle of a buffer, and Holds is what that holds.
	Root  *ir.Value
	Holds *ir.Type
	Steps []Step
	// Type is what the steps lead to.
	Type *ir.Type
}

// Step picks a field, an element or a lane. A cbuffer's array whose last element has no padding is one array here.
type Step struct {
	In    *ir.Type
	Index *ir.Value
}

// IsTexel reports whether a pointer is that of a texel of a texture or typed buffer, which has no Path.
func IsTexel(pointer *ir.Value) bool {
	return pointer.IntrinsicID() == intrinsic.GetPointer && blockContents(pointer) == nil && handle.IsGetPointer(pointer)
}

// PathOf follows the pointer through which user reaches a t. The steps are appended to room.
func PathOf(user, pointer *ir.Value, t *ir.Type, room []Step) Path {
	f := pathFinder{user: user, Path: Path{Steps: room[:0]}}
	start := pointer
	if pointer.Op == ir.OpGEP {
		start = pointer.Operand(0)
	}
	f.startAt(start)
	if start != pointer {
		f.follow(pointer)
	}
	f.descendTo(t)
	return f.Path
}

type pathFinder struct {
	Path
	user *ir.Value
	// isBlock says that the memory has a layout that the outside sees.
	isBlock bool
}

func (f *pathFinder) check(follows bool) {
	if !follows {
		ir.Failf(f.user, "this access does not follow the type of a variable or resource, as SPIR-V and WGSL require")
	}
}

func (f *pathFinder) startAt(pointer *ir.Value) {
	if pointer.Op == ir.OpAlloca || pointer.Op == ir.OpGlobal {
		f.Root, f.Holds = pointer, pointer.ElemType
	} else {
		f.Holds, f.isBlock = blockContents(pointer), true
		f.check(f.Holds != nil)
		f.Root = pointer.Operand(0)
	}
	f.Type = f.Holds
	// A counter holds one number, and takes no index.
	if f.Holds.IsAggregate() && pointer.IntrinsicID() == intrinsic.GetPointer {
		f.step(pointer.Operand(1))
	}
	if IsByteArray(f.Holds) {
		f.Type = ir.I32
	}
}

// blockContents returns what the buffer or the push constants hold whose address a call gives, and nil for any other pointer.
func blockContents(pointer *ir.Value) *ir.Type {
	switch pointer.IntrinsicID() {
	case intrinsic.PushConstantPointer:
		if IsPushConstantPointer(pointer) {
			return pointer.Operand(0).ElemType.Fields[0]
		}
	case intrinsic.GetPointer, intrinsic.GetBasePointer:
		t := pointer.Operand(0).Type
		if t.IsTarget("spirv.VulkanBuffer") && len(t.Fields) > 0 {
			return t.Fields[0]
		}
	}
	return nil
}

// IsByteArray reports whether t is what clang gives a ByteAddressBuffer. Its index counts bytes, but picks a word.
func IsByteArray(t *ir.Type) bool { return t.Kind == ir.ArrayKind && t.Len == 0 && t.Elem == ir.I8 }

func (f *pathFinder) peeled() *ir.Type {
	if !f.isBlock {
		return nil
	}
	return handle.PeeledArray(f.Type)
}

func (f *pathFinder) step(index *ir.Value) {
	member := ir.IndexedType(f.Type, index)
	f.check(member != nil && !member.IsPadding() && f.peeled() == nil && f.layout().Size(member) > 0)
	f.Steps, f.Type = append(f.Steps, Step{f.Type, index}), member
}

func (f *pathFinder) stepIntoPeeled(index *ir.Value) {
	f.Steps, f.Type = append(f.Steps, Step{f.Type, index}), f.Type.Fields[1]
}

func (f *pathFinder) layout() *ir.Layout { return f.user.Parent().Module.Layout() }

func (f *pathFinder) follow(gep *ir.Value) {
	f.check(gep.NumOperands() >= 2 && gep.Operand(1).IsZero() && gep.ElemType == f.Type)
	for i := 2; i < gep.NumOperands(); i++ {
		padded := f.peeled()
		switch {
		case padded == nil:
			f.step(gep.Operand(i))
		case !gep.Operand(i).IsZero():
			f.stepIntoPeeled(f.user.Parent().Module.I32(padded.Len))
		default:
			f.check(i+2 < gep.NumOperands() && gep.Operand(i+2).IsZero())
			f.stepIntoPeeled(gep.Operand(i + 1))
			i += 2
		}
	}
}

// descendTo steps to the t at the start of the path's end. IR need not spell out such steps.
func (f *pathFinder) descendTo(t *ir.Type) {
	for f.Type != t {
		m := f.user.Parent().Module
		if f.peeled() != nil {
			f.stepIntoPeeled(m.I32(0))
			continue
		}
		first := 0
		for first < len(f.Type.Fields) && f.layout().Size(f.Type.Fields[first]) == 0 {
			first++
		}
		f.step(m.I32(first))
	}
}

// SetPointer makes a load, store or atomic go through another pointer.
func SetPointer(access, pointer *ir.Value) {
	if access.Op == ir.OpStore {
		access.SetOperand(1, pointer)
	} else {
		access.SetOperand(0, pointer)
	}
}
