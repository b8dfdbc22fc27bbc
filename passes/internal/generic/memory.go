package generic

import (
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// castPointer retypes a typed pointer, and leaves an opaque one alone.
func castPointer(b *ir.Builder, pointer *ir.Value, to *ir.Type) *ir.Value {
	return b.Cast(ir.OpBitCast, pointer, b.Module.PointerTo(to, pointer.Type.AddrSpace))
}

// pointerAt addresses a t that lies offset bytes past pointer.
func pointerAt(b *ir.Builder, pointer *ir.Value, offset int, t *ir.Type) *ir.Value {
	if offset != 0 {
		pointer = b.GEP(ir.I8, castPointer(b, pointer, ir.I8), b.Module.I32(offset))
	}
	return castPointer(b, pointer, t)
}

// AlignAt returns the alignment of what lies offset bytes past an address aligned to align.
func AlignAt(align, offset int) int {
	both := align | offset
	return both & -both
}

// access is one use of an object's memory: a load, a store, a lifetime marker, or one side of a memory intrinsic.
type access struct {
	user    *ir.Value
	operand int
	offset  int
	dynamic bool
}

func (a access) reads() bool {
	return a.user.Op == ir.OpLoad || a.user.Op == ir.OpCall && a.operand == 1 && IsTransfer(a.user)
}

func isLifetimeMarker(v *ir.Value) bool {
	name := v.IntrinsicID()
	return name == intrinsic.LifetimeStart || name == intrinsic.LifetimeEnd
}

// accessesOf appends the accesses of a stack slot or global to list. ok is
// false if its address escapes, or an access is volatile or atomic, or outside
// the function within, which may be nil.
func accessesOf(layout *ir.Layout, object *ir.Value, within *ir.Function, list []access) (_ []access, ok bool) {
	var buffer [8]access
	var terms [4]ir.ScaledIndex
	for work := append(buffer[:0], access{user: object}); len(work) > 0; {
		pointer := work[len(work)-1]
		work = work[:len(work)-1]
		for use := range pointer.user.Uses() {
			a := access{use.User, use.Index(), pointer.offset, pointer.dynamic}
			user := a.user
			isOutside := within != nil && user.Block != nil && user.Block.Func != within
			switch {
			case user.Flags&ir.Volatile != 0 || user.Ordering != ir.NotAtomic || isOutside:
				return list, false
			case user.Op == ir.OpLoad, user.Op == ir.OpStore && a.operand == 1, isLifetimeMarker(user),
				IsTransfer(user) && a.operand < 2 && !isVolatileTransfer(user):
				list = append(list, a)
			case !address.IsStep(user):
				return list, false
			case user.Op == ir.OpGEP:
				offset, dynamic := layout.GEPOffset(user, terms[:0])
				a.offset, a.dynamic = a.offset+int(offset), a.dynamic || len(dynamic) > 0
				fallthrough
			default:
				work = append(work, a)
			}
		}
	}
	return list, true
}

// piece is a typed run of bytes.
type piece struct {
	offset int
	t      *ir.Type
}

// memberAt returns the member of an aggregate or vector that starts last at or before offset.
func memberAt(layout *ir.Layout, t *ir.Type, offset int) int {
	if t.Kind != ir.StructKind {
		return offset / max(1, layout.Size(t.Elem))
	}
	return max(0, address.FieldAt(layout, t, int64(offset)))
}

// isByteAddressable is false for a vector whose lanes are packed more tightly than an array's.
func isByteAddressable(layout *ir.Layout, t *ir.Type) bool {
	return !t.IsVector() || t.Elem.IsPointer() || t.Elem.Bits == 8*layout.Size(t.Elem)
}

// ConstantAt returns what a load of t finds offset bytes into a constant, or nil if that is not known.
func ConstantAt(m *ir.Module, whole *ir.Value, offset int, t *ir.Type) *ir.Value {
	layout := m.Layout()
	size := layout.StoreSize(t)
	if offset < 0 || !isByteAddressable(layout, t) {
		return nil
	}
	for {
		switch {
		case offset == 0 && whole.Type == t:
			return whole
		case whole.IsUndefined():
			return m.Undef(t)
		case whole.IsZero() && t.Kind != ir.TargetKind:
			return m.Zero(t)
		}
		member, start := constantMemberAt(m, whole, offset)
		if member == nil || offset-start+size > layout.StoreSize(member.Type) {
			break
		}
		whole, offset = member, offset-start
	}
	if t.NumMembers() > 0 {
		m.Meter.Expand(t.NumMembers())
		members := make([]*ir.Value, t.NumMembers())
		for i := range members {
			members[i] = ConstantAt(m, whole, offset+layout.Offset(t, i), t.Member(i))
			if members[i] == nil {
				return nil
			}
		}
		return m.Aggregate(t, members)
	}
	if t.Bits == 0 || t.Bits > 64 {
		return nil
	}
	var pattern uint64
	for i := range size {
		b, ok := constantByte(m, whole, offset+i)
		if !ok {
			return nil
		}
		pattern |= uint64(b) << (8 * i)
	}
	return m.FromBits(t, pattern)
}

func constantMemberAt(m *ir.Module, whole *ir.Value, offset int) (member *ir.Value, start int) {
	layout := m.Layout()
	if whole.Type.NumMembers() == 0 || !isByteAddressable(layout, whole.Type) {
		return nil, 0
	}
	i := min(memberAt(layout, whole.Type, offset), whole.Type.NumMembers()-1)
	return m.Member(whole, i), layout.Offset(whole.Type, i)
}

// constantByte reads padding and undefined bytes as zero.
func constantByte(m *ir.Module, whole *ir.Value, offset int) (b byte, ok bool) {
	for whole != nil {
		switch {
		case offset >= m.Layout().StoreSize(whole.Type) || whole.IsZero() || whole.IsUndefined():
			return 0, true
		case whole.Words() != nil:
			return byte(whole.Words()[offset/8] >> (offset % 8 * 8)), true
		case whole.Op == ir.OpInt || whole.Op == ir.OpFloat:
			return byte(whole.Bits >> (8 * offset)), true
		}
		member, start := constantMemberAt(m, whole, offset)
		whole, offset = member, offset-start
	}
	return 0, false
}

func isObject(v *ir.Value) bool {
	return v.Op == ir.OpAlloca || v.Op == ir.OpGlobal && !v.AsGlobal().Alias
}

// UntanglePointers turns the phis, selects and comparisons of pointers into the
// chosen variables into those of offsets. Loops that walk an array have them.
func UntanglePointers(f *ir.Function, choose func(root *ir.Value) bool) {
	address.SplitMerges(f, choose)
	for v := range f.Instructions() {
		if v.Op != ir.OpICmp || !v.Operand(0).Type.IsPointer() {
			continue
		}
		x, y := address.Of(f.Module, v.Operand(0)), address.Of(f.Module, v.Operand(1))
		distinct := func(root *ir.Value) bool { return isObject(root) || root.Op == ir.OpNull }
		b, pred := ir.Before(v), v.Pred
		if pred >= ir.UGT && pred <= ir.ULE {
			pred += ir.SGT - ir.UGT
		}
		switch {
		case !choose(x.Root) && !choose(y.Root):
		case x.Root == y.Root:
			v.ReplaceWith(b.Compare(pred, x.Index(b, ir.I32, 1), y.Index(b, ir.I32, 1)))
		case distinct(x.Root) && distinct(y.Root) && pred <= ir.NE:
			v.ReplaceWith(f.Module.Bool(pred == ir.NE))
		}
	}
}
