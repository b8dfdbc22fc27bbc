package exec

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/ir"
)

// decoder turns a module into ops on scalars. A vector or aggregate is a list of
// registers, so picking from one and shuffling it cost nothing at run time.
type decoder struct {
	*machine
	*body
	functions map[*ir.Function]*function
	// literals finds the register of a constant, and fixed marks those registers.
	literals map[uint64]reg
	fixed    []bool
	// addresses holds the pointer to each global that has been met.
	addresses map[*ir.Global]uint64
	// localMemory is the one block that IGC makes for a kernel, or 0.
	localMemory uint64
	// at is the instruction being decoded.
	at *ir.Value
	// counted is how much of the code is already charged to some op that changes the flow.
	counted int
	depth   int
}

// function is the decoded form of a definition.
type function struct {
	start  int32
	params [][]reg
	result []reg
	// meets says that it, or what it calls, waits for other lanes.
	meets, finished bool
}

// body is the state of decoding one function.
type body struct {
	*function
	graph  *cfg.Graph
	values [][]reg
	block  int32
	// jumps lists the ops whose b is still a block, and edges those that will go through one.
	jumps, backEdges []int32
	nesting          *loops
	// meetingLoops marks the headers of loops within which lanes meet.
	meetingLoops []bool
}

func (d *decoder) failf(format string, args ...any) { ir.Failf(d.at, format, args...) }

func (d *decoder) newReg() reg {
	d.meter.Expand(1)
	d.first.regs, d.fixed = append(d.first.regs, 0), append(d.fixed, false)
	return reg(len(d.fixed) - 1)
}

// scalars counts the registers of a type, and charges for a list of them.
func (d *decoder) scalars(t *ir.Type) int {
	n := d.layout.Of(t).Scalars
	d.meter.Expand(n / 4)
	return n
}

func (d *decoder) newRegs(t *ir.Type) []reg {
	return each(d.scalars(t), func(int) reg { return d.newReg() })
}

func each(n int, f func(i int) reg) []reg {
	regs := make([]reg, n)
	for i := range regs {
		regs[i] = f(i)
	}
	return regs
}

func (d *decoder) literal(bits uint64) reg {
	r, ok := d.literals[bits]
	if !ok {
		r = d.newReg()
		d.first.regs[r], d.fixed[r], d.literals[bits] = bits, true, r
	}
	return r
}

// known returns the value of a register that holds a constant.
func (d *decoder) known(r reg) (bits uint64, ok bool) { return d.first.regs[r], d.fixed[r] }

// put appends an op, and returns its address.
func (d *decoder) put(o op) int32 {
	d.meter.Expand(1)
	if o.code >= opJump {
		o.imm, d.counted = uint64(len(d.code)+1-d.counted), len(d.code)+1
	}
	d.code, d.sources = append(d.code, o), append(d.sources, d.at)
	return int32(len(d.code) - 1)
}

// emit appends an op that writes a new register.
func (d *decoder) emit(o op) reg {
	o.dst = d.newReg()
	d.put(o)
	return o.dst
}

// slowSteps is what a call through a Go function is worth, next to a plain op.
const slowSteps = 4

// apply computes a pure function of up to three registers.
func (d *decoder) apply(f arith.Func, args ...reg) reg {
	var in [3]reg
	copy(in[:], args)
	if d.fixed[in[0]] && d.fixed[in[1]] && d.fixed[in[2]] {
		return d.literal(f(d.first.regs[in[0]], d.first.regs[in[1]], d.first.regs[in[2]]))
	}
	d.funcs, d.counted = append(d.funcs, f), d.counted-slowSteps
	return d.emit(op{code: opApply, a: in[0], b: in[1], c: in[2], imm: uint64(len(d.funcs) - 1)})
}

// native runs Go code on the thread.
func (d *decoder) native(work func(t *thread)) {
	d.natives, d.counted = append(d.natives, work), d.counted-slowSteps
	d.put(op{code: opNative, imm: uint64(len(d.natives) - 1)})
}

// compute runs Go code on the thread for a result.
func (d *decoder) compute(work func(t *thread) uint64) reg {
	result := d.newReg()
	d.native(func(t *thread) { t.regs[result] = work(t) })
	return result
}

func (d *decoder) loops() *loops {
	if d.nesting == nil {
		d.nesting, d.meetingLoops = findLoops(d, d.graph), make([]bool, len(d.graph.Order))
	}
	return d.nesting
}

// meetingPlace returns the place of the next op, and notes that lanes meet there.
func (d *decoder) meetingPlace() place {
	here := d.loops().at(d.at, d.block, int32(len(d.code)))
	d.meter.Expand(len(here) / 4)
	for _, header := range here[:len(here)-2] {
		d.meetingLoops[header] = true
	}
	d.meets = true
	return here
}

func (d *decoder) wait(at *meeting) {
	d.meetings = append(d.meetings, at)
	d.put(op{code: opWait, b: int32(len(d.meetings) - 1)})
}

// meetWave has the active lanes of a wave exchange values.
func (d *decoder) meetWave(exchange func(lanes []*thread)) {
	d.wait(&meeting{place: d.meetingPlace(), exchange: exchange})
}

// meetGroup is a barrier.
func (d *decoder) meetGroup(exchange func(threads []*thread)) {
	d.wait(&meeting{wholeGroup: true, exchange: exchange})
}

// callee returns the function that a call reaches, through casts and aliases, or nil.
func callee(call *ir.Value) *ir.Function {
	const longestChain = 16
	target := call.Callee()
	for range longestChain {
		if g := target.AsGlobal(); target.Op == ir.OpBitCast || g != nil && g.Alias {
			target = target.Operand(0)
		}
	}
	return target.AsFunction()
}

// decode decodes a function after all that it calls.
func (d *decoder) decode(f *ir.Function) *function {
	fn := d.functions[f]
	if fn != nil {
		if !fn.finished {
			d.failf("@%s calls itself, which no shader may", f.Name)
		}
		return fn
	}
	fn = new(function)
	d.functions[f] = fn
	graph := cfg.New(f)
	d.depth++
	d.meter.CheckNesting(d.depth, f.Pos)
	for _, b := range graph.Order {
		for v := range b.Instructions() {
			if v.Op == ir.OpCall && callee(v) != nil && !callee(v).IsDeclaration() {
				d.at = v
				d.decode(callee(v))
			}
		}
	}
	d.depth--
	d.body, d.at = &body{function: fn, graph: graph, values: make([][]reg, f.NumValues())}, &f.Value
	d.decodeBody(f)
	fn.finished = true
	return fn
}

func (d *decoder) decodeBody(f *ir.Function) {
	d.function.start, d.result = int32(len(d.code)), d.newRegs(f.Result())
	for i, param := range f.Params {
		d.params = append(d.params, d.newRegs(param.Type))
		d.values[param.ID] = d.params[i]
		if byValue := f.Attrs.Param(i).Find("byval"); byValue != nil && byValue.Type != nil && param.Type.IsPointer() {
			size := d.layout.Of(byValue.Type).Size
			own := d.literal(d.allocatePrivate(size))
			d.copyMemory(own, d.params[i][0], d.literal(uint64(size)))
			d.values[param.ID] = []reg{own}
		}
	}
	for _, b := range d.graph.Order {
		for phi := range b.Phis() {
			d.values[phi.ID] = d.newRegs(phi.Type)
		}
	}
	starts := make([]int32, len(d.graph.Order))
	for i, b := range d.graph.Order {
		d.block, starts[i] = int32(i), int32(len(d.code))
		for v := b.FirstNonPhi(); v != nil; v = v.Next() {
			d.at = v
			if v.Op.IsTerminator() {
				d.terminator(v)
			} else {
				d.values[v.ID] = d.operation(v)
			}
		}
	}
	d.link(starts)
}

// link gives jumps their addresses. In a loop where lanes meet, each waits for the rest before it goes round.
func (d *decoder) link(starts []int32) {
	for _, at := range d.backEdges {
		if header := d.code[at].b; d.nesting != nil && d.meetingLoops[header] {
			d.code[at].b = int32(len(starts))
			starts = append(starts, int32(len(d.code)))
			d.wait(&meeting{place: d.nesting.endOfIteration(header)})
			d.put(op{code: opJump, b: starts[header]})
		}
	}
	for _, at := range d.jumps {
		d.code[at].b = starts[d.code[at].b]
	}
	// A branch to a bare jump goes straight to its target.
	skip := func(target int32) int32 {
		if d.code[target].code == opJump {
			return d.code[target].b
		}
		return target
	}
	for i := int(d.function.start); i < len(d.code); i++ {
		if o := &d.code[i]; o.code == opBranch {
			o.b, o.c = skip(o.b), skip(o.c)
		}
	}
}

func (d *decoder) terminator(v *ir.Value) {
	switch {
	case v.Op == ir.OpRet:
		if v.NumOperands() > 0 {
			d.assign(d.result, d.value(v.Operand(0)))
		}
		d.put(op{code: opReturn})
	case v.Op == ir.OpUnreachable:
		m := d.machine
		d.native(func(t *thread) { m.failf(t, "a thread reached this, which the shader says cannot happen") })
	case v.Op == ir.OpSwitch:
		selector := v.Operand(0)
		for i := 1; i < v.NumSuccessors(); i++ {
			d.edgeIf(d.compare(ir.EQ, selector.Type, d.value(selector), d.value(v.Operand(2*i))), v.Successor(i))
		}
		d.edge(v.Successor(0))
	case v.NumSuccessors() == 2:
		d.edgeIf(d.value(v.Operand(0))[0], v.Successor(0))
		d.edge(v.Successor(1))
	default:
		d.edge(v.Successor(0))
	}
}

func (d *decoder) edgeIf(condition reg, to *ir.Block) {
	d.when(condition, func() { d.edge(to) })
}

// when runs the ops that emit appends only if condition holds.
func (d *decoder) when(condition reg, emit func()) {
	branch := d.put(op{code: opBranch, a: condition, b: int32(len(d.code) + 1)})
	emit()
	d.code[branch].c = int32(len(d.code))
}

// edge sets the phis of a block and jumps there.
func (d *decoder) edge(to *ir.Block) {
	var targets, sources []reg
	for phi := range to.Phis() {
		d.meter.Step(phi.NumOperands() / 8)
		targets, sources = append(targets, d.values[phi.ID]...), append(sources, d.value(phi.IncomingFor(d.at.Block))...)
	}
	// A block's phis have neighbouring registers. One that feeds a later one is saved first.
	for i, source := range sources {
		if source >= targets[0] && source < targets[i] {
			sources[i] = d.emit(op{code: opMove, a: source})
		}
	}
	d.assign(targets, sources)
	target := int32(d.graph.Index(to))
	jump := d.put(op{code: opJump, b: target})
	if d.jumps = append(d.jumps, jump); target <= d.block {
		d.backEdges = append(d.backEdges, jump)
	}
}

func (d *decoder) assign(targets, sources []reg) {
	for i, target := range targets {
		if target != sources[i] {
			d.put(op{code: opMove, dst: target, a: sources[i]})
		}
	}
}

// invoke calls a decoded function.
func (d *decoder) invoke(fn *function, args [][]reg) []reg {
	if !slices.EqualFunc(fn.params, args[:min(len(args), len(fn.params))], func(a, b []reg) bool { return len(a) == len(b) }) {
		d.failf("the arguments do not fit the function")
	}
	for i, param := range fn.params {
		d.assign(param, args[i])
	}
	site := op{code: opCall, b: fn.start}
	if fn.meets {
		d.places, site.c = append(d.places, d.meetingPlace()), int32(len(d.places))
	}
	d.put(site)
	return each(len(fn.result), func(i int) reg { return d.emit(op{code: opMove, a: fn.result[i]}) })
}
