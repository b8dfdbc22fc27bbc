package exec

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
)

// implicit is one of IGC's implicit arguments.
type implicit struct {
	name string
	id   int
	// owner is the explicit argument that an offset or a field belongs to.
	owner int
	// field is the offset of the field that it copies from a struct, or -1.
	field int
}

// implicitNames are IGC's names for its parameters. Up to printfBuffer they follow its oldest
// numbering; later releases added globalOffset after the first two.
var implicitNames = [...]string{
	"r0", "payloadHeader", "workDim", "numWorkGroups", "globalSize", "localSize", "enqueuedLocalSize",
	"localIdX", "localIdY", "localIdZ", "constBase", "globalBase", "privateBase", "printfBuffer",
	"bufferOffset", "bindlessOffset", "globalOffset",
}

// child returns the first node of IGC's metadata with that name.
func child(node *ir.Metadata, name string) *ir.Metadata {
	for i := range node.Len() {
		if node.At(i).At(0).Str() == name {
			return node.At(i)
		}
	}
	return nil
}

// functionMetadata returns the entry of f in the map FuncMD.
func functionMetadata(f *ir.Function) *ir.Metadata {
	for _, root := range f.Module.Named("IGCMetadata") {
		pairs := child(root, "FuncMD")
		for i := 1; i < pairs.Len(); i += 2 {
			if pairs.At(i).At(1).Value() == &f.Value {
				return pairs.At(i + 1)
			}
		}
	}
	return nil
}

// functionInfo returns the entry of f in !igc.functions.
func functionInfo(f *ir.Function) *ir.Metadata {
	for _, node := range f.Module.Named("igc.functions") {
		if node.At(0).Value() == &f.Value {
			return node.At(1)
		}
	}
	return nil
}

// number returns the integer in a named child, or -1.
func number(node *ir.Metadata, name string) int {
	if n, ok := child(node, name).At(1).Int(); ok {
		return max(int(int32(n)), -1)
	}
	return -1
}

// implicitEntries reads either form of the list, and leaves the names empty.
func implicitEntries(f *ir.Function) (entries []implicit) {
	list := child(functionMetadata(f), "implicitArgInfoList")
	for i := 1; i < list.Len(); i++ {
		e := list.At(i)
		entries = append(entries, implicit{id: number(e, "argId"), owner: number(e, "explicitArgNum"), field: number(e, "structArgOffset")})
	}
	if entries != nil {
		return entries
	}
	list = child(functionInfo(f), "implicit_arg_desc")
	for i := 1; i < list.Len(); i++ {
		e := list.At(i)
		entries = append(entries, implicit{id: int(integerAt(e, 0)), owner: number(e, "explicit_arg_num"), field: number(e, "struct_arg_offset")})
	}
	return entries
}

// implicitArguments goes by the parameters' names, which have outlasted several numberings, and then by their ids.
func implicitArguments(f *ir.Function) []implicit {
	list := implicitEntries(f)
	if len(list) > len(f.Params) {
		ir.Failf(&f.Value, "the metadata of @%s lists more implicit arguments than it has parameters", f.Name)
	}
	params, shift := f.Params[len(f.Params)-len(list):], 0
	if x := slices.IndexFunc(params, func(p *ir.Value) bool { return p.Type == ir.I16 }); x >= 0 && implicitName(list[x].id, 1) == "localIdX" {
		shift = 1
	}
	for i, param := range params {
		known := slices.IndexFunc(implicitNames[:], func(name string) bool {
			return strings.TrimRight(name, "0") == strings.TrimRight(param.Name, "0123456789")
		})
		if list[i].name = implicitName(list[i].id, shift); known >= 0 {
			list[i].name = implicitNames[known]
		}
	}
	return list
}

func implicitName(id, shift int) string {
	switch {
	case id == 54 || id == 57 || id == 59:
		return "bindlessOffset"
	case id == 2 && shift == 1:
		return "globalOffset"
	case id > 2:
		id -= shift
	}
	if id >= 0 && id <= slices.Index(implicitNames[:], "bufferOffset") {
		return implicitNames[id]
	}
	return "unknown"
}

// implicitArgument computes one from the job and the explicit arguments.
func (c *call) implicitArgument(arg implicit, explicit [][]reg) []reg {
	t, owned := c.returns, arg.owner >= 0 && arg.owner < len(explicit)
	if owned && arg.field >= 0 && len(explicit[arg.owner]) == 1 {
		return c.loadValue(t, c.offset(explicit[arg.owner][0], int64(arg.field)))
	}
	c.returns = ir.I32
	var lanes []reg
	switch arg.name {
	case "r0":
		c.hasScratch = true
		lanes = []reg{1: c.groupIndex(0), 5: c.literal(scratchStart), 6: c.groupIndex(1), 7: c.groupIndex(2)}
	case "payloadHeader", "globalOffset":
		lanes = append(c.allAxes((*call).globalOffset), c.allAxes((*call).localSize)...)
	case "workDim":
		lanes = workDimensions(c)
	case "numWorkGroups":
		lanes = c.allAxes((*call).groupCount)
	case "globalSize":
		lanes = c.allAxes((*call).globalSize)
	case "localSize", "enqueuedLocalSize":
		lanes = c.allAxes((*call).localSize)
	case "localIdX", "localIdY", "localIdZ":
		lanes = []reg{c.localIndex(int(arg.name[len(arg.name)-1] - 'X'))}
	case "bindlessOffset":
		if owned && c.job.Arguments[arg.owner].Buffer >= 0 {
			lanes = []reg{c.literal(c.surface(c.job.Arguments[arg.owner].Buffer))}
		}
	case "privateBase":
		lanes = []reg{c.literal(scratchStart)}
	case "constBase", "globalBase", "printfBuffer":
		lanes = []reg{c.literal(c.runtimeBuffer(arg.name))}
	case "unknown":
		c.failf("@%s has an implicit argument that the executor does not know", c.name)
	}
	return append(lanes, make([]reg, c.scalars(t))...)[:c.scalars(t)]
}

// runtimeBuffer returns memory that a driver would supply, which a job gives as a resource of that name.
func (d *decoder) runtimeBuffer(name string) uint64 {
	if i := slices.IndexFunc(d.job.Resources, func(res job.Resource) bool { return res.Name == name }); i >= 0 {
		return job.Address(i)
	}
	if name == "printfBuffer" {
		return d.void
	}
	return d.absent(`the kernel needs a resource named "` + name + `" in the job`)
}
