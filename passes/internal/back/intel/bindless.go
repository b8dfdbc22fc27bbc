package intel

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
)

// promoteToBindless makes a kernel reach its buffers by handle and offset.
//
//	%p = getelementptr i32, ptr addrspace(1) %a, i64 %i
//	%v = load i32, ptr addrspace(1) %p
//
// becomes
//
//	%p = getelementptr i32, ptr addrspace(1) null, i64 %i
//	%offset = ptrtoint ptr addrspace(1) %p to i32
//	%handle = addrspacecast ptr addrspace(1) %a to ptr addrspace(2490368)
//	%v = call i32 @llvm.genx.GenISA.ldraw.indexed.i32.p2490368(ptr addrspace(2490368) %handle, i32 %offset, i32 4, i1 false)
//
// In legacy mode the runtime then passes the handle in place of the address, so
// nothing may need the address. In advanced mode the handle is another argument.
func promoteToBindless(c *pass.Context) {
	m := c.Module
	root, infos := moduleMD(m), describeFunctions(m)
	legacy := intField(field(root, "compOpt"), "UseLegacyBindlessMode", 1) != 0
	if mode := c.Option("mode"); mode != "auto" && legacy != (mode == "legacy") {
		legacy = !legacy
		if root != nil {
			setField(editField(m, root, "compOpt"), newField(m, "UseLegacyBindlessMode", m.MDValue(m.Bool(legacy))))
		}
	}
	c.Arguments = nil
	for _, f := range m.Definitions() {
		p := promotion{Context: c, f: f, info: infos[f.ID], legacy: legacy}
		p.run()
	}
}

// promotion is the work on one function.
type promotion struct {
	*pass.Context
	*origins
	f      *ir.Function
	info   functionInfo
	legacy bool
	// buffers is indexed by parameter, and nil for those that are no buffer.
	buffers []*buffer
}

// buffer is a global or constant pointer argument.
type buffer struct {
	param *ir.Value
	// handle is the argument that holds the bindless handle, if there is one.
	handle   *ir.Value
	isPrintf bool
	// untraced is the first access that only trace=full would promote.
	untraced *ir.Value
	// uses are the accesses and comparisons that can do with an offset.
	uses []*ir.Value
	// obstacle is the first instruction that needs the address.
	obstacle *ir.Value
	// reason says why the buffer is not promoted.
	reason string
	ranked bool
	index  int
}

func (p *promotion) run() {
	p.fetchPrintfBuffer()
	p.buffers = make([]*buffer, len(p.f.Params))
	var params []*ir.Value
	for i, param := range p.f.Params {
		if isBuffer(param.Type) {
			p.buffers[i], params = &buffer{param: param, index: -1}, append(params, param)
		}
	}
	if reason := p.whyNotFunction(); reason != "" || params == nil {
		for _, param := range params {
			p.buffers[param.ID].reason = reason
		}
		p.report()
		return
	}
	p.findHandles()
	p.origins = traceOrigins(p.f, params)
	ranked := p.rank(p.classifyUses())
	promoted := slices.DeleteFunc(slices.Clone(ranked), func(b *buffer) bool { return b.handle == nil })
	p.report()
	p.rewrite(promoted)
	if p.info.settings != nil && len(ranked) > 0 {
		p.info.recordAllocation(p.Module, promoted, p.info.firstFreeUAV()+len(ranked), p.legacy)
	}
}

func (p *promotion) usesStackCalls() bool { return p.f.Attrs.Function().Has("visaStackCall") }

// fetchPrintfBuffer starts a subroutine with a call for the printf buffer, as IGC does, unless it has that as an argument.
func (p *promotion) fetchPrintfBuffer() {
	if p.info.properties == nil || p.info.isKernel(p.f) || p.usesStackCalls() || p.BoolOption("bindless-printf") ||
		slices.ContainsFunc(p.info.implicitArguments(p.f), p.isPrintfBuffer) {
		return
	}
	entry := p.f.Entry()
	for v := range p.f.Instructions() {
		if genISAName(v) == getPrintfBuffer.name && v.NumOperands() == 1 {
			v.MoveBefore(entry.First())
			return
		}
	}
	pointer := p.Module.PointerTo(ir.I8, globalSpace)
	getPrintfBuffer.call(ir.AtStart(entry), []*ir.Type{pointer}, pointer)
}

// whyNotFunction rules out the functions whose arguments do not come from the runtime alone.
func (p *promotion) whyNotFunction() string {
	switch {
	case p.usesStackCalls():
		return "the function uses stack calls"
	case !p.info.isKernel(p.f):
		return "the function is not a kernel"
	case len(p.f.Calls()) > 0:
		return "the kernel is called, and its callers pass addresses"
	case p.info.settings == nil && moduleMD(p.Module) != nil:
		return "the kernel is missing from FuncMD"
	}
	return ""
}

// hasID accepts the id that an option gives, or else those of the known versions of IGC.
// Where versions give one id two meanings, the parameter's type and owner tell them apart.
func (p *promotion) hasID(arg implicitArgument, option string, known ...int) bool {
	if id, given := p.IntOption(option); given {
		return int64(arg.id) == id
	}
	return slices.Contains(known, arg.id)
}

func (p *promotion) isPrintfBuffer(arg implicitArgument) bool {
	return isBuffer(arg.param.Type) && arg.param.Type.AddrSpace == globalSpace && p.hasID(arg, "printf-buffer-id", 13, 14)
}

func (p *promotion) isBindlessOffset(arg implicitArgument) bool {
	return arg.param.Type == ir.I32 && arg.owner != nil && isBuffer(arg.owner.Type) && p.hasID(arg, "bindless-offset-id", 54, 57, 59)
}

func (p *promotion) findHandles() {
	for _, arg := range p.info.implicitArguments(p.f) {
		if p.isPrintfBuffer(arg) {
			p.buffers[arg.param.ID].isPrintf = !p.BoolOption("bindless-printf")
		} else if p.isBindlessOffset(arg) {
			p.buffers[arg.owner.ID].handle = arg.param
		}
	}
	for _, b := range p.buffers {
		if b != nil && p.legacy {
			b.handle = b.param
		}
	}
}

// accessedOperand returns which operand is the address of an access that has a bindless form, or -1.
func accessedOperand(v *ir.Value) int {
	at := -1
	switch name := genISAName(v); {
	case v.Ordering != ir.NotAtomic:
	case v.Op == ir.OpStore:
		at = 1
	case v.Op == ir.OpLoad,
		name == "simdBlockRead" && v.NumOperands() == 2 && v.Type != ir.Void,
		name == "simdBlockWrite" && v.NumOperands() == 3 && v.Type == ir.Void:
		at = 0
	}
	if at < 0 || !isBuffer(v.Operand(at).Type) {
		return -1
	}
	return at
}

// classifyUses gives each buffer its uses and its obstacle. It returns the accesses
// that ask for promotion, in layout order.
func (p *promotion) classifyUses() (wanted []*ir.Value) {
	full := p.Option("trace") == "full"
	for v := range p.f.Instructions() {
		accessed := accessedOperand(v)
		for i, operand := range v.Operands() {
			param := p.of(operand)
			if param == nil {
				continue
			}
			b := p.buffers[param.ID]
			switch {
			case i == accessed && (full || p.igcFollows(operand)):
				b.uses, wanted = append(b.uses, v), append(wanted, v)
			case i == accessed:
				// Legacy mode moves all accesses or none.
				b.untraced = cmp.Or(b.untraced, v)
				if p.legacy {
					b.uses = append(b.uses, v)
				}
			case i == 0 && p.comparesOffsets(v):
				b.uses = append(b.uses, v)
			case p.passesOn(v, i), p.comparesOffsets(v):
			case b.obstacle == nil:
				b.obstacle = v
			}
		}
	}
	return wanted
}

// comparesOffsets accepts a test for equality within one buffer, such as ends a loop.
// In advanced mode it may as well keep the addresses.
func (p *promotion) comparesOffsets(v *ir.Value) bool {
	return p.legacy && v.Op == ir.OpICmp && (v.Pred == ir.EQ || v.Pred == ir.NE) &&
		v.Operand(0).Type.IsPointer() && p.of(v.Operand(0)) == p.of(v.Operand(1))
}

// rank numbers the buffers by their first access. As in IGC, one that lacks a handle still uses up its index.
func (p *promotion) rank(wanted []*ir.Value) (ranked []*buffer) {
	firstFree := p.info.firstFreeUAV()
	for _, access := range wanted {
		b := p.buffers[p.of(access.Operand(accessedOperand(access))).ID]
		if b.ranked || b.isPrintf || p.legacy && b.obstacle != nil {
			continue
		}
		b.ranked = true
		if b.handle != nil {
			b.index = firstFree + len(ranked)
		}
		ranked = append(ranked, b)
	}
	return ranked
}

func (p *promotion) report() {
	for _, b := range p.buffers {
		if b == nil {
			continue
		}
		entry := report.Argument{
			Function: p.f.Name, Position: int(b.param.ID), Name: b.param.Name,
			Promoted: b.ranked && b.handle != nil, Index: b.index,
		}
		if !entry.Promoted {
			var stop *ir.Value
			entry.Reason, stop = b.explain()
			if stop != nil {
				// Printing one instruction numbers them all.
				p.Module.Meter.Expand(p.f.NumValues() / 64)
				entry.Instruction, entry.Line = irtext.Instruction(stop), max(int(stop.Pos.Line), 0)
			}
		}
		p.Arguments = append(p.Arguments, entry)
	}
}

func (b *buffer) explain() (reason string, stop *ir.Value) {
	switch {
	case b.reason != "":
		return b.reason, nil
	case b.isPrintf:
		return "the printf buffer stays stateless", nil
	case b.ranked:
		return "the argument has no BINDLESS_OFFSET", nil
	case b.obstacle != nil && (b.obstacle.Op == ir.OpPhi || b.obstacle.Op == ir.OpSelect):
		return "its address merges with another", b.obstacle
	case b.obstacle != nil:
		return "an instruction needs its address", b.obstacle
	case b.untraced != nil:
		return "IGC does not trace this access to the argument; trace=full does", b.untraced
	}
	return "nothing reads or writes through it", nil
}
