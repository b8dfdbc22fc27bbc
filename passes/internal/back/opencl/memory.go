package opencl

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// pointer is an address with the pointee of its SPIR-V type.
type pointer struct {
	id      spirv.ID
	pointee *ir.Type
}

// pointerOf returns an address in the form that costs no cast.
func (w *writer) pointerOf(v *ir.Value) pointer {
	switch {
	case !isAddress(v.Type):
		w.Failf("%s is not an address", v.Type)
	case v.IsLocal() && w.locals[v.ID].id != 0:
		return w.locals[v.ID]
	case v.Op == ir.OpGlobal:
		return w.variable(v.AsGlobal())
	case v.IsConstantExpr() && (v.Op == ir.OpBitCast || v.Op == ir.OpGEP && v.HasZeroIndices()):
		return w.pointerOf(v.Operand(0))
	}
	return pointer{w.Value(v), ir.I8}
}

// pointerTo returns an address as a pointer to the given type.
func (w *writer) pointerTo(pointee *ir.Type, v *ir.Value) spirv.ID {
	p := w.pointerOf(v)
	if p.pointee == pointee {
		return p.id
	}
	want := w.pointerType(v.Type.AddrSpace, pointee)
	if w.pointerType(v.Type.AddrSpace, p.pointee) == want {
		return p.id
	}
	return w.Emit(spirv.OpBitcast, want, p.id)
}

// plain returns any value in the form that its IR type has.
func (w *writer) plain(v *ir.Value) spirv.ID {
	if isAddress(v.Type) {
		return w.pointerTo(ir.I8, v)
	}
	return w.Value(v)
}

// keep records the typed form of v. It returns the plain form if the core will ask for that.
func (w *writer) keep(v *ir.Value, p pointer) spirv.ID {
	w.locals[v.ID] = p
	for use := range v.Uses() {
		switch use.User.Op {
		case ir.OpPhi, ir.OpSelect, ir.OpRet, ir.OpFreeze, ir.OpInsertValue:
			return w.plain(v)
		}
	}
	return 0
}

// alignment returns that of a variable or access of type t. LLVM's largest does not fit in a word.
func (w *writer) alignment(v *ir.Value, t *ir.Type) uint32 {
	return uint32(min(cmp.Or(v.Align, w.layout.Align(t)), 1<<31))
}

func (w *writer) stackSlot(alloca *ir.Value) pointer {
	holds := alloca.ElemType
	if alloca.Type.AddrSpace != privateSpace {
		w.Failf("a stack slot must be in address space 0")
	}
	if alloca.NumOperands() > 0 {
		if count := alloca.Operand(0); count.Op != ir.OpInt || count.Bits >= 1<<31 {
			w.Failf("a stack slot must have a constant size, below 2 GiB")
		} else if count.Bits != 1 {
			holds = w.Module.ArrayOf(holds, int(count.Bits))
		}
	}
	holds = w.storageType(holds)
	id := w.Emit(spirv.OpVariable, w.pointerType(privateSpace, holds), spirv.StorageClassFunction)
	w.Name(id, alloca.Name)
	w.Decorate(id, spirv.DecorationAlignment, w.alignment(alloca, alloca.ElemType))
	return pointer{id, holds}
}

// elementPointer follows the GEP's own type where OpenCL lays that out alike, and else counts bytes.
func (w *writer) elementPointer(gep *ir.Value) pointer {
	op, space, t := spirv.OpPtrAccessChain, gep.Type.AddrSpace, gep.ElemType
	if gep.Flags&ir.InBounds != 0 {
		op = spirv.OpInBoundsPtrAccessChain
	}
	switch {
	case gep.NumOperands() == 1:
		return w.pointerOf(gep.Operand(0))
	case !w.isStorable(t):
		return pointer{w.Emit(op, w.Type(gep.Type), w.plain(gep.Operand(0)), w.byteOffset(gep)), ir.I8}
	}
	var buffer [8]spirv.ID
	operands := append(buffer[:0], w.pointerTo(t, gep.Operand(0)))
	for i := 1; i < gep.NumOperands(); i++ {
		index := gep.Operand(i)
		if i > 1 {
			t = ir.IndexedType(t, index)
		}
		if index.Type == ir.I32 {
			operands = append(operands, w.Value(index))
		} else {
			operands = append(operands, w.index(index))
		}
	}
	return pointer{w.Emit(op, w.pointerType(space, t), operands...), t}
}

// index returns a signed integer as a size_t.
func (w *writer) index(v *ir.Value) spirv.ID {
	switch {
	case v.Op == ir.OpInt:
		return w.Int(w.size, v.Signed())
	case v.Type == ir.I1:
		return w.Emit(spirv.OpSelect, w.Type(w.size), w.Value(v), w.Int(w.size, -1), w.Int(w.size, 0))
	}
	return w.resize(spirv.OpSConvert, w.Value(v), v.Type, w.size)
}

// resize converts a number unless the types are equal, where SPIR-V forbids it.
func (w *writer) resize(op spirv.Op, id spirv.ID, from, to *ir.Type) spirv.ID {
	if from == to {
		return id
	}
	return w.Emit(op, w.Type(to), id)
}

func (w *writer) byteOffset(gep *ir.Value) spirv.ID {
	offset, terms := w.layout.GEPOffset(gep, nil)
	size, sum := w.Type(w.size), w.Int(w.size, offset)
	for _, term := range terms {
		sum = w.Emit(spirv.OpIAdd, size, sum, w.Emit(spirv.OpIMul, size, w.index(term.Index), w.Int(w.size, term.Stride)))
	}
	return sum
}

func (w *writer) access(v *ir.Value) spirv.ID {
	t := v.AccessType()
	if t.IsAggregate() && !w.isStorable(t) {
		w.Failf("SPIR-V cannot keep %.80s in memory as LLVM does", t)
	}
	flags, align := uint32(spirv.MemoryAccessAligned), w.alignment(v, t)
	if v.Flags&ir.Volatile != 0 {
		flags |= spirv.MemoryAccessVolatile
	}
	if v.Op == ir.OpLoad {
		return w.Emit(spirv.OpLoad, w.Type(t), w.pointerTo(t, v.Pointer()), flags, align)
	}
	w.Code.Add(spirv.OpStore, w.writable(t, v.Pointer()), w.plain(v.Operand(0)), flags, align)
	return 0
}

// writable is pointerTo for an address that is written through.
func (w *writer) writable(pointee *ir.Type, address *ir.Value) spirv.ID {
	if address.Type.AddrSpace == constantSpace {
		w.Failf("constant memory cannot be written")
	}
	return w.pointerTo(pointee, address)
}

var addressComparisons = [...]spirv.Op{
	spirv.OpIEqual, spirv.OpINotEqual,
	spirv.OpUGreaterThan, spirv.OpUGreaterThanEqual, spirv.OpULessThan, spirv.OpULessThanEqual,
	spirv.OpSGreaterThan, spirv.OpSGreaterThanEqual, spirv.OpSLessThan, spirv.OpSLessThanEqual,
}

// pointerOperation writes a cast or comparison of pointers.
func (w *writer) pointerOperation(v *ir.Value) spirv.ID {
	from := w.pointerOf(v.Operand(0))
	switch {
	case v.Op == ir.OpICmp:
		x := w.Emit(spirv.OpConvertPtrToU, w.Type(w.size), from.id)
		y := w.Emit(spirv.OpConvertPtrToU, w.Type(w.size), w.pointerOf(v.Operand(1)).id)
		return w.Emit(addressComparisons[v.Pred-ir.EQ], w.Type(v.Type), x, y)
	case v.Type == ir.I1:
		w.Failf("SPIR-V cannot convert a pointer to i1")
	case v.Type.IsInt():
		return w.Emit(spirv.OpConvertPtrToU, w.Type(v.Type), from.id)
	case !isAddress(v.Type):
		w.Failf("SPIR-V cannot convert an address to %s", v.Type)
	case w.storageClass(v.Type.AddrSpace) != w.storageClass(v.Operand(0).Type.AddrSpace):
		from.id = w.Emit(w.spaceCast(v), w.pointerType(v.Type.AddrSpace, from.pointee), from.id)
	}
	return w.keep(v, from)
}

// spaceCast returns the instruction for an addrspacecast between two storage classes.
func (w *writer) spaceCast(cast *ir.Value) spirv.Op {
	from, to := cast.Operand(0).Type.AddrSpace, cast.Type.AddrSpace
	isNamed := func(space int) bool {
		return space == privateSpace || space == localSpace || w.storageClass(space) == spirv.StorageClassCrossWorkgroup
	}
	switch {
	case to == genericSpace && isNamed(from):
		return spirv.OpPtrCastToGeneric
	case from == genericSpace && isNamed(to):
		return spirv.OpGenericCastToPtr
	case to == globalSpace && from >= deviceOnlySpace:
		return spirv.OpPtrCastToCrossWorkgroupINTEL
	case from == globalSpace && to >= deviceOnlySpace:
		return spirv.OpCrossWorkgroupCastToPtrINTEL
	}
	w.Failf("SPIR-V has no cast from address space %d to %d", from, to)
	return 0
}
