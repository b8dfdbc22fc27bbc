package exec

import "slices"

// Where pointers have 32 bits, regions get addresses from firstNarrow up as they
// need them, and any other pointer a number from firstStray up.
const (
	firstNarrow = 1 << 28
	firstStray  = 3 << 30
	narrowGap   = 256
)

// narrowPointer gives the 32-bit form of a pointer.
func (m *machine) narrowPointer(pointer uint64) uint64 {
	if id := regionOf(pointer); id == 0 || id >= uint64(len(m.regions)) {
		return uint64(uint32(pointer))
	}
	r, offset := m.region(pointer), offsetOf(pointer)
	size := len(r.data) + r.size
	if r.narrow == 0 && m.nextNarrow+uint64(size)+2*narrowGap < firstStray {
		r.narrow, m.narrowed = uint32(m.nextNarrow), append(m.narrowed, pointer-uint64(offset))
		m.nextNarrow += uint64(size)/narrowGap*narrowGap + 2*narrowGap
	}
	if r.narrow != 0 && offset >= 0 && offset <= size {
		return uint64(r.narrow) + uint64(offset)
	}
	if m.strayIndex[pointer] == 0 {
		m.meter.Expand(1)
		m.strayIndex[pointer], m.strays = firstStray+uint64(len(m.strays)), append(m.strays, pointer)
	}
	return m.strayIndex[pointer]
}

// widenPointer undoes narrowPointer.
func (m *machine) widenPointer(address uint64) uint64 {
	if address >= firstStray && address-firstStray < uint64(len(m.strays)) {
		return m.strays[address-firstStray]
	}
	if address < firstNarrow || address >= m.nextNarrow {
		return address
	}
	next, _ := slices.BinarySearchFunc(m.narrowed, address+1, func(start, address uint64) int {
		return int(m.region(start).narrow) - int(address)
	})
	start := m.narrowed[next-1]
	return start + address - uint64(m.region(start).narrow)
}
