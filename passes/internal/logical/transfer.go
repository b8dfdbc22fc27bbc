package logical

import "github.com/gpulower/gpulower/internal/ir"

// load reads a t from memory of any type. Padding reads as zero.
func (l *lowering) load(t *ir.Type, at offset) *ir.Value {
	if !t.IsAggregate() {
		if p := l.walk(at, t); p.isWhole() && l.reinterprets(p.t, t) {
			return l.Cast(ir.OpBitCast, l.loadPath(p), t)
		}
	}
	switch carrier := l.carrier(t); {
	case t.IsPadding():
		return l.Module.Poison(t)
	case carrier != t && carrier.IsInt() && t.IsInt():
		return l.Cast(ir.OpTrunc, l.load(carrier, at), t)
	case carrier != t:
		return l.Cast(ir.OpBitCast, l.load(carrier, at), t)
	case t.IsInt():
		return l.loadPieces(t, at)
	}
	l.Module.Meter.Expand(t.NumMembers())
	members := make([]*ir.Value, t.NumMembers())
	for i := range members {
		members[i] = l.load(t.Member(i), at.plus(l.layout.Offset(t, i)))
	}
	return l.Compose(t, members)
}

// store writes a value to memory of any type. Padding is left alone.
func (l *lowering) store(value *ir.Value, at offset) {
	t := value.Type
	if t.IsPadding() || value.IsUndefined() {
		return
	}
	if !t.IsAggregate() {
		if p := l.walk(at, t); p.isWhole() && l.reinterprets(p.t, t) {
			l.storePath(l.Cast(ir.OpBitCast, value, p.t), l.pointerTo(p))
			return
		}
	}
	switch carrier := l.carrier(t); {
	case carrier != t && carrier.IsInt() && t.IsInt():
		l.store(l.Cast(ir.OpZExt, value, carrier), at)
	case carrier != t:
		l.store(l.Cast(ir.OpBitCast, value, carrier), at)
	case t.IsInt():
		l.storePieces(value, at)
	default:
		for i := range t.NumMembers() {
			l.store(l.Extract(value, i), at.plus(l.layout.Offset(t, i)))
		}
	}
}

// carrier returns the type in which a t travels when memory holds something else:
// a composite, or an integer of whole bytes. 64 bits go as two words, which need no Int64.
func (l *lowering) carrier(t *ir.Type) *ir.Type {
	switch lane := t.Scalar(); {
	case t.IsAggregate() || t.IsPadding():
		return t
	case lane.Bits == 0:
		ir.Failf(l.old, "Vulkan cannot keep a %.80s in memory", t)
	case t.IsVector() && lane.Bits == 8*l.layout.Size(lane):
		return t
	case t.IsVector():
		return l.Module.IntType(lane.Bits * t.Len)
	case t.Bits == 64:
		return l.Module.VectorOf(ir.I32, 2)
	}
	return l.Module.IntType(ir.AlignUp(t.Bits, 8))
}

func (l *lowering) loadPath(p path) *ir.Value { return l.loadFrom(p.t, l.pointerTo(p)) }

func (l *lowering) loadFrom(t *ir.Type, pointer *ir.Value) *ir.Value {
	v := l.Load(t, pointer, 1)
	v.Flags = l.old.Flags & ir.Volatile
	return v
}

func (l *lowering) storePath(value, pointer *ir.Value) {
	l.Store(value, pointer, 1).Flags = l.old.Flags & ir.Volatile
}

// piece is the part of one scalar in memory that an integer covers.
type piece struct {
	path
	// t has the bytes of the part, which start shift bits into the scalar and done bits into the integer.
	t     *ir.Type
	shift *ir.Value
	done  int
}

// pieces calls visit for each scalar that an integer of type t covers.
func (l *lowering) pieces(t *ir.Type, at offset, visit func(piece)) {
	l.Module.Meter.Expand(t.Bits / 8)
	for done := 0; done < t.Bits/8; {
		here := at.plus(done)
		p := l.walk(here, ir.I8)
		if p.t == nil {
			done++
			continue
		}
		// A piece of a double stays within one of its words.
		room := l.layout.StoreSize(p.t) - int(p.rest.constant)
		if len(p.rest.terms) > 0 {
			room = here.knownAlign()
		} else if p.t == ir.Double && room > 4 {
			room -= 4
		}
		n := min(room, t.Bits/8-done)
		visit(piece{p, l.Module.IntType(8 * n), l.Scale(l.sum(p.rest.constant, p.rest.terms, 1), 8), 8 * done})
		done += n
	}
}

// word returns the integer that holds a piece, from the scalar that holds it, and where the piece starts in that.
func (l *lowering) word(scalar, shift *ir.Value) (word, start *ir.Value) {
	switch scalar.Type {
	case ir.Double:
		words := l.Cast(ir.OpBitCast, scalar, l.Module.VectorOf(ir.I32, 2))
		return l.Emit(ir.OpExtractElement, ir.I32, words, l.lane(shift)), l.Binary(ir.OpAnd, shift, l.Module.I32(31))
	case ir.I1:
		return l.Cast(ir.OpZExt, scalar, ir.I32), shift
	}
	t := l.Module.IntType(scalar.Type.Bits)
	return l.Cast(ir.OpBitCast, scalar, t), l.Resize(shift, t, false)
}

func (l *lowering) lane(shift *ir.Value) *ir.Value {
	return l.Binary(ir.OpLShr, shift, l.Module.I32(5))
}

// withWord undoes word.
func (l *lowering) withWord(scalar, shift, word *ir.Value) *ir.Value {
	switch scalar.Type {
	case ir.Double:
		words := l.Cast(ir.OpBitCast, scalar, l.Module.VectorOf(ir.I32, 2))
		word = l.Emit(ir.OpInsertElement, words.Type, words, word, l.lane(shift))
	case ir.I1:
		return l.Cast(ir.OpTrunc, word, ir.I1)
	}
	return l.Cast(ir.OpBitCast, word, scalar.Type)
}

func (l *lowering) shifted(op ir.Op, x, by *ir.Value) *ir.Value {
	if by.IsZero() {
		return x
	}
	return l.Binary(op, x, by)
}

func (l *lowering) loadPieces(t *ir.Type, at offset) *ir.Value {
	whole := l.Module.Zero(t)
	l.pieces(t, at, func(p piece) {
		word, start := l.word(l.loadPath(p.path), p.shift)
		bits := l.Resize(l.Resize(l.shifted(ir.OpLShr, word, start), p.t, false), t, false)
		bits = l.shifted(ir.OpShl, bits, l.Module.Int(t, int64(p.done)))
		if whole.IsZero() {
			whole = bits
		} else {
			whole = l.Binary(ir.OpOr, whole, bits)
		}
	})
	return whole
}

func (l *lowering) storePieces(value *ir.Value, at offset) {
	l.pieces(value.Type, at, func(p piece) {
		bits := l.Resize(l.shifted(ir.OpLShr, value, l.Module.Int(value.Type, int64(p.done))), p.t, false)
		pointer := l.pointerTo(p.path)
		placed := func(x, start *ir.Value) *ir.Value { return l.shifted(ir.OpShl, l.Resize(x, start.Type, false), start) }
		hole := func(start *ir.Value) *ir.Value {
			return l.Binary(ir.OpXor, placed(l.Module.Int(p.t, -1), start), l.Module.Int(start.Type, -1))
		}
		switch scalar := p.path.t; {
		case scalar.Bits == p.t.Bits:
			l.storePath(l.Cast(ir.OpBitCast, bits, scalar), pointer)
		case scalar == ir.I32 && l.root.shared:
			// Another thread may own the rest of the word.
			l.relaxedAtomic(ir.RMWAnd, pointer, hole(p.shift))
			l.relaxedAtomic(ir.RMWOr, pointer, placed(bits, p.shift))
		default:
			old := l.loadFrom(scalar, pointer)
			word, start := l.word(old, p.shift)
			word = l.Binary(ir.OpOr, l.Binary(ir.OpAnd, word, hole(start)), placed(bits, start))
			l.storePath(l.withWord(old, p.shift, word), pointer)
		}
	})
}

func (l *lowering) relaxedAtomic(rmw ir.RMW, pointer, operand *ir.Value) {
	v := l.Emit(ir.OpAtomicRMW, ir.I32, pointer, operand)
	v.RMW, v.Ordering, v.Align = rmw, ir.Monotonic, 4
}
