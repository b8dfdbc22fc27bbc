package wgsl

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// flattenVariables retypes the variables that WGSL cannot spell, and those that an atomic touches.
func flattenVariables(m *ir.Module, f *ir.Function, halfAsFloat bool) {
	joinGroupShared(m, halfAsFloat)
	atomic := map[*ir.Value]bool{}
	var variables []*ir.Value
	for v := range f.Instructions() {
		if !logical.IsAccess(v) || !logical.IsOwnVariable(address.Root(v.Pointer())) {
			continue
		}
		root := address.Root(v.Pointer())
		if _, seen := atomic[root]; !seen {
			variables = append(variables, root)
		}
		atomic[root] = atomic[root] || v.Ordering != ir.NotAtomic
		refuseWideAtomic(v)
	}
	for _, v := range variables {
		if atomic[v] || !keepsItsType(v) {
			logical.Flatten(m, v, atomic[v])
		}
	}
}

func keepsItsType(variable *ir.Value) bool {
	elem := variable.ElemType
	for elem.Kind == ir.ArrayKind {
		elem = elem.Elem
	}
	switch lane := elem.Scalar(); {
	case lane != ir.I32 && lane != ir.I1 && lane != ir.Float && lane != ir.Half:
		return false
	case elem.Lanes() == 3 && variable.Type.AddrSpace == shader.WorkgroupSpace:
		// WGSL would give it the room of four lanes.
		return false
	}
	return !elem.IsVector() || logical.IsNativeVector(elem)
}

// joinGroupShared puts all groupshared variables in one array of words, where WebGPU's padding of each,
// or halves that became floats, would take them past a limit.
func joinGroupShared(m *ir.Module, halfAsFloat bool) {
	variables, held, counted := groupShared(m)
	for _, g := range variables {
		if halfAsFloat {
			counted += m.Layout().Size(generic.HalfToFloat(m, g.ElemType)) - m.Layout().Size(g.ElemType)
		}
	}
	if !passesLimit(held, counted) {
		return
	}
	joined := m.NewGlobal("groupshared", m.ArrayOf(ir.I32, held/4), shader.WorkgroupSpace)
	joined.SetInitializer(m.Undef(joined.ElemType))
	offset := 0
	for _, g := range variables {
		start := m.ConstantExpr(ir.OpGEP, g.Type, &joined.Value, m.I32(offset))
		start.ElemType = ir.I8
		offset += ir.AlignUp(m.Layout().Size(g.ElemType), 4)
		g.ReplaceUses(start)
		g.Erase()
	}
}
