package bitcode

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

func (w *writer) constantID(v *ir.Value) uint64 { return uint64(w.constantIDs[v.ID] - 1) }

// isPacked reports whether an aggregate is written as plain numbers. In LLVM 3.7 halves are not.
func isPacked(v *ir.Value) bool {
	if v.Op != ir.OpAggregate {
		return false
	}
	switch v.Type.Elem {
	case ir.I8, ir.I16, ir.I32, ir.I64, ir.Float, ir.Double:
		for _, member := range v.Operands() {
			if member.Op != ir.OpInt && member.Op != ir.OpFloat {
				return false
			}
		}
		return true
	}
	return false
}

// numberConstant numbers v after its operands. user takes the blame for what cannot be written.
func (w *writer) numberConstant(v, user *ir.Value) {
	if int(v.ID) >= len(w.constantIDs) { // the count of an alloca may be new
		w.constantIDs = append(w.constantIDs, make([]uint32, int(v.ID)+1-len(w.constantIDs))...)
	}
	if w.constantIDs[v.ID] != 0 {
		return
	}
	switch {
	case v.Op == ir.OpFunction || v.Op == ir.OpGlobal:
		ir.Failf(user, "@%s is used, but is not in the module", v.Name)
	case v.Op >= ir.OpInt && v.Op <= ir.OpAggregate && v.Op != ir.OpPoison:
	case v.Op != ir.OpGEP && !v.Op.IsBinary() && !v.Op.IsCast():
		lacks(user, v.Op.String()+" constant")
	}
	w.numberType(v.Type, user)
	if !isPacked(v) {
		for _, operand := range v.Operands() {
			w.numberConstant(operand, user)
		}
	}
	w.constants = append(w.constants, v)
	w.constantIDs[v.ID] = uint32(len(w.symbols) + len(w.constants))
}

func (w *writer) writeConstants() {
	if w.constants == nil {
		return
	}
	w.enter(blockConstants)
	var current *ir.Type
	for _, v := range w.constants {
		if v.Type != current {
			current = v.Type
			w.record(constSetType, w.typeID(current))
		}
		checkFlags(v)
		w.emit(w.encodeConstant(v, w.ops[:0]))
	}
	w.leave()
}

func (w *writer) encodeConstant(v *ir.Value, ops []uint64) (uint64, []uint64) {
	switch {
	case v.IsZero():
		return constNull, ops
	case v.Op == ir.OpUndef:
		return constUndef, ops
	case v.Words() != nil:
		return encodeWide(v, ops)
	case v.Op == ir.OpInt:
		return constInt, append(ops, rotate(v.Signed()))
	case v.Op == ir.OpFloat:
		return constFloat, append(ops, v.Bits)
	case v.Op == ir.OpString && v.Bytes() == "":
		return constNull, ops
	case v.Op == ir.OpString:
		return constString, appendText(ops, v.Bytes())
	case isPacked(v):
		for _, member := range v.Operands() {
			ops = append(ops, member.Bits)
		}
		return constData, ops
	case v.Op == ir.OpAggregate:
		return constAggregate, w.appendConstants(ops, v, false)
	case v.Op.IsBinary():
		return constBinary, appendFlags(w.appendConstants(append(ops, binaryCode(v.Op)), v, false), v)
	case v.Op.IsCast():
		return constCast, w.appendConstants(append(ops, castCode(v)), v, true)
	}
	ops = w.appendConstants(append(ops, w.typeID(v.ElemType)), v, true)
	if v.Flags != 0 {
		return constInBoundsGEP, ops
	}
	return constGEPOld, ops
}

func (w *writer) appendConstants(ops []uint64, v *ir.Value, typed bool) []uint64 {
	for _, operand := range v.Operands() {
		if typed {
			ops = append(ops, w.typeID(operand.Type))
		}
		ops = append(ops, w.constantID(operand))
	}
	return ops
}

func encodeWide(v *ir.Value, ops []uint64) (uint64, []uint64) {
	switch words := v.Words(); {
	case v.Type == ir.FP80:
		return constFloat, append(ops, words[1]<<48|words[0]>>16, words[0]&0xFFFF)
	case v.Op == ir.OpFloat:
		return constFloat, append(ops, words...)
	}
	for _, word := range v.Words() {
		ops = append(ops, rotate(int64(word)))
	}
	return constWideInt, ops
}

func binaryCode(op ir.Op) uint64 {
	if op.IsIntBinary() {
		return uint64(slices.Index(intOps[:], op))
	}
	return uint64(slices.Index(floatOps[:], op))
}

func castCode(v *ir.Value) uint64 {
	if v.Op == ir.OpPtrToAddr {
		lacks(v, v.Op.String())
	}
	return uint64(slices.Index(castOps[:], v.Op))
}
