package main

import "bytes"

// longGap is the shortest run of zeros that ends a segment. Go splits at 8, which
// makes tens of thousands of segments whose addresses do not compress.
const longGap = 128

func tightenData(section []byte) []byte {
	memory := loadSegments(section)
	stripTables(memory)
	var segments []byte
	count := 0
	for rest := bytes.TrimLeft(memory, "\x00"); len(rest) > 0; count++ {
		address := len(memory) - len(rest)
		segment, after, _ := bytes.Cut(rest, make([]byte, longGap))
		segments = appendSized(append(appendSigned(append(segments, 0, opI32Const), address), opEnd), segment)
		rest = bytes.TrimLeft(after, "\x00")
	}
	return append(appendUnsigned(nil, count), segments...)
}

// loadSegments returns memory as it is when the module starts.
func loadSegments(section []byte) (memory []byte) {
	in := reader{section}
	for range in.unsigned() {
		in.take(2) // The memory's index, and i32.const.
		address := in.signed()
		in.take(1) // end
		segment := in.sized()
		memory = append(memory, make([]byte, max(0, address+len(segment)-len(memory)))...)
		copy(memory[address:], segment)
	}
	return memory
}
