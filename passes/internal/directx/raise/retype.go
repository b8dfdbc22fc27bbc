package raise

import (
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// widen makes pointers opaque. It also gives min16float all 32 bits, as Direct3D allows, so that no device needs 16-bit floats for it.
func (r *raiser) widen(t *ir.Type) *ir.Type {
	switch {
	case t.IsPointer():
		return r.m.OpaquePointer(t.AddrSpace)
	case r.shader.Native16:
	case t == ir.Half:
		return ir.Float
	case t.Kind == ir.ArrayKind:
		return r.m.ArrayOf(r.widen(t.Elem), t.Len)
	}
	return t
}

// retype applies widen to every value, in place.
func (r *raiser) retype(f *ir.Function) {
	r.m.TypedPointers = false
	for _, other := range r.m.Functions() {
		other.Type = ir.Ptr
	}
	for _, g := range r.m.Globals() {
		g.Type, g.ElemType = r.widen(g.Type), r.widen(g.ElemType)
		if initial := g.Initializer(); initial != nil {
			g.SetInitializer(r.widenConstant(initial))
		}
	}
	var casts []*ir.Value
	for v := range f.Instructions() {
		r.retypeOperation(v)
		switch {
		case v.Op.IsCast():
			casts = append(casts, v)
		case v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
			// DXC writes seq_cst, but Interlocked orders nothing.
			v.Ordering = ir.Monotonic
			v.FailureOrdering = min(v.FailureOrdering, ir.Monotonic)
		case v.Op.IsTerminator():
			translateBranchHint(v)
		}
	}
	for _, v := range casts {
		if from := v.Operand(0); from.Type == v.Type {
			v.ReplaceWith(from)
		} else if v.Op == ir.OpBitCast && from.Type.Bits*from.Type.Lanes() != v.Type.Bits*v.Type.Lanes() {
			ir.Failf(v, "a float of minimum precision has no fixed bits")
		}
	}
	r.keepBreaks()
}

func (r *raiser) retypeOperation(v *ir.Value) {
	v.Type = r.widen(v.Type)
	if v.Op == ir.OpGEP || v.Op == ir.OpAlloca {
		v.ElemType = r.widen(v.ElemType)
	}
	for i := range v.NumOperands() {
		if operand := v.Operand(i); operand.IsConstant() {
			if wide := r.widenConstant(operand); wide != operand {
				v.SetOperand(i, wide)
			}
		}
	}
}

func (r *raiser) widenConstant(v *ir.Value) *ir.Value {
	switch t := r.widen(v.Type); {
	case v.Op == ir.OpBitCast && t.IsPointer():
		return r.widenConstant(v.Operand(0))
	case v.IsConstantExpr():
		r.retypeOperation(v)
	case t == v.Type:
	case v.Op == ir.OpFloat:
		return r.m.Float(t, v.Float64())
	case v.Op == ir.OpAggregate:
		members := v.AppendOperands(nil)
		for i, member := range members {
			members[i] = r.widenConstant(member)
		}
		return r.m.Aggregate(t, members)
	case v.IsUndefined():
		return r.m.Undef(t)
	default:
		return r.m.Zero(t)
	}
	return v
}

// translateBranchHint spells [branch] and [flatten] as clang does.
func translateBranchHint(v *ir.Value) {
	if hint := v.Metadata("dx.controlflow.hints"); hint != nil {
		m := v.Parent().Module
		v.SetMetadata("dx.controlflow.hints", nil)
		v.SetMetadata("hlsl.controlflow.hint", m.MDTuple(m.MDString("hlsl.controlflow.hint"), hint.At(2)))
	}
}

// keepBreaks hides DXC's constant from folding, since its branches keep wave operations in their loops.
func (r *raiser) keepBreaks() {
	condition := r.m.Lookup(dxil.BreakCondition)
	if condition == nil {
		return
	}
	r.m.ExpandConstantUsers(condition)
	for v := range r.entry.Function.Instructions() {
		if v.Op != ir.OpICmp || v.Pred != ir.EQ || !v.Operand(1).IsZero() {
			continue
		}
		if load := v.Operand(0); load.Op == ir.OpLoad && address.Root(load.Pointer()) == condition {
			v.ReplaceWith(ir.Before(v).CallIntrinsic(intrinsic.Break, nil, ir.I1))
			load.EraseIfDead()
		}
	}
}
