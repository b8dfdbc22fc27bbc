package report

// SourceMap leads from WGSL back to HLSL. It is a standard source map, of version 3.
type SourceMap struct {
	Version int      `json:"version" js:"version"`
	Sources []string `json:"sources" js:"sources"`
	// SourcesContent has the text of each source, where the input held them.
	SourcesContent []string `json:"sourcesContent,omitempty" js:"sourcesContent"`
	Names          []string `json:"names" js:"names"`
	Mappings       string   `json:"mappings" js:"mappings"`
}
