package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

var formats = []struct{ name, emit string }{{"DXIL", "dxil"}, {"SPIR-V", "spirv"}, {"WGSL", "wgsl"}}

// withDXC makes a suite that runs only if DXC names the compiler.
func withDXC(rows func(r *rig, dxc string)) func(*rig) {
	return func(r *rig) {
		if dxc := os.Getenv("DXC"); dxc != "" {
			rows(r, dxc)
		} else {
			log.Print("skipped: rows of HLSL, since DXC is not set")
		}
	}
}

func dxcCommand(dxc string, s shader, output string) []string {
	return append([]string{dxc, s.path, "-Fo", output}, s.flags...)
}

func timeDXC(dxc string, shaders []shader) []time.Duration {
	return each(shaders, func(s shader) time.Duration { return processRuns(fewRuns, dxcCommand(dxc, s, os.DevNull)...) })
}

func sourceRows(r *rig, dxc string) {
	shaders := shadersBeside(r.containers, "dxil", "spirv", "wgsl")
	work := func(format, where string) string {
		return fmt.Sprintf("median of %d HLSL shaders to %s, warm %s", len(shaders), format, where)
	}
	theirs := timeDXC(dxc, shaders)
	for _, format := range formats {
		peerRow(work(format.name, "in Node"), r.nodeOnSources(format.emit, shaders, false), "a `dxc` process", theirs, 6)
	}
	theirs = r.timeLibrary(dxc, shaders)
	for _, format := range formats {
		ours := each(shaders, func(s shader) time.Duration { return nativeRuns(s.to(format.emit), s.path, manyRuns) })
		peerRow(work(format.name, "native"), ours, "DXC's library", theirs, 3)
	}
}

// timeLibrary takes the library that a build or a release has beside dxc.
func (r *rig) timeLibrary(dxc string, shaders []shader) []time.Duration {
	driver, library := filepath.Join(r.dir, "dxc_library"), filepath.Join(filepath.Dir(dxc), "../lib/libdxcompiler.so")
	output(nil, "cc", "-O1", "-std=gnu17", "-o", driver, "bench/testdata/dxc_library.c", "-ldl")
	return each(shaders, func(s shader) time.Duration {
		took, err := time.ParseDuration(strings.TrimSpace(string(output(nil, append([]string{driver, library, s.path}, s.flags...)...))) + "ns")
		check(err)
		return took
	})
}

// longHeaders is the number of included lines from which a shader counts for headerRows.
const longHeaders = 2000

// mostWithHeaders keeps those rows to a minute or two.
const mostWithHeaders = 50

// spread takes shaders from all parts of a list.
func spread(all []shader, most int) (some []shader) {
	count := min(most, len(all))
	for i := range count {
		some = append(some, all[i*len(all)/count])
	}
	return some
}

func headerRows(r *rig, dxc string) {
	shaders := slices.DeleteFunc(shadersBeside(r.withHeaders, "dxil"), func(s shader) bool { return s.linesOfHeaders() < longHeaders })
	if len(shaders) == 0 {
		log.Printf("skipped: the rows of headers, since no shader of -headers includes %d lines", longHeaders)
		return
	}
	shaders = spread(shaders, mostWithHeaders)
	theirs := timeDXC(dxc, shaders)
	work := fmt.Sprintf("median of %d shaders with long headers (%d lines) to DXIL, warm in Node", len(shaders), median(each(shaders, shader.linesOfHeaders)))
	peerRow(work, r.nodeOnSources("dxil", shaders, false), "a `dxc` process", theirs, 5)
	peerRow("the same, with headers that are new in each call", r.nodeOnSources("dxil", shaders, true), "a `dxc` process", theirs, 5)
}

// batchRow times a clean build: each run starts with an empty folder.
func batchRow(r *rig, dxc string) {
	shaders, folder, cores := shadersBeside(r.containers, "dxil"), filepath.Join(r.dir, "built"), runtime.GOMAXPROCS(0)
	var commands [][]string
	var list strings.Builder
	for i, s := range shaders {
		commands = append(commands, dxcCommand(dxc, s, filepath.Join(folder, strconv.Itoa(i)+".dxil")))
		list.WriteString(`"` + strings.Join(commands[i][1:], `" "`) + "\"\n")
	}
	listPath := filepath.Join(r.dir, "list.txt")
	check(os.WriteFile(listPath, []byte(list.String()), 0o600))
	build := func(commands ...[]string) time.Duration {
		check(os.RemoveAll(folder))
		check(os.Mkdir(folder, 0o700))
		return timed(1, func() { runOnCores(cores, commands) })
	}
	var ours, theirs []time.Duration
	for range fewRuns {
		ours, theirs = append(ours, build([]string{r.native, "batch", listPath})), append(theirs, build(commands...))
	}
	peerRow(fmt.Sprintf("all %d shaders to DXIL by one native command, on %d cores", len(shaders), cores), ours, "`dxc` for each", theirs, 15)
}

func runOnCores(cores int, commands [][]string) {
	waiting := make(chan []string)
	var workers sync.WaitGroup
	for range cores {
		workers.Go(func() {
			for command := range waiting {
				check(exec.Command(command[0], command[1:]...).Run())
			}
		})
	}
	for _, command := range commands {
		waiting <- command
	}
	close(waiting)
	workers.Wait()
}

// nodeOnSources with freshHeaders changes a comment in each header before each call, so that none is kept.
func (r *rig) nodeOnSources(format string, shaders []shader, freshHeaders bool) []time.Duration {
	calls := each(shaders, func(s shader) warmCall { return warmCall{s.path, s.to(format)} })
	return r.nodeCalls(calls, freshHeaders).Times
}
