// Package generic holds the passes that serve every target.
package generic

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// Passes is this package's part of the pass table.
var Passes = []pass.Pass{
	{Name: "strip-debug", Description: "Drop debug info, with a note", Run: stripDebug},
	{
		Name: "strip-hints", Description: "Drop lifetime markers, assumptions, alias scopes, traps and convergence tokens", Run: stripHints,
		Options: []pass.Option{
			{Name: "keep-convergence", Description: "Leave the tokens, for a structurizer to read", Default: "false", Values: pass.Switch},
		},
	},
	{
		Name: "lower-static-guards", Description: "Guard the initializer of a function's static variable with a flag, not a lock",
		Run: lowerStaticGuards,
	},
	{Name: "internalize", Description: "Make every definition internal but the entry points", Run: internalize},
	{Name: "inline", Description: "Inline every call to a defined function", Run: InlineAll},
	{
		Name: "mem2reg", Description: "Turn stack slots that are loaded and stored whole into values",
		Run: pass.EachFunction(func(f *ir.Function) { PromoteSlots(f) }),
	},
	{
		Name: "sroa", Description: "Split stack slots and an entry point's own globals, and turn them into values",
		Run: pass.EachFunction(ReplaceAggregates),
	},
	{Name: "instsimplify", Description: "Fold constants and simple identities", Run: pass.EachFunction(simplifyFunction)},
	{
		Name: "simplifycfg", Description: "Fold constant branches, drop unreachable blocks and join chains of blocks",
		Run: pass.EachFunction(simplifyCFG),
	},
	{Name: "narrow-lane-stores", Description: "Store only the lane that changes in a groupshared vector or matrix", Run: narrowLaneStores},
	{
		Name: "narrow-lane-loads", Description: "Load only the lane of a vector or matrix that a run-time index picks",
		Run: pass.EachFunction(narrowLaneLoads),
	},
	{
		Name: "merge-lane-stores", Description: "Store a resource's element at once where each of its lanes is stored",
		Run: pass.EachFunction(mergeLaneStores),
	},
	{
		Name: "hoist-samples", Description: "Take samples that need derivatives out of branches that may differ among pixels",
		Run: hoistSamples,
	},
	{Name: "dce", Description: "Erase instructions that no side effect depends on", Run: pass.EachFunction(RemoveDeadCode)},
	{
		Name: "adce", Description: "Erase the lanes, branches and loops that no side effect depends on",
		Run: pass.EachFunction(removeDeadLanesAndBranches),
	},
	{
		Name: "expand-matrix-products", Description: "Turn products of matrices into arithmetic on vectors",
		Run: func(c *pass.Context) { Expand(c.Module, Products) },
	},
	{Name: "dse", Description: "Erase stores to variables that nothing reads", Run: removeDeadStores},
	{
		Name: "globaldce", Description: "Erase functions and globals that nothing reaches",
		KeepsBlocks: true, Run: func(c *pass.Context) { RemoveDeadSymbols(c.Module) },
	},
	{Name: "lower-mem-intrinsics", Description: "Turn memset, memcpy and memmove into typed loads and stores", Run: LowerTransfers},
	{Name: "dxil-mem-intrinsics", Description: "The same as lower-mem-intrinsics, under upstream's name", Run: LowerTransfers},
	{
		Name: "expand-memory-intrinsics", Description: "Turn Interlocked calls into atomics, and matrix loads and stores into plain ones",
		Run: func(c *pass.Context) { ExpandMemoryIntrinsics(c.Module) },
	},
	{
		Name: "cse", Description: "Reuse values that were computed before, and loads of memory that cannot have changed",
		Run: pass.EachFunction(EliminateRepeats),
	},
	{Name: "expand-intrinsics", Description: "Rewrite the intrinsics that an optimiser makes and GPUs lack", Run: expandIntrinsics},
	{
		Name: "scalarizer", Description: "Split operations on vectors and aggregates into scalars", Run: scalarize,
		Options: []pass.Option{
			{Name: "load-store", Description: "Split loads and stores too", Default: "false", Values: pass.Switch},
			{Name: "keep-lanes", Description: "Leave vectors of two to this many lanes whole", Default: "0"},
		},
	},
	{
		Name: "legalize-integers", Description: "Compute integers of odd widths, and i8, in i32", Run: legalizeIntegers,
		After: []pass.Rule{{Pass: "expand-intrinsics", Why: "an intrinsic that is not expanded keeps its width"}},
		Options: []pass.Option{
			{Name: "keep-i8", Description: "Leave i8 alone", Default: "false", Values: pass.Switch},
			{
				Name: "narrow", Description: "Also replace i16 and i64 if only plain arithmetic has them",
				Default: "false", Values: pass.Switch,
			},
		},
	},
}
