// Package resource finds the resources that clang's binding calls declare, and lowers the accesses to them.
package resource

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/address"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name:        "split-pointer-merges",
		Description: "Replace phis and selects of pointers and handles with merged indices and branches",
		Run:         pass.EachFunction(func(f *ir.Function) { address.SplitMerges(f, nil) }),
	},
	{
		Name:        "forward-handles",
		Description: "Replace loads of DirectX and Vulkan handles with their binding calls",
		Run:         forwardHandles,
	},
	{
		Name:        "dxil-forward-handle-accesses",
		Description: "Replace loads of resource handles with their binding calls",
		After:       []pass.Rule{{Pass: "dxil-cbuffer-access", Why: "that pass loads cbuffer handles"}},
		Run:         forwardHandles,
	},
	{
		Name:        "dxil-cbuffer-access",
		Description: "Turn cbuffer globals into pointers through the buffer's handle",
		Run:         lowerDirectXCBuffers,
	},
	{
		Name:        "dxil-resource-access",
		Description: "Turn accesses through resource pointers into buffer loads and stores, and cbuffer row loads",
		After:       []pass.Rule{{Pass: "dxil-cbuffer-access", Why: "that pass makes resource pointers"}},
		Run:         lowerResourceAccesses,
	},
	{
		Name:        "dxil-resource-implicit-binding",
		Description: "Give free registers to the resources that name none",
		Run:         assignImplicitBindings,
	},
	{
		Name:        "allot-registers",
		Description: "Drop the resources of HLSL source that nothing uses, and give free registers to those that name none",
		AtInput:     true, NeedsInterface: true, KeepsBlocks: true, Run: allotRegisters,
	},
	{
		Name:        "print<dxil-resources>",
		Description: "List the resources in a comment at the top of the output",
		Run:         printResources,
	},
	{
		Name:        "spirv-cbuffer-access",
		Description: "Turn cbuffer globals into pointers through the Vulkan buffer's handle",
		Run:         lowerVulkanCBuffers,
	},
	{
		Name:        "spirv-pushconstant-access",
		Description: "Give push-constant globals their target type, and reach them through getpointer",
		Run:         lowerPushConstants,
	},
}
