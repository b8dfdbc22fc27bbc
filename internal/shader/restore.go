package shader

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// DropErased forgets the entries and variables that passes have taken out of the module.
func (i *Interface) DropErased() {
	i.Entries = slices.DeleteFunc(i.Entries, func(e *Entry) bool { return e.Function.IsErased() })
	i.Variables = slices.DeleteFunc(i.Variables, func(v *Variable) bool { return v.Global != nil && v.Global.IsErased() })
	for _, r := range i.Resources {
		if r.Block != nil && r.Block.IsErased() {
			r.Block = nil
		}
	}
}

// Restore makes an interface that was read from printed IR the module's own. Anyone may have edited that, so it is checked.
func Restore(m *ir.Module, i *Interface) {
	const mostResources = 1 << 20
	check := func(holds bool, what string) {
		if !holds {
			diag.Failf(diag.Pos{}, "the interface that is printed with the module has a malformed %s", what)
		}
	}
	for _, e := range i.Entries {
		check(e != nil && e.isWellFormed(), "entry")
	}
	i.byGlobal = map[*ir.Global]*Variable{}
	for _, v := range i.Variables {
		check(v != nil && v.isWellFormed() && (v.Global == nil || i.byGlobal[v.Global] == nil), "stage variable")
		i.byGlobal[v.Global] = v
	}
	for _, r := range i.Resources {
		check(r != nil && r.isWellFormed() && r.ID <= mostResources && i.Resource(r.ID) == nil, "resource")
		if r.ID > len(i.byID) {
			i.byID = append(i.byID, make([]*Resource, r.ID-len(i.byID))...)
		}
		i.byID[r.ID-1] = r
	}
	m.Interface = i
}

func (e *Entry) isWellFormed() bool {
	sizes := append(e.Threads[:], e.Wave.Min, e.Wave.Max, e.Wave.Preferred)
	return e.Function != nil && slices.Min(sizes) >= 0 && slices.Max(sizes) < 1<<31
}

func (v *Variable) isWellFormed() bool {
	if v.Global == nil {
		return v.Owner != nil && v.Row != nil && v.Stream >= 0 && v.Stream < MostStreams
	}
	if v.Arrayed && v.Global.ElemType.Kind != ir.ArrayKind {
		return false
	}
	return IsStageVariable(v.Global) && v.Output == (v.Global.Type.AddrSpace == OutputSpace) && v.Component >= 0
}

func (r *Resource) isWellFormed() bool {
	return r.ID > 0 && r.Count >= Unbounded && r.Offset >= 0 && r.Offset < 1<<31 && (r.Element == nil || *r.Element >= 0)
}
