package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// settleSampleRate is sample-rate. In Direct3D, a pixel shader that only declares SV_SampleIndex, or an input with the
// mode sample, runs once for each sample. Its plain SV_Position is still the pixel's centre. The targets
// run it so only if such an input affects the result, and then they may give the sample's position.
func settleSampleRate(c *pass.Context) {
	m, entries := c.Module, shader.Entries(c.Module)
	if len(entries) != 1 || !entries[0].Stage.Interpolates(false) {
		return
	}
	perSample := slices.DeleteFunc(shader.Variables(m), func(v *shader.Variable) bool {
		return v.Output || !v.Sample && v.BuiltIn != spirv.BuiltInSampleId
	})
	if len(perSample) == 0 {
		return
	}
	f := entries[0].Function
	coverage := FindBuiltIn(m, spirv.BuiltInSampleMask)
	if coverage != nil && coverage.HasUses() {
		c.RefuseUnless(pass.SampleCoverage, coverage.Users()[0],
			"in a shader that runs for each sample, Vulkan and WebGPU give SV_Coverage only the bit of that sample")
	}
	position := FindBuiltIn(m, spirv.BuiltInFragCoord)
	if position != nil && position.HasUses() && !shader.VariableOf(position).Sample {
		moveToCentre(f, position)
	}
	if !slices.ContainsFunc(perSample, func(v *shader.Variable) bool { return v.Global.HasUses() && v.Global != position }) {
		dependOnSampleIndex(f)
	}
}

// moveToCentre gives the shader the position of its pixel. Depth and 1/w are linear on the screen, so derivatives move them too.
func moveToCentre(f *ir.Function, position *ir.Global) {
	m, t := f.Module, position.ElemType
	slot := MoveUsesToSlot(position)
	b := ir.After(slot.Next())
	b.FastMath = ir.Fast
	atSample := b.Load(t, &position.Value, 0)
	centre := make([]*ir.Value, 4)
	for lane := range centre {
		centre[lane] = b.Extract(atSample, lane)
	}
	for axis, derivative := range [...]intrinsic.ID{intrinsic.DDXFine, intrinsic.DDYFine} {
		own := b.Extract(atSample, axis)
		centre[axis] = b.Binary(ir.OpFAdd, Call(b, intrinsic.Floor, ir.Float, own), m.Float(ir.Float, 0.5))
		distance := b.Binary(ir.OpFSub, centre[axis], own)
		for lane := 2; lane < 4; lane++ {
			slope := Call(b, derivative, ir.Float, b.Extract(atSample, lane))
			centre[lane] = b.Binary(ir.OpFAdd, centre[lane], b.Binary(ir.OpFMul, slope, distance))
		}
	}
	b.Store(b.Compose(t, centre), slot, 0)
	PromoteSlots(f)
}

// dependOnSampleIndex discards the samples whose index no device has, which no compiler can know.
func dependOnSampleIndex(f *ir.Function) {
	const mostSamples = 64
	m := f.Module
	b := ir.Before(f.Entry().Last())
	index := b.Load(ir.I32, BuiltInInput(m, spirv.BuiltInSampleId, "SV_SampleIndex", ir.I32), 0)
	RunOnlyIf(b.Compare(ir.UGE, index, m.I32(mostSamples)), Call(b, intrinsic.Discard, ir.Void))
}
