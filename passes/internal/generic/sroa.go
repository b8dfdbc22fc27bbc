package generic

import (
	"cmp"
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// mostCells bounds the values that one copy into or out of a variable may become.
const mostCells = 1024

// ReplaceAggregates splits variables into the cells that their accesses use, and
// promotes those. Promoting a pointer may free the variable that it points to,
// so it goes on until nothing changes.
//
//	%s = alloca { float, i32 }
//	store i32 %v, ptr (%s + 4)
//	%w = load float, ptr (%s + 4)   =>   %w = bitcast i32 %v to float
//
// A variable with a run-time index stays in memory, but for its handles.
func ReplaceAggregates(f *ir.Function) {
	hasHandles := func(root *ir.Value) bool { return isObject(root) && holdsHandles(root.ElemType) }
	// Handles cannot stay in memory, so for them it is worth undoing a constructor's loop.
	left := splitAndPromote(f)
	if slices.ContainsFunc(left, hasHandles) {
		UntanglePointers(f, hasHandles)
		splitAndPromote(f)
	}
}

// splitAndPromote returns the variables that are left.
func splitAndPromote(f *ir.Function) []*ir.Value {
	s := splitter{f: f, m: f.Module, layout: f.Module.Layout()}
	for depth := 0; ; depth++ {
		// Each round follows pointers one level further into memory.
		f.Module.Meter.CheckNesting(depth, f.Pos)
		promoted := PromoteSlots(f)
		if (promoted || depth == 0) && isShader(f.Module) {
			address.ShortenChains(f)
		}
		objects := append(allocasOf(f), privateGlobals(f)...)
		f.Module.Meter.Expand(len(objects))
		if promoted && len(objects) > 0 {
			simplifyFunction(f)
		}
		split := false
		for _, object := range objects {
			split = !object.IsErased() && s.split(object) || split
		}
		if !split && !promoted || len(objects) == 0 {
			return objects
		}
	}
}

// privateGlobals returns the globals of which each run of an entry point has its own copy.
func privateGlobals(f *ir.Function) (globals []*ir.Value) {
	const vulkanPrivate = 10
	if !f.Attrs.Function().Has("hlsl.shader") || f.HasUses() {
		return nil
	}
	for _, g := range globalsFor(f) {
		space := g.Type.AddrSpace
		if g.IsInternal() && g.Initializer() != nil && !g.Alias && !g.ReadOnly && !g.ExternallyInitialized &&
			(space == 0 || space == vulkanPrivate) && g.HasUses() {
			globals = append(globals, &g.Value)
		}
	}
	if !slices.ContainsFunc(globals, (*ir.Value).IsInMetadata) {
		return globals
	}
	described := describedGlobals(f.Module)
	f.Module.Meter.Search(len(described))
	return slices.DeleteFunc(globals, func(g *ir.Value) bool { return described[g.ID] })
}

// globalsFor returns a list that has every global that f accesses, in time that grows only with f.
func globalsFor(f *ir.Function) []*ir.Global {
	all := f.Module.Globals()
	if len(all) <= f.NumValues() {
		return all
	}
	var used []*ir.Global
	for v := range f.Instructions() {
		for _, operand := range v.Operands() {
			if operand.IsConstant() && address.Root(operand).Op == ir.OpGlobal {
				used = append(used, address.Root(operand).AsGlobal())
			}
		}
	}
	slices.SortFunc(used, func(x, y *ir.Global) int { return cmp.Compare(x.ID, y.ID) })
	return slices.Compact(used)
}

type splitter struct {
	f        *ir.Function
	m        *ir.Module
	layout   *ir.Layout
	object   *ir.Value
	accesses []access
	cells    []cell
}

// cell is a run of the object's bytes that becomes a slot of its own.
type cell struct {
	piece
	slot *ir.Value
}

func (s *splitter) split(object *ir.Value) bool {
	s.object = object
	if object.Op == ir.OpAlloca && !isSingle(object) {
		return false
	}
	isSplittable := s.gather()
	if !isSplittable {
		return false
	}
	handles := holdsHandles(object.ElemType)
	dynamic := slices.ContainsFunc(s.accesses, func(a access) bool { return a.dynamic })
	if dynamic && !handles {
		return false
	}
	changed := s.rewriteAll(s.unpack)
	if dynamic {
		changed = s.rewriteAll(s.selectHandle) || changed
		s.accesses = slices.DeleteFunc(s.accesses, func(a access) bool {
			return a.user.Op == ir.OpCall || a.user.AccessType().Kind != ir.TargetKind
		})
	}
	if dynamic && len(s.accesses) == 0 || !s.chooseCells() {
		return changed
	}
	for _, a := range s.accesses {
		s.redirect(a)
	}
	if !dynamic {
		EraseAddresses(object)
	}
	return true
}

func (s *splitter) gather() (ok bool) {
	s.accesses, ok = accessesOf(s.layout, s.object, s.f, s.accesses[:0])
	return ok
}

// rewriteAll applies a rewrite to each access, and brings the list up to date.
func (s *splitter) rewriteAll(rewrite func(access) bool) (changed bool) {
	for _, a := range s.accesses {
		changed = !a.user.IsErased() && rewrite(a) || changed
	}
	if changed {
		s.gather()
	}
	return changed
}

func holdsHandles(t *ir.Type) bool {
	const mostTypes = 256
	work := append(make([]*ir.Type, 0, 8), t)
	for seen := 0; seen < len(work) && seen < mostTypes; seen++ {
		t = innermost(work[seen])
		if t.Kind == ir.TargetKind && !t.IsPadding() {
			return true
		} else if t.Kind == ir.StructKind {
			work = append(work, t.Fields[:min(len(t.Fields), mostTypes-len(work))]...)
		}
	}
	return false
}

// EraseAddresses erases a slot that has no accesses left, with the addresses made from it.
func EraseAddresses(object *ir.Value) {
	for work := []*ir.Value{object}; len(work) > 0; {
		v := work[len(work)-1]
		work = append(work[:len(work)-1], v.Users()...)
		if v.IsInstruction() {
			v.Erase()
		}
	}
}

// unpack turns a copy, or an access to a whole aggregate, into accesses to scalars and vectors.
func (s *splitter) unpack(a access) bool {
	v := a.user
	switch {
	case isLifetimeMarker(v):
		v.Erase()
		return true
	case v.Op == ir.OpCall:
		return newTransfer(v).unroll(mostCells)
	case !isByteAddressable(s.layout, v.AccessType()):
		accessAsInteger(v)
	case !v.AccessType().IsAggregate() || s.layout.Size(v.AccessType()) > 4*mostCells:
		return false
	case v.Op == ir.OpLoad:
		v.ReplaceWith(loadMembers(ir.Before(v), v, v.Type, 0))
	default:
		storeMembers(ir.Before(v), v, v.Operand(0), 0)
		v.Erase()
	}
	return true
}

// accessAsInteger moves a vector of bits as the integer that it is in memory.
func accessAsInteger(v *ir.Value) {
	b, t := ir.Before(v), v.AccessType()
	integer := b.Module.IntType(t.Len * t.Elem.Bits)
	pointer := castPointer(b, v.Pointer(), integer)
	if v.Op == ir.OpLoad {
		v.ReplaceUses(b.Cast(ir.OpBitCast, b.Load(integer, pointer, v.Align), t))
	} else {
		b.Store(b.Cast(ir.OpBitCast, v.Operand(0), integer), pointer, v.Align)
	}
	v.Erase()
}

func loadMembers(b *ir.Builder, load *ir.Value, t *ir.Type, offset int) *ir.Value {
	if t.IsPadding() {
		return b.Module.Poison(t)
	} else if !t.IsAggregate() {
		return b.Load(t, pointerAt(b, load.Pointer(), offset, t), AlignAt(max(1, load.Align), offset))
	}
	b.Module.Meter.Expand(t.NumMembers())
	members := make([]*ir.Value, t.NumMembers())
	for i := range members {
		members[i] = loadMembers(b, load, t.Member(i), offset+b.Module.Layout().Offset(t, i))
	}
	return b.Compose(t, members)
}

func storeMembers(b *ir.Builder, store, value *ir.Value, offset int) {
	t := value.Type
	if !t.IsAggregate() && !t.IsPadding() {
		b.Store(value, pointerAt(b, store.Pointer(), offset, t), AlignAt(max(1, store.Align), offset))
		return
	}
	b.Module.Meter.Expand(t.NumMembers())
	for i := range t.NumMembers() {
		storeMembers(b, store, b.Extract(value, i), offset+b.Module.Layout().Offset(t, i))
	}
}

// selectHandle turns an access to a handle at a run-time index into selects over all that it may be.
func (s *splitter) selectHandle(a access) bool {
	v := a.user
	if !a.dynamic || v.Op == ir.OpCall || v.AccessType().Kind != ir.TargetKind {
		return false
	}
	if v.Op == ir.OpStore && v.Operand(0).IsUndefined() {
		v.Erase()
		return true
	}
	b, t := ir.Before(v), v.AccessType()
	c := cutter{layout: s.layout, length: s.layout.Size(s.object.ElemType), limit: math.MaxInt, word: 4}
	c.visit(s.m, s.object.ElemType, 0)
	distance := address.Of(s.m, v.Pointer()).Index(b, ir.I32, 1)
	var chosen *ir.Value
	for _, p := range c.pieces {
		if p.t != t {
			continue
		}
		pointer := pointerAt(b, s.object, p.offset, t)
		held, here := b.Load(t, pointer, 0), b.Compare(ir.EQ, distance, s.m.I32(p.offset))
		if v.Op == ir.OpStore {
			b.Store(b.Select(here, v.Operand(0), held), pointer, 0)
		} else {
			chosen = b.Select(here, held, cmp.Or(chosen, held))
		}
	}
	v.ReplaceUses(cmp.Or(chosen, s.m.Poison(t)))
	v.Erase()
	return true
}

// chooseCells gives each group of overlapping accesses its cells, and makes their slots.
func (s *splitter) chooseCells() bool {
	pieces := make([]piece, len(s.accesses))
	for i, a := range s.accesses {
		if a.user.Op == ir.OpCall || a.user.AccessType().IsAggregate() || s.layout.StoreSize(a.user.AccessType()) == 0 {
			return false
		}
		pieces[i] = piece{a.offset, a.user.AccessType()}
	}
	slices.SortFunc(pieces, comparePieces)
	pieces, s.cells = slices.Compact(pieces), s.cells[:0]
	for len(pieces) > 0 {
		n := 1
		for end := s.end(pieces[0]); n < len(pieces) && pieces[n].offset < end; n++ {
			end = max(end, s.end(pieces[n]))
		}
		if n == 1 {
			s.cells = append(s.cells, cell{piece: pieces[0]})
		} else if !s.cutAtLanes(pieces[:n]) {
			return false
		}
		pieces = pieces[n:]
	}
	return s.makeSlots()
}

func comparePieces(x, y piece) int {
	return cmp.Or(cmp.Compare(x.offset, y.offset), cmp.Compare(x.t.ID, y.t.ID))
}

func (s *splitter) end(p piece) int { return p.offset + s.layout.StoreSize(p.t) }

// cutAtLanes makes a cell between each two edges of any lane of the overlapping pieces.
func (s *splitter) cutAtLanes(pieces []piece) bool {
	var lanes []piece
	var edges []int
	for _, p := range pieces {
		if p.t.Kind == ir.TargetKind || !isByteAddressable(s.layout, p.t) {
			return false
		}
		s.m.Meter.Expand(p.t.Lanes())
		for i := range p.t.Lanes() {
			lane := piece{p.offset + i*s.layout.StoreSize(p.t.Scalar()), p.t.Scalar()}
			lanes, edges = append(lanes, lane), append(edges, lane.offset, s.end(lane))
		}
	}
	slices.SortFunc(lanes, comparePieces)
	slices.Sort(edges)
	edges = slices.Compact(edges)
	for i, start := range edges[:len(edges)-1] {
		t := s.m.IntType(8 * (edges[i+1] - start))
		for ; len(lanes) > 0 && lanes[0].offset == start; lanes = lanes[1:] {
			if widthOf(s.m, lanes[0].t) == widthOf(s.m, t) {
				t = lanes[0].t
			}
		}
		s.cells = append(s.cells, cell{piece: piece{start, t}})
	}
	return true
}

func (s *splitter) makeSlots() bool {
	var initial []*ir.Value
	g := s.object.AsGlobal()
	if g != nil {
		for _, c := range s.cells {
			initial = append(initial, ConstantAt(s.m, g.Initializer(), c.offset, c.t))
		}
		if slices.Contains(initial, nil) {
			return false
		}
	}
	b := ir.AtStart(s.f.Entry())
	for i := range s.cells {
		c := &s.cells[i]
		c.slot = ir.Named(s.object.Name, b.Alloca(c.t))
		if initial != nil {
			b.Store(initial[i], c.slot, 0)
		}
	}
	return true
}

// cellsOf returns the cells that make up a piece.
func (s *splitter) cellsOf(p piece) []cell {
	first, _ := slices.BinarySearchFunc(s.cells, p.offset, func(c cell, offset int) int { return cmp.Compare(c.offset, offset) })
	last := first
	for last < len(s.cells) && s.cells[last].offset < s.end(p) {
		last++
	}
	return s.cells[first:last]
}

func (s *splitter) redirect(a access) {
	v, t := a.user, a.user.AccessType()
	only := s.cellsOf(piece{a.offset, t})[0]
	if only.t == t {
		v.SetOperand(a.operand, only.slot)
		return
	}
	b, lane := ir.Before(v), t.Scalar()
	var lanes []*ir.Value
	for i := range t.Lanes() {
		at := piece{a.offset + i*s.layout.StoreSize(lane), lane}
		var parts []*ir.Value
		if v.Op == ir.OpLoad {
			for _, c := range s.cellsOf(at) {
				parts = append(parts, b.Load(c.t, c.slot, 0))
			}
			lanes = append(lanes, SliceBits(b, parts, 0, lane))
			continue
		}
		parts = append(parts, v.Operand(0))
		if t.IsVector() {
			parts[0] = b.Extract(parts[0], i)
		}
		for _, c := range s.cellsOf(at) {
			b.Store(SliceBits(b, parts, 8*(c.offset-at.offset), c.t), c.slot, 0)
		}
	}
	if v.Op == ir.OpLoad {
		v.ReplaceUses(composeLanes(b, t, lanes))
	}
	v.Erase()
}

// composeLanes makes a scalar or vector from its lanes.
func composeLanes(b *ir.Builder, t *ir.Type, lanes []*ir.Value) *ir.Value {
	if t.IsVector() {
		return b.Compose(t, lanes)
	}
	return lanes[0]
}
