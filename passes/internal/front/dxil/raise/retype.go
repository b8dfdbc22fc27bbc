package raise

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// widen makes pointers opaque. It also gives min16float all 32 bits, as Direct3D allows,
// so that no device needs 16-bit floats for it.
func (r *raiser) widen(t *ir.Type) *ir.Type {
	switch {
	case t.IsPointer():
		return r.m.OpaquePointer(t.AddrSpace)
	case t.Kind == ir.ArrayKind:
		return r.m.ArrayOf(r.widen(t.Elem), t.Len)
	case t.Kind == ir.StructKind && !strings.HasPrefix(t.Name, "dx.types."):
		return r.widenStruct(t)
	case r.shader.Native16:
		return t
	}
	return generic.HalfToFloat(r.m, t)
}

func (r *raiser) widenStruct(t *ir.Type) *ir.Type {
	if r.widened == nil {
		r.widened = map[*ir.Type]*ir.Type{}
	}
	if r.widened[t] == nil {
		r.widened[t] = t
		fields := make([]*ir.Type, len(t.Fields))
		for i, field := range t.Fields {
			fields[i] = r.widen(field)
		}
		if cells := matrixCells(r.m, t); cells != nil && t.Fields[0].Elem.Scalar() == ir.I1 {
			fields[0] = cells
		}
		if !slices.Equal(fields, t.Fields) {
			r.widened[t] = r.m.StructOf(fields...)
		}
	}
	return r.widened[t]
}

// retype applies widen to every value, and spells the rest that differs as clang does.
func (r *raiser) retype(f *ir.Function) {
	r.m.TypedPointers = false
	r.m.Meter.Search(len(r.m.Functions()) + 4*len(r.m.Globals()))
	for _, other := range r.m.Functions() {
		other.Type = ir.Ptr
	}
	for v := range f.Instructions() {
		if r.needsWiderStruct(v) {
			ir.Failf(v, "DXIL has structs only as the results of operations")
		}
	}
	generic.Retype(f, r.widen)
	for v := range f.Instructions() {
		switch {
		case v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg:
			// DXC writes seq_cst, but Interlocked orders nothing.
			v.Ordering, v.FailureOrdering = ir.Monotonic, min(v.FailureOrdering, ir.Monotonic)
		case (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.AccessType().Scalar() == ir.I16:
			// DXIL's layout aligns a min16int to a word, and Vulkan's does not.
			v.Align = min(v.Align, 2)
		case v.Op.IsTerminator():
			translateBranchHint(v)
		}
	}
	r.keepBreaks()
}

// needsWiderStruct reports whether v moves a field whose type widen changes. DXIL's own structs keep their fields,
// so only those that are raised with their call can be widened.
func (r *raiser) needsWiderStruct(v *ir.Value) bool {
	switch v.Op {
	case ir.OpInsertValue:
		return r.widen(v.Operand(1).Type) != v.Operand(1).Type
	case ir.OpExtractValue:
		return r.widen(v.Type) != v.Type && !dxil.IsCall(v.Operand(0))
	}
	return false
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

// matrixCells returns the array of scalars in which DXIL keeps a matrix, or nil for any other type. A bool takes a word.
func matrixCells(m *ir.Module, t *ir.Type) *ir.Type {
	if !strings.HasPrefix(t.Name, "class.matrix.") || len(t.Fields) != 1 || t.Fields[0].Kind != ir.ArrayKind {
		return nil
	}
	rows := t.Fields[0]
	scalar := rows.Elem.Scalar()
	if scalar == ir.I1 {
		scalar = ir.I32
	}
	return m.ArrayOf(scalar, rows.Len*rows.Elem.Lanes())
}
