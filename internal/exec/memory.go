package exec

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/exec/layout"
)

// A pointer is a region's number and a biased offset, as job.AddressBits says.
// A handle is a pointer to the start of its view of a buffer. Whatever lies
// outside a region reads as zero and ignores writes, so no access reaches a neighbour.

type regionKind uint8

const (
	// absent is null, or a resource that the job lacks: an access is an error.
	absent regionKind = iota
	// plain bytes are the same for all threads.
	plain
	// private bytes start at base in each thread's own memory.
	private
	// shaped bytes are found through a layout.Shape.
	shaped
	// texels are the elements of a typed buffer, texelSpan apart.
	texels
)

// texelSpan has room for four lanes of 64 bits.
const texelSpan = 32

type region struct {
	view
	data []byte
	// isLocal marks the memory that a group shares.
	isLocal bool
	// size is that of a private region.
	size int
	// narrow is the region's address where pointers have 32 bits; 0 until one is needed.
	narrow uint32
	// problem says why an absent region cannot be used.
	problem string
	// unbound is set where another run might bind an absent resource.
	unbound *declaration
}

// view is a way to look at a buffer.
type view struct {
	kind   regionKind
	buffer *buffer
	base   int
	// stride is the distance between the elements that an index picks.
	stride int
	// lane is the size of a texel's lanes as the shader declares them, or 0 where each access moves one.
	lane  int
	shape *layout.Shape
	// inWords says that the size counts as a whole number of words, as that of a WebGPU binding is.
	inWords bool
}

type memory struct {
	regions []region
	views   map[view]uint64
	// hasScratch says that the addresses from scratchStart are in use.
	hasScratch bool
	// void has no bytes. Indices that are out of range lead to it.
	void uint64
	// narrowed lists regions by rising narrow address, and strays the other pointers that were narrowed.
	narrowed   []uint64
	strays     []uint64
	strayIndex map[uint64]uint64
	nextNarrow uint64
}

func regionOf(pointer uint64) uint64 { return pointer >> job.AddressBits }
func offsetOf(pointer uint64) int {
	return int(pointer&(1<<job.AddressBits-1)) - job.AddressBias
}

func (m *machine) addRegion(r region) uint64 {
	m.meter.Expand(1)
	if len(m.regions) == 1<<(64-job.AddressBits)-1 {
		diag.Raisef(diag.LimitReached, "the shader has too many variables to run")
	}
	m.regions = append(m.regions, r)
	return uint64(len(m.regions)-1)<<job.AddressBits | job.AddressBias
}

func (m *machine) region(pointer uint64) *region {
	if id := regionOf(pointer); id < uint64(len(m.regions)) {
		return &m.regions[id]
	}
	return &m.regions[0]
}

// open returns the handle of a view.
func (m *machine) open(v view) uint64 {
	if v.buffer == nil {
		return m.void
	}
	if v.kind == shaped && v.shape.Same {
		v.kind, v.shape = plain, nil
	}
	handle, ok := m.views[v]
	if !ok {
		handle = m.addRegion(region{view: v, data: v.buffer.data[min(v.base, len(v.buffer.data)):]})
		m.views[v] = handle
		if v.kind == texels && v.buffer.Channels == 0 && v.buffer.Sampler == nil {
			m.warn(fmt.Sprintf(`the job gives no "channels" for the typed buffer %.80q, so each element is taken to have one`, v.buffer.Name))
		}
	}
	return handle
}

func (m *machine) warn(message string) {
	if !slices.Contains(m.warnings, message) {
		m.warnings = append(m.warnings, message)
	}
}

// reserve counts bytes against the limit.
func (m *machine) reserve(size int) {
	if m.reserved += size; size < 0 || m.reserved > m.meter.MemoryBytes {
		diag.Raisef(diag.LimitReached, "the shader needs too much memory; the limit (memoryBytes) is %d", m.meter.MemoryBytes)
	}
}

func (m *machine) allocate(size int) (pointer uint64, data []byte) {
	m.reserve(size)
	data = make([]byte, size)
	return m.addRegion(region{view: view{kind: plain}, data: data}), data
}

// allocatePrivate returns a pointer that means each thread's own bytes.
func (m *machine) allocatePrivate(size int) uint64 {
	m.reserve(size)
	base := len(m.first.private)
	m.first.private = append(m.first.private, make([]byte, size)...)
	return m.addRegion(region{view: view{kind: private, base: base}, size: size})
}

// element returns the address of a byte within an element of a buffer.
func (m *machine) element(handle, index, offset uint64) uint64 {
	r := m.region(handle)
	if r.kind == absent {
		return handle
	}
	// The accesses check the exact bounds. This keeps a wild index from reaching another region.
	start := index * uint64(r.stride)
	if index > uint64(len(r.data)) || start >= maxViewOffset {
		return m.void
	}
	return handle + start + offset
}

const maxViewOffset = 1 << (job.AddressBits - 2)

// bytes returns the memory behind a pointer, or nil if it is out of range or not contiguous.
func (m *machine) bytes(t *thread, pointer uint64, size int) []byte {
	r, offset := m.region(pointer), offsetOf(pointer)
	data := r.data
	switch r.kind {
	case plain:
	case private:
		data = t.private[r.base : r.base+r.size]
	case shaped:
		// Ends that lie the right distance apart may still have moved fields between them.
		if size > 8 {
			return nil
		}
		last := r.shape.Place(offset + size - 1)
		if offset = r.shape.Place(offset); last != offset+size-1 {
			return nil
		}
	case texels:
		return nil
	default:
		if m.hasScratch && pointer-scratchStart < scratchSize {
			return m.scratch(t, int(pointer-scratchStart), size)
		}
		m.failAccess(t, r, pointer)
	}
	if offset < 0 || size > len(data)-offset {
		return nil
	}
	return data[offset : offset+size]
}

// IGC turns private variables into 32-bit addresses from a base, and does not say how many bytes they take.
const (
	scratchStart = 1 << 29
	scratchSize  = 1 << 24
)

func (m *machine) scratch(t *thread, offset, size int) []byte {
	if missing := offset + size - len(t.scratch); missing > 0 {
		m.reserve(max(0, offset+size-cap(t.scratch)))
		m.chargeBytes(uint64(missing))
		t.scratch = append(t.scratch, make([]byte, missing)...)
	}
	return t.scratch[offset:][:size]
}

func (m *machine) failAccess(t *thread, r *region, pointer uint64) {
	if m.unbound = r.unbound; r.problem != "" {
		m.failf(t, "%s", r.problem)
	}
	m.failf(t, "this accesses memory at %#x, which is not the address of any buffer or variable", pointer)
}

func (m *machine) load(t *thread, pointer uint64, size int) uint64 {
	data := m.bytes(t, pointer, size)
	if len(data) == 4 {
		return uint64(binary.LittleEndian.Uint32(data))
	}
	if data != nil {
		return job.Word(data)
	}
	var bits uint64
	if r := m.region(pointer); r.kind == texels {
		bits = r.loadLanes(offsetOf(pointer), size)
	} else if size > 1 {
		// What a pass may split must read the same either way, so each byte is judged alone.
		for i := range uint64(size) {
			bits |= m.load(t, pointer+i, 1) << (8 * i)
		}
	}
	return bits
}

func (m *machine) store(t *thread, pointer uint64, size int, bits uint64) {
	if data := m.bytes(t, pointer, size); len(data) == 4 {
		binary.LittleEndian.PutUint32(data, uint32(bits))
	} else if data != nil {
		job.PutWord(data, bits)
	} else if r := m.region(pointer); r.kind == texels {
		r.storeLanes(offsetOf(pointer), size, bits)
	} else if size > 1 {
		for i := range uint64(size) {
			m.store(t, pointer+i, 1, bits>>(8*i))
		}
	}
}

// move is memmove.
func (m *machine) move(t *thread, to, from, size uint64) {
	if size == 0 {
		return
	}
	n := m.chargeBytes(size)
	if target, source := m.bytes(t, to, n), m.bytes(t, from, n); target != nil && source != nil {
		copy(target, source)
		return
	}
	m.meter.Step(n)
	for i := range size {
		if to > from {
			i = size - 1 - i
		}
		m.store(t, to+i, 1, m.load(t, from+i, 1))
	}
}

// fill is memset.
func (m *machine) fill(t *thread, to, value, size uint64) {
	m.meter.Step(m.chargeBytes(size))
	for i := range size {
		m.store(t, to+i, 1, value)
	}
}

// chargeBytes counts the steps that touching so many bytes is worth.
func (m *machine) chargeBytes(size uint64) int {
	n := int(min(size, maxViewOffset))
	m.meter.Step(n / 32)
	return n
}
