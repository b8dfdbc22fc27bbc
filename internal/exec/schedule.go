package exec

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// Threads run one at a time, in order, each until it needs others. So atomics
// and counters happen in an order that no pass can change. When all threads of
// a wave wait, those at the earliest place in the program go on together.

// The first registers of each thread hold its identity.
const (
	zero reg = iota
	// localID and groupID are followed by their y and z.
	localID
	_
	_
	groupID
	_
	_
	flatID
	laneID
	waveID
	numFixedRegs
)

type thread struct {
	regs             []uint64
	private, scratch []byte
	pc               int32
	// calls holds the return addresses.
	calls []int32
	// waiting is nil once the thread has ended.
	waiting *meeting
}

func (t *thread) lane() int { return int(t.regs[laneID]) }

// meeting is a point at which a thread waits for the others of its wave or group.
type meeting struct {
	place
	wholeGroup bool
	// exchange, which may be nil, works on the threads that met, in the order of their lanes.
	exchange func(threads []*thread)
}

// maxGroupSize is far above what any device allows.
const maxGroupSize = 1 << 16

func (m *machine) groupThreads() int { return int(m.groupSize[0] * m.groupSize[1] * m.groupSize[2]) }

func (m *machine) dispatch() {
	groups := m.job.Groups
	if slices.Contains(groups[:], 0) {
		return
	}
	for z := range groups[2] {
		for y := range groups[1] {
			for x := range groups[0] {
				m.runGroup([3]uint32{x, y, z})
			}
		}
	}
}

func (m *machine) runGroup(group [3]uint32) {
	for _, block := range m.shared {
		m.chargeBytes(uint64(len(block.data)))
		copy(block.data, block.initial)
	}
	// waiting holds the threads at a barrier, wave after wave.
	var waiting, wave []*thread
	for first := 0; first < m.groupThreads(); first += m.waveSize {
		wave = wave[:0]
		for index := first; index < min(first+m.waveSize, m.groupThreads()); index++ {
			wave = m.advance(wave, m.start(group, index))
		}
		waiting = append(waiting, m.settle(wave)...)
	}
	for len(waiting) > 0 {
		m.passBarrier(waiting)
		rest := waiting
		for waiting = waiting[:0]; len(rest) > 0; {
			wave = wave[:0]
			for id := rest[0].regs[waveID]; len(rest) > 0 && rest[0].regs[waveID] == id; rest = rest[1:] {
				wave = m.advance(wave, rest[0])
			}
			waiting = append(waiting, m.settle(wave)...)
		}
	}
}

func (m *machine) passBarrier(threads []*thread) {
	barrier := threads[0].waiting
	for _, t := range threads {
		if t.waiting != barrier && (barrier.exchange != nil || t.waiting.exchange != nil) {
			m.failf(t, "not all threads of the group reach this call together")
		}
	}
	if barrier.exchange != nil {
		barrier.exchange(threads)
	}
}

// advance runs a thread, and appends it to waiting unless it ends.
func (m *machine) advance(waiting []*thread, t *thread) []*thread {
	for stopped := false; !stopped; {
		stopped = m.run(t)
	}
	if t.waiting == nil {
		m.idle = append(m.idle, t)
		return waiting
	}
	return append(waiting, t)
}

// settle runs a wave until all its threads have ended or reached a barrier, and returns the latter.
func (m *machine) settle(wave []*thread) []*thread {
	for {
		earliest := m.earliest(wave)
		if len(earliest) == 0 {
			return wave
		}
		if exchange := earliest[0].waiting.exchange; exchange != nil {
			exchange(earliest)
		}
		rest := wave
		wave = wave[:0]
		for _, t := range rest {
			if len(earliest) > 0 && t == earliest[0] {
				wave, earliest = m.advance(wave, t), earliest[1:]
			} else {
				wave = append(wave, t)
			}
		}
	}
}

// earliest returns the threads of a wave that go on next. It reuses its result.
func (m *machine) earliest(wave []*thread) []*thread {
	m.meter.Step(4 * len(wave))
	found := m.active[:0]
	for _, t := range wave {
		if t.waiting.wholeGroup {
			continue
		}
		order := -1
		if len(found) > 0 {
			order = m.compareProgress(t, found[0])
		}
		if order < 0 {
			found = found[:0]
		}
		if order <= 0 {
			found = append(found, t)
		}
	}
	m.active = found
	return found
}

// compareProgress orders two threads by their calls, outermost first, and then by where they wait.
func (m *machine) compareProgress(a, b *thread) int {
	depth := 0
	for depth < len(a.calls) && depth < len(b.calls) && a.calls[depth] == b.calls[depth] {
		depth++
	}
	at := func(t *thread) place {
		if depth < len(t.calls) {
			return m.places[m.code[t.calls[depth]-1].c]
		}
		return t.waiting.place
	}
	return slices.Compare(at(a), at(b))
}

func (m *machine) start(group [3]uint32, index int) *thread {
	var t *thread
	if last := len(m.idle) - 1; last >= 0 {
		t, m.idle = m.idle[last], m.idle[:last]
	} else {
		m.reserve(8*len(m.first.regs) + len(m.first.private))
		t = &thread{regs: slices.Clone(m.first.regs), private: make([]byte, len(m.first.private))}
	}
	const startSteps = 16
	m.meter.Step(startSteps + len(t.private)/32)
	copy(t.private, m.first.private)
	width, height := int(m.groupSize[0]), int(m.groupSize[1])
	x, y, z := index%width, index/width%height, index/(width*height)
	if m.squareQuads {
		quad := index % (width * height) / 4
		x, y = quad%(width/2)*2+index&1, quad/(width/2)*2+index>>1&1
	}
	for i, id := range [...]int{x, y, z} {
		t.regs[int(localID)+i], t.regs[int(groupID)+i] = uint64(id), uint64(group[i])
	}
	t.regs[flatID] = uint64((z*height+y)*width + x)
	t.regs[laneID], t.regs[waveID] = uint64(index%m.waveSize), uint64(index/m.waveSize)
	t.pc, t.scratch = m.first.pc, t.scratch[:0]
	return t
}

func (m *machine) setGroupSize(entry *ir.Function, size [3]uint32) {
	if slices.Contains(size[:], 0) {
		ir.Failf(&entry.Value, `@%s does not state its group size; give "localSize" in the job`, entry.Name)
	}
	if slices.Max(size[:]) > maxGroupSize || int(size[0])*int(size[1])*int(size[2]) > maxGroupSize {
		diag.Raisef(diag.LimitReached, "a group cannot have more than %d threads", maxGroupSize)
	}
	m.groupSize = size
}
