package dxil

// Flags are the shader flags, at their places in an entry's metadata.
type Flags uint64

// The flags that the operations and semantics of this package can call for.
const (
	DisableOptimizations    Flags = 1 << 0
	Doubles                 Flags = 1 << 2
	EarlyDepthStencil       Flags = 1 << 3
	RawAndStructuredBuffers Flags = 1 << 4
	LowPrecisionPresent     Flags = 1 << 5
	DoubleExtensions        Flags = 1 << 6
	ShaderExtensions        Flags = 1 << 7
	AllResourcesBound       Flags = 1 << 8
	ArrayIndexFromAnyStage  Flags = 1 << 9
	UsesInnerCoverage       Flags = 1 << 10
	StencilRef              Flags = 1 << 11
	TiledResources          Flags = 1 << 12
	TypedUAVLoadFormats     Flags = 1 << 13
	Max64UAVs               Flags = 1 << 15
	UAVsAtEveryStage        Flags = 1 << 16
	ROVs                    Flags = 1 << 18
	WaveOps                 Flags = 1 << 19
	Int64Ops                Flags = 1 << 20
	UsesViewID              Flags = 1 << 21
	UsesBarycentrics        Flags = 1 << 22
	UseNativeLowPrecision   Flags = 1 << 23
	ShadingRate             Flags = 1 << 24
	Atomic64OnTyped         Flags = 1 << 27
	Atomic64OnGroupShared   Flags = 1 << 28
	ResourceHeapIndexing    Flags = 1 << 30
	SamplerHeapIndexing     Flags = 1 << 31
	Atomic64OnHeap          Flags = 1 << 32
	ResourcesMayNotAlias    Flags = 1 << 33
	AdvancedTextureOps      Flags = 1 << 34
	WritableMSAATextures    Flags = 1 << 35
	SampleCmpGradientOrBias Flags = 1 << 37
	ExtendedCommandInfo     Flags = 1 << 38
)

// Unknown returns the flags that are none of the above, and so would be missing from the parts of a container.
func (f Flags) Unknown() Flags {
	f &^= DisableOptimizations | EarlyDepthStencil | RawAndStructuredBuffers | AllResourcesBound | ResourcesMayNotAlias
	for _, feature := range features {
		f &^= feature.when
	}
	return f
}

// Feature is an optional ability of a device.
type Feature struct {
	// Name is spelled as in LLVM's description of the SFI0 part.
	Name string
	// Description is the line in a listing.
	Description string
	// Bit is its place in the SFI0 part.
	Bit          uint
	when, unless Flags
}

var features = [...]Feature{
	{"Doubles", "Double-precision floating point", 0, Doubles, 0},
	{"UAVsAtEveryStage", "UAVs at every shader stage", 2, UAVsAtEveryStage, 0},
	{"Max64UAVs", "64 UAV slots", 3, Max64UAVs, 0},
	{"MinimumPrecision", "Minimum-precision data types", 4, LowPrecisionPresent, UseNativeLowPrecision},
	{"DX11_1_DoubleExtensions", "Double-precision extensions for 11.1", 5, DoubleExtensions, 0},
	{"DX11_1_ShaderExtensions", "Shader extensions for 11.1", 6, ShaderExtensions, 0},
	{"TiledResources", "Tiled resources", 8, TiledResources, 0},
	{"StencilRef", "PS Output Stencil Ref", 9, StencilRef, 0},
	{"InnerCoverage", "PS Inner Coverage", 10, UsesInnerCoverage, 0},
	{"TypedUAVLoadAdditionalFormats", "Typed UAV Load Additional Formats", 11, TypedUAVLoadFormats, 0},
	{"ROVs", "Raster Ordered UAVs", 12, ROVs, 0},
	{
		"ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer",
		"SV_RenderTargetArrayIndex or SV_ViewportArrayIndex from any shader feeding rasterizer", 13, ArrayIndexFromAnyStage, 0,
	},
	{"WaveOps", "Wave level operations", 14, WaveOps, 0},
	{"Int64Ops", "64-Bit integer", 15, Int64Ops, 0},
	{"ViewID", "View Instancing", 16, UsesViewID, 0},
	{"Barycentrics", "Barycentrics", 17, UsesBarycentrics, 0},
	{"NativeLowPrecision", "Use native low precision", 18, LowPrecisionPresent | UseNativeLowPrecision, 0},
	{"ShadingRate", "Shading Rate", 19, ShadingRate, 0},
	{"AtomicInt64OnTypedResource", "64-bit Atomics on Typed Resources", 22, Atomic64OnTyped, 0},
	{"AtomicInt64OnGroupShared", "64-bit Atomics on Group Shared", 23, Atomic64OnGroupShared, 0},
	{"ResourceDescriptorHeapIndexing", "Resource descriptor heap indexing", 25, ResourceHeapIndexing, 0},
	{"SamplerDescriptorHeapIndexing", "Sampler descriptor heap indexing", 26, SamplerHeapIndexing, 0},
	{"AtomicInt64OnHeapResource", "64-bit Atomics on Heap Resources", 28, Atomic64OnHeap, 0},
	{"AdvancedTextureOps", "Advanced Texture Ops", 29, AdvancedTextureOps, 0},
	{"WriteableMSAATextures", "Writeable MSAA Textures", 30, WritableMSAATextures, 0},
	{"SampleCmpGradientOrBias", "SampleCmp with gradient or bias", 31, SampleCmpGradientOrBias, 0},
	{"ExtendedCommandInfo", "Extended command info", 32, ExtendedCommandInfo, 0},
}

// Features returns what a device needs in order to run a shader with these flags.
func (f Flags) Features() []Feature {
	var needed []Feature
	for _, feature := range features {
		if f&feature.when == feature.when && f&feature.unless == 0 {
			needed = append(needed, feature)
		}
	}
	return needed
}

func (f Flags) featureBits() (bits uint64) {
	for _, feature := range f.Features() {
		bits |= 1 << feature.Bit
	}
	return bits
}

// Modes describes the flags that are set and ask nothing of a device.
func (f Flags) Modes() []string {
	var modes []string
	for _, mode := range [...]struct {
		flag Flags
		text string
	}{
		{DisableOptimizations, "Disable shader optimizations"},
		{RawAndStructuredBuffers, "Raw and structured buffers"},
		{LowPrecisionPresent, "Low-precision data types present"},
		{AllResourcesBound, "All resources bound for the duration of shader execution"},
		{UseNativeLowPrecision, "Enable native low-precision data types"},
		{ResourcesMayNotAlias, "Any UAV may not alias any other UAV"},
	} {
		if f&mode.flag != 0 {
			modes = append(modes, mode.text)
		}
	}
	return modes
}
