// Package prune drops the functions of included files that a shader cannot reach, before they are parsed.
//
// It goes by names alone: a function stays if its name stands anywhere in what stays. So all overloads of a name
// stay or go together, and no name that remains changes its meaning.
package prune

import (
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// function is a definition, as a range of tokens.
type function struct {
	start, end int
	// namesake is the one before it with the same name, counted from 1.
	namesake int32
	isKept   bool
}

type pruner struct {
	tokens    []token.Token
	names     *token.Names
	functions []function
	// unreached has the last function of each name, counted from 1, until something names it.
	unreached token.Table[int32]
	// waiting has the functions that stay, and whose names are yet to be followed.
	waiting []*function
}

// Reachable returns the tokens that stay, in a new list.
func Reachable(tokens []token.Token, entry string, names *token.Names, places *source.Map) []token.Token {
	p := pruner{tokens: tokens, names: names}
	p.findFunctions(places)
	p.reach(names.Get(entry))
	outside := 0
	for _, f := range p.functions {
		p.follow(tokens[outside:f.start])
		outside = f.end
	}
	p.follow(tokens[outside:])
	for i := 0; i < len(p.waiting); i++ {
		p.follow(tokens[p.waiting[i].start:p.waiting[i].end])
	}
	return p.remaining()
}

func (p *pruner) findFunctions(places *source.Map) {
	// start is that of the declaration, and name is the word before its last outermost parenthesis.
	start, name, open := 0, 0, 0
	for at := 0; at < len(p.tokens); at++ {
		switch p.tokens[at].Kind {
		case token.LParen:
			if open == 0 {
				name = at - 1
			}
			open++
		case token.RParen:
			open--
		case token.LBrace:
			if open == 0 && name > start && isHeading(p.tokens[name-1:at]) {
				at = p.endOfBody(at)
				isWhole := isResult(p.tokens[start:name]) && p.tokens[at].Kind != token.EOF
				if isWhole && isInOneHeader(p.tokens[start].Pos, p.tokens[at].Pos, places) {
					p.add(p.tokens[name].Name, start, at+1)
				}
			}
			start, open = at+1, 0
		case token.RBrace, token.Semicolon:
			start, open = at+1, 0
		}
	}
}

// isHeading takes the tokens from the end of a result's type up to a body. A register, as of a cbuffer, has a colon before it.
func isHeading(tokens []token.Token) bool {
	before := tokens[0].Kind
	return (before == token.Identifier || before == token.Greater || before == token.Shr) && tokens[1].Kind == token.Identifier
}

// isResult reports whether tokens name one type, beside attributes, modifiers and the parameters of a template.
// Anything more may be a declaration that lacks its semicolon, which must not vanish with the function.
func isResult(tokens []token.Token) bool {
	types, open := 0, 0
	for i, t := range tokens {
		switch {
		case t.Kind == token.LBracket || t.Kind == token.Less:
			open++
		case t.Kind == token.RBracket || t.Kind == token.Greater:
			open--
		case t.Kind == token.Shr:
			open -= 2
		case open > 0 || t.Kind == token.Scope || t.Kind == token.Template || t.Kind == token.Typename:
		case t.Kind != token.Identifier:
			return false
		case !syntax.IsModifier(t.Name.Text) && (i == 0 || tokens[i-1].Kind != token.Scope):
			types++
		}
	}
	return types == 1 && open == 0
}

// endOfBody returns the index of the brace that closes one, or else that of EOF.
func (p *pruner) endOfBody(at int) int {
	for open := 0; at < len(p.tokens)-1; at++ {
		switch p.tokens[at].Kind {
		case token.LBrace:
			open++
		case token.RBrace:
			open--
			if open == 0 {
				return at
			}
		}
	}
	return at
}

func isInOneHeader(first, last source.Pos, places *source.Map) bool {
	start, _ := places.InFile(first)
	end, _ := places.InFile(last)
	return start == end && start.IncludedAt != 0
}

func (p *pruner) add(name *token.Name, start, end int) {
	p.functions = append(p.functions, function{start: start, end: end, namesake: p.unreached.Get(name)})
	p.unreached.Set(name, int32(len(p.functions)))
}

func (p *pruner) follow(tokens []token.Token) {
	for i := range tokens {
		switch t := &tokens[i]; {
		case t.Kind == token.Identifier && p.unreached.Get(t.Name) != 0:
			p.reach(t.Name)
		case t.Kind == token.String:
			// A hull shader names its other function so.
			p.reach(p.names.Get(token.Unquote(*t)))
		}
	}
}

func (p *pruner) reach(name *token.Name) {
	for number := p.unreached.Get(name); number != 0; number = p.functions[number-1].namesake {
		f := &p.functions[number-1]
		f.isKept, p.waiting = true, append(p.waiting, f)
	}
	p.unreached.Set(name, 0)
}

func (p *pruner) remaining() []token.Token {
	count := len(p.tokens)
	for _, f := range p.functions {
		if !f.isKept {
			count -= f.end - f.start
		}
	}
	list, from := make([]token.Token, 0, count), 0
	for _, f := range p.functions {
		if !f.isKept {
			list, from = append(list, p.tokens[from:f.start]...), f.end
		}
	}
	return append(list, p.tokens[from:]...)
}
