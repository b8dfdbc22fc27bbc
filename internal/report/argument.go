package report

// Argument says what igc-promote-stateless-to-bindless did with one global or constant pointer argument.
type Argument struct {
	Function string `json:"function" js:"function"`
	// Position counts the function's parameters from 0. Name is empty for an unnamed one.
	Position int    `json:"position" js:"position"`
	Name     string `json:"name" js:"name"`
	Promoted bool   `json:"promoted" js:"promoted"`
	// Index is the UAV index of a promoted argument, and -1 for any other.
	Index int `json:"index" js:"index"`
	// Reason says why the argument was not promoted.
	Reason string `json:"reason,omitempty" js:"reason"`
	// Instruction is the one that stopped promotion, if one did, and Line is its line in a text input.
	Instruction string `json:"instruction,omitempty" js:"instruction"`
	Line        int    `json:"line,omitempty" js:"line"`
}
