package intel

import "github.com/gpulower/gpulower/internal/ir"

// rawAccess turns one load or store into ldraw or storeraw calls. These move whole
// bytes of scalars and vectors, so aggregates are split and other widths are widened.
type rawAccess struct {
	*ir.Builder
	handle, offset *ir.Value
	align          int
	volatile       bool
}

// replaceWithRaw erases a load or store, and returns the loaded value.
func replaceWithRaw(b *ir.Builder, access, handle, offset *ir.Value) (loaded *ir.Value) {
	r := rawAccess{b, handle, offset, access.Align, access.Flags&ir.Volatile != 0}
	if r.align == 0 {
		r.align = b.Module.Layout().Align(access.AccessType())
	}
	if access.Op == ir.OpLoad {
		loaded = r.load(access.Type, 0)
		access.ReplaceUses(loaded)
	} else {
		r.store(access.Operand(0), 0)
	}
	access.Erase()
	return loaded
}

func (r *rawAccess) load(t *ir.Type, at int) *ir.Value {
	m := r.Module
	if t.IsAggregate() {
		m.Meter.Expand(t.NumMembers())
		members := make([]*ir.Value, t.NumMembers())
		for i := range members {
			members[i] = r.load(t.Member(i), at+m.Layout().Offset(t, i))
		}
		return r.Compose(t, members)
	}
	moved, in := r.movedType(t), &loadRaw
	if moved.IsVector() {
		in = &loadRawVector
	}
	v := in.call(r.Builder, []*ir.Type{moved, r.handle.Type}, moved, r.handle, r.offsetOf(at), r.alignOf(at), m.Bool(r.volatile))
	if moved == t {
		return v
	}
	v = r.Cast(ir.OpBitCast, v, m.IntType(bitsOf(moved)))
	return r.Cast(ir.OpBitCast, r.Cast(ir.OpTrunc, v, m.IntType(bitsOf(t))), t)
}

func (r *rawAccess) store(v *ir.Value, at int) {
	m, t := r.Module, v.Type
	if t.IsAggregate() {
		m.Meter.Expand(t.NumMembers())
		for i := range t.NumMembers() {
			r.store(r.Extract(v, i), at+m.Layout().Offset(t, i))
		}
		return
	}
	moved, in := r.movedType(t), &storeRaw
	if moved.IsVector() {
		in = &storeRawVector
	}
	if moved != t {
		v = r.Cast(ir.OpBitCast, v, m.IntType(bitsOf(t)))
		v = r.Cast(ir.OpBitCast, r.Cast(ir.OpZExt, v, m.IntType(bitsOf(moved))), moved)
	}
	in.call(r.Builder, []*ir.Type{r.handle.Type, moved}, ir.Void, r.handle, r.offsetOf(at), v, r.alignOf(at), m.Bool(r.volatile))
}

func bitsOf(t *ir.Type) int { return t.Lanes() * t.Scalar().Bits }

// movedType returns t if the intrinsics take it, and else a type that covers its bytes.
func (r *rawAccess) movedType(t *ir.Type) *ir.Type {
	isWord := func(bits int) bool { return bits == 8 || bits == 16 || bits == 32 || bits == 64 }
	if lane := t.Scalar(); !lane.IsInt() && !lane.IsFloat() || isWord(lane.Bits) {
		return t
	}
	size := r.Module.Layout().StoreSize(t)
	if isWord(8 * size) {
		return r.Module.IntType(8 * size)
	}
	return r.Module.VectorOf(ir.I8, size)
}

func (r *rawAccess) offsetOf(at int) *ir.Value { return r.Add(r.offset, r.Module.I32(at)) }

func (r *rawAccess) alignOf(at int) *ir.Value {
	both := r.align | at | 1<<30
	return r.Module.I32(both & -both)
}
