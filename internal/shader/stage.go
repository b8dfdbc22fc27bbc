package shader

import "strings"

// Stage is a kind of shader, numbered as in DXIL.
type Stage uint8

// The stages. Library is DXIL's word for a module with any number of entries.
const (
	Pixel Stage = iota
	Vertex
	Geometry
	Hull
	Domain
	Compute
	Library
	RayGeneration
	Intersection
	AnyHit
	ClosestHit
	Miss
	Callable
	Mesh
	Amplification
	// NumStages is one more than the last stage.
	NumStages
)

// trait is something that several stages may have in common.
type trait uint8

const (
	threadGroups trait = 1 << iota
	helperLanes
	vertexAttributes
	interpolatedInputs
	interpolatedOutputs
	renderTargets
	rays
)

// stageTable has a row for each stage. A target has a table of its own for those that it can write.
var stageTable = [NumStages]struct {
	// name is as in a triple, and profile as in "cs_6_0". Ray-tracing stages exist only in libraries.
	name, profile string
	traits        trait
	// parameters has the address space of what each parameter of an entry point stands for.
	parameters []int
}{
	Pixel:         {"pixel", "ps", helperLanes | interpolatedInputs | renderTargets, nil},
	Vertex:        {"vertex", "vs", vertexAttributes | interpolatedOutputs, nil},
	Geometry:      {"geometry", "gs", interpolatedOutputs, nil},
	Hull:          {"hull", "hs", 0, nil},
	Domain:        {"domain", "ds", interpolatedOutputs, nil},
	Compute:       {"compute", "cs", threadGroups, nil},
	Library:       {"library", "lib", 0, nil},
	RayGeneration: {"raygeneration", "lib", rays, nil},
	Intersection:  {"intersection", "lib", rays, nil},
	AnyHit:        {"anyhit", "lib", rays, []int{IncomingPayloadSpace, HitAttributeSpace}},
	ClosestHit:    {"closesthit", "lib", rays, []int{IncomingPayloadSpace, HitAttributeSpace}},
	Miss:          {"miss", "lib", rays, []int{IncomingPayloadSpace}},
	Callable:      {"callable", "lib", rays, []int{IncomingCallableSpace}},
	Mesh:          {"mesh", "ms", threadGroups | interpolatedOutputs, nil},
	Amplification: {"amplification", "as", threadGroups, nil},
}

// ParseStage reads the environment of a triple, or an hlsl.shader attribute.
func ParseStage(name string) (Stage, bool) {
	for stage := range NumStages {
		if stage.String() == name {
			return stage, true
		}
	}
	return 0, false
}

// ParseProfile reads a stage as Profile spells it.
func ParseProfile(profile string) (Stage, bool) {
	for stage := range NumStages {
		if stage.Profile() == profile {
			return stage, true
		}
	}
	return 0, false
}

func (s Stage) String() string { return stageTable[s].name }

// WithArticle gives "a pixel" or "an anyhit".
func (s Stage) WithArticle() string {
	if strings.ContainsRune("ai", rune(s.String()[0])) {
		return "an " + s.String()
	}
	return "a " + s.String()
}

// Names lists the stages in their order.
func (Stage) Names() (names []string) {
	for stage := range NumStages {
		names = append(names, stage.String())
	}
	return names
}

// Profile returns the stage as in "cs_6_0".
func (s Stage) Profile() string { return stageTable[s].profile }

// Parameters returns the address spaces of the structs that a ray-tracing shader takes. In Vulkan IR they are globals.
func (s Stage) Parameters() []int { return stageTable[s].parameters }

func (s Stage) has(t trait) bool { return stageTable[s].traits&t != 0 }

// HasThreadGroups reports whether the stage is dispatched in groups.
func (s Stage) HasThreadGroups() bool { return s.has(threadGroups) }

// HasHelperLanes reports whether some lanes run only to fill a quad, as do those that have discarded.
func (s Stage) HasHelperLanes() bool { return s.has(helperLanes) }

// HasQuads reports whether threads come in fours, across which derivatives can be taken.
func (s Stage) HasQuads() bool { return s.has(helperLanes | threadGroups) }

// TracesRays reports whether the stage belongs to a ray-tracing pipeline.
func (s Stage) TracesRays() bool { return s.has(rays) }

// SharesModule reports whether a shader of a library can be one of several entry points of the output.
func (s Stage) SharesModule() bool { return s.TracesRays() || s == Compute }

// LeftOut is the warning for one that cannot. It takes the name, the stage and the profile.
const LeftOut = "%s is left out, since it is a %s shader; compile it alone, with a profile such as %s_6_6"

// ReadsAttributes reports whether the inputs come from vertex buffers.
func (s Stage) ReadsAttributes() bool { return s.has(vertexAttributes) }

// WritesTargets reports whether the outputs go to render targets.
func (s Stage) WritesTargets() bool { return s.has(renderTargets) }

// Interpolates reports whether the outputs, or else the inputs, pass through the rasterizer.
func (s Stage) Interpolates(outputs bool) bool {
	if outputs {
		return s.has(interpolatedOutputs)
	}
	return s.has(interpolatedInputs)
}

// Stages is a set, with a bit for each stage.
type Stages uint32

// Common has the stages that DXIL and WGSL can be written for. SPIR-V can be written for All.
const (
	Common Stages = 1<<Compute | 1<<Vertex | 1<<Pixel
	All    Stages = (1<<NumStages - 1) &^ (1 << Library)
)

// PipelineOrder lists the stages, each behind those that may come before it.
var PipelineOrder = [...]Stage{
	Compute, Vertex, Hull, Domain, Geometry, Amplification, Mesh, Pixel, RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable,
}

// Has reports whether a stage is in the set.
func (set Stages) Has(s Stage) bool { return set&(1<<s) != 0 }

// Where returns the stages of the set that pass a test, such as Stage.HasThreadGroups.
func (set Stages) Where(test func(Stage) bool) (passing Stages) {
	for s := range NumStages {
		if set.Has(s) && test(s) {
			passing |= 1 << s
		}
	}
	return passing
}

// Join names the stages for a message, in the order of a pipeline: "compute, vertex and pixel".
func (set Stages) Join(conjunction string) string {
	var names []string
	for _, s := range PipelineOrder {
		if set.Has(s) {
			names = append(names, s.String())
		}
	}
	if len(names) < 2 {
		return strings.Join(names, "")
	}
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " " + conjunction + " " + names[last]
}
