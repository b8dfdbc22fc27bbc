package main

// Go can suspend a function at any call, and later enter it again just after that call.
// So it gives every function this shape, and makes even a plain jump go by the table:
//
//	block $unwind
//	  loop $dispatch
//	    block $2  block $1  block $0
//	      local.get $pc  br_table $0 $0 $1 $2
//	    end $0   ...   i32.const 3  local.set $pc  br $dispatch      ;; a jump
//	    end $1   ...   call $f  br_if $unwind                        ;; a call
//	    end $2   ...
//	  end  unreachable
//	end  i32.const 1
//
// An engine must then assume that any jump may lead anywhere, and keeps every variable alive.
// Here the stretches are sorted into real loops, and jumps become branches. Only what enters
// a loop in its middle, as a resumed call does, still goes by a table at the loop's head.

import (
	"maps"
	"slices"
)

// region is a stretch of code between two ends of blocks, or else a loop of regions.
type region struct {
	code  []instruction
	succs []*region
	// pc is one that the table maps to this stretch.
	pc int
	// visit numbers the stretches as sort meets them.
	visit int

	// parts are those of a loop, or of the whole function. The first is the head.
	parts  []*region
	parent *region
	// entries gives the part for each pc at which control may come in from outside.
	entries map[int]*region
	// start labels the block that ends before this region, and again labels a loop.
	start, again int
}

func (r *region) head() *region {
	if r.parts == nil {
		return r
	}
	return r.parts[0].head()
}

// partHolding returns the part of r in which a stretch lies, or nil.
func (r *region) partHolding(stretch *region) *region {
	for stretch != nil && stretch.parent != r {
		stretch = stretch.parent
	}
	return stretch
}

// admit lets control that comes to r with a pc find its way to a stretch inside.
func (r *region) admit(pc int, stretch *region) {
	for r.parts != nil {
		r.entries[pc] = r.partHolding(stretch)
		r = r.entries[pc]
	}
}

type flow struct {
	*function
	byPC []*region
	// path holds the stretches that sort has met and not yet placed.
	path   []*region
	visits int
}

// branchDirectly takes the pcs with which the function may be called, in order.
func (f *function) branchDirectly(resumed []int) {
	if f.table == nil {
		return
	}
	w := &flow{function: f}
	before, after := w.split()
	whole := &region{entries: map[int]*region{}}
	for _, pc := range resumed {
		if pc < len(w.byPC) && w.byPC[pc].visit == 0 {
			// What only a resumption reaches is placed ahead of what it may jump to.
			w.sort(w.byPC[pc], whole)
		}
	}
	slices.Reverse(whole.parts)
	for _, pc := range resumed {
		if pc < len(w.byPC) {
			whole.admit(pc, w.byPC[pc])
		}
	}
	w.admitJumps(whole)
	f.code = slices.Concat(before, w.emitParts(nil, whole), []instruction{{op: opUnreachable}}, after)
}

// resumedAt returns the pcs with which the function may be called, in order.
func (f *function) resumedAt() []int {
	// A goroutine that ends returns to pc 1 of goexit, which no call put there.
	wanted := map[int]bool{0: true, 1: true}
	call := 0
	for at, i := range f.code {
		switch {
		case matches(f.code[at:], callStart):
			call = at
		case i.is(opBrIf, f.unwind):
			pc := f.code[call+returnAddressAt].n & pcMask
			wanted[pc] = true
			// After a recover, the runtime enters just before this call.
			if callee := f.code[at-len(callEnd)]; callee.op == opCall && f.callees[callee.n] == "runtime.deferreturn" {
				wanted[pc-1] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(wanted))
}

// split cuts the code into stretches, each of which ends with a jump or leaves. It returns what surrounds them.
func (w *flow) split() (before, after []instruction) {
	table := slices.IndexFunc(w.code, func(i instruction) bool { return i.op == opBrTable })
	first := table - 1
	var stretches []*region
	byLabel := map[int]*region{}
	for ; first > 0 && w.code[first-1].op == opBlock && w.code[first-1].n != w.unwind; first-- {
		stretches = append(stretches, &region{start: w.code[first-1].n, pc: -1})
		byLabel[w.code[first-1].n] = stretches[len(stretches)-1]
	}
	for pc, label := range w.table {
		w.byPC = append(w.byPC, byLabel[label])
		byLabel[label].pc = pc
	}
	after = w.code[table+1:]
	for n, s := range stretches {
		length := lengthToEnd(after[1:])
		s.code, after = reachable(after[1:1+length]), after[1+length:]
		length = len(s.code)
		switch {
		case length > 0 && s.code[length-1].leaves():
		case n+1 == len(stretches):
			s.code = append(s.code, instruction{op: opUnreachable})
		default:
			next := stretches[n+1]
			if next.pc < 0 {
				next.pc, w.byPC = len(w.byPC), append(w.byPC, next)
			}
			s.code = append(s.code, instruction{op: opI32Const, n: next.pc}, instruction{op: opLocalSet, n: pcLocal}, instruction{op: opBr, n: w.dispatch})
		}
	}
	for _, s := range stretches {
		for at, i := range s.code {
			if i.is(opBr, w.dispatch) {
				s.succs = append(s.succs, w.byPC[jumpTarget(s.code[:at])])
			}
		}
	}
	return w.code[:first], after
}

// lengthToEnd counts the instructions before the end of the block that code stands in.
func lengthToEnd(code []instruction) int {
	depth := 0
	return slices.IndexFunc(code, func(i instruction) bool {
		if i.opens() {
			depth++
		} else if i.op == opEnd {
			depth--
		}
		return depth < 0
	})
}

// jumpTarget returns the pc that is set at the end of code.
func jumpTarget(code []instruction) int {
	set := code[len(code)-2:]
	if set[0].op != opI32Const || !set[1].is(opLocalSet, pcLocal) {
		panic("a jump does not set its pc")
	}
	return set[0].n
}

// sort appends what s reaches to the parts of into, last first, so that only a jump to a loop's head goes back.
// This is Bourdoncle's weak topological order. It returns the earliest visit on the path that s leads to.
func (w *flow) sort(s, into *region) (earliest int) {
	const placed = 1 << 62
	w.visits++
	s.visit, w.path, earliest = w.visits, append(w.path, s), placed
	for _, next := range s.succs {
		if next.visit == 0 {
			earliest = min(earliest, w.sort(next, into))
		} else {
			earliest = min(earliest, next.visit)
		}
	}
	if earliest < s.visit {
		return earliest
	}
	at := slices.Index(w.path, s)
	for _, member := range w.path[at+1:] {
		member.visit = 0
	}
	isLoop := earliest == s.visit
	s.visit, w.path = placed, w.path[:at]
	if isLoop {
		loop := &region{entries: map[int]*region{}, start: w.newLabel(), again: w.newLabel()}
		for _, next := range s.succs {
			if next.visit == 0 {
				w.sort(next, loop)
			}
		}
		s.parent, loop.parts = loop, append(loop.parts, s)
		slices.Reverse(loop.parts)
		s = loop
	}
	s.parent, into.parts = into, append(into.parts, s)
	return placed
}

// destination returns the region to whose start a jump goes: a loop around it that target heads, or a later part of one.
func destination(from, target *region) (to *region, isBack bool) {
	for around := from.parent; ; around = around.parent {
		if to = around.partHolding(target); to == target && around.again != 0 && around.parts[0] == target {
			return around, true
		} else if to != nil {
			return to, false
		}
	}
}

func (w *flow) admitJumps(r *region) {
	for _, part := range r.parts {
		w.admitJumps(part)
	}
	for _, target := range r.succs {
		if to, _ := destination(r, target); to.head() != target {
			to.admit(target.pc, target)
		}
	}
}

func (w *flow) emitParts(out []instruction, r *region) []instruction {
	for _, part := range slices.Backward(r.parts) {
		out = append(out, instruction{op: opBlock, n: part.start, raw: noResult})
	}
	out = append(out, r.dispatchCode()...)
	for _, part := range r.parts {
		out = append(out, instruction{op: opEnd, n: part.start})
		if part.parts == nil {
			out = w.emitStretch(out, part)
			continue
		}
		out = w.emitParts(append(out, instruction{op: opLoop, n: part.again, raw: noResult}), part)
		out = append(out, instruction{op: opEnd, n: part.again})
	}
	return out
}

func (w *flow) emitStretch(out []instruction, s *region) []instruction {
	for _, i := range s.code {
		if !i.is(opBr, w.dispatch) {
			out = append(out, i)
			continue
		}
		target := w.byPC[jumpTarget(out)]
		to, isBack := destination(s, target)
		switch pc := &out[len(out)-2].n; {
		case len(to.entries) == 0:
			out = out[:len(out)-2]
		case to.head() == target:
			*pc = 0
		default:
			*pc = target.pc
		}
		if i.n = to.start; isBack {
			i.n = to.again
		}
		out = append(out, i)
	}
	return out
}

// dispatchCode sends control on to the part that its pc asks for. The head's pc is 0 within a loop.
func (r *region) dispatchCode() []instruction {
	usual := r.parts[0]
	if r.parent == nil {
		usual = r.entries[0]
	}
	pcs := slices.DeleteFunc(slices.Sorted(maps.Keys(r.entries)), func(pc int) bool { return r.entries[pc] == usual })
	if len(pcs) == 0 {
		return []instruction{{op: opBr, n: usual.start}}
	}
	pcs = slices.DeleteFunc(slices.Sorted(maps.Keys(r.entries)), func(pc int) bool { return pc == 0 })
	pc := instruction{op: opLocalGet, n: pcLocal}
	code := []instruction{pc, {op: opI32Eqz}, {op: opBrIf, n: usual.start}, pc}
	base := 0
	if r.parent != nil {
		base = pcs[0]
		code = append(code, instruction{op: opI32Const, n: base}, instruction{op: opI32Sub})
	}
	var table []int
	for _, pc := range pcs {
		// The entries between may be anything, and runs compress best.
		table = append(table, slices.Repeat([]int{r.entries[pc].start}, pc-base+1-len(table))...)
	}
	if len(slices.Compact(slices.Clone(table))) == 1 {
		return append(code[:3], instruction{op: opBr, n: table[0]})
	}
	return append(code, instruction{op: opBrTable, table: table})
}

// reachable returns a copy of a stretch, less what stands behind an instruction that always leaves it.
func reachable(code []instruction) []instruction {
	depth := 0
	for at, i := range code {
		switch {
		case i.opens():
			depth++
		case i.op == opEnd:
			depth--
		case depth == 0 && i.leaves():
			return slices.Clone(code[:at+1])
		}
	}
	return slices.Clone(code)
}
