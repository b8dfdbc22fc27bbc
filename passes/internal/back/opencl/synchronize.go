package opencl

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

const (
	localMemory  = spirv.MemorySemanticsWorkgroupMemory
	globalMemory = spirv.MemorySemanticsCrossWorkgroupMemory
	imageMemory  = spirv.MemorySemanticsImageMemory
)

// These give SPIR-V's values for OpenCL C's memory_scope, memory_order and cl_mem_fence_flags.
var (
	scopes = []uint32{spirv.ScopeInvocation, spirv.ScopeWorkgroup, spirv.ScopeDevice, spirv.ScopeCrossDevice, spirv.ScopeSubgroup}
	orders = []uint32{
		0, spirv.MemorySemanticsAcquire, spirv.MemorySemanticsAcquire, spirv.MemorySemanticsRelease,
		spirv.MemorySemanticsAcquireRelease, spirv.MemorySemanticsSequentiallyConsistent,
	}
	fenceFlags = []uint32{
		0, localMemory, globalMemory, localMemory | globalMemory,
		imageMemory, imageMemory | localMemory, imageMemory | globalMemory, imageMemory | localMemory | globalMemory,
	}
)

// translate looks an i32 argument up in a table, at run time if need be, and adds the extra bits.
func (c *call) translate(v *ir.Value, table []uint32, extra uint32) spirv.ID {
	if v.Op == ir.OpInt {
		if v.Bits >= uint64(len(table)) {
			c.Failf("%d is no scope, order or fence flag that the builtin %s takes", v.Signed(), c.demangled)
		}
		return c.Uint(table[v.Bits] | extra)
	}
	result := c.Uint(table[0] | extra)
	for i := 1; i < len(table); i++ {
		matches := c.Emit(spirv.OpIEqual, c.Type(ir.I1), c.Value(v), c.Uint(uint32(i)))
		result = c.Emit(spirv.OpSelect, c.Type(ir.I32), matches, c.Uint(table[i]|extra), result)
	}
	return result
}

// groupScope returns the items that take part in the call.
func (c *call) groupScope() spirv.ID {
	if strings.HasPrefix(c.name, "sub_group_") {
		return c.Uint(spirv.ScopeSubgroup)
	}
	return c.Uint(spirv.ScopeWorkgroup)
}

func (c *call) barrier() spirv.ID {
	memoryScope := c.groupScope()
	if len(c.args) > 1 {
		memoryScope = c.translate(c.args[1], scopes, 0)
	}
	return c.emit(spirv.OpControlBarrier, c.groupScope(), memoryScope,
		c.translate(c.args[0], fenceFlags, spirv.MemorySemanticsSequentiallyConsistent))
}

func (c *call) fence() spirv.ID {
	scope, order := c.Uint(spirv.ScopeWorkgroup), uint32(spirv.MemorySemanticsSequentiallyConsistent)
	switch c.name {
	case "read_mem_fence":
		order = spirv.MemorySemanticsAcquire
	case "write_mem_fence":
		order = spirv.MemorySemanticsRelease
	case "atomic_work_item_fence":
		scope = c.translate(c.args[2], scopes, 0)
		if c.args[0].Op == ir.OpInt {
			return c.emit(spirv.OpMemoryBarrier, scope, c.translate(c.args[1], orders, fenceFlags[c.args[0].Bits&7]))
		}
		both := c.Emit(spirv.OpBitwiseOr, c.Type(ir.I32), c.translate(c.args[0], fenceFlags, 0), c.translate(c.args[1], orders, 0))
		return c.emit(spirv.OpMemoryBarrier, scope, both)
	}
	return c.emit(spirv.OpMemoryBarrier, scope, c.translate(c.args[0], fenceFlags, order))
}

// asyncCopy takes the element type from the mangled name, since the pointers may not have it.
func (c *call) asyncCopy() spirv.ID {
	var element *ir.Type
	if len(c.params) > 0 {
		text := strings.TrimSuffix(c.params[0].text, "*")
		element = basicType(c.Module, text[strings.LastIndexByte(text, ' ')+1:])
	}
	if element == nil || c.args[2].Type != c.size || c.args[len(c.args)-2].Type != c.size {
		c.reject()
	}
	stride := c.Int(c.size, 1)
	if len(c.args) == 5 {
		stride = c.arg(3)
	}
	to, from := c.writable(element, c.args[0]), c.pointerTo(element, c.args[1])
	return c.emit(spirv.OpGroupAsyncCopy, c.groupScope(), to, from, c.arg(2), stride, c.arg(len(c.args)-1))
}

func (c *call) waitForEvents() spirv.ID {
	return c.emit(spirv.OpGroupWaitEvents, c.groupScope(), c.arg(0), c.pointerTo(c.Module.TargetType("spirv.Event", nil, nil), c.args[1]))
}
