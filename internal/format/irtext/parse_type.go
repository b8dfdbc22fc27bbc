package irtext

import (
	"cmp"
	"math"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// The bounds that LLVM puts on numbers in types.
const (
	maxCount     = math.MaxInt32
	maxAddrSpace = 1<<24 - 1
	maxIntBits   = 1 << 23
	maxArrayLen  = 1 << 58
)

func (p *parser) parseType() *ir.Type {
	t := p.word.typ
	if t != nil && t != ir.Ptr {
		p.next()
	} else {
		t = p.parseCompoundType()
	}
	if p.spelled = nil; p.tok == '*' || p.tok == '(' || p.isWord("addrspace") {
		return p.parseTypeSuffixes(t)
	}
	return t
}

// atType reports whether the token can start a type.
func (p *parser) atType() bool {
	switch p.tok {
	case tLocal, '[', '{', '<':
		return true
	}
	return p.word.typ != nil || p.isWord("target") || p.atIntType()
}

func (p *parser) atIntType() bool {
	return p.tok == tWord && p.name[0] == 'i' && ir.IsNumber(p.name[1:])
}

func (p *parser) parseCompoundType() *ir.Type {
	switch {
	case p.word.typ == ir.Ptr:
		if p.style == typed {
			p.style = opaque
			panic(restart{})
		}
		p.style = opaque
		p.next()
		return p.m.OpaquePointer(p.parseAddrSpace())
	case p.tok == tLocal:
		t := p.structBinding().to
		p.next()
		return t
	case p.isWord("target"):
		return p.parseTargetType()
	case p.accept('['):
		elem, n := p.parseSequence(maxArrayLen, ']')
		return p.m.ArrayOf(elem, n)
	case p.tok == '{':
		return p.parseLiteralStruct(false)
	case p.tok == '<':
		return p.parseVectorOrPackedStruct()
	case p.atIntType():
		bits, ok := smallInteger(p.name[1:])
		if !ok || bits < 1 || bits > maxIntBits {
			p.failf("an integer type has from 1 to %d bits", maxIntBits)
		}
		p.next()
		return p.m.IntType(int(bits))
	}
	p.expectedWord("a type", func(k *keyword) bool { return k.typ != nil })
	return nil
}

func (p *parser) parseVectorOrPackedStruct() *ir.Type {
	at := p.pos()
	if p.next(); p.tok == '{' {
		return p.parseLiteralStruct(true)
	}
	if p.isWord("vscale") {
		p.failf("scalable vectors are not supported")
	}
	elem, n := p.parseSequence(maxCount, '>')
	if n == 0 || !elem.IsInt() && !elem.IsFloat() && !elem.IsPointer() {
		diag.Failf(at, "a vector holds one or more integers, floats or pointers")
	}
	return p.m.VectorOf(elem, n)
}

func (p *parser) parseTypeSuffixes(t *ir.Type) *ir.Type {
	outer := p.depth
	for ; p.tok == '*' || p.tok == '(' || p.isWord("addrspace"); p.enter() {
		if p.tok == '(' {
			t = p.parseFunctionType(t)
			p.spelled = nil
			continue
		}
		if t.Kind <= ir.TokenKind || t.IsPointer() && p.source[p.previousEnd-1] == 'r' {
			p.failf("there is no pointer to %s", t)
		}
		if p.style == undecided {
			p.style = typed
			panic(restart{})
		}
		space := p.parseAddrSpace()
		if p.style == opaque {
			p.spelled = p.m.TypedPointer(cmp.Or(p.spelled, t), space)
		}
		t = p.m.PointerTo(t, space)
		p.expect('*')
	}
	p.depth = outer
	return t
}

// parseAddrSpace reads addrspace(n) if it is there.
func (p *parser) parseAddrSpace() int {
	if !p.acceptWord("addrspace") {
		return 0
	}
	p.expect('(')
	space := p.count("an address space", maxAddrSpace)
	p.expect(')')
	return space
}

// parseMemberType reads a type that memory or a register can hold.
func (p *parser) parseMemberType() *ir.Type {
	at := p.pos()
	p.enter()
	t := p.parseType()
	p.leave()
	if t.Kind <= ir.TokenKind || t.Kind == ir.FunctionKind {
		diag.Failf(at, "nothing can hold a value of type %s", t)
	}
	return t
}

func (p *parser) parseSequence(most int, closing token) (elem *ir.Type, n int) {
	n = p.count("a length", most)
	p.expectWord("x")
	elem = p.parseMemberType()
	p.expect(closing)
	return elem, n
}

// popTypes takes the types above base off the stack. They hold until the next push.
func (p *parser) popTypes(base int) []*ir.Type {
	list := p.types[base:]
	p.types = p.types[:base]
	return list
}

func (p *parser) parseFields(packed bool) []*ir.Type {
	base := len(p.types)
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		field := p.parseMemberType()
		p.types = append(p.types, field)
	}
	if packed {
		p.expect('>')
	}
	return p.popTypes(base)
}

func (p *parser) parseLiteralStruct(packed bool) *ir.Type {
	if packed {
		return p.m.PackedStructOf(p.parseFields(true)...)
	}
	return p.m.StructOf(p.parseFields(false)...)
}

func (p *parser) parseFunctionType(result *ir.Type) *ir.Type {
	base, variadic := len(p.types), false
	p.enter()
	p.next()
	for i := 0; p.more(i, ')'); i++ {
		if variadic = p.accept(tEllipsis); variadic {
			p.expect(')')
			break
		}
		param := p.parseType()
		p.types = append(p.types, param)
	}
	p.leave()
	return p.m.FunctionOf(result, p.popTypes(base), variadic)
}

// parseTargetType first tries the recent ones as plain text: shaders repeat a few, on most lines.
func (p *parser) parseTargetType() *ir.Type {
	rest := p.source[p.start:]
	for _, t := range p.targetTypes {
		if t == nil {
			break
		}
		if text := t.String(); len(text) <= len(rest) && rest[len(text)-1] == ')' && rest[:len(text)] == text {
			p.skipTo(p.start + len(text))
			return t
		}
	}
	base := len(p.types)
	p.enter()
	p.next()
	p.expect('(')
	name := p.expectString()
	var ints []int
	for p.more(1, ')') {
		if p.tok == tInteger || ints != nil {
			ints = append(ints, p.count("an integer parameter", math.MaxUint32))
		} else {
			param := p.parseType()
			p.types = append(p.types, param)
		}
	}
	p.leave()
	t := p.m.TargetType(name, p.popTypes(base), ints)
	p.targetTypes[p.nextTarget%len(p.targetTypes)] = t
	p.nextTarget++
	return t
}

func (p *parser) structBinding() *binding[*ir.Type] {
	b := p.structs.at(p.key)
	if b.to == nil {
		b.to, b.firstUse = p.m.NamedStruct(p.text()), p.pos()
	}
	return b
}

func (p *parser) parseStructDefinition() {
	name, at := p.key, p.pos()
	b := *p.structBinding()
	if b.defined {
		p.failf("the type %s is defined twice", name.spell('%'))
	}
	p.next()
	p.expect('=')
	p.expectWord("type")
	t := b.to
	switch packed := p.tok == '<' && p.peekByte() == '{'; {
	case p.acceptWord("opaque"):
	case packed && p.accept('<'), p.tok == '{':
		t.SetBody(p.parseFields(packed), packed)
	case b.firstUse != at:
		diag.Failf(b.firstUse, "%s is no struct, so it must be defined before its use", name.spell('%'))
	default:
		// A name for any other type is only an abbreviation.
		t = p.parseType()
	}
	if t == b.to {
		p.structOrder, t.Pos = append(p.structOrder, t), at
	}
	*p.structs.at(name) = binding[*ir.Type]{to: t, defined: true}
}
