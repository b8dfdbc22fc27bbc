package intel

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
)

// !IGCMetadata is a tree of fields, each !{!"name", value or children...}.
// A missing field has its default, so every lookup accepts nil.

func moduleMD(m *ir.Module) *ir.Metadata {
	if roots := m.Named("IGCMetadata"); len(roots) > 0 && roots[0].Len() > 0 {
		return roots[0]
	}
	return nil
}

func fieldIndex(node *ir.Metadata, name string) int {
	for i := range node.Len() {
		if node.Ops[i].At(0).Str() == name {
			return i
		}
	}
	return -1
}

func field(node *ir.Metadata, name string) *ir.Metadata { return node.At(fieldIndex(node, name)) }

func intField(node *ir.Metadata, name string, fallback int) int {
	if n, ok := field(node, name).At(1).Int(); ok {
		return int(n)
	}
	return fallback
}

// children returns what follows the name of a field.
func children(node *ir.Metadata) []*ir.Metadata {
	if node.Len() == 0 {
		return nil
	}
	return node.Ops[1:]
}

func newField(m *ir.Module, name string, values ...*ir.Metadata) *ir.Metadata {
	return m.MDTuple(append([]*ir.Metadata{m.MDString(name)}, values...)...)
}

func setField(parent, child *ir.Metadata) {
	if at := fieldIndex(parent, child.At(0).Str()); at >= 0 {
		parent.Ops[at] = child
	} else {
		parent.Ops = append(parent.Ops, child)
	}
}

// editField returns a field that may be changed. It is a copy, since LLVM merges equal nodes.
func editField(m *ir.Module, parent *ir.Metadata, name string) *ir.Metadata {
	own := newField(m, name, children(field(parent, name))...)
	setField(parent, own)
	return own
}

// functionInfo is what the metadata says about one function.
type functionInfo struct {
	// properties is its entry in !igc.functions, and settings its value in FuncMD. Either may be nil.
	properties, settings *ir.Metadata
}

// describeFunctions returns a table indexed by the ID of a function.
func describeFunctions(m *ir.Module) []functionInfo {
	infos := make([]functionInfo, m.NumConstants())
	for _, entry := range m.Named("igc.functions") {
		if f := entry.At(0).Value(); f != nil && f.Op == ir.OpFunction {
			infos[f.ID].properties = entry.At(1)
		}
	}
	for pair := range slices.Chunk(children(field(moduleMD(m), "FuncMD")), 2) {
		if f := pair[0].At(1).Value(); f != nil && f.Op == ir.OpFunction && len(pair) == 2 && pair[1].Len() > 0 {
			infos[f.ID].settings = pair[1]
		}
	}
	return infos
}

func (info functionInfo) isKernel(f *ir.Function) bool {
	if kind, ok := field(info.properties, "function_type").At(1).Int(); ok {
		return kind == 0
	}
	return f.Attrs.Convention() == "spir_kernel"
}

// implicitArgument is a parameter that IGC added. It may belong to an explicit one.
type implicitArgument struct {
	id           int
	param, owner *ir.Value
}

// implicitArguments reads either form of the list. Its entries describe the last parameters.
func (info functionInfo) implicitArguments(f *ir.Function) []implicitArgument {
	entries := children(field(info.settings, "implicitArgInfoList"))
	older := len(entries) == 0
	if older {
		entries = children(field(info.properties, "implicit_arg_desc"))
	}
	first := len(f.Params) - len(entries)
	if first < 0 {
		ir.Failf(&f.Value, "the metadata lists %d implicit arguments, but @%s has %d parameters", len(entries), f.Name, len(f.Params))
	}
	list := make([]implicitArgument, len(entries))
	for i, entry := range entries {
		id, owner := intField(entry, "argId", -1), intField(entry, "explicitArgNum", -1)
		if n, ok := entry.At(0).Int(); ok && older {
			id, owner = int(n), intField(entry, "explicit_arg_num", -1)
		}
		list[i] = implicitArgument{id: id, param: f.Params[first+i]}
		if owner >= 0 && owner < len(f.Params) {
			list[i].owner = f.Params[owner]
		}
	}
	return list
}

func (info functionInfo) firstFreeUAV() int {
	return intField(field(info.settings, "resAllocMD"), "uavsNumType", 0)
}

const bindlessUAVResource = 4

// recordAllocation writes the indices of the promoted buffers, and the next free one, to resAllocMD.
func (info functionInfo) recordAllocation(m *ir.Module, promoted []*buffer, nextFree int, legacy bool) {
	number := func(name string, n int) *ir.Metadata { return newField(m, name, m.MDInt(n)) }
	allocation := editField(m, info.settings, "resAllocMD")
	setField(allocation, number("uavsNumType", nextFree))
	list := editField(m, allocation, "argAllocMDList")
	name := func(position int) string { return "argAllocMDListVec[" + strconv.Itoa(position) + "]" }
	for _, b := range promoted {
		position := int(b.param.ID)
		for n := list.Len() - 1; n <= position; n++ {
			list.Ops = append(list.Ops, newField(m, name(n), number("type", -1), number("extensionType", -1), number("indexType", -1)))
		}
		entry := newField(m, name(position), children(list.Ops[1+position])...)
		if legacy {
			setField(entry, number("type", bindlessUAVResource))
		}
		setField(entry, number("indexType", b.index))
		list.Ops[1+position] = entry
	}
}
