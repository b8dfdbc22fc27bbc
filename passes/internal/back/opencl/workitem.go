package opencl

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

const builtinVariablePrefix = spirvPrefix + "BuiltIn"

type inputKind uint8

const (
	// idVector and sizeVector have three size_t. A dimension past them reads as 0 and 1.
	idVector inputKind = iota
	sizeVector
	sizeScalar
	uintScalar
)

// input is a built-in variable, with the function of OpenCL C that reads it.
type input struct {
	function, variable string
	builtIn            uint32
	kind               inputKind
}

var inputs = [...]input{
	{"get_global_id", "BuiltInGlobalInvocationId", spirv.BuiltInGlobalInvocationId, idVector},
	{"get_local_id", "BuiltInLocalInvocationId", spirv.BuiltInLocalInvocationId, idVector},
	{"get_group_id", "BuiltInWorkgroupId", spirv.BuiltInWorkgroupId, idVector},
	{"get_global_offset", "BuiltInGlobalOffset", spirv.BuiltInGlobalOffset, idVector},
	{"get_global_size", "BuiltInGlobalSize", spirv.BuiltInGlobalSize, sizeVector},
	{"get_local_size", "BuiltInWorkgroupSize", spirv.BuiltInWorkgroupSize, sizeVector},
	{"get_enqueued_local_size", "BuiltInEnqueuedWorkgroupSize", spirv.BuiltInEnqueuedWorkgroupSize, sizeVector},
	{"get_num_groups", "BuiltInNumWorkgroups", spirv.BuiltInNumWorkgroups, sizeVector},
	{"get_global_linear_id", "BuiltInGlobalLinearId", spirv.BuiltInGlobalLinearId, sizeScalar},
	{"get_local_linear_id", "BuiltInLocalInvocationIndex", spirv.BuiltInLocalInvocationIndex, sizeScalar},
	{"get_work_dim", "BuiltInWorkDim", spirv.BuiltInWorkDim, uintScalar},
	{"get_sub_group_size", "BuiltInSubgroupSize", spirv.BuiltInSubgroupSize, uintScalar},
	{"get_max_sub_group_size", "BuiltInSubgroupMaxSize", spirv.BuiltInSubgroupMaxSize, uintScalar},
	{"get_num_sub_groups", "BuiltInNumSubgroups", spirv.BuiltInNumSubgroups, uintScalar},
	{"get_enqueued_num_sub_groups", "BuiltInNumEnqueuedSubgroups", spirv.BuiltInNumEnqueuedSubgroups, uintScalar},
	{"get_sub_group_id", "BuiltInSubgroupId", spirv.BuiltInSubgroupId, uintScalar},
	{"get_sub_group_local_id", "BuiltInSubgroupLocalInvocationId", spirv.BuiltInSubgroupLocalInvocationId, uintScalar},
}

func (c *call) workItem() (spirv.ID, bool) {
	for i := range inputs {
		if in := &inputs[i]; c.isNamed(in.function, in.variable) {
			return c.readInput(in), true
		}
	}
	return 0, false
}

func (c *call) readInput(in *input) spirv.ID {
	t := c.size
	if in.kind == uintScalar {
		t = ir.I32
	}
	if in.kind >= sizeScalar {
		c.expect("z:")
		return c.resize(spirv.OpUConvert, c.loadInput(in, t), t, c.v.Type)
	}
	c.expect("z:4")
	beyond := c.Int(c.v.Type, int64(in.kind-idVector))
	dimension := c.args[0]
	if dimension.Op == ir.OpInt && dimension.Bits >= 3 {
		return beyond
	}
	vector := c.loadInput(in, c.Module.VectorOf(t, 3))
	if dimension.Op == ir.OpInt {
		return c.resize(spirv.OpUConvert, c.Extract(t, vector, int(dimension.Bits)), t, c.v.Type)
	}
	inRange := c.Emit(spirv.OpULessThan, c.Type(ir.I1), c.arg(0), c.Uint(3))
	lane := c.Emit(spirv.OpVectorExtractDynamic, c.Type(t), vector, c.Emit(spirv.OpSelect, c.Type(ir.I32), inRange, c.arg(0), c.Uint(0)))
	return c.emit(spirv.OpSelect, inRange, c.resize(spirv.OpUConvert, lane, t, c.v.Type), beyond)
}

func (w *writer) loadInput(in *input, t *ir.Type) spirv.ID {
	id, fresh := w.Intern(spirv.OpVariable, 0, in.builtIn)
	if fresh {
		w.Globals.AddResult(spirv.OpVariable, w.PointerType(spirv.StorageClassInput, w.Type(t)), id, spirv.StorageClassInput)
		w.Name(id, spirvPrefix+in.variable)
		w.Decorate(id, spirv.DecorationBuiltIn, in.builtIn)
		w.Decorate(id, spirv.DecorationConstant)
		w.inputs = append(w.inputs, id)
	}
	return w.Emit(spirv.OpLoad, w.Type(t), id)
}
