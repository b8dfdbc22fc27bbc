package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// builtin is a function whose name has no parts to parse. A name may have several rows.
type builtin struct {
	name, signature string
	// op takes the arguments as they are, unless there is a write.
	op    spirv.Op
	write func(*call) spirv.ID
}

var builtins = [...]builtin{
	{"barrier", "v:4", 0, (*call).barrier},
	{"work_group_barrier", "v:4", 0, (*call).barrier},
	{"work_group_barrier", "v:44", 0, (*call).barrier},
	{"sub_group_barrier", "v:4", 0, (*call).barrier},
	{"sub_group_barrier", "v:44", 0, (*call).barrier},
	{"mem_fence", "v:4", 0, (*call).fence},
	{"read_mem_fence", "v:4", 0, (*call).fence},
	{"write_mem_fence", "v:4", 0, (*call).fence},
	{"atomic_work_item_fence", "v:444", 0, (*call).fence},
	{"__spirv_ControlBarrier", "v:444", spirv.OpControlBarrier, nil},
	{"__spirv_MemoryBarrier", "v:44", spirv.OpMemoryBarrier, nil},

	{"dot", "e:FF", 0, (*call).dot},
	{"__spirv_Dot", "e:FF", 0, (*call).dot},

	{"__to_global", "p:p", 0, (*call).narrowPointer},
	{"__to_local", "p:p", 0, (*call).narrowPointer},
	{"__to_private", "p:p", 0, (*call).narrowPointer},
	{"__spirv_GenericCastToPtrExplicit_ToGlobal", "p:p4", 0, (*call).narrowPointer},
	{"__spirv_GenericCastToPtrExplicit_ToLocal", "p:p4", 0, (*call).narrowPointer},
	{"__spirv_GenericCastToPtrExplicit_ToPrivate", "p:p4", 0, (*call).narrowPointer},
	{"get_fence", "4:p", 0, (*call).fenceOfPointer},

	{"async_work_group_copy", "E:ppzE", 0, (*call).asyncCopy},
	{"async_work_group_strided_copy", "E:ppzzE", 0, (*call).asyncCopy},
	{"wait_group_events", "v:4p", 0, (*call).waitForEvents},
	// A hint may be dropped.
	{"prefetch", "v:pz", 0, func(*call) spirv.ID { return 0 }},

	{"__translate_sampler_initializer", "S:4", 0, (*call).literalSampler},
	{"read_imagef", "F:T?", 0, (*call).readImage},
	{"read_imagef", "F:TS?", 0, (*call).readImage},
	{"read_imageh", "F:T?", 0, (*call).readImage},
	{"read_imageh", "F:TS?", 0, (*call).readImage},
	{"read_imagei", "I:T?", 0, (*call).readImage},
	{"read_imagei", "I:TS?", 0, (*call).readImage},
	{"read_imageui", "I:T?", 0, (*call).readImage},
	{"read_imageui", "I:TS?", 0, (*call).readImage},
	{"write_imagef", "v:T?F", 0, (*call).writeImage},
	{"write_imageh", "v:T?F", 0, (*call).writeImage},
	{"write_imagei", "v:T?I", 0, (*call).writeImage},
	{"write_imageui", "v:T?I", 0, (*call).writeImage},
	{"get_image_width", "4:T", 0, (*call).imageSize},
	{"get_image_height", "4:T", 0, (*call).imageSize},
	{"get_image_depth", "4:T", 0, (*call).imageSize},
	{"get_image_array_size", "z:T", 0, (*call).imageSize},
	{"get_image_dim", "I:T", 0, (*call).imageSize},
	{"get_image_channel_data_type", "4:T", 0, (*call).imageFormat},
	{"get_image_channel_order", "4:T", 0, (*call).imageFormat},
}

func (c *call) tabled() (spirv.ID, bool) {
	if c.name == "printf" || c.name == "__spirv_ocl_printf" {
		return c.printf(), true
	}
	named := false
	for i := range builtins {
		row := &builtins[i]
		if row.name != c.name {
			continue
		}
		named = true
		if c.fits(row.signature) && row.write != nil {
			return row.write(c), true
		} else if c.fits(row.signature) {
			return c.emit(row.op, c.operands()...), true
		}
	}
	if named {
		c.reject()
	}
	return 0, false
}

func (c *call) printf() spirv.ID {
	c.expect("4:p" + strings.Repeat("?", max(len(c.args)-1, 0)))
	if c.args[0].Type.AddrSpace != constantSpace {
		c.Failf("the format of printf must be in constant memory")
	}
	return c.emitExtended(spirv.CLPrintf, c.operands()...)
}

func (c *call) dot() spirv.ID {
	if c.generic.IsVector() {
		return c.emit(spirv.OpDot, c.operands()...)
	}
	return c.emit(spirv.OpFMul, c.operands()...)
}

// narrowPointer gives a generic pointer its own space, or null if it lies in another.
func (c *call) narrowPointer() spirv.ID {
	to := c.v.Type.AddrSpace
	if c.args[0].Type.AddrSpace != genericSpace || to != privateSpace && to != globalSpace && to != localSpace {
		c.reject()
	}
	return c.emit(spirv.OpGenericCastToPtrExplicit, c.arg(0), c.storageClass(to))
}

func (c *call) fenceOfPointer() spirv.ID {
	if c.args[0].Type.AddrSpace != genericSpace {
		c.reject()
	}
	// The two fence flags are the semantics of the same memory, eight bits down.
	return c.emit(spirv.OpShiftRightLogical, c.emit(spirv.OpGenericPtrMemSemantics, c.arg(0)), c.Uint(8))
}

// relations are the tests of floats, by their names in OpenCL C and SPIR-V.
var relations = [...]struct {
	openCL, spirv, signature string
	op                       spirv.Op
}{
	{"isequal", "FOrdEqual", "b:FF", spirv.OpFOrdEqual},
	{"isnotequal", "FUnordNotEqual", "b:FF", spirv.OpFUnordNotEqual},
	{"isgreater", "FOrdGreaterThan", "b:FF", spirv.OpFOrdGreaterThan},
	{"isgreaterequal", "FOrdGreaterThanEqual", "b:FF", spirv.OpFOrdGreaterThanEqual},
	{"isless", "FOrdLessThan", "b:FF", spirv.OpFOrdLessThan},
	{"islessequal", "FOrdLessThanEqual", "b:FF", spirv.OpFOrdLessThanEqual},
	{"islessgreater", "FOrdNotEqual", "b:FF", spirv.OpFOrdNotEqual},
	{"isordered", "Ordered", "b:FF", spirv.OpOrdered},
	{"isunordered", "Unordered", "b:FF", spirv.OpUnordered},
	{"isfinite", "IsFinite", "b:F", spirv.OpIsFinite},
	{"isinf", "IsInf", "b:F", spirv.OpIsInf},
	{"isnan", "IsNan", "b:F", spirv.OpIsNan},
	{"isnormal", "IsNormal", "b:F", spirv.OpIsNormal},
	{"signbit", "SignBitSet", "b:F", spirv.OpSignBitSet},
}

// isNamed reports whether the call has the OpenCL C name, or the SPIR-V name after __spirv_.
func (c *call) isNamed(openCL, instruction string) bool {
	rest, prefixed := strings.CutPrefix(c.name, spirvPrefix)
	return prefixed && rest == instruction || !prefixed && rest == openCL
}

func (c *call) relational() (spirv.ID, bool) {
	for _, row := range relations {
		if c.isNamed(row.openCL, row.spirv) {
			c.expect(row.signature)
			return c.truth(c.Emit(row.op, c.boolsLike(c.generic), c.operands()...)), true
		}
	}
	switch {
	case c.isNamed("any", "Any"):
		return c.reduceLanes(spirv.OpAny), true
	case c.isNamed("all", "All"):
		return c.reduceLanes(spirv.OpAll), true
	}
	return 0, false
}

// reduceLanes writes any or all. OpenCL C tests the sign of each lane, and SPIR-V the whole lane.
func (c *call) reduceLanes(op spirv.Op) spirv.ID {
	c.expect("4:I", "1:?")
	t, lanes := c.args[0].Type, c.arg(0)
	switch {
	case !t.Scalar().IsInt():
		c.reject()
	case c.v.Type == ir.I32:
		lanes = c.Emit(spirv.OpSLessThan, c.boolsLike(t), lanes, c.Int(t, 0))
	case t.Scalar() != ir.I1:
		lanes = c.Emit(spirv.OpINotEqual, c.boolsLike(t), lanes, c.Int(t, 0))
	}
	if t.IsVector() {
		lanes = c.Emit(op, c.Type(ir.I1), lanes)
	}
	return c.truth(lanes)
}
