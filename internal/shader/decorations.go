package shader

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

const decorationsKey = "spirv.Decorations"

// Decoration is one of SPIR-V's, for a property of a Variable.
type Decoration struct {
	Kind int
	// A decoration has the operand that number points at, or else none, and stands for flag.
	number *int
	absent int
	flag   *bool
}

const numDecorations = 9 + numModes

// decorations returns an array, which takes no allocation.
func (v *Variable) decorations() [numDecorations]Decoration {
	list := [numDecorations]Decoration{
		{Kind: spirv.DecorationBuiltIn, number: &v.BuiltIn, absent: None},
		{Kind: spirv.DecorationLocation, number: &v.Location, absent: None},
		{Kind: spirv.DecorationComponent, number: &v.Component},
		{Kind: spirv.DecorationIndex, number: &v.BlendSource},
		{Kind: spirv.DecorationInvariant, flag: &v.Invariant},
		{Kind: spirv.DecorationStream, number: &v.Stream},
		{Kind: spirv.DecorationPatch, flag: &v.PerPatch},
		{Kind: spirv.DecorationPerPrimitiveEXT, flag: &v.PerPrimitive},
		{Kind: spirv.DecorationPerVertexKHR, flag: &v.AtVertices},
	}
	for i, mode := range v.modes() {
		list[numDecorations-numModes+i] = Decoration{Kind: mode.decoration, flag: mode.on}
	}
	return list
}

// Decorations lists those that v has.
func (v *Variable) Decorations() (list []Decoration) {
	for _, d := range v.decorations() {
		if d.flag != nil && *d.flag || d.number != nil && *d.number != d.absent {
			list = append(list, d)
		}
	}
	return list
}

// Operands returns the decoration's number, if it has one.
func (d Decoration) Operands() []uint32 {
	if d.number == nil {
		return nil
	}
	return []uint32{uint32(*d.number)}
}

// ReadDecorations sets what the !spirv.Decorations of v's global state.
func (v *Variable) ReadDecorations() {
	list, known := v.Global.Metadata(decorationsKey), v.decorations()
	for i := list.Len() - 1; i >= 0; i-- {
		at := indexOfDecoration(known, list.At(i))
		switch {
		case at < 0:
		case known[at].flag != nil:
			*known[at].flag = true
		default:
			operand, _ := list.At(i).At(1).Int()
			*known[at].number = int(operand)
		}
	}
	if v.BuiltIn != None {
		v.Location = None
	}
}

// DropDecorations takes from the global those that passes may change in v, so that printed IR does not state them twice.
func (v *Variable) DropDecorations() {
	const builtIn = 0
	list, known := v.Global.Metadata(decorationsKey), v.decorations()
	if list == nil {
		return
	}
	others := slices.DeleteFunc(slices.Clone(list.Ops), func(node *ir.Metadata) bool { return indexOfDecoration(known, node) > builtIn })
	if len(others) == 0 {
		v.Global.SetMetadata(decorationsKey, nil)
	} else if len(others) < list.Len() {
		v.Global.SetMetadata(decorationsKey, v.Global.Module.MDTuple(others...))
	}
}

// OtherDecorations returns the nodes of the global's !spirv.Decorations for which a Variable has no field.
func (v *Variable) OtherDecorations() (nodes []*ir.Metadata) {
	list := v.Global.Metadata(decorationsKey)
	for i := range list.Len() {
		if indexOfDecoration(v.decorations(), list.At(i)) < 0 {
			nodes = append(nodes, list.At(i))
		}
	}
	return nodes
}

func indexOfDecoration(known [numDecorations]Decoration, node *ir.Metadata) int {
	kind, isNumber := node.At(0).Int()
	return slices.IndexFunc(known[:], func(d Decoration) bool { return isNumber && d.Kind == int(kind) })
}
