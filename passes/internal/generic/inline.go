package generic

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// InlineAll replaces every call to a defined function with its body, whatever
// its attributes say: shaders have no call stack.
//
//	%y = call i32 @twice(i32 %x)   =>   %y = add i32 %x, %x
//
// Only the functions that outlive the pass are filled in, so each instruction of
// the result is copied once, however deep the calls go.
func InlineAll(c *pass.Context) {
	order := calleesFirst(c.Module)
	sizes := make([]int, c.Module.NumConstants())
	var absorbed []*ir.Function
	for _, f := range order {
		sizes[f.ID] = inlinedSize(f, sizes)
		if isDiscardable(&f.Symbol) && !shader.IsEntry(f) && isOnlyCalled(f) {
			absorbed = append(absorbed, f)
		} else {
			c.Module.Meter.CheckRoom(sizes[f.ID] - f.NumValues())
			inlineInto(f)
		}
	}
	for _, f := range absorbed {
		f.Erase()
	}
}

// inlinedSize estimates the values of f with all its calls inlined, from those of its callees.
func inlinedSize(f *ir.Function, sizes []int) int {
	size := f.NumValues()
	for _, call := range inlinableCalls(f) {
		size = min(size+sizes[call.Callee().ID], math.MaxInt/4)
	}
	return size
}

func isOnlyCalled(f *ir.Function) bool {
	for use := range f.Uses() {
		if use.User.Op != ir.OpCall || use.Index() != use.User.NumOperands()-1 {
			return false
		}
	}
	return f.HasUses()
}

func callsDefinition(v *ir.Value) bool {
	callee := v.CalledFunction()
	return callee != nil && !callee.IsDeclaration()
}

func inlinableCalls(f *ir.Function) (calls []*ir.Value) {
	for v := range f.Instructions() {
		if v.Op == ir.OpCall && callsDefinition(v) {
			calls = append(calls, v)
		}
	}
	return calls
}

type callFrame struct {
	f     *ir.Function
	calls []*ir.Value
}

// calleesFirst orders the definitions, and refuses recursion.
func calleesFirst(m *ir.Module) (order []*ir.Function) {
	const unseen, active, finished = 0, 1, 2
	state := make([]uint8, m.NumConstants())
	var stack []callFrame
	enter := func(f *ir.Function) {
		if state[f.ID] == unseen {
			state[f.ID] = active
			stack = append(stack, callFrame{f, inlinableCalls(f)})
		}
	}
	for _, root := range m.Definitions() {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			if len(top.calls) == 0 {
				state[top.f.ID] = finished
				order, stack = append(order, top.f), stack[:len(stack)-1]
				continue
			}
			call := top.calls[0]
			top.calls = top.calls[1:]
			if state[call.Callee().ID] == active {
				failRecursion(call, stack)
			}
			enter(call.CalledFunction())
		}
	}
	return order
}

func failRecursion(call *ir.Value, stack []callFrame) {
	callee := call.CalledFunction()
	var cycle []string
	for _, frame := range stack[slices.IndexFunc(stack, func(frame callFrame) bool { return frame.f == callee }):] {
		cycle = append(cycle, "@"+frame.f.Name)
	}
	ir.Failf(call, "a shader cannot be recursive: %s -> @%s", strings.Join(cycle, " -> "), callee.Name)
}

// inliner copies bodies into one function.
type inliner struct {
	f *ir.Function
	// pending is taken from its end, so that splitting a block moves each instruction once.
	pending []*ir.Value
	// values and blocks map the callee's IDs to their copies.
	values []*ir.Value
	blocks []*ir.Block
	copies []*ir.Value
}

func inlineInto(f *ir.Function) {
	in := inliner{f: f, pending: inlinableCalls(f)}
	for len(in.pending) > 0 {
		call := in.pending[len(in.pending)-1]
		in.pending = in.pending[:len(in.pending)-1]
		in.inline(call)
	}
}

func (in *inliner) inline(call *ir.Value) {
	callee := call.CalledFunction()
	if call.ElemType != callee.ElemType || callee.ElemType.Variadic {
		ir.Failf(call, "@%s cannot be inlined, because it is variadic or is called with another signature", callee.Name)
	}
	if callee == in.f {
		// Only a call through a function pointer gets here.
		failRecursion(call, []callFrame{{f: callee}})
	}
	in.values = slices.Grow(in.values[:0], callee.NumValues())[:callee.NumValues()]
	in.blocks = slices.Grow(in.blocks[:0], callee.NumBlocks())[:callee.NumBlocks()]
	in.copies = in.copies[:0]
	for i := range callee.Params {
		in.values[i] = argumentFor(call, i)
	}
	entry := callee.Entry()
	if entry.NextBlock() == nil && entry.Last().Op == ir.OpRet {
		in.copyBlock(entry, call.Block, call, call)
		in.remap()
		in.returnTo(call, nil)
		return
	}
	head := call.Block
	tail := head.SplitBefore(call, ir.ShortName(callee.Name)+".exit")
	last := head
	for block := range callee.Blocks() {
		if block != callee.Entry() {
			last = in.f.NewBlockAfter(last, ir.ShortName(block.Name))
			last.Pos = block.Pos
		}
		in.blocks[block.ID] = last
		in.copyBlock(block, last, nil, call)
	}
	in.remap()
	in.returnTo(call, tail)
}

// argumentFor gives a byval parameter its own copy.
func argumentFor(call *ir.Value, i int) *ir.Value {
	argument := call.Operand(i)
	byval := cmp.Or(call.Attrs.Param(i).Find("byval"), call.CalledFunction().Attrs.Param(i).Find("byval"))
	if byval == nil || !argument.Type.IsPointer() {
		return argument
	}
	t := cmp.Or(byval.Type, argument.Type.Elem)
	if t == nil {
		ir.Failf(call, "byval needs a type")
	}
	b := ir.Before(call)
	slot := ir.Named("byval", ir.AtStart(call.Parent().Entry()).Alloca(t))
	align, err := strconv.Atoi(call.CalledFunction().Attrs.Param(i).Get("align"))
	if err == nil {
		slot.Align = max(slot.Align, align)
	}
	size := b.Module.I32(b.Module.Layout().Size(t))
	to, from := castPointer(b, slot, ir.I8), castPointer(b, argument, ir.I8)
	b.Intrinsic(intrinsic.MemCpy.Name(false), []*ir.Type{to.Type, from.Type, ir.I32}, nil, ir.Void, to, from, size, b.Module.Bool(false))
	return b.Cast(ir.OpAddrSpaceCast, slot, argument.Type)
}

func convergenceToken(call *ir.Value) *ir.Value {
	at := call.NumArgs()
	for _, bundle := range call.Bundles() {
		if bundle.Tag == "convergencectrl" && bundle.Count == 1 {
			return call.Operand(at)
		}
		at += bundle.Count
	}
	return nil
}

func (in *inliner) copyBlock(from, to *ir.Block, before, call *ir.Value) {
	m, token := in.f.Module, convergenceToken(call)
	location := call.Metadata("dbg")
	for v := range from.Instructions() {
		id := v.IntrinsicID()
		switch {
		case id == intrinsic.ConvergenceEntry, token == nil && v.Type == ir.Token && id != intrinsic.None:
			in.values[v.ID] = token
			continue
		case id.Has(intrinsic.Debug), id == intrinsic.NoAliasScope:
			continue
		}
		clone := m.Clone(v)
		in.values[v.ID], in.copies = clone, append(in.copies, clone)
		adoptMetadata(m, clone, location)
		if v.Op == ir.OpCall {
			// The caller's stack slots may now be among the arguments.
			clone.Flags &^= ir.Tail | ir.MustTail
			if token == nil {
				clone.DropBundles()
			}
		}
		if v.Op == ir.OpAlloca && (v.NumOperands() == 0 || v.Operand(0).Op == ir.OpInt) {
			in.f.Entry().Insert(clone, in.f.Entry().First())
		} else {
			to.Insert(clone, before)
		}
	}
}

// adoptMetadata gives a copy the call's debug location, and drops what held only within one call.
func adoptMetadata(m *ir.Module, v *ir.Value, location *ir.Metadata) {
	if v.Attached == nil && location == nil {
		return
	}
	stripDebugAttachments(m, v)
	v.SetMetadata("alias.scope", nil)
	v.SetMetadata("noalias", nil)
	v.SetMetadata("dbg", location)
}

func (in *inliner) remap() {
	for _, v := range in.copies {
		for i, operand := range v.Operands() {
			if operand.Op == ir.OpBlock {
				v.SetOperand(i, &in.blocks[operand.ID].Value)
			} else if operand.IsLocal() {
				v.SetOperand(i, cmp.Or(in.values[operand.ID], in.f.Module.Poison(operand.Type)))
			}
			if v.Op == ir.OpPhi {
				v.SetIncomingBlock(i, in.blocks[v.IncomingBlock(i).ID])
			}
		}
		if v.Op == ir.OpCall && callsDefinition(v) {
			in.pending = append(in.pending, v)
		}
	}
}

// returnTo turns the copied returns into jumps to tail, or drops the only one if tail is nil.
func (in *inliner) returnTo(call *ir.Value, tail *ir.Block) {
	returns := slices.DeleteFunc(in.copies, func(v *ir.Value) bool { return v.Op != ir.OpRet })
	switch {
	case call.Type == ir.Void:
	case len(returns) == 0:
		call.ReplaceUses(in.f.Module.Poison(call.Type))
	case len(returns) == 1:
		call.ReplaceUses(returns[0].Operand(0))
	default:
		phi := ir.Named(call.Name, ir.Before(call).Phi(call.Type))
		for _, ret := range returns {
			phi.AddIncoming(ret.Operand(0), ret.Block)
		}
		call.ReplaceUses(phi)
	}
	for _, ret := range returns {
		if tail != nil {
			ir.Before(ret).Br(tail)
		}
		ret.Erase()
	}
	call.Erase()
}
