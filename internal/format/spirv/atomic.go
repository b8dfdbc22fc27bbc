package spirv

import (
	"github.com/gpulower/gpulower/internal/ir"
)

// ScopeOf returns the scope that an LLVM syncscope names. One that is unknown is the widest.
func ScopeOf(syncScope string) uint32 {
	switch syncScope {
	case "singlethread":
		return ScopeInvocation
	case "subgroup":
		return ScopeSubgroup
	case "workgroup":
		return ScopeWorkgroup
	case "device":
		return ScopeDevice
	}
	return ScopeCrossDevice
}

// OrderSemantics returns the memory semantics of an ordering.
func OrderSemantics(order ir.Ordering) uint32 {
	return [...]uint32{
		ir.Acquire: MemorySemanticsAcquire, ir.Release: MemorySemanticsRelease,
		ir.AcqRel: MemorySemanticsAcquireRelease, ir.SeqCst: MemorySemanticsSequentiallyConsistent,
	}[order]
}

// ClassSemantics returns the memory semantics that cover a storage class.
func ClassSemantics(class uint32) uint32 {
	switch class {
	case StorageClassStorageBuffer, StorageClassUniform:
		return MemorySemanticsUniformMemory
	case StorageClassWorkgroup:
		return MemorySemanticsWorkgroupMemory
	case StorageClassCrossWorkgroup:
		return MemorySemanticsCrossWorkgroupMemory
	case StorageClassImage:
		return MemorySemanticsImageMemory
	}
	return 0
}

var atomicOps = [len(ir.RMWNames)]Op{
	ir.RMWXchg: OpAtomicExchange, ir.RMWAdd: OpAtomicIAdd, ir.RMWSub: OpAtomicISub,
	ir.RMWAnd: OpAtomicAnd, ir.RMWOr: OpAtomicOr, ir.RMWXor: OpAtomicXor,
	ir.RMWMax: OpAtomicSMax, ir.RMWMin: OpAtomicSMin, ir.RMWUMax: OpAtomicUMax, ir.RMWUMin: OpAtomicUMin,
}

// AtomicOp returns the instruction for an atomicrmw, or 0 if core SPIR-V has none.
func AtomicOp(rmw ir.RMW) Op { return atomicOps[rmw] }
