// Package report holds the plain data that the public APIs carry: what passes tell
// callers, and the structured options that callers give passes. Package passes
// exports these types under the same names.
package report

// Diagnostic is an error, warning or note.
type Diagnostic struct {
	// Severity is "error", "warning" or "note".
	Severity string `json:"severity" js:"severity"`
	// Code says whose fault an error is: "input", "usage", "limit", "cancelled" or "internal".
	Code    string `json:"code,omitempty" js:"code"`
	Message string `json:"message" js:"message"`
	File    string `json:"file,omitempty" js:"file"`
	// Line and Column count from 1, the column in bytes. They are 0 if the place is unknown.
	Line   int `json:"line,omitempty" js:"line"`
	Column int `json:"column,omitempty" js:"column"`
	// Source is the line itself, or for input without lines the instruction.
	Source string `json:"source,omitempty" js:"source"`
	// SourceColumn is Column within Source, which holds only part of a very long line.
	SourceColumn int    `json:"sourceColumn,omitempty" js:"sourceColumn"`
	Function     string `json:"function,omitempty" js:"function"`
	Pass         string `json:"pass,omitempty" js:"pass"`
	// Origin is "file:line:column" in the shader's own source, where the input has debug info.
	Origin string `json:"origin,omitempty" js:"origin"`
	// Notes point at what else an error in HLSL concerns: the macros and includes that lead to it, or the candidates of a call.
	Notes []Note `json:"notes,omitempty" js:"notes"`
}

// Note is a remark on a Diagnostic. Its fields are as there, and it may have no place.
type Note struct {
	Message      string `json:"message" js:"message"`
	File         string `json:"file,omitempty" js:"file"`
	Line         int    `json:"line,omitempty" js:"line"`
	Column       int    `json:"column,omitempty" js:"column"`
	Source       string `json:"source,omitempty" js:"source"`
	SourceColumn int    `json:"sourceColumn,omitempty" js:"sourceColumn"`
}
