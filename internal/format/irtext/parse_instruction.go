package irtext

import (
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// parseStatement reads an instruction with its debug records, name and attachments.
func (p *parser) parseStatement(block *ir.Block) *ir.Value {
	var records []ir.DebugRecord
	for p.tok == tHash {
		records = append(records, p.parseDebugRecord())
	}
	at, name, named := p.pos(), p.key, p.tok == tLocal
	if named {
		p.next()
		p.expect('=')
	}
	v := p.parseInstruction()
	v.Pos = at
	p.parseAttachments(v)
	if records != nil {
		v.SetDebugRecords(records)
	}
	block.Insert(v, nil)
	if v.Type != ir.Void {
		p.bindLocal(p.localName(name, named, at), v, at)
	} else if named {
		diag.Failf(at, "%s names an instruction that has no value", name.spell('%'))
	}
	return v
}

// comma takes a comma and reports whether more of the instruction follows it.
// If an attachment follows, parseAttachments finds the comma taken.
func (p *parser) comma() bool { return p.accept(',') && p.tok != tMetadata }

func (p *parser) afterComma() bool { return p.source[p.previousEnd-1] == ',' }

func (p *parser) parseAttachments(v *ir.Value) {
	if p.tok != ',' && !p.afterComma() {
		return
	}
	const chunk = 256
	if cap(p.attachments) < 8 {
		p.attachments = make([]ir.Attachment, 0, chunk)
	}
	for p.afterComma() || p.accept(',') {
		p.attachments = append(p.attachments, p.parseAttachment())
	}
	v.Attached, p.attachments = slices.Clip(p.attachments), p.attachments[len(p.attachments):]
}

func (p *parser) parseInstruction() *ir.Value {
	flags := p.word.flag & tailFlags
	if flags != 0 {
		if p.next(); p.word.op != ir.OpCall {
			p.expected(`"call"`)
		}
	}
	op, at := p.word.op, p.pos()
	if op == ir.OpInvalid {
		p.notAnInstruction()
	}
	p.next()
	atomic := (op == ir.OpLoad || op == ir.OpStore) && p.acceptWord("atomic")
	if p.word.flag != 0 {
		flags |= p.parseFlags(op)
	}
	var v *ir.Value
	switch {
	case op == ir.OpCall:
		v = p.parseCall()
	case op.IsBinary(), op == ir.OpICmp, op == ir.OpFCmp:
		v = p.parseArithmetic(op)
	case op.IsTerminator():
		v = p.parseTerminator(op)
	case op.IsCast():
		x := p.parseTypedValue()
		p.expectWord("to")
		v = p.m.NewInstruction(op, p.parseType(), x)
	case op == ir.OpPhi:
		v = p.parsePhi()
	case op == ir.OpAlloca:
		v = p.parseAlloca()
	case op == ir.OpGEP, fixedOperands(op) != 0:
		v = p.parseOperandList(op, at)
	case op == ir.OpExtractValue, op == ir.OpInsertValue:
		v = p.parseMemberAccess(op, at)
	case op == ir.OpVAArg:
		list := p.parseFirstOperand()
		v = p.m.NewInstruction(op, p.parseType(), list)
	default:
		v = p.parseMemoryAccess(op, atomic)
	}
	v.Flags = flags
	return v
}

func (p *parser) notAnInstruction() {
	switch {
	case p.word.role == unsupported:
		p.failf("%s is not supported: it has no meaning on a GPU", p.name)
	case p.tok == '}' || p.tok == tLabel:
		p.expected("an instruction that ends the block")
	}
	p.expectedWord("an instruction", func(k *keyword) bool { return k.op != ir.OpInvalid })
}

// parseFirstOperand reads a typed value and the comma after it.
func (p *parser) parseFirstOperand() *ir.Value {
	v := p.parseTypedValue()
	p.expect(',')
	return v
}

func (p *parser) parseArithmetic(op ir.Op) *ir.Value {
	pred := p.parsePredicate(op)
	t := p.parseType()
	x := p.parseValue(t)
	p.expect(',')
	y := p.parseValue(t)
	if !op.IsBinary() {
		t = p.m.WithScalar(t, ir.I1)
	}
	v := p.m.NewInstruction(op, t, x, y)
	v.Pred = pred
	return v
}

func (p *parser) parseOperandList(op ir.Op, at diag.Pos) *ir.Value {
	var elem *ir.Type
	if op == ir.OpGEP {
		elem = p.parseType()
		p.expect(',')
	}
	base := len(p.values)
	for more := true; more; more = p.comma() {
		operand := p.parseTypedValue()
		p.values = append(p.values, operand)
	}
	operands := p.popValues(base)
	if count := fixedOperands(op); count != 0 && count != len(operands) {
		diag.Failf(at, "%s takes %d operands", op, count)
	}
	v := p.m.NewInstruction(op, p.resultType(op, elem, operands, at), operands...)
	v.ElemType = elem
	return v
}

func (p *parser) parseLabel() *ir.Value {
	p.expectWord("label")
	return p.parseValue(ir.Label)
}

func (p *parser) parseTerminator(op ir.Op) *ir.Value {
	switch op {
	case ir.OpRet:
		if t := p.parseType(); t != ir.Void {
			return p.m.NewInstruction(op, ir.Void, p.parseValue(t))
		}
	case ir.OpBr:
		if p.word.typ == ir.Label {
			return p.m.NewInstruction(op, ir.Void, p.parseLabel())
		}
		condition, ifTrue := p.parseFirstOperand(), p.parseLabel()
		p.expect(',')
		return p.m.NewInstruction(op, ir.Void, condition, ifTrue, p.parseLabel())
	case ir.OpSwitch:
		v := p.m.NewInstruction(op, ir.Void, p.parseFirstOperand(), p.parseLabel())
		for p.expect('['); !p.accept(']'); {
			v.AddOperand(p.parseFirstOperand())
			v.AddOperand(p.parseLabel())
		}
		return v
	}
	return p.m.NewInstruction(op, ir.Void)
}

func (p *parser) parsePhi() *ir.Value {
	t, base := p.parseType(), len(p.values)
	var sources []*ir.Block
	for more := p.tok == '['; more; more = p.comma() {
		p.expect('[')
		value := p.parseValue(t)
		p.values = append(p.values, value)
		p.expect(',')
		if sources == nil {
			sources = make([]*ir.Block, 0, 2)
		}
		sources = append(sources, p.parseValue(ir.Label).AsBlock())
		p.expect(']')
	}
	v := p.m.NewInstruction(ir.OpPhi, t, p.popValues(base)...)
	v.SetIncomingBlocks(sources)
	return v
}

func (p *parser) parseAlloca() *ir.Value {
	v := p.m.NewInstruction(ir.OpAlloca, nil)
	v.ElemType = p.parseMemberType()
	space := 0
	for p.comma() {
		switch {
		case p.acceptWord("align"):
			v.Align = p.parseAlignment()
		case p.isWord("addrspace"):
			space = p.parseAddrSpace()
		case v.NumOperands() == 0 && v.Align == 0:
			v.AddOperand(p.parseTypedValue())
		default:
			p.expected(`"addrspace" or metadata`)
		}
	}
	v.Type = p.m.PointerTo(v.ElemType, space)
	return v
}

func (p *parser) parseMemberAccess(op ir.Op, at diag.Pos) *ir.Value {
	whole := p.parseFirstOperand()
	v := p.m.NewInstruction(op, whole.Type, whole)
	if op == ir.OpInsertValue {
		v.AddOperand(p.parseFirstOperand())
	}
	var path []int
	for more := true; more; more = p.comma() {
		path = append(path, p.count("an index", maxCount))
	}
	v.SetIndices(path...)
	if op == ir.OpExtractValue {
		if v.Type = ir.MemberType(whole.Type, path); v.Type == nil {
			diag.Failf(at, "the indices of extractvalue do not fit %s", whole.Type)
		}
	}
	return v
}

func (p *parser) parseMemoryAccess(op ir.Op, atomic bool) *ir.Value {
	var v *ir.Value
	switch op {
	case ir.OpLoad:
		t := p.parseType()
		p.expect(',')
		v = p.m.NewInstruction(op, t, p.parseTypedValue())
	case ir.OpStore:
		v = p.m.NewInstruction(op, ir.Void, p.parseFirstOperand(), p.parseTypedValue())
	case ir.OpAtomicRMW:
		operation := p.word.rmw
		if operation == 0 {
			p.expectedWord("an atomic operation", func(k *keyword) bool { return k.rmw != 0 })
		}
		p.next()
		pointer, value := p.parseFirstOperand(), p.parseTypedValue()
		v, atomic = p.m.NewInstruction(op, value.Type, pointer, value), true
		v.RMW = ir.RMW(operation - 1)
	case ir.OpCmpXchg:
		pointer, expected, value := p.parseFirstOperand(), p.parseFirstOperand(), p.parseTypedValue()
		v, atomic = p.m.NewInstruction(op, p.m.StructOf(value.Type, ir.I1), pointer, expected, value), true
	default:
		v, atomic = p.m.NewInstruction(op, ir.Void), true
	}
	if atomic {
		p.parseAtomicity(v)
	}
	if op != ir.OpFence && p.comma() {
		p.expectWord("align")
		v.Align = p.parseAlignment()
	}
	return v
}

func (p *parser) parseAtomicity(v *ir.Value) {
	if p.isWord("singlethread") {
		v.SetSyncScope(p.take())
	} else if p.acceptWord("syncscope") {
		p.expect('(')
		v.SetSyncScope(p.expectString())
		p.expect(')')
	}
	if v.Ordering = p.parseOrdering(); v.Op == ir.OpCmpXchg {
		v.FailureOrdering = p.parseOrdering()
	}
}

func (p *parser) parseOrdering() ir.Ordering {
	ordering := p.word.ordering
	if ordering == ir.NotAtomic {
		p.expectedWord("a memory ordering", func(k *keyword) bool { return k.ordering != ir.NotAtomic })
	}
	p.next()
	return ordering
}

func (p *parser) parseCall() *ir.Value {
	p.startAttrs()
	space := p.parseAddrSpace()
	stated := p.parseType()
	// The callee's type follows from the arguments, so unless it is a plain
	// symbol it is skipped now and read afterwards.
	atCallee := p.lexer
	if !p.accept(tGlobal) {
		p.skipCallee()
	}
	base := len(p.values)
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		t := p.parseType()
		spelled := p.spelled
		if p.word.attr != notAttr || p.tok == tString {
			p.parseAttrs(i)
		}
		arg := p.keepSpelling(p.parseValue(t), spelled)
		p.values = append(p.values, arg)
	}
	numArgs := len(p.values) - base
	p.parseAttrs(onFunction)
	bundles := p.parseBundles()

	var anonymous symbol
	s := &anonymous
	if atCallee.tok == tGlobal {
		s = p.symbols.at(atCallee.key)
	}
	s.signature = p.callSignature(stated, p.values[base:base+numArgs], s.signature)
	signature, attrs := s.signature, p.finishCallAttrs(s)
	var callee *ir.Value
	switch {
	case atCallee.tok != tGlobal:
		callee = p.rereadCallee(atCallee, p.m.PointerTo(signature, space))
	case s.to != nil && s.to.Type.Elem == signature && s.to.Type.AddrSpace == space:
		callee = s.to
	default:
		callee = p.use(s, atCallee.key, p.m.PointerTo(signature, space), atCallee.pos())
	}
	p.values = append(p.values, callee)
	v := p.m.NewInstruction(ir.OpCall, signature.Elem, p.popValues(base)...)
	v.ElemType, v.Attrs = signature, attrs
	if bundles != nil {
		v.SetBundles(bundles)
	}
	return v
}

// callSignature returns the function type of a call, which is most often the last one for that callee.
func (p *parser) callSignature(stated *ir.Type, args []*ir.Value, last *ir.Type) *ir.Type {
	if stated.Kind == ir.FunctionKind {
		return stated
	}
	base := len(p.types)
	for _, arg := range args {
		p.types = append(p.types, arg.Type)
	}
	params := p.popTypes(base)
	if last != nil && last.Elem == stated && !last.Variadic && slices.Equal(last.Fields, params) {
		return last
	}
	return p.m.FunctionOf(stated, params, false)
}

func (p *parser) skipCallee() {
	switch {
	case p.isWord("asm"):
		p.parseInlineAsm()
	case p.word.op != ir.OpInvalid:
		for p.tok == tWord {
			p.next()
		}
		p.expect('(')
		for depth := 1; depth > 0 && p.tok != tEnd; p.next() {
			switch p.tok {
			case '(':
				depth++
			case ')':
				depth--
			}
		}
	case !p.accept(tLocal) && !p.accept(tWord):
		p.expected("the function to call")
	}
}

func (p *parser) rereadCallee(atCallee lexer, t *ir.Type) (callee *ir.Value) {
	resume := p.lexer
	if p.lexer = atCallee; p.isWord("asm") {
		callee = p.m.InlineAsm(t, p.parseInlineAsm())
	} else {
		callee = p.parseValue(t)
	}
	p.lexer = resume
	return callee
}

func (p *parser) parseInlineAsm() string {
	var text []byte
	for p.next(); p.tok == tWord && hasWord(" sideeffect alignstack inteldialect unwind ", p.name); {
		text = append(append(text, p.take()...), ' ')
	}
	text = ir.AppendQuoted(text, p.expectString())
	p.expect(',')
	return string(ir.AppendQuoted(append(text, ", "...), p.expectString()))
}

// parseBundles pushes the operands of [ "tag"(...), ... ].
func (p *parser) parseBundles() (bundles []ir.Bundle) {
	if !p.accept('[') {
		return nil
	}
	for i := 0; p.more(i, ']'); i++ {
		bundle := ir.Bundle{Tag: p.expectString()}
		for p.expect('('); p.more(bundle.Count, ')'); bundle.Count++ {
			operand := p.parseTypedValue()
			p.values = append(p.values, operand)
		}
		bundles = append(bundles, bundle)
	}
	return bundles
}
