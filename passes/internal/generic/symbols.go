package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// isShader tells DirectX and Vulkan, whose memory is typed, from OpenCL, whose memory is bytes.
func isShader(m *ir.Module) bool { return shader.IsDirectX(m) || shader.IsVulkan(m) }

func isDiscardable(s *ir.Symbol) bool {
	return s.IsInternal() || s.Linkage == "linkonce" || s.Linkage == "linkonce_odr" || s.Linkage == "available_externally"
}

// describedGlobals marks, by ID, the globals that named metadata such as !hlsl.cbs lists.
// A later pass gives them uses, so they must stay as they are.
func describedGlobals(m *ir.Module) []bool {
	described := make([]bool, m.NumConstants())
	for _, named := range m.NamedMetadata {
		for _, node := range named.Nodes {
			m.Meter.Search(node.Len() / 4)
			for i := range node.Len() {
				v := node.At(i).Value()
				if v != nil && v.Op == ir.OpGlobal {
					described[v.ID] = true
				}
			}
		}
	}
	return described
}

// Internalize hides the definitions that nothing outside can reach. Entry
// points stay visible, and so do functions of default visibility if keepExports is set.
func Internalize(m *ir.Module, keepExports bool) {
	hide := func(s *ir.Symbol) {
		s.Linkage, s.Visibility, s.Preemption, s.DLLStorage, s.Comdat = "internal", "", "", "", ""
	}
	for _, f := range m.Definitions() {
		exported := keepExports && f.Visibility == "" && !isDiscardable(&f.Symbol)
		if !exported && !shader.IsEntry(f) {
			hide(&f.Symbol)
		}
	}
	described := describedGlobals(m)
	for _, g := range m.Globals() {
		if g.Initializer() != nil && g.Linkage != "appending" && !g.ExternallyInitialized && !described[g.ID] {
			hide(&g.Symbol)
		}
	}
}

func internalize(c *pass.Context) {
	Internalize(c.Module, !slices.ContainsFunc(c.Module.Definitions(), shader.IsEntry))
}

// RemoveDeadSymbols erases the functions and globals that no visible definition reaches.
func RemoveDeadSymbols(m *ir.Module) {
	live := describedGlobals(m)
	var work []*ir.Value
	reach := func(v *ir.Value) {
		if v.IsConstant() && !v.IsLiteral() && !live[v.ID] {
			live[v.ID], work = true, append(work, v)
		}
	}
	for _, g := range m.Globals() {
		if live[g.ID] || g.Initializer() != nil && !isDiscardable(&g.Symbol) {
			live[g.ID], work = true, append(work, &g.Value)
		}
	}
	for _, f := range m.Definitions() {
		if !isDiscardable(&f.Symbol) || shader.IsEntry(f) {
			reach(&f.Value)
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, operand := range v.Operands() {
			reach(operand)
		}
		f := v.AsFunction()
		if f != nil {
			for instruction := range f.Instructions() {
				for _, operand := range instruction.Operands() {
					reach(operand)
				}
			}
		}
	}
	for _, g := range m.Globals() {
		if !live[g.ID] {
			g.Erase()
		}
	}
	for _, f := range m.Functions() {
		if !live[f.ID] {
			f.Erase()
		}
	}
}
