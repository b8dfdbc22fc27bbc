package spirv

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// direct holds the operations that are one instruction on the same operands.
var direct = [ir.NumOps]Op{
	ir.OpAdd: OpIAdd, ir.OpSub: OpISub, ir.OpMul: OpIMul, ir.OpUDiv: OpUDiv, ir.OpSDiv: OpSDiv, ir.OpURem: OpUMod, ir.OpSRem: OpSRem,
	ir.OpShl: OpShiftLeftLogical, ir.OpLShr: OpShiftRightLogical, ir.OpAShr: OpShiftRightArithmetic,
	ir.OpAnd: OpBitwiseAnd, ir.OpOr: OpBitwiseOr, ir.OpXor: OpBitwiseXor,
	ir.OpFAdd: OpFAdd, ir.OpFSub: OpFSub, ir.OpFMul: OpFMul, ir.OpFDiv: OpFDiv, ir.OpFRem: OpFRem, ir.OpFNeg: OpFNegate,
	ir.OpTrunc: OpUConvert, ir.OpZExt: OpUConvert, ir.OpSExt: OpSConvert, ir.OpFPTrunc: OpFConvert, ir.OpFPExt: OpFConvert,
	ir.OpFPToUI: OpConvertFToU, ir.OpFPToSI: OpConvertFToS, ir.OpUIToFP: OpConvertUToF, ir.OpSIToFP: OpConvertSToF,
	ir.OpBitCast: OpBitcast,
}

var comparisons = [...]Op{
	ir.OEQ: OpFOrdEqual, ir.OGT: OpFOrdGreaterThan, ir.OGE: OpFOrdGreaterThanEqual,
	ir.OLT: OpFOrdLessThan, ir.OLE: OpFOrdLessThanEqual, ir.ONE: OpFOrdNotEqual,
	ir.UEQ: OpFUnordEqual, ir.FUGT: OpFUnordGreaterThan, ir.FUGE: OpFUnordGreaterThanEqual,
	ir.FULT: OpFUnordLessThan, ir.FULE: OpFUnordLessThanEqual, ir.UNE: OpFUnordNotEqual,
	ir.EQ: OpIEqual, ir.NE: OpINotEqual,
	ir.UGT: OpUGreaterThan, ir.UGE: OpUGreaterThanEqual, ir.ULT: OpULessThan, ir.ULE: OpULessThanEqual,
	ir.SGT: OpSGreaterThan, ir.SGE: OpSGreaterThanEqual, ir.SLT: OpSLessThan, ir.SLE: OpSLessThanEqual,
}

// Instruction writes arithmetic, a comparison, a cast of numbers, an operation on
// a composite, a phi or a terminator, and returns its result.
func (w *Writer) Instruction(v *ir.Value) ID {
	switch v.Op {
	case ir.OpRet, ir.OpBr, ir.OpSwitch, ir.OpUnreachable:
		w.terminator(v)
		return 0
	case ir.OpPhi:
		return w.phi(v)
	case ir.OpICmp, ir.OpFCmp:
		return w.compare(v)
	case ir.OpSelect:
		return w.Select(v.Type, v.Operand(0).Type, w.Operand(v, 0), w.Operand(v, 1), w.Operand(v, 2))
	case ir.OpFreeze:
		if v.Operand(0).IsUndefined() {
			return w.Value(w.Module.Zero(v.Type))
		}
		return w.Operand(v, 0)
	case ir.OpExtractElement, ir.OpInsertElement:
		return w.lane(v)
	case ir.OpExtractValue, ir.OpInsertValue:
		return w.member(v)
	case ir.OpShuffleVector:
		return w.shuffle(v)
	}
	op := direct[v.Op]
	switch {
	case op == 0:
		w.Failf("%s cannot be written as SPIR-V", v.Op)
	case v.Op == ir.OpBitCast && w.Type(v.Type) == w.Type(v.Operand(0).Type):
		return w.Operand(v, 0)
	case v.Type.Scalar() == ir.I1 || v.Operand(0).Type.Scalar() == ir.I1:
		return w.boolean(v)
	case v.NumOperands() == 1:
		return w.Emit(op, w.Type(v.Type), w.Operand(v, 0))
	}
	return w.Emit(op, w.Type(v.Type), w.Operand(v, 0), w.Operand(v, 1))
}

// boolean writes an operation from or to i1, which SPIR-V does not count as a number.
func (w *Writer) boolean(v *ir.Value) ID {
	typ, x, from := w.Type(v.Type), w.Operand(v, 0), v.Operand(0).Type
	switch v.Op {
	case ir.OpAnd, ir.OpMul:
		return w.Emit(OpLogicalAnd, typ, x, w.Operand(v, 1))
	case ir.OpOr:
		return w.Emit(OpLogicalOr, typ, x, w.Operand(v, 1))
	case ir.OpXor, ir.OpAdd, ir.OpSub:
		if v.Operand(1) == w.Module.Int(v.Type, 1) {
			return w.Emit(OpLogicalNot, typ, x)
		}
		return w.Emit(OpLogicalNotEqual, typ, x, w.Operand(v, 1))
	case ir.OpUDiv, ir.OpSDiv, ir.OpShl, ir.OpLShr, ir.OpAShr:
		// The only defined divisor is 1, and the only defined shift is 0.
		return x
	case ir.OpURem, ir.OpSRem:
		return w.Int(v.Type, 0)
	case ir.OpZExt:
		return w.Emit(OpSelect, typ, x, w.Int(v.Type, 1), w.Int(v.Type, 0))
	case ir.OpSExt:
		return w.Emit(OpSelect, typ, x, w.Int(v.Type, -1), w.Int(v.Type, 0))
	case ir.OpUIToFP:
		return w.Emit(OpSelect, typ, x, w.Float(v.Type, 1), w.Float(v.Type, 0))
	case ir.OpSIToFP:
		return w.Emit(OpSelect, typ, x, w.Float(v.Type, -1), w.Float(v.Type, 0))
	case ir.OpTrunc:
		return w.Emit(OpINotEqual, typ, w.Emit(OpBitwiseAnd, w.Type(from), x, w.Int(from, 1)), w.Int(from, 0))
	case ir.OpFPToUI:
		return w.Emit(OpFOrdGreaterThanEqual, typ, x, w.Float(from, 1))
	case ir.OpFPToSI:
		return w.Emit(OpFOrdLessThanEqual, typ, x, w.Float(from, -1))
	}
	w.Failf("SPIR-V cannot reinterpret %s as %s", from, v.Type)
	return 0
}

func (w *Writer) compare(v *ir.Value) ID {
	typ, x, y := w.Type(v.Type), w.Operand(v, 0), w.Operand(v, 1)
	switch {
	case v.Pred == ir.FalsePred:
		return w.Int(v.Type, 0)
	case v.Pred == ir.TruePred:
		return w.Int(v.Type, 1)
	case v.Pred == ir.ORD || v.Pred == ir.UNO:
		unordered := w.Emit(OpLogicalOr, typ, w.Emit(OpIsNan, typ, x), w.Emit(OpIsNan, typ, y))
		if v.Pred == ir.UNO {
			return unordered
		}
		return w.Emit(OpLogicalNot, typ, unordered)
	case v.Operand(0).Type.Scalar() != ir.I1:
		return w.Emit(comparisons[v.Pred], typ, x, y)
	}
	// As a signed number, true is less than false.
	switch v.Pred {
	case ir.EQ:
		return w.Emit(OpLogicalEqual, typ, x, y)
	case ir.NE:
		return w.Emit(OpLogicalNotEqual, typ, x, y)
	case ir.UGT, ir.SLT:
		return w.Emit(OpLogicalAnd, typ, x, w.Emit(OpLogicalNot, typ, y))
	case ir.ULT, ir.SGT:
		return w.Emit(OpLogicalAnd, typ, w.Emit(OpLogicalNot, typ, x), y)
	case ir.UGE, ir.SLE:
		return w.Emit(OpLogicalOr, typ, x, w.Emit(OpLogicalNot, typ, y))
	}
	return w.Emit(OpLogicalOr, typ, w.Emit(OpLogicalNot, typ, x), y)
}

// Select picks between two values of type t. Before SPIR-V 1.4 a vector needs
// a condition for each lane, and an aggregate goes member by member.
func (w *Writer) Select(t, conditionType *ir.Type, condition, ifTrue, ifFalse ID) ID {
	switch {
	case w.Version >= V14:
	case t.IsVector() && !conditionType.IsVector():
		condition = w.Splat(w.Module.WithScalar(t, ir.I1), condition)
	case t.IsAggregate() && t.NumMembers() == 0:
		return ifTrue
	case t.IsAggregate():
		w.Module.Meter.Expand(t.NumMembers())
		members := make([]ID, t.NumMembers())
		for i := range members {
			member := t.Member(i)
			members[i] = w.Select(member, ir.I1, condition, w.Extract(member, ifTrue, i), w.Extract(member, ifFalse, i))
		}
		return w.Construct(t, members...)
	}
	return w.Emit(OpSelect, w.Type(t), condition, ifTrue, ifFalse)
}

// Splat returns a scalar in each lane of t, which may be a scalar itself.
func (w *Writer) Splat(t *ir.Type, scalar ID) ID {
	if t.Lanes() == 1 {
		return scalar
	}
	return w.Construct(t, slices.Repeat([]ID{scalar}, t.Len)...)
}

// Construct builds a composite from all its members. The OpenCL drivers that
// read only older versions crash on an OpCompositeConstruct of run-time values.
func (w *Writer) Construct(t *ir.Type, members ...ID) ID {
	if w.Version >= V14 || w.ConstructsVectors && t.IsVector() {
		return w.Emit(OpCompositeConstruct, w.Type(t), members...)
	}
	whole := w.Value(w.Module.Undef(t))
	for i, member := range members {
		whole = w.Emit(OpCompositeInsert, w.Type(t), member, whole, uint32(i))
	}
	return whole
}

// Extract returns member i of a composite, which has the type member.
func (w *Writer) Extract(member *ir.Type, composite ID, i int) ID {
	return w.Emit(OpCompositeExtract, w.Type(member), composite, uint32(i))
}

// builtFrom returns the constant that a short chain of inserts at constant indices starts from, or nil if v ends no such chain.
func builtFrom(v *ir.Value) *ir.Value {
	const longest = 16
	for steps := 0; steps < longest && v.Op == ir.OpInsertElement; steps++ {
		if index := v.Operand(2); !v.IsInstruction() || index.Op != ir.OpInt || index.Bits >= uint64(v.Type.Len) {
			return nil
		}
		if v = v.Operand(0); v.IsLiteral() {
			return v
		}
	}
	return nil
}

// construct writes a chain of inserts as one instruction, at its end.
func (w *Writer) construct(v, start *ir.Value) ID {
	if user := v.SoleUser(); user != nil && user.Op == ir.OpInsertElement && builtFrom(user) != nil {
		return 0
	}
	typ, lanes := w.Type(v.Type), make([]ID, v.Type.Len)
	for ; v != start; v = v.Operand(0) {
		if lane := &lanes[v.Operand(2).Bits]; *lane == 0 {
			*lane = w.Operand(v, 1)
		}
	}
	for i := range lanes {
		if lanes[i] == 0 {
			lanes[i] = w.Value(w.Module.Member(start, i))
		}
	}
	return w.Emit(OpCompositeConstruct, typ, lanes...)
}

func (w *Writer) lane(v *ir.Value) ID {
	if start := builtFrom(v); start != nil && w.ConstructsVectors {
		return w.construct(v, start)
	}
	typ, vector, index := w.Type(v.Type), w.Operand(v, 0), v.Operand(v.NumOperands()-1)
	switch {
	case index.IsUndefined() || index.Op == ir.OpInt && index.Bits >= uint64(v.Operand(0).Type.Len):
		return w.Value(w.Module.Poison(v.Type))
	case index.Op == ir.OpInt && v.Op == ir.OpExtractElement:
		return w.Emit(OpCompositeExtract, typ, vector, uint32(index.Bits))
	case index.Op == ir.OpInt:
		return w.Emit(OpCompositeInsert, typ, w.Operand(v, 1), vector, uint32(index.Bits))
	}
	at := w.Value(index)
	if index.Type == ir.I1 {
		at = w.Emit(OpSelect, w.Type(ir.I32), at, w.Uint(1), w.Uint(0))
	}
	if v.Op == ir.OpExtractElement {
		return w.Emit(OpVectorExtractDynamic, typ, vector, at)
	}
	return w.Emit(OpVectorInsertDynamic, typ, vector, w.Operand(v, 1), at)
}

func (w *Writer) member(v *ir.Value) ID {
	var buffer [8]uint32
	op, operands := OpCompositeExtract, buffer[:0]
	if v.Op == ir.OpInsertValue {
		op, operands = OpCompositeInsert, append(operands, w.Operand(v, 1))
	}
	operands = append(operands, w.Operand(v, 0))
	for _, i := range v.Indices() {
		operands = append(operands, uint32(i))
	}
	return w.Emit(op, w.Type(v.Type), operands...)
}

func (w *Writer) shuffle(v *ir.Value) ID {
	var buffer [18]uint32
	typ, operands := w.Type(v.Type), append(buffer[:0], w.Operand(v, 0), w.Operand(v, 1))
	for i := range v.Type.Len {
		// An undefined lane takes lane 0: some drivers mishandle the marker for it.
		operands = append(operands, uint32(w.Module.Member(v.Operand(2), i).Bits))
	}
	return w.Emit(OpVectorShuffle, typ, operands...)
}
