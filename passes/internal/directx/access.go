package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
)

// methods lists the intrinsics that take more than renaming, with their main operation.
var methods = [...]struct {
	name      string
	arguments int
	code      dxil.Code
	lower     func(*lowerer)
}{
	{"llvm.dx.resource.load.typedbuffer", 2, dxil.BufferLoad, (*lowerer).loadTyped},
	{"llvm.dx.resource.store.typedbuffer", 3, dxil.BufferStore, (*lowerer).storeTyped},
	{"llvm.dx.resource.load.rawbuffer", 3, dxil.RawBufferLoad, (*lowerer).loadRaw},
	{"llvm.dx.resource.store.rawbuffer", 4, dxil.RawBufferStore, (*lowerer).storeRaw},
	{"llvm.dx.resource.load.cbufferrow.2", 2, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{"llvm.dx.resource.load.cbufferrow.4", 2, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{"llvm.dx.resource.load.cbufferrow.8", 2, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{"llvm.dx.resource.atomic.binop", 5, dxil.AtomicBinOp, (*lowerer).atomicBinary},
	{"llvm.dx.resource.atomic.compare.exchange", 5, dxil.AtomicCompareExchange, (*lowerer).atomicExchange},
	{"llvm.dx.resource.getdimensions.x", 1, dxil.GetDimensions, (*lowerer).getWidth},
	{updateCounter, 2, dxil.BufferUpdateCounter, (*lowerer).stepCounter},
	{nonUniformIndex, 1, 0, func(l *lowerer) { l.finish(l.call.Operand(0)) }},
	{"llvm.is.fpclass", 2, dxil.IsNaN, (*lowerer).classifyFloat},
}

// coordinates returns the index and offset of an access. Only structured buffers have an offset.
func (l *lowerer) coordinates(h boundHandle) (index, offset *ir.Value) {
	index, offset = l.call.Operand(1), l.call.Operand(2)
	switch {
	case index.Type != ir.I32 || offset.Type != ir.I32:
		ir.Failf(l.call, "the index and offset of %s must be i32", l.call.Intrinsic())
	case h.resource.Type.Kind == handle.StructuredBuffer && offset.IsUndefined():
		return index, l.m.I32(0)
	case h.resource.Type.Kind == handle.StructuredBuffer:
		return index, offset
	case h.resource.Type.Kind == handle.RawBuffer && !offset.IsUndefined():
		index = l.b.Add(index, offset)
	}
	return index, l.m.Undef(ir.I32)
}

// lanesOf checks that t is what one buffer operation can move.
func (l *lowerer) lanesOf(t *ir.Type) (scalar *ir.Type, lanes int) {
	if t.IsAggregate() || t.Lanes() > 4 {
		ir.Failf(l.call, "a buffer operation moves at most four scalars, not %s", t)
	}
	return t.Scalar(), t.Lanes()
}

// loadedLanes reads the type {value, status} of a load.
func (l *lowerer) loadedLanes() (scalar *ir.Type, lanes int) {
	if fields := l.call.Type.Fields; len(fields) != 2 || fields[1] != ir.I1 {
		ir.Failf(l.call, "%s gives a value and an i1", l.call.Intrinsic())
	}
	return l.lanesOf(l.call.Type.Fields[0])
}

func (l *lowerer) finishLoad(result *ir.Value, lanes int) {
	const statusField = 4
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if i == lanes {
			return l.emit(dxil.CheckAccessFullyMapped, ir.I32, l.field(result, statusField))
		}
		return l.field(result, i)
	})
}

func (l *lowerer) mask(lanes int) *ir.Value { return l.m.Int(ir.I8, 1<<lanes-1) }

// alignment is what an access can promise: a byte address is only ever a multiple of four.
func (l *lowerer) alignment(h boundHandle, scalar *ir.Type) *ir.Value {
	if h.resource.Type.Kind == handle.RawBuffer {
		return l.m.I32(min(scalar.Bits/8, 4))
	}
	return l.m.I32(scalar.Bits / 8)
}

func (l *lowerer) loadTyped() {
	h := l.handle(handle.TypedBuffer)
	scalar, lanes := l.loadedLanes()
	l.finishLoad(l.emit(dxil.BufferLoad, scalar, h.value, l.call.Operand(1), l.m.Undef(ir.I32)), lanes)
}

func (l *lowerer) loadRaw() {
	h := l.handle(handle.RawBuffer, handle.StructuredBuffer)
	scalar, lanes := l.loadedLanes()
	index, offset := l.coordinates(h)
	if l.Model < 2 {
		l.finishLoad(l.emit(dxil.BufferLoad, scalar, h.value, index, offset), lanes)
		return
	}
	l.finishLoad(l.emit(dxil.RawBufferLoad, scalar, h.value, index, offset, l.mask(lanes), l.alignment(h, scalar)), lanes)
}

// storeTyped writes all four channels, as DXIL demands. Those that the format lacks repeat the first.
func (l *lowerer) storeTyped() {
	h, value := l.writableHandle(handle.TypedBuffer), l.call.Operand(2)
	scalar, lanes := l.lanesOf(value.Type)
	var buffer [9]*ir.Value
	operands := l.scalars(value, append(buffer[:0], h.value, l.call.Operand(1), l.m.Undef(ir.I32)))
	for range 4 - lanes {
		operands = append(operands, operands[3])
	}
	l.finish(l.emit(dxil.BufferStore, scalar, append(operands, l.mask(4))...))
}

func (l *lowerer) storeRaw() {
	h, value := l.writableHandle(handle.RawBuffer, handle.StructuredBuffer), l.call.Operand(3)
	scalar, lanes := l.lanesOf(value.Type)
	index, offset := l.coordinates(h)
	var buffer [9]*ir.Value
	operands := l.scalars(value, append(buffer[:0], h.value, index, offset))
	for range 4 - lanes {
		operands = append(operands, l.m.Undef(scalar))
	}
	if operands = append(operands, l.mask(lanes)); l.Model < 2 {
		l.finish(l.emit(dxil.BufferStore, scalar, operands...))
		return
	}
	l.finish(l.emit(dxil.RawBufferStore, scalar, append(operands, l.alignment(h, scalar))...))
}

func (l *lowerer) loadRow() {
	h := l.handle(handle.CBuffer)
	if l.call.Type.Kind != ir.StructKind || len(l.call.Type.Fields) == 0 {
		ir.Failf(l.call, "%s gives a struct of scalars", l.call.Intrinsic())
	}
	row := l.emit(dxil.CBufferLoadLegacy, l.call.Type.Fields[0], h.value, l.call.Operand(1))
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(row, i) })
}

func (l *lowerer) atomicBinary() {
	h := l.writableHandle(handle.TypedBuffer, handle.RawBuffer, handle.StructuredBuffer)
	index, offset := l.coordinates(h)
	l.finish(l.emit(dxil.AtomicBinOp, l.call.Type, h.value, l.call.Operand(3), index, offset, l.m.Undef(ir.I32), l.call.Operand(4)))
}

func (l *lowerer) atomicExchange() {
	h := l.writableHandle(handle.TypedBuffer, handle.RawBuffer, handle.StructuredBuffer)
	index, offset := l.coordinates(h)
	l.finish(l.emit(dxil.AtomicCompareExchange, l.call.Type, h.value, index, offset, l.m.Undef(ir.I32), l.call.Operand(3), l.call.Operand(4)))
}

func (l *lowerer) getWidth() {
	h := l.handle(handle.TypedBuffer, handle.RawBuffer, handle.StructuredBuffer)
	l.finish(l.field(l.emit(dxil.GetDimensions, nil, h.value, l.m.Undef(ir.I32)), 0))
}

func (l *lowerer) stepCounter() {
	h, step := l.writableHandle(handle.StructuredBuffer), l.call.Operand(1)
	if step.Op != ir.OpInt || step.Signed() != 1 && step.Signed() != -1 {
		ir.Failf(l.call, "the counter of %s can only step by a constant 1 or -1", h.resource)
	}
	l.finish(l.emit(dxil.BufferUpdateCounter, nil, h.value, step))
}

// classifyFloat lowers the four tests of llvm.is.fpclass that DXIL has.
func (l *lowerer) classifyFloat() {
	const nan, infinite, normal, finite = 0x3, 0x204, 0x108, 0x1F8
	value, classes := l.call.Operand(0), l.call.Operand(1)
	at := slices.Index([]uint64{nan, infinite, finite, normal}, classes.Bits)
	if classes.Op != ir.OpInt || at < 0 {
		ir.Failf(l.call, "DXIL has no test for these classes; run dxil-intrinsic-expansion first")
	}
	l.finish(l.emit([...]dxil.Code{dxil.IsNaN, dxil.IsInf, dxil.IsFinite, dxil.IsNormal}[at], value.Type, value))
}
