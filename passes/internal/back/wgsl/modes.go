package wgsl

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/logical"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// keepModes is wgsl-modes. An entry can ask for things that WGSL has no word for. Each is emulated,
// or dropped where the shader cannot tell, or refused.
func keepModes(c *pass.Context) {
	entry := soleEntry(c.Module)
	if entry.EarlyDepth && entry.Stage.WritesTargets() {
		checkEarlyDepth(c, entry.Function)
	}
	if entry.Stage.HasHelperLanes() {
		checkHelperLanes(c, entry)
	}
	keepDenormalMode(c, entry)
	checkCoherence(c, entry.Function)
	if !entry.Stage.HasThreadGroups() {
		// Here a barrier orders only the thread's own accesses, which are in order anyway.
		for _, call := range c.Module.CallsOf(intrinsic.DeviceBarrier, intrinsic.AllBarrier) {
			call.Erase()
		}
	}
	// WebGPU has no resources that are partly mapped.
	for _, call := range c.Module.CallsOf(intrinsic.IsResident) {
		call.ReplaceWith(c.Module.Bool(true))
	}
	if !needsItsWaveSize(c, entry) {
		entry.Wave = shader.WaveSize{}
		entry.Function.Attrs = entry.Function.Attrs.Copy()
		entry.Function.Attrs.Fn = entry.Function.Attrs.Fn.Without(shader.WaveSizeAttribute)
	}
}

func checkHelperLanes(c *pass.Context, entry *shader.Entry) {
	waveCalls, questions := logical.WaveCalls(entry.Function), c.Module.CallsOf(intrinsic.IsHelperLane)
	if entry.HelpersInWaves && waveCalls != nil {
		c.RefuseUnless(pass.HelperLanes, waveCalls[0], "WebGPU lacks [WaveOpsIncludeHelperLanes]: a device may leave helper lanes out")
	}
	if questions != nil {
		c.RefuseUnless(pass.HelperLanes, questions[0],
			"WebGPU lacks IsHelperLane: on some devices only a discarded pixel can be told to be one")
	}
}

// writtenResource returns the handle through which v changes a resource, or nil.
func writtenResource(v *ir.Value) *ir.Value {
	switch id := v.IntrinsicID(); {
	case id == intrinsic.UpdateCounter || id == intrinsic.StoreTypedBuffer || id == intrinsic.StoreSample:
		return v.Operand(0)
	case logical.IsAccess(v) && v.Op != ir.OpLoad && handle.IsGetPointer(address.Root(v.Pointer())):
		return address.Root(v.Pointer()).Operand(0)
	}
	return nil
}

// checkEarlyDepth refuses what comes out otherwise if the depth test follows the shader, as it may in WebGPU.
func checkEarlyDepth(c *pass.Context, f *ir.Function) {
	const lacks = "WebGPU lacks [earlydepthstencil], "
	for v := range f.Instructions() {
		if writtenResource(v) != nil {
			c.RefuseUnless(pass.EarlyDepth, v, lacks+"so hidden pixels would write to resources too")
		} else if v.IntrinsicID() == intrinsic.Discard {
			c.RefuseUnless(pass.EarlyDepth, v, lacks+"so a pixel that is discarded would not write its depth and stencil")
		}
	}
	for _, v := range shader.Variables(c.Module) {
		if v.Output && v.Global.HasUses() && (v.BuiltIn == spirv.BuiltInSampleMask || v.BuiltIn == spirv.BuiltInFragDepth) {
			c.RefuseUnless(pass.EarlyDepth, v.Global.Users()[0], lacks+"so %s would change what the depth test does", v.Semantic)
		}
	}
}

// checkCoherence refuses the uses of globallycoherent that atomics cannot stand for. Each access to such a buffer
// becomes atomic, so other groups see it. But WebGPU's barriers order accesses only within a group.
func checkCoherence(c *pass.Context, f *ir.Function) {
	handles := append(shader.Handles(c.Module), handle.Calls(c.Module)...)
	if !slices.ContainsFunc(handles, func(h *ir.Value) bool { return describe(h).Coherent }) {
		return
	}
	listed := resource.NewIndex(c.Module)
	fences := c.Module.CallsOf(intrinsic.DeviceBarrier, intrinsic.DeviceBarrierSync, intrinsic.AllBarrier, intrinsic.AllBarrierSync)
	for v := range f.Instructions() {
		h := writtenResource(v)
		if h == nil || !describe(h).Coherent || v.Op != ir.OpStore {
			continue
		}
		name := "a resource"
		if r := logical.FindResource(listed, h); r != nil {
			name = cmp.Or(r.Name, name)
		}
		if describe(h).Kind.IsTexture() {
			c.RefuseUnless(pass.Coherence, v, "WebGPU lacks globallycoherent textures, so other groups may not see this write to %s", name)
		} else if reachesAny(v, fences) {
			c.RefuseUnless(pass.Coherence, v, "WebGPU lacks a barrier across groups, so other groups may see this write "+
				"to the globallycoherent %s later than what follows the barrier", name)
		}
	}
}

// reachesAny reports whether one of the instructions can run after v.
func reachesAny(v *ir.Value, instructions []*ir.Value) bool {
	for later := v; later != nil && instructions != nil; later = later.Next() {
		if slices.Contains(instructions, later) {
			return true
		}
	}
	reached := make([]bool, v.Parent().NumBlocks())
	v.Parent().Module.Meter.Search(len(reached))
	for work := []*ir.Block{v.Block}; len(work) > 0; work = work[1:] {
		for next := range work[0].Successors() {
			if !reached[next.ID] {
				reached[next.ID], work = true, append(work, next)
			}
		}
	}
	return slices.ContainsFunc(instructions, func(other *ir.Value) bool { return reached[other.Block.ID] })
}

// needsItsWaveSize reports whether a pipeline must keep to the sizes that the entry states.
func needsItsWaveSize(c *pass.Context, entry *shader.Entry) bool {
	const least, greatest = 4, 128
	allowsAll := entry.Wave.Min <= least && entry.Wave.Max >= greatest
	return !allowsAll && logical.SeesWaveSize(entry.Function) && !c.Accepts(pass.WaveSize)
}

func keepDenormalMode(c *pass.Context, entry *shader.Entry) {
	if entry.Denormals == shader.AnyDenormals {
		return
	}
	for v := range entry.Function.Instructions() {
		switch {
		case !computesWithFloats(v):
		case entry.Denormals == shader.PreserveDenormals:
			c.RefuseUnless(pass.Denormals, v, "WebGPU lacks -denorm preserve: a device may take subnormal floats for zero")
		default:
			flushDenormals(v)
		}
	}
}

// computesWithFloats is false for what only moves a float, or changes its sign.
func computesWithFloats(v *ir.Value) bool {
	id := v.IntrinsicID()
	isMath := id.Has(intrinsic.Pure) && id != intrinsic.FAbs && id != intrinsic.SpecConstant && id != intrinsic.IsFPClass
	return (v.Op.IsBinary() || v.Op == ir.OpFCmp || isMath) && anyType(v, func(t *ir.Type) bool { return t.Scalar() == ir.Float })
}

// flushDenormals gives an operation, and takes from it, only normal floats and zeros.
func flushDenormals(v *ir.Value) {
	const exponent, sign = 0x7F800000, 0x80000000
	b := ir.Before(v)
	m := b.Module
	flush := func(x *ir.Value) *ir.Value {
		if x.Type.Scalar() != ir.Float {
			return x
		}
		words := m.WithScalar(x.Type, ir.I32)
		bits := b.Cast(ir.OpBitCast, x, words)
		isTiny := b.Compare(ir.EQ, b.Binary(ir.OpAnd, bits, m.Int(words, exponent)), m.Zero(words))
		return b.Cast(ir.OpBitCast, b.Select(isTiny, b.Binary(ir.OpAnd, bits, m.Int(words, sign)), bits), x.Type)
	}
	for i, operand := range v.Operands() {
		v.SetOperand(i, flush(operand))
	}
	v.ReplaceWith(flush(b.Insert(m.Clone(v))))
}
