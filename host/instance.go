package host

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"

	"github.com/gpulower/gpulower/internal/api/wire"
)

// instance is one running copy of the module, used as docs/reference/module.md describes.
// After an error it must not be used again.
type instance struct {
	module    api.Module
	exports   map[string]api.Function
	maxMemory int64
	// counted is what the pool has added to its total.
	counted int64
	message *message
}

// message is the request and the reply of one call.
type message struct {
	request [][]byte
	reply   wire.Reply
	closing <-chan struct{}
	include includeFunc

	// mutex guards the reading of the caller's memory: the request, and the files that it includes.
	mutex     sync.Mutex
	abandoned bool
}

// abandon lets the caller reuse its memory while the module still runs.
func (m *message) abandon() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.abandoned = true
}

type instanceKey struct{}

func instanceOf(ctx context.Context) *instance { return ctx.Value(instanceKey{}).(*instance) }

var errOutOfMemory = errors.New("out of memory")

func startInstance(ctx context.Context, runtime wazero.Runtime, compiled wazero.CompiledModule, maxMemory int64) (*instance, error) {
	in := &instance{exports: map[string]api.Function{}, maxMemory: maxMemory}
	var err error
	in.module, err = runtime.InstantiateModule(ctx, compiled, wazero.NewModuleConfig().WithName("").WithStartFunctions())
	if err != nil {
		return nil, in.explain(ctx, err, "")
	}
	version, err := in.invoke(ctx, "interface_version")
	switch {
	case err != nil:
		err = in.explain(ctx, err, in.crashReport())
	case version != wire.Version:
		err = fmt.Errorf("its interface is version %d, and this package needs version %d", version, wire.Version)
	default:
		return in, nil
	}
	in.module.Close(ctx)
	return nil, err
}

// call sends the request of m, and sets its reply.
func (in *instance) call(ctx context.Context, m *message) error {
	in.message = m
	err := in.exchange(context.WithValue(ctx, instanceKey{}, in), m)
	in.message = nil
	if err != nil {
		return in.explain(ctx, err, in.crashReport())
	}
	return nil
}

func (in *instance) exchange(ctx context.Context, m *message) error {
	for _, part := range m.request {
		if err := in.addPart(ctx, part); err != nil {
			return err
		}
	}
	status, err := in.invoke(ctx, "call")
	if err != nil {
		return err
	}
	m.reply.Status = wire.Status(status)
	for {
		part, err := in.replyPart(ctx, len(m.reply.Parts))
		if part == nil {
			return err
		}
		m.reply.Parts = append(m.reply.Parts, part)
	}
}

func (in *instance) addPart(ctx context.Context, part []byte) error {
	if int64(len(part)) >= in.maxMemory {
		return errOutOfMemory
	}
	address, err := in.invoke(ctx, "add_part", uint64(len(part)))
	if address == 0 {
		// If the module has refused the part, its reply will say why.
		return err
	}
	space, err := in.view(address, uint64(len(part)))
	if err != nil {
		return err
	}
	in.message.mutex.Lock()
	defer in.message.mutex.Unlock()
	if in.message.abandoned {
		return ctx.Err()
	}
	copy(space, part)
	return nil
}

// replyPart returns nil behind the last part.
func (in *instance) replyPart(ctx context.Context, index int) ([]byte, error) {
	address, err := in.invoke(ctx, "reply_address", uint64(index))
	if address == 0 {
		return nil, err
	}
	size, err := in.invoke(ctx, "reply_size", uint64(index))
	if err != nil {
		return nil, err
	}
	part, err := in.view(address, size)
	return bytes.Clone(part), err
}

// invoke calls an export. Each returns one i32.
func (in *instance) invoke(ctx context.Context, export string, args ...uint64) (uint64, error) {
	if in.exports[export] == nil {
		in.exports[export] = in.module.ExportedFunction(export)
	}
	results, err := in.exports[export].Call(ctx, args...)
	if err != nil {
		return 0, err
	}
	return uint64(uint32(results[0])), nil
}

// view returns a range of the module's memory, which is valid until the module next runs.
func (in *instance) view(address, size uint64) ([]byte, error) {
	data, ok := in.module.Memory().Read(uint32(address), uint32(size))
	if !ok {
		return nil, fmt.Errorf("the module named %d bytes at %#x, outside its memory", uint32(size), uint32(address))
	}
	return data, nil
}

func (in *instance) memoryBytes() int64 {
	pages, _ := in.module.Memory().Grow(0)
	return int64(pages) * pageBytes
}

func (in *instance) crashReport() string {
	const reportBytes = 1024
	report, _ := in.view(in.module.ExportedGlobal("crash_report").Get(), reportBytes)
	text, _, _ := strings.Cut(string(report), "\x00")
	return text
}

// explain turns a trap into one of the kinds of error of package passes.
func (in *instance) explain(ctx context.Context, trap error, crashReport string) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	report := crashReport + trap.Error()
	switch {
	case strings.Contains(report, "out of memory"), strings.Contains(report, "cannot allocate memory"):
		return wire.Failure("limit", "", fmt.Sprintf("the module ran out of memory; the limit (MaxMemoryBytes) is %d", in.maxMemory))
	case strings.Contains(report, "stack overflow"):
		return wire.Failure("limit", "", "nested too deeply: the module ran out of stack")
	}
	firstLine, _, _ := strings.Cut(strings.TrimSpace(report), "\n")
	return internalError(firstLine)
}

func internalError(cause string) error { return wire.Failure("internal", "", "internal error: "+cause) }
