package report

// HLSLOptions say how HLSL source is compiled. The comments name DXC's flags.
type HLSLOptions struct {
	// Profile is -T, such as "ps_6_0". Without it, the entry point tells the stage, and the shader model is 6.6.
	Profile string `json:"profile,omitempty" js:"profile"`
	// Entry is -E. Without it, the entry point is main, or else the only function that looks like one.
	Entry string `json:"entry,omitempty" js:"entry"`
	// Defines is -D: the text that each macro stands for.
	Defines map[string]string `json:"defines,omitempty" js:"defines"`
	// IncludeDirs is -I. They are searched after the folders of the including files.
	IncludeDirs []string `json:"includeDirs,omitempty" js:"includeDirs"`
	// Files has the text of files that may be included, by their paths. The source's own path is the option Filename.
	Files map[string]string `json:"files,omitempty" js:"files"`
	// Include, unless nil, is asked for each path that Files lacks. It returns an error that is fs.ErrNotExist to go on searching.
	// A path has forward slashes, and may lead anywhere: to serve a source that is not trusted, use the ReadFile of an fs.FS.
	Include func(path string) ([]byte, error) `json:"-" js:"-"`
	// Version is -HV: "2016", "2017", "2018", "2021" (the default) or "202x".
	Version string `json:"version,omitempty" js:"version"`
	// Enable16BitTypes is -enable-16bit-types.
	Enable16BitTypes bool `json:"enable16BitTypes,omitempty" js:"enable16BitTypes"`
	// RowMajor is -Zpr: matrices that state no order are stored by rows.
	RowMajor bool `json:"rowMajor,omitempty" js:"rowMajor"`
	// Strict is -Gis: all arithmetic is precise.
	Strict bool `json:"strict,omitempty" js:"strict"`
	// Denorm is -denorm: "any", "preserve" or "ftz".
	Denorm string `json:"denorm,omitempty" js:"denorm"`
	// RootSignatureDefine is -rootsig-define: the macro that has the root signature.
	RootSignatureDefine string `json:"rootSignatureDefine,omitempty" js:"rootSignatureDefine"`
	// RootSignatureVersion is -force-rootsig-ver: "1.0" or "1.1" (the default).
	RootSignatureVersion string `json:"rootSignatureVersion,omitempty" js:"rootSignatureVersion"`
	// Vulkan is -spirv: [[vk::...]] counts also in IR that is printed or run. It always does in SPIR-V and WGSL, and never in DXIL.
	Vulkan bool `json:"vulkan,omitempty" js:"vulkan"`
	// WarningsAreErrors is -WX.
	WarningsAreErrors bool `json:"warningsAreErrors,omitempty" js:"warningsAreErrors"`
}
