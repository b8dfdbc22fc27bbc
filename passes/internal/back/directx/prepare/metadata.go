package prepare

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

func isDebugInfo(md *ir.Metadata) bool { return md != nil && md.Form == ir.MDSpecial }

// stripNamedMetadata drops debug information, and reports whether there was any.
func stripNamedMetadata(m *ir.Module) (hadDebugInfo bool) {
	const warning, lastOldBehavior = 2, 6
	hadDebugInfo = m.Named("llvm.dbg.cu") != nil
	for _, named := range m.NamedMetadata {
		named.Nodes = slices.DeleteFunc(named.Nodes, isDebugInfo)
	}
	m.SetNamed("llvm.dbg.cu")
	flags := slices.DeleteFunc(m.Named("llvm.module.flags"), func(flag *ir.Metadata) bool {
		return flag.At(1).Str() == "Debug Info Version" || flag.At(1).Str() == "Dwarf Version"
	})
	for _, flag := range flags {
		if behavior, _ := flag.At(0).Int(); behavior > lastOldBehavior {
			flag.Ops[0] = m.MDInt(warning)
		}
	}
	m.SetNamed("llvm.module.flags", flags...)
	return hadDebugInfo
}

// stripAttachments keeps the kinds that mean something to the validator and to drivers.
func stripAttachments(v *ir.Value) {
	var kept []ir.Attachment
	for _, attached := range v.Attached {
		known := attached.Kind == "llvm.loop" || attached.Kind == "range" || strings.HasPrefix(attached.Kind, "dx.")
		if known && !isDebugInfo(attached.Node) {
			kept = append(kept, attached)
		}
	}
	v.Attached = kept
}

// retypeMetadata converts the constants that root reaches, and drops source locations, such as those of loops.
func (t *retyper) retypeMetadata(root *ir.Metadata) {
	for work := []*ir.Metadata{root}; len(work) > 0; {
		node := work[len(work)-1]
		work = work[:len(work)-1]
		if t.visited[node.ID] {
			continue
		}
		t.visited[node.ID] = true
		node.Ops = slices.DeleteFunc(slices.Clone(node.Ops), isDebugInfo)
		for i, op := range node.Ops {
			if v := op.Value(); v != nil && v.IsConstant() {
				if converted := t.constant(v); converted != v {
					node.Ops[i] = t.m.MDValue(converted)
				}
			} else if op.IsNode() {
				work = append(work, op)
			}
		}
	}
}
