package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// groupArithmetic has the instructions for floats, signed and unsigned integers.
var groupArithmetic = [...]struct {
	name                    string
	float, signed, unsigned spirv.Op
}{
	{"add", spirv.OpGroupFAdd, spirv.OpGroupIAdd, spirv.OpGroupIAdd},
	{"min", spirv.OpGroupFMin, spirv.OpGroupSMin, spirv.OpGroupUMin},
	{"max", spirv.OpGroupFMax, spirv.OpGroupSMax, spirv.OpGroupUMax},
}

// collective writes the functions that all items of a work-group or sub-group call together.
func (c *call) collective() (spirv.ID, bool) {
	if name, ok := strings.CutPrefix(c.name, "intel_sub_group_"); ok {
		return c.intelCollective(name)
	}
	if name, ok := strings.CutPrefix(c.name, spirvPrefix+"Group"); ok {
		return c.spirvCollective(name)
	}
	family, name, _ := strings.Cut(c.name, "_group_")
	if family != "work" && family != "sub" {
		return 0, false
	}
	c.Require(spirv.CapabilityGroups)
	switch name {
	case "all":
		return c.vote(spirv.OpGroupAll), true
	case "any":
		return c.vote(spirv.OpGroupAny), true
	case "broadcast":
		return c.broadcast(), true
	}
	// These are in the order of SPIR-V's group operations.
	for operation, prefix := range [...]string{"reduce_", "scan_inclusive_", "scan_exclusive_"} {
		for _, row := range groupArithmetic {
			if name != prefix+row.name {
				continue
			}
			op := row.signed
			c.expect("G:G")
			if c.generic.Scalar().IsFloat() {
				op = row.float
			} else if c.isUnsigned(0) {
				op = row.unsigned
			}
			return c.emit(op, c.groupScope(), uint32(operation), c.arg(0)), true
		}
	}
	return 0, false
}

// spirvCollectives start with a scope. A second i32 is the group operation.
var spirvCollectives = [...]builtin{
	{name: "All", signature: "1:41", op: spirv.OpGroupAll},
	{name: "Any", signature: "1:41", op: spirv.OpGroupAny},
	{name: "Broadcast", signature: "G:4G?", op: spirv.OpGroupBroadcast},
	{name: "IAdd", signature: "I:44I", op: spirv.OpGroupIAdd},
	{name: "SMin", signature: "I:44I", op: spirv.OpGroupSMin},
	{name: "SMax", signature: "I:44I", op: spirv.OpGroupSMax},
	{name: "UMin", signature: "I:44I", op: spirv.OpGroupUMin},
	{name: "UMax", signature: "I:44I", op: spirv.OpGroupUMax},
	{name: "FAdd", signature: "F:44F", op: spirv.OpGroupFAdd},
	{name: "FMin", signature: "F:44F", op: spirv.OpGroupFMin},
	{name: "FMax", signature: "F:44F", op: spirv.OpGroupFMax},
}

func (c *call) spirvCollective(name string) (spirv.ID, bool) {
	for _, row := range spirvCollectives {
		if row.name != name {
			continue
		}
		c.expect(row.signature)
		c.Require(spirv.CapabilityGroups)
		operands := c.operands()
		if row.signature[3] == '4' {
			operands[1] = c.literal(1)
			if operands[1] > spirv.GroupOperationExclusiveScan {
				c.Failf("the builtin %s can only reduce or scan", c.demangled)
			}
		}
		return c.emit(row.op, operands...), true
	}
	return 0, false
}

func (c *call) vote(op spirv.Op) spirv.ID {
	c.expect("4:4")
	truth := c.Type(ir.I1)
	return c.truth(c.Emit(op, truth, c.groupScope(), c.Emit(spirv.OpINotEqual, truth, c.arg(0), c.Uint(0))))
}

func (c *call) broadcast() spirv.ID {
	c.expect("G:Gz", "G:Gzz", "G:Gzzz")
	item := c.arg(1)
	if coordinates := c.operands()[1:]; len(coordinates) > 1 {
		for i, arg := range c.args[1:] {
			coordinates[i] = c.resize(spirv.OpUConvert, coordinates[i], arg.Type, c.size)
		}
		item = c.Construct(c.Module.VectorOf(c.size, len(coordinates)), coordinates...)
	}
	return c.emit(spirv.OpGroupBroadcast, c.groupScope(), c.arg(0), item)
}

var intelCollectives = [...]struct {
	name, signature string
	op              spirv.Op
	capability      uint32
}{
	{"shuffle", "G:G4", spirv.OpSubgroupShuffleINTEL, spirv.CapabilitySubgroupShuffleINTEL},
	{"shuffle_xor", "G:G4", spirv.OpSubgroupShuffleXorINTEL, spirv.CapabilitySubgroupShuffleINTEL},
	{"shuffle_down", "G:GG4", spirv.OpSubgroupShuffleDownINTEL, spirv.CapabilitySubgroupShuffleINTEL},
	{"shuffle_up", "G:GG4", spirv.OpSubgroupShuffleUpINTEL, spirv.CapabilitySubgroupShuffleINTEL},
	{"block_read", "I:p", spirv.OpSubgroupBlockReadINTEL, spirv.CapabilitySubgroupBufferBlockIOINTEL},
	{"block_write", "v:pI", spirv.OpSubgroupBlockWriteINTEL, spirv.CapabilitySubgroupBufferBlockIOINTEL},
}

func (c *call) intelCollective(name string) (spirv.ID, bool) {
	// A block access spells its type, as in block_read_us4, and the call has that too.
	name = strings.TrimRight(name, "0123456789")
	if strings.HasPrefix(name, "block_") {
		name, _, _ = strings.Cut(name, "_u")
	}
	for _, row := range intelCollectives {
		if row.name == name {
			c.expect(row.signature)
			c.Extend("SPV_INTEL_subgroups")
			c.Require(row.capability)
			operands := c.operands()
			if isAddress(c.args[0].Type) {
				operands[0] = c.pointerTo(c.generic.Scalar(), c.args[0])
			}
			return c.emit(row.op, operands...), true
		}
	}
	return 0, false
}
