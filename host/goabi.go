package host

// This file is all that the host knows of the ABI of GOOS=js, which belongs to the Go
// version in go.mod. npm/go-runtime.js is its counterpart.
//
// An import takes Go's stack pointer. Its arguments and then its results lie above
// that, in 8-byte words. Go touches JavaScript only as it starts, to look up a few
// objects that it never uses here. Anything else is an error.

import (
	"context"
	"crypto/rand"
	"encoding/binary"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/tetratelabs/wazero/api"
)

// A JavaScript value is a float64, or a NaN that holds a kind and an ID.
const (
	jsNaN    = 0x7FF80000 << 32
	jsObject = jsNaN | 1<<32 | 7
)

// frame is the arguments and results of one import.
type frame struct {
	api.Module
	sp uint64
}

func (f frame) word(i uint64) []byte { return view(f.Module, f.sp+8+8*i, 8) }

func (f frame) get(i uint64) uint64 { return binary.LittleEndian.Uint64(f.word(i)) }

func (f frame) set(i, value uint64) { binary.LittleEndian.PutUint64(f.word(i), value) }

// bytes reads the string or slice that starts at word i.
func (f frame) bytes(i uint64) []byte { return view(f.Module, f.get(i), f.get(i+1)) }

// startGo runs the module's main until it parks.
func startGo(ctx context.Context, module api.Module) error {
	// Go leaves this address free for argv and the environment. Zeros make both empty.
	const argv = 4096
	_, err := module.ExportedFunction("run").Call(ctx, 0, argv)
	return err
}

func goImports() map[string]api.GoModuleFunc {
	const stderrKept = 1 << 10
	epoch := time.Now()
	ignore := func(*instance, frame) {}
	answers := map[string]func(*instance, frame){
		"runtime.wasmExit": func(_ *instance, f frame) { panic(fmt.Sprintf("the module exited with status %d", int32(f.get(0)))) },
		"runtime.wasmWrite": func(in *instance, f frame) {
			text := f.bytes(1)
			in.stderr = append(in.stderr, text[:min(len(text), stderrKept-len(in.stderr))]...)
		},
		// The module sees time pass, for its collector and the trace, but not the date.
		"runtime.nanotime1": func(_ *instance, f frame) { f.set(0, uint64(time.Since(epoch))+1) },
		"runtime.walltime": func(_ *instance, f frame) {
			f.set(0, 0)
			clear(f.word(1)[:4])
		},
		"runtime.getRandomData": func(_ *instance, f frame) { rand.Read(f.bytes(0)) },
		// The only timer is the scavenger's, and wasm has no way to return memory.
		"runtime.scheduleTimeoutEvent": ignore,
		"runtime.clearTimeoutEvent":    ignore,
		"runtime.resetMemoryDataView":  ignore,
		"syscall/js.finalizeRef":       ignore,
		"syscall/js.valueGet":          func(_ *instance, f frame) { f.set(3, property(string(f.bytes(1)))) },
	}
	for name := range strings.FieldsSeq(`stringVal valueSet valueDelete valueIndex valueSetIndex valueCall valueInvoke valueNew
		valueLength valuePrepareString valueLoadString valueInstanceOf copyBytesToGo copyBytesToJS`) {
		answers["syscall/js."+name] = func(*instance, frame) {
			panic("the module called syscall/js." + name + ", and there is no JavaScript here")
		}
	}
	imports := map[string]api.GoModuleFunc{}
	for name, answer := range answers {
		imports[name] = func(ctx context.Context, module api.Module, stack []uint64) {
			answer(instanceOf(ctx), frame{module, uint64(uint32(stack[0]))})
		}
	}
	return imports
}

// property answers the lookups of the package initializers of syscall, syscall/js and vert.
func property(name string) uint64 {
	switch name {
	case "Object", "Array", "Uint8Array", "process", "path", "fs", "constants":
		return jsObject
	case "O_WRONLY", "O_RDWR", "O_CREAT", "O_TRUNC", "O_APPEND", "O_EXCL", "O_DIRECTORY":
		return math.Float64bits(-1)
	}
	panic("the module read the JavaScript property " + name + ", and there is no JavaScript here")
}
