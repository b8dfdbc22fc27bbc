package host

import (
	"bytes"
	"context"
	"fmt"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gpulower/gpulower/internal/door/wire"
)

// instance is one running copy of the module. After an error it must not be used again.
type instance struct {
	module    api.Module
	exports   map[string]api.Function
	maxMemory int64
	// counted is what the pool has added to its total.
	counted int64
	// stderr is the start of what Go's runtime printed, which it does only as it dies.
	stderr  []byte
	message *message
}

// message is the request and the reply of one call.
type message struct {
	reply   [][]byte
	closing <-chan struct{}
	include includeFunc

	// mutex guards request, which is the caller's memory.
	mutex     sync.Mutex
	request   [][]byte
	abandoned bool
}

// abandon lets the caller reuse the request's memory while the module still runs.
func (m *message) abandon() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.abandoned = true
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

func startInstance(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule, maxMemory int64) (*instance, error) {
	in := &instance{exports: map[string]api.Function{}, maxMemory: maxMemory}
	ctx = context.WithValue(ctx, instanceKey{}, in)
	var err error
	if in.module, err = runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions()); err != nil {
		return nil, in.explain(ctx, err)
	}
	if err := startGo(ctx, in.module); err != nil {
		in.module.Close(ctx)
		return nil, in.explain(ctx, err)
	}
	return in, nil
}

func (in *instance) call(ctx context.Context, export string, m *message) error {
	if in.exports[export] == nil {
		in.exports[export] = in.module.ExportedFunction(export)
	}
	sizes := make([]uint64, len(m.request))
	for i, part := range m.request {
		if sizes[i] = uint64(len(part)); int64(len(part)) >= in.maxMemory {
			return in.outOfMemory()
		}
	}
	in.message = m
	_, err := in.exports[export].Call(context.WithValue(ctx, instanceKey{}, in), sizes...)
	in.message = nil
	switch {
	case err != nil:
		return in.explain(ctx, err)
	case len(m.reply) == 0:
		return internalError("the module gave no reply")
	}
	return nil
}

func (in *instance) memoryBytes() int64 {
	pages, _ := in.module.Memory().Grow(0)
	return int64(pages) * pageBytes
}

// explain turns a trap into one of the kinds of error of package passes.
func (in *instance) explain(ctx context.Context, trap error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	report := string(in.stderr) + trap.Error()
	switch {
	case strings.Contains(report, "out of memory"), strings.Contains(report, "cannot allocate memory"):
		return in.outOfMemory()
	case strings.Contains(report, "stack overflow"):
		return wire.Failure("limit", "", "nested too deeply: the module ran out of stack")
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(report), "\n")
	return internalError(firstLine)
}

func (in *instance) outOfMemory() error {
	return wire.Failure("limit", "", fmt.Sprintf("the module ran out of memory; the limit (MaxMemoryBytes) is %d", in.maxMemory))
}

func internalError(cause string) error { return wire.Failure("internal", "", "internal error: "+cause) }

// wireImports are the imports of package wire's protocol.
var wireImports = map[string]api.GoModuleFunc{
	"receive": func(ctx context.Context, module api.Module, stack []uint64) {
		m := instanceOf(ctx).message
		m.mutex.Lock()
		defer m.mutex.Unlock()
		if m.abandoned {
			panic(ctx.Err())
		}
		copy(view(module, stack[0], uint64(len(m.request[0]))), m.request[0])
		m.request = m.request[1:]
	},
	"send": func(ctx context.Context, module api.Module, stack []uint64) {
		m := instanceOf(ctx).message
		m.reply = append(m.reply, bytes.Clone(view(module, stack[0], stack[1])))
	},
	"include": answerInclude,
	"cancelled": func(ctx context.Context, _ api.Module, stack []uint64) {
		select {
		case <-ctx.Done():
			stack[0] = 1
		case <-instanceOf(ctx).message.closing:
			stack[0] = 1
		default:
			stack[0] = 0
		}
	},
}

// view returns a range of the module's memory. wazero turns the panic into the call's error.
func view(module api.Module, address, size uint64) []byte {
	data, ok := module.Memory().Read(uint32(address), uint32(size))
	if !ok {
		panic(fmt.Sprintf("the module named %d bytes at %#x, outside its memory", uint32(size), uint32(address)))
	}
	return data
}

// provideImports answers each import of the module, and refuses one that it does not know.
func provideImports(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule) error {
	known := map[string]map[string]api.GoModuleFunc{"gojs": goImports(), "gpulower": wireImports}
	builders := map[string]wazero.HostModuleBuilder{}
	for name := range known {
		builders[name] = runtime.NewHostModuleBuilder(name)
	}
	for _, wanted := range compiled.ImportedFunctions() {
		from, name, _ := wanted.Import()
		answer := known[from][name]
		if answer == nil {
			return fmt.Errorf("it has the unknown import %s.%s; was it built by another version of Go?", from, name)
		}
		builders[from].NewFunctionBuilder().WithGoModuleFunction(answer, wanted.ParamTypes(), wanted.ResultTypes()).Export(name)
	}
	for _, builder := range builders {
		if _, err := builder.Instantiate(ctx); err != nil {
			return err
		}
	}
	return nil
}
