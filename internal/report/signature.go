package report

// Signature gives the semantics of a DirectX entry point's inputs and outputs,
// in the order in which it reads and writes them. Clang's IR does not hold them.
type Signature struct {
	// Inputs and Outputs are HLSL semantics, such as "SV_Position" or "TEXCOORD1".
	Inputs  []string `json:"inputs,omitempty" js:"inputs"`
	Outputs []string `json:"outputs,omitempty" js:"outputs"`
}
