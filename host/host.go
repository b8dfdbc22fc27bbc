// Package host lowers and runs shaders in a sandbox: gpulower.wasm on wazero, with no
// access to files or the network. Options, results and errors are those of package passes.
// HLSL can include only what the caller serves, through HLSLOptions.Files and HLSLOptions.Include.
//
//	sandbox, err := host.New(ctx, host.Config{CacheDir: dir})
//	if err != nil {
//		log.Fatal(err)
//	}
//	defer sandbox.Close()
//
//	result, err := sandbox.Lower(ctx, shader, passes.Options{Emit: "spirv"})
//	if errors.Is(err, passes.ErrInput) {
//		// The shader is at fault, and err says where.
//	}
//
// New compiles the module, which takes seconds, so keep one Sandbox for the life of the program.
package host

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/gpulower/gpulower/internal/api/wire"
	"github.com/gpulower/gpulower/passes"
	"github.com/gpulower/gpulower/wasm"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/experimental"
)

// Config holds the settings of a Sandbox. A zero field takes its default.
type Config struct {
	// CacheDir keeps the compiled module between runs of the program. What it holds is
	// run as machine code, so only the program's user may write there.
	CacheDir string
	// MaxMemoryBytes caps the memory of each instance. A call that needs more fails with
	// passes.ErrLimit. The default is 1 GiB, and the most that wasm allows is 4 GiB.
	MaxMemoryBytes int64
	// MaxInstances is how many calls run at once; others wait. The default is GOMAXPROCS.
	MaxInstances int
	// HardStop lets a context stop the module at any instruction, and makes every call
	// several times slower. Without it, a call still returns as soon as its context
	// ends, and the module stops when it next counts its work.
	HardStop bool
	// Module is another build of gpulower.wasm, of the same version, to run in place of the embedded one.
	Module []byte
}

// ErrClosed is the error of a call on a closed Sandbox.
var ErrClosed = errors.New("gpulower: the sandbox is closed")

// Sandbox is the compiled module and a pool of its instances. It is safe for concurrent use.
type Sandbox struct {
	runtime   wazero.Runtime
	cache     wazero.CompilationCache
	pool      *pool
	closeOnce sync.Once
}

const (
	pageBytes        = 64 << 10
	maxPages         = 1 << 16
	defaultMaxMemory = 1 << 30
)

// New compiles the module, or loads it from the cache, and starts a first instance.
func New(ctx context.Context, config Config) (*Sandbox, error) {
	if config.MaxMemoryBytes < 0 || config.MaxInstances < 0 {
		return nil, wire.Failure("usage", "", "MaxMemoryBytes and MaxInstances cannot be negative")
	}
	config.MaxMemoryBytes = min(cmp.Or(config.MaxMemoryBytes, defaultMaxMemory), maxPages*pageBytes)
	config.MaxInstances = cmp.Or(config.MaxInstances, runtime.GOMAXPROCS(0))
	if config.Module == nil {
		config.Module = wasm.Module
	}
	s, err := newSandbox(ctx, config)
	if err != nil && config.CacheDir != "" && ctx.Err() == nil && dropCompiledCode(config.CacheDir) {
		return newSandbox(ctx, config)
	}
	return s, err
}

// dropCompiledCode removes wazero's files from a cache, as a crash or a full disk may have cut one short.
// It reports whether there were any.
func dropCompiledCode(directory string) (dropped bool) {
	files, _ := fs.Glob(os.DirFS(directory), "wazero-*/*")
	for _, file := range files {
		dropped = os.Remove(filepath.Join(directory, file)) == nil || dropped
	}
	return dropped
}

func newSandbox(ctx context.Context, config Config) (*Sandbox, error) {
	s := new(Sandbox)
	settings := wazero.NewRuntimeConfig().
		WithMemoryLimitPages(uint32(config.MaxMemoryBytes / pageBytes)).
		WithCloseOnContextDone(config.HardStop)
	if config.CacheDir != "" {
		var err error
		if s.cache, err = wazero.NewCompilationCacheWithDir(config.CacheDir); err != nil {
			return nil, fmt.Errorf("gpulower: opening the cache: %w", err)
		}
		settings = settings.WithCompilationCache(s.cache)
	}
	s.runtime = wazero.NewRuntimeWithConfig(ctx, settings)
	if err := s.load(ctx, config); err != nil {
		return nil, errors.Join(fmt.Errorf("gpulower: loading the module: %w", err), s.Close())
	}
	return s, nil
}

func (s *Sandbox) load(ctx context.Context, config Config) error {
	compiled, err := s.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), config.Module)
	if err != nil {
		return err
	}
	if compiled.ExportedFunctions()["interface_version"] == nil {
		return errors.New("it is not gpulower.wasm")
	}
	if err := provideImports(ctx, s.runtime, compiled); err != nil {
		return err
	}
	s.pool = newPool(config.MaxInstances, func(ctx context.Context) (*instance, error) {
		return startInstance(ctx, s.runtime, compiled, config.MaxMemoryBytes)
	})
	about, _, err := exchange[wire.About](ctx, s, nil, "version")
	if err == nil && about.Version != passes.Version {
		return fmt.Errorf("it is version %s, and this package needs version %s", about.Version, passes.Version)
	}
	return err
}

// MemoryBytes returns the memory of all instances, as of the end of each one's last call.
func (s *Sandbox) MemoryBytes() int64 { return s.pool.memory.Load() }

// Close stops the calls in progress, waits for them, and frees the sandbox.
func (s *Sandbox) Close() (err error) {
	s.closeOnce.Do(func() { err = s.release(context.Background()) })
	return err
}

func (s *Sandbox) release(ctx context.Context) error {
	if s.pool != nil {
		s.pool.close()
	}
	err := s.runtime.Close(ctx)
	if s.cache != nil {
		err = errors.Join(err, s.cache.Close(ctx))
	}
	return err
}
