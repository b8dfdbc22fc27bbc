package main

// Go's linker makes a module that only a JavaScript host can start: it imports some twenty
// functions from "gojs", which take Go's stack pointer. hideGo leaves the imports and exports
// that docs/reference/module.md describes. Each import from "gojs" becomes a function:
//
//	func(sp) {
//		if isPlain { answer it here; return }
//		javascript(its number, sp)
//	}
//
// The npm package starts Go through the export "run". Any other host just calls an export.
// That finds Go not started, sets isPlain, and starts it.

import (
	"log"
	"slices"
)

const (
	hostModule = "gpulower"

	// Kinds of imports and exports.
	functionKind, memoryKind, globalKind = 0, 2, 3
	// Types.
	i32, i64, functionType = 0x7F, 0x7E, 0x60

	// Go leaves this address free for argv and the environment. Zeros make both empty.
	argvAddress = 4096
)

type importedFunction struct {
	module, name string
	signature    int
}

// boundary holds the indices of what hideGo adds to a module.
type boundary struct {
	// Imports.
	now, javascript int
	// Globals. reportEnd is where the crash report goes on.
	isPlain, reportEnd, reportStart int
}

func (m *module) hideGo() {
	var b boundary
	b.isPlain = m.addGlobal(0, true)
	b.reportEnd = m.addGlobal(reportAddress, true)
	b.reportStart = m.addGlobal(reportAddress, false)

	linked := m.imports()
	kept := slices.DeleteFunc(slices.Clone(linked), func(f importedFunction) bool { return f.module == "gojs" })
	b.now, b.javascript = len(kept), len(kept)+1
	kept = append(kept,
		importedFunction{hostModule, "now", m.add(typeSection, []byte{functionType, 0, 1, i64})},
		importedFunction{hostModule, "javascript", m.add(typeSection, []byte{functionType, 2, i32, i32, 0})},
	)

	// moved gives each function's new index by its old one. The answers come behind Go's functions.
	defined := m.count(functionSection)
	var moved []int
	var answered []importedFunction
	for _, f := range linked {
		if f.module == "gojs" {
			moved = append(moved, len(kept)+defined+len(answered))
			answered = append(answered, f)
		} else {
			moved = append(moved, slices.Index(kept, f))
		}
	}
	for i := range defined {
		moved = append(moved, len(kept)+i)
	}

	m.moveCalls(moved, b.start(moved[m.indexOf("wasm_export_run")]))
	m.moveElements(moved)
	m.moveNames(moved)
	m.setExports(moved, b.reportStart)
	m.setImports(kept)
	for _, f := range answered {
		m.declare("gojs."+f.name, f.signature)
		m.define(body{locals(0), b.answer(f.name)})
	}
}

// start is the code for runtime.notInitialized, which an export calls if Go has yet to start.
func (b *boundary) start(run int) []instruction {
	return []instruction{
		constant(1), {op: opGlobalSet, n: b.isPlain},
		constant(0), constant(argvAddress), {op: opCall, n: run},
		{op: opEnd},
	}
}

func (m *module) indexOf(function string) int {
	for index, name := range m.names {
		if name == function {
			return index
		}
	}
	log.Fatalf("the module has no function %s", function)
	return 0
}

func (m *module) addGlobal(value int, isMutable bool) int {
	entry := []byte{i32, 0, opI32Const}
	if isMutable {
		entry[1] = 1
	}
	return m.add(globalSection, append(appendSigned(entry, value), opEnd))
}

func (m *module) imports() (list []importedFunction) {
	in := reader{m.sections[importSection]}
	for range in.unsigned() {
		f := importedFunction{module: string(in.sized()), name: string(in.sized())}
		in.byte() // functionKind
		f.signature = in.unsigned()
		list = append(list, f)
	}
	return list
}

func (m *module) setImports(list []importedFunction) {
	out := appendUnsigned(nil, len(list))
	for _, f := range list {
		out = appendString(appendString(out, f.module), f.name)
		out = appendUnsigned(append(out, functionKind), f.signature)
	}
	m.sections[importSection] = out
}

func (m *module) setExports(moved []int, crashReport int) {
	in := reader{m.sections[exportSection]}
	m.sections[exportSection] = appendUnsigned(nil, 0)
	export := func(name string, kind byte, index int) {
		m.add(exportSection, appendUnsigned(append(appendString(nil, name), kind), index))
	}
	for range in.unsigned() {
		name, kind, index := string(in.sized()), in.byte(), in.unsigned()
		switch {
		case kind == memoryKind:
			export("memory", kind, index)
		case name != "getsp": // Only Go's own wasm_exec.js uses that.
			export(name, kind, moved[index])
		}
	}
	export("crash_report", globalKind, crashReport)
}

// moveCalls also puts start in its place, which spares another pass over the code.
func (m *module) moveCalls(moved []int, start []instruction) {
	notStarted := m.indexOf("runtime.notInitialized")
	m.rewriteCode(func(index int, code []instruction) []instruction {
		if index == notStarted {
			return start
		}
		for i := range code {
			if code[i].op == opCall {
				code[i].n = moved[code[i].n]
			}
		}
		return code
	})
}

// moveElements rewrites the one segment that fills the table of functions.
func (m *module) moveElements(moved []int) {
	section := m.sections[elementSection]
	in := reader{section}
	in.take(3) // The count, the table's index, and i32.const.
	in.signed()
	in.take(1) // end
	count := in.unsigned()
	out := slices.Clone(section[:len(section)-len(in.rest)])
	for range count {
		out = appendUnsigned(out, moved[in.unsigned()])
	}
	m.sections[elementSection] = out
}

func (m *module) moveNames(moved []int) {
	names := map[int]string{}
	for index, name := range m.names {
		names[moved[index]] = name
	}
	m.names = names
}
