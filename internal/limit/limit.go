// Package limit bounds the work of one call from inside, so that a host need not interrupt it.
package limit

import (
	"cmp"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
)

// Limits are the bounds of one call. A zero field takes its default.
type Limits struct {
	// InputBytes bounds the size of a shader or job. The default is 64 MiB.
	InputBytes int `json:"inputBytes,omitempty" js:"inputBytes"`
	// Nesting bounds the depth of types, constants, metadata and calls. The default is 200.
	Nesting int `json:"nesting,omitempty" js:"nesting"`
	// Values bounds the instructions, constants and elements that a module may
	// expand to, through inlining or scalarizing. The default is 2 million.
	Values int `json:"values,omitempty" js:"values"`
	// Steps bounds the instructions that the executor runs, summed over threads.
	// The default is 500 million, a few seconds.
	Steps int `json:"steps,omitempty" js:"steps"`
	// MemoryBytes bounds the buffers and variables of a running shader. The default is 256 MiB.
	MemoryBytes int `json:"memoryBytes,omitempty" js:"memoryBytes"`
}

// pollInterval is how much work passes between two looks at cancellation.
const pollInterval = 1 << 14

// Meter counts the work of one call against its Limits.
type Meter struct {
	Limits
	cancelled        func() error
	steps, untilPoll int
	// granted values have been checked against the limit, and credit of them are yet to be made.
	granted int
	credit  uint
}

// NewMeter fills in the defaults. cancelled may be nil; it is polled as work is counted.
func NewMeter(limits Limits, cancelled func() error) *Meter {
	return &Meter{cancelled: cancelled, Limits: Limits{
		InputBytes:  cmp.Or(limits.InputBytes, 64<<20),
		Nesting:     cmp.Or(limits.Nesting, 200),
		Values:      cmp.Or(limits.Values, 2_000_000),
		Steps:       cmp.Or(limits.Steps, 500_000_000),
		MemoryBytes: cmp.Or(limits.MemoryBytes, 256<<20),
	}}
}

// CheckInput refuses an input of the given size if it is too large.
func (m *Meter) CheckInput(size int) {
	if size > m.InputBytes {
		diag.Raisef(diag.LimitReached, "the input has %d bytes; the limit (inputBytes) is %d", size, m.InputBytes)
	}
}

// CheckOutput refuses text that has grown too large, as it can when bitcode uses one long type or constant many times.
func (m *Meter) CheckOutput(size int) {
	if size/2 > max(m.InputBytes, 1<<20) {
		m.refuseOutput()
	}
}

func (m *Meter) refuseOutput() {
	diag.Raisef(diag.LimitReached, "the text would have more than twice the limit (inputBytes) of %d bytes", m.InputBytes)
}

// CheckNesting refuses a depth past the limit.
func (m *Meter) CheckNesting(depth int, pos diag.Pos) {
	if depth > m.Nesting {
		m.refuseNesting(pos)
	}
}

func (m *Meter) refuseNesting(pos diag.Pos) {
	panic(&diag.Error{Class: diag.LimitReached, Pos: pos, Message: "nested too deeply; the limit (nesting) is " + strconv.Itoa(m.Nesting)})
}

// Expand counts n more values. The IR calls it for each one it makes; call it
// yourself before a loop or allocation whose size the input chooses.
func (m *Meter) Expand(n int) {
	if uint(n) > m.credit {
		m.grant(n)
	}
	m.credit -= uint(n)
}

func (m *Meter) made() int { return m.granted - int(m.credit) }

// grant gives credit for n values, and for as many more as may come before the next poll.
func (m *Meter) grant(n int) {
	m.CheckRoom(n)
	if m.granted > 0 {
		m.Poll()
	}
	made := m.made()
	m.granted = made + n + min(pollInterval, m.Values-made-n)
	m.credit = uint(m.granted - made)
}

// CheckRoom refuses at once what would later be counted as n values, if they do not fit.
func (m *Meter) CheckRoom(n int) {
	if n < 0 || n > m.Values-m.made() {
		m.refuseValues()
	}
}

func (m *Meter) refuseValues() {
	diag.Raisef(diag.LimitReached, "the module expands too far; the limit (values) is %d", m.Values)
}

// searchStepsPerValue makes a search cost about as much time as the values that it counts as.
const searchStepsPerValue = 32

// Search counts n steps of a walk that the input can make long and repeat often,
// such as one along a chain of pointers. Short walks are free.
func (m *Meter) Search(n int) {
	if n >= searchStepsPerValue {
		m.Expand(n / searchStepsPerValue)
	}
}

// Step counts n executed instructions.
func (m *Meter) Step(n int) {
	if m.steps += n; m.steps > m.Steps {
		diag.Raisef(diag.LimitReached, "the shader did not finish; the limit (steps) is %d", m.Steps)
	}
	m.Tick(n)
}

// Tick counts work that has no limit of its own, so that it too can be cancelled.
func (m *Meter) Tick(n int) {
	if m.untilPoll -= n; m.untilPoll < 0 {
		m.Poll()
	}
}

// Poll stops the call if it was cancelled.
func (m *Meter) Poll() {
	m.untilPoll = pollInterval
	if m.cancelled == nil {
		return
	}
	if err := m.cancelled(); err != nil {
		diag.Raisef(diag.Cancelled, "%v", err)
	}
}

// maxNesting is what the stacks of all hosts can bear.
const maxNesting = 1000

// Validate refuses limits that make no sense.
func (l Limits) Validate() {
	if min(l.InputBytes, l.Nesting, l.Values, l.Steps, l.MemoryBytes) < 0 {
		diag.Raisef(diag.BadUsage, "a limit cannot be negative")
	}
	if l.Nesting > maxNesting {
		diag.Raisef(diag.BadUsage, "the nesting limit cannot be more than %d", maxNesting)
	}
}
