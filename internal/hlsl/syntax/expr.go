package syntax

import (
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// expression = assignment { "," assignment } .
func (p *parser) expression() Expr {
	x := p.assignment()
	for p.tok.Kind == token.Comma {
		x = &Binary{node{p.next().Pos}, token.Comma, x, p.assignment()}
	}
	return x
}

// assignment = conditional [ ( "=" | "+=" | ... ) assignment ] .
func (p *parser) assignment() Expr {
	p.enter()
	x := p.conditional()
	if p.tok.Kind.IsAssignment() {
		operator := p.next()
		x = &Binary{node{operator.Pos}, operator.Kind, x, p.assignment()}
	}
	p.leave()
	return x
}

// conditional = binary [ "?" expression ":" assignment ] .
func (p *parser) conditional() Expr {
	x := p.binary(1)
	if p.tok.Kind != token.Question {
		return x
	}
	c := &Conditional{node: node{p.next().Pos}, Condition: x, X: p.expression()}
	p.want(token.Colon)
	c.Y = p.assignment()
	return c
}

// binary = unary { operator unary } .
func (p *parser) binary(weakest int) Expr {
	x := p.unary()
	for p.tok.Kind.Precedence() >= weakest {
		if p.inAngles && (p.tok.Kind == token.Greater || p.tok.Kind == token.Shr) {
			break
		}
		operator := p.next()
		x = &Binary{node{operator.Pos}, operator.Kind, x, p.binary(operator.Kind.Precedence() + 1)}
	}
	return x
}

// unary = ( "+" | "-" | "!" | "~" | "++" | "--" | "(" type ")" ) unary | "sizeof" ( "(" type ")" | unary ) | postfix .
func (p *parser) unary() Expr {
	at := p.here()
	switch p.tok.Kind {
	case token.Add, token.Sub, token.Not, token.Tilde, token.Increment, token.Decrement:
		return &Unary{node: at, Op: p.next().Kind, X: p.operand()}
	case token.Sizeof:
		p.next()
		if p.startsCast() {
			return &Sizeof{at, p.typeInParentheses()}
		}
		return &Sizeof{at, p.operand()}
	case token.Mul, token.And:
		p.errorf(at.Pos, "HLSL has no pointers, so '%s' needs a value on each side", p.tok.Kind)
		panic(abandoned{})
	}
	if p.startsCast() {
		return &Cast{at, p.typeInParentheses(), p.operand()}
	}
	return p.postfix(p.primary())
}

func (p *parser) operand() Expr {
	p.enter()
	x := p.unary()
	p.leave()
	return x
}

func (p *parser) startsCast() bool {
	if p.tok.Kind != token.LParen {
		return false
	}
	end := p.scanType(p.at + 1)
	return end != 0 && (p.tokens[end].Kind == token.RParen || p.tokens[end].Kind == token.LBracket || p.modifierAt(end) != 0)
}

func (p *parser) typeInParentheses() *TypeSpec {
	p.want(token.LParen)
	t := p.abstractType()
	p.want(token.RParen)
	return t
}

// postfix = primary { "(" arguments ")" | "[" expression "]" | "." [ "template" ] path | "++" | "--" } .
func (p *parser) postfix(x Expr) Expr {
	for length := p.depth; ; length++ {
		at := p.here()
		p.Meter.CheckNesting(length, at.Pos.ForIR())
		switch p.tok.Kind {
		case token.LParen:
			x = &Call{node{x.Position()}, x, p.arguments()}
		case token.LBracket:
			x = &Index{at, x, p.enclosed(token.RBracket)}
		case token.Dot:
			p.next()
			x = &Member{p.here(), x, p.memberName()}
		case token.Increment, token.Decrement:
			x = &Unary{node: at, Op: p.next().Kind, IsPostfix: true, X: x}
		case token.Arrow:
			p.errorf(at.Pos, "HLSL has no pointers; use '.' in place of '->'")
			panic(abandoned{})
		default:
			return x
		}
	}
}

func (p *parser) memberName() *Path {
	isTemplate := p.got(token.Template)
	if p.peek(1) == token.Scope {
		path, _ := p.path(false)
		return path
	}
	name := p.nameOrOperator()
	part := Part{Pos: name.Pos, Name: name.Name}
	if p.tok.Kind == token.Less {
		mayBeTemplate := p.everOf(name.Name)&functionTemplate != 0 || name.Name.Text == "Load" || name.Name.Text == "Store"
		if isTemplate || p.startsTypeArguments() || mayBeTemplate && p.tokens[p.scanAngles(p.at)].Kind == token.LParen {
			part.Args = p.templateArguments()
		}
	}
	return &Path{node: node{name.Pos}, Parts: []Part{part}}
}

// enclosed reads an opening bracket, an expression and the closing bracket.
func (p *parser) enclosed(closing token.Kind) Expr {
	outer := p.inAngles
	p.inAngles = false
	p.next()
	x := p.expression()
	p.want(closing)
	p.inAngles = outer
	return x
}

// arguments = "(" [ assignment { "," assignment } ] ")" .
func (p *parser) arguments() (args []Expr) {
	outer := p.inAngles
	p.inAngles = false
	p.want(token.LParen)
	for more := p.tok.Kind != token.RParen; more; more = p.got(token.Comma) {
		args = append(args, p.assignment())
	}
	p.want(token.RParen)
	p.inAngles = outer
	return args
}

// primary = literal | string { string } | "(" expression ")" | path | type .
//
// A type must be followed by the arguments of its constructor.
func (p *parser) primary() Expr {
	at := p.here()
	switch p.tok.Kind {
	case token.Number, token.Character, token.True, token.False, token.This:
		return &Literal{at, p.next()}
	case token.String:
		var text strings.Builder
		for p.tok.Kind == token.String {
			text.WriteString(token.Unquote(p.next()))
		}
		return &String{at, text.String()}
	case token.LParen:
		return p.enclosed(token.RParen)
	case token.Identifier, token.Scope, token.Typename, token.Operator:
	default:
		p.fail("an expression")
	}
	if p.scanType(p.at) == 0 {
		path, _ := p.path(false)
		return path
	}
	t := p.typeSpec()
	if p.tok.Kind != token.LParen {
		p.fail("'(' after the name of a type")
	}
	return t
}

// initializer = assignment | "{" [ initializer { "," initializer } [ "," ] ] "}" .
func (p *parser) initializer() Expr {
	if p.tok.Kind != token.LBrace {
		return p.assignment()
	}
	list := &InitList{node: node{p.next().Pos}}
	p.enter()
	for more := true; more && p.tok.Kind != token.RBrace; more = p.got(token.Comma) {
		list.Items = append(list.Items, p.initializer())
	}
	p.leave()
	p.want(token.RBrace)
	return list
}
