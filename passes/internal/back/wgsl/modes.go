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
)

// keepModes is wgsl-modes. An entry can ask for things that WGSL has no word for. Each is emulated,
// or dropped where the shader cannot tell, or refused.
func keepModes(c *pass.Context) {
	entry := soleEntry(c.Module)
	if entry.EarlyDepth && entry.Stage == shader.Pixel {
		checkEarlyDepth(c, entry.Function)
	}
	if calls := logical.WaveCalls(entry.Function); entry.HelpersInWaves && entry.Stage == shader.Pixel && calls != nil {
		c.RefuseUnless(pass.HelperLanes, calls[0], "WebGPU lacks [WaveOpsIncludeHelperLanes]: a device may leave helper lanes out")
	}
	if calls := c.Module.CallsOf(intrinsic.IsHelperLane); entry.Stage == shader.Pixel && calls != nil {
		c.RefuseUnless(pass.HelperLanes, calls[0], "WebGPU lacks IsHelperLane: on some devices only a discarded pixel can be told to be one")
	}
	keepDenormalMode(c, entry)
	checkCoherence(c, entry.Function)
	if entry.Stage != shader.Compute {
		// Here a barrier orders only the thread's own accesses, which are in order anyway.
		for _, call := range c.Module.CallsOf(intrinsic.DeviceBarrier, intrinsic.AllBarrier) {
			call.Erase()
		}
	}
	// WebGPU has no resources that are partly mapped.
	for _, call := range c.Module.CallsOf(intrinsic.IsResident) {
		call.ReplaceWith(c.Module.Bool(true))
	}
	entry.Wave = requiredWaveSize(c, entry)
	entry.Mark()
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
		if v.IsOutput() && v.Global.HasUses() && (v.BuiltIn == spirv.BuiltInSampleMask || v.BuiltIn == spirv.BuiltInFragDepth) {
			c.RefuseUnless(pass.EarlyDepth, v.Global.Users()[0], lacks+"so %s would change what the depth test does", v.Semantic)
		}
	}
}

// checkCoherence refuses the uses of globallycoherent that atomics cannot stand for. Each access to such a buffer
// becomes atomic, so other groups see it. But WebGPU's barriers order accesses only within a group.
func checkCoherence(c *pass.Context, f *ir.Function) {
	if !slices.ContainsFunc(handle.Calls(c.Module), func(h *ir.Value) bool { return describe(h).Coherent }) {
		return
	}
	fences := c.Module.CallsOf(intrinsic.DeviceBarrier, intrinsic.DeviceBarrierSync, intrinsic.AllBarrier, intrinsic.AllBarrierSync)
	for v := range f.Instructions() {
		h := writtenResource(v)
		if h == nil || !describe(h).Coherent || v.Op != ir.OpStore {
			continue
		}
		name := "a resource"
		if handle.IsBinding(h) {
			binding, _ := handle.BindingOf(h)
			name = cmp.Or(binding.Name, name)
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

// requiredWaveSize returns the sizes that a pipeline must keep to. It is zero if any will do.
func requiredWaveSize(c *pass.Context, entry shader.Entry) shader.WaveSize {
	const least, greatest = 4, 128
	wave := entry.Wave
	if wave.Min <= least && wave.Max >= greatest || !logical.SeesWaveSize(entry.Function) || c.Accepts(pass.WaveSize) {
		return shader.WaveSize{}
	}
	return wave
}

func keepDenormalMode(c *pass.Context, entry shader.Entry) {
	if entry.Denormals == "" {
		return
	}
	for v := range entry.Function.Instructions() {
		switch {
		case !computesWithFloats(v):
		case entry.Denormals == "preserve":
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
