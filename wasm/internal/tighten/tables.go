package main

// The runtime's tables of functions hold both what the collector needs and what only a
// traceback prints. Here the latter becomes zeros, in place: files, lines, inlined calls
// and arguments. A traceback then still names each function.

import (
	"bytes"
	"encoding/binary"
	"log"
	"slices"
)

// These follow pcHeader, moduledata, _func and inlinedCall of package runtime.
const (
	headerMagic = "\xf1\xff\xff\xff\x00\x00\x01\x08"

	// Words of the header. All but the first are offsets from it.
	headerFunctionCount, headerNames, headerPCTables, headerFunctions = 1, 4, 7, 8
	// Words of moduledata.
	moduleBuckets, moduleFuncdata = 19, 40
	// findfunc has a bucket for each 4,096 of a function's 65,536 pcs.
	bucketSize, bucketsPerFunction = 20, 16

	// Byte offsets in _func.
	funcName, funcSP, funcFile, funcLine, funcPCDataCount, funcUnit, funcStartLine, funcDataCount, funcSize = 4, 16, 20, 24, 28, 32, 36, 43, 44

	pcUnsafePoints, pcInlineIndex, pcLiveArguments   = 0, 2, 3
	dataInlineTree, dataArguments, dataLiveArguments = 3, 5, 6
	noFuncdata                                       = 1<<32 - 1
	inlinedCallSize                                  = 16
)

// image is memory, with the runtime's own byte order.
type image []byte

func (m image) u32(address int) int { return int(binary.LittleEndian.Uint32(m[address:])) }

func (m image) word(address, index int) int {
	return int(binary.LittleEndian.Uint64(m[address+8*index:]))
}

func (m image) setU32(address int, n uint32) { binary.LittleEndian.PutUint32(m[address:], n) }

// only returns the one place of a pattern.
func (m image) only(what string, pattern []byte) int {
	if bytes.Count(m, pattern) != 1 {
		log.Fatalf("cannot tell where %s is", what)
	}
	return bytes.Index(m, pattern)
}

// pcTable returns the bytes of a table of values by pc, and the greatest value in it.
func (m image) pcTable(address int) (table []byte, greatest int) {
	r, value := reader{m[address:]}, -1
	for greatest = -1; ; r.unsigned() {
		first := len(r.rest) == len(m)-address
		step := r.unsigned()
		if step == 0 && !first {
			return m[address : len(m)-len(r.rest)], greatest
		}
		value += step>>1 ^ -(step & 1)
		greatest = max(greatest, value)
	}
}

// stripper copies into memory, which starts blank, what is still used of the original.
type stripper struct {
	memory, original          image
	names, pcTables, funcdata int
}

func stripTables(memory image) {
	header := memory.only("the table of functions", []byte(headerMagic))
	at := func(index int) int { return header + memory.word(header, index) }
	// moduledata starts with pointers to the header and the names.
	module := memory.only("moduledata", binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, uint64(header)), uint64(at(headerNames))))
	s := stripper{memory, bytes.Clone(memory), at(headerNames), at(headerPCTables), memory.word(module, moduleFuncdata)}
	functions := at(headerFunctions)
	if s.funcdata < functions || s.funcdata > memory.word(module, moduleFuncdata+1) {
		log.Fatal("moduledata has another layout")
	}
	clear(memory[s.names:functions])
	count := memory.word(header, headerFunctionCount)
	for i := range count {
		s.stripFunction(functions + memory.u32(functions+8*i+4))
	}
	clearSpareBuckets(memory, memory.word(module, moduleBuckets), count)
}

// clearSpareBuckets keeps only the first bucket of each function. On wasm, findfunc reads no other.
func clearSpareBuckets(memory image, buckets, functions int) {
	for i := range functions - 1 {
		first := buckets + i*bucketsPerFunction*bucketSize
		if memory.u32(first) != i {
			log.Fatal("findfunc's buckets have another layout")
		}
		clear(memory[first+bucketSize : first+bucketsPerFunction*bucketSize])
	}
}

func (s *stripper) stripFunction(f int) {
	s.keepName(s.names + s.memory.u32(f+funcName))
	s.keepPCTable(f + funcSP)
	for _, field := range []int{funcFile, funcLine, funcUnit, funcStartLine} {
		s.memory.setU32(f+field, 0)
	}

	inlinedCalls, pcdata := 0, s.memory.u32(f+funcPCDataCount)
	for i := range pcdata {
		field := f + funcSize + 4*i
		if offset := s.memory.u32(field); i == pcInlineIndex && offset != 0 {
			_, last := s.original.pcTable(s.pcTables + offset)
			inlinedCalls = last + 1
		}
		if i == pcUnsafePoints || i == pcInlineIndex || i == pcLiveArguments {
			s.memory.setU32(field, 0)
		}
		s.keepPCTable(field)
	}

	for i := range int(s.memory[f+funcDataCount]) {
		field := f + funcSize + 4*(pcdata+i)
		if offset := s.memory.u32(field); i == dataInlineTree && offset != noFuncdata {
			clear(s.memory[s.funcdata+offset:][:inlinedCalls*inlinedCallSize])
		}
		if i == dataInlineTree || i == dataArguments || i == dataLiveArguments {
			s.memory.setU32(field, noFuncdata)
		}
	}
}

// keepName restores a function's name, less the type arguments, which the runtime prints as "[...]" anyway.
func (s *stripper) keepName(address int) {
	name, _, _ := bytes.Cut(s.original[address:], []byte{0})
	if first, last := bytes.IndexByte(name, '['), bytes.LastIndexByte(name, ']'); first >= 0 && last > first {
		name = slices.Concat(name[:first+1], name[last:])
	}
	copy(s.memory[address:], name)
}

// keepPCTable restores the table that a field names, if it names one.
func (s *stripper) keepPCTable(field int) {
	if offset := s.memory.u32(field); offset != 0 {
		table, _ := s.original.pcTable(s.pcTables + offset)
		copy(s.memory[s.pcTables+offset:], table)
	}
}
