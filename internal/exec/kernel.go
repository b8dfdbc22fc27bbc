package exec

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/job"
)

// arguments returns the values of an entry point's parameters: those of the job, then IGC's implicit ones.
func (d *decoder) arguments(entry *ir.Function) [][]reg {
	implicit := implicitArguments(entry)
	explicit := len(entry.Params) - len(implicit)
	if len(d.job.Arguments) != explicit {
		d.failf(`@%s takes %d arguments, but the job's "arguments" has %d`, entry.Name, explicit, len(d.job.Arguments))
	}
	c := &call{decoder: d, name: entry.Name}
	args := make([][]reg, len(entry.Params))
	for i, param := range entry.Params {
		if c.returns = param.Type; i < explicit {
			args[i] = c.explicitArgument(param, d.job.Arguments[i])
		} else {
			args[i] = c.implicitArgument(implicit[i-explicit])
		}
	}
	return args
}

func (d *decoder) explicitArgument(param *ir.Value, arg job.Argument) []reg {
	byValue := param.Parent().Attrs.Param(int(param.ID)).Find("byval")
	switch isMemory := arg.Buffer >= 0 || arg.LocalBytes > 0; {
	case isMemory && !param.Type.IsPointer():
		d.failf("argument %d has the type %s, but the job gives it memory", param.ID, param.Type)
	case isMemory && (arg.LocalBytes > 0) != (param.Type.AddrSpace == groupSpace):
		d.failf(`argument %d: {"local": BYTES} is for pointers to local memory, and a buffer for all others`, param.ID)
	case arg.LocalBytes > 0:
		pointer, _ := d.allocateShared(arg.LocalBytes)
		return []reg{d.literal(pointer)}
	case isMemory && isBindless(param):
		return []reg{d.literal(d.surface(arg.Buffer))}
	case isMemory:
		return []reg{d.literal(job.Address(arg.Buffer))}
	case byValue != nil && byValue.Type != nil:
		pointer, data := d.allocate(d.layout.Of(byValue.Type).Size)
		d.eachWord(byValue.Type, d.jobValue(byValue.Type, arg.Value), func(offset, size int, word reg) {
			job.PutWord(data[offset:][:size], d.constantBits(word))
		})
		return []reg{d.literal(pointer)}
	}
	return d.jobValue(param.Type, arg.Value)
}

// jobValue gives a value of the job the type that the shader wants.
func (d *decoder) jobValue(t *ir.Type, v job.Value) []reg {
	regs := make([]reg, 0, d.scalars(t))
	if v.Bytes == nil && len(v.Numbers) != cap(regs) {
		d.failf("the job gives %d numbers for a value of type %s", len(v.Numbers), t)
	}
	d.eachPart(t, 0, func(part *ir.Type, offset int) {
		width := d.layout.Bits(part)
		if width == 0 || width > 64 {
			d.failf("a job cannot give a value of type %s", part)
		}
		regs = append(regs, d.pointerFromBits(part, d.literal(d.jobScalar(part, width, v, len(regs), offset))))
	})
	return regs
}

func (d *decoder) jobScalar(t *ir.Type, width int, v job.Value, index, offset int) uint64 {
	if v.Bytes == nil {
		var float *ir.Type
		if t.IsFloat() {
			float = t
		}
		bits, ok := v.Numbers[index].Bits(width, float)
		if !ok {
			d.failf("the job's %.40s does not fit the type %s", v.Numbers[index], t)
		}
		return bits
	}
	// Vulkan gives a bool 32 bits, of which any makes it true.
	if t == ir.I1 && len(v.Bytes) > offset {
		return min(1, job.Word(v.Bytes[offset:min(offset+4, len(v.Bytes))]))
	}
	end := offset + (width+7)/8
	if end > len(v.Bytes) {
		d.failf("the job's %d bytes are too few for the value here", len(v.Bytes))
	}
	return job.Word(v.Bytes[offset:end]) << (64 - width) >> (64 - width)
}

func specConstant(c *call) []reg {
	if value, given := c.job.SpecConstants[uint32(c.constant(0))]; given {
		return c.jobValue(c.returns, value)
	}
	return c.arg(1)
}

// implicit is one of IGC's implicit arguments.
type implicit struct {
	name string
	// owner is the explicit argument that an offset belongs to.
	owner int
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

// implicitEntries returns the ids of a kernel's implicit arguments and their owners, from either form of the list.
func implicitEntries(f *ir.Function) (ids, owners []int) {
	list := child(functionMetadata(f), "implicitArgInfoList")
	for i := 1; i < list.Len(); i++ {
		ids, owners = append(ids, int(integerAt(child(list.At(i), "argId"), 1))), append(owners, int(integerAt(child(list.At(i), "explicitArgNum"), 1)))
	}
	for _, node := range f.Module.Named("igc.functions") {
		if list = child(node.At(1), "implicit_arg_desc"); ids == nil && node.At(0).Value() == &f.Value {
			for i := 1; i < list.Len(); i++ {
				ids, owners = append(ids, int(integerAt(list.At(i), 0))), append(owners, int(integerAt(child(list.At(i), "explicit_arg_num"), 1)))
			}
		}
	}
	return ids, owners
}

// implicitArguments goes by the parameters' names, which have outlasted several numberings, and then by their ids.
func implicitArguments(f *ir.Function) []implicit {
	ids, owners := implicitEntries(f)
	if len(ids) > len(f.Params) {
		ir.Failf(&f.Value, "the metadata of @%s lists more implicit arguments than it has parameters", f.Name)
	}
	params, shift := f.Params[len(f.Params)-len(ids):], 0
	if x := slices.IndexFunc(params, func(p *ir.Value) bool { return p.Type == ir.I16 }); x >= 0 && implicitName(ids[x], 1) == "localIdX" {
		shift = 1
	}
	list := make([]implicit, len(ids))
	for i, param := range params {
		known := slices.IndexFunc(implicitNames[:], func(name string) bool {
			return strings.TrimRight(name, "0") == strings.TrimRight(param.Name, "0123456789")
		})
		if list[i] = (implicit{implicitName(ids[i], shift), owners[i]}); known >= 0 {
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
	if id <= slices.Index(implicitNames[:], "bufferOffset") {
		return implicitNames[id]
	}
	return "unknown"
}

func (c *call) implicitArgument(arg implicit) []reg {
	t := c.returns
	c.returns = ir.I32
	var lanes []reg
	switch arg.name {
	case "r0":
		lanes = []reg{1: c.groupIndex(0), 6: c.groupIndex(1), 7: c.groupIndex(2)}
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
		if arg.owner < len(c.job.Arguments) && c.job.Arguments[arg.owner].Buffer >= 0 {
			lanes = []reg{c.literal(c.surface(c.job.Arguments[arg.owner].Buffer))}
		}
	case "constBase", "globalBase", "privateBase", "printfBuffer":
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

// localBytes sums the local memory of the job's arguments.
func (d *decoder) localBytes() (size int) {
	for _, arg := range d.job.Arguments {
		size += arg.LocalBytes
	}
	return size
}
