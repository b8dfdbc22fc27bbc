package main

import "encoding/binary"

// reader takes wasm's encodings off the front of a slice.
type reader struct{ rest []byte }

func (r *reader) take(n int) []byte {
	front := r.rest[:n:n]
	r.rest = r.rest[n:]
	return front
}

func (r *reader) byte() byte { return r.take(1)[0] }

func (r *reader) sized() []byte { return r.take(r.unsigned()) }

func (r *reader) unsigned() int {
	n, size := binary.Uvarint(r.rest)
	r.take(size)
	return int(n)
}

func (r *reader) signed() (n int) {
	for shift := 0; ; shift += 7 {
		b := r.byte()
		n |= int(b&0x7F) << shift
		if b < 0x80 {
			return n | -int(b&0x40)<<shift
		}
	}
}

func appendUnsigned(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSigned(out []byte, n int) []byte {
	for ; n < -0x40 || n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n)&0x7F)
}

func appendSized(out, data []byte) []byte { return append(appendUnsigned(out, len(data)), data...) }

func appendString(out []byte, text string) []byte { return appendSized(out, []byte(text)) }
