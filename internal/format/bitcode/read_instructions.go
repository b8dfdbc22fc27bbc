package bitcode

import "github.com/gpulower/gpulower/internal/ir"

// readInstruction makes the instruction of the current record. Go evaluates
// calls from left to right, so the take calls in one expression follow the record.
func (r *reader) readInstruction() *ir.Value {
	switch m := r.m; r.code {
	case instCall:
		return r.readCall()
	case instBinary:
		left := r.takeTyped()
		right := r.takeValue(left.Type)
		return r.withFlags(m.NewInstruction(r.binaryOp(r.take(), left.Type), left.Type, left, right))
	case instCast:
		from, to := r.takeTyped(), r.member(r.typeAt(r.take()))
		return r.withFlags(m.NewInstruction(entry(r, castOps[:], r.take(), "cast"), to, from))
	case instUnary:
		operand := r.takeTyped()
		return r.withFlags(m.NewInstruction(entry(r, []ir.Op{ir.OpFNeg}, r.take(), "unary operation"), operand.Type, operand))
	case instFreeze:
		operand := r.takeTyped()
		return m.NewInstruction(ir.OpFreeze, operand.Type, operand)
	case instCompare:
		left := r.takeTyped()
		return r.withFlags(r.withPredicate(m.NewInstruction(ir.OpICmp, m.WithScalar(left.Type, ir.I1), left, r.takeValue(left.Type))))
	case instSelect:
		ifTrue := r.takeTyped()
		ifFalse := r.takeValue(ifTrue.Type)
		return r.withFlags(m.NewInstruction(ir.OpSelect, ifTrue.Type, r.takeTyped(), ifTrue, ifFalse))
	case instPhi:
		return r.readPhi()
	case instExtractElement, instInsertElement, instShuffle:
		return r.readVectorOp()
	case instExtractValue, instInsertValue:
		return r.readMemberOp()
	case instRet, instBr, instSwitch, instUnreachable:
		return r.readTerminator()
	case instGEP:
		return r.readGEP()
	case instAlloca:
		return r.readAlloca()
	case instLoad, instAtomicLoad, instStore, instAtomicStore:
		return r.readAccess()
	case instRMW, instRMWOld:
		return r.readRMW()
	case instCmpXchg:
		return r.readCmpXchg()
	case instFence:
		return r.withOrdering(m.NewInstruction(ir.OpFence, ir.Void))
	case instVAArg:
		list := r.takeValue(r.typeAt(r.take()))
		return m.NewInstruction(ir.OpVAArg, r.member(r.typeAt(r.take())), list)
	}
	if name := at(refusedInstructions[:], r.code); name != "" {
		r.failf("%s is not supported: shaders have no exceptions or computed jumps", name)
	}
	r.failf("instruction record %d is not supported", r.code)
	return nil
}

func decodeFlags(v *ir.Value, bits uint64) (flags ir.Flags) {
	if bits == 0 {
		return 0
	}
	for i, flag := range flagBits(v.Op) {
		if bits>>i&1 != 0 {
			flags |= flag
		}
	}
	if flags&ir.InBounds != 0 {
		flags &^= ir.NUSW // implied, and so not spelled
	}
	return flags
}

// withFlags reads the flags, which end a record if there are any.
func (r *reader) withFlags(v *ir.Value) *ir.Value {
	v.Flags = decodeFlags(v, r.optional(0))
	return v
}

func (r *reader) takeFlag(v *ir.Value, flag ir.Flags) {
	if r.take() != 0 {
		v.Flags |= flag
	}
}

func (r *reader) binaryOp(code uint64, t *ir.Type) ir.Op {
	op := at(intOps[:], code)
	if t.Scalar().IsFloat() {
		op = at(floatOps[:], code)
	}
	if op == ir.OpInvalid {
		r.failf("there is no binary operation %d on %s", code, t)
	}
	return op
}

// withPredicate reads the condition of a comparison, which also tells fcmp from icmp.
func (r *reader) withPredicate(v *ir.Value) *ir.Value {
	code := r.take()
	if v.Pred = ir.Predicate(code); code <= uint64(ir.TruePred) {
		v.Op = ir.OpFCmp
	} else if code < uint64(ir.EQ) || code > uint64(ir.SLE) {
		r.failf("there is no comparison %d", code)
	}
	return v
}

func (r *reader) vector(v *ir.Value) *ir.Value {
	if !v.Type.IsVector() {
		r.failf("expected a vector, found %s", v.Type)
	}
	return v
}

func (r *reader) pointer(v *ir.Value) *ir.Value {
	if !v.Type.Scalar().IsPointer() {
		r.failf("expected a pointer, found %s", v.Type)
	}
	return v
}

func (r *reader) shuffleType(first, mask *ir.Value) *ir.Type {
	return r.m.VectorOf(r.vector(first).Type.Elem, r.vector(mask).Type.Len)
}

func (r *reader) readVectorOp() *ir.Value {
	vector := r.vector(r.takeTyped())
	switch t := vector.Type; r.code {
	case instExtractElement:
		return r.m.NewInstruction(ir.OpExtractElement, t.Elem, vector, r.takeTyped())
	case instInsertElement:
		return r.m.NewInstruction(ir.OpInsertElement, t, vector, r.takeValue(t.Elem), r.takeTyped())
	}
	second, mask := r.takeValue(vector.Type), r.takeTyped()
	return r.m.NewInstruction(ir.OpShuffleVector, r.shuffleType(vector, mask), vector, second, mask)
}

func (r *reader) readMemberOp() *ir.Value {
	var v, inserted *ir.Value
	whole := r.takeTyped()
	if r.code == instInsertValue {
		inserted = r.takeTyped()
	}
	path := make([]int, 0, 4)
	for _, index := range r.ops {
		path = append(path, int(index))
	}
	switch member := ir.MemberType(whole.Type, path); {
	case member == nil || len(path) == 0:
		r.failf("%s has no member %v", whole.Type, r.ops)
	case inserted == nil:
		v = r.m.NewInstruction(ir.OpExtractValue, member, whole)
	default:
		v = r.m.NewInstruction(ir.OpInsertValue, whole.Type, whole, r.ofType(inserted, member))
	}
	v.SetIndices(path...)
	return v
}

func (r *reader) readPhi() *ir.Value {
	phi := r.m.NewInstruction(ir.OpPhi, r.member(r.typeAt(r.take())))
	for r.meter.Expand(len(r.ops) / 4); len(r.ops) > 1; {
		id := uint64(int64(len(r.values)) - unrotate(r.take()))
		phi.AddIncoming(r.valueOfType(id, phi.Type), r.blockAt(r.take()))
	}
	return r.withFlags(phi)
}

func (r *reader) readTerminator() *ir.Value {
	switch m := r.m; {
	case r.code == instUnreachable:
		return m.NewInstruction(ir.OpUnreachable, ir.Void)
	case r.code == instRet && len(r.ops) == 0:
		return m.NewInstruction(ir.OpRet, ir.Void)
	case r.code == instRet:
		return m.NewInstruction(ir.OpRet, ir.Void, r.takeTyped())
	case r.code == instBr && len(r.ops) == 1:
		return m.NewInstruction(ir.OpBr, ir.Void, r.takeLabel())
	case r.code == instBr:
		ifTrue, ifFalse := r.takeLabel(), r.takeLabel()
		return m.NewInstruction(ir.OpBr, ir.Void, r.takeValue(ir.I1), ifTrue, ifFalse)
	}
	t := r.member(r.typeAt(r.take()))
	operands := append(r.operands[:0], r.takeValue(t), r.takeLabel())
	for len(r.ops) > 0 {
		operands = append(operands, r.ofType(r.valueAt(r.take()), t), r.takeLabel())
	}
	return r.newWide(ir.OpSwitch, ir.Void, operands)
}

// newWide makes an instruction of any number of operands, whose list it keeps for reuse.
func (r *reader) newWide(op ir.Op, result *ir.Type, operands []*ir.Value) *ir.Value {
	r.operands = operands
	r.meter.Expand(len(operands) / 8)
	return r.m.NewInstruction(op, result, operands...)
}

func (r *reader) readCall() *ir.Value {
	list, markers := r.take(), r.take()
	var fastMath uint64
	var signature *ir.Type
	if markers&callFastMath != 0 {
		fastMath = r.take()
	}
	if markers&callExplicitType != 0 {
		signature = r.typeAt(r.take())
	}
	callee := r.pointer(r.takeTyped())
	if signature == nil {
		signature = r.pointee(callee.Type)
	}
	if signature.Kind != ir.FunctionKind {
		r.failf("a call has the type %s", signature)
	}
	operands := r.operands[:0]
	for _, param := range signature.Fields {
		operands = append(operands, r.takeValue(param))
	}
	for signature.Variadic && len(r.ops) > 0 {
		operands = append(operands, r.takeTyped())
	}
	b := &r.body
	v := r.newWide(ir.OpCall, signature.Elem, append(append(operands, b.bundled...), callee))
	if b.bundles != nil {
		v.SetBundles(b.bundles)
		b.bundles, b.bundled = nil, nil
	}
	v.ElemType, v.Attrs, v.Flags = signature, r.attributes(list, markers>>1&1023, signature), decodeFlags(v, fastMath)
	switch {
	case markers&callMustTail != 0:
		v.Flags |= ir.MustTail
	case markers&callNoTail != 0:
		v.Flags |= ir.NoTail
	case markers&callTail != 0:
		v.Flags |= ir.Tail
	}
	return v
}

func (r *reader) gepType(elem *ir.Type, operands []*ir.Value) *ir.Type {
	r.pointer(operands[0])
	t := r.m.GEPType(r.member(elem), operands)
	if t == nil {
		r.failf("the indices of a getelementptr do not fit %s", elem)
	}
	return t
}

func (r *reader) readGEP() *ir.Value {
	flags, elem := r.take(), r.typeAt(r.take())
	operands := append(r.operands[:0], r.takeTyped())
	for len(r.ops) > 0 {
		operands = append(operands, r.takeTyped())
	}
	v := r.newWide(ir.OpGEP, r.gepType(elem, operands), operands)
	v.ElemType, v.Flags = elem, decodeFlags(v, flags)
	return v
}

func (r *reader) readAlloca() *ir.Value {
	elem, count, word, space := r.typeAt(r.op(0)), r.valueOfType(r.op(2), r.typeAt(r.op(1))), r.op(3), r.allocaSpace
	if word&allocaExplicitType == 0 {
		elem = r.pointee(elem)
	}
	if len(r.ops) > 4 {
		space = r.addressSpace(r.op(4))
	}
	v := r.m.NewInstruction(ir.OpAlloca, r.m.PointerTo(r.member(elem), space))
	if count != r.m.I32(1) {
		v.AddOperand(count)
	}
	v.ElemType, v.Align = elem, r.alignment(word&31|word>>8&7<<5)
	if word&allocaInAlloca != 0 {
		v.Flags |= ir.InAlloca
	}
	if word&allocaSwiftError != 0 {
		v.Flags |= ir.SwiftError
	}
	return v
}

func (r *reader) readAccess() *ir.Value {
	var v *ir.Value
	if pointer := r.pointer(r.takeTyped()); r.code == instLoad || r.code == instAtomicLoad {
		v = r.m.NewInstruction(ir.OpLoad, r.member(r.typeAt(r.take())), pointer)
	} else {
		v = r.m.NewInstruction(ir.OpStore, ir.Void, r.takeTyped(), pointer)
	}
	v.Align = r.alignment(r.take())
	r.takeFlag(v, ir.Volatile)
	if r.code == instAtomicLoad || r.code == instAtomicStore {
		r.withOrdering(v)
	}
	return v
}

func (r *reader) takeOrdering() ir.Ordering {
	code := r.take()
	if code == uint64(ir.NotAtomic) || code > uint64(ir.SeqCst) {
		r.failf("there is no atomic ordering %d", code)
	}
	return ir.Ordering(code)
}

func (r *reader) withOrdering(v *ir.Value) *ir.Value {
	v.Ordering = r.takeOrdering()
	if scope := entry(r, r.syncScopes, r.take(), "sync scope"); scope != "" {
		v.SetSyncScope(scope)
	}
	return v
}

func (r *reader) readRMW() *ir.Value {
	var value *ir.Value
	pointer := r.pointer(r.takeTyped())
	if r.code == instRMWOld {
		value = r.takeValue(r.pointee(pointer.Type))
	} else {
		value = r.takeTyped()
	}
	v := r.m.NewInstruction(ir.OpAtomicRMW, value.Type, pointer, value)
	v.RMW = ir.RMW(r.bounded(r.take(), uint64(len(ir.RMWNames)-1), "an atomicrmw operation"))
	r.takeFlag(v, ir.Volatile)
	r.withOrdering(v)
	v.Align = r.alignment(r.optional(0))
	return v
}

func (r *reader) readCmpXchg() *ir.Value {
	pointer, expected := r.pointer(r.takeTyped()), r.takeTyped()
	v := r.m.NewInstruction(ir.OpCmpXchg, r.m.StructOf(expected.Type, ir.I1), pointer, expected, r.takeValue(expected.Type))
	r.takeFlag(v, ir.Volatile)
	r.withOrdering(v)
	v.FailureOrdering = r.takeOrdering()
	r.takeFlag(v, ir.Weak)
	v.Align = r.alignment(r.optional(0))
	return v
}
