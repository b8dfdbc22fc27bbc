package wire

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/passes"
)

// Admit refuses an input that is too large before it is copied into the module,
// with the error that package passes would give.
func Admit(size int, filename string, limits passes.Limits) error {
	if limits.InputBytes < 0 {
		return Failure("usage", "", "a limit cannot be negative")
	}
	if err := diag.Catch(func() { limit.NewMeter(limits, nil).CheckInput(size) }); err != nil {
		return Failure("limit", filename, err.Message)
	}
	return nil
}

// Failure makes the error for a fault that has no place in the input.
func Failure(code, filename, message string) *passes.Error {
	return &passes.Error{Diagnostics: []passes.Diagnostic{{Severity: "error", Code: code, File: filename, Message: message}}}
}
