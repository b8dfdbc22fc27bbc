package resource

import (
	"fmt"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

const clang22Remedy = "compile the shader with clang 23 or DXC"

// WarnOfClang22 reports the layouts that clang 22 gets wrong, and that its IR holds too little to repair.
func WarnOfClang22(c *pass.Context) {
	m := c.Module
	if m.Layout().VectorsByElement || m.Triple == shader.FinishedTriple {
		return
	}
	for _, node := range m.Named(cbufferList) {
		if buffer, _ := readCBuffer(node); buffer.layout != nil && !handle.IsLayout(buffer.layout) {
			if why := misplacement(m, buffer.layout, map[*ir.Type]bool{}); why != "" {
				c.Warnf(&buffer.handle.Value, "in the cbuffer %s, %s; %s", buffer.name(), why, clang22Remedy)
			}
		}
	}
	if !shader.IsDirectX(m) {
		return
	}
	for _, call := range m.CallsOf(intrinsic.MemCpy) {
		if length := call.Operand(2); length.Op == ir.OpInt && countsFourLanes(m, call.Operand(0), int(length.Bits)) {
			c.Warnf(call, "clang 22 counts four lanes for each vector of three here, so this copy overwrites what follows; %s", clang22Remedy)
		}
	}
}

// misplacement describes the first member of a cbuffer's type that does not lie where HLSL's rules put it.
func misplacement(m *ir.Module, t *ir.Type, seen map[*ir.Type]bool) string {
	if seen[t] {
		return ""
	}
	seen[t] = true
	layout := m.Layout()
	if t.Kind == ir.ArrayKind {
		// Each element of a true array starts a row.
		if t.Len > 1 && t.Elem.Bits > 0 && t.Len != 16 && t.Len != 4 {
			return "clang 22 packs a matrix (" + t.String() + ") without starting a row for each column"
		}
		return misplacement(m, t.Elem, seen)
	}
	for i := 0; t.Kind == ir.StructKind && i < len(t.Fields); i++ {
		field := t.Fields[i]
		if i > 0 && t.Fields[i-1].IsPadding() && field.IsVector() {
			due, got := ir.AlignUp(layout.Offset(t, i-1), layout.Size(field.Elem)), layout.Offset(t, i)
			if size := field.Len * layout.Size(field.Elem); due%handle.RowBytes+size <= handle.RowBytes && got > due && got == ir.AlignUp(due, size) {
				return fmt.Sprintf("clang 22 puts a %s at offset %d, where HLSL has it at %d unless packoffset says otherwise", field, got, due)
			}
		}
		if why := misplacement(m, field, seen); why != "" {
			return why
		}
	}
	return ""
}

// countsFourLanes reports whether a copy is a third longer than the rows of three lanes that it goes to.
func countsFourLanes(m *ir.Module, to *ir.Value, length int) bool {
	if to.Op != ir.OpGEP && to.Op != ir.OpAlloca && to.Op != ir.OpGlobal {
		return false
	}
	row, lanes := to.ElemType, to.ElemType
	for lanes.Kind == ir.ArrayKind {
		lanes = lanes.Elem
	}
	if !lanes.IsVector() || lanes.Len != 3 {
		return false
	}
	for ; row.Kind == ir.ArrayKind; row = row.Elem {
		if 4*m.Layout().Size(row) == 3*length {
			return true
		}
	}
	return false
}
