// Package irtext reads and prints LLVM's text form.
package irtext

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
)

// Parse reads a module. A nil meter has the default limits.
func Parse(source string, meter *limit.Meter) *ir.Module { panic("the text reader has not landed") }

// Print spells a module after the preamble. sizeHint guesses its length, and may be 0.
func Print(m *ir.Module, preamble string, sizeHint int) string { panic("the printer has not landed") }

// Instruction spells one instruction, for a message.
func Instruction(v *ir.Value) string { panic("the printer has not landed") }
