package ir

import "github.com/gpulower/gpulower/internal/diag"

// Builder inserts instructions at one place. Like LLVM's, it folds integer
// operations, lanes and members of constants, so a result may be no instruction.
type Builder struct {
	Module *Module
	block  *Block
	before *Value
	// Pos and the !dbg attachment go on every new instruction.
	Pos      diag.Pos
	location []Attachment
	// FastMath goes on new floating-point arithmetic.
	FastMath Flags
}

// Before builds in front of an instruction, with its source place and fast-math flags.
func Before(v *Value) *Builder {
	b := &Builder{Module: v.Block.Func.Module, block: v.Block, before: v}
	b.StandFor(v)
	return b
}

// After builds behind an instruction, or behind all phis if it is one.
func After(v *Value) *Builder {
	b := Before(v)
	b.before = v.next
	if v.Op == OpPhi {
		b.before = v.Block.FirstNonPhi()
	}
	return b
}

// AtStart builds in front of everything in a block.
func AtStart(block *Block) *Builder {
	return &Builder{Module: block.Func.Module, block: block, before: block.first, Pos: block.Pos}
}

// AtEnd builds at the end of a block, in front of its terminator if it has one.
// It takes the source position of the last instruction.
func AtEnd(block *Block) *Builder {
	return &Builder{Module: block.Func.Module, block: block, before: block.Terminator(), Pos: block.posBefore(nil)}
}

// StandFor gives later instructions the source place and fast-math flags of v.
func (b *Builder) StandFor(v *Value) {
	b.Pos, b.FastMath, b.location = v.Pos, v.Flags&Fast, nil
	for i := range v.Attached {
		if v.Attached[i].Kind == "dbg" {
			b.location = v.Attached[i : i+1 : i+1]
		}
	}
}

// Block returns the block being built in.
func (b *Builder) Block() *Block {
	if b.before != nil {
		return b.before.Block
	}
	return b.block
}

// Insert places an instruction that is in no block, such as a Clone.
func (b *Builder) Insert(v *Value) *Value {
	if v.Pos.Line == 0 {
		v.Pos = b.Pos
	}
	if v.Attached == nil {
		v.Attached = b.location
	}
	for b.before != nil && b.before.IsErased() {
		b.before = b.before.next
	}
	b.Block().Insert(v, b.before)
	return v
}

// Emit inserts an instruction exactly as given, without folding.
func (b *Builder) Emit(op Op, result *Type, operands ...*Value) *Value {
	return b.Insert(b.Module.NewInstruction(op, result, operands...))
}

// Named names v if it is an instruction, and returns it.
func Named(name string, v *Value) *Value {
	if v.IsInstruction() && v.Type != Void {
		v.Name = ShortName(name)
	}
	return v
}

// Binary applies integer or floating-point arithmetic.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	if x.Op == OpInt && y.Op == OpInt && x.Type.Bits <= 64 {
		if bits, ok := FoldInt(op, x.Type.Bits, x.Bits, y.Bits); ok {
			return b.Module.Int(x.Type, int64(bits))
		}
	}
	v := b.Emit(op, x.Type, x, y)
	if !op.IsIntBinary() {
		v.Flags = b.FastMath
	}
	return v
}

// Add sums integers, and skips a term that is zero.
func (b *Builder) Add(x, y *Value) *Value {
	switch {
	case x.IsZero():
		return y
	case y.IsZero():
		return x
	}
	return b.Binary(OpAdd, x, y)
}

// Scale multiplies an integer by a constant, and skips a factor of one.
func (b *Builder) Scale(x *Value, factor int64) *Value {
	if factor == 1 {
		return x
	}
	return b.Binary(OpMul, x, b.Module.Int(x.Type, factor))
}

// Compare makes an icmp or fcmp, as the predicate implies.
func (b *Builder) Compare(pred Predicate, x, y *Value) *Value {
	if x.Op == OpInt && y.Op == OpInt && x.Type.Bits <= 64 {
		return b.Module.Bool(CompareInts(pred, x.Type.Bits, x.Bits, y.Bits))
	}
	v := b.Emit(OpICmp, b.Module.WithScalar(x.Type, I1), x, y)
	v.Pred = pred
	if pred < EQ {
		v.Op, v.Flags = OpFCmp, b.FastMath
	}
	return v
}

// Cast converts x, or returns it if it has that type already.
func (b *Builder) Cast(op Op, x *Value, to *Type) *Value {
	switch {
	case x.Type == to:
		return x
	case x.Op == OpInt && x.Type.Bits <= 64 && to.Bits <= 64 && (op == OpTrunc || op == OpZExt):
		return b.Module.Int(to, int64(x.Bits))
	case x.Op == OpInt && x.Type.Bits <= 64 && op == OpSExt:
		return b.Module.Int(to, x.Signed())
	case x.Op == OpNull && op == OpPtrToInt:
		return b.Module.Zero(to)
	}
	return b.Emit(op, to, x)
}

// Resize truncates or extends an integer or a vector of integers.
func (b *Builder) Resize(x *Value, to *Type, signed bool) *Value {
	switch {
	case to.Scalar().Bits < x.Type.Scalar().Bits:
		return b.Cast(OpTrunc, x, to)
	case signed:
		return b.Cast(OpSExt, x, to)
	}
	return b.Cast(OpZExt, x, to)
}

// Select picks between two values.
func (b *Builder) Select(condition, ifTrue, ifFalse *Value) *Value {
	switch {
	case ifTrue == ifFalse || condition.Op == OpInt && condition.Bits != 0:
		return ifTrue
	case condition.Op == OpInt:
		return ifFalse
	}
	return b.Emit(OpSelect, ifTrue.Type, condition, ifTrue, ifFalse)
}

// Phi makes a phi without entries.
func (b *Builder) Phi(t *Type) *Value {
	phi := b.Emit(OpPhi, t)
	phi.operands = b.Module.useSlab.take(2)[:0]
	return phi
}

// Alloca makes a stack slot in address space 0.
func (b *Builder) Alloca(t *Type) *Value {
	v := b.Emit(OpAlloca, b.Module.PointerTo(t, 0))
	v.ElemType, v.Align = t, b.Module.Layout().Align(t)
	return v
}

// Load reads a t. An align of 0 takes the type's own.
func (b *Builder) Load(t *Type, pointer *Value, align int) *Value {
	return b.aligned(b.Emit(OpLoad, t, pointer), align)
}

// Store writes value. An align of 0 takes the type's own.
func (b *Builder) Store(value, pointer *Value, align int) *Value {
	return b.aligned(b.Emit(OpStore, Void, value, pointer), align)
}

func (b *Builder) aligned(access *Value, align int) *Value {
	access.Align = align
	if align == 0 {
		access.Align = b.Module.Layout().Align(access.AccessType())
	}
	return access
}

// Atomic changes memory as HLSL's Interlocked functions do, with no ordering, and returns the old value.
func (b *Builder) Atomic(operation RMW, pointer, operand *Value) *Value {
	v := b.aligned(b.Emit(OpAtomicRMW, operand.Type, pointer, operand), operand.Type.Bits/8)
	v.RMW, v.Ordering = operation, Monotonic
	return v
}

// GEP indexes pointer as an array of elem.
func (b *Builder) GEP(elem *Type, pointer *Value, indices ...*Value) *Value {
	var buffer [8]*Value
	operands := append(append(buffer[:0], pointer), indices...)
	v := b.Emit(OpGEP, b.Module.GEPType(elem, operands), operands...)
	v.ElemType = elem
	return v
}

// GEPType returns the type of a GEP on operands, or nil if they do not fit elem.
func (m *Module) GEPType(elem *Type, operands []*Value) *Type {
	shape := operands[0].Type
	for i, index := range operands[1:] {
		if index.Type.IsVector() {
			shape = index.Type
		}
		if i > 0 {
			elem = IndexedType(elem, index)
			if elem == nil {
				return nil
			}
		}
	}
	return m.WithScalar(shape, m.PointerTo(elem, operands[0].Type.Scalar().AddrSpace))
}

// IndexedType returns what one GEP index selects in t, or nil if it does not fit.
func IndexedType(t *Type, index *Value) *Type {
	switch t.Kind {
	case ArrayKind, VectorKind:
		return t.Elem
	case StructKind:
		if index.Op == OpAggregate {
			index = index.Operand(0)
		}
		if (index.Op == OpInt || index.Op == OpZero) && index.Bits < uint64(len(t.Fields)) {
			return t.Fields[index.Bits]
		}
	}
	return nil
}

// MemberType returns what a path of extractvalue selects in t, or nil if it does not fit.
func MemberType(t *Type, path []int) *Type {
	for _, i := range path {
		if !t.IsAggregate() || i < 0 || i >= t.NumMembers() {
			return nil
		}
		t = t.Member(i)
	}
	return t
}

// Extract returns lane, element or field i of a vector or aggregate.
func (b *Builder) Extract(from *Value, i int) *Value {
	if member := b.Module.Member(from, i); member != nil {
		return member
	}
	if from.Type.IsVector() {
		return b.Emit(OpExtractElement, from.Type.Elem, from, b.Module.I32(i))
	}
	v := b.Emit(OpExtractValue, from.Type.Member(i), from)
	v.SetIndices(i)
	return v
}

// InsertMember returns a vector or aggregate with lane, element or field i replaced.
func (b *Builder) InsertMember(into, member *Value, i int) *Value {
	if into.Type.IsVector() {
		return b.Emit(OpInsertElement, into.Type, into, member, b.Module.I32(i))
	}
	v := b.Emit(OpInsertValue, into.Type, into, member)
	v.SetIndices(i)
	return v
}

// Compose builds a vector or aggregate from all its members.
func (b *Builder) Compose(t *Type, members []*Value) *Value {
	literal := true
	for _, member := range members {
		literal = literal && member.IsLiteral()
	}
	if literal {
		return b.Module.Aggregate(t, members)
	}
	whole := b.Module.Poison(t)
	for i, member := range members {
		whole = b.InsertMember(whole, member, i)
	}
	return whole
}

// Call calls f with its calling convention.
func (b *Builder) Call(f *Function, args ...*Value) *Value {
	var buffer [12]*Value
	v := b.Emit(OpCall, f.Result(), append(append(buffer[:0], args...), &f.Value)...)
	v.ElemType = f.ElemType
	if convention := f.Attrs.Convention(); convention != "" {
		v.Attrs = &Attributes{CallingConv: convention}
	}
	return v
}

// Br jumps.
func (b *Builder) Br(to *Block) *Value { return b.Emit(OpBr, Void, &to.Value) }

// CondBr branches on an i1.
func (b *Builder) CondBr(condition *Value, ifTrue, ifFalse *Block) *Value {
	return b.Emit(OpBr, Void, condition, &ifTrue.Value, &ifFalse.Value)
}

// Ret returns the value, if one is given.
func (b *Builder) Ret(value ...*Value) *Value { return b.Emit(OpRet, Void, value...) }
