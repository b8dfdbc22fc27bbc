package host

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"time"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gpulower/gpulower/internal/api/wire"
)

const importModule = "gpulower"

// provideImports answers each import of the module, and refuses one that it does not know.
// An import fails by panicking, which wazero turns into the error of the call.
func provideImports(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule) error {
	answers := map[string]api.GoModuleFunc{
		"now":       newClock(),
		"cancelled": answerCancelled,
		"include":   answerInclude,
		"javascript": func(context.Context, api.Module, []uint64) {
			panic("the module asked for JavaScript, and there is none here")
		},
	}
	builder := runtime.NewHostModuleBuilder(importModule)
	for _, wanted := range compiled.ImportedFunctions() {
		from, name, _ := wanted.Import()
		if from != importModule || answers[name] == nil {
			return fmt.Errorf("it has the unknown import %s.%s", from, name)
		}
		builder.NewFunctionBuilder().WithGoModuleFunction(answers[name], wanted.ParamTypes(), wanted.ResultTypes()).Export(name)
	}
	_, err := builder.Instantiate(ctx)
	return err
}

// newClock lets the module see time pass, but not the date. It starts at random, since it also seeds the module's hash tables.
func newClock() api.GoModuleFunc {
	epoch, origin := time.Now(), rand.Uint64N(1<<60)
	return func(_ context.Context, _ api.Module, stack []uint64) { stack[0] = origin + uint64(time.Since(epoch)) }
}

func answerCancelled(ctx context.Context, _ api.Module, stack []uint64) {
	select {
	case <-ctx.Done():
		stack[0] = 1
	case <-instanceOf(ctx).message.closing:
		stack[0] = 1
	default:
		stack[0] = 0
	}
}

// includeFunc is passes.HLSLOptions.Include.
type includeFunc func(path string) ([]byte, error)

// answerInclude holds no lock while the caller's function runs, so a slow one cannot delay a deadline.
func answerInclude(ctx context.Context, _ api.Module, stack []uint64) {
	if err := ctx.Err(); err != nil {
		panic(err)
	}
	in := instanceOf(ctx)
	path, err := in.view(stack[0], stack[1])
	if err != nil {
		panic(err)
	}
	status, answer := in.message.include.ask(string(path))
	if status != wire.IncludeMissing {
		if err := in.addPart(ctx, answer); err != nil {
			panic(err)
		}
	}
	stack[0] = uint64(status)
}

func (include includeFunc) ask(path string) (wire.IncludeStatus, []byte) {
	if include == nil {
		return wire.IncludeMissing, nil
	}
	text, err := include(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return wire.IncludeMissing, nil
	case err != nil:
		return wire.IncludeFailed, []byte(err.Error())
	}
	return wire.IncludeFound, text
}
