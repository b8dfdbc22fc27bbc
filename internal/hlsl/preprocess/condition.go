package preprocess

import (
	"math"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/ir"
)

// isTrue reads and computes the expression of an #if or #elif.
func (p *Preprocessor) isTrue(directive token.Token) bool {
	outer := p.inCondition
	p.inCondition = true
	c := calculator{Preprocessor: p, tokens: p.expandAll(p.line()), directive: directive}
	p.inCondition = outer
	result := c.conditional()
	if len(c.tokens) > 0 {
		c.fail("an operator")
	}
	return result.bits != 0
}

// isDefined reads the operand of the operator defined, and returns 1 or 0.
func (p *Preprocessor) isDefined(operator token.Token) token.Token {
	hasParentheses := p.takesParenthesis()
	name := p.unexpanded()
	if !name.Kind.IsWord() || hasParentheses && p.unexpanded().Kind != token.RParen {
		p.Log.Fatalf(operator.Pos, "defined takes the name of a macro")
	}
	digit := "0"
	if p.macros.Get(name.Name) != nil {
		digit = "1"
	}
	return token.Token{Kind: token.Number, Pos: operator.Pos, Name: p.Names.Get(digit)}
}

// calculator computes in 64 bits.
type calculator struct {
	*Preprocessor
	tokens    []token.Token
	directive token.Token
	nesting   int
	// isSkipped says that && , || or ?: ignores the current operand, which may then divide by zero.
	isSkipped bool
}

type integer struct {
	bits       uint64
	isUnsigned bool
}

func truth(holds bool) integer {
	if holds {
		return integer{bits: 1}
	}
	return integer{}
}

func (c *calculator) fail(wanted string) {
	if len(c.tokens) == 0 {
		c.Log.Fatalf(c.directive.Pos, "expected %s at the end of this #%s", wanted, c.directive.Text())
	}
	c.Log.Fatalf(c.tokens[0].Pos, "expected %s in this #%s, found '%s'", wanted, c.directive.Text(), c.tokens[0].Text())
}

func (c *calculator) takes(kind token.Kind) bool {
	found := len(c.tokens) > 0 && c.tokens[0].Kind == kind
	if found {
		c.tokens = c.tokens[1:]
	}
	return found
}

func (c *calculator) need(kind token.Kind) {
	if !c.takes(kind) {
		c.fail("'" + kind.String() + "'")
	}
}

// nested computes an operand that may not count.
func (c *calculator) nested(counts bool, operand func() integer) integer {
	outer := c.isSkipped
	c.isSkipped = outer || !counts
	c.nesting++
	c.Meter.CheckNesting(c.nesting, c.directive.Pos.ForIR())
	result := operand()
	c.nesting--
	c.isSkipped = outer
	return result
}

func (c *calculator) conditional() integer {
	x := c.binary(1)
	if !c.takes(token.Question) {
		return x
	}
	ifTrue := c.nested(x.bits != 0, c.conditional)
	c.need(token.Colon)
	result := c.nested(x.bits == 0, c.conditional)
	if x.bits != 0 {
		result.bits = ifTrue.bits
	}
	result.isUnsigned = result.isUnsigned || ifTrue.isUnsigned
	return result
}

func (c *calculator) binary(weakest int) integer {
	x := c.unary()
	for len(c.tokens) > 0 && c.tokens[0].Kind.Precedence() >= weakest {
		operator := c.tokens[0]
		c.tokens = c.tokens[1:]
		isDecided := operator.Kind == token.AndAnd && x.bits == 0 || operator.Kind == token.OrOr && x.bits != 0
		y := c.nested(!isDecided, func() integer { return c.binary(operator.Kind.Precedence() + 1) })
		x = c.apply(operator, x, y)
	}
	return x
}

func (c *calculator) apply(operator token.Token, x, y integer) integer {
	kind := operator.Kind
	isUnsigned := x.isUnsigned || y.isUnsigned && !kind.IsShift()
	scalar := types.Int64
	if isUnsigned {
		scalar = types.Uint64
	}
	switch {
	case kind == token.AndAnd:
		return truth(x.bits != 0 && y.bits != 0)
	case kind == token.OrOr:
		return truth(x.bits != 0 || y.bits != 0)
	case kind.IsComparison():
		return truth(ir.CompareInts(scalar.Predicate(kind), 64, x.bits, y.bits))
	}
	bits, isDefined := ir.FoldInt(scalar.Operation(kind), 64, x.bits, y.bits)
	if !isDefined && !c.isSkipped && !kind.IsShift() {
		c.Log.Fatalf(operator.Pos, "this #%s divides by zero", c.directive.Text())
	}
	return integer{bits, isUnsigned}
}

func (c *calculator) unary() integer {
	switch {
	case c.takes(token.Not):
		return truth(c.nested(true, c.unary).bits == 0)
	case c.takes(token.Add):
		return c.nested(true, c.unary)
	case c.takes(token.Sub):
		x := c.nested(true, c.unary)
		return integer{-x.bits, x.isUnsigned}
	case c.takes(token.Tilde):
		x := c.nested(true, c.unary)
		return integer{^x.bits, x.isUnsigned}
	case c.takes(token.LParen):
		x := c.nested(true, c.conditional)
		c.need(token.RParen)
		return x
	case len(c.tokens) == 0:
		c.fail("a value")
	}
	return c.atom()
}

// atom takes a word that is no macro as 0.
func (c *calculator) atom() integer {
	t := c.tokens[0]
	result := truth(t.Kind == token.True)
	switch {
	case t.Kind == token.Number || t.Kind == token.Character:
		literal, err := token.ParseLiteral(t)
		if err != nil || literal.IsFloat {
			c.fail("an integer")
		}
		result = integer{literal.Int, strings.HasPrefix(literal.Suffix, "u") || literal.Int > math.MaxInt64}
	case !t.Kind.IsWord():
		c.fail("a value")
	}
	c.tokens = c.tokens[1:]
	return result
}
