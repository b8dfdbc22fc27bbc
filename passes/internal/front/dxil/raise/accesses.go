package raise

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// surveyDeclared notes what each handle stands for, and the uses that decide a resource's type.
func (r *raiser) surveyDeclared(calls []operation) {
	f := r.entry.Function
	r.forgetHandles()
	byRecord, nonUniform := r.byRecord, handle.NonUniformValues(f)
	for _, o := range calls {
		call := o.call
		id := call.IntrinsicID()
		switch {
		case handle.IsByID(call):
			record, index := shader.ResourceOf(call, call), handle.Index(call)
			if byRecord[record] == nil {
				byRecord[record] = r.declaredResource(record, call)
			}
			isDivergent := nonUniform != nil && index.IsInstruction() && nonUniform[index.ID]
			r.bound[call.ID] = boundHandle{byRecord[record], index, isDivergent}
		case id == intrinsic.AtomicBinOp || id == intrinsic.AtomicCompareExchange:
			r.declaredHandle(call, 0).atomicBits = call.Type.Bits
			r.declaredHandle(call, 0).noteMoved(call.Type)
		case id == intrinsic.LoadRawBuffer:
			r.declaredHandle(call, 0).noteMoved(call.Type.Member(0))
		case id == intrinsic.StoreRawBuffer:
			r.declaredHandle(call, 0).noteMoved(call.Operand(3).Type)
		case id == intrinsic.Dimensions:
			r.declaredHandle(call, 0).noteMoved(ir.I32)
		case id == intrinsic.GetBasePointer:
			h := r.declaredHandle(call, 0)
			h.holdsIntegers = h.holdsIntegers || loadsIntegers(call)
		}
	}
}

func loadsIntegers(pointer *ir.Value) bool {
	for work := pointer.Users(); len(work) > 0; work = work[1:] {
		if work[0].Op == ir.OpGEP {
			work = append(work, work[0].Users()...)
		} else if work[0].Type.Scalar() != ir.Float {
			return true
		}
	}
	return false
}

func (r *raiser) declaredResource(record *shader.Resource, h *ir.Value) *resource {
	res := &resource{Resource: *dxil.DeclaredResource(record, h), record: record, inHeap: record.Role == shader.Heap}
	// A handle counts from the start of its array, and not from register 0.
	res.First = 0
	if res.inHeap {
		res.record = nil
	}
	format := record.Stated.Format
	if format != "" && format != "unknown" {
		record.Format = logical.FormatFromGLSL(format)
		if record.Format == "" {
			ir.Failf(h, "[[vk::image_format]] gives %s the unknown format %q", record.Name, format)
		}
	}
	if res.Type.Kind.IsTyped() && res.Type.Elem.Scalar().Bits == 64 {
		res.Lanes *= 2
		res.Type.Elem = r.m.VectorOf(ir.I32, res.Lanes)
	}
	return res
}

// declaredHandle returns what an operand of a call stands for.
func (r *raiser) declaredHandle(call *ir.Value, operand int) boundHandle {
	v := call.Operand(operand)
	shader.ResourceOf(call, v)
	h := r.bound[v.ID]
	h.register = handle.Index(v)
	return h
}

// raiseAccess handles an intrinsic whose first operand is a handle.
func (r *raiser) raiseAccess() {
	call, h := r.call, r.declaredHandle(r.call, 0)
	x := func(i int) *ir.Value { return call.Operand(i) }
	kind := h.Type.Kind
	id := call.IntrinsicID()
	switch {
	case id == intrinsic.GetBasePointer && kind == handle.CBuffer:
		moveToSpace(call, r.blockStart(h))
	case id == intrinsic.LoadRawBuffer && kind.HasElements():
		loaded := r.loadCells(h, x(1), x(2), call.Type.Fields[0])
		r.finishLoad(loaded, func() *ir.Value { return r.Cast(ir.OpTrunc, r.bufferStatus(h), ir.I1) })
	case id == intrinsic.StoreRawBuffer && kind.HasElements():
		r.storeCells(h, x(1), x(2), x(3))
	case id == intrinsic.LoadTypedBuffer && !kind.HasElements():
		t := r.widen(call.Type.Fields[0])
		texel := r.Load(r.movedTexel(h, t), logical.GetPointer(r.Builder, r.typedView(h), x(1)), 0)
		r.finishLoad(r.fromChannels(h, texel, t), func() *ir.Value { return r.isResident(texel) })
	case id == intrinsic.StoreTypedBuffer && kind.IsTyped():
		r.Store(r.toChannels(h, x(2)), logical.GetPointer(r.Builder, r.typedView(h), x(1)), 0)
		call.Erase()
	case id == intrinsic.AtomicBinOp || id == intrinsic.AtomicCompareExchange:
		r.finish(r.declaredAtomic(h))
	case id == intrinsic.UpdateCounter:
		r.finish(r.intrinsic(id, ir.I32, r.counter(h), x(1)))
	case id == intrinsic.Dimensions && kind.HasElements():
		r.finish(r.countElements(h))
	case id == intrinsic.Dimensions:
		r.finish(r.intrinsic(id, ir.I32, r.typedView(h)))
	case id == intrinsic.SamplePosition && kind.IsMultisampled():
		sizes := r.sizesAndCount(h, nil)
		coordinate := logical.SamplePosition(r.Builder, r.Extract(sizes, sizes.Type.Len-1), x(1))
		r.finish(r.compose(coordinate(0), coordinate(1)))
	case id.Has(intrinsic.Texture):
		r.raiseTextureAccess(h)
	default:
		ir.Failf(call, "%s does not apply to a %s", call.Intrinsic(), h.Type.Name())
	}
}

// moveToSpace replaces a pointer with one into another address space.
func moveToSpace(old, with *ir.Value) {
	for work := old.Users(); len(work) > 0; work = work[1:] {
		if work[0].Op == ir.OpGEP {
			work[0].Type, work = with.Type, append(work, work[0].Users()...)
		}
	}
	old.ReplaceWith(with)
}

// blockStart returns the address of a cbuffer, or of push constants, whose members have their offsets in its type.
func (r *raiser) blockStart(h boundHandle) *ir.Value {
	record := h.record
	if record == nil || !record.Stated.IsPushConstant {
		return r.rowsOf(h)
	}
	if record.Block == nil {
		isSecond := slices.ContainsFunc(shader.Of(r.m).Resources, func(other *shader.Resource) bool { return other.Block != nil })
		if isSecond || record.Count != 1 {
			ir.Failf(r.call, "%s cannot be push constants: a shader has one block of them, which is no array", record.Name)
		}
		logical.MakePushConstants(r.m, record, logical.PushConstantType(r.m, record))
		record.Register = shader.Register{Class: handle.CBV, Space: shader.Unassigned, Index: shader.Unassigned}
	}
	return logical.PushConstantsStart(r.Builder, record.Block)
}

// finishLoad replaces a call that gives a value and its status.
func (r *raiser) finishLoad(value *ir.Value, status func() *ir.Value) {
	for _, user := range r.call.Users() {
		if user.Op != ir.OpExtractValue {
			ir.Failf(user, "the result of %s can only be taken apart", r.call.Intrinsic())
		}
		if user.Indices()[0] == 0 {
			user.ReplaceWith(value)
		} else {
			user.ReplaceWith(status())
		}
	}
	r.call.Erase()
}

func (r *raiser) isResident(texel *ir.Value) *ir.Value {
	if r.Accepts(pass.Residency) {
		return r.m.Bool(true)
	}
	return r.intrinsic(intrinsic.IsResident, ir.I1, texel)
}

// cellsOf addresses the cells of an access to a t. A buffer of whole vectors keeps them; any other is words, or 16-bit data.
func (r *raiser) cellsOf(h boundHandle, index, offset *ir.Value, t *ir.Type) (cell *ir.Type, count int, pointer func(i int) *ir.Value) {
	cell, size := ir.I32, t.Scalar().Bits/8*t.Lanes()
	switch {
	case t.Scalar().Bits == 16:
		cell = t.Scalar()
	case t.Scalar().Bits != 32 && t.Scalar().Bits != 64:
		ir.Failf(r.call, "a buffer cannot hold %s", t)
	case h.Type.Kind == handle.StructuredBuffer && t.Scalar().Bits == 32 && size == h.Size && t.Lanes() != 3 && h.moved == t:
		cell = t
	}
	cellSize := cell.Scalar().Bits / 8 * cell.Lanes()
	if h.Type.Kind == handle.RawBuffer && size > cellSize {
		index = logical.ClampOffset(r.Builder, index)
	}
	view, first := r.view(h, cell), r.cellIndex(h, index, offset, cellSize)
	return cell, size / cellSize, func(i int) *ir.Value { return logical.GetPointer(r.Builder, view, r.offsetIndex(first, i)) }
}

func (res *resource) noteMoved(t *ir.Type) {
	if cmp.Or(res.moved, t) != t {
		t = ir.Void
	}
	res.moved = t
}

func (r *raiser) loadCells(h boundHandle, index, offset *ir.Value, t *ir.Type) *ir.Value {
	cell, count, pointer := r.cellsOf(h, index, offset, t)
	cells := make([]*ir.Value, count)
	for i := range cells {
		cells[i] = r.Load(cell, pointer(i), 0)
	}
	if t.Scalar().Bits < 64 {
		return r.Cast(ir.OpBitCast, r.compose(cells...), t)
	}
	lanes := make([]*ir.Value, t.Lanes())
	for i := range lanes {
		lanes[i] = r.Cast(ir.OpBitCast, r.compose(cells[2*i], cells[2*i+1]), t.Scalar())
	}
	return r.compose(lanes...)
}

func (r *raiser) storeCells(h boundHandle, index, offset, value *ir.Value) {
	cell, count, pointer := r.cellsOf(h, index, offset, value.Type)
	switch {
	case cell == value.Type:
		r.Store(value, pointer(0), 0)
	case value.Type.Scalar().Bits == 64:
		for i := range value.Type.Lanes() {
			words := r.Cast(ir.OpBitCast, r.lane(value, i), r.m.VectorOf(ir.I32, 2))
			r.Store(r.Extract(words, 0), pointer(2*i), 0)
			r.Store(r.Extract(words, 1), pointer(2*i+1), 0)
		}
	default:
		cells := r.Cast(ir.OpBitCast, value, r.m.WithScalar(value.Type, cell))
		for i := range count {
			r.Store(r.lane(cells, i), pointer(i), 0)
		}
	}
	r.call.Erase()
}

func (r *raiser) declaredAtomic(h boundHandle) *ir.Value {
	call, t := r.call, r.call.Type
	var pointer *ir.Value
	if h.Type.Kind.HasElements() {
		pointer = logical.GetPointer(r.Builder, r.view(h, t), r.cellIndex(h, call.Operand(1), call.Operand(2), t.Bits/8))
	} else if h.Type.Elem.Scalar().IsInt() {
		pointer = logical.GetPointer(r.Builder, r.typedView(h), call.Operand(1))
	} else {
		ir.Failf(call, "an atomic operation on %s needs elements that are one integer", h.Name)
	}
	if call.IntrinsicID() == intrinsic.AtomicCompareExchange {
		return r.compareExchange(pointer, call.Operand(3), call.Operand(4))
	}
	mode := call.Operand(3)
	if mode.Op != ir.OpInt || mode.Bits >= uint64(len(dxil.AtomicOps)) {
		ir.Failf(call, "this names no atomic operation")
	}
	return r.Atomic(dxil.AtomicOps[mode.Bits], pointer, call.Operand(4))
}

// movedTexel returns the type in which the channels of a t move.
func (r *raiser) movedTexel(h boundHandle, t *ir.Type) *ir.Type {
	if t.Scalar().Bits == 64 {
		return r.m.VectorOf(ir.I32, 2*t.Lanes())
	}
	return r.m.WithScalar(t, r.channel(h))
}

func (r *raiser) fromChannels(h boundHandle, texel *ir.Value, t *ir.Type) *ir.Value {
	if t.Scalar().Bits == 64 {
		return generic.Reinterpret(r.Builder, texel, t)
	}
	return r.convert(texel, t, h.Type.Signed)
}

// toChannels gives all four, since the view may have more than the resource declares. As in DXIL, those repeat the first.
func (r *raiser) toChannels(h boundHandle, value *ir.Value) *ir.Value {
	t := r.movedTexel(h, value.Type)
	if value.Type.Scalar().Bits == 64 {
		value = generic.Reinterpret(r.Builder, value, t)
	} else {
		value = r.convert(value, t, h.Type.Signed)
	}
	if t.Lanes() == 4 || h.atomicBits == 64 {
		return value
	}
	lanes := slices.Repeat([]*ir.Value{r.lane(value, 0)}, 4)
	for i := 1; i < t.Lanes(); i++ {
		lanes[i] = r.lane(value, i)
	}
	return r.compose(lanes...)
}

func (r *raiser) raiseTextureAccess(h boundHandle) {
	call, id := r.call, r.call.IntrinsicID()
	a := handle.TextureAccessOf(call)
	a.Texture = r.typedView(h)
	if a.Sampler != nil {
		a.Sampler = r.view(r.declaredHandle(call, 1), nil)
	}
	if a.Stored != nil {
		a.Stored = r.toChannels(h, a.Stored)
	}
	t := call.Type
	readsTexels := a.Coordinate != nil && a.Stored == nil && id != intrinsic.CalculateLOD && id != intrinsic.CalculateLODUnclamped
	if readsTexels && (a.Reference == nil || a.Component != nil) {
		t = r.movedTexel(h, t)
	}
	texel := r.intrinsic(id, t, a.Arguments(id)...)
	for _, user := range call.Users() {
		if user.IntrinsicID() == intrinsic.IsResident {
			user.ReplaceWith(r.isResident(texel))
		}
	}
	if t != call.Type {
		texel = r.fromChannels(h, texel, call.Type)
	}
	r.finish(texel)
}

// bindCounters gives the counter of a buffer with [[vk::binding]] the binding that is stated, or else the lowest free one of its set.
func (r *raiser) bindCounters() {
	owned, taken := shader.Of(r.m), map[report.Slot]bool{}
	for _, record := range owned.Resources {
		stated := record.Stated
		if stated.Slot != nil {
			taken[*stated.Slot] = true
		}
	}
	for _, counter := range owned.Resources {
		buffer := owned.Resource(counter.Buffer)
		if buffer == nil || buffer.Stated.Slot == nil && buffer.Stated.CounterBinding == nil {
			continue
		}
		slot := report.Slot{Set: buffer.Register.Space}
		if buffer.Stated.Slot != nil {
			slot.Set = buffer.Stated.Slot.Set
		}
		for taken[slot] {
			slot.Binding++
		}
		if buffer.Stated.CounterBinding != nil {
			slot.Binding = *buffer.Stated.CounterBinding
		}
		taken[slot], counter.Stated.Slot = true, &slot
	}
}
