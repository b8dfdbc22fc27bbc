package raise

import (
	"math/bits"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// raiseResourceCall handles the operations on a handle, and reports whether the call is one.
func (r *raiser) raiseResourceCall() bool {
	switch r.op.Code {
	case dxil.CBufferLoadLegacy:
		r.loadRow()
	case dxil.CBufferLoad:
		value := r.Load(r.storedType(), r.GEP(ir.I8, r.cbufferStart(), r.arg(operand.Offset)), 0)
		r.finish(r.convert(value, r.overload, false))
	case dxil.BufferLoad, dxil.RawBufferLoad:
		h := r.handleOf(isBuffer)
		if h.Type.Kind.HasElements() {
			r.loadElements(h)
		} else {
			r.loadTexel(h, r.arg(operand.Index))
		}
	case dxil.BufferStore, dxil.RawBufferStore:
		h := r.handleOf(isBuffer)
		if h.Type.Kind.HasElements() {
			r.storeElements(h)
		} else {
			r.storeTexel(h, r.arg(operand.Index))
		}
	case dxil.AtomicBinOp:
		rmw := dxil.AtomicOps[r.constant(operand.Mode, len(dxil.AtomicOps))]
		r.finish(r.Atomic(rmw, r.atomicPointer(), r.arg(operand.Value)))
	case dxil.AtomicCompareExchange:
		r.finish(r.compareExchange(r.atomicPointer(), r.arg(operand.Expected), r.arg(operand.Value)))
	case dxil.BufferUpdateCounter:
		counter := r.counter(r.handleOf(handle.Kind.HasElements))
		r.finish(r.intrinsic(intrinsic.UpdateCounter, ir.I32, counter, r.arg(operand.Step)))
	case dxil.CheckAccessFullyMapped:
		status := r.arg(operand.Status)
		r.finish(r.Compare(ir.NE, status, r.m.Zero(status.Type)))
	case dxil.GetDimensions:
		r.dimensions()
	default:
		return r.raiseTextureCall()
	}
	return true
}

func (r *raiser) compareExchange(pointer, expected, value *ir.Value) *ir.Value {
	exchange := r.Emit(ir.OpCmpXchg, r.m.StructOf(value.Type, ir.I1), pointer, expected, value)
	exchange.Ordering, exchange.FailureOrdering, exchange.Align = ir.Monotonic, ir.Monotonic, value.Type.Bits/8
	return r.Extract(exchange, 0)
}

func isBuffer(kind handle.Kind) bool {
	return kind.HasElements() || kind == handle.TypedBuffer || kind == handle.TBuffer
}

// storedType is the type in which a buffer holds the overload. A value of minimum precision takes a word.
func (r *raiser) storedType() *ir.Type {
	if r.overload.Bits < 16 {
		r.refuseOverload()
	}
	if r.overload == ir.I16 && !r.shader.Native16 {
		return ir.I32
	}
	return r.overload
}

// cbufferStart returns the address of a cbuffer, which is an array of rows.
func (r *raiser) cbufferStart() *ir.Value {
	return r.rowsOf(r.handleOf(func(kind handle.Kind) bool { return kind == handle.CBuffer }))
}

func (r *raiser) rowsOf(h boundHandle) *ir.Value {
	const mostRows = 4096
	rows := r.m.ArrayOf(r.rowType(h), min(max((h.Size+handle.RowBytes-1)/handle.RowBytes, 1), mostRows))
	return r.intrinsic(intrinsic.GetBasePointer, r.m.OpaquePointer(shader.UniformSpace), r.view(h, r.m.StructOf(rows)))
}

// rowType is words, unless only floats are read: an integer might not survive the way through a float.
func (r *raiser) rowType(h boundHandle) *ir.Type {
	if h.holdsIntegers {
		return r.m.VectorOf(ir.I32, 4)
	}
	return r.m.VectorOf(ir.Float, 4)
}

func (r *raiser) loadRow() {
	start, t := r.cbufferStart(), r.storedType()
	block := start.Operand(0).Type.Fields[0]
	row := r.Load(r.rowType(r.handle(operand.Handle)), r.GEP(block, start, r.m.I32(0), r.m.I32(0), r.arg(operand.Row)), 0)
	if t.Bits == 32 {
		row = r.Cast(ir.OpBitCast, row, r.m.VectorOf(t, 4))
	}
	r.finishFields(func(i int) *ir.Value {
		switch {
		case i >= 8*handle.RowBytes/t.Bits:
			return nil
		case t.Bits == 64:
			return r.Cast(ir.OpBitCast, r.compose(r.Extract(row, 2*i), r.Extract(row, 2*i+1)), t)
		case t.Bits == 16:
			return r.Cast(ir.OpBitCast, r.Cast(ir.OpTrunc, r.Binary(ir.OpLShr, r.Extract(row, i/2), r.m.I32(i%2*16)), ir.I16), t)
		}
		return r.convert(r.Extract(row, i), r.overload, false)
	})
}

// cellIndex counts cells of the given size from the start of a buffer, to an offset in an element.
func (r *raiser) cellIndex(h boundHandle, index, offset *ir.Value, size int) *ir.Value {
	if index.IsUndefined() {
		index = r.m.I32(0)
	}
	if h.Type.Kind == handle.RawBuffer {
		return r.inCells(index, size)
	}
	if offset.IsUndefined() {
		offset = r.m.I32(0)
	}
	index = logical.ClampIndex(r.Builder, index, h.Size)
	if h.Size%size != 0 {
		return r.inCells(r.Add(r.Scale(index, int64(h.Size)), offset), size)
	}
	return r.Add(r.Scale(index, int64(h.Size/size)), r.inCells(offset, size))
}

func (r *raiser) inCells(bytes *ir.Value, size int) *ir.Value {
	return r.Binary(ir.OpLShr, bytes, r.m.I32(bits.TrailingZeros(uint(size))))
}

// cells returns a function that addresses the cells of an access in turn. 16-bit data
// has a view of its own, and 64-bit data goes as words, as it need not be aligned.
func (r *raiser) cells(h boundHandle, laneMask int) (cell *ir.Type, pointer func(i int) *ir.Value) {
	cell = ir.I32
	if r.storedType().Bits == 16 {
		cell = r.storedType()
	}
	index := r.arg(operand.Index)
	if h.Type.Kind == handle.RawBuffer && (laneMask > 1 || r.storedType().Bits == 64) {
		index = logical.ClampOffset(r.Builder, index)
	}
	view, first := r.view(h, cell), r.cellIndex(h, index, r.arg(operand.Offset), cell.Bits/8)
	return cell, func(i int) *ir.Value { return logical.GetPointer(r.Builder, view, r.offsetIndex(first, i)) }
}

// offsetIndex adds to an index, and joins the constant with one that is there.
func (r *raiser) offsetIndex(index *ir.Value, n int) *ir.Value {
	if n != 0 && index.Op == ir.OpAdd && index.Operand(1).Op == ir.OpInt {
		return r.Add(index.Operand(0), r.m.I32(int(index.Operand(1).Bits)+n))
	}
	return r.Add(index, r.m.I32(n))
}

// bufferStatus says that the memory is mapped, since Vulkan cannot ask that of a storage buffer.
func (r *raiser) bufferStatus(h boundHandle) *ir.Value {
	if !r.Accepts(pass.Residency) {
		r.Warnf(r.call, "CheckAccessFullyMapped is true for such a buffer after conversion, so %s must be fully mapped", h.resource)
	}
	return r.m.I32(1)
}

func (r *raiser) loadElements(h boundHandle) {
	t := r.storedType()
	cell, pointer := r.cells(h, int(r.usedFields())&(1<<dxil.StatusField-1))
	r.finishFields(func(i int) *ir.Value {
		switch {
		case i >= dxil.StatusField:
			return r.bufferStatus(h)
		case t.Bits == 64:
			return r.Cast(ir.OpBitCast, r.compose(r.Load(cell, pointer(2*i), 0), r.Load(cell, pointer(2*i+1), 0)), t)
		}
		return r.convert(r.Cast(ir.OpBitCast, r.Load(cell, pointer(i), 0), t), r.overload, false)
	})
}

func (r *raiser) storeElements(h boundHandle) {
	t, mask := r.storedType(), r.constant(operand.Mask, 16)
	cell, pointer := r.cells(h, mask)
	for i := range 4 {
		if mask>>i&1 == 0 {
			continue
		}
		value := r.argAt(operand.Values, i)
		signed := value.Type == ir.I16 && t == ir.I32 && r.storesSigned(h, r.arg(operand.Offset), value)
		value = r.convert(value, t, signed)
		if t.Bits == 64 {
			words := r.Cast(ir.OpBitCast, value, r.m.VectorOf(ir.I32, 2))
			r.Store(r.Extract(words, 0), pointer(2*i), 0)
			r.Store(r.Extract(words, 1), pointer(2*i+1), 0)
		} else {
			r.Store(generic.Reinterpret(r.Builder, value, cell), pointer(i), 0)
		}
	}
	r.call.Erase()
}

// atomicPointer addresses the integer that an atomic operation changes. In a buffer, its coordinates are an index and an offset.
func (r *raiser) atomicPointer() *ir.Value {
	h := r.handleOf(func(kind handle.Kind) bool { return kind.HasElements() || kind.IsTyped() && !kind.IsCube() })
	if r.overload != ir.I32 && r.overload != ir.I64 {
		r.refuseOverload()
	}
	if h.Type.Kind.HasElements() {
		index, offset := r.argAt(operand.Coordinates, 0), r.argAt(operand.Coordinates, 1)
		return logical.GetPointer(r.Builder, r.view(h, r.overload), r.cellIndex(h, index, offset, r.overload.Bits/8))
	}
	return logical.GetPointer(r.Builder, r.typedView(h), r.coordinates(h))
}

func (r *raiser) dimensions() {
	h := r.handleOf(func(kind handle.Kind) bool { return isBuffer(kind) || kind.IsTexture() })
	if !h.Type.Kind.HasElements() {
		r.textureDimensions(h)
		return
	}
	zero := r.m.I32(0)
	r.finishWith(r.countElements(h), zero, zero, zero)
}

// countElements counts the bytes of a ByteAddressBuffer.
func (r *raiser) countElements(h boundHandle) *ir.Value {
	cell, unit := ir.I32, 1
	if h.Type.Kind == handle.StructuredBuffer {
		unit = max(h.Size, 1)
		if unit%4 != 0 {
			cell = ir.I16
		}
	}
	bytes := r.Scale(r.intrinsic(intrinsic.Dimensions, ir.I32, r.view(h, cell)), int64(cell.Bits/8))
	return r.Binary(ir.OpUDiv, bytes, r.m.I32(unit))
}
