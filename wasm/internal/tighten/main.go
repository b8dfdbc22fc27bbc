// Tighten rewrites a module that Go's linker made, so that it is smaller and faster.
// wasm/build.sh runs it:
//
//	tighten [-names] IN.wasm OUT.wasm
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
	flag.Parse()
	if flag.NArg() != 2 {
		log.Fatal("usage: tighten [-names] IN.wasm OUT.wasm")
	}
	if !strings.HasPrefix(runtime.Version(), knownGo) {
		log.Fatalf("it knows the output of %s, and this is %s", knownGo, runtime.Version())
	}
	module, err := os.ReadFile(flag.Arg(0))
	if err == nil {
		err = os.WriteFile(flag.Arg(1), tighten(module, *keepNames), 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

const (
	headerSize    = 8
	customSection = 0
	importSection = 2
	codeSection   = 10
	dataSection   = 11
)

type section struct {
	id   byte
	body []byte
}

func tighten(module []byte, keepNames bool) []byte {
	in := reader{module}
	out := append([]byte(nil), in.take(headerSize)...)
	var sections []section
	var names map[int]string
	for len(in.rest) > 0 {
		s := section{in.byte(), in.sized()}
		if body := (reader{s.body}); s.id == customSection {
			if string(body.sized()) != "name" {
				continue
			}
			if names = functionNames(body); !keepNames {
				continue
			}
		}
		sections = append(sections, s)
	}
	if names == nil {
		log.Fatal("the module has no names; link it without -s")
	}
	imports := 0
	for _, s := range sections {
		switch s.id {
		case importSection:
			// Go imports only functions.
			imports = (&reader{s.body}).unsigned()
		case codeSection:
			s.body = tightenCode(s.body, imports, names)
		case dataSection:
			s.body = tightenData(s.body)
		}
		out = appendSized(append(out, s.id), s.body)
	}
	return out
}

// functionNames reads the one subsection that Go writes in the name section.
func functionNames(r reader) map[int]string {
	r.byte()
	r = reader{r.sized()}
	names := map[int]string{}
	for range r.unsigned() {
		index := r.unsigned()
		names[index] = string(r.sized())
	}
	return names
}
