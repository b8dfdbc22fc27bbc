package rootsig

import (
	"encoding/binary"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/format/dxil"
)

// Parse is the reverse of Bytes. It leaves Entry nil. ok is false if the part is malformed.
func Parse(part []byte) (s *Signature, ok bool) {
	r := partReader{part: part, wordsLeft: len(part)}
	s = &Signature{Version: r.word()}
	count, parameters := r.word(), r.word()
	r.at += 8 // the static samplers
	s.Flags = r.word()
	r.at = int(parameters)
	for i := uint32(0); i < count && !r.failed; i++ {
		s.Parameters = append(s.Parameters, r.parameter(s.Version))
	}
	s.Samplers, ok = ReadSamplers(part)
	return s, ok && !r.failed && s.Version >= Version10 && s.Version <= Version12
}

// partReader reads words. Once it has failed, they are all zero.
type partReader struct {
	part []byte
	at   int
	// wordsLeft bounds the work on a part whose tables all point at the same ranges.
	wordsLeft int
	failed    bool
}

func (r *partReader) word() uint32 {
	r.wordsLeft--
	r.failed = r.failed || r.at+4 > len(r.part) || r.wordsLeft < 0
	if r.failed {
		return 0
	}
	r.at += 4
	return binary.LittleEndian.Uint32(r.part[r.at-4:])
}

// wordBelow reads one of count choices.
func (r *partReader) wordBelow(count int) uint32 {
	n := r.word()
	if int(n) >= count {
		r.failed = true
		return 0
	}
	return n
}

func (r *partReader) flags(version uint32) uint32 {
	if version == Version10 {
		return 0
	}
	return r.word()
}

func (r *partReader) parameter(version uint32) Parameter {
	p := Parameter{Type: ParameterType(r.wordBelow(int(RootUAV) + 1)), Visibility: r.wordBelow(len(visibilities))}
	contents := r.word()
	next := r.at
	r.at = int(contents)
	switch p.Type {
	case Table:
		p.Ranges = r.ranges(version)
	case Constants:
		register, space := r.word(), r.word()
		p.Ranges, p.Words = single(handle.CBV, register, space, 0), r.word()
	default:
		class := [...]handle.Class{RootCBV: handle.CBV, RootSRV: handle.SRV, RootUAV: handle.UAV}[p.Type]
		register, space := r.word(), r.word()
		p.Ranges = single(class, register, space, r.flags(version))
	}
	r.at = next
	return p
}

func (r *partReader) ranges(version uint32) (ranges []Range) {
	count := r.word()
	r.at = int(r.word())
	start := 0
	for i := uint32(0); i < count && !r.failed; i++ {
		registers := dxil.Range{Class: handle.Class(r.wordBelow(len(classNames))), Count: r.word(), First: r.word(), Space: r.word()}
		flags, offset := r.flags(version), r.word()
		if offset != appended {
			start = int(offset)
		}
		ranges = append(ranges, Range{Range: registers, Flags: flags, Offset: offset, start: start})
		start += int(registers.Count)
	}
	return ranges
}
