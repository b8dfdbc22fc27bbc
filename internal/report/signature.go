package report

// Signature gives the semantics of a DirectX entry point's inputs and outputs,
// in the order in which it reads and writes them. Clang's IR does not hold them.
//
// Each entry is an HLSL declaration less its name: interpolation modes, a type
// and the semantic, between spaces or colons. Only the semantic is needed. The
// type says that an integer is unsigned, or that an array is a matrix.
//
//	"SV_Position", "noperspective TEXCOORD1", "uint:INDEX", "float4x4 WORLD"
type Signature struct {
	// Inputs may be empty where the IR's names leave no doubt. Nothing in the IR names the Outputs.
	Inputs  []string `json:"inputs,omitempty" js:"inputs"`
	Outputs []string `json:"outputs,omitempty" js:"outputs"`
	// Guess accepts a guess for a side that is empty, and a warning lists it. Otherwise a doubt is an error.
	Guess bool `json:"guess,omitempty" js:"guess"`
}
