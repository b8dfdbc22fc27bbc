package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// translateAttachments leaves each instruction only the metadata that the validator knows.
func translateAttachments(f *ir.Function) {
	loops := map[*ir.Metadata]*ir.Metadata{}
	for v := range f.Instructions() {
		var kept []ir.Attachment
		for _, a := range v.Attached {
			switch a.Kind {
			case "dbg":
			case "dx.precise":
				a.Node = f.Module.MDTuple(f.Module.MDInt(1))
			case "hlsl.controlflow.hint":
				a = ir.Attachment{Kind: "dx.controlflow.hints", Node: branchHint(v, a.Node)}
			case "llvm.loop":
				// The back edges of one loop must go on sharing their node.
				if _, done := loops[a.Node]; !done {
					loops[a.Node] = loopHint(v, a.Node)
				}
				a.Node = loops[a.Node]
			default:
				continue
			}
			if a.Node != nil {
				kept = append(kept, a)
			}
		}
		v.Attached = kept
	}
}

// selfNamed makes a distinct node whose first operand is itself.
func selfNamed(m *ir.Module, rest ...*ir.Metadata) *ir.Metadata {
	node := m.MDTuple()
	node.Distinct, node.Ops = true, append([]*ir.Metadata{node}, rest...)
	return node
}

// branchHint translates [branch] and [flatten], or returns nil.
func branchHint(v *ir.Value, node *ir.Metadata) *ir.Metadata {
	const branch, flatten = 1, 2
	hint, _ := node.At(1).Int()
	if !v.Op.IsTerminator() || hint != branch && hint != flatten {
		return nil
	}
	m := v.Parent().Module
	return selfNamed(m, m.MDString("dx.controlflow.hints"), m.MDInt(int(hint)))
}

// loopHint keeps the last of a loop's hints about unrolling, or returns nil.
func loopHint(v *ir.Value, node *ir.Metadata) *ir.Metadata {
	m := v.Parent().Module
	for _, hint := range slices.Backward(node.Ops) {
		name := hint.At(0).Str()
		if count, ok := hint.At(1).Int(); ok && name == "llvm.loop.unroll.count" {
			return selfNamed(m, m.MDTuple(m.MDString(name), m.MDInt(int(count))))
		}
		if name == "llvm.loop.unroll.disable" || name == "llvm.loop.unroll.full" {
			return selfNamed(m, m.MDTuple(m.MDString(name)))
		}
	}
	return nil
}
