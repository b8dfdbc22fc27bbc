package bitcode

import "encoding/binary"

// emitter writes a bitstream.
type emitter struct {
	out []byte
	// pending holds the count bits that do not fill a word yet.
	pending uint64
	count   uint
	// width is that of abbreviation numbers in the open block.
	width uint
	open  []openBlock
}

type openBlock struct {
	outerWidth uint
	start      int
}

// fixed writes at most 32 bits.
func (e *emitter) fixed(n uint64, width uint) {
	e.pending |= n << e.count
	if e.count += width; e.count >= 32 {
		e.out = binary.LittleEndian.AppendUint32(e.out, uint32(e.pending))
		e.pending >>= 32
		e.count -= 32
	}
}

func (e *emitter) vbr(n uint64, width uint) {
	more := uint64(1) << (width - 1)
	for ; n >= more; n >>= width - 1 {
		e.fixed(n&(more-1)|more, width)
	}
	e.fixed(n, width)
}

func (e *emitter) align() { e.fixed(0, -e.count&31) }

func (e *emitter) enter(id uint64) {
	const width = 3
	e.fixed(enterBlock, e.width)
	e.vbr(id, 8)
	e.vbr(width, 4)
	e.align()
	e.fixed(0, 32) // the length, which leave fills in
	e.open = append(e.open, openBlock{e.width, len(e.out)})
	e.width = width
}

func (e *emitter) leave() {
	e.fixed(endBlock, e.width)
	e.align()
	block := e.open[len(e.open)-1]
	binary.LittleEndian.PutUint32(e.out[block.start-4:], uint32((len(e.out)-block.start)/4))
	e.open, e.width = e.open[:len(e.open)-1], block.outerWidth
}

// record writes without an abbreviation. Most of DXIL is calls, which LLVM does not abbreviate either.
func (e *emitter) record(code uint64, ops ...uint64) {
	e.fixed(unabbreviated, e.width)
	e.vbr(code, 6)
	e.vbr(uint64(len(ops)), 6)
	// This loop writes nearly every bit, so it works on locals and calls nothing.
	out, pending, count := e.out, e.pending, e.count
	for _, n := range ops {
		for more := true; more; n >>= 5 {
			chunk := n & 31
			if more = n > 31; more {
				chunk |= 32
			}
			pending |= chunk << count
			if count += 6; count >= 32 {
				out = binary.LittleEndian.AppendUint32(out, uint32(pending))
				pending, count = pending>>32, count-32
			}
		}
	}
	e.out, e.pending, e.count = out, pending, count
}

func appendText(ops []uint64, s string) []uint64 {
	for i := range len(s) {
		ops = append(ops, uint64(s[i]))
	}
	return ops
}

func bit(set bool) uint64 {
	if set {
		return 1
	}
	return 0
}
