package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/format/dxil/operand"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// methods lists the intrinsics that take more than renaming, with their main operation. Textures have a table of their own.
var methods = [...]struct {
	id    intrinsic.ID
	code  dxil.Code
	lower func(*lowerer)
}{
	{intrinsic.LoadTypedBuffer, dxil.BufferLoad, (*lowerer).loadTyped},
	{intrinsic.StoreTypedBuffer, dxil.BufferStore, (*lowerer).storeTyped},
	{intrinsic.LoadRawBuffer, dxil.RawBufferLoad, (*lowerer).loadRaw},
	{intrinsic.StoreRawBuffer, dxil.RawBufferStore, (*lowerer).storeRaw},
	{intrinsic.LoadCBufferRow2, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{intrinsic.LoadCBufferRow4, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{intrinsic.LoadCBufferRow8, dxil.CBufferLoadLegacy, (*lowerer).loadRow},
	{intrinsic.AtomicBinOp, dxil.AtomicBinOp, (*lowerer).atomicBinary},
	{intrinsic.AtomicCompareExchange, dxil.AtomicCompareExchange, (*lowerer).atomicExchange},
	{intrinsic.Dimensions, dxil.GetDimensions, (*lowerer).getSize},
	{intrinsic.Dimensions2, dxil.GetDimensions, (*lowerer).getSize},
	{intrinsic.Dimensions3, dxil.GetDimensions, (*lowerer).getSize},
	{intrinsic.UpdateCounter, dxil.BufferUpdateCounter, (*lowerer).stepCounter},
	{intrinsic.NonUniformIndex, 0, func(l *lowerer) { l.finish(l.call.Operand(0)) }},
	{intrinsic.IsFPClass, dxil.IsNaN, (*lowerer).classifyFloat},
	{intrinsic.SamplePosition, dxil.Texture2DMSGetSamplePosition, (*lowerer).samplePosition},
	{intrinsic.IsHelperLane, dxil.IsHelperLane, (*lowerer).isHelperLane},
	{intrinsic.Break, 0, (*lowerer).alwaysBreak},
}

// alwaysBreak loads a constant that drivers know by its name, and fold only once they have found the loops.
func (l *lowerer) alwaysBreak() {
	m, t := l.m, l.m.ArrayOf(ir.I32, 1)
	if l.breakCondition == nil {
		l.breakCondition = m.NewGlobal(dxil.BreakCondition, t, 0)
		l.breakCondition.Linkage, l.breakCondition.ReadOnly = "internal", true
		l.breakCondition.SetInitializer(m.Zero(t))
	}
	pointer := l.b.GEP(t, &l.breakCondition.Value, m.I32(0), m.I32(0))
	pointer.Flags = ir.InBounds
	l.finish(l.b.Compare(ir.EQ, l.b.Load(ir.I32, pointer, 0), m.I32(0)))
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
	l.replace(func(i int, _ *ir.Type) *ir.Value {
		if i == lanes {
			return l.emit(dxil.CheckAccessFullyMapped, ir.I32, arg(operand.Status, l.field(result, dxil.StatusField)))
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
	h := l.handle(func(kind handle.Kind) bool { return kind.IsTyped() || kind == handle.TBuffer })
	scalar, lanes := l.loadedLanes()
	if h.resource.Type.Kind.IsTexture() {
		l.finishLoad(l.loadTexel(h, scalar, handle.TextureAccess{Coordinate: l.call.Operand(1)}), lanes)
		return
	}
	l.finishLoad(l.emit(dxil.BufferLoad, scalar, h.arg(), arg(operand.Index, l.call.Operand(1))), lanes)
}

func (l *lowerer) loadRaw() {
	h := l.handle(handle.Kind.HasElements)
	scalar, lanes := l.loadedLanes()
	index, offset := l.coordinates(h)
	atIndex, atOffset := arg(operand.Index, index), arg(operand.Offset, offset)
	if l.Model < 2 {
		l.finishLoad(l.emit(dxil.BufferLoad, scalar, h.arg(), atIndex, atOffset), lanes)
		return
	}
	mask, alignment := arg(operand.Mask, l.mask(lanes)), arg(operand.Alignment, l.alignment(h, scalar))
	l.finishLoad(l.emit(dxil.RawBufferLoad, scalar, h.arg(), atIndex, atOffset, mask, alignment), lanes)
}

func (l *lowerer) storeTyped() {
	l.storeTexel(l.writableHandle(handle.Kind.IsTyped), l.call.Operand(2), l.m.I32(0))
}

// storeTexel writes all four channels, as DXIL demands. Those that the format lacks repeat the first.
func (l *lowerer) storeTexel(h boundHandle, value, sample *ir.Value) {
	scalar, _ := l.lanesOf(value.Type)
	kind := h.resource.Type.Kind
	code, where := dxil.BufferStore, arg(operand.Index, l.call.Operand(1))
	if kind.IsTexture() {
		code, where = dxil.TextureStore, l.run(operand.Coordinates, l.call.Operand(1))
	}
	channels := l.scalars(value, make([]*ir.Value, 0, 4))
	for len(channels) < 4 {
		channels = append(channels, channels[0])
	}
	values, mask := arg(operand.Values, channels...), arg(operand.Mask, l.mask(4))
	if kind.IsMultisampled() {
		l.finish(l.emit(dxil.TextureStoreSample, scalar, h.arg(), where, values, mask, arg(operand.Sample, sample)))
		return
	}
	l.finish(l.emit(code, scalar, h.arg(), where, values, mask))
}

func (l *lowerer) storeRaw() {
	h, value := l.writableHandle(handle.Kind.HasElements), l.call.Operand(3)
	scalar, lanes := l.lanesOf(value.Type)
	index, offset := l.coordinates(h)
	atIndex, atOffset := arg(operand.Index, index), arg(operand.Offset, offset)
	var buffer [4]*ir.Value
	values, mask := arg(operand.Values, l.scalars(value, buffer[:0])...), arg(operand.Mask, l.mask(lanes))
	if l.Model < 2 {
		l.finish(l.emit(dxil.BufferStore, scalar, h.arg(), atIndex, atOffset, values, mask))
		return
	}
	alignment := arg(operand.Alignment, l.alignment(h, scalar))
	l.finish(l.emit(dxil.RawBufferStore, scalar, h.arg(), atIndex, atOffset, values, mask, alignment))
}

func (l *lowerer) loadRow() {
	h := l.handle(is(handle.CBuffer))
	if l.call.Type.Kind != ir.StructKind || len(l.call.Type.Fields) == 0 {
		ir.Failf(l.call, "%s gives a struct of scalars", l.call.Intrinsic())
	}
	row := l.emit(dxil.CBufferLoadLegacy, l.call.Type.Fields[0], h.arg(), arg(operand.Row, l.call.Operand(1)))
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(row, i) })
}

// atomicCoordinates are those of a texel, or the index and offset in a buffer.
func (l *lowerer) atomicCoordinates(h boundHandle) argument {
	if h.resource.Type.Kind.IsTexture() {
		return l.run(operand.Coordinates, l.call.Operand(1))
	}
	index, offset := l.coordinates(h)
	return arg(operand.Coordinates, index, offset)
}

func (l *lowerer) atomicBinary() {
	h := l.writableHandle(isView)
	mode, value := arg(operand.Mode, l.call.Operand(3)), arg(operand.Value, l.call.Operand(4))
	l.finish(l.emit(dxil.AtomicBinOp, l.call.Type, h.arg(), mode, l.atomicCoordinates(h), value))
}

func (l *lowerer) atomicExchange() {
	h := l.writableHandle(isView)
	expected, value := arg(operand.Expected, l.call.Operand(3)), arg(operand.Value, l.call.Operand(4))
	l.finish(l.emit(dxil.AtomicCompareExchange, l.call.Type, h.arg(), l.atomicCoordinates(h), expected, value))
}

func (l *lowerer) getSize() {
	h := l.handle(isView)
	sizes := l.emit(dxil.GetDimensions, nil, h.arg(), arg(operand.Level, l.levelOperand(h, nil)))
	l.replace(func(i int, _ *ir.Type) *ir.Value { return l.field(sizes, i) })
}

func (l *lowerer) stepCounter() {
	h, step := l.writableHandle(is(handle.StructuredBuffer)), l.call.Operand(1)
	if step.Op != ir.OpInt || step.Signed() != 1 && step.Signed() != -1 {
		ir.Failf(l.call, "the counter of %s can only step by a constant 1 or -1", h.resource)
	}
	l.finish(l.emit(dxil.BufferUpdateCounter, nil, h.arg(), arg(operand.Step, step)))
}

// classifyFloat lowers the four tests of llvm.is.fpclass that DXIL has.
func (l *lowerer) classifyFloat() {
	const nan, infinite, normal, finite = 0x3, 0x204, 0x108, 0x1F8
	value, classes := l.call.Operand(0), l.call.Operand(1)
	at := slices.Index([]uint64{nan, infinite, finite, normal}, classes.Bits)
	if classes.Op != ir.OpInt || at < 0 {
		ir.Failf(l.call, "DXIL has no test for these classes; run dxil-intrinsic-expansion first")
	}
	code := [...]dxil.Code{dxil.IsNaN, dxil.IsInf, dxil.IsFinite, dxil.IsNormal}[at]
	l.finish(l.emit(code, value.Type, arg(operand.X, value)))
}

// isHelperLane needs model 6.6 only where a stage has helpers.
func (l *lowerer) isHelperLane() {
	if l.stage.HasHelperLanes() || l.stage == shader.Library {
		l.finish(l.emit(dxil.IsHelperLane, ir.I1))
	} else {
		l.finish(l.m.Bool(false))
	}
}
