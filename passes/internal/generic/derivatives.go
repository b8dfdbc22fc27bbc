package generic

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// hoistSamples takes each sample that needs derivatives out of the branches that may differ among pixels.
// Clang 23 does not know that it needs them, and sinks it to where its result is used. A GPU then
// takes the wrong mip level wherever a neighbouring pixel went the other way.
//
//	if (mask > 0)                        c = tex.Sample(s, uv);
//	    out = tex.Sample(s, uv);   =>    if (mask > 0) out = c;
//
// Where the source itself has the sample under such a branch, its level is undefined, so the move is right too.
func hoistSamples(c *pass.Context) {
	needsDerivatives := func(f *ir.Function) bool { return f.IntrinsicID.Has(intrinsic.Derivative) }
	if !slices.ContainsFunc(c.Module.Functions(), needsDerivatives) {
		return
	}
	for _, f := range c.Module.Definitions() {
		if f.Attrs.Function().Has("optnone") {
			continue
		}
		tree := cfg.New(f).Dominators()
		loops, varies := tree.Loops(), VaryingValues(f, tree)
		// parted marks the blocks that a chain of sole predecessors, within one loop, links to a branch that varies.
		parted := make([]bool, len(tree.Order))
		for index := range tree.Order {
			preds := tree.Preds(index)
			if len(preds) == 1 && loops[preds[0]] == loops[index] {
				branch := tree.Order[preds[0]].Last()
				parted[index] = parted[preds[0]] || branch.NumSuccessors() > 1 && isMarked(varies, branch.Operand(0))
			}
		}
		marks := make([]bool, f.NumValues())
		for index, block := range slices.Backward(tree.Order) {
			if parted[index] {
				moveSamples(block, tree.Order[tree.Preds(index)[0]], marks)
			}
		}
	}
}

func isMarked(marks []bool, v *ir.Value) bool { return v.IsLocal() && marks[v.ID] }

// VaryingValues marks, by ID, all but the arithmetic on constants, cbuffers and read-only buffers.
func VaryingValues(f *ir.Function, tree *cfg.Tree) []bool {
	varies := make([]bool, f.NumValues())
	for _, param := range f.Params {
		varies[param.ID] = true
	}
	for _, block := range tree.Order {
		for v := range block.Instructions() {
			switch v.Op {
			case ir.OpPhi:
				varies[v.ID] = true
			case ir.OpLoad:
				space := v.Pointer().Type.AddrSpace
				varies[v.ID] = space == shader.InputSpace || !isUniformSpace(space) && !readsConstantMemory(v)
			case ir.OpCall:
				varies[v.ID] = !dependsOnOperandsAlone(v)
			}
			for _, operand := range v.Operands() {
				varies[v.ID] = varies[v.ID] || operand.Type != ir.Token && isMarked(varies, operand)
			}
		}
	}
	return varies
}

// dependsOnOperandsAlone is false for the calls that tell a pixel apart, such as those for its inputs, and for any that is in doubt.
func dependsOnOperandsAlone(call *ir.Value) bool {
	id := call.IntrinsicID()
	switch id {
	case intrinsic.All, intrinsic.Any, intrinsic.SpecConstant, intrinsic.GetPointer, intrinsic.GetBasePointer:
		return true
	default:
		return id.Has(intrinsic.Elementwise) && id.Has(intrinsic.Pure) || handle.IsSource(call)
	}
}

func isUniformSpace(space int) bool {
	return space == shader.CBufferSpace || space == shader.UniformSpace || space == shader.PushConstantSpace
}

// moveSamples moves a block's samples, with what they need of it, to the end of its predecessor. It leaves marks clear.
func moveSamples(block, to *ir.Block, marks []bool) {
	staysBehind := func(v *ir.Value) bool { return v.IsInstruction() && v.Block == block && !marks[v.ID] }
	var movable []*ir.Value
	steps := 0
	for v := range block.Instructions() {
		steps++
		if canRunEarly(v) && !slices.ContainsFunc(v.AppendOperands(nil), staysBehind) {
			movable, marks[v.ID] = append(movable, v), true
		}
	}
	block.Parent().Module.Meter.Search(steps)
	for _, v := range movable {
		marks[v.ID] = v.IntrinsicID().Has(intrinsic.Derivative)
	}
	before := to.Last()
	for _, v := range slices.Backward(movable) {
		if !marks[v.ID] {
			continue
		}
		for _, operand := range v.Operands() {
			if operand.IsInstruction() && operand.Block == block {
				marks[operand.ID] = true
			}
		}
		v.MoveBefore(before)
		before, marks[v.ID] = v, false
	}
}

// canRunEarly reports whether v gives the same value, and does no harm, where a branch would have skipped it.
// A run-time index, into memory or among descriptors, may be what the branch guards.
func canRunEarly(v *ir.Value) bool {
	if v.HasSideEffects() || v.Op == ir.OpPhi || v.Op == ir.OpAlloca || len(v.Bundles()) > 0 {
		return false
	}
	id := v.IntrinsicID()
	switch {
	case v.Op == ir.OpLoad:
		space := v.Pointer().Type.AddrSpace
		return v.Pointer().IsConstant() && (isUniformSpace(space) || space == shader.InputSpace)
	case id.Has(intrinsic.Texture):
		return readsConstantMemory(v) && !slices.ContainsFunc(v.Args(), isChosenAtRunTime)
	case v.Op == ir.OpCall:
		return id.Has(intrinsic.Pure)
	}
	return true
}

func isChosenAtRunTime(v *ir.Value) bool {
	return handle.Is(v.Type) && (!handle.IsSource(v) || !handle.Index(v).IsConstant())
}
