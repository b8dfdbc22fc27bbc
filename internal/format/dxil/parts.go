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
	return binary.LittleEndian.AppendUint64(nil, s.Flags.featureBits())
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
		name := len(names)
		if at := slices.IndexFunc(records, func(r record) bool { return r.Name == e.Name }); at >= 0 {
			name = records[at].name
		} else {
			names = append(append(names, e.Name...), 0)
		}
		for row := range e.Rows {
			records = append(records, record{e, row, name})
		}
	}
	sortAsValidator(records, func(a, b record) int {
		return cmp.Or(cmp.Compare(uint32(a.Row+a.row), uint32(b.Row+b.row)), a.name-b.name)
	})
	out := AppendWords(nil, len(records), headerSize)
	for _, r := range records {
		out = AppendWords(out, 0, headerSize+recordSize*len(records)+r.name, r.Index+r.row, int(r.Semantic.partKind),
			partComponent(r.Component), r.Row+r.row, r.masks(isOutput), s.minimumPrecision(r.Component))
	}
	return padToWord(append(out, names...))
}

// sortAsValidator leaves equal records where std::sort of GNU's library does, because
// the validator sorts them so and compares bytes. Their order means nothing to the runtime.
func sortAsValidator[T any](list []T, compare func(a, b T) int) {
	partitionCoarsely(list, compare)
	slices.SortStableFunc(list, compare)
}

// partitionCoarsely is a quicksort on medians of three that leaves short runs unsorted.
func partitionCoarsely[T any](list []T, compare func(a, b T) int) {
	const shortRun = 16
	if len(list) <= shortRun {
		return
	}
	less := func(i, j int) bool { return compare(list[i], list[j]) < 0 }
	low, high, median := 1, len(list)/2, len(list)-1
	if !less(low, high) {
		low, high = high, low
	}
	if less(high, median) {
		median = high
	} else if !less(low, median) {
		median = low
	}
	list[0], list[median] = list[median], list[0]
	left, right := 1, len(list)-1
	for {
		switch {
		case less(left, 0):
			left++
		case less(0, right):
			right--
		case left < right:
			list[left], list[right] = list[right], list[left]
			left, right = left+1, right-1
		default:
			partitionCoarsely(list[:left], compare)
			partitionCoarsely(list[left:], compare)
			return
		}
	}
}

// Mask has a bit for each column of its registers that e takes.
func (e *Element) Mask() uint8 { return (1<<e.Columns - 1) << max(e.Column, 0) }

// masks has the columns of e, and above them those that an input reads or an output never writes.
func (e *Element) masks(isOutput bool) int {
	usage := e.Used << max(e.Column, 0)
	if isOutput {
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
