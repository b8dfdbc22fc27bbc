// Package passes compiles HLSL, lowers GPU resource access in LLVM IR, and writes the result as
// IR, DXIL, SPIR-V or WGSL. It runs natively; package host runs the same code in a sandbox.
//
//	result, err := passes.Lower(ctx, shader, passes.Options{Emit: "dxil", Filename: "shader.ll"})
//	if err != nil {
//		log.Fatal(err) // shader.ll:12:3: error: ...
//	}
//	os.WriteFile("shader.dxil", result.Binary, 0o644)
//
// Every function is safe for concurrent use.
package passes

import (
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/report"
)

// Version is that of the Go module, the npm package and the wasm module alike.
const Version = "0.1.0"

// Options are the settings of Lower. The zero value runs the triple's pipeline and gives IR text.
type Options struct {
	// Passes names the passes to run, each as name or name<key=value;...>.
	// Without any, the triple picks a pipeline. "verify" changes nothing.
	// A binary format runs its whole pipeline; passes from outside it run first.
	Passes []string `json:"passes,omitempty" js:"passes"`
	// Emit is "ll" (the default), "dxil", "spirv" or "wgsl". "json", which the commands
	// print as JSON, is "ll" with the Features of a SPIR-V pipeline too. "hlsl" only preprocesses source,
	// and "entries" only lists the names and stages of its entry points.
	// The IR of source is printed as the compiler made it, unless Passes names some.
	Emit string `json:"emit,omitempty" js:"emit"`
	// Filename names the input in diagnostics.
	Filename string `json:"filename,omitempty" js:"filename"`
	// HLSL says how source is compiled. The input is source if that has a Profile or an Entry, if Filename ends in
	// .hlsl, .hlsli or .fx, or if it starts as HLSL does.
	HLSL HLSLOptions `json:"hlsl,omitzero" js:"hlsl"`
	// Disassembly is the edited text of the input, a DXIL container. It takes the place of the code, and the names,
	// members and root signature still come from the container.
	Disassembly string `json:"disassembly,omitempty" js:"disassembly"`
	// Trace records the IR and the time after each pass.
	Trace bool `json:"trace,omitempty" js:"trace"`
	// VerifyEach runs the verifier after each pass, and blames the pass for what it finds.
	VerifyEach bool `json:"verifyEach,omitempty" js:"verifyEach"`
	// Check is the text of a job file. The shader runs after each pass, and the
	// first pass that changes a result is an error.
	Check string `json:"check,omitempty" js:"check"`
	// Signature gives the semantics of a DirectX vertex or pixel shader, and for Vulkan the signs and interpolation of its variables.
	Signature *Signature `json:"signature,omitempty" js:"signature"`
	Limits    Limits     `json:"limits,omitzero" js:"limits"`
	// Bindings places the resources of SPIR-V and WGSL.
	Bindings Bindings `json:"bindings,omitzero" js:"bindings"`
	// RootSignature is the text of one, as in HLSL's attribute. It takes the place of the shader's own.
	RootSignature string `json:"rootSignature,omitempty" js:"rootSignature"`
	// PushConstants names the cbuffer that becomes push constants, by its name or a register such as "b0".
	PushConstants string `json:"pushConstants,omitempty" js:"pushConstants"`
	// StorageFormats gives storage textures and typed buffers their formats, such as "rgba8unorm", by name or register.
	StorageFormats map[string]string `json:"storageFormats,omitempty" js:"storageFormats"`
	// NextStage is the entry of the pixel shader whose inputs this vertex shader's outputs are made to match.
	NextStage *Entry `json:"nextStage,omitempty" js:"nextStage"`
	// DualSource makes SV_Target1 the second source of the first target's blend.
	DualSource bool `json:"dualSource,omitempty" js:"dualSource"`
	// SampleCount is that of the render target, for a pixel shader that asks for it or for the position of a sample.
	SampleCount int `json:"sampleCount,omitempty" js:"sampleCount"`
	// SamplePositions has the x and y of each sample, in pixels from the centre. The default is the standard pattern.
	SamplePositions [][]float64 `json:"samplePositions,omitempty" js:"samplePositions"`
	// StreamOutput has the buffers that capture what the last stage before the rasterizer gives.
	StreamOutput []StreamOutput `json:"streamOutput,omitempty" js:"streamOutput"`
	// LocalRootSignatures gives ray-tracing shaders theirs as text, by the name of a shader or hit group, or by "*" for all others.
	LocalRootSignatures map[string]string `json:"localRootSignatures,omitempty" js:"localRootSignatures"`
	// Accept names the differences from Direct3D's results that are to be no error, such as "earlyDepth".
	Accept []string `json:"accept,omitempty" js:"accept"`
	// VulkanVersion is the oldest that must take the SPIR-V: "1.1", "1.2", "1.3" or "1.4". The default is the triple's, or else 1.3.
	VulkanVersion string `json:"vulkanVersion,omitempty" js:"vulkanVersion"`
	// SourceMap gives WGSL a source map, and SPIR-V its lines, from HLSL source or from the input's debug info.
	SourceMap bool `json:"sourceMap,omitempty" js:"sourceMap"`
	// WGSL chooses how to bridge what only some WebGPU devices have.
	WGSL WGSLOptions `json:"wgsl,omitzero" js:"wgsl"`
}

// Result is what Lower gives.
type Result struct {
	// IR is the lowered module. It is empty when Binary or WGSL is set.
	IR string `json:"ir,omitempty" js:"ir"`
	// Binary is the DXIL container or SPIR-V module.
	Binary []byte `json:"binary,omitempty" js:"-"`
	// WGSL is the text of a WebGPU shader.
	WGSL string `json:"wgsl,omitempty" js:"wgsl"`
	// SourceMap is that of WGSL, if the option asks for it and the input has lines.
	SourceMap *SourceMap `json:"sourceMap,omitempty" js:"sourceMap"`
	// HLSL is the preprocessed source.
	HLSL string `json:"hlsl,omitempty" js:"hlsl"`
	// Includes lists the files that the source included, by the paths under which they were found.
	Includes []string `json:"includes,omitempty" js:"includes"`
	// Pipeline names the pipeline that ran. It is empty if only the caller's passes did.
	Pipeline      string         `json:"pipeline,omitempty" js:"pipeline"`
	Entries       []Entry        `json:"entries" js:"entries"`
	Resources     []Resource     `json:"resources" js:"resources"`
	SpecConstants []SpecConstant `json:"specConstants,omitempty" js:"specConstants"`
	RootSignature *RootSignature `json:"rootSignature,omitempty" js:"rootSignature"`
	// RayTracing is nil but for a library that declares subobjects.
	RayTracing *RayTracing `json:"rayTracing,omitempty" js:"rayTracing"`
	// Arguments is set by igc-promote-stateless-to-bindless.
	Arguments []Argument `json:"arguments,omitempty" js:"arguments"`
	// Features names what a device needs in order to run Binary.
	Features []string `json:"features,omitempty" js:"features"`
	// Limits has what it needs of the device's limits, where that is more than every device has.
	Limits map[string]int `json:"limits,omitempty" js:"limits"`
	// Diagnostics holds warnings and notes.
	Diagnostics []Diagnostic `json:"diagnostics" js:"diagnostics"`
	// Trace starts with the input, as pass "input".
	Trace []Step `json:"trace,omitempty" js:"trace"`
}

// Step is the state after one pass.
type Step struct {
	Pass string `json:"pass" js:"pass"`
	// Changed says whether the IR differs from the step before. If not, IR is empty.
	Changed      bool    `json:"changed" js:"changed"`
	IR           string  `json:"ir,omitempty" js:"ir"`
	Milliseconds float64 `json:"milliseconds" js:"milliseconds"`
	// SourceMap is that of IR, with the option of that name. It lacks the text of the sources.
	SourceMap *SourceMap `json:"sourceMap,omitempty" js:"sourceMap"`
}

type (
	// Limits bounds the work of one call. A zero field takes its default.
	Limits = limit.Limits
	// Diagnostic is an error, warning or note. Its String has the source line and a caret.
	Diagnostic = report.Diagnostic
	// Note is a remark on a Diagnostic.
	Note = report.Note
	// HLSLOptions say how HLSL source is compiled.
	HLSLOptions = report.HLSLOptions
	// Resource is a buffer, texture, sampler or push-constant block.
	Resource = report.Resource
	// Member is a field of a block or struct.
	Member = report.Member
	// Matrix is the shape of a matrix in a buffer.
	Matrix = report.Matrix
	// Origin says where a resource was before it was placed.
	Origin = report.Origin
	// StaticSampler is the state that a root signature gives a sampler.
	StaticSampler = report.StaticSampler
	// Layout is what WebGPU needs to know of a binding.
	Layout = report.Layout
	// Primitives is what a geometry, hull, domain or mesh shader takes and gives.
	Primitives = report.Primitives
	// RayTracing is what a library says of its pipeline.
	RayTracing = report.RayTracing
	// StreamOutput is one buffer that captures vertices.
	StreamOutput = report.StreamOutput
	// HitGroup names the shaders for one kind of geometry.
	HitGroup = report.HitGroup
	// RootSignature is Direct3D 12's description of what an engine binds.
	RootSignature = report.RootSignature
	// RootParameter is a descriptor table, root constants or a root descriptor.
	RootParameter = report.RootParameter
	// RootRange is a run of registers in a root signature.
	RootRange = report.RootRange
	// RootSampler is a static sampler.
	RootSampler = report.RootSampler
	// SourceMap leads from WGSL back to HLSL.
	SourceMap = report.SourceMap
	// Entry is an entry point.
	Entry = report.Entry
	// Variable is an input or output of a stage.
	Variable = report.Variable
	// KernelArgument is a parameter of a kernel.
	KernelArgument = report.KernelArgument
	// SpecConstant is a specialization constant.
	SpecConstant = report.SpecConstant
	// Bindings places resources in SPIR-V and WGSL.
	Bindings = report.Bindings
	// WGSLOptions choose how to bridge what only some WebGPU devices have.
	WGSLOptions = report.WGSLOptions
	// Slot is a descriptor set and a binding.
	Slot = report.Slot
	// Argument says whether a kernel argument became bindless.
	Argument = report.Argument
	// Signature gives the semantics of an entry point's inputs and outputs.
	Signature = report.Signature
)
