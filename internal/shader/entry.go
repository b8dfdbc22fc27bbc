package shader

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// Entry is an entry point of HLSL.
type Entry struct {
	Function *ir.Function
	// PatchConstants is the function of a hull shader that runs once for each patch. Raising makes it a part of Function.
	PatchConstants *ir.Function
	Stage          Stage
	// Threads is the size of a group, and zero for a stage without groups.
	Threads [3]int
	Wave    WaveSize
	Shape   Shape
	// PayloadSize is the bytes of a payload or of a callable shader's data, and AttributeSize those of a hit's attributes.
	PayloadSize, AttributeSize int
	// LocalRootSignature is that of a ray-tracing shader, in the form of an RTS0 part, or "".
	LocalRootSignature string
	// EarlyDepth is the attribute [earlydepthstencil].
	EarlyDepth bool
	Denormals  Denormals
	// HelpersInWaves is the attribute [WaveOpsIncludeHelperLanes].
	HelpersInWaves bool
	// MaximalReconvergence says that the threads of a wave must meet again as early as they can.
	MaximalReconvergence bool
	// QuadsInRows says that a quad of a compute shader is four threads in a row, as before model 6.6.
	QuadsInRows bool
	// ShufflesInQuads says that some wave operation stands for one on a quad, so the shape of quads matters.
	ShufflesInQuads bool
	// FlatGroup says that a group is dispatched as one row of threads, whatever its shape.
	FlatGroup bool
	// UsesDrawBases says that results depend on the first vertex or instance of a draw, which WebGPU does not tell.
	UsesDrawBases bool
	// Fault says why the input's description of the entry cannot be used. Only a pass that needs the entry reports it.
	Fault string
}

// Name returns the name that the entry has in the source.
func (e *Entry) Name() string { return Unmangle(e.Function.Name) }

// Unmangle takes off what DXC adds to the name of a library's function.
func Unmangle(name string) string {
	if mangled, isMangled := strings.CutPrefix(name, "\x01?"); isMangled {
		name, _, _ = strings.Cut(mangled, "@")
	}
	return name
}

// WaveSize is the lane counts that an entry accepts. Min alone is one exact size, and all zero is any.
type WaveSize struct{ Min, Max, Preferred int }

// Denormals is what becomes of subnormal floats.
type Denormals uint8

// With AnyDenormals, a device may keep or flush them.
const (
	AnyDenormals Denormals = iota
	PreserveDenormals
	FlushDenormals
)

// Names spells the modes as DXC's -denorm does.
func (Denormals) Names() []string { return []string{"any", "preserve", "ftz"} }

// The attributes of a function that both clang and DXC write.
const (
	// StageAttribute marks an entry point in IR for DirectX or Vulkan.
	StageAttribute = "hlsl.shader"
	// WaveSizeAttribute holds the three numbers of a WaveSize.
	WaveSizeAttribute = "hlsl.wavesize"
)

// ReadModes adds what the function's attributes say beyond the stage and its sizes.
func (e *Entry) ReadModes() {
	attrs := e.Function.Attrs.Function()
	e.EarlyDepth = e.EarlyDepth || attrs.Has("hlsl.earlydepthstencil")
	e.HelpersInWaves = e.HelpersInWaves || attrs.Has("waveops-include-helper-lanes")
	e.MaximalReconvergence = e.MaximalReconvergence || attrs.Get("enable-maximal-reconvergence") == "true"
	mode := slices.Index(e.Denormals.Names(), attrs.Get("fp32-denorm-mode"))
	if mode >= 0 {
		e.Denormals = Denormals(mode)
	}
}

// DispatchedThreads is the size of a group as the device sees it.
func (e *Entry) DispatchedThreads() [3]int {
	if e.FlatGroup {
		return [3]int{e.Threads[0] * e.Threads[1] * e.Threads[2], 1, 1}
	}
	return e.Threads
}

// HasSquareQuads reports whether the quads of a compute shader are two by two threads.
func (e *Entry) HasSquareQuads() bool {
	return e.Stage.HasThreadGroups() && !e.QuadsInRows && e.Threads[0]%2 == 0 && e.Threads[1]%2 == 0
}

// CheckConvertible refuses an entry point that neither SPIR-V nor WGSL can be written for.
func (e *Entry) CheckConvertible() {
	f := e.Function
	switch {
	case len(f.Params) != 0 || f.Result() != ir.Void:
		ir.Failf(&f.Value, "an entry point takes no parameters and returns void")
	case e.Stage == Library:
		ir.Failf(&f.Value, "a library is no stage of an entry point")
	case e.Shape.Fault(e.Stage) != "":
		ir.Failf(&f.Value, "%s", e.Shape.Fault(e.Stage))
	case e.Stage.HasThreadGroups() && slices.Contains(e.Threads[:], 0):
		ir.Failf(&f.Value, `a %s shader needs "hlsl.numthreads"="X,Y,Z", with three positive numbers`, e.Stage)
	}
}

// Entries returns the entry points of a module, and refuses one that has a Fault.
func Entries(m *ir.Module) []*Entry {
	entries := Of(m).Entries
	for _, e := range entries {
		if e.Fault != "" {
			ir.Failf(&e.Function.Value, "%s", e.Fault)
		}
	}
	return entries
}

// EntryOf returns the entry point that starts in f, or nil.
func EntryOf(f *ir.Function) *Entry {
	entries := Of(f.Module).Entries
	f.Module.Meter.Search(len(entries) / 4)
	for _, e := range entries {
		if e.Function == f {
			return e
		}
	}
	return nil
}

// IsEntry reports whether f is marked as a shader's entry point or a kernel, which something outside the module calls.
func IsEntry(f *ir.Function) bool { return IsHLSLEntry(f) || IsKernel(f) }

// IsHLSLEntry reports whether f has the StageAttribute.
func IsHLSLEntry(f *ir.Function) bool { return f.Attrs.Function().Has(StageAttribute) }

// IsKernel reports whether f is a kernel of OpenCL. Kernels have arguments in place of an Interface.
func IsKernel(f *ir.Function) bool { return f.Attrs.Convention() == "spir_kernel" }
