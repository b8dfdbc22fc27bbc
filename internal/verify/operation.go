package verify

import (
	"github.com/gpulower/gpulower/internal/ir"
)

// operandRange gives the least and most operands of an operation; most is -1 for any number.
func operandRange(op ir.Op) (least, most int) {
	switch op {
	case ir.OpUnreachable, ir.OpFence:
		return 0, 0
	case ir.OpRet, ir.OpAlloca:
		return 0, 1
	case ir.OpPhi:
		return 0, -1
	case ir.OpBr, ir.OpSwitch, ir.OpCall, ir.OpGEP:
		return 1, -1
	case ir.OpICmp, ir.OpFCmp, ir.OpStore, ir.OpAtomicRMW, ir.OpExtractElement, ir.OpInsertValue:
		return 2, 2
	case ir.OpSelect, ir.OpCmpXchg, ir.OpInsertElement, ir.OpShuffleVector:
		return 3, 3
	}
	if op.IsBinary() {
		return 2, 2
	}
	return 1, 1
}

// want fails unless a part of an operation has the type that it should.
func want(op *ir.Value, part string, has, should *ir.Type) {
	if has != should {
		ir.Failf(op, "the %s of %s has type %s, but must have type %s", part, op.Op, has, should)
	}
}

// need fails unless an operation can take a type.
func need(ok bool, op *ir.Value, what string, has *ir.Type) {
	if !ok {
		ir.Failf(op, "%s needs %s, not %s", op.Op, what, has)
	}
}

// checkOperation checks the types of an instruction or constant expression.
func (v *verifier) checkOperation(op *ir.Value) {
	if least, most := operandRange(op.Op); op.NumOperands() < least || most >= 0 && op.NumOperands() > most {
		ir.Failf(op, "%s cannot have %d operands", op.Op, op.NumOperands())
	}
	switch {
	case op.Op.IsBinary(), op.Op == ir.OpFNeg, op.Op == ir.OpFreeze, op.Op == ir.OpPhi:
		checkUniform(op)
	case op.Op == ir.OpCall:
		v.checkCall(op)
	case op.Op.IsCast():
		if from := op.Operand(0).Type; !validCast(op.Op, from, op.Type) {
			ir.Failf(op, "%s cannot convert %s to %s", op.Op, from, op.Type)
		}
	case op.Op.IsTerminator():
		v.checkControl(op)
	case op.Op == ir.OpICmp, op.Op == ir.OpFCmp, op.Op == ir.OpSelect:
		v.checkChoice(op)
	case op.Op >= ir.OpAlloca && op.Op <= ir.OpFence:
		v.checkMemory(op)
	default:
		v.checkMembers(op)
	}
}

// checkUniform serves the operations whose operands and result have one type.
func checkUniform(op *ir.Value) {
	for i := range op.NumOperands() {
		want(op, "operand", op.Operand(i).Type, op.Type)
	}
	switch {
	case op.Op.IsIntBinary():
		need(op.Type.Scalar().IsInt(), op, "integers", op.Type)
	case op.Op == ir.OpPhi || op.Op == ir.OpFreeze:
		need(op.Type.Kind > ir.TokenKind && op.Type.Kind != ir.FunctionKind, op, "an ordinary value", op.Type)
	default:
		need(op.Type.Scalar().IsFloat(), op, "floating-point values", op.Type)
	}
}

func validCast(op ir.Op, fromType, toType *ir.Type) bool {
	from, to := fromType.Scalar(), toType.Scalar()
	if op == ir.OpBitCast && !from.IsPointer() {
		return from.Bits > 0 && from.Bits*fromType.Lanes() == to.Bits*toType.Lanes()
	}
	if fromType.Lanes() != toType.Lanes() || fromType.IsVector() != toType.IsVector() && op != ir.OpBitCast {
		return false
	}
	switch op {
	case ir.OpTrunc:
		return from.IsInt() && to.IsInt() && from.Bits > to.Bits
	case ir.OpZExt, ir.OpSExt:
		return from.IsInt() && to.IsInt() && from.Bits < to.Bits
	case ir.OpFPTrunc:
		return from.IsFloat() && to.IsFloat() && from.Bits > to.Bits
	case ir.OpFPExt:
		return from.IsFloat() && to.IsFloat() && from.Bits < to.Bits
	case ir.OpFPToUI, ir.OpFPToSI:
		return from.IsFloat() && to.IsInt()
	case ir.OpUIToFP, ir.OpSIToFP:
		return from.IsInt() && to.IsFloat()
	case ir.OpPtrToInt, ir.OpPtrToAddr:
		return from.IsPointer() && to.IsInt()
	case ir.OpIntToPtr:
		return from.IsInt() && to.IsPointer()
	}
	return from.IsPointer() && to.IsPointer() && (from.AddrSpace == to.AddrSpace) == (op == ir.OpBitCast)
}

func (v *verifier) checkChoice(op *ir.Value) {
	first := op.Operand(0).Type
	if op.Op == ir.OpSelect {
		if first != ir.I1 {
			want(op, "condition", first, v.m.WithScalar(op.Type, ir.I1))
		}
		want(op, "first value", op.Operand(1).Type, op.Type)
		want(op, "second value", op.Operand(2).Type, op.Type)
		need(op.Type.Kind > ir.TokenKind, op, "ordinary values", op.Type)
		return
	}
	want(op, "second operand", op.Operand(1).Type, first)
	want(op, "result", op.Type, v.m.WithScalar(first, ir.I1))
	if op.Op == ir.OpICmp {
		need(first.Scalar().IsInt() || first.Scalar().IsPointer(), op, "integers or pointers", first)
	} else {
		need(first.Scalar().IsFloat(), op, "floating-point values", first)
	}
	if op.Op == ir.OpICmp && (op.Pred < ir.EQ || op.Pred > ir.SLE) || op.Op == ir.OpFCmp && op.Pred > ir.TruePred {
		ir.Failf(op, "%s has the wrong kind of predicate", op.Op)
	}
}

func (v *verifier) checkControl(op *ir.Value) {
	switch {
	case op.Op == ir.OpRet && op.NumOperands() == 0:
		want(op, "value", ir.Void, v.f.Result())
	case op.Op == ir.OpRet:
		want(op, "value", op.Operand(0).Type, v.f.Result())
	case op.Op == ir.OpBr && op.NumOperands() == 3:
		want(op, "condition", op.Operand(0).Type, ir.I1)
	case op.Op == ir.OpSwitch:
		t := op.Operand(0).Type
		need(t.IsInt(), op, "an integer", t)
		seen := make(map[*ir.Value]bool, op.NumOperands()/2)
		for i := 2; i < op.NumOperands(); i += 2 {
			label := op.Operand(i)
			if want(op, "case", label.Type, t); label.Op != ir.OpInt || seen[label] {
				ir.Failf(op, "the cases of a switch must be different constants")
			}
			seen[label] = true
		}
	}
}

func (v *verifier) checkCall(call *ir.Value) {
	signature, callee := call.ElemType, call.Callee()
	if signature == nil || signature.Kind != ir.FunctionKind || call.NumArgs() < 0 {
		ir.Failf(call, "the call has no signature")
	}
	v.checkPointee(call, callee, signature)
	if callee.Op == ir.OpFunction && callee.ElemType != signature {
		if callee.AsFunction().Intrinsic != "" {
			ir.Failf(call, "%s", DescribeMistyped(call))
		}
		v.mistypedCalls = append(v.mistypedCalls, call)
	}
	want(call, "result", call.Type, signature.Elem)
	if n := call.NumArgs(); n < len(signature.Fields) || n > len(signature.Fields) && !signature.Variadic {
		ir.Failf(call, "the call passes %d arguments to a function of type %s", n, signature)
	}
	for i, param := range signature.Fields {
		want(call, "argument", call.Operand(i).Type, param)
	}
}

// DescribeMistyped says how a call disagrees with its callee.
func DescribeMistyped(call *ir.Value) string {
	callee := call.Callee()
	return "@" + callee.Name + " has type " + callee.ElemType.String() + ", but is called as " + call.ElemType.String()
}

// checkPointee checks a pointer through which op reaches a t.
func (v *verifier) checkPointee(op, pointer *ir.Value, t *ir.Type) {
	p := pointer.Type
	if op.Op == ir.OpGEP {
		p = p.Scalar()
	}
	need(p.IsPointer(), op, "a pointer", p)
	if v.m.TypedPointers && p.Elem != t || !v.m.TypedPointers && p.Elem != nil {
		want(op, "pointer", p, v.m.PointerTo(t, p.AddrSpace))
	}
}

func (v *verifier) checkMemory(op *ir.Value) {
	switch op.Op {
	case ir.OpAlloca:
		v.requireSized(op, op.ElemType)
		if v.checkPointee(op, op, op.ElemType); op.NumOperands() == 1 {
			need(op.Operand(0).Type.IsInt(), op, "an integer count", op.Operand(0).Type)
		}
	case ir.OpGEP:
		v.checkGEP(op)
	case ir.OpFence:
		if op.Ordering < ir.Acquire {
			ir.Failf(op, "a fence needs an ordering of acquire or stronger")
		}
	default:
		v.requireSized(op, op.AccessType())
		v.checkPointee(op, op.Pointer(), op.AccessType())
		if op.Ordering != ir.NotAtomic || op.Op > ir.OpGEP {
			v.checkAtomic(op)
		}
	}
}

func (v *verifier) checkGEP(gep *ir.Value) {
	v.checkPointee(gep, gep.Pointer(), gep.ElemType)
	v.requireSized(gep, gep.ElemType)
	for i, operand := range gep.Operands() {
		need(i == 0 || operand.Type.Scalar().IsInt(), gep, "integer indices", operand.Type)
		need(!operand.Type.IsVector() || operand.Type.Len == gep.Type.Len, gep, "vectors of one length", operand.Type)
	}
	var buffer [8]*ir.Value
	result := v.m.GEPType(gep.ElemType, gep.AppendOperands(buffer[:0]))
	if result == nil {
		ir.Failf(gep, "the indices of getelementptr do not fit %s", gep.ElemType)
	}
	want(gep, "result", gep.Type, result)
}

func (v *verifier) checkAtomic(op *ir.Value) {
	t := op.AccessType()
	need(t.Scalar().Bits >= 8 || t.Scalar().IsPointer(), op, "a number of at least 8 bits or a pointer to be atomic", t)
	forbidden := op.Ordering < ir.Monotonic
	switch op.Op {
	case ir.OpLoad:
		forbidden = op.Ordering == ir.Release || op.Ordering == ir.AcqRel
	case ir.OpStore:
		forbidden = op.Ordering == ir.Acquire || op.Ordering == ir.AcqRel
	case ir.OpCmpXchg:
		need(t.IsInt() || t.IsPointer(), op, "an integer or a pointer", t)
		want(op, "new value", op.Operand(2).Type, t)
		want(op, "result", op.Type, v.m.StructOf(t, ir.I1))
		forbidden = forbidden || op.FailureOrdering < ir.Monotonic || op.FailureOrdering == ir.Release || op.FailureOrdering == ir.AcqRel
	case ir.OpAtomicRMW:
		want(op, "value", op.Operand(1).Type, t)
		floating := ir.RMWNames[op.RMW][0] == 'f'
		if op.RMW != ir.RMWXchg && (floating && !t.Scalar().IsFloat() || !floating && !t.IsInt()) {
			ir.Failf(op, "atomicrmw %s cannot take %s", ir.RMWNames[op.RMW], t)
		}
	}
	if forbidden {
		ir.Failf(op, "%s cannot have this ordering", op.Op)
	}
}

func (v *verifier) checkMembers(op *ir.Value) {
	whole := op.Operand(0).Type
	switch op.Op {
	case ir.OpVAArg:
		need(whole.IsPointer(), op, "a pointer", whole)
	case ir.OpExtractValue, ir.OpInsertValue:
		member := ir.MemberType(whole, op.Indices())
		if member == nil || len(op.Indices()) == 0 {
			ir.Failf(op, "the indices of %s do not fit %s", op.Op, whole)
		}
		checkMember(op, member)
	case ir.OpExtractElement, ir.OpInsertElement:
		need(whole.IsVector(), op, "a vector", whole)
		index := op.Operand(op.NumOperands() - 1).Type
		need(index.IsInt(), op, "an integer index", index)
		checkMember(op, whole.Elem)
	case ir.OpShuffleVector:
		v.checkShuffle(op)
	default:
		ir.Failf(op, "%s is no instruction", op.Op)
	}
}

func checkMember(op *ir.Value, member *ir.Type) {
	if op.Op == ir.OpExtractValue || op.Op == ir.OpExtractElement {
		want(op, "result", op.Type, member)
		return
	}
	want(op, "inserted value", op.Operand(1).Type, member)
	want(op, "result", op.Type, op.Operand(0).Type)
}

func (v *verifier) checkShuffle(op *ir.Value) {
	source, mask := op.Operand(0).Type, op.Operand(2)
	need(source.IsVector(), op, "vectors", source)
	want(op, "second operand", op.Operand(1).Type, source)
	if !mask.Type.IsVector() || mask.Type.Elem != ir.I32 || !mask.IsLiteral() {
		ir.Failf(op, "the mask of shufflevector must be a constant vector of i32")
	}
	want(op, "result", op.Type, v.m.VectorOf(source.Elem, mask.Type.Len))
	for _, lane := range mask.Operands() {
		if !lane.IsUndefined() && lane.Bits >= 2*uint64(source.Len) {
			ir.Failf(op, "the mask of shufflevector names lane %d of %d", lane.Signed(), 2*source.Len)
		}
	}
}
