package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// IsNativeVector reports whether SPIR-V and WGSL have vectors of t's length.
func IsNativeVector(t *ir.Type) bool { return t.IsVector() && t.Len >= 2 && t.Len <= 4 }

// AnyLeaf tests the types in t that are no array or struct.
func AnyLeaf(m *ir.Module, t *ir.Type, test func(*ir.Type) bool) bool {
	switch t.Kind {
	case ir.StructKind:
		m.Meter.Expand(1)
		return slices.ContainsFunc(t.Fields, func(field *ir.Type) bool { return AnyLeaf(m, field, test) })
	case ir.ArrayKind:
		return AnyLeaf(m, t.Elem, test)
	}
	return test(t)
}

// IsPushConstantPointer reports whether v is the address of a block of push constants.
func IsPushConstantPointer(v *ir.Value) bool {
	if v.IntrinsicID() != intrinsic.PushConstantPointer || v.Operand(0).Op != ir.OpGlobal {
		return false
	}
	holds := v.Operand(0).ElemType
	return holds.IsTarget("spirv.PushConstant") && len(holds.Fields) == 1 && v.Operand(0).Type.AddrSpace == shader.PushConstantSpace
}

// IsAccess reports whether v is a load, store or atomic.
func IsAccess(v *ir.Value) bool {
	return v.Op == ir.OpLoad || v.Op == ir.OpStore || v.Op == ir.OpAtomicRMW || v.Op == ir.OpCmpXchg
}
