package exec

import (
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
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
			args[i] = c.implicitArgument(implicit[i-explicit], args[:explicit])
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
		return []reg{d.literal(d.localArgument(int(param.ID)))}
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

// localArgument returns the pointer to the local memory of argument i.
func (d *decoder) localArgument(i int) uint64 {
	if d.localMemory != 0 {
		return d.localMemory + uint64(localSpan(d.job.Arguments[:i]))
	}
	pointer, _ := d.allocateShared(d.job.Arguments[i].LocalBytes)
	return pointer
}

// localOffsetMask drops the high bit with which IGC tells a local address from null.
const localOffsetMask = 1<<28 - 1

// localAlign suits the largest vector.
const localAlign = 128

func localSpan(args []job.Argument) (size int) {
	for _, arg := range args {
		size += (arg.LocalBytes + localAlign - 1) &^ (localAlign - 1)
	}
	return size
}

// layOutLocalMemory follows IGC, which puts a kernel's local variables in one
// block, and adds their size to the pointer of each local argument.
func (d *decoder) layOutLocalMemory(entry *ir.Function) {
	list, size := child(functionMetadata(entry), "localOffsets"), 0
	offsets := map[*ir.Global]int{}
	for i := 1; i < list.Len(); i++ {
		if v, offset := child(list.At(i), "m_Var").At(1).Value(), number(list.At(i), "m_Offset"); v != nil && v.AsGlobal() != nil && offset >= 0 {
			offset &= localOffsetMask
			offsets[v.AsGlobal()], size = offset, max(size, offset+d.layout.Of(v.ElemType).Size)
		}
	}
	if len(offsets) > 0 {
		d.localMemory, _ = d.allocateShared(size + localAlign + localSpan(d.job.Arguments))
	}
	for g, offset := range offsets {
		d.addresses[g] = d.localMemory + uint64(offset)
	}
}
