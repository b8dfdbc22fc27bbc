package legalize

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// scalarizeData turns the vectors in variables into arrays of the same size. The
// accesses name their own types, so they stay as they are.
//
//	@v = global [2 x <4 x i32>] ...   =>   @v.scalarized = global [2 x [4 x i32]] ...
func scalarizeData(c *pass.Context) {
	m := c.Module
	if m.TypedPointers {
		return
	}
	for _, g := range m.Globals() {
		t := withoutVectors(m, g.ElemType)
		if t == g.ElemType || !isVariable(&g.Value) {
			continue
		}
		if initial := g.Initializer(); initial != nil {
			initial = generic.ConstantAt(m, initial, 0, t)
			if initial == nil {
				continue
			}
			g.SetInitializer(initial)
		}
		g.ElemType = t
		m.Rename(&g.Value, suffixed(g.Name, ".scalarized"))
	}
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if v.Op != ir.OpAlloca {
				continue
			}
			if t := withoutVectors(m, v.ElemType); t != v.ElemType {
				v.ElemType, v.Name = t, suffixed(v.Name, ".scalarize")
			}
		}
	}
}

func suffixed(name, suffix string) string {
	if name == "" {
		return ""
	}
	return name + suffix
}

func withoutVectors(m *ir.Module, t *ir.Type) *ir.Type {
	layout := m.Layout()
	switch {
	case t.Kind == ir.ArrayKind:
		return m.ArrayOf(withoutVectors(m, t.Elem), t.Len)
	case t.IsVector() && t.Elem.Bits == 8*layout.Size(t.Elem):
		return m.ArrayOf(t.Elem, layout.Size(t)/layout.Size(t.Elem))
	}
	return t
}

// isVariable reports whether v is memory that the shader itself lays out.
func isVariable(v *ir.Value) bool {
	if v.Op == ir.OpGlobal {
		g := v.AsGlobal()
		return !g.Alias && (v.Type.AddrSpace == ir.GroupSharedSpace || v.Type.AddrSpace == 0 && g.Initializer() != nil)
	}
	return v.Op == ir.OpAlloca && (v.NumOperands() == 0 || v.Operand(0).Op == ir.OpInt)
}
