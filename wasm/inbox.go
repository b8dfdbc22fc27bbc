//go:build js

//nolint:unused // The linter does not know go:wasmexport.
package main

import "fmt"

// maxRequestBytes lets a size that was negative, or never set, end in an error instead of a lack of memory.
const maxRequestBytes = 1<<31 - 1

// inbox collects the parts that the host adds.
type inbox struct {
	parts [][]byte
	bytes int
	// err says why a part was refused.
	err error
}

// add returns nil for a part that is refused.
func (in *inbox) add(size uint32) []byte {
	if in.bytes+int(size) > maxRequestBytes {
		in.err = fmt.Errorf("add_part was given the size %d, but the parts must be less than 2 GiB together", size)
		return nil
	}
	part := make([]byte, size)
	in.parts = append(in.parts, part)
	in.bytes += len(part)
	return part
}

// take empties the inbox.
func (in *inbox) take() ([][]byte, error) {
	parts, err := in.parts, in.err
	*in = inbox{}
	return parts, err
}
