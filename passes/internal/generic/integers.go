package generic

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// legalizeIntegers computes integers of widths that a GPU lacks in i32 limbs,
// lowest first. The bits of the top limb past the width are always zero.
//
//	%s = add i8 %a, %b     =>   %t = add i32 %a, %b
//	                            %s = and i32 %t, 255
//	%p = mul i33 %a, %b    =>   two limbs, and no i64
//
// A call, load or store that needs the width itself keeps it, between casts.
func legalizeIntegers(c *pass.Context) {
	LegalizeIntegers(c.Module, c.BoolOption("keep-i8"), c.BoolOption("narrow"))
}

// LegalizeIntegers leaves i1, i16, i32, i64 and, if asked, i8. With narrow, i16
// and i64 go too where only plain arithmetic has them, since each needs a device feature.
func LegalizeIntegers(m *ir.Module, keepI8, narrow bool) {
	w := widths{i8: keepI8, i16: !narrow, i64: !narrow}
	found := false
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			w.narrowLaneIndex(v)
			if touches(v, w.holdsIllegal) {
				found = true
				w.keepWhatNeeds(v)
			}
		}
	}
	if !found {
		return
	}
	for _, f := range m.Definitions() {
		Scalarize(f, w.hasIllegalLanes)
		work := definitionsFirst(f, func(v *ir.Value) bool { return touches(v, w.isIllegal) })
		if work != nil {
			replaceWithParts(f, work, &widener{widths: w, known: make([]limbs, f.NumValues())})
		}
	}
}

// narrowLaneIndex mends in place what is most often the only i64 of a shader.
func (w *widths) narrowLaneIndex(v *ir.Value) {
	if v.Op != ir.OpExtractElement && v.Op != ir.OpInsertElement {
		return
	}
	last := v.NumOperands() - 1
	index := v.Operand(last)
	if index.Op == ir.OpInt && index.Type == ir.I64 && !w.i64 && index.Bits <= math.MaxInt32 {
		v.SetOperand(last, v.Parent().Module.I32(int(index.Bits)))
	}
}

// widths says which of the optional widths are legal.
type widths struct{ i8, i16, i64 bool }

func (w *widths) isIllegal(t *ir.Type) bool {
	if t.Kind != ir.IntKind || t == ir.I32 || t == ir.I1 {
		return false
	}
	return (t != ir.I8 || !w.i8) && (t != ir.I16 || !w.i16) && (t != ir.I64 || !w.i64)
}

func (w *widths) holdsIllegal(t *ir.Type) bool { return w.isIllegal(t.Scalar()) }

func (w *widths) hasIllegalLanes(v *ir.Value) bool {
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		return false
	case ir.OpExtractElement, ir.OpInsertElement:
		return w.holdsIllegal(v.Type)
	}
	return touches(v, w.holdsIllegal)
}

// keepWhatNeeds makes i16 or i64 legal if v cannot do without it.
func (w *widths) keepWhatNeeds(v *ir.Value) {
	has := func(t *ir.Type) bool { return touches(v, func(other *ir.Type) bool { return other.Scalar() == t }) }
	plain, plainIfShort := false, false
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpICmp, ir.OpSelect,
		ir.OpPhi, ir.OpFreeze, ir.OpGEP, ir.OpExtractElement, ir.OpInsertElement, ir.OpShuffleVector,
		ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpSwitch:
		plain = true
	case ir.OpBitCast:
		plain = !has(ir.Half) && !has(ir.BFloat)
	case ir.OpCall:
		plain = isIntegerIntrinsic(v)
	default:
		plainIfShort = v.Op.IsIntBinary() || v.Op >= ir.OpFPToUI && v.Op <= ir.OpSIToFP
	}
	w.i16 = w.i16 || !plain && !plainIfShort && has(ir.I16)
	w.i64 = w.i64 || !plain && has(ir.I64)
}

// limbs is an integer as i32 values, lowest first.
type limbs = []*ir.Value

func limbCount(t *ir.Type) int { return (t.Bits + 31) / 32 }

type widener struct {
	*ir.Builder
	widths
	// known holds the limbs of each integer of illegal width, by ID.
	known []limbs
}

func (w *widener) whole(v *ir.Value) *ir.Value {
	return SliceBits(ir.After(v), w.known[v.ID], 0, v.Type)
}

// partsOf takes an integer of any width.
func (w *widener) partsOf(v *ir.Value) limbs {
	switch {
	case v.Op == ir.OpInt || v.IsUndefined():
		words := append(slices.Clone(v.Words()), v.Bits)
		w.Module.Meter.Expand(limbCount(v.Type))
		parts := make(limbs, limbCount(v.Type))
		for i := range parts {
			parts[i] = w.Module.I32(int(uint32(words[min(i/2, len(words)-1)] >> (i % 2 * 32))))
		}
		return parts
	case v.IsConstant() && w.isIllegal(v.Type):
		ir.Failf(v, "a constant expression of type %s cannot be widened", v.Type)
	case !w.isIllegal(v.Type):
		return cutIntoLimbs(w.Builder, v)
	case w.known[v.ID] != nil:
	case v.Op == ir.OpParam:
		w.known[v.ID] = cutIntoLimbs(ir.AtStart(v.Parent().Entry()), v)
	default:
		w.known[v.ID] = cutIntoLimbs(ir.After(v), v)
	}
	return w.known[v.ID]
}

func cutIntoLimbs(b *ir.Builder, v *ir.Value) limbs {
	b.Module.Meter.Expand(limbCount(v.Type))
	parts := make(limbs, limbCount(v.Type))
	for i := range parts {
		parts[i] = SliceBits(b, []*ir.Value{v}, 32*i, ir.I32)
	}
	return parts
}

// visit rewrites v, and reports whether the original is to be erased.
func (w *widener) visit(v *ir.Value) bool {
	w.Builder = ir.Before(v)
	var result limbs
	op := v.Op
	switch {
	case op == ir.OpPhi:
		for range limbCount(v.Type) {
			result = append(result, w.Phi(ir.I32))
		}
	case op == ir.OpSelect:
		result = w.choose(v.Operand(0), w.partsOf(v.Operand(1)), w.partsOf(v.Operand(2)))
	case op == ir.OpFreeze:
		for _, limb := range w.partsOf(v.Operand(0)) {
			result = append(result, w.Emit(ir.OpFreeze, ir.I32, limb))
		}
		result = w.wrap(result, v.Type.Bits)
	case op == ir.OpICmp:
		v.ReplaceUses(w.compare(v.Pred, w.partsOf(v.Operand(0)), w.partsOf(v.Operand(1)), v.Operand(0).Type.Bits))
		return true
	case op.IsIntBinary():
		result = w.arithmetic(v, w.partsOf(v.Operand(0)), w.partsOf(v.Operand(1)))
	case op >= ir.OpTrunc && op <= ir.OpSExt, op == ir.OpBitCast && v.Type == v.Operand(0).Type:
		from := v.Operand(0)
		result = w.partsOf(from)
		if op == ir.OpSExt {
			result = w.signExtend(result, from.Type.Bits, limbCount(v.Type))
		}
		result = w.resize(result, limbCount(v.Type))
		if op != ir.OpZExt && w.isIllegal(v.Type) {
			result = w.wrap(result, v.Type.Bits)
		}
	case op == ir.OpBitCast && v.Operand(0).Type == ir.Double:
		halves := w.Cast(op, v.Operand(0), w.Module.VectorOf(ir.I32, 2))
		result = limbs{w.Extract(halves, 0), w.Extract(halves, 1)}
	case op == ir.OpBitCast && v.Type == ir.Double:
		v.ReplaceUses(w.Cast(op, w.Compose(w.Module.VectorOf(ir.I32, 2), w.partsOf(v.Operand(0))), v.Type))
		return true
	case op == ir.OpFPToUI || op == ir.OpFPToSI:
		result = w.wrap(cutIntoLimbs(w.Builder, w.Cast(op, v.Operand(0), registerFor(v, v.Type))), v.Type.Bits)
	case op == ir.OpUIToFP || op == ir.OpSIToFP:
		v.ReplaceUses(w.Cast(op, w.register(v, v.Operand(0), op == ir.OpSIToFP), v.Type))
		return true
	case isIntegerIntrinsic(v):
		result = w.intrinsic(v)
	default:
		w.narrowIndices(v)
		return false
	}
	if w.isIllegal(v.Type) {
		w.known[v.ID] = result
	} else {
		v.ReplaceUses(SliceBits(w.Builder, result, 0, v.Type))
	}
	return true
}

// registerFor returns i32 or i64, whichever holds a t for an operation that limbs cannot do.
func registerFor(user *ir.Value, t *ir.Type) *ir.Type {
	if t.Bits > 64 {
		ir.Failf(user, "%s of %s cannot be lowered: it needs more than 64 bits", user.Op, t)
	} else if t.Bits > 32 {
		return ir.I64
	}
	return ir.I32
}

func (w *widener) register(user, v *ir.Value, signed bool) *ir.Value {
	t, parts := registerFor(user, v.Type), w.partsOf(v)
	if signed {
		parts = w.signExtend(parts, v.Type.Bits, len(parts))
	}
	return SliceBits(w.Builder, parts, 0, t)
}

// narrowIndices gives i32 indices to the instructions that take any width.
func (w *widener) narrowIndices(v *ir.Value) {
	switch v.Op {
	case ir.OpSwitch:
		w.narrowSwitch(v)
	case ir.OpGEP:
		for i, index := range v.Operands() {
			if w.isIllegal(index.Type) {
				v.SetOperand(i, w.signExtend(w.partsOf(index), index.Type.Bits, 1)[0])
			}
		}
	case ir.OpExtractElement, ir.OpInsertElement:
		last := v.NumOperands() - 1
		if w.isIllegal(v.Operand(last).Type) {
			v.SetOperand(last, w.partsOf(v.Operand(last))[0])
		}
	}
}

// narrowSwitch switches on the value if it has one limb, and else on the number of the case that matches.
func (w *widener) narrowSwitch(v *ir.Value) {
	value, width := w.partsOf(v.Operand(0)), v.Operand(0).Type.Bits
	key := value[0]
	if len(value) > 1 {
		key = w.Module.I32(0)
	}
	for i := 1; i < v.NumSuccessors(); i++ {
		match := w.partsOf(v.Operand(2 * i))
		label := match[0]
		if len(value) > 1 {
			label = w.Module.I32(i)
			key = w.Select(w.compare(ir.EQ, value, match, width), label, key)
		}
		v.SetOperand(2*i, label)
	}
	v.SetOperand(0, key)
}
