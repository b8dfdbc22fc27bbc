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
)

// stageTable has a row for each stage. A target has a table of its own for those that it can write.
var stageTable = [NumStages]struct {
	// name is as in a triple, and profile as in "cs_6_0". Ray-tracing stages exist only in libraries.
	name, profile string
	traits        trait
	parameters    []ParameterRole
}{
	Pixel:         {"pixel", "ps", helperLanes | interpolatedInputs | renderTargets, nil},
	Vertex:        {"vertex", "vs", vertexAttributes | interpolatedOutputs, nil},
	Geometry:      {"geometry", "gs", interpolatedOutputs, nil},
	Hull:          {"hull", "hs", 0, nil},
	Domain:        {"domain", "ds", interpolatedOutputs, nil},
	Compute:       {"compute", "cs", threadGroups, nil},
	Library:       {"library", "lib", 0, nil},
	RayGeneration: {"raygeneration", "lib", 0, nil},
	Intersection:  {"intersection", "lib", 0, nil},
	AnyHit:        {"anyhit", "lib", 0, []ParameterRole{Payload, HitAttributes}},
	ClosestHit:    {"closesthit", "lib", 0, []ParameterRole{Payload, HitAttributes}},
	Miss:          {"miss", "lib", 0, []ParameterRole{Payload}},
	Callable:      {"callable", "lib", 0, []ParameterRole{CallableData}},
	Mesh:          {"mesh", "ms", threadGroups | interpolatedOutputs, nil},
	Amplification: {"amplification", "as", threadGroups, nil},
}

// ParameterRole is what an entry gets through one of its parameters.
type ParameterRole uint8

// The roles, all of ray-tracing stages. Other stages have variables instead.
const (
	Payload ParameterRole = iota
	HitAttributes
	CallableData
)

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

// Names lists the stages in their order.
func (Stage) Names() (names []string) {
	for stage := range NumStages {
		names = append(names, stage.String())
	}
	return names
}

// Profile returns the stage as in "cs_6_0".
func (s Stage) Profile() string { return stageTable[s].profile }

// Parameters tells what each parameter of an entry's function is for.
func (s Stage) Parameters() []ParameterRole { return stageTable[s].parameters }

func (s Stage) has(t trait) bool { return stageTable[s].traits&t != 0 }

// HasThreadGroups reports whether the stage is dispatched in groups.
func (s Stage) HasThreadGroups() bool { return s.has(threadGroups) }

// HasHelperLanes reports whether some lanes run only to fill a quad, as do those that have discarded.
func (s Stage) HasHelperLanes() bool { return s.has(helperLanes) }

// HasQuads reports whether threads come in fours, across which derivatives can be taken.
func (s Stage) HasQuads() bool { return s.has(helperLanes | threadGroups) }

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

// Supported has the stages that every pipeline takes.
const Supported Stages = 1<<Compute | 1<<Vertex | 1<<Pixel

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
	for _, s := range [...]Stage{
		Compute, Vertex, Hull, Domain, Geometry, Amplification, Mesh, Pixel,
		RayGeneration, Intersection, AnyHit, ClosestHit, Miss, Callable,
	} {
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
