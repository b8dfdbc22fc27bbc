// Package container reads and writes the DXContainer, the file that holds a DXIL shader.
package container

import (
	"encoding/binary"

	"github.com/gpulower/gpulower/internal/diag"
)

// Part is one section of a container.
type Part struct {
	// Name has four bytes, such as "DXIL".
	Name string
	Data []byte
	// Offset is where Parse found Data in the file. Write ignores it.
	Offset int
}

const (
	magic          = "DXBC"
	digestAt       = 4
	versionAt      = 20 // the digest covers the file from here on
	sizeAt         = 24
	countAt        = 28
	headerSize     = 32
	partHeaderSize = 8
)

var le = binary.LittleEndian

// Is reports whether data starts as a container does.
func Is(data []byte) bool { return len(data) >= len(magic) && string(data[:len(magic)]) == magic }

func failf(offset int, format string, args ...any) {
	diag.Raisef(diag.BadInput, "container: byte %d: "+format, append([]any{offset}, args...)...)
}

// Parse returns the parts of a container, which share data's memory. It leaves the digest to CheckDigest.
func Parse(data []byte) []Part {
	if !Is(data) {
		failf(0, "the file does not start with %s", magic)
	}
	if len(data) < headerSize {
		failf(len(data), "the file ends inside its header")
	}
	if major := le.Uint16(data[versionAt:]); major != 1 {
		failf(versionAt, "version %d is not supported", major)
	}
	size, count := uint64(le.Uint32(data[sizeAt:])), uint64(le.Uint32(data[countAt:]))
	if size > uint64(len(data)) {
		failf(sizeAt, "the header gives %d bytes, but the file has %d", size, len(data))
	}
	if headerSize+4*count > size {
		failf(countAt, "%d parts do not fit in %d bytes", count, size)
	}
	parts := make([]Part, count)
	for i := range parts {
		entry := headerSize + 4*i
		start := uint64(le.Uint32(data[entry:])) + partHeaderSize
		if start < headerSize+4*count+partHeaderSize || start > size {
			failf(entry, "part %d lies outside the file's body", i)
		}
		name, end := string(data[start-partHeaderSize:start-4]), start+uint64(le.Uint32(data[start-4:]))
		if end > size {
			failf(int(start-4), "the part %q runs past the end of the file", name)
		}
		parts[i] = Part{Name: name, Data: data[start:end:end], Offset: int(start)}
	}
	return parts
}

// Find returns the first part of that name, or nil.
func Find(parts []Part, name string) *Part {
	for i := range parts {
		if parts[i].Name == name {
			return &parts[i]
		}
	}
	return nil
}

func padded(size int) int { return (size + 3) &^ 3 }

// Write returns a signed container of the parts, each padded to four bytes.
func Write(parts []Part) []byte {
	at := headerSize + 4*len(parts)
	size := at
	for _, part := range parts {
		size += partHeaderSize + padded(len(part.Data))
	}
	file := make([]byte, size)
	copy(file, magic)
	le.PutUint16(file[versionAt:], 1)
	le.PutUint32(file[sizeAt:], uint32(size))
	le.PutUint32(file[countAt:], uint32(len(parts)))
	for i, part := range parts {
		le.PutUint32(file[headerSize+4*i:], uint32(at))
		copy(file[at:at+4], part.Name)
		le.PutUint32(file[at+4:], uint32(padded(len(part.Data))))
		copy(file[at+partHeaderSize:], part.Data)
		at += partHeaderSize + padded(len(part.Data))
	}
	digest := signature(file[versionAt:])
	copy(file[digestAt:], digest[:])
	return file
}
