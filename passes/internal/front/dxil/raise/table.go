// Package raise turns finished DXIL back into IR that the passes for SPIR-V and WGSL take.
//
// The result is what clang would write for Vulkan, but for two things. A handle names its resource by the ID that
// it has in the module's interface. Buffers are arrays of words, since DXIL has only their strides.
//
//	%h = call %dx.types.Handle @dx.op.createHandle(i32 57, i8 1, i32 0, i32 2, i1 false)
//	call void @dx.op.bufferStore.i32(i32 69, %dx.types.Handle %h, i32 %i, i32 4, i32 %x, ..., i8 1)
//
//	%h = call target("spirv.VulkanBuffer", [0 x i32], 12, 1) @gpulower.resource.handle(i32 1, i32 0)
//	%p = call ptr addrspace(11) @llvm.spv.resource.getpointer(%h, %i * stride / 4 + 1)
//	store i32 %x, ptr addrspace(11) %p
package raise

import "github.com/gpulower/gpulower/internal/pass"

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name: "dxil-raise", Description: "Turn DXIL's operations, handles and signatures into the intrinsics and variables of Vulkan IR",
		After: []pass.Rule{{Pass: "dxil-prepare", Why: "it takes finished DXIL"}}, NeedsInterface: true, Run: raiseModule,
	},
	{
		Name: "raise-declared", Description: "Turn the accesses and signatures in the IR of HLSL source into those of Vulkan IR",
		After:          []pass.Rule{{Pass: "allot-registers", Why: "it keeps the resources that are listed"}},
		NeedsInterface: true, Run: raiseDeclared,
	},
}

// Pipeline takes finished DXIL to where logical.FromClang takes clang's IR.
var Pipeline = []string{"strip-debug", "strip-hints", "dxil-raise", "dxil-define-results", "expand-intrinsics", "split-pointer-merges"}

// FromDeclared is Pipeline for IR whose interface is declared, once that has its registers.
var FromDeclared = []string{"raise-declared", "spirv-expand-intrinsics", "dxil-define-results", "expand-intrinsics"}
