package vulkan

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// The limits that Vulkan 1.1 requires of every device.
var (
	sets           = logical.Limit{Name: "maxBoundDescriptorSets", Least: 4}
	pushedBytes    = logical.Limit{Name: "maxPushConstantsSize", Least: 128}
	samplers       = logical.Limit{Name: "maxPerStageDescriptorSamplers", Least: 16}
	uniformBuffers = logical.Limit{Name: "maxPerStageDescriptorUniformBuffers", Least: 12}
	storageBuffers = logical.Limit{Name: "maxPerStageDescriptorStorageBuffers", Least: 4}
	sampledImages  = logical.Limit{Name: "maxPerStageDescriptorSampledImages", Least: 16}
	storageImages  = logical.Limit{Name: "maxPerStageDescriptorStorageImages", Least: 4}
	uniformBytes   = logical.Limit{Name: "maxUniformBufferRange", Least: 16 << 10}
	attributes     = logical.Limit{Name: "maxVertexInputAttributes", Least: 16}
	vertexOutputs  = logical.Limit{Name: "maxVertexOutputComponents", Least: 64}
	pixelInputs    = logical.Limit{Name: "maxFragmentInputComponents", Least: 64}
	targets        = logical.Limit{Name: "maxFragmentOutputAttachments", Least: 4}
	groupBytes     = logical.Limit{Name: "maxComputeSharedMemorySize", Least: 16 << 10}
	groupThreads   = logical.GroupLimits{
		Axes: [3]logical.Limit{
			{Name: "maxComputeWorkGroupSize[0]", Least: 128}, {Name: "maxComputeWorkGroupSize[1]", Least: 128},
			{Name: "maxComputeWorkGroupSize[2]", Least: 64},
		},
		Total: logical.Limit{Name: "maxComputeWorkGroupInvocations", Least: 128},
	}
)

// noteNeeds adds to the writer's features what no instruction shows: the robustness that Direct3D's results rest on, and the limits.
func noteNeeds(c *pass.Context) {
	for _, r := range shader.Of(c.Module).Resources {
		c.Features = append(c.Features, robustnessFor(r)...)
	}
	slices.Sort(c.Features)
	c.Features = slices.Compact(c.Features)
	noteResourceLimits(c)
	for _, entry := range shader.Entries(c.Module) {
		noteStageLimits(c, entry)
	}
}

// robustnessFor names the features by which a read past the end of a resource, or of one that is not bound, gives zero.
func robustnessFor(r *shader.Resource) []string {
	switch {
	case !r.Role.TakesSlot() || r.Kind == handle.SamplerState:
		return nil
	case r.Kind == handle.AccelerationStructure:
		return []string{"nullDescriptor"}
	case r.Kind.IsTexture():
		return []string{"nullDescriptor", "robustImageAccess2"}
	}
	return []string{"nullDescriptor", "robustBufferAccess", "robustBufferAccess2"}
}

func noteResourceLimits(c *pass.Context) {
	counts, counted := map[logical.Limit]int{}, map[report.Slot]bool{}
	for _, r := range shader.Of(c.Module).Resources {
		if r.Role == shader.PushConstants {
			pushedBytes.Need(c, r.Offset+ir.AlignUp(r.Size, handle.RowBytes))
		}
		if r.Slot == nil || counted[*r.Slot] {
			continue
		}
		counted[*r.Slot] = true
		sets.Need(c, r.Slot.Set+1)
		// The engine chooses the length of an unbounded array.
		limit := limitOn(r)
		counts[limit] += max(r.Count, 1)
		limit.Need(c, counts[limit])
		if limit == uniformBuffers {
			uniformBytes.Need(c, r.Size)
		}
	}
}

func limitOn(r *shader.Resource) logical.Limit {
	switch {
	case r.Kind == handle.SamplerState:
		return samplers
	case r.Kind == handle.AccelerationStructure:
		return logical.Limit{Name: "maxPerStageDescriptorAccelerationStructures", Least: 16}
	case r.Kind == handle.CBuffer:
		return uniformBuffers
	case r.Role == shader.Counter || r.Kind.HasElements():
		return storageBuffers
	case r.Class == handle.UAV:
		return storageImages
	}
	return sampledImages
}

func noteStageLimits(c *pass.Context, entry *shader.Entry) {
	const lanes = 4
	m := c.Module
	inputLocations, outputLocations := logical.LocationsUsed(m, false), logical.LocationsUsed(m, true)
	shared, inputs, outputs := 0, lanes*inputLocations, lanes*outputLocations
	for _, g := range logical.GroupShared(m) {
		shared += logical.PaddedSize(g.ElemType)
	}
	need := func(name string, least, amount int) { logical.Limit{Name: name, Least: least}.Need(c, amount) }
	switch threads := entry.Threads; entry.Stage {
	case shader.Compute:
		groupBytes.Need(c, shared)
		groupThreads.Need(c, threads)
	case shader.Mesh:
		need("maxMeshSharedMemorySize", 28<<10, shared)
		need("maxMeshOutputComponents", 128, outputs)
	case shader.Hull:
		need("maxTessellationControlPerVertexInputComponents", 64, inputs)
		need("maxTessellationControlPerVertexOutputComponents", 64, outputs)
	case shader.Domain:
		need("maxTessellationEvaluationInputComponents", 64, inputs)
		need("maxTessellationEvaluationOutputComponents", 64, outputs)
	case shader.Geometry:
		need("maxGeometryInputComponents", 64, inputs)
		need("maxGeometryOutputComponents", 64, outputs)
		need("maxGeometryOutputVertices", 256, entry.Shape.OutputVertices)
	}
	if entry.Stage.ReadsAttributes() {
		attributes.Need(c, inputLocations)
		vertexOutputs.Need(c, outputs)
	}
	if entry.Stage.WritesTargets() {
		pixelInputs.Need(c, inputs)
		targets.Need(c, outputLocations)
	}
}
