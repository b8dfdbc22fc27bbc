package passes

import (
	"context"
	"errors"
	"strings"
)

// The kinds of failure, for errors.Is.
var (
	// ErrInput is a shader or job that is malformed or cannot be lowered.
	ErrInput = errors.New("bad input")
	// ErrUsage is a mistake in the options.
	ErrUsage = errors.New("bad usage")
	// ErrLimit is a limit that was reached.
	ErrLimit = errors.New("limit reached")
	// ErrInternal is a bug in gpulower.
	ErrInternal = errors.New("internal error")
)

// Error is the failure of a call. A call that its context stops returns the context's error instead.
type Error struct {
	// Diagnostics holds the warnings so far, and ends with the error.
	Diagnostics []Diagnostic `json:"diagnostics" js:"diagnostics"`
	// Includes lists the files that HLSL source had included so far, for a tool that watches them.
	Includes []string `json:"includes,omitempty" js:"includes"`
}

// Error gives the headline of each error.
func (e *Error) Error() string {
	var lines []string
	for _, d := range e.Diagnostics {
		if d.Severity == "error" {
			lines = append(lines, d.Headline())
		}
	}
	return strings.Join(lines, "\n")
}

// Unwrap returns the kind of failure.
func (e *Error) Unwrap() error {
	if len(e.Diagnostics) == 0 {
		return nil
	}
	switch e.Diagnostics[len(e.Diagnostics)-1].Code {
	case "input":
		return ErrInput
	case "usage":
		return ErrUsage
	case "limit":
		return ErrLimit
	case "cancelled":
		return context.Canceled
	}
	return ErrInternal
}
