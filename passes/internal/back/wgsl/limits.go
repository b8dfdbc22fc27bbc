package wgsl

import (
	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// WebGPU's default limits.
var (
	sampledTextures = logical.Limit{Name: "maxSampledTexturesPerShaderStage", Least: 16}
	samplers        = logical.Limit{Name: "maxSamplersPerShaderStage", Least: 16}
	storageBuffers  = logical.Limit{Name: "maxStorageBuffersPerShaderStage", Least: 8}
	storageTextures = logical.Limit{Name: "maxStorageTexturesPerShaderStage", Least: 4}
	uniformBuffers  = logical.Limit{Name: "maxUniformBuffersPerShaderStage", Least: 12}
	uniformBytes    = logical.Limit{Name: "maxUniformBufferBindingSize", Least: 64 << 10}
	attributes      = logical.Limit{Name: "maxVertexAttributes", Least: 16}
	varyings        = logical.Limit{Name: "maxInterStageShaderVariables", Least: 16}
	groupBytes      = logical.Limit{Name: "maxComputeWorkgroupStorageSize", Least: 16 << 10}
	groupThreads    = logical.GroupLimits{
		Axes: [3]logical.Limit{
			{Name: "maxComputeWorkgroupSizeX", Least: 256}, {Name: "maxComputeWorkgroupSizeY", Least: 256},
			{Name: "maxComputeWorkgroupSizeZ", Least: 64},
		},
		Total: logical.Limit{Name: "maxComputeInvocationsPerWorkgroup", Least: 256},
	}
)

// noteLimits lists the limits that a device must be asked for, by their names in GPUSupportedLimits.
func noteLimits(c *pass.Context) {
	m, entry := c.Module, soleEntry(c.Module)
	counts := map[logical.Limit]int{}
	for _, r := range shader.Of(m).Resources {
		if r.Layout == nil {
			continue
		}
		limit := limitOn(r.Layout)
		counts[limit]++
		limit.Need(c, counts[limit])
		if limit == uniformBuffers {
			uniformBytes.Need(c, r.Layout.Buffer.MinBindingSize)
		}
	}
	if entry.Stage.HasThreadGroups() {
		_, _, counted := groupShared(m)
		groupBytes.Need(c, counted)
		groupThreads.Need(c, entry.DispatchedThreads())
	}
	if entry.Stage.ReadsAttributes() {
		attributes.Need(c, logical.LocationsUsed(m, false))
	}
	for _, outputs := range [...]bool{false, true} {
		if entry.Stage.Interpolates(outputs) {
			varyings.Need(c, logical.LocationsUsed(m, outputs)+countedBuiltIns(c, outputs))
		}
	}
}

func limitOn(layout *report.Layout) logical.Limit {
	switch {
	case layout.Texture != nil:
		return sampledTextures
	case layout.StorageTexture != nil:
		return storageTextures
	case layout.Buffer == nil:
		return samplers
	case layout.Buffer.Type == "uniform":
		return uniformBuffers
	}
	return storageBuffers
}

// countedBuiltIns returns how many of the variables between the stages WebGPU takes for built-ins.
func countedBuiltIns(c *pass.Context, outputs bool) (count int) {
	for _, v := range shader.Variables(c.Module) {
		switch {
		case v.Output != outputs || !v.Global.HasUses():
		case v.BuiltIn == spirv.BuiltInClipDistance:
			count += (v.Global.ElemType.Len + 3) / 4
		case v.BuiltIn != shader.None && v.BuiltIn != spirv.BuiltInFragCoord && !outputs:
			count++
		}
	}
	if !outputs {
		for _, id := range [...]intrinsic.ID{intrinsic.WaveLaneIndex, intrinsic.WaveLaneCount} {
			count += min(len(c.Module.CallsOf(id)), 1)
		}
	}
	return count
}
