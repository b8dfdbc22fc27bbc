package dxil

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// AppendWords appends 32-bit words in the byte order of containers.
func AppendWords[T int | uint32](out []byte, words ...T) []byte {
	for _, word := range words {
		out = binary.LittleEndian.AppendUint32(out, uint32(word))
	}
	return out
}

func padToWord(out []byte) []byte { return append(out, make([]byte, -len(out)&3)...) }

// FeaturePart returns the contents of SFI0.
func (s *Shader) FeaturePart() []byte {
	var bits uint64
	for _, feature := range s.Flags.Features() {
		bits |= 1 << feature.Bit
	}
	return binary.LittleEndian.AppendUint64(nil, bits)
}

// partComponent is a component type as ISG1, OSG1 and PSV0 number it.
func partComponent(c Component) int {
	return [...]int{U32: 1, I32: 2, F32: 3, U16: 4, I16: 5, F16: 6}[c]
}

// SignaturePart returns the contents of ISG1 or OSG1: a record for each row of each element, then the names.
func (s *Shader) SignaturePart(signature Signature, isOutput bool) []byte {
	const headerSize, recordSize = 8, 32
	type record struct {
		*Element
		row, name int
	}
	var records []record
	var names []byte
	for _, e := range signature {
		// Before validator 1.7, only system values share their names.
		name, shares := len(names), e.Semantic.Kind != Arbitrary || !s.Validator.Before(7)
		if at := slices.IndexFunc(records, func(r record) bool { return r.Name == e.Name }); at >= 0 && shares {
			name = records[at].name
		} else {
			names = append(append(names, e.Name...), 0)
		}
		for row := range e.Rows {
			records = append(records, record{e, row, name})
		}
	}
	slices.SortStableFunc(records, func(a, b record) int {
		return cmp.Or(cmp.Compare(uint32(a.Row+a.row), uint32(b.Row+b.row)), a.name-b.name)
	})
	out := AppendWords(nil, len(records), headerSize)
	for _, r := range records {
		out = AppendWords(out, 0, headerSize+recordSize*len(records)+r.name, r.Index+r.row, int(r.Semantic.partKind),
			partComponent(r.Component), r.Row+r.row, s.masks(r.Element, isOutput), s.minimumPrecision(r.Component))
	}
	if out = append(out, names...); s.Validator.Before(7) {
		return out
	}
	return padToWord(out)
}

// Mask has a bit for each column of its registers that e takes.
func (e *Element) Mask() uint8 { return (1<<e.Columns - 1) << max(e.Column, 0) }

// masks has the columns of e, and above them those that an input reads or an output never writes.
func (s *Shader) masks(e *Element, isOutput bool) int {
	usage := e.Used << max(e.Column, 0)
	switch old := s.Validator.Before(5); {
	case old && isOutput:
		usage = ^e.Mask()
	case old:
		usage = 0
	case isOutput:
		usage ^= 15
	}
	return int(e.Mask()) | int(usage)<<8
}

func (s *Shader) minimumPrecision(c Component) int {
	if s.Native16 {
		return 0
	}
	return [...]int{F16: 1, I16: 4, U16: 5, F32: 0}[c]
}
