// Package llir lowers modules of github.com/llir/llvm.
//
// That library knows the IR of LLVM 14: typed pointers, and no target types. So it
// suits Intel's passes, and not the DirectX and Vulkan input of today's clang.
package llir

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/llir/llvm/asm"
	"github.com/llir/llvm/ir"

	"github.com/gpulower/gpulower/passes"
)

// ErrInexpressible is the kind of error, for errors.Is, of a lowered module that llir cannot hold.
var ErrInexpressible = errors.New("llir/llvm cannot express the lowered module")

// Engine lowers IR text. Package host has one that runs in a sandbox.
type Engine interface {
	Lower(ctx context.Context, input []byte, options passes.Options) (*passes.Result, error)
}

// Result is what the passes give, with the lowered module.
type Result struct {
	// Module is a new module, or nil if the options asked for a binary.
	Module *ir.Module
	passes.Result
}

// Lower runs passes on a module, natively. Lines in diagnostics are those of m.String().
// Printing gives m's unnamed values their numbers, and nothing else in it changes.
func Lower(ctx context.Context, m *ir.Module, options passes.Options) (*Result, error) {
	return LowerWith(ctx, native{}, m, options)
}

// LowerWith is Lower on the given engine.
func LowerWith(ctx context.Context, engine Engine, m *ir.Module, options passes.Options) (*Result, error) {
	var text string
	if err := catch(func() error { text = m.String(); return nil }); err != nil {
		return nil, fmt.Errorf("%w: llir/llvm cannot print the module: %w", passes.ErrInput, err)
	}
	lowered, err := engine.Lower(ctx, []byte(text), options)
	if err != nil {
		return nil, err
	}
	result := &Result{Result: *lowered}
	if len(lowered.Binary) > 0 {
		return result, nil
	}
	err = catch(func() (err error) {
		result.Module, err = asm.ParseString(options.Filename, lowered.IR)
		return err
	})
	if err != nil {
		return nil, explain(lowered.IR, err)
	}
	return result, nil
}

type native struct{}

func (native) Lower(ctx context.Context, input []byte, options passes.Options) (*passes.Result, error) {
	return passes.Lower(ctx, input, options)
}

// catch turns a panic into an error, since that is how llir reports a malformed module.
func catch(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	return work()
}

// newerSyntax is what passes may write and llir does not read, by its first word.
var newerSyntax = map[string]string{
	"ptr":    "opaque pointers",
	"target": "target types",
	"memory": "memory(...) attributes",
	"splat":  "splat constants",
}

// explain names the first newer construct in text. Without one it passes on the parser's own words.
func explain(text string, cause error) error {
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, ";") || strings.HasPrefix(line, "target ") {
			continue
		}
		for i, part := range strings.Split(line, `"`) {
			for word := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune(" ,()[]{}<>\n", r) }) {
				if what := newerSyntax[word]; what != "" && i%2 == 0 {
					return fmt.Errorf("%w: it has no %s, as in: %s", ErrInexpressible, what, strings.TrimSpace(line))
				}
			}
		}
	}
	return fmt.Errorf("%w: %w", ErrInexpressible, cause)
}
