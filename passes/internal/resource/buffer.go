package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// site is one load, store or atomic of a scalar or vector, resolved to its buffer.
type site struct {
	*ir.Builder
	// access is the instruction that errors name.
	access *ir.Value
	kind   handle.Type
	handle *ir.Value
	// index is the element. A cbuffer has none.
	index *ir.Value
	// terms and the offset of each cell add up to the byte in the element.
	terms []ir.ScaledIndex
	cells []cell
	// bytes caches the sum of terms.
	bytes *ir.Value
	// mapped is that of the view.
	mapped **ir.Value
}

// offsetOf builds the byte offset of a cell.
func (s *site) offsetOf(c cell) *ir.Value {
	if s.bytes == nil {
		s.bytes = address.Address{Terms: s.terms}.Index(s.Builder, ir.I32, 1)
	}
	return s.Add(s.bytes, s.Module.I32(int(c.offset)))
}

// coordinates returns the index and offset operands of a buffer operation.
func (s *site) coordinates(c cell) (index, offset *ir.Value) {
	switch s.kind.Kind {
	case handle.StructuredBuffer:
		return s.index, s.offsetOf(c)
	case handle.RawBuffer:
		return s.Add(s.index, s.offsetOf(c)), s.Module.Poison(ir.I32)
	}
	return s.index, s.Module.Poison(ir.I32)
}

// read loads the cells, each as a scalar.
func (s *site) read(cells []cell) []*ir.Value {
	values := make([]*ir.Value, 0, len(cells))
	switch {
	case s.kind.Kind == handle.CBuffer:
		return s.readRows(cells, values)
	case s.kind.Kind.IsTyped():
		element := s.loadElement()
		for _, c := range cells {
			if element.Type.IsVector() {
				values = append(values, s.Emit(ir.OpExtractElement, c.typ, element, s.laneOf(c)))
			} else {
				values = append(values, element)
			}
		}
		return values
	}
	for len(cells) > 0 {
		n := runLength(cells)
		values = append(values, lanesOf(s.Builder, s.loadRaw(runType(s.Module, cells[0].typ, n), cells[0]))...)
		cells = cells[n:]
	}
	return values
}

// write stores a scalar to each cell.
func (s *site) write(values []*ir.Value) {
	if s.kind.Kind.IsTyped() {
		s.writeLanes(values)
		return
	}
	for cells := s.cells; len(cells) > 0; {
		n := runLength(cells)
		s.storeRaw(fromLanes(s.Builder, runType(s.Module, cells[0].typ, n), values[:n]), cells[0])
		cells, values = cells[n:], values[n:]
	}
}

// isDirect reports whether one operation moves a value of type t as it is.
func (s *site) isDirect(t *ir.Type) bool {
	switch {
	case s.kind.Kind == handle.CBuffer || !isWhole(s.cells, t):
		return false
	case s.kind.Kind.IsTyped():
		return t == s.kind.Elem && s.cells[0].offset == 0 && len(s.terms) == 0
	}
	return runLength(s.cells) == len(s.cells)
}

func (s *site) load(id intrinsic.ID, t *ir.Type, args ...*ir.Value) *ir.Value {
	withStatus := s.Module.StructOf(t, ir.I1)
	call := s.CallIntrinsic(id, []*ir.Type{t, s.handle.Type}, withStatus, args...)
	if s.mapped != nil {
		*s.mapped = s.Binary(ir.OpAnd, s.Extract(call, 1), *s.mapped)
	}
	return s.Extract(call, 0)
}

func (s *site) loadRaw(t *ir.Type, first cell) *ir.Value {
	index, offset := s.coordinates(first)
	return s.load(intrinsic.LoadRawBuffer, t, s.handle, index, offset)
}

func (s *site) storeRaw(value *ir.Value, first cell) {
	index, offset := s.coordinates(first)
	overloads := []*ir.Type{s.handle.Type, value.Type}
	s.Intrinsic("llvm.dx.resource.store.rawbuffer", overloads, ir.WritingAttrs, ir.Void, s.handle, index, offset, value)
}

func (s *site) loadElement() *ir.Value {
	return s.load(intrinsic.LoadTypedBuffer, s.kind.Elem, s.handle, s.index)
}

func (s *site) storeElement(value *ir.Value) {
	overloads := []*ir.Type{s.handle.Type, value.Type}
	s.Intrinsic("llvm.dx.resource.store.typedbuffer", overloads, ir.WritingAttrs, ir.Void, s.handle, s.index, value)
}

// laneOf builds the lane of a typed element that a cell is.
func (s *site) laneOf(c cell) *ir.Value { return s.count(c.offset, bytesOf(c.typ)) }

// count builds the terms plus offset in units of a power of two that divides their sum.
func (s *site) count(offset, unit int64) *ir.Value {
	if a := (address.Address{Offset: offset, Terms: s.terms}); a.Step()%unit == 0 {
		return a.Index(s.Builder, ir.I32, unit)
	}
	return s.Binary(ir.OpLShr, s.offsetOf(cell{offset: offset}), s.Module.I32(log2(unit)))
}

func log2(n int64) (shift int) {
	for ; n > 1; n >>= 1 {
		shift++
	}
	return shift
}

// writeLanes stores to a typed buffer, which can only write whole elements.
func (s *site) writeLanes(values []*ir.Value) {
	elem := s.kind.Elem
	if len(values) == elem.Lanes() && (len(s.terms) == 0 || !elem.IsVector()) {
		s.storeElement(fromLanes(s.Builder, elem, values))
		return
	}
	element := s.loadElement()
	for i, c := range s.cells {
		element = s.Emit(ir.OpInsertElement, elem, element, values[i], s.laneOf(c))
	}
	s.storeElement(element)
}

// readRows appends the cells of a cbuffer to values, loading each row once.
func (s *site) readRows(cells []cell, values []*ir.Value) []*ir.Value {
	if !s.alignsTo(handle.RowBytes) {
		for _, c := range cells {
			values = append(values, s.readMovingLane(c))
		}
		return values
	}
	first := s.count(0, handle.RowBytes)
	var row *ir.Value
	var loaded int64
	for _, c := range cells {
		n := address.FloorDiv(c.offset, handle.RowBytes)
		if row == nil || n != loaded || row.Type.Fields[0] != c.typ {
			row, loaded = s.loadRow(c.typ, s.Add(first, s.Module.I32(int(n)))), n
		}
		lane := (c.offset - n*handle.RowBytes) / bytesOf(c.typ)
		values = append(values, s.named(".extract", s.Extract(row, int(lane))))
	}
	return values
}

// readMovingLane reads a cell whose place in its row is only known at run time.
func (s *site) readMovingLane(c cell) *ir.Value {
	m, lanes := s.Module, handle.RowBytes/bytesOf(c.typ)
	scalar := s.count(c.offset, bytesOf(c.typ))
	row := s.loadRow(c.typ, s.Binary(ir.OpLShr, scalar, m.I32(log2(lanes))))
	lane := s.Binary(ir.OpAnd, scalar, m.I32(int(lanes-1)))
	value := s.Extract(row, 0)
	for i := 1; i < int(lanes); i++ {
		value = s.Select(s.Compare(ir.EQ, lane, m.I32(i)), s.Extract(row, i), value)
	}
	return value
}

func (s *site) loadRow(t *ir.Type, row *ir.Value) *ir.Value {
	var buffer [9]*ir.Type
	types := buffer[:0]
	for range handle.RowBytes / bytesOf(t) {
		types = append(types, t)
	}
	id := [...]intrinsic.ID{2: intrinsic.LoadCBufferRow2, 4: intrinsic.LoadCBufferRow4, 8: intrinsic.LoadCBufferRow8}[len(types)]
	result := s.Module.StructOf(types...)
	return s.named(".load", s.CallIntrinsic(id, append(types, s.handle.Type), result, s.handle, row))
}

// alignsTo reports whether the terms add up to a multiple of a power of two.
func (s *site) alignsTo(unit int64) bool {
	for _, term := range s.terms {
		if address.Alignment(term, unit) >= unit {
			continue
		}
		// HLSL's structs are packed, so an access to c ? s.a : s.b promises no alignment.
		choices := address.Choices(s.Module, term.Index)
		if choices == nil || slices.ContainsFunc(choices, func(choice *ir.Value) bool { return choice.Signed()*term.Stride%unit != 0 }) {
			return false
		}
	}
	return true
}

// named calls v after the access, as upstream does.
func (s *site) named(suffix string, v *ir.Value) *ir.Value {
	if s.access.Name == "" {
		return v
	}
	return ir.Named(ir.ShortName(s.access.Name)+suffix, v)
}
