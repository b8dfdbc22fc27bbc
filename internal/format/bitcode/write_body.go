package bitcode

import (
	"math/bits"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

func (w *writer) writeBody(f *ir.Function) {
	w.m.Meter.Poll()
	w.enter(blockFunction)
	w.record(instDeclareBlocks, w.numberLocals(f))
	for b := f.Entry(); b != nil; b = b.NextBlock() {
		for v := b.First(); v != nil; v = v.Next() {
			w.emit(w.encodeInstruction(v, w.ops[:0]))
			if v.Type != ir.Void {
				w.nextID++
			}
		}
	}
	if len(w.metadata.kinds) > 0 {
		w.writeAttachments(f)
	}
	w.leave()
}

func (w *writer) numberLocals(f *ir.Function) (blocks uint64) {
	w.localIDs = slices.Grow(w.localIDs[:0], f.NumValues())[:f.NumValues()]
	w.blockIDs = slices.Grow(w.blockIDs[:0], f.NumBlocks())[:f.NumBlocks()]
	id := uint32(len(w.symbols) + len(w.constants))
	for _, param := range f.Params {
		w.localIDs[param.ID] = id
		id++
	}
	w.nextID = id
	for b := f.Entry(); b != nil; b = b.NextBlock() {
		w.blockIDs[b.ID] = uint32(blocks)
		blocks++
		for v := b.First(); v != nil; v = v.Next() {
			if v.Type != ir.Void {
				w.localIDs[v.ID] = id
				id++
			}
		}
	}
	return blocks
}

func (w *writer) valueID(v *ir.Value) uint32 {
	if v.IsConstant() {
		return w.constantIDs[v.ID] - 1
	}
	return w.localIDs[v.ID]
}

// relative counts back from the instruction being written, and wraps for a later value.
func (w *writer) relative(v *ir.Value) uint64 { return uint64(w.nextID - w.valueID(v)) }

// appendTyped adds a value, and its type if the reader has not met it yet.
func (w *writer) appendTyped(ops []uint64, v *ir.Value) []uint64 {
	id := w.valueID(v)
	if ops = append(ops, uint64(w.nextID-id)); id >= w.nextID {
		ops = append(ops, w.typeID(v.Type))
	}
	return ops
}

// appendOperands adds a range of operands, as appendTyped does.
func (w *writer) appendOperands(ops []uint64, v *ir.Value, first, end int) []uint64 {
	for i := first; i < end; i++ {
		ops = w.appendTyped(ops, v.Operand(i))
	}
	return ops
}

// appendPair adds the first two operands; the first implies the type of the second.
func (w *writer) appendPair(ops []uint64, v *ir.Value) []uint64 {
	return append(w.appendTyped(ops, v.Operand(0)), w.relative(v.Operand(1)))
}

func (w *writer) label(v *ir.Value, i int) uint64 { return uint64(w.blockIDs[v.Operand(i).ID]) }

// DXILFlags returns the flags that LLVM 3.7 has for an operation. Of the
// fast-math flags, reassoc, contract and afn exist only as parts of fast.
func DXILFlags(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl:
		return ir.NUW | ir.NSW
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return ir.Exact
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFCmp:
		return ir.NoNaNs | ir.NoInfs | ir.NoSignedZeros | ir.AllowReciprocal
	case ir.OpGEP:
		return ir.InBounds
	case ir.OpCall:
		return ir.Tail | ir.MustTail
	case ir.OpAlloca:
		return ir.InAlloca
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return ir.Volatile
	case ir.OpCmpXchg:
		return ir.Volatile | ir.Weak
	}
	return 0
}

func checkFlags(v *ir.Value) {
	allowed := DXILFlags(v.Op)
	if allowed&ir.NoNaNs != 0 && v.Flags == ir.Fast {
		return
	}
	if extra := v.Flags &^ allowed; extra != 0 {
		lacks(v, ir.FlagNames[bits.TrailingZeros32(uint32(extra))]+" on "+v.Op.String())
	}
}

func flagBit(v *ir.Value, which ir.Flags) uint64 { return bit(v.Flags&which != 0) }

// appendFlags ends the record of a binary operation or comparison.
func appendFlags(ops []uint64, v *ir.Value) []uint64 {
	if v.Flags == 0 {
		return ops
	}
	const oldBits = 5
	var word uint64
	meanings := flagBits(v.Op)
	for i, meaning := range meanings[:min(len(meanings), oldBits)] {
		word |= bit(v.Flags&meaning == meaning) << i
	}
	return append(ops, word)
}

func (w *writer) encodeInstruction(v *ir.Value, ops []uint64) (uint64, []uint64) {
	if v.Flags != 0 {
		checkFlags(v)
	}
	switch op := v.Op; {
	case op == ir.OpCall:
		return instCall, w.appendCall(ops, v)
	case op.IsBinary():
		return instBinary, appendFlags(append(w.appendPair(ops, v), binaryCode(op)), v)
	case op.IsCast():
		return instCast, append(w.appendTyped(ops, v.Operand(0)), w.typeID(v.Type), castCode(v))
	case op.IsTerminator():
		return w.encodeTerminator(v, ops)
	}
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		return instCompare, appendFlags(append(w.appendPair(ops, v), uint64(v.Pred)), v)
	case ir.OpSelect:
		return instSelect, w.appendTyped(append(w.appendTyped(ops, v.Operand(1)), w.relative(v.Operand(2))), v.Operand(0))
	case ir.OpPhi:
		ops = append(ops, w.typeID(v.Type))
		for i := range v.NumOperands() {
			ops = append(ops, rotate(int64(w.nextID)-int64(w.valueID(v.Operand(i)))), uint64(w.blockIDs[v.IncomingBlock(i).ID]))
		}
		return instPhi, ops
	case ir.OpExtractValue:
		return instExtractValue, appendPath(w.appendTyped(ops, v.Operand(0)), v)
	case ir.OpInsertValue:
		return instInsertValue, appendPath(w.appendOperands(ops, v, 0, 2), v)
	case ir.OpExtractElement:
		return instExtractElement, w.appendOperands(ops, v, 0, 2)
	case ir.OpInsertElement:
		return instInsertElement, w.appendTyped(w.appendPair(ops, v), v.Operand(2))
	case ir.OpShuffleVector:
		return instShuffle, w.appendTyped(w.appendPair(ops, v), v.Operand(2))
	case ir.OpVAArg:
		return instVAArg, append(ops, w.typeID(v.Operand(0).Type), w.relative(v.Operand(0)), w.typeID(v.Type))
	}
	return w.encodeMemory(v, ops)
}

func appendPath(ops []uint64, v *ir.Value) []uint64 {
	for _, index := range v.Indices() {
		ops = append(ops, uint64(index))
	}
	return ops
}

func (w *writer) appendCall(ops []uint64, v *ir.Value) []uint64 {
	if v.Bundles() != nil {
		lacks(v, "operand bundles")
	}
	var list uint64
	markers := callExplicitType | flagBit(v, ir.Tail|ir.MustTail)*callTail | flagBit(v, ir.MustTail)*callMustTail
	if v.Attrs != nil {
		list, markers = w.attrs.listIDs[v.Attrs], markers|conventionCode(v)<<1
	}
	ops = w.appendTyped(append(ops, list, markers, w.typeID(v.ElemType)), v.Callee())
	for i, param := range v.ElemType.Fields {
		if param == ir.MetadataType {
			ir.Failf(v, "a call with a metadata argument cannot be written as DXIL")
		}
		ops = append(ops, w.relative(v.Operand(i)))
	}
	return w.appendOperands(ops, v, len(v.ElemType.Fields), v.NumOperands()-1)
}

func (w *writer) encodeTerminator(v *ir.Value, ops []uint64) (uint64, []uint64) {
	switch {
	case v.Op == ir.OpUnreachable:
		return instUnreachable, ops
	case v.Op == ir.OpRet:
		return instRet, w.appendOperands(ops, v, 0, v.NumOperands())
	case v.Op == ir.OpBr && v.NumOperands() == 1:
		return instBr, append(ops, w.label(v, 0))
	case v.Op == ir.OpBr:
		return instBr, append(ops, w.label(v, 1), w.label(v, 2), w.relative(v.Operand(0)))
	}
	ops = append(ops, w.typeID(v.Operand(0).Type), w.relative(v.Operand(0)), w.label(v, 1))
	for i := 2; i < v.NumOperands(); i += 2 {
		ops = append(ops, w.constantID(v.Operand(i)), w.label(v, i+1))
	}
	return instSwitch, ops
}

func (w *writer) allocaCount(v *ir.Value) *ir.Value {
	if v.NumOperands() > 0 {
		return v.Operand(0)
	}
	return w.m.I32(1)
}

func (w *writer) encodeMemory(v *ir.Value, ops []uint64) (uint64, []uint64) {
	switch v.Op {
	case ir.OpGEP:
		return instGEP, w.appendOperands(append(ops, flagBit(v, ir.InBounds), w.typeID(v.ElemType)), v, 0, v.NumOperands())
	case ir.OpAlloca:
		if v.Type.AddrSpace != 0 {
			lacks(v, "alloca outside address space 0")
		}
		count, word := w.allocaCount(v), alignCode(v)|flagBit(v, ir.InAlloca)*allocaInAlloca|allocaExplicitType
		return instAlloca, append(ops, w.typeID(v.ElemType), w.typeID(count.Type), uint64(w.valueID(count)), word)
	case ir.OpLoad:
		ops = append(w.appendTyped(ops, v.Pointer()), w.typeID(v.Type), alignCode(v), flagBit(v, ir.Volatile))
		if v.Ordering == ir.NotAtomic {
			return instLoad, ops
		}
		return instAtomicLoad, appendOrdering(ops, v)
	case ir.OpStore:
		ops = append(w.appendTyped(w.appendTyped(ops, v.Pointer()), v.Operand(0)), alignCode(v), flagBit(v, ir.Volatile))
		if v.Ordering == ir.NotAtomic {
			return instStore, ops
		}
		return instAtomicStore, appendOrdering(ops, v)
	case ir.OpAtomicRMW:
		if v.RMW > ir.RMWUMin || !v.Type.IsInt() {
			lacks(v, "atomicrmw "+ir.RMWNames[v.RMW]+" of "+v.Type.String())
		}
		w.checkNaturalAlignment(v)
		return instRMWOld, appendOrdering(append(w.appendPair(ops, v), uint64(v.RMW), flagBit(v, ir.Volatile)), v)
	case ir.OpCmpXchg:
		w.checkNaturalAlignment(v)
		ops = append(w.appendOperands(ops, v, 0, 2), w.relative(v.Operand(2)), flagBit(v, ir.Volatile))
		return instCmpXchg, append(appendOrdering(ops, v), uint64(v.FailureOrdering), flagBit(v, ir.Weak))
	case ir.OpFence:
		return instFence, appendOrdering(ops, v)
	}
	lacks(v, v.Op.String())
	return 0, nil
}

// checkNaturalAlignment refuses an atomic whose record, having no alignment, would promise too much.
func (w *writer) checkNaturalAlignment(v *ir.Value) {
	if v.Align != 0 && v.Align < w.m.Layout().StoreSize(v.AccessType()) {
		lacks(v, "misaligned "+v.Op.String())
	}
}

func appendOrdering(ops []uint64, v *ir.Value) []uint64 {
	scope := v.SyncScope()
	if scope != "" && scope != "singlethread" {
		lacks(v, "sync scope "+scope)
	}
	return append(ops, uint64(v.Ordering), bit(scope == ""))
}
