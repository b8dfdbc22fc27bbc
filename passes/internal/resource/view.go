package resource

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// view is a pointer into a buffer, as one instruction uses it.
type view struct {
	*contents
	*ir.Builder
	access *ir.Value
	kind   handle.Type
	handle *ir.Value
	// index is the element. A cbuffer has none.
	index *ir.Value
	// base is where the buffer has the first byte of the contents.
	base int64
	// start and terms are the pointer's offset in the contents, as the IR counts it.
	start int64
	terms []ir.ScaledIndex
	// mapped, unless nil, gathers the status of the loads.
	mapped **ir.Value
	// current and its cells are reused from one site to the next.
	current site
	cells   [maxLanes]cell
}

// stepElements moves to the index what steps over whole elements.
func (v *view) stepElements() {
	size := int64(v.layout.Size(v.root))
	if size == 0 {
		return
	}
	var across address.Address
	v.terms = slices.DeleteFunc(v.terms, func(term ir.ScaledIndex) bool {
		leaves := term.Stride%size == 0 && !v.holdsArray(v.root, term, new(int))
		if leaves {
			across.Terms = append(across.Terms, term)
		}
		return leaves
	})
	if len(v.terms) == 0 {
		across.Offset = address.FloorDiv(v.start, size) * size
		v.start -= across.Offset
	}
	v.index = v.Add(v.index, across.Index(v.Builder, ir.I32, size))
}

// site resolves size bytes, at an offset from the pointer, that are wanted as lanes of the given type.
func (v *view) site(offset, size int64, lane *ir.Type) *site {
	v.Module.Meter.Expand(int(size / 16))
	s := &v.current
	*s = site{
		Builder: v.Builder, access: v.access, kind: v.kind, handle: v.handle, index: v.index, terms: v.terms, cells: v.cells[:0],
		mapped: v.mapped,
	}
	offset += v.start
	v.checkRange(offset + size)
	for at := int64(0); at < size; {
		found := v.locate(offset+at, v.terms)
		if !v.moves {
			found.offset = offset + at
		} else if len(found.stray) > 0 {
			ir.Failf(v.access, "a run-time offset in steps of %d bytes indexes no array of %s", found.stray[0].Stride, v.root)
		} else if found.scalar != nil {
			s.terms = found.terms
		}
		if v.isPadding(found) {
			at++
			continue
		}
		v.Module.Meter.Expand(1)
		c := v.cellAt(s, found, lane)
		c.start += at
		s.cells, at = append(s.cells, c), c.end()
	}
	return s
}

// checkRange refuses an access that runs on into the next element. Clang counts a fourth lane behind three.
func (v *view) checkRange(end int64) {
	if v.index == nil || v.root == nil || len(v.terms) > 0 {
		return
	}
	size := int64(v.layout.Size(v.root))
	if end > size && (!handle.HasThreeLanes(v.root) || end > size+size/3) {
		ir.Failf(v.access, "this reaches past the end of an element of %s", v.root)
	}
}

// isPadding reports whether an access leaves a byte out. Where the offsets are
// the buffer's own, whatever a cbuffer or a run-time offset names is taken as meant.
func (v *view) isPadding(found spot) bool {
	if found.scalar != nil || v.root == nil {
		return false
	}
	return v.moves || v.kind.Kind != handle.CBuffer && len(v.terms) == 0
}

// cellAt chooses the cell for a byte: the scalar that the buffer declares there,
// or failing that a lane or a 32-bit word.
func (v *view) cellAt(s *site, found spot, lane *ir.Type) cell {
	offset, typed := v.base+found.offset, v.kind.Kind.IsTyped()
	c := cell{typ: found.scalar, start: -found.inner, offset: offset - found.inner}
	if typed {
		c.typ = v.root.Scalar()
		c.offset = offset &^ (bytesOf(c.typ) - 1)
		c.start = c.offset - offset
	}
	switch {
	case c.typ != nil && v.isAligned(s, c):
		if c.typ.Bits == lane.Bits && isCellType(lane) && !typed {
			c.typ = lane
		}
		return c
	case !typed && v.isAligned(s, cell{typ: lane, offset: offset}):
		return cell{typ: lane, offset: offset}
	case typed || !s.alignsTo(4) || v.kind.Kind == handle.RawBuffer && !isWordAligned(v.index):
		ir.Failf(v.access, "a %s cannot be reached as %s at this offset: buffers move aligned scalars of 16, 32 or 64 bits", v.kind.Name(),
			lane)
	}
	return cell{typ: ir.I32, start: -(offset & 3), offset: offset &^ 3}
}

// isAligned reports whether one operation can move a cell.
func (v *view) isAligned(s *site, c cell) bool {
	if !isCellType(c.typ) {
		return false
	}
	align, raw := bytesOf(c.typ), v.kind.Kind == handle.RawBuffer || v.kind.Kind == handle.StructuredBuffer
	if raw {
		align = min(align, 4)
	}
	if s.alignsTo(align) {
		return c.offset%align == 0
	}
	// The terms do not show it, so the access must. HLSL's byte addresses are aligned for their type.
	promised := int64(v.access.Align)
	if t := v.access.AccessType(); v.kind.Kind == handle.RawBuffer && t.Scalar() == c.typ {
		promised = align
	}
	return promised >= align && !v.moves && (c.offset-v.base-v.start)%align == 0
}

func isWordAligned(index *ir.Value) bool {
	return index.Op == ir.OpInt && index.Bits%4 == 0 || address.Alignment(ir.ScaledIndex{Index: index, Stride: 1}, 4) == 4
}

// load builds the value of type t at an offset from the pointer.
func (v *view) load(t *ir.Type, offset int64) *ir.Value {
	if t.IsPadding() {
		return v.Module.Poison(t)
	}
	if t.IsAggregate() {
		v.Module.Meter.Expand(t.NumMembers())
		whole := v.Module.Poison(t)
		for i := range t.NumMembers() {
			if t.Kind != ir.StructKind || !handle.IsFiller(v.layout, t, i) {
				whole = v.InsertMember(whole, v.load(t.Member(i), offset+int64(v.layout.Offset(t, i))), i)
			}
		}
		return whole
	}
	return fromStored(v.Builder, v.loadLanes(v.stored(t), offset), t)
}

func (v *view) loadLanes(t *ir.Type, offset int64) *ir.Value {
	lane := t.Scalar()
	width := bytesOf(lane)
	s := v.site(offset, width*int64(t.Lanes()), lane)
	switch {
	case len(s.cells) == 0:
		return v.Module.Zero(t)
	case s.isDirect(t) && v.kind.Kind.IsTyped():
		return s.loadElement()
	case s.isDirect(t):
		return s.loadRaw(t, s.cells[0])
	}
	pieces := make([]piece, len(s.cells))
	for i, value := range s.read(s.cells) {
		pieces[i] = piece{value, s.cells[i].start}
	}
	lanes := make([]*ir.Value, t.Lanes())
	for i := range lanes {
		var found []piece
		start := int64(i) * width
		found, pieces = overlapping(pieces, start, start+width)
		lanes[i] = gather(v.Builder, lane, start, found)
	}
	return fromLanes(v.Builder, t, lanes)
}

// store writes a value at an offset from the pointer.
func (v *view) store(value *ir.Value, offset int64) {
	v.checkWritable()
	switch t := value.Type; {
	case t.IsPadding():
	case t.IsAggregate():
		v.Module.Meter.Expand(t.NumMembers())
		for i := range t.NumMembers() {
			if t.Kind != ir.StructKind || !handle.IsFiller(v.layout, t, i) {
				v.store(v.Extract(value, i), offset+int64(v.layout.Offset(t, i)))
			}
		}
	default:
		v.storeLanes(toStored(v.Builder, value, v.stored(t)), offset)
	}
}

func (v *view) checkWritable() {
	if v.kind.Class != handle.UAV {
		ir.Failf(v.access, "a %s cannot be written", v.kind.Name())
	}
}

func (v *view) storeLanes(value *ir.Value, offset int64) {
	t := value.Type
	width := bytesOf(t.Scalar())
	size := width * int64(t.Lanes())
	s := v.site(offset, size, t.Scalar())
	switch {
	case len(s.cells) == 0:
		return
	case s.isDirect(t) && v.kind.Kind.IsTyped():
		s.storeElement(value)
		return
	case s.isDirect(t):
		s.storeRaw(value, s.cells[0])
		return
	}
	var pieces []piece
	for i, lane := range lanesOf(v.Builder, value) {
		pieces = append(pieces, piece{lane, int64(i) * width})
	}
	values := make([]*ir.Value, len(s.cells))
	for i, c := range s.cells {
		var found []piece
		found, pieces = overlapping(pieces, c.start, c.end())
		values[i] = gather(v.Builder, c.typ, c.start, found)
		if c.start < 0 || c.end() > size {
			values[i] = keepOutside(v.Builder, c, size, s.read(s.cells[i : i+1])[0], values[i])
		}
	}
	s.write(values)
}
