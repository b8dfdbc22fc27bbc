package syntax

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// Class is as much of a name's meaning as the grammar needs.
type Class uint8

// The classes. A TypeTemplate such as Texture2D may also stand without arguments.
const (
	Value Class = 1 << iota
	Type
	TypeTemplate
	functionTemplate
	namespace
)

// classes tells types from values, by the declarations that have been read.
type classes struct {
	scope *scope
	// ever has all classes that a name has had in any scope. Most names are only ever values, and need no search.
	ever token.Table[Class]
}

type scope struct {
	outer *scope
	names map[*token.Name]meaning
	// sees has the bases of a struct, or the namespaces that are in use.
	sees []*scope
	// isOfTemplate marks the scope of a template's parameters.
	isOfTemplate bool
}

type meaning struct {
	class Class
	// members is nil if they are not known, as those of a template's parameter are not.
	members *scope
}

func (p *parser) open() { p.scope = &scope{outer: p.scope} }

func (p *parser) close() { p.scope = p.scope.outer }

func (p *parser) everOf(name *token.Name) Class {
	if p.ever.Get(name) == 0 {
		p.ever.Set(name, Value|p.Predeclared(name.Text))
	}
	return p.ever.Get(name)
}

func (p *parser) declare(name *token.Name, class Class) {
	p.declareIn(p.scope, name, meaning{class: class})
}

func (p *parser) declareIn(s *scope, name *token.Name, m meaning) {
	if name == nil || m.class|p.everOf(name) == Value || m.class == Value && s.names[name].class == functionTemplate {
		return
	}
	if s.names == nil {
		s.names = map[*token.Name]meaning{}
	}
	s.names[name] = m
	p.ever.Set(name, p.everOf(name)|m.class)
}

// find looks in one scope, and in those that it sees.
func (p *parser) find(s *scope, name *token.Name) meaning {
	found := s.names[name]
	p.Meter.Search(len(s.sees))
	for i := 0; found.class == 0 && i < len(s.sees); i++ {
		found = s.sees[i].names[name]
	}
	return found
}

func (p *parser) see(s, other *scope) {
	if other == nil {
		return
	}
	for _, seen := range append([]*scope{other}, other.sees...) {
		p.Meter.Search(len(s.sees))
		if !slices.Contains(s.sees, seen) {
			s.sees = append(s.sees, seen)
		}
	}
}

func (p *parser) lookUp(name *token.Name) meaning {
	if p.everOf(name) == Value {
		return meaning{class: Value}
	}
	for s := p.scope; s != nil; s = s.outer {
		found := p.find(s, name)
		if found.class != 0 {
			return found
		}
	}
	return meaning{class: cmp.Or(p.Predeclared(name.Text), Value)}
}

// member guesses a template where the members are not known, since the angle brackets must be read somehow.
func (p *parser) member(owner meaning, name *token.Name) meaning {
	var found meaning
	if owner.members != nil {
		found = p.find(owner.members, name)
	}
	if found.class == 0 {
		found.class = cmp.Or(p.everOf(name)&functionTemplate, p.everOf(name)&TypeTemplate, Value)
	}
	return found
}

func (p *parser) globalScope() meaning {
	s := p.scope
	for s.outer != nil {
		s = s.outer
	}
	return meaning{namespace, s}
}

// scanPath looks ahead over a path, and returns its meaning and the index behind it. The class is 0 if there is no path.
func (p *parser) scanPath(at int) (m meaning, end int) {
	if p.tokens[at].Kind == token.Scope {
		m, at = p.globalScope(), at+1
	}
	for p.tokens[at].Kind == token.Identifier {
		if m.class == 0 {
			m = p.lookUp(p.tokens[at].Name)
		} else {
			m = p.member(m, p.tokens[at].Name)
		}
		at++
		if m.class&(TypeTemplate|functionTemplate) != 0 && p.tokens[at].Kind == token.Less {
			at = max(at, p.scanAngles(at))
		}
		if p.tokens[at].Kind != token.Scope {
			return m, at
		}
		at++
		if p.tokens[at].Kind == token.Template {
			at++
		}
	}
	return meaning{}, at
}

// scanAngles returns the index behind the > that closes a <, or 0. If a >> closes one more, it returns the index of that.
func (p *parser) scanAngles(start int) int {
	open, brackets := 1, 0
	for at := start + 1; ; at++ {
		p.Meter.Tick(1)
		switch p.tokens[at].Kind {
		case token.EOF, token.Semicolon, token.LBrace, token.RBrace:
			p.Meter.Search(at - start)
			return 0
		case token.LParen, token.LBracket:
			brackets++
		case token.RParen, token.RBracket:
			brackets--
		case token.Less:
			before := p.tokens[at-1]
			if brackets == 0 && before.Kind == token.Identifier && p.everOf(before.Name)&(TypeTemplate|functionTemplate) != 0 {
				open++
			}
		case token.Greater:
			if brackets == 0 {
				open--
			}
		case token.Shr:
			if brackets == 0 {
				open -= 2
			}
		}
		switch {
		case brackets < 0:
			return 0
		case open <= 0:
			return at + 1 + open
		}
	}
}

// scanType returns the index behind a type that starts at a token, or 0 if none does.
func (p *parser) scanType(at int) int {
	start := at
	for p.modifierAt(at) != 0 {
		at++
	}
	isSure := at > start
	switch p.tokens[at].Kind {
	case token.Typename, token.Struct, token.Class, token.Enum:
		at, isSure = at+1, true
	}
	m, end := p.scanPath(at)
	if isSure || m.class&(Type|TypeTemplate) != 0 {
		return end
	}
	return 0
}

// path = [ "::" ] part { "::" [ "template" ] part } .
//
// isType says that the grammar wants a type here, so that any < starts arguments.
func (p *parser) path(isType bool) (*Path, meaning) {
	// Most paths have one part, which shares their allocation.
	whole := &struct {
		Path
		first [1]Part
	}{Path: Path{node: p.here(), IsGlobal: p.got(token.Scope)}}
	path := &whole.Path
	path.Parts = whole.first[:0]
	var m meaning
	if path.IsGlobal {
		m = p.globalScope()
	}
	for isTemplate := isType; ; isTemplate = p.got(token.Template) || isType {
		name := p.nameOrOperator()
		if m.class == 0 {
			m = p.lookUp(name.Name)
		} else {
			m = p.member(m, name.Name)
		}
		part := Part{Pos: name.Pos, Name: name.Name}
		if p.tok.Kind == token.Less && (isTemplate || m.class&(TypeTemplate|functionTemplate) != 0 || p.startsTypeArguments()) {
			part.Args = p.templateArguments()
		}
		path.Parts = append(path.Parts, part)
		if !p.got(token.Scope) {
			return path, m
		}
	}
}

// startsTypeArguments finds the arguments of a template that is not known to be one, such as those in buffer.Load<float4>(0).
func (p *parser) startsTypeArguments() bool {
	end := p.scanType(p.at + 1)
	kind := p.tokens[end].Kind
	return end != 0 && (kind == token.Greater || kind == token.Shr || kind == token.Comma || kind == token.LBracket)
}

// nameOrOperator = name | "operator" ( "(" ")" | "[" "]" | punctuator ) .
func (p *parser) nameOrOperator() token.Token {
	if p.tok.Kind != token.Operator {
		return p.name()
	}
	t := p.next()
	text := p.tok.Text()
	switch {
	case p.got(token.LParen):
		text += p.want(token.RParen).Text()
	case p.got(token.LBracket):
		text += p.want(token.RBracket).Text()
	case p.tok.Kind >= token.Not && p.tok.Kind <= token.Assign || p.tok.Kind == token.Comma:
		p.next()
	default:
		p.fail("an operator that can be overloaded")
	}
	t.Name = p.Names.Get("operator" + text)
	return t
}

// templateArguments = "<" [ argument { "," argument } ] ">" .
func (p *parser) templateArguments() []Expr {
	p.want(token.Less)
	p.enter()
	args := []Expr{}
	for more := p.tok.Kind != token.Greater && p.tok.Kind != token.Shr; more; more = p.got(token.Comma) {
		args = append(args, p.templateArgument())
	}
	p.leave()
	p.closeAngle()
	return args
}

func (p *parser) templateArgument() Expr {
	end := p.scanType(p.at)
	if end != 0 && p.tokens[end].Kind != token.LParen {
		return p.abstractType()
	}
	outer := p.inAngles
	p.inAngles = true
	x := p.conditional()
	p.inAngles = outer
	return x
}

// closeAngle takes a >, or the first half of a >>.
func (p *parser) closeAngle() {
	if p.tok.Kind == token.Shr {
		p.tok.Kind, p.tokens[p.at].Kind = token.Greater, token.Greater
		return
	}
	p.want(token.Greater)
}
