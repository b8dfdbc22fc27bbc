package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/passes"
)

// Each time is the median of this many runs.
const fewRuns, manyRuns = 3, 21

// rig holds a fresh build of the command and the module.
type rig struct {
	corpus, dir  string
	native, wasm string
	// empty is a module with no code, which shows what a peer's start costs.
	empty string
	// containers are the DXIL files to convert, and withHeaders those among whose sources headerRows chooses.
	containers, withHeaders []string
	sandbox                 func() *host.Sandbox
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func read(path string) []byte {
	data, err := os.ReadFile(path)
	check(err)
	return data
}

func newRig(corpus string) *rig {
	dir, err := os.MkdirTemp("", "gpulower-bench")
	check(err)
	r := &rig{corpus: corpus, dir: dir, native: filepath.Join(dir, "gpulower"), wasm: filepath.Join(dir, "gpulower.wasm"), empty: filepath.Join(dir, "empty.ll")}
	output(nil, "go", "build", "-o", r.native, "./cmd/gpulower")
	output(nil, "sh", "wasm/build.sh", r.wasm)
	check(os.WriteFile(r.empty, []byte(`target triple = "spirv1.6-unknown-vulkan1.3-compute"`), 0o600))
	r.sandbox = sync.OnceValue(func() *host.Sandbox {
		sandbox, err := host.New(context.Background(), host.Config{Module: read(r.wasm)})
		check(err)
		return sandbox
	})
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.corpus, name) }

func output(stdin []byte, command ...string) []byte {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), os.Stderr
	out, err := cmd.Output()
	check(err)
	return out
}

func percentile[T cmp.Ordered](values []T, percent int) T {
	return slices.Sorted(slices.Values(values))[(len(values)-1)*percent/100]
}

func median[T cmp.Ordered](values []T) T { return percentile(values, 50) }

func timed(runs int, work func()) time.Duration {
	times := make([]time.Duration, runs)
	for i := range times {
		start := time.Now()
		work()
		times[i] = time.Since(start)
	}
	return median(times)
}

// tryProcess times a command from its start to its exit. Its output is thrown away, so that no disk is timed.
func tryProcess(runs int, command ...string) (took time.Duration, ok bool) {
	ok = true
	took = timed(runs, func() { ok = ok && exec.Command(command[0], command[1:]...).Run() == nil })
	return took, ok
}

func process(command ...string) time.Duration { return processRuns(manyRuns, command...) }

func processRuns(runs int, command ...string) time.Duration {
	took, ok := tryProcess(runs, command...)
	if !ok {
		log.Fatalf("%v failed", command)
	}
	return took
}

func llcCommand(path string) []string {
	return []string{"llc-22", "-O0", "-filetype=obj", path, "-o", "-"}
}

func llc(path string) time.Duration { return process(llcCommand(path)...) }

func lowers(path string, options passes.Options) bool {
	_, err := passes.Lower(context.Background(), read(path), options)
	return err == nil
}

// warmTimes is what warm.js prints.
type warmTimes struct {
	Times       []time.Duration
	MemoryBytes float64
}

// warmCall is one that warm.js times.
type warmCall struct {
	Path    string         `json:"path"`
	Options passes.Options `json:"options"`
}

// node times each file in one warm instance.
func (r *rig) node(options passes.Options, paths ...string) warmTimes {
	return r.nodeCalls(each(paths, func(path string) warmCall { return warmCall{path, options} }), false)
}

func (r *rig) nodeCalls(calls []warmCall, freshHeaders bool) (result warmTimes) {
	task, err := json.Marshal(map[string]any{"wasm": r.wasm, "calls": calls, "runs": manyRuns, "freshHeaders": freshHeaders})
	check(err)
	check(json.Unmarshal(output(task, "node", "bench/warm.js"), &result))
	return result
}

func (r *rig) lowerInSandbox(input []byte, options passes.Options) {
	_, err := r.sandbox().Lower(context.Background(), input, options)
	check(err)
}

func (r *rig) wazero(options passes.Options, paths []string) []time.Duration {
	times := make([]time.Duration, len(paths))
	for i, path := range paths {
		input := read(path)
		times[i] = timed(manyRuns, func() { r.lowerInSandbox(input, options) })
	}
	return times
}

func (r *rig) callsPerSecond(path string, goroutines int) float64 {
	const calls = 40
	input := read(path)
	return float64(calls*goroutines) / timed(fewRuns, func() {
		var group sync.WaitGroup
		for range goroutines {
			group.Go(func() {
				for range calls {
					r.lowerInSandbox(input, toSPIRV)
				}
			})
		}
		group.Wait()
	}).Seconds()
}

// native times a file in this process.
func native(options passes.Options, path string) time.Duration {
	return nativeRuns(options, path, 3*manyRuns)
}

func nativeRuns(options passes.Options, path string, runs int) time.Duration {
	input := read(path)
	return timed(runs, func() {
		_, err := passes.Lower(context.Background(), input, options)
		check(err)
	})
}

func lower(path string, options passes.Options) *passes.Result {
	result, err := passes.Lower(context.Background(), read(path), options)
	check(err)
	return result
}

func each[T, R any](all []T, f func(T) R) (results []R) {
	for _, one := range all {
		results = append(results, f(one))
	}
	return results
}
