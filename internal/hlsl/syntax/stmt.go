package syntax

import "github.com/gpulower/gpulower/internal/hlsl/token"

// block = "{" { statement } "}" .
func (p *parser) block() *Block {
	b, errorBefore := &Block{node: node{p.want(token.LBrace).Pos}}, p.lastError
	p.open()
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		s := p.recovering((*parser).statement)
		if s != nil {
			b.List = append(b.List, s)
		}
	}
	p.close()
	b.End, b.HasGaps = p.tok.Pos, p.lastError != errorBefore
	if !p.got(token.RBrace) {
		p.errorf(p.tok.Pos, "the '{' on line %d has no '}'", p.Log.Place(b.Pos).Line)
		b.HasGaps = true
	}
	return b
}

func (p *parser) statement() Stmt {
	p.enter()
	s := p.statementWith(p.attributes())
	p.leave()
	return s
}

func (p *parser) statementWith(attributes []Attribute) Stmt {
	at := p.here()
	switch p.tok.Kind {
	case token.LBrace:
		return p.block()
	case token.Semicolon:
		p.next()
		return &Block{node: at}
	case token.If:
		return p.ifStatement(attributes)
	case token.For, token.While, token.Do:
		return p.loop(attributes)
	case token.Switch:
		p.next()
		return &Switch{at, attributes, p.conditionInParentheses(), p.switchBody()}
	case token.Case, token.Default:
		label := &Case{node: at}
		if p.next().Kind == token.Case {
			label.Value = p.conditional()
		}
		p.want(token.Colon)
		return label
	case token.Break, token.Continue, token.Discard, token.Return:
		jump := &Jump{node: at, Keyword: p.next().Kind}
		if jump.Keyword == token.Return && p.tok.Kind != token.Semicolon {
			jump.Value = p.initializer()
			for p.tok.Kind == token.Comma {
				jump.Value = &Binary{node{p.next().Pos}, token.Comma, jump.Value, p.assignment()}
			}
		}
		p.wantSemicolon(jump.Keyword.String())
		return jump
	}
	return p.simpleStatement(attributes)
}

// simpleStatement = declaration | expression ";" .
func (p *parser) simpleStatement(attributes []Attribute) Stmt {
	if p.startsDeclaration() {
		return p.declarationWith(attributes)
	}
	s := &ExprStmt{p.here(), p.expression()}
	p.wantSemicolon("the expression")
	return s
}

// startsDeclaration takes any two names in a row as one, so that a mistyped type is called that.
func (p *parser) startsDeclaration() bool {
	switch p.tok.Kind {
	case token.Typedef, token.Using, token.Struct, token.Class, token.Enum, token.Template, token.CBuffer, token.TBuffer:
		return true
	case token.Identifier, token.Scope, token.Typename:
	default:
		return false
	}
	if p.modifierAt(p.at) != 0 || p.startsStaticAssert() {
		return true
	}
	end := p.scanType(p.at)
	if end != 0 {
		return p.tokens[end].Kind != token.LParen
	}
	_, end = p.scanPath(p.at)
	return p.tokens[end].Kind == token.Identifier && p.tokens[end].Flags&token.StartsLine == 0
}

func (p *parser) conditionInParentheses() Node {
	p.want(token.LParen)
	c := p.condition()
	p.want(token.RParen)
	return c
}

// condition = expression | type declarator .
func (p *parser) condition() Node {
	end := p.scanType(p.at)
	if end == 0 || p.tokens[end].Kind != token.Identifier {
		return p.expression()
	}
	d := &VarDecl{node: p.here(), Type: p.typeSpec()}
	d.Declarators = []*Declarator{p.declarator(p.name(), Value)}
	if d.Declarators[0].Init == nil {
		p.fail("'='")
	}
	return d
}

// if = "if" "(" condition ")" statement [ "else" statement ] .
//
// A chain of else if does not count as nesting.
func (p *parser) ifStatement(attributes []Attribute) Stmt {
	var first Stmt
	for link := &first; ; {
		s := &If{node: node{p.next().Pos}, Attributes: attributes, Condition: p.conditionInParentheses(), Then: p.body()}
		*link, link = s, &s.Else
		if !p.got(token.Else) {
			return first
		}
		attributes = p.attributes()
		if p.tok.Kind != token.If {
			p.enter()
			s.Else = p.statementWith(attributes)
			p.leave()
			return first
		}
	}
}

// body is a statement within another. A block does not count as one more level.
func (p *parser) body() Stmt {
	if p.tok.Kind == token.LBrace {
		return p.block()
	}
	return p.statement()
}

func (p *parser) switchBody() *Block {
	if p.tok.Kind == token.LBrace {
		return p.block()
	}
	b := &Block{node: p.here()}
	for isLabel := true; isLabel; {
		s := p.statement()
		_, isLabel = s.(*Case)
		b.List = append(b.List, s)
	}
	return b
}

// loop = "while" "(" condition ")" statement | "do" statement "while" "(" expression ")" ";" | for .
func (p *parser) loop(attributes []Attribute) Stmt {
	s := &Loop{node: p.here(), Attributes: attributes, Keyword: p.next().Kind}
	switch s.Keyword {
	case token.While:
		s.Condition, s.Body = p.conditionInParentheses(), p.body()
	case token.Do:
		s.Body = p.body()
		p.want(token.While)
		s.Condition = p.conditionInParentheses()
		p.wantSemicolon("the loop")
	default:
		p.open()
		p.forHeader(s)
		s.Body = p.body()
		p.close()
	}
	return s
}

// for = "for" "(" ( simpleStatement | ";" ) [ condition ] ";" [ expression ] ")" statement .
func (p *parser) forHeader(s *Loop) {
	p.want(token.LParen)
	if !p.got(token.Semicolon) {
		s.Init = p.simpleStatement(nil)
	}
	if p.tok.Kind != token.Semicolon {
		s.Condition = p.condition()
	}
	p.want(token.Semicolon)
	if p.tok.Kind != token.RParen {
		s.Step = p.expression()
	}
	p.want(token.RParen)
}
