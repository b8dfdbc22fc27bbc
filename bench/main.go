// Command bench measures a fresh build beside its peers in one run, and
// prints the table of docs/performance.md.
//
//	go run ./bench [-corpus ../shared/corpus] [-dxil PATTERN] [-headers PATTERN] [-only TEXT]
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/passes"
)

var (
	// The cases give no semantics, and no figure depends on them.
	guess   = &passes.Signature{Guess: true}
	verify  = passes.Options{Passes: []string{"verify"}}
	toSPIRV = passes.Options{Emit: "spirv"}
	toDXIL  = passes.Options{Emit: "dxil", Signature: guess}
	toWGSL  = passes.Options{Emit: "wgsl"}
)

// suites print one or more rows each.
var suites = []struct {
	name string
	run  func(*rig)
}{
	// The first is timed in this process, before the others have grown its heap.
	{"convert", convertRows}, {"source", withDXC(sourceRows)}, {"headers", withDXC(headerRows)}, {"batch", withDXC(batchRow)},
	{"device", deviceRows}, {"code", codeRows}, {"text", textRows}, {"median", medianRows}, {"large", largeRows},
	{"growth", growthRows}, {"start", startRow}, {"cores", coresRow}, {"size", sizeRows},
}

func main() {
	log.SetFlags(0)
	corpus := flag.String("corpus", "../shared/corpus", "the folder that holds hlsl/ and large/")
	dxil := flag.String("dxil", "../shared/suite/*/dxc.dxil", "a pattern for the containers to convert, each beside its source")
	headers := flag.String("headers", "", "such a pattern for shaders with long headers")
	only := flag.String("only", "", "the suites to run, between commas; by default all")
	flag.Parse()
	// Node reads this file at every start, which would flatter the ratio of start-up.
	check(os.Unsetenv("NODE_EXTRA_CA_CERTS"))
	// Crashes of llc are slow to symbolize.
	check(os.Setenv("LLVM_DISABLE_SYMBOLIZATION", "1"))
	// As in the native command.
	debug.SetGCPercent(1000)
	r := newRig(*corpus)
	defer os.RemoveAll(r.dir)
	var err error
	r.containers, err = filepath.Glob(*dxil)
	check(err)
	r.withHeaders, err = filepath.Glob(*headers)
	check(err)
	fmt.Println("| Work | gpulower | Peer | Ratio | Goal | Met |\n|---|---|---|---|---|---|")
	for _, suite := range suites {
		if *only == "" || strings.Contains(*only, suite.name) {
			suite.run(r)
		}
	}
}

func row(work, ours, peer, ratio, goal string, met bool) {
	fmt.Printf("| %s | %s | %s | %s | %s | %s |\n", work, ours, peer, ratio, goal, map[bool]string{true: "yes", false: "no"}[met])
}

func ms(d time.Duration) string {
	if d >= time.Second {
		return fmt.Sprintf("%d ms", d.Milliseconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

// peerTime is what a peer takes, and for a process how much of that it needs for an empty module.
type peerTime struct {
	tool         string
	whole, start time.Duration
}

func fasterRow(work string, ours time.Duration, peer peerTime, goal float64) {
	ratio, theirs := float64(peer.whole)/float64(ours), peer.tool+": "+ms(peer.whole)
	if peer.start > 0 {
		theirs += " (" + ms(peer.start) + " on an empty module)"
	}
	row(work, ms(ours), theirs, fmt.Sprintf("%.2f× as fast", ratio), fmt.Sprintf("%g×", goal), ratio >= goal)
}

func slowerRow(work string, ours time.Duration, peerName string, peer time.Duration, goal float64) {
	ratio := float64(ours) / float64(peer)
	row(work, ms(ours), peerName+": "+ms(peer), fmt.Sprintf("%.2f× the time", ratio), fmt.Sprintf("at most %g×", goal), ratio <= goal)
}

func textRows(r *rig) {
	path := r.path("large/stages-1000/dx.ll")
	opt := func(path string) time.Duration {
		return process("opt-22", "-S", "-passes=verify", path)
	}
	peer := peerTime{"`opt-22`", opt(path), opt(r.empty)}
	const work = "stages-1000: read, verify, print, "
	fasterRow(work+"native process", process(r.native, "-passes=verify", path), peer, 3)
	fasterRow(work+"warm native", native(verify, path), peer, 3)
	fasterRow(work+"warm in Node", r.node(verify, path).Times[0], peer, 3)
}

// medianRows take the cases that llc compiles, and the median of each side's times.
func medianRows(r *rig) {
	all, err := filepath.Glob(r.path("hlsl/*/vk.ll"))
	check(err)
	var paths []string
	var llcTimes []time.Duration
	for _, path := range all {
		if took, ok := tryProcess(fewRuns, llcCommand(path)...); ok && lowers(path, toSPIRV) {
			paths, llcTimes = append(paths, path), append(llcTimes, took)
		}
	}
	peer := peerTime{"`llc-22 -O0`", median(llcTimes), llc(r.empty)}
	work := fmt.Sprintf("median of %d hlsl cases to SPIR-V, warm in ", len(paths))
	fasterRow(work+"Node", median(r.node(toSPIRV, paths...).Times), peer, 50)
	fasterRow(work+"wazero", median(r.wazero(toSPIRV, paths)), peer, 5)
}

func largeRows(r *rig) {
	vk := r.path("large/stages-100/vk.ll")
	peer := peerTime{"`llc-22 -O0`", llc(vk), llc(r.empty)}
	fasterRow("stages-100 to SPIR-V, warm in Node", r.node(toSPIRV, vk).Times[0], peer, 8)
	fasterRow("stages-100 to SPIR-V, warm native", native(toSPIRV, vk), peer, 8)
	fasterRow("stages-100 to SPIR-V, native process", process(r.native, "-emit=spirv", vk), peer, 8)
	fasterRow("stages-100 to DXIL, warm in Node", r.node(toDXIL, r.path("large/stages-100/dx.ll")).Times[0], peer, 3)
}

func growthRows(r *rig) {
	var vk, dx, containers []string
	for _, name := range []string{"stages-100", "stages-1000"} {
		source, container := r.path("large/"+name+"/dx.ll"), filepath.Join(r.dir, name+".dxil")
		check(os.WriteFile(container, lower(source, toDXIL).Binary, 0o600))
		vk, dx, containers = append(vk, r.path("large/"+name+"/vk.ll")), append(dx, source), append(containers, container)
	}
	for _, target := range []struct {
		name    string
		inputs  []string
		options passes.Options
	}{
		{"to SPIR-V", vk, toSPIRV}, {"to DXIL", dx, toDXIL},
		{"from DXIL to SPIR-V", containers, toSPIRV}, {"from DXIL to WGSL", containers, toWGSL},
	} {
		both := r.node(target.options, target.inputs...)
		work := "stages-1000 " + target.name
		slowerRow(work+", warm in Node", both.Times[1], "our stages-100", both.Times[0], 12)
		row(work+", module memory", fmt.Sprintf("%.0f MB", both.MemoryBytes/1e6), "", "", "at most 96 MB", both.MemoryBytes <= 96e6)
	}
}

func startRow(r *rig) {
	const small = "examples/shaders/mesh.ps.dxil"
	ours := process("node", "bench/cold.js", r.wasm, small)
	module := filepath.Join(r.dir, "small.spv")
	check(os.WriteFile(module, lower(small, toSPIRV).Binary, 0o600))
	const naga = `import { parseSpirv, validate, writeWgsl } from "naga-wasm"; import { readFileSync } from "node:fs";
	const module = parseSpirv(readFileSync(process.argv[1])); writeWgsl(module, validate(module));`
	slowerRow("a new Node process: import, convert a small shader", ours, "`naga-wasm`", process("node", "--input-type=module", "-e", naga, module), 1)

	start := func() {
		sandbox, err := host.New(context.Background(), host.Config{Module: read(r.wasm)})
		check(err)
		check(sandbox.Close())
	}
	onAll := timed(1, start)
	cores := runtime.GOMAXPROCS(1)
	slowerRow(fmt.Sprintf("`host.New` with no cache, on %d cores", cores), onAll, "one core", timed(1, start), 0.5)
	runtime.GOMAXPROCS(cores)
}

func coresRow(r *rig) {
	path, cores := r.path("large/stages-100/vk.ll"), runtime.GOMAXPROCS(0)
	one, all := r.callsPerSecond(path, 1), r.callsPerSecond(path, cores)
	row(fmt.Sprintf("stages-100 through `host` on %d cores", cores), fmt.Sprintf("%.0f calls/s", all), fmt.Sprintf("one core: %.0f calls/s", one),
		fmt.Sprintf("%.1f×", all/one), "grows with cores", all > one*(1+0.5*float64(cores-1)))
}

func sizeRows(r *rig) {
	size := float64(len(output(nil, "gzip", "-9", "-c", r.wasm))) / 1e6
	row("`gpulower.wasm`, `gzip -9`", fmt.Sprintf("%.2f MB", size), "esbuild-wasm 3.7 MB, binaryen 2.3 MB", "", "at most 3.1 MB", size <= 3.1)
	const brotli = `const { brotliCompressSync, constants } = require("node:zlib");
	console.log(brotliCompressSync(require("node:fs").readFileSync(0), { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } }).length / 1e6);`
	_, err := fmt.Sscan(string(output(read(r.wasm), "node", "-e", brotli)), &size)
	check(err)
	fmt.Printf("| `gpulower.wasm`, Brotli | %.2f MB | | | | |\n", size)
}
