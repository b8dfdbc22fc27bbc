package legalize

import (
	"math"
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// legalize rewrites the instructions that LLVM 3.7 lacks or the validator refuses.
//
//	%a = freeze i32 %x       =>   %x
//	%b = fneg float %y       =>   fsub float -0.0, %y
//	%c = add i8 %p, %q       =>   i32 arithmetic that wraps as i8 does
func legalize(c *pass.Context) {
	m := c.Module
	for _, f := range m.Definitions() {
		generic.Scalarize(f, func(v *ir.Value) bool {
			return v.Op == ir.OpBitCast && v.Type.Lanes() != v.Operand(0).Type.Lanes() ||
				v.Op == ir.OpExtractElement && v.Operand(0).Op == ir.OpBitCast
		})
		for v := range f.Instructions() {
			if v.Op == ir.OpBitCast {
				avoidInt64(v)
			}
		}
	}
	generic.LegalizeIntegers(m, false, true)
	generic.Expand(m, expansionsAfterWidening)
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			legalizeInstruction(m, v)
		}
	}
}

// expansionsAfterWidening are those whose intrinsics the widening of integers makes.
var expansionsAfterWidening = []generic.Expansion{
	{ID: intrinsic.LeadingZeros, Expand: countZeros(intrinsic.FirstBitUHighFromTop)},
	{ID: intrinsic.TrailingZeros, Expand: countZeros(intrinsic.FirstBitLow)},
}

// avoidInt64 takes the bits of a double as two i32, so that they alone do not make the shader need Int64Ops.
func avoidInt64(cast *ir.Value) {
	b, from := ir.Before(cast), cast.Operand(0)
	if from.Type.Bits == 64 && cast.Type.Bits == 64 && from.Type != cast.Type {
		cast.ReplaceWith(join(b, cut(b, from, ir.I32), cast.Type))
	}
}

func legalizeInstruction(m *ir.Module, v *ir.Value) {
	v.Flags &^= ir.NUSW | ir.Disjoint | ir.NonNeg | ir.SameSign
	switch v.Op {
	case ir.OpFreeze:
		frozen := v.Operand(0)
		if frozen.IsUndefined() && v.Type.Kind != ir.TargetKind {
			frozen = m.Zero(v.Type)
		}
		v.ReplaceWith(frozen)
	case ir.OpFNeg:
		v.ReplaceWith(ir.Before(v).Binary(ir.OpFSub, m.Float(v.Type, math.Copysign(0, -1)), v.Operand(0)))
	case ir.OpGEP:
		v.Flags &^= ir.NUW
		// The validator refuses a constant index past the end, even on a path that is never taken.
		if isPastTheEnd(v) && !slices.ContainsFunc(v.Users(), func(user *ir.Value) bool { return !isAccess(user) }) {
			v.SetOperand(2, m.I32(0))
		}
	case ir.OpTrunc:
		v.Flags &^= ir.NUW | ir.NSW
	case ir.OpExtractElement, ir.OpInsertElement:
		last := v.NumOperands() - 1
		v.SetOperand(last, ir.Before(v).Resize(v.Operand(last), ir.I32, false))
	case ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		// The validator refuses this even on a path that is never taken. Direct3D gives all ones.
		if v.Operand(1).IsZero() {
			v.ReplaceWith(m.Int(v.Type, -1))
		}
	case ir.OpAdd, ir.OpSub:
		if v.Type == ir.I1 {
			v.Op, v.Flags = ir.OpXor, 0
		}
	case ir.OpMul:
		if v.Type == ir.I1 {
			v.Op, v.Flags = ir.OpAnd, 0
		}
	}
}

// isPastTheEnd reports whether a GEP picks, by a constant, an element that its flat array lacks.
func isPastTheEnd(gep *ir.Value) bool {
	array, base := gep.ElemType, gep.Pointer()
	if array.Kind != ir.ArrayKind || gep.NumOperands() != 3 || !isVariable(base) || base.ElemType != array {
		return false
	}
	index := gep.Operand(2)
	return index.Op == ir.OpInt && index.Bits >= uint64(array.Len)
}
