// Tighten rewrites a module that Go's linker made, so that it is smaller and faster, and so that
// its host need know nothing of Go. wasm/build.sh runs it:
//
//	tighten [-names] [-plain] IN.wasm OUT.wasm
//
// It knows the code and the tables of the Go version in go.mod, so review it when
// that changes. wasm-opt cannot do this work: it must assume that any value may reach
// a function's dispatch table, and that all data is read.
package main

import (
	"flag"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
)

const knownGo = "go1.26"

func main() {
	log.SetFlags(0)
	log.SetPrefix("tighten: ")
	keepNames := flag.Bool("names", false, "keep the names of functions, for a profiler")
	plain := flag.Bool("plain", false, "change only the imports and exports, which works with other versions of Go too")
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: tighten [-names] [-plain] IN.wasm OUT.wasm")
	}
	if !*plain && !strings.HasPrefix(runtime.Version(), knownGo) {
		log.Fatalf("it knows the output of %s, and this is %s", knownGo, runtime.Version())
	}
	linked, err := os.ReadFile(flag.Arg(0))
	if err != nil {
		log.Fatal(err)
	}
	m := readModule(linked)
	if !*plain {
		m.tighten()
	}
	m.hideGo()
	if err := os.WriteFile(flag.Arg(1), m.bytes(*keepNames), 0o666); err != nil {
		log.Fatal(err)
	}
}

// helpers is what the rewrites of single functions share.
type helpers struct {
	bridges *bridges
	bulk    *bulk
	// copies gives the direct copy of a function, by the index of the original.
	copies      map[int]int
	barrierFlag int
}

func (m *module) tighten() {
	signatures, imports := m.signatures(), m.count(importSection)
	h := helpers{bridges: m.declareBridges(), bulk: m.declareBulk(), copies: map[int]int{}, barrierFlag: m.barrierFlag()}
	load := func(index int, code []instruction) *function {
		return newFunction(m.names[index], firstPlace+index-imports, code, m.names)
	}

	var originals []int
	for index := range signatures {
		if slices.Contains(copied, m.names[index]) {
			originals, h.copies[index] = append(originals, index), m.declare(m.names[index]+".direct", goSignature)
		}
	}
	var copies []body
	for _, index := range originals {
		b := m.bodyOf(m.names[index])
		f := load(index, b.code)
		f.tightenDirect(h)
		copies = append(copies, body{b.locals, f.code})
	}

	m.rewriteCode(func(index int, code []instruction) []instruction {
		f := load(index, code)
		if signatures[index] == goSignature && f.canBeDirect() {
			f.tightenDirect(h)
			return f.code
		}
		f.tightenResumable(h)
		if f.name == "runtime.growMemory" {
			f.growInSteps()
		}
		// An export may have the same signature, but its name has no package.
		if signatures[index] == goSignature && strings.Contains(f.name, ".") {
			f.startResumably(h.bridges)
		}
		return f.code
	})
	m.defineBridges(h.barrierFlag)
	m.defineBulk()
	for _, b := range copies {
		m.define(b)
	}
	m.sections[dataSection] = tightenData(m.sections[dataSection])
}
