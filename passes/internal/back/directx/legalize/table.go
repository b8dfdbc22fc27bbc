// Package legalize rewrites types and operations that DXIL lacks.
package legalize

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{
		Name: "dxil-finalize-linkage", Description: "Make all but entry points and exports internal, and erase what is unused",
		Run: finalizeLinkage,
	},
	{
		Name: "dxil-keep-convergence", Description: "Keep wave operations in their loops with dx.break, and drop convergence tokens",
		Run: keepConvergence,
	},
	{
		Name: "dxil-intrinsic-expansion", Description: "Rewrite the intrinsics that have no DXIL operation",
		After: []pass.Rule{{Pass: "dxil-resource-access", Why: "that pass makes buffer accesses of 64-bit data"}},
		Run:   expandIntrinsics,
	},
	{
		Name: "dxil-data-scalarization", Description: "Turn the vectors in globals and stack slots into arrays",
		Run: scalarizeData,
	},
	{
		Name: "dxil-flatten-arrays", Description: "Make each global and stack slot a scalar, or one array of scalars",
		After: []pass.Rule{
			{Pass: "dxil-mem-intrinsics", Why: "a variable that is copied whole keeps its type"},
			{Pass: "dxil-cbuffer-access", Why: "a cbuffer's members are no variables"},
		},
		Run: flattenArrays,
	},
	{
		Name: "dxil-legalize", Description: "Rewrite the instructions and integer widths that DXIL lacks",
		After: []pass.Rule{{Pass: "dxil-intrinsic-expansion", Why: "an intrinsic that is not expanded keeps its width"}},
		Run:   legalize,
	},
}

// Pipeline takes clang's IR, optimised or not, to scalar code in which each
// intrinsic is one DXIL operation and each binding has its register.
var Pipeline = []string{
	"repair-clang", "strip-debug", "strip-hints<keep-convergence>", "dxil-finalize-linkage", "inline", "expand-memory-intrinsics",
	"sroa", "instsimplify", "simplifycfg", "hoist-samples", "dxil-keep-convergence", "fix-irreducible", "narrow-lane-stores",
	"cse", "narrow-lane-loads", "merge-lane-stores",
	"dxil-cbuffer-access", "dxil-forward-handle-accesses", "split-pointer-merges", "dxil-mem-intrinsics", "sroa", "dce",
	"dxil-resource-access", "dxil-intrinsic-expansion",
	"dxil-data-scalarization", "scalarizer<load-store>", "instsimplify", "simplifycfg", "dse", "dce",
	"dxil-flatten-arrays", "instsimplify", "dxil-legalize", "cse", "dce", "globaldce",
	"dxil-resource-implicit-binding",
}

// FromDeclared is Pipeline for IR whose interface is declared, which has no calls, and no pointers but into cbuffers and arrays.
var FromDeclared = []string{
	"expand-matrix-products", "dxil-resource-access", "dxil-intrinsic-expansion", "dxil-data-scalarization", "scalarizer<load-store>",
	"instsimplify", "simplifycfg", "dce", "dxil-flatten-arrays", "instsimplify", "dxil-legalize", "cse", "dce", "globaldce",
}

func finalizeLinkage(c *pass.Context) {
	library := strings.HasSuffix(c.Module.Triple, "-library") || !slices.ContainsFunc(c.Module.Definitions(), shader.IsEntry)
	generic.Internalize(c.Module, library)
	generic.RemoveDeadSymbols(c.Module)
}
