package text

import (
	"slices"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// WGSL allows a barrier only where it can prove that all threads of a group arrive. HLSL allows
// it wherever they do, and a memory barrier anywhere. Where WGSL's proof would fail, every
// thread walks through all control flow that has barriers, and a flag says whether it takes part:
//
//	if (n > data[0]) {             let taken = running && n > data[0];
//	    a(); Barrier(); b();  =>   if taken { a(); }
//	}                              workgroupBarrier();
//	                               if taken { b(); }

// divergence follows WGSL's uniformity analysis, and is never more hopeful than that.
type divergence struct {
	m *ir.Module
	// varies marks, by ID, the values that may differ among the threads of a group.
	varies []bool
	grew   bool
	// barrier says that one stands in divergent control flow.
	barrier bool
}

func hasDivergentBarrier(f *ir.Function, tree []*statement) bool {
	if !slices.ContainsFunc(tree, func(s *statement) bool { return s.hasBarrier }) {
		return false
	}
	d := divergence{m: f.Module, varies: make([]bool, f.NumValues()), grew: true}
	// Loops that some threads leave early are divergent from their start.
	divergentLoops := map[*statement]bool{}
	for d.grew && !d.barrier {
		d.grew = false
		d.m.Meter.Search(f.NumValues())
		d.walk(tree, false, divergentLoops)
	}
	return d.barrier
}

func (d *divergence) isVarying(v *ir.Value) bool { return v.IsInstruction() && d.varies[v.ID] }

func (d *divergence) mark(v *ir.Value, varies bool) {
	if varies && !d.varies[v.ID] {
		d.varies[v.ID], d.grew = true, true
	}
}

// walk returns a bit for each kind of jump that only some threads may have taken.
func (d *divergence) walk(list []*statement, divergent bool, loops map[*statement]bool) (parted uint8) {
	for _, s := range list {
		switch s.kind {
		case instructionKind:
			d.barrier = d.barrier || s.hasBarrier && divergent
			d.mark(s.value, divergent || startsVarying(s.value) || slices.ContainsFunc(s.value.AppendOperands(nil), d.isVarying))
		case copyKind:
			for _, c := range s.copies {
				d.mark(c.phi, divergent || d.isVarying(c.source))
			}
		case loopKind:
			inner := d.walk(s.arms[0].body, divergent || loops[s], loops)
			if inner != 0 && !loops[s] {
				loops[s], d.grew = true, true
			}
			if loops[s] {
				parted |= s.leaves
			}
		case ifKind, switchKind:
			for _, a := range s.arms {
				parted |= d.walk(a.body, divergent || d.isVarying(s.value), loops)
			}
		default:
			if divergent {
				parted |= s.leaves
			}
		}
		divergent = divergent || parted != 0
	}
	return parted
}

func startsVarying(v *ir.Value) bool {
	switch id := v.IntrinsicID(); {
	case v.Op == ir.OpLoad:
		return !isReadOnly(v.Pointer()) || v.Pointer().Type.AddrSpace == shader.InputSpace
	case id == intrinsic.GroupID || id == intrinsic.NumGroups || id == intrinsic.GroupSize:
		return false
	case id >= intrinsic.ThreadID && id <= intrinsic.WaveLaneCount:
		return true
	}
	return v.HasSideEffects() || v.IntrinsicID().Has(intrinsic.Texture|intrinsic.Convergent)
}

// predicator writes a tree with the flag. left and continued collect the threads that have taken those jumps in the innermost loop.
type predicator struct {
	*writer
	running, left, continued string
}

func (w *writer) writePredicated(tree []*statement) {
	p := predicator{writer: w, running: w.identifier("running")}
	w.put("var " + p.running + " = true;")
	p.list(tree)
}

func (p predicator) list(list []*statement) {
	for len(list) > 0 {
		plain := slices.IndexFunc(list, func(s *statement) bool { return s.hasBarrier || s.leaves != 0 })
		switch {
		case plain == 0:
			p.spine(list[0])
			plain = 1
		case plain < 0:
			plain = len(list)
			fallthrough
		default:
			p.whileRunning(func() { p.statements(list[:plain]) })
		}
		list = list[plain:]
	}
}

func (p predicator) whileRunning(write func()) {
	before := len(p.lines)
	p.put("if " + p.running + " {")
	if p.within(write); len(p.lines) == before+1 {
		p.lines = p.lines[:before]
	} else {
		p.put("}")
	}
}

// flag declares a boolean.
func (p predicator) flag(name, value string) string {
	name = p.identifier(name)
	p.put("var " + name + " = " + value + ";")
	return name
}

// spine writes a statement that has a barrier, or a jump out of itself.
func (p predicator) spine(s *statement) {
	switch s.kind {
	case instructionKind:
		p.statement(s)
	case ifKind, switchKind:
		p.arms(s)
	case loopKind:
		p.loop(s)
	case breakKind:
		p.put(p.left + " = " + p.left + " || " + p.running + ";")
	case continueKind:
		p.put(p.continued + " = " + p.continued + " || " + p.running + ";")
	}
	if s.kind >= breakKind {
		p.put(p.running + " = false;")
	}
}

// arms writes each arm in turn for the threads that take it. The first arm of a switch, or the last of an if, gets those that are left.
func (p predicator) arms(s *statement) {
	chosen := p.identifier("chosen")
	p.put("var " + chosen + ": " + p.typeName(s.value.Type) + ";")
	p.whileRunning(func() { p.put(chosen + " = " + p.value(s.value).text + ";") })
	waiting, finished := p.flag("waiting", p.running), p.flag("finished", "false")
	arms := s.arms
	if s.kind == switchKind {
		arms = append(slices.Clone(arms[1:]), arms[0])
	}
	for i, a := range arms {
		switch {
		case i == len(arms)-1:
			p.put(p.running + " = " + waiting + ";")
		case s.kind == ifKind:
			p.put(p.running + " = " + waiting + " && " + chosen + ";")
		default:
			p.put(p.running + " = " + waiting + " && " + p.matches(expression{text: chosen}, a.labels).operand() + ";")
		}
		if i < len(arms)-1 {
			p.put(waiting + " = " + waiting + " && !" + p.running + ";")
		}
		p.list(a.body)
		p.put(finished + " = " + finished + " || " + p.running + ";")
	}
	p.put(p.running + " = " + finished + ";")
}

// loop goes round while any thread of the group does, if it has a barrier.
func (p predicator) loop(s *statement) {
	p.left = p.flag("left", "false")
	if s.hasBarrier {
		p.put("while " + p.groupVote() + "(" + p.running + ") {")
	} else {
		p.put("while " + p.running + " {")
	}
	p.within(func() {
		p.continued = p.flag("continued", "false")
		p.list(s.arms[0].body)
		p.put(p.running + " = " + p.running + " || " + p.continued + ";")
	})
	p.put("}")
	p.put(p.running + " = " + p.left + ";")
}
