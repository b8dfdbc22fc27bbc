// Package shader is the one model of a shader's interface: its entry points, their stages,
// and the variables through which they meet the rest of the pipeline. The model is read
// from the IR, so a module that was printed and parsed again has the same one.
package shader

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// Stage is a kind of shader, numbered as in DXIL.
type Stage uint8

// The stages that the code tells apart.
const (
	Pixel         Stage = 0
	Vertex        Stage = 1
	Compute       Stage = 5
	Library       Stage = 6
	Mesh          Stage = 13
	Amplification Stage = 14
)

var stageNames = [...]string{
	"pixel", "vertex", "geometry", "hull", "domain", "compute", "library",
	"raygeneration", "intersection", "anyhit", "closesthit", "miss", "callable", "mesh", "amplification",
}

// ParseStage reads the environment of a triple, or an hlsl.shader attribute.
func ParseStage(name string) (Stage, bool) {
	at := slices.Index(stageNames[:], name)
	return Stage(at), at >= 0
}

// ParseProfile reads a stage as Profile spells it.
func ParseProfile(profile string) (Stage, bool) {
	for stage := range Stage(len(stageNames)) {
		if stage.Profile() == profile {
			return stage, true
		}
	}
	return 0, false
}

func (s Stage) String() string { return stageNames[s] }

// Profile returns the stage as in "cs_6_0". Ray-tracing stages exist only in libraries.
func (s Stage) Profile() string {
	if s >= Library && s < Mesh {
		return "lib"
	}
	return stageNames[s][:1] + "s"
}

// HasThreadGroups reports whether the stage is dispatched in groups.
func (s Stage) HasThreadGroups() bool { return s == Compute || s == Mesh || s == Amplification }

// Entry is an entry point of HLSL.
type Entry struct {
	Function *ir.Function
	Stage    Stage
	// Threads is the size of a group, and zero for a stage without groups.
	Threads [3]int
	Wave    WaveSize
	// EarlyDepth is the attribute [earlydepthstencil].
	EarlyDepth bool
	// Denormals is what becomes of subnormal floats: "preserve", "ftz", or "" if either will do.
	Denormals string
	// HelpersInWaves is the attribute [WaveOpsIncludeHelperLanes].
	HelpersInWaves bool
	// QuadsInRows says that a quad of a compute shader is four threads in a row, as before model 6.6.
	QuadsInRows bool
	// FlatGroup says that a group is dispatched as one row of threads, whatever its shape.
	FlatGroup bool
	// UsesDrawBases says that results depend on the first vertex or instance of a draw, which WebGPU does not tell.
	UsesDrawBases bool
}

// HasSquareQuads reports whether the quads of a compute shader are two by two threads.
func (e Entry) HasSquareQuads() bool {
	return e.Stage == Compute && !e.QuadsInRows && e.Threads[0]%2 == 0 && e.Threads[1]%2 == 0
}

// mark is a property of an entry that is on if its function has the attribute.
type mark struct {
	on  *bool
	key string
}

func (e *Entry) marks() [5]mark {
	return [...]mark{
		{&e.EarlyDepth, "hlsl.earlydepthstencil"}, {&e.HelpersInWaves, "waveops-include-helper-lanes"},
		{&e.QuadsInRows, "gpulower.quads-in-rows"}, {&e.FlatGroup, "gpulower.flat-group"}, {&e.UsesDrawBases, "gpulower.draw-bases"},
	}
}

// ReadModes adds what the function's attributes say beyond the stage and its sizes. DXIL has some of the same attributes.
func (e *Entry) ReadModes() {
	attrs := e.Function.Attrs.Function()
	for _, mark := range e.marks() {
		*mark.on = *mark.on || attrs.Has(mark.key)
	}
	if mode := attrs.Get(denormalsKey); mode == "preserve" || mode == "ftz" {
		e.Denormals = mode
	}
}

// WaveSize is the lane counts that an entry accepts. Min alone is one exact size, and all zero is any.
type WaveSize struct{ Min, Max, Preferred int }

// The attributes that describe an entry point.
const (
	stageKey     = "hlsl.shader"
	threadsKey   = "hlsl.numthreads"
	waveKey      = "hlsl.wavesize"
	denormalsKey = "fp32-denorm-mode"
)

// IsEntry reports whether f is a shader's entry point or a kernel.
func IsEntry(f *ir.Function) bool { return IsHLSLEntry(f) || IsKernel(f) }

// IsHLSLEntry reports whether ReadEntry applies to f.
func IsHLSLEntry(f *ir.Function) bool { return f.Attrs.Function().Has(stageKey) }

// IsKernel reports whether f is a kernel of OpenCL.
func IsKernel(f *ir.Function) bool { return f.Attrs.Convention() == "spir_kernel" }

// Entries reads every entry point of HLSL.
func Entries(m *ir.Module) []Entry {
	var entries []Entry
	for _, f := range m.Functions() {
		if IsHLSLEntry(f) && !f.IsDeclaration() {
			entries = append(entries, ReadEntry(f))
		}
	}
	return entries
}

// ReadEntry reads the attributes of an entry point.
func ReadEntry(f *ir.Function) Entry {
	attrs := f.Attrs.Function()
	stage, ok := ParseStage(attrs.Get(stageKey))
	if !ok || stage == Library {
		ir.Failf(&f.Value, "hlsl.shader names the unknown stage %q", attrs.Get(stageKey))
	}
	wave := threeNumbers(f, waveKey)
	entry := Entry{Function: f, Stage: stage, Wave: WaveSize{wave[0], wave[1], wave[2]}}
	entry.ReadModes()
	if stage.HasThreadGroups() {
		entry.Threads = threeNumbers(f, threadsKey)
	}
	return entry
}

// CheckConvertible refuses an entry point that neither SPIR-V nor WGSL can be written for.
func (e Entry) CheckConvertible() {
	f := e.Function
	switch {
	case len(f.Params) > 0 || f.Result() != ir.Void:
		ir.Failf(&f.Value, "an entry point takes no parameters and returns void")
	case e.Stage != Compute && e.Stage != Vertex && e.Stage != Pixel:
		ir.Failf(&f.Value, "only compute, vertex and pixel shaders can be written, not %q", e.Stage)
	case e.Stage == Compute && slices.Contains(e.Threads[:], 0):
		ir.Failf(&f.Value, `a compute shader needs "hlsl.numthreads"="X,Y,Z", with three positive numbers`)
	}
}

// Mark gives the function the attributes from which ReadEntry reads e again.
func (e Entry) Mark() {
	attrs := ir.AttrSet{{Key: stageKey, Value: e.Stage.String(), Quoted: true}}
	if e.Stage.HasThreadGroups() {
		attrs = append(attrs, numbersAttr(threadsKey, e.Threads[0], e.Threads[1], e.Threads[2]))
	}
	if e.Wave.Min != 0 {
		attrs = append(attrs, numbersAttr(waveKey, e.Wave.Min, e.Wave.Max, e.Wave.Preferred))
	}
	if e.Denormals != "" {
		attrs = append(attrs, ir.Attr{Key: denormalsKey, Value: e.Denormals, Quoted: true})
	}
	keys := []string{stageKey, threadsKey, waveKey, denormalsKey}
	for _, mark := range e.marks() {
		keys = append(keys, mark.key)
		if *mark.on {
			attrs = append(attrs, ir.Attr{Key: mark.key, Quoted: true})
		}
	}
	e.Function.Attrs = e.Function.Attrs.Copy()
	e.Function.Attrs.Fn = append(e.Function.Attrs.Fn.Without(keys...), attrs...)
}

func numbersAttr(key string, x, y, z int) ir.Attr {
	return ir.Attr{Key: key, Value: strconv.Itoa(x) + "," + strconv.Itoa(y) + "," + strconv.Itoa(z), Quoted: true}
}

// threeNumbers reads an attribute such as "8,8,1". One that is absent gives zeros.
func threeNumbers(f *ir.Function, key string) (numbers [3]int) {
	attr := f.Attrs.Function().Find(key)
	if attr == nil {
		return numbers
	}
	fields := strings.Split(attr.Value, ",")
	for i, field := range fields {
		n, err := strconv.ParseUint(strings.TrimSpace(field), 10, 31)
		if err != nil || len(fields) != len(numbers) {
			ir.Failf(&f.Value, "%s must be three numbers between commas, not %q", key, attr.Value)
		}
		numbers[i] = int(n)
	}
	return numbers
}

// IsDirectX reports whether m is clang's IR for DirectX, or finished DXIL.
func IsDirectX(m *ir.Module) bool { return strings.HasPrefix(m.Triple, "dxil") }

// FinishedTriple is the triple of finished DXIL.
const FinishedTriple = "dxil-ms-dx"

// IsVulkan reports whether m is IR for Vulkan, from clang or raised from DXIL.
func IsVulkan(m *ir.Module) bool {
	return strings.HasPrefix(m.Triple, "spirv") && strings.Contains(m.Triple, "-vulkan")
}

const raisedKey = "gpulower.registers"

// HasRegisters reports whether the bindings of Vulkan IR are still the spaces and registers of the DXIL that it was raised from.
func HasRegisters(m *ir.Module) bool { return m.Named(raisedKey) != nil }

// SetHasRegisters sets what HasRegisters reports.
func SetHasRegisters(m *ir.Module, has bool) {
	if has {
		m.SetNamed(raisedKey, m.MDTuple())
	} else {
		m.SetNamed(raisedKey)
	}
}

const convertedKey = "gpulower.converted"

// IsConverted reports whether m was raised from DXIL and has its bindings now. It still owes Direct3D's results.
func IsConverted(m *ir.Module) bool { return m.Named(convertedKey) != nil }

// SetConverted makes IsConverted true.
func SetConverted(m *ir.Module) { m.SetNamed(convertedKey, m.MDTuple()) }
