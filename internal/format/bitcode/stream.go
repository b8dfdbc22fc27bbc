package bitcode

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/limit"
)

// The encodings of an abbreviation's operands.
const (
	encLiteral = iota
	encFixed
	encVBR
	encArray
	encChar6
	encBlob
)

const char6 = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"

// abbrevOp has a literal's value, or the width of a fixed or VBR field.
type abbrevOp struct {
	encoding uint8
	n        uint64
}

type abbrev []abbrevOp

// subBlock is the code of the entry that stands for a nested block.
const subBlock = ^uint64(0)

// record is one entry of a block.
type record struct {
	code uint64
	ops  []uint64
	// offset is the byte in the file at which it starts.
	offset int
}

// scope is a block that is open, or about to be.
type scope struct {
	id      uint64
	width   uint
	abbrevs []abbrev
	// start and end are bit positions.
	start, end int
}

// stream reads LLVM's bitstream: nested blocks of records.
type stream struct {
	// record is the current one. Its ops last until the next.
	record
	blob  []byte
	meter *limit.Meter
	data  []byte
	// base is the offset of data in the file, and pos counts bits from there.
	base, pos int
	block     scope
	outer     []scope
	// nested is the block that a subBlock entry stands for.
	nested  scope
	shared  [numBlocks][]abbrev
	scratch []uint64
	// abbrevOps and abbrevLists hold the abbreviations and their lists, and strings the texts, to spare an allocation for each.
	abbrevOps   []abbrevOp
	abbrevLists []abbrev
	strings     strings.Builder
}

func (s *stream) failf(format string, args ...any) {
	diag.Raisef(diag.BadInput, "bitcode: byte %d: "+format, append([]any{s.offset}, args...)...)
}

// fixed reads at most 32 bits.
func (s *stream) fixed(width uint) uint64 {
	at := s.pos
	if s.pos += int(width); s.pos > s.block.end {
		s.failf("the data ends inside a record")
	}
	var word uint64
	if rest := s.data[at>>3:]; len(rest) >= 8 {
		word = binary.LittleEndian.Uint64(rest)
	} else {
		for i, b := range rest {
			word |= uint64(b) << (8 * i)
		}
	}
	return word >> (at & 7) & (1<<(width&63) - 1)
}

func (s *stream) vbr(width uint) uint64 {
	more := uint64(1) << (width - 1)
	var n uint64
	for shift := uint(0); shift < 64; shift += width - 1 {
		chunk := s.fixed(width)
		if n |= chunk &^ more << shift; chunk&more == 0 {
			return n
		}
	}
	s.failf("a number has more than 64 bits")
	return 0
}

func (s *stream) align() { s.pos = (s.pos + 31) &^ 31 }

// fits returns a count of items of the given bits each, which the block must have room for.
func (s *stream) fits(count uint64, bits int) int {
	if room := uint64(max(0, s.block.end-s.pos)); count > room || count*uint64(bits) > room {
		s.failf("a length of %d runs past the end of the data", count)
	}
	return int(count)
}

// next moves to the block's next entry, passing over a nested block that was
// not entered. At the end it returns false and goes back to the outer block.
func (s *stream) next() bool {
	for {
		s.offset, s.blob = s.base+s.pos>>3, nil
		if s.readPlainRecord() {
			return true
		}
		switch id := s.fixed(s.block.width); id {
		case endBlock:
			if s.align(); len(s.outer) == 0 || s.pos != s.block.end {
				s.failf("a block does not end where its header says")
			}
			s.block, s.outer = s.outer[len(s.outer)-1], s.outer[:len(s.outer)-1]
			return false
		case enterBlock:
			s.readBlockHeader()
			return true
		case defineAbbrev:
			s.block.abbrevs = s.withNextAbbrev(s.block.abbrevs)
		case unabbreviated:
			s.code = s.vbr(6)
			s.scratch = s.readArray(slices.Grow(s.scratch[:0], 128), abbrevOp{encVBR, 6})
			s.ops = s.scratch
			return s.checkCode()
		default:
			s.readAbbreviated(at(s.block.abbrevs, id-firstAbbrev))
			return s.checkCode()
		}
	}
}

// readPlainRecord reads the next entry if it is of the commonest sort: without an abbreviation,
// with a small code, and far from the data's end. It makes no call for each field, which counts in wasm.
func (s *stream) readPlainRecord() bool {
	const chunk, more, low = 6, 0x20, 0x1F
	// longest is the bits that one word of data is sure to hold, in whole chunks.
	const longest = 54
	data, pos, width := s.data, s.pos, s.block.width&63
	last := min(s.block.end-1, 8*(len(data)-8))
	if pos > last {
		return false
	}
	word := binary.LittleEndian.Uint64(data[pos>>3:]) >> (pos & 7)
	if word&(1<<width-1) != unabbreviated {
		return false
	}
	pos += int(width)
	// The code and the count are numbers like the operands, so they are read as the first two.
	fields := s.scratch[:cap(s.scratch)]
	count := 2
	for i := 0; i < count; i++ {
		if pos > last || i >= len(fields) {
			return false
		}
		word = binary.LittleEndian.Uint64(data[pos>>3:]) >> (pos & 7)
		n, used := word&low, chunk
		for shift := uint(5); word&more != 0; shift += 5 {
			if used += chunk; used > longest {
				return false
			}
			word >>= chunk
			n |= word & low << (shift & 63)
		}
		fields[i], pos = n, pos+used
		if i == 1 {
			count += int(n)
		}
	}
	if pos > s.block.end || fields[0] >= 1<<32 {
		return false
	}
	s.meter.Expand(count / 16)
	s.code, s.ops, s.pos = fields[0], fields[2:count], pos
	return true
}

func (s *stream) checkCode() bool {
	if s.code >= 1<<32 {
		s.failf("the record code %d is too large", s.code)
	}
	return true
}

// nextRecord is next for a block in which nested blocks mean nothing.
func (s *stream) nextRecord() bool {
	for s.next() {
		if s.code != subBlock {
			return true
		}
	}
	return false
}

func (s *stream) readBlockHeader() {
	id, width := s.vbr(8), s.vbr(4)
	if width < 2 || width > 32 {
		s.failf("a block has abbreviation numbers of %d bits", width)
	}
	s.align()
	words := s.fits(s.fixed(32), 32)
	s.nested = scope{id: id, width: uint(width), start: s.pos, end: s.pos + 32*words}
	s.code, s.ops, s.pos = subBlock, nil, s.nested.end
}

// enter opens the nested block.
func (s *stream) enter() {
	s.outer = append(s.outer, s.block)
	s.block, s.pos = s.nested, s.nested.start
	shared := at(s.shared[:], s.block.id)
	s.block.abbrevs = shared[:len(shared):len(shared)]
	s.meter.Expand(len(shared) / 8)
}

// readBlockInfo takes in the abbreviations that all blocks of a kind share.
func (s *stream) readBlockInfo() {
	target := uint64(numBlocks)
	for s.enter(); ; {
		// next hides definitions, so they are taken from here before it sees them.
		s.offset = s.base + s.pos>>3
		if start := s.pos; s.fixed(s.block.width) != defineAbbrev {
			if s.pos = start; !s.next() {
				return
			}
			if s.code == infoSetBlock {
				target = s.op(0)
			}
		} else if target < numBlocks {
			s.shared[target] = s.withNextAbbrev(s.shared[target])
		} else {
			s.readAbbrev()
		}
	}
}

// withNextAbbrev reads an abbreviation, and returns list with that at its end.
func (s *stream) withNextAbbrev(list []abbrev) []abbrev {
	const usualMost = 32
	if len(list) == cap(list) && len(list) < usualMost && len(s.abbrevLists) < usualMost*usualMost {
		start := len(s.abbrevLists)
		s.abbrevLists = append(append(s.abbrevLists, list...), make([]abbrev, 8+len(list))...)
		list = s.abbrevLists[start : start+len(list) : len(s.abbrevLists)]
	}
	return append(list, s.readAbbrev())
}

func (s *stream) readAbbrev() abbrev {
	count := s.fits(s.vbr(5), 4)
	s.meter.Expand(count)
	s.abbrevOps = append(s.abbrevOps, make([]abbrevOp, count)...)
	a := s.abbrevOps[len(s.abbrevOps)-count:]
	for i := range a {
		if s.fixed(1) == 1 {
			a[i] = abbrevOp{encLiteral, s.vbr(8)}
			continue
		}
		op := abbrevOp{encoding: uint8(s.fixed(3))}
		valid := op.encoding == encChar6
		switch op.encoding {
		case encFixed, encVBR:
			op.n = s.vbr(5)
			if valid = op.n <= 32 && op != (abbrevOp{encVBR, 1}); op.n == 0 {
				op.encoding = encLiteral
			}
		case encArray:
			valid = i > 0 && i == count-2
		case encBlob:
			valid = i > 0 && i == count-1 && a[i-1].encoding != encArray
		}
		if !valid {
			s.failf("operand %d of an abbreviation is malformed", i)
		}
		a[i] = op
	}
	return a
}

func (s *stream) readAbbreviated(a abbrev) {
	if len(a) == 0 {
		s.failf("a record uses an abbreviation that is not defined")
	}
	if len(a) > 16 {
		s.meter.Expand(len(a) / 16)
	}
	s.code = s.scalar(a[0])
	ops := s.scratch[:0]
	for i := 1; i < len(a); i++ {
		switch a[i].encoding {
		case encArray:
			i++
			ops = s.readArray(ops, a[i])
		case encBlob:
			size := s.vbr(6)
			s.align()
			end := s.pos>>3 + s.fits(size, 8)
			s.blob, s.pos = s.data[min(s.pos>>3, len(s.data)):min(end, len(s.data))], 8*end
			s.align()
		default:
			ops = append(ops, s.scalar(a[i]))
		}
	}
	s.scratch, s.ops = ops, ops
}

func (s *stream) readArray(ops []uint64, element abbrevOp) []uint64 {
	count := s.fits(s.vbr(6), 1)
	if count > 16 {
		s.meter.Expand(count / 16)
	}
	first := len(ops)
	ops = slices.Grow(ops, count)[:first+count]
	for i := first; i < len(ops); {
		if i += s.readShortOnes(ops[i:], element); i < len(ops) {
			ops[i] = s.scalar(element)
			i++
		}
	}
	return ops
}

// readShortOnes reads the elements that take one chunk, until another comes or the block's end is near.
// It makes no call for each, which counts in wasm.
func (s *stream) readShortOnes(ops []uint64, element abbrevOp) (count int) {
	width, more := int(element.n), uint64(0)
	switch element.encoding {
	case encFixed:
	case encVBR:
		more = 1 << (width - 1)
	case encChar6:
		width = 6
	default:
		return 0
	}
	data, pos, last := s.data, s.pos, min(s.block.end-width, 8*(len(s.data)-8))
	for ; count < len(ops) && pos <= last; count, pos = count+1, pos+width {
		n := binary.LittleEndian.Uint64(data[pos>>3:]) >> (pos & 7) & (1<<width - 1)
		if n&more != 0 {
			break
		}
		if element.encoding == encChar6 {
			n = uint64(char6[n])
		}
		ops[count] = n
	}
	s.pos = pos
	return count
}

func (s *stream) scalar(op abbrevOp) uint64 {
	switch op.encoding {
	case encFixed:
		return s.fixed(uint(op.n))
	case encVBR:
		return s.vbr(uint(op.n))
	case encChar6:
		return uint64(char6[s.fixed(6)])
	}
	return op.n
}

// op returns an operand that the current record must have.
func (s *stream) op(i int) uint64 {
	if i >= len(s.ops) {
		s.failf("record %d is too short", s.code)
	}
	return s.ops[i]
}

// optional returns an operand that older producers leave out, or 0.
func (s *stream) optional(i int) uint64 { return at(s.ops, uint64(i)) }

// take removes the first operand of the current record, and returns it.
func (s *stream) take() uint64 {
	n := s.op(0)
	s.ops = s.ops[1:]
	return n
}

// takeSome removes n operands.
func (s *stream) takeSome(n uint64) []uint64 {
	if n > uint64(len(s.ops)) {
		s.failf("record %d is too short", s.code)
	}
	taken := s.ops[:n]
	s.ops = s.ops[n:]
	return taken
}

// text makes a string of one byte for each operand.
func (s *stream) text(ops []uint64) string {
	bytes := make([]byte, 0, 128)
	for _, op := range ops {
		bytes = append(bytes, byte(op))
	}
	if s.strings.Cap()-s.strings.Len() < len(bytes) {
		s.strings.Reset()
		s.strings.Grow(max(len(bytes), 1024))
	}
	start := s.strings.Len()
	s.strings.Write(bytes)
	return s.strings.String()[start:]
}

// recordList keeps the records of a block in which any may refer to a later one.
type recordList struct {
	records []record
	ops     []uint64
}

func (l *recordList) reset() { l.records, l.ops = l.records[:0], l.ops[:0] }

func (l *recordList) add(r record) {
	start := len(l.ops)
	l.ops = append(l.ops, r.ops...)
	r.ops = l.ops[start:]
	l.records = append(l.records, r)
}
