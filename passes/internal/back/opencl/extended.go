package opencl

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// extended writes a function of OpenCL.std, under its name in OpenCL C or after __spirv_ocl_.
func (c *call) extended() (spirv.ID, bool) {
	name, exact := strings.CutPrefix(c.name, spirvPrefix+"ocl_")
	name, _, _ = strings.Cut(name, "_R")
	if !exact && findExtended("s_"+name) != nil && len(c.args) > 0 {
		switch {
		case c.args[0].Type.Scalar().IsFloat():
			name = "f" + name
		case c.isUnsigned(0):
			name = "u_" + name
		default:
			name = "s_" + name
		}
	}
	return c.extendedNamed(name)
}

func findExtended(name string) *extendedInstruction {
	at, found := slices.BinarySearchFunc(extendedInstructions[:], name, func(e extendedInstruction, name string) int {
		return strings.Compare(e.name, name)
	})
	if !found {
		return nil
	}
	return &extendedInstructions[at]
}

func (c *call) extendedNamed(name string) (spirv.ID, bool) {
	row := findExtended(name)
	if row == nil {
		return 0, false
	}
	c.expect(row.signature)
	return c.emitExtended(row.number, c.operands()...), true
}

// intrinsics lists those of LLVM that an instruction of OpenCL.std computes. The name is the same unless one is given.
var intrinsics = [...]struct{ llvm, extended string }{
	{"abs", "s_abs"}, {"smin", "s_min"}, {"smax", "s_max"}, {"umin", "u_min"}, {"umax", "u_max"},
	{"ctpop", "popcount"}, {"ctlz", "clz"}, {"cttz", "ctz"},
	{"minnum", "fmin"}, {"maxnum", "fmax"}, {"fmuladd", "fma"}, {"roundeven", "rint"},
	{llvm: "fma"}, {llvm: "fabs"}, {llvm: "floor"}, {llvm: "ceil"}, {llvm: "trunc"}, {llvm: "sqrt"}, {llvm: "pow"},
	{llvm: "exp"}, {llvm: "exp2"}, {llvm: "log"}, {llvm: "log2"}, {llvm: "log10"},
	{llvm: "sin"}, {llvm: "cos"}, {llvm: "tan"}, {llvm: "asin"}, {llvm: "acos"}, {llvm: "atan"}, {llvm: "atan2"},
	{llvm: "sinh"}, {llvm: "cosh"}, {llvm: "tanh"},
}

func (c *call) intrinsic(name string) spirv.ID {
	if name == "llvm.trap" || name == "llvm.debugtrap" {
		// A kernel cannot stop; the unreachable that follows a trap stays.
		return 0
	}
	for _, row := range intrinsics {
		if row.llvm != strings.TrimPrefix(name, "llvm.") {
			continue
		}
		// abs, ctlz and cttz end in a flag that only allows poison.
		if last := len(c.args) - 1; last == 1 && c.args[last].Type == ir.I1 {
			c.args = c.args[:last]
		}
		id, _ := c.extendedNamed(cmp.Or(row.extended, row.llvm))
		return id
	}
	c.Failf("%s cannot be written for OpenCL", name)
	return 0
}
