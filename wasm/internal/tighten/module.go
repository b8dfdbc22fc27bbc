package main

import (
	"log"
	"maps"
	"slices"
)

const (
	headerSize      = 8
	customSection   = 0
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	globalSection   = 6
	exportSection   = 7
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11

	functionNamesSubsection = 1
)

// module is a binary, taken apart into sections.
type module struct {
	header []byte
	// sections has their bodies by ID, less the custom ones.
	sections [dataSection + 1][]byte
	// names has those of the functions, by index.
	names map[int]string
}

func readModule(binary []byte) *module {
	in := reader{binary}
	m := &module{header: in.take(headerSize)}
	for len(in.rest) > 0 {
		id, body := in.byte(), reader{in.sized()}
		switch {
		case id > dataSection:
			log.Fatalf("unknown section %d", id)
		case id != customSection:
			m.sections[id] = body.rest
		case string(body.sized()) == "name":
			m.names = functionNames(body)
		}
	}
	if m.names == nil {
		log.Fatal("the module has no names; link it without -s")
	}
	return m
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

func (m *module) bytes(keepNames bool) []byte {
	out := slices.Clone(m.header)
	for id, body := range m.sections {
		if body != nil {
			out = appendSized(append(out, byte(id)), body)
		}
	}
	if !keepNames {
		return out
	}
	names := appendUnsigned(nil, len(m.names))
	for _, index := range slices.Sorted(maps.Keys(m.names)) {
		names = appendString(appendUnsigned(names, index), m.names[index])
	}
	section := appendSized(append(appendString(nil, "name"), functionNamesSubsection), names)
	return appendSized(append(out, customSection), section)
}

// count returns how many entries a section has.
func (m *module) count(section int) int { return (&reader{m.sections[section]}).unsigned() }

// add appends an entry to a section, and returns its place there.
func (m *module) add(section int, entry []byte) int {
	in := reader{m.sections[section]}
	count := in.unsigned()
	m.sections[section] = slices.Concat(appendUnsigned(nil, count+1), in.rest, entry)
	return count
}

// body is an entry of the code section.
type body struct {
	// locals is their declaration, as it is encoded.
	locals []byte
	code   []instruction
}

func decodeBody(entry []byte) body {
	in := reader{entry}
	for range in.unsigned() {
		in.unsigned()
		in.byte()
	}
	locals := slices.Clone(entry[:len(entry)-len(in.rest)])
	return body{locals, decode(&in)}
}

// entries yields those of the code section, by the index of their function.
func (m *module) entries(yield func(index int, entry []byte) bool) {
	// Go imports only functions.
	imports := m.count(importSection)
	in := reader{m.sections[codeSection]}
	for index := range in.unsigned() {
		if !yield(imports+index, in.sized()) {
			return
		}
	}
}

func (m *module) bodyOf(function string) (found body) {
	wanted := m.indexOf(function)
	for index, entry := range m.entries {
		if index == wanted {
			found = decodeBody(entry)
		}
	}
	return found
}

// rewriteCode replaces the instructions of each function by what change makes of them.
func (m *module) rewriteCode(change func(index int, code []instruction) []instruction) {
	out := appendUnsigned(nil, m.count(codeSection))
	for index, entry := range m.entries {
		b := decodeBody(entry)
		out = appendSized(out, encode(b.locals, change(index, b.code)))
	}
	m.sections[codeSection] = out
}

// declare adds a function, and returns its index. Functions get their bodies in the order in which they were declared.
func (m *module) declare(name string, signature int) int {
	index := m.count(importSection) + m.add(functionSection, appendUnsigned(nil, signature))
	m.names[index] = name
	return index
}

func (m *module) define(b body) { m.add(codeSection, appendSized(nil, encode(b.locals, b.code))) }

// signatures returns the type of each function, by its index.
func (m *module) signatures() []int {
	list := make([]int, m.count(importSection))
	in := reader{m.sections[functionSection]}
	for range in.unsigned() {
		list = append(list, in.unsigned())
	}
	return list
}
