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

func (m *module) tighten() {
	m.rewriteCode(func(index int, code []instruction) []instruction {
		f := newFunction(code, m.names)
		f.tighten()
		if m.names[index] == "runtime.growMemory" {
			f.growInSteps()
		}
		return f.code
	})
	m.sections[dataSection] = tightenData(m.sections[dataSection])
}
