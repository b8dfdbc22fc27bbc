package exec

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// axisFunc gives a thread's position, or a size, along x, y or z.
type axisFunc func(c *call, axis int) reg

const axes = 3

// index and extent pick the axis by the first argument. Past z, they give 0 and 1.
func index(f axisFunc) decodeFunc { return func(c *call) []reg { return c.alongAxis(f, zero) } }
func extent(f axisFunc) decodeFunc {
	return func(c *call) []reg { return c.alongAxis(f, c.literal(1)) }
}

func (c *call) alongAxis(f axisFunc, otherwise reg) []reg {
	if len(c.args) == 0 {
		return c.allAxes(f)
	}
	if axis, ok := c.known(c.scalar(0)); ok && axis < axes {
		return []reg{f(c, int(axis))}
	}
	return []reg{c.pick(c.scalar(0), c.allAxes(f), otherwise)}
}

func (c *call) allAxes(f axisFunc) []reg { return each(axes, func(axis int) reg { return f(c, axis) }) }

func (c *call) localIndex(axis int) reg   { return localID + reg(axis) }
func (c *call) groupIndex(axis int) reg   { return groupID + reg(axis) }
func (c *call) localSize(axis int) reg    { return c.literal(uint64(c.groupSize[axis])) }
func (c *call) groupCount(axis int) reg   { return c.literal(uint64(c.job.Groups[axis])) }
func (c *call) globalOffset(axis int) reg { return c.literal(uint64(c.job.GlobalOffset[axis])) }

func (c *call) globalID(axis int) reg {
	id := c.emit(op{code: opScale, a: c.localIndex(axis), b: c.groupIndex(axis), imm: uint64(c.groupSize[axis])})
	return c.truncate(c.offset(id, int64(c.job.GlobalOffset[axis])), intWidth(c.returns.Scalar()))
}

func (c *call) globalSize(axis int) reg {
	return c.truncate(c.literal(uint64(c.job.Groups[axis])*uint64(c.groupSize[axis])), intWidth(c.returns.Scalar()))
}

func workDimensions(c *call) []reg { return []reg{c.literal(uint64(c.job.Dimensions))} }

func waveCount(c *call) []reg {
	return []reg{c.literal(uint64((c.groupThreads() + c.waveSize - 1) / c.waveSize))}
}

func workItemBuiltins() table {
	t := table{
		"get_global_id": index((*call).globalID), "get_local_id": index((*call).localIndex),
		"get_group_id": index((*call).groupIndex), "get_global_offset": index((*call).globalOffset),
		"get_global_size": extent((*call).globalSize), "get_local_size": extent((*call).localSize), "get_num_groups": extent((*call).groupCount),
		"get_work_dim": workDimensions, "get_local_linear_id": fixedReg(flatID),
		"get_global_linear_id": func(c *call) []reg {
			return []reg{c.flatten(c.globalSize, axes, func(axis int) reg { return c.binary(ir.OpSub, c.returns, c.globalID(axis), c.globalOffset(axis)) })}
		},
		"get_sub_group_id": fixedReg(waveID), "get_sub_group_local_id": fixedReg(laneID),
		"get_max_sub_group_size": laneCount, "get_num_sub_groups": waveCount,
		"get_sub_group_size": func(c *call) []reg {
			if !c.kernel {
				return laneCount(c)
			}
			threads, full := uint64(c.groupThreads()), uint64(c.waveSize)
			return []reg{c.apply(func(wave, _, _ uint64) uint64 { return min(full, threads-wave*full) }, waveID)}
		},
	}
	t.alias("get_local_size", "get_enqueued_local_size")
	t.alias("get_num_sub_groups", "get_enqueued_num_sub_groups")
	return t
}

// firstBuiltIn is SPIR-V's number for the first of builtIns.
const firstBuiltIn = 24

type builtIn struct{ spirv, openCL string }

var builtIns = [...]builtIn{
	{"NumWorkgroups", "get_num_groups"}, {"WorkgroupSize", "get_local_size"}, {"WorkgroupId", "get_group_id"},
	{"LocalInvocationId", "get_local_id"}, {"GlobalInvocationId", "get_global_id"}, {"LocalInvocationIndex", "get_local_linear_id"},
	{"WorkDim", "get_work_dim"}, {"GlobalSize", "get_global_size"}, {"EnqueuedWorkgroupSize", "get_local_size"},
	{"GlobalOffset", "get_global_offset"}, {"GlobalLinearId", "get_global_linear_id"}, {},
	{"SubgroupSize", "get_sub_group_size"}, {"SubgroupMaxSize", "get_max_sub_group_size"}, {"NumSubgroups", "get_num_sub_groups"},
	{"NumEnqueuedSubgroups", "get_num_sub_groups"}, {"SubgroupId", "get_sub_group_id"}, {"SubgroupLocalInvocationId", "get_sub_group_local_id"},
}

func spirvBuiltIn(name string) decodeFunc {
	if i := slices.IndexFunc(builtIns[:], func(b builtIn) bool { return b.spirv == name }); i >= 0 {
		return intrinsics.openCL[builtIns[i].openCL]
	}
	return nil
}

// builtInName returns the built-in variable that a global is, by its name or its decoration, or "".
func builtInName(g *ir.Global) string {
	const builtInDecoration = 11
	if name, ok := strings.CutPrefix(g.Name, "__spirv_BuiltIn"); ok && spirvBuiltIn(name) != nil {
		return name
	}
	decorations := g.Metadata("spirv.Decorations")
	for i := range decorations.Len() {
		if n := integerAt(decorations.At(i), 1) - firstBuiltIn; integerAt(decorations.At(i), 0) == builtInDecoration && int(n) < len(builtIns) {
			return builtIns[n].spirv
		}
	}
	return ""
}

func (d *decoder) setBuiltInVariables() {
	for _, g := range d.module.Globals() {
		pointer, isUsed := d.addresses[g]
		if name := builtInName(g); isUsed && name != "" {
			c := &call{decoder: d, name: g.Name, returns: g.ElemType}
			d.storeValue(g.ElemType, d.literal(pointer), c.checked(spirvBuiltIn(name)(c)))
		}
	}
}
