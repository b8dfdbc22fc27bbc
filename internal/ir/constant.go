package ir

import (
	"encoding/binary"
	"math"
	"slices"
)

// scalarTable interns the constants that are an op, a type and 64 bits. It is
// open-addressed because Go's maps hash slowly in wasm.
type scalarTable struct {
	slots []*Value
	count int
}

func (t *scalarTable) slot(op Op, typ *Type, bits uint64) **Value {
	hash := (bits ^ uint64(typ.ID)<<40 ^ uint64(op)<<56) * 0x9E3779B97F4A7C15
	hash = (hash ^ hash>>32) * 0x9E3779B97F4A7C15 >> 32
	for mask := uint64(len(t.slots) - 1); ; hash++ {
		slot := &t.slots[hash&mask]
		if v := *slot; v == nil || v.Bits == bits && v.Type == typ && v.Op == op {
			return slot
		}
	}
}

func (t *scalarTable) grow() {
	old := t.slots
	t.slots = make([]*Value, max(128, 4*len(old)))
	for _, v := range old {
		if v != nil {
			*t.slot(v.Op, v.Type, v.Bits) = v
		}
	}
}

func (m *Module) scalar(op Op, t *Type, bits uint64) *Value {
	if 2*m.scalars.count >= len(m.scalars.slots) {
		m.scalars.grow()
	}
	slot := m.scalars.slot(op, t, bits)
	if *slot == nil {
		*slot = m.asConstant(m.newValue(op, t), untracked)
		(*slot).Bits = bits
		m.scalars.count++
	}
	return *slot
}

func (m *Module) asConstant(v *Value, extra state) *Value {
	v.state, v.ID = constant|extra, m.numConstants
	m.numConstants++
	return v
}

// keyed interns a literal by its op, its type and what describe appends. fresh says that it is new.
func (m *Module) keyed(op Op, t *Type, members []*Value, describe func([]byte) []byte) (v *Value, fresh bool) {
	m.scratch = describe(binary.LittleEndian.AppendUint32(append(m.scratch[:0], byte(op)), uint32(t.ID)))
	v = m.aggregates[string(m.scratch)]
	if v != nil {
		return v, false
	}
	v = m.asConstant(m.NewInstruction(op, t, members...), untracked)
	m.aggregates[string(m.scratch)] = v
	return v, true
}

// NumConstants is one more than the highest ID of a constant or symbol so far.
func (m *Module) NumConstants() int { return int(m.numConstants) }

// Int returns n wrapped to an integer type, or in every lane of a vector of integers.
func (m *Module) Int(t *Type, n int64) *Value {
	switch {
	case t.Kind == VectorKind:
		return m.Splat(t, m.Int(t.Elem, n))
	case t.Bits > 64:
		words := slices.Repeat([]uint64{uint64(n >> 63)}, (t.Bits+63)/64)
		words[0] = uint64(n)
		return m.Wide(t, words)
	}
	return m.scalar(OpInt, t, uint64(n)&(math.MaxUint64>>(64-t.Bits)))
}

// I32 returns an i32.
func (m *Module) I32(n int) *Value { return m.scalar(OpInt, I32, uint64(uint32(n))) }

// Bool returns an i1.
func (m *Module) Bool(truth bool) *Value {
	if truth {
		return m.scalar(OpInt, I1, 1)
	}
	return m.scalar(OpInt, I1, 0)
}

// Wide returns an integer or float of more than 64 bits, from words that start at the low end.
func (m *Module) Wide(t *Type, words []uint64) *Value {
	own := make([]uint64, (t.Bits+63)/64)
	m.Meter.Expand(len(own))
	copy(own, words)
	own[len(own)-1] &= math.MaxUint64 >> (-t.Bits & 63)
	op := OpInt
	if t.Kind == FloatKind {
		op = OpFloat
	}
	v, fresh := m.keyed(op, t, nil, func(key []byte) []byte {
		for _, word := range own {
			key = binary.LittleEndian.AppendUint64(key, word)
		}
		return key
	})
	if fresh {
		v.Bits, v.more().words = own[0], own
	}
	return v
}

// Float returns x rounded to half, bfloat, float or double, or in every lane of a vector of those.
func (m *Module) Float(t *Type, x float64) *Value {
	if t.Kind == VectorKind {
		return m.Splat(t, m.Float(t.Elem, x))
	}
	return m.scalar(OpFloat, t, EncodeFloat(t, x))
}

// FloatFromBits returns the float of at most 64 bits that has the given pattern.
func (m *Module) FloatFromBits(t *Type, bits uint64) *Value { return m.scalar(OpFloat, t, bits) }

// Undef returns undef.
func (m *Module) Undef(t *Type) *Value { return m.scalar(OpUndef, t, 0) }

// Poison returns poison.
func (m *Module) Poison(t *Type) *Value { return m.scalar(OpPoison, t, 0) }

// Zero returns 0, 0.0, null, none or zeroinitializer, as suits the type.
func (m *Module) Zero(t *Type) *Value {
	switch {
	case t.Bits > 64:
		return m.Wide(t, nil)
	case t.Kind == IntKind:
		return m.scalar(OpInt, t, 0)
	case t.Kind == FloatKind:
		return m.scalar(OpFloat, t, 0)
	case t.Kind == PointerKind || t.Kind == TokenKind:
		return m.scalar(OpNull, t, 0)
	}
	return m.scalar(OpZero, t, 0)
}

func (m *Module) textConstant(op Op, t *Type, text string) *Value {
	v, fresh := m.keyed(op, t, nil, func(key []byte) []byte { return append(key, text...) })
	if fresh {
		v.more().text = text
	}
	return v
}

// ConstString returns the i8 array of exactly these bytes.
func (m *Module) ConstString(bytes string) *Value {
	return m.textConstant(OpString, m.ArrayOf(I8, len(bytes)), bytes)
}

// InlineAsm returns a callee of pointer type t. text is what follows the keyword asm.
func (m *Module) InlineAsm(t *Type, text string) *Value { return m.textConstant(OpInlineAsm, t, text) }

// BlockAddress returns the address of a block, for use within its own function.
func (m *Module) BlockAddress(b *Block) *Value {
	v := m.asConstant(m.newValue(OpBlockAddress, m.PointerTo(I8, 0)), 0)
	v.more().owner, m.BlockAddresses = b, true
	return v
}

// Aggregate returns a constant vector, array or struct. Members that are all
// zero, all undef or all poison give that constant instead.
func (m *Module) Aggregate(t *Type, members []*Value) *Value {
	literal, zero, undef, poison := true, true, true, true
	for _, member := range members {
		literal = literal && member.IsLiteral()
		zero = zero && member.IsZero()
		undef = undef && member.Op == OpUndef
		poison = poison && member.Op == OpPoison
	}
	switch {
	case zero:
		return m.Zero(t)
	case undef:
		return m.Undef(t)
	case poison:
		return m.Poison(t)
	case !literal:
		return m.asConstant(m.NewInstruction(OpAggregate, t, members...), 0)
	}
	v, _ := m.keyed(OpAggregate, t, members, func(key []byte) []byte {
		for _, member := range members {
			key = binary.LittleEndian.AppendUint32(key, uint32(member.ID))
		}
		return key
	})
	return v
}

// Splat returns the constant vector of type t with lane in every lane.
func (m *Module) Splat(t *Type, lane *Value) *Value {
	m.Meter.Expand(t.Len / 4)
	return m.Aggregate(t, slices.Repeat([]*Value{lane}, t.Len))
}

// ConstantExpr makes an operation on constants. The caller sets ElemType, Flags
// or Pred as for an instruction. Expressions are not interned.
func (m *Module) ConstantExpr(op Op, result *Type, operands ...*Value) *Value {
	return m.asConstant(m.NewInstruction(op, result, operands...), 0)
}

// Member returns field or element i of a constant in any of its forms, or nil
// if v is not one whose members are known.
func (m *Module) Member(v *Value, i int) *Value {
	if i < 0 || i >= v.Type.NumMembers() {
		return nil
	}
	switch v.Op {
	case OpAggregate:
		return v.Operand(i)
	case OpString:
		return m.Int(I8, int64(v.Bytes()[i]))
	case OpZero:
		return m.Zero(v.Type.Member(i))
	case OpUndef, OpPoison:
		return m.scalar(v.Op, v.Type.Member(i), 0)
	}
	return nil
}

// IsZero reports whether v is a constant with no bit set.
func (v *Value) IsZero() bool {
	if v.Op == OpInt || v.Op == OpFloat {
		return v.Bits == 0 && !slices.ContainsFunc(v.Words(), func(word uint64) bool { return word != 0 })
	}
	return v.Op == OpZero || v.Op == OpNull
}

// IsUndefined reports whether v is undef or poison.
func (v *Value) IsUndefined() bool { return v.Op == OpUndef || v.Op == OpPoison }

// Signed returns an OpInt sign-extended. Bits has it zero-extended.
func (v *Value) Signed() int64 { return SignExtend(v.Bits, v.Type.Bits) }

// SignExtend reads the low width bits as a signed number.
func SignExtend(bits uint64, width int) int64 {
	shift := max(0, 64-width)
	return int64(bits<<shift) >> shift
}

// Float64 returns the number that an OpFloat of at most 64 bits holds.
func (v *Value) Float64() float64 { return DecodeFloat(v.Type, v.Bits) }

// Words returns a constant of more than 64 bits, low word first; else nil.
func (v *Value) Words() []uint64 { return v.peek().words }

// Bytes returns the contents of an OpString or OpInlineAsm.
func (v *Value) Bytes() string { return v.peek().text }

// CString returns the text, up to its NUL, of the constant global that pointer
// names, through casts and zero GEPs.
func CString(pointer *Value) (text string, ok bool) {
	for pointer.Op == OpBitCast || pointer.Op == OpAddrSpaceCast || pointer.Op == OpGEP && pointer.HasZeroIndices() {
		pointer = pointer.Operand(0)
	}
	g := pointer.AsGlobal()
	if g == nil || g.Initializer() == nil {
		return "", false
	}
	switch value := g.Initializer(); value.Op {
	case OpZero:
		return "", true
	case OpString:
		text = value.Bytes()
		g.Module.Meter.Search(len(text) / 8)
		for i := range len(text) {
			if text[i] == 0 {
				return text[:i], true
			}
		}
		return text, true
	}
	return "", false
}

// HasZeroIndices reports whether a GEP leaves its address as it is.
func (v *Value) HasZeroIndices() bool {
	for i := 1; i < len(v.operands); i++ {
		if !v.Operand(i).IsZero() {
			return false
		}
	}
	return true
}

// FromBits returns the integer or float of at most 64 bits that has the low bits of pattern.
func (m *Module) FromBits(t *Type, pattern uint64) *Value {
	if t.IsFloat() {
		return m.FloatFromBits(t, pattern&(math.MaxUint64>>(64-t.Bits)))
	}
	return m.Int(t, int64(pattern))
}
