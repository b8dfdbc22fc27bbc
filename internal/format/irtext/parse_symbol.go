package irtext

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// symbol is a function or global, with what its last call looked like.
type symbol struct {
	binding[*ir.Value]
	signature *ir.Type
	lastDraft attrDraft
	lastAttrs *ir.Attributes
}

// acceptRole takes the word if it plays that role. The default is "".
func (p *parser) acceptRole(wanted role) string {
	if p.word.role != wanted {
		return ""
	}
	if word := p.take(); word != "external" && word != "default" {
		return word
	}
	return ""
}

func (p *parser) parseSymbolHead() ir.Symbol {
	return ir.Symbol{
		Module: p.m, Linkage: p.acceptRole(linkage), Preemption: p.acceptRole(preemption),
		Visibility: p.acceptRole(visibility), DLLStorage: p.acceptRole(dllStorage),
	}
}

// parseSymbolProperty reads one of the properties that functions and globals share.
func (p *parser) parseSymbolProperty(s *ir.Symbol, v *ir.Value) bool {
	switch {
	case p.acceptWord("section"):
		s.Section = p.expectString()
	case p.acceptWord("partition"):
		s.Partition = p.expectString()
	case p.acceptWord("comdat"):
		if s.Comdat = v.Name; p.accept('(') {
			if p.tok != tComdat {
				p.expected("a comdat")
			}
			s.Comdat = p.take()
			p.expect(')')
		}
	case p.acceptWord("align"):
		v.Align = p.parseAlignment()
	default:
		return false
	}
	return true
}

func (p *parser) parseGlobal() {
	name, at := p.key, p.pos()
	p.next()
	p.expect('=')
	declared := p.isWord("external") || p.isWord("extern_weak")
	head, threadLocal := p.parseSymbolHead(), p.parseThreadLocal()
	head.UnnamedAddr = p.acceptRole(unnamedAddr)
	var g *ir.Global
	if p.acceptWord("alias") {
		g = p.parseAlias(name.name)
	} else {
		g = p.parseVariable(name.name)
	}
	g.Symbol, g.ThreadLocal = head, threadLocal
	p.bind(&p.symbols.at(name).binding, name, '@', &g.Value, at)
	if !declared && !g.Alias {
		g.SetInitializer(p.parseConstant(g.ElemType))
	}
	for p.accept(',') {
		if p.tok == tMetadata {
			g.Attached = append(g.Attached, p.parseAttachment())
		} else if !p.parseSymbolProperty(&g.Symbol, &g.Value) {
			p.expected("a property of the global")
		}
	}
	p.attrs.reset()
	p.parseAttrs(onFunction)
	g.Attrs = p.finishAttrs()
}

func (p *parser) parseThreadLocal() string {
	if !p.acceptWord("thread_local") {
		return ""
	}
	if !p.accept('(') {
		return "thread_local"
	}
	if !p.isWord("localdynamic") && !p.isWord("initialexec") && !p.isWord("localexec") {
		p.expected("a thread-local model")
	}
	model := p.take()
	p.expect(')')
	return "thread_local(" + model + ")"
}

func (p *parser) parseVariable(name string) *ir.Global {
	space := p.parseAddrSpace()
	initializedOutside := p.acceptWord("externally_initialized")
	readOnly := p.acceptWord("constant")
	if !readOnly && !p.acceptWord("global") {
		p.expected(`"global" or "constant"`)
	}
	g := p.m.NewGlobal(name, p.parseMemberType(), space)
	g.ReadOnly, g.ExternallyInitialized = readOnly, initializedOutside
	return g
}

func (p *parser) parseAlias(name string) *ir.Global {
	at := p.pos()
	holds := p.parseType()
	pointer := holds
	if p.accept(',') {
		pointer = p.parseType()
	} else {
		// LLVM 3.7 gives only the pointer's type.
		holds = pointer.Elem
	}
	if !pointer.IsPointer() || holds == nil {
		diag.Failf(at, "an alias names a pointer")
	}
	aliasee := p.parseConstant(pointer)
	g := p.m.NewGlobal(name, holds, pointer.AddrSpace)
	g.Alias = true
	g.SetInitializer(aliasee)
	return g
}

// parameter is a name in the head of a function; given is false if there was none.
type parameter struct {
	name    key
	given   bool
	pos     diag.Pos
	spelled *ir.Type
}

func (p *parser) parseFunction() {
	defines := p.take() == "define"
	var attached []ir.Attachment
	for !defines && p.tok == tMetadata {
		attached = append(attached, p.parseAttachment())
	}
	head := p.parseSymbolHead()
	p.startAttrs()
	result := p.parseType()
	name, at := p.key, p.pos()
	if !p.accept(tGlobal) {
		p.expected("the name of the function")
	}
	signature, params := p.parseParameters(result)
	f := p.m.NewFunction(name.name, signature)
	f.Symbol, f.Attached = head, attached
	f.UnnamedAddr = p.acceptRole(unnamedAddr)
	f.Type = p.m.PointerTo(signature, p.parseAddrSpace())
	p.bind(&p.symbols.at(name).binding, name, '@', &f.Value, at)
	p.parseFunctionTail(f)
	for i, param := range params {
		f.Params[i].Name, f.Params[i].Pos = param.name.name, param.pos
		p.keepSpelling(f.Params[i], param.spelled)
	}
	if defines {
		for p.tok == tMetadata {
			f.Attached = append(f.Attached, p.parseAttachment())
		}
		p.parseBody(f, params)
	}
}

func (p *parser) parseParameters(result *ir.Type) (*ir.Type, []parameter) {
	var params []parameter
	base, variadic := len(p.types), false
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.accept(tEllipsis); variadic {
			p.expect(')')
			break
		}
		param := parameter{pos: p.pos()}
		t := p.parseType()
		p.types, param.spelled = append(p.types, t), p.spelled
		if p.parseAttrs(i); p.tok == tLocal {
			param.name, param.given, param.pos = p.key, true, p.pos()
			p.next()
		}
		params = append(params, param)
	}
	return p.m.FunctionOf(result, p.popTypes(base), variadic), params
}

func (p *parser) parseFunctionTail(f *ir.Function) {
	p.parseAttrs(onFunction)
	// A function's own alignment looks like an attribute.
	p.attrs.list = slices.DeleteFunc(p.attrs.list, func(attr placedAttr) bool {
		own := attr.place == onFunction && attr.Key == "align" && !attr.Quoted
		if own {
			f.Align, _ = strconv.Atoi(attr.Value)
		}
		return own
	})
	f.Attrs = p.finishAttrs()
	for p.parseSymbolProperty(&f.Symbol, &f.Value) {
		continue
	}
	if p.acceptWord("gc") {
		f.GC = p.expectString()
	}
	if p.isWord("personality") || p.isWord("prefix") || p.isWord("prologue") {
		p.failf("%s is not supported: it has no meaning on a GPU", p.name)
	}
}

func (p *parser) parseBody(f *ir.Function, params []parameter) {
	if p.tok != '{' {
		p.expectedWord(`an attribute or "{"`, func(k *keyword) bool { return k.attr != notAttr })
	}
	p.next()
	p.function, p.nextLocal = f, 0
	for i, param := range params {
		p.bindLocal(p.localName(param.name, param.given, param.pos), f.Params[i], param.pos)
	}
	for p.parseBlock(); p.tok != '}' && !p.isWord("uselistorder"); {
		p.parseBlock()
	}
	for p.isWord("uselistorder") {
		p.skipUseListOrder()
	}
	p.expect('}')
	requireDefined(p.locals, "value", '%')
	p.locals.reset()
	p.function = nil
}

// localName gives a value without a name the next number, and checks that numbers rise.
func (p *parser) localName(name key, given bool, at diag.Pos) key {
	switch {
	case !given:
		name = key{hash: p.nextLocal}
	case name.name != "":
		return name
	case name.hash < p.nextLocal:
		diag.Failf(at, "values are numbered in order, so this one must be %%%d or higher", p.nextLocal)
	}
	p.nextLocal = name.hash + 1
	return name
}

func (p *parser) bindLocal(name key, v *ir.Value, at diag.Pos) {
	v.Name = name.name
	p.bind(p.locals.at(name), name, '%', v, at)
}

func (p *parser) parseBlock() {
	at := p.pos()
	name := p.localName(p.key, p.tok == tLabel, at)
	p.accept(tLabel)
	var block *ir.Block
	b := p.locals.at(name)
	if b.to != nil {
		block = b.to.AsBlock()
	}
	if block == nil {
		block = p.function.NewDetachedBlock(name.name)
	}
	p.bind(b, name, '%', &block.Value, at)
	block.MoveAfter(p.function.LastBlock())
	for !p.parseStatement(block).Op.IsTerminator() {
		continue
	}
}
