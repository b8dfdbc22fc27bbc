package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// sampling is one texture operation that has a sampler.
type sampling struct {
	call             *ir.Value
	texture, sampler *shader.Resource
	// way is Unsampled for a query of the level, which needs no sampler in WGSL.
	way shader.Sampling
}

// typeSamplers is wgsl-samplers. A WebGPU layout says how each texture is sampled, and whether each sampler filters
// or compares. Textures of depths or integers take no sampler that filters, so one that is used
// in two ways gets a second binding. What a static sampler has and WebGPU's lack is emulated or refused.
func typeSamplers(c *pass.Context) {
	var samplings []sampling
	for v := range soleEntry(c.Module).Function.Instructions() {
		if !v.IntrinsicID().Has(intrinsic.Texture) {
			continue
		}
		a, _ := handle.CheckedTextureAccess(v)
		if a.Sampler != nil {
			texture, sampler := shader.ResourceOf(v, a.Texture), shader.ResourceOf(v, a.Sampler)
			samplings = append(samplings, sampling{call: v, texture: texture, sampler: sampler})
		}
	}
	markDepthTextures(c, samplings)
	applySampleTypes(c)
	for i := range samplings {
		s := &samplings[i]
		s.way = wayOf(c, *s)
		keepSamplerState(c, s)
		if s.way == shader.Filtering {
			s.texture.Use.Sampling = shader.Filtering
		}
	}
	for _, s := range samplings {
		if s.sampler.Sampler != nil {
			// The shader has it now.
			s.sampler.Sampler.Bias = 0
		}
	}
	for way := shader.Filtering; way <= shader.NonFiltering; way++ {
		bindings := map[*shader.Resource]*shader.Resource{}
		for _, s := range samplings {
			if s.way == way {
				bindSampler(c, s, bindings)
			}
		}
	}
}

// markDepthTextures finds the textures that this stage or the next compares.
func markDepthTextures(c *pass.Context, samplings []sampling) {
	for _, r := range shader.Of(c.Module).Resources {
		other := logical.InNextStage(c, r)
		isTextureThere := other != nil && other.Layout != nil && other.Layout.Texture != nil
		if r.Kind.IsTexture() && isTextureThere && other.Layout.Texture.SampleType == "depth" {
			r.Use.Sampling = shader.Comparing
		}
	}
	for _, s := range samplings {
		if handle.TextureAccessOf(s.call).Reference != nil {
			s.texture.Use.Sampling = shader.Comparing
		}
	}
}

// applySampleTypes lets the option of that name decide for the textures that it names.
func applySampleTypes(c *pass.Context) {
	if len(c.WGSL.SampleTypes) == 0 {
		return
	}
	for _, h := range shader.Handles(c.Module) {
		r, t := shader.ResourceOf(h, h), describe(h)
		sampleType, isGiven := logical.LookUp(c.WGSL.SampleTypes, r)
		if !isGiven || !t.Kind.IsTexture() || t.Class == handle.UAV {
			continue
		}
		refuse := func(why string) {
			ir.Failf(h, "wgsl.sampleTypes makes %s a %s texture, but %s", r.Label(), sampleType, why)
		}
		switch {
		case !t.Elem.Scalar().IsFloat():
			refuse("it holds integers")
		case sampleType != "depth" && r.Use.Sampling == shader.Comparing:
			refuse("it is compared, which needs the type depth")
		case sampleType == "float" && t.Kind.IsMultisampled():
			refuse("WebGPU cannot filter one with several samples")
		case sampleType == "depth" && t.Kind == handle.Texture3D:
			refuse("WebGPU has none of three dimensions")
		case sampleType == "depth":
			r.Use.Sampling = shader.Comparing
		case sampleType == "float":
			r.Use.Sampling = shader.Filtering
		}
	}
}

func wayOf(c *pass.Context, s sampling) shader.Sampling {
	a, state := handle.TextureAccessOf(s.call), s.sampler.Sampler
	sampleType, _ := logical.LookUp(c.WGSL.SampleTypes, s.texture)
	isUnfilterable := s.texture.Use.Sampling == shader.Comparing || sampleType == "unfilterable-float" ||
		describe(a.Texture).Elem.Scalar().IsInt()
	switch {
	case isLevelQuery(s.call.IntrinsicID()):
		return shader.Unsampled
	case a.Reference != nil:
		return shader.Comparing
	case isUnfilterable || state != nil && !filters(state) || logical.IsNamed(c.WGSL.NonFilteringSamplers, s.sampler):
		return shader.NonFiltering
	}
	return shader.Filtering
}

func filters(state *report.StaticSampler) bool {
	return slices.Contains([]string{state.MinFilter, state.MagFilter, state.MipFilter}, "linear")
}

// keepSamplerState does in the shader what the caller cannot put in a WebGPU sampler.
func keepSamplerState(c *pass.Context, s *sampling) {
	sampler, id := s.sampler, s.call.IntrinsicID()
	state := sampler.Sampler
	if id == intrinsic.Gather || id == intrinsic.GatherCmp {
		return
	}
	if state != nil && filters(state) && s.way == shader.NonFiltering {
		c.RefuseUnless(pass.SamplerFilter, s.call, "WebGPU cannot filter the texture %s, as the static sampler %s does",
			s.texture.Label(), sampler.Label())
	}
	if state != nil && filters(state) && state.Reduction != "" && s.way != shader.Unsampled {
		c.RefuseUnless(pass.SamplerFilter, s.call, "WebGPU lacks a filter that takes the %s, as the static sampler %s does",
			state.Reduction, sampler.Label())
	}
	if id == intrinsic.CalculateLOD {
		sampler.LODRange = lodRange(c, sampler)
	}
	if s.way == shader.Unsampled {
		s.call = adjustLevelQuery(s.call, sampler)
	} else if state != nil && state.Bias != 0 {
		s.call = addBias(s.call, state.Bias)
	}
}

// bindSampler gives a sampling the binding for its way. bindings has those of that way so far, by the sampler.
func bindSampler(c *pass.Context, s sampling, bindings map[*shader.Resource]*shader.Resource) {
	r := bindings[s.sampler]
	if r == nil {
		r = s.sampler
		if r.Use.Sampling != shader.Unsampled {
			r = shader.Of(c.Module).AddResource(new(*s.sampler))
			r.Slot = logical.FreeSlot(c, r.Slot.Set)
		}
		r.Use.Sampling, r.Use.OnlyGathers = s.way, s.way == shader.NonFiltering
		bindings[s.sampler] = r
	}
	r.Use.OnlyGathers = r.Use.OnlyGathers && s.call.IntrinsicID() == intrinsic.Gather
	if r != s.sampler {
		const samplerOperand = 1
		s.call.SetOperand(samplerOperand, bind(ir.Before(s.call), s.call.Operand(samplerOperand).Type, r))
	}
}
