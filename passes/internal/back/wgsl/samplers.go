package wgsl

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/text"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// WebGPU's types of sampler, in the order in which they keep a sampler's own binding.
const filtering, comparison, nonFiltering = "filtering", "comparison", "non-filtering"

// sampling is one texture operation that has a sampler.
type sampling struct {
	call             *ir.Value
	texture, sampler int
	samplerType      string
}

// typeSamplers is wgsl-samplers. A WebGPU layout says how each texture is sampled, and whether each sampler filters
// or compares. Textures of depths or integers take no sampler that filters, so one that is used
// in two ways gets a second binding. What a static sampler has and WebGPU's lack is emulated or refused.
func typeSamplers(c *pass.Context) {
	var samplings []sampling
	places := placesOf(c.Resources)
	for v := range soleEntry(c.Module).Function.Instructions() {
		if !v.IntrinsicID().Has(intrinsic.Texture) {
			continue
		}
		a, _ := handle.CheckedTextureAccess(v)
		if a.Sampler != nil && handle.IsBinding(a.Sampler) && handle.IsBinding(a.Texture) {
			texture, sampler := places[text.SlotOf(a.Texture)], places[text.SlotOf(a.Sampler)]
			samplings = append(samplings, sampling{call: v, texture: texture, sampler: sampler})
		}
	}
	markDepthTextures(c, samplings)
	for i := range samplings {
		s := &samplings[i]
		s.samplerType = samplerTypeOf(c, *s)
		keepSamplerState(c, s)
		if s.samplerType == filtering {
			setSampleType(&c.Resources[s.texture], "float")
		}
	}
	for _, s := range samplings {
		if state := c.Resources[s.sampler].Sampler; state != nil {
			// The shader has it now.
			state.Bias = 0
		}
	}
	for _, samplerType := range [...]string{filtering, comparison, nonFiltering} {
		bindings := map[int]int{}
		for _, s := range samplings {
			if s.samplerType == samplerType {
				bindSampler(c, s, bindings)
			}
		}
	}
}

func sampleTypeOf(r *report.Resource) string {
	if r == nil || r.Layout == nil || r.Layout.Texture == nil {
		return ""
	}
	return r.Layout.Texture.SampleType
}

func setSampleType(r *report.Resource, sampleType string) {
	r.Layout = &report.Layout{Texture: &report.TextureLayout{SampleType: sampleType}}
}

// markDepthTextures finds the textures that this stage or the next compares.
func markDepthTextures(c *pass.Context, samplings []sampling) {
	for i := range c.Resources {
		if sampleTypeOf(logical.InNextStage(c, &c.Resources[i])) == "depth" {
			setSampleType(&c.Resources[i], "depth")
		}
	}
	for _, s := range samplings {
		if handle.TextureAccessOf(s.call).Reference != nil {
			setSampleType(&c.Resources[s.texture], "depth")
		}
	}
}

// samplerTypeOf returns "" for a query of the level, which the WGSL computes without the sampler.
func samplerTypeOf(c *pass.Context, s sampling) string {
	a, id := handle.TextureAccessOf(s.call), s.call.IntrinsicID()
	texture, state := &c.Resources[s.texture], c.Resources[s.sampler].Sampler
	switch {
	case isLevelQuery(id):
		return ""
	case a.Reference != nil:
		return comparison
	case sampleTypeOf(texture) == "depth" || describe(a.Texture).Elem.Scalar().IsInt() || logical.IsNamed(c.WGSL.DepthTextures, texture):
		return nonFiltering
	case state != nil && !filters(state):
		return nonFiltering
	}
	return filtering
}

func filters(state *report.StaticSampler) bool {
	return slices.Contains([]string{state.MinFilter, state.MagFilter, state.MipFilter}, "linear")
}

// keepSamplerState does in the shader what the caller cannot put in a WebGPU sampler.
func keepSamplerState(c *pass.Context, s *sampling) {
	sampler, id := &c.Resources[s.sampler], s.call.IntrinsicID()
	state := sampler.Sampler
	if id == intrinsic.Gather || id == intrinsic.GatherCmp {
		return
	}
	if state != nil && filters(state) && s.samplerType == nonFiltering {
		c.RefuseUnless(pass.SamplerFilter, s.call, "WebGPU cannot filter the depth texture %s, as the static sampler %s does",
			logical.Label(&c.Resources[s.texture]), logical.Label(sampler))
	}
	if state != nil && filters(state) && state.Reduction != "" && s.samplerType != "" {
		c.RefuseUnless(pass.SamplerFilter, s.call, "WebGPU lacks a filter that takes the %s, as the static sampler %s does",
			state.Reduction, logical.Label(sampler))
	}
	if id == intrinsic.CalculateLOD {
		sampler.LODRange = lodRange(c, sampler)
	}
	if s.samplerType == "" {
		s.call = adjustLevelQuery(s.call, sampler)
	} else if state != nil && state.Bias != 0 {
		s.call = addBias(s.call, state.Bias)
	}
}

// bindSampler gives a sampling the binding for its type. bindings has those of that type so far, by the sampler.
func bindSampler(c *pass.Context, s sampling, bindings map[int]int) {
	at, known := bindings[s.sampler]
	if !known {
		at = s.sampler
		if c.Resources[at].Layout != nil {
			second, slot := c.Resources[at], logical.FreeSlot(c, c.Resources[at].Space)
			second.Binding = slot.Binding
			at, c.Resources = len(c.Resources), append(c.Resources, second)
		}
		c.Resources[at].Layout = &report.Layout{Sampler: &report.TypedLayout{Type: s.samplerType}}
		c.Resources[at].OnlyGathers = s.samplerType == nonFiltering
		bindings[s.sampler] = at
	}
	r := &c.Resources[at]
	r.OnlyGathers = r.OnlyGathers && s.call.IntrinsicID() == intrinsic.Gather
	if at != s.sampler {
		const samplerOperand = 1
		s.call.SetOperand(samplerOperand, bind(ir.Before(s.call), s.call.Operand(samplerOperand).Type, r))
	}
}
