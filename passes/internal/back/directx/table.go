// Package directx turns legal IR into DXIL: metadata, operations and a container.
package directx

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/back/directx/legalize"
)

var afterLowering = pass.Rule{Pass: "dxil-op-lower", Why: "DXIL has no handle types or LLVM intrinsics"}

var afterBinding = []pass.Rule{{Pass: "dxil-resource-implicit-binding", Why: "it needs the register of every resource"}}

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name: "dxil-translate-metadata", Description: "Describe the shader model, resources and entry points in DXIL's metadata",
		After: afterBinding, Run: translateMetadata,
	},
	{
		Name:        "dxil-post-optimization-validation",
		Description: "Report overlapping bindings, misused counters and root-signature mismatches",
		After:       afterBinding, Run: validateBindings,
	},
	{
		Name: "dxil-op-lower", Description: "Turn intrinsics into DXIL operations",
		After: append([]pass.Rule{{Pass: "dxil-resource-access", Why: "DXIL has no pointers into resources"}}, afterBinding...),
		Run:   lowerOps,
	},
	{
		Name: "dxil-prepare", Description: "Leave only what LLVM 3.7 and DXIL have, with typed pointers",
		After: []pass.Rule{afterLowering, {Pass: "dxil-translate-metadata", Why: "it drops the attributes that mark entry points"}},
		Run:   prepareModule,
	},
	{
		Name: "dxil-check", Description: "Report what Microsoft's validator would refuse",
		After: []pass.Rule{afterLowering, {Pass: "dxil-prepare", Why: "it checks the finished module"}},
		Run:   checkRules,
	},
	{Name: "dxil-pretty-printer", Description: "Put the features, signatures and resource table in comments", Run: printListing},
	{
		Name: "dxil-embed", Description: "Store the module's LLVM 3.7 bitcode in the global @dx.dxil",
		After: []pass.Rule{afterLowering, {Pass: "dxil-prepare", Why: "the bitcode has typed pointers"}}, Run: embed,
	},
	{
		Name: "dxil-globals", Description: "Store each other part of the container in a global",
		After: []pass.Rule{{Pass: "dxil-embed", Why: "the parts hold the hash of the bitcode, and must stay out of it"}}, Run: addParts,
	},
	{Name: "print<dxil-metadata>", Description: "Put the shader model and entry points in comments", Run: printMetadata},
	{Name: "print-dx-shader-flags", Description: "Put the shader flags in comments", Run: printFlags},
	{Name: "print<dxil-root-signature>", Description: "Put the root signatures in comments", Run: PrintRootSignatures},
}

// ToDXIL takes clang's IR to a finished module.
var ToDXIL = slices.Concat(legalize.Pipeline, fromLegal)

var fromLegal = []string{"dxil-translate-metadata", "dxil-post-optimization-validation", "dxil-op-lower", "dxil-prepare", "dxil-check"}

// FromDeclared is the passes of Target for IR whose interface is declared, once that has its registers.
var FromDeclared = slices.Concat(legalize.FromDeclared, fromLegal, []string{"dxil-pretty-printer"})

// Target is the DirectX pipeline.
var Target = pass.Target{
	Name:    "directx",
	Input:   "directx",
	Matches: func(m *ir.Module) bool { return shader.IsDirectX(m) && m.Triple != shader.FinishedTriple },
	Passes:  append(slices.Clip(ToDXIL), "dxil-pretty-printer"),
	Format:  "dxil",
	Finish:  []string{"dxil-embed", "dxil-globals"},
	Write:   writeContainer,
}
