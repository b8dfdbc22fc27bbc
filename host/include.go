package host

import (
	"context"
	"errors"
	"io/fs"

	"github.com/tetratelabs/wazero/api"

	"github.com/gpulower/gpulower/internal/door/wire"
)

// includeFunc is passes.HLSLOptions.Include.
type includeFunc func(path string) ([]byte, error)

// answerInclude is the import "include". It holds no lock while the caller's function runs, so a slow one cannot delay a deadline.
func answerInclude(ctx context.Context, module api.Module, stack []uint64) {
	if err := ctx.Err(); err != nil {
		panic(err)
	}
	in := instanceOf(ctx)
	status, answer := in.message.include.ask(string(view(module, stack[0], stack[1])))
	if int64(len(answer)) >= in.maxMemory {
		panic(in.outOfMemory())
	}
	in.message.mutex.Lock()
	defer in.message.mutex.Unlock()
	in.message.request = [][]byte{{status}, answer}
	stack[0] = uint64(len(answer))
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
