package syntax

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// attributes = { "[" attribute { "," attribute } "]" | "[[" attribute { "," attribute } "]]" } .
func (p *parser) attributes() (list []Attribute) {
	for p.got(token.LBracket) {
		isDouble := p.got(token.LBracket)
		for more := p.tok.Kind != token.RBracket; more; more = p.got(token.Comma) {
			list = append(list, p.attribute())
		}
		if isDouble {
			p.want(token.RBracket)
		}
		p.want(token.RBracket)
	}
	return list
}

// attribute = [ name "::" ] name [ arguments ] .
func (p *parser) attribute() Attribute {
	word := func() string {
		if !p.tok.Kind.IsWord() {
			p.fail("the name of an attribute")
		}
		return p.next().Text()
	}
	a := Attribute{Pos: p.here().Pos, Name: word()}
	if p.got(token.Scope) {
		a.Space, a.Name = a.Name, word()
	}
	if p.tok.Kind == token.LParen {
		a.Args = p.arguments()
	}
	return a
}

// annotation = semantic | register | packoffset | width | ( "read" | "write" ) "(" stages ")" .
func (p *parser) annotations(d *Declarator) {
	for p.got(token.Colon) {
		hasArguments := p.peek(1) == token.LParen
		startsWidth := p.peek(1) == token.Scope || p.peek(1).Precedence() > token.Less.Precedence()
		switch {
		case p.isWord("register"):
			d.Registers = append(d.Registers, p.register())
		case p.isWord("packoffset"):
			d.PackOffset = p.packOffset()
		case hasArguments && (p.isWord("read") || p.isWord("write")):
			p.next()
			p.skipBalanced(token.RParen)
		case p.tok.Kind == token.Identifier && !hasArguments && !startsWidth:
			semantic := p.next()
			d.SemanticPos, d.Semantic = semantic.Pos, semantic.Text()
		default:
			d.Width = p.conditional()
		}
	}
}

// numbered reads a word such as t3 or space1, whose number follows a prefix of the given length.
func (p *parser) numbered(prefix int, wanted string) int {
	text := p.tok.Text()
	n, err := strconv.ParseUint(text[min(prefix, len(text)):], 10, 32)
	if p.tok.Kind != token.Identifier || err != nil {
		p.fail(wanted)
	}
	p.next()
	return int(n)
}

// register = "register" "(" [ profile "," ] ( slot [ "[" expression "]" ] [ "," space ] | space ) ")" .
func (p *parser) register() Register {
	p.next()
	p.want(token.LParen)
	r := Register{Pos: p.tok.Pos}
	isSpace := func() bool { return strings.HasPrefix(p.tok.Text(), "space") }
	first := p.tok.Text()
	if p.peek(1) == token.Comma && len(first) > 1 && first[1] > '9' && !isSpace() {
		r.Profile = p.next().Text()
		p.next()
	}
	if !isSpace() {
		if p.tok.Kind == token.Identifier {
			r.Class = p.tok.Text()[0] | 0x20
		}
		r.Index = p.numbered(1, "a register such as t0")
		if p.tok.Kind == token.LBracket {
			r.Add = p.enclosed(token.RBracket)
		}
	}
	if r.Class == 0 || p.got(token.Comma) {
		if !isSpace() {
			p.fail("a space such as space1")
		}
		r.Space = p.numbered(len("space"), "a space such as space1")
	}
	p.want(token.RParen)
	return r
}

// packoffset = "packoffset" "(" slot [ "." component ] ")" .
func (p *parser) packOffset() *Register {
	p.next()
	p.want(token.LParen)
	r := &Register{Pos: p.tok.Pos, Class: 'c'}
	if !strings.HasPrefix(strings.ToLower(p.tok.Text()), "c") {
		p.fail("a register such as c0")
	}
	if len(p.tok.Text()) == 1 {
		p.next()
	} else {
		r.Index = p.numbered(1, "a register such as c0")
	}
	if p.got(token.Dot) {
		r.Component = strings.Index("xyzwrgba", p.tok.Text()) % 4
		if r.Component < 0 || len(p.tok.Text()) != 1 {
			p.fail("x, y, z or w")
		}
		p.next()
	}
	p.want(token.RParen)
	return r
}
