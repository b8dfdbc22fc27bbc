package preprocess

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// run is tokens that are yet to be read: the expansion of a macro, or tokens that were put back.
type run struct {
	tokens []token.Token
	macro  *macro
}

// unexpanded returns the next token as it stands.
func (p *Preprocessor) unexpanded() token.Token {
	for len(p.pending) > 0 {
		r := &p.pending[len(p.pending)-1]
		if len(r.tokens) > 0 {
			t := r.tokens[0]
			// The EOF behind an argument stays, so that nothing reads past it.
			if t.Kind != token.EOF {
				r.tokens = r.tokens[1:]
			}
			return t
		}
		if r.macro != nil {
			r.macro.isExpanding = false
		}
		p.pending = p.pending[:len(p.pending)-1]
	}
	return p.fromFile()
}

// expanded returns the next token that no macro replaces.
func (p *Preprocessor) expanded() token.Token {
	for {
		t := p.unexpanded()
		if !t.Kind.IsWord() || t.Flags&token.NeverExpands != 0 {
			return t
		}
		m := p.macros.Get(t.Name)
		switch {
		case p.inCondition && t.Name.Text == "defined":
			return p.isDefined(t)
		case m == nil:
			return t
		case m.isExpanding:
			t.Flags |= token.NeverExpands
			return t
		case m.builtIn != nil:
			p.depth++
			p.Meter.CheckNesting(p.depth, t.Pos.ForIR())
			text := m.builtIn(p, t)
			p.depth--
			p.pending = append(p.pending, run{tokens: token.ScanAll(p.Names, text, t.Pos)})
		case !m.takesArguments:
			p.substitute(t, m, nil)
		case p.takesParenthesis():
			p.substitute(t, m, p.readArguments(t, m))
		default:
			return t
		}
	}
}

// expandAll expands tokens by themselves, with nothing behind them.
func (p *Preprocessor) expandAll(tokens []token.Token) []token.Token {
	isMacro := func(t token.Token) bool { return t.Kind.IsWord() && (p.inCondition || p.macros.Get(t.Name) != nil) }
	if !slices.ContainsFunc(tokens, isMacro) {
		return tokens
	}
	p.depth++
	p.Meter.CheckNesting(p.depth, tokens[0].Pos.ForIR())
	outer := len(p.pending)
	p.pending = append(p.pending, run{tokens: endOfTokens}, run{tokens: tokens})
	result := make([]token.Token, 0, len(tokens))
	for t := p.expanded(); t.Kind != token.EOF; t = p.expanded() {
		p.Meter.Expand(1)
		result = append(result, t)
	}
	p.pending = p.pending[:outer]
	p.depth--
	return result
}

var endOfTokens = []token.Token{{Kind: token.EOF}}

func (p *Preprocessor) takesParenthesis() bool {
	t := p.unexpanded()
	if t.Kind != token.LParen && t.Kind != token.EOF {
		p.pending = append(p.pending, run{tokens: []token.Token{t}})
	}
	return t.Kind == token.LParen
}

// readArguments reads up to the closing parenthesis, and returns one argument for each parameter.
func (p *Preprocessor) readArguments(use token.Token, m *macro) [][]token.Token {
	arguments := make([][]token.Token, 1, m.numParams+1)
	for nested := 0; ; {
		t, last := p.unexpanded(), len(arguments)-1
		p.Meter.Expand(1)
		switch {
		case t.Kind == token.EOF:
			p.Log.Fatalf(use.Pos, "the arguments of the macro '%s' have no closing ')'", use.Name)
		case t.Kind == token.RParen && nested == 0:
			return p.countArguments(use, m, arguments)
		case t.Kind == token.Comma && nested == 0 && (!m.isVariadic || len(arguments) < m.numParams):
			arguments = append(arguments, nil)
			continue
		case t.Kind == token.LParen:
			nested++
		case t.Kind == token.RParen:
			nested--
		case t.Kind.IsWord() && p.macros.Get(t.Name) != nil && p.macros.Get(t.Name).isExpanding:
			t.Flags |= token.NeverExpands
		}
		arguments[last] = append(arguments[last], t)
	}
}

func (p *Preprocessor) countArguments(use token.Token, m *macro, arguments [][]token.Token) [][]token.Token {
	given := len(arguments)
	isEmpty := given == 1 && arguments[0] == nil
	switch {
	case given == m.numParams, isEmpty && m.numParams == 0:
		return arguments
	case m.isVariadic && given == m.numParams-1:
		return append(arguments, nil)
	}
	p.Log.Errorf(use.Pos, "the macro '%s' takes %d arguments, not %d", m.Name, m.numParams, given).Notef(m.pos, "it is defined here")
	panic(source.ErrLogged)
}

// substitute puts the body of a macro, with its arguments, in front of what is left to read.
// An argument keeps its places, so that an error in it points at the user's own text.
func (p *Preprocessor) substitute(use token.Token, m *macro, arguments [][]token.Token) {
	p.Meter.Expand(1 + len(m.body))
	if len(m.body) == 0 {
		return
	}
	base := p.Log.AddExpansion(&m.Macro, use.Pos)
	expandedArguments := make([][]token.Token, len(arguments))
	result := make([]token.Token, 0, len(m.body))
	// hasLeft is false where the left side of a ## is an empty argument.
	isPasting, hasLeft := false, false
	for i := 0; i < len(m.body); i++ {
		t, param := m.body[i], m.params[i]
		t.Pos = base + source.Pos(i)
		piece := []token.Token{t}
		switch {
		case t.Kind == token.Paste:
			isPasting = true
			continue
		case t.Kind == token.Hash && m.takesArguments:
			i++
			piece[0].Kind, piece[0].Name = token.String, p.stringize(arguments[m.params[i]])
		case param == noParam:
		case isPasting && m.isVariadic && param == m.numParams-1 && hasLeft && m.body[i-2].Kind == token.Comma:
			// GNU's ", ## __VA_ARGS__" drops the comma before nothing, and pastes nothing.
			piece, isPasting = arguments[param], false
			if piece == nil {
				result = result[:len(result)-1]
			}
		case isPasting || i+1 < len(m.body) && m.body[i+1].Kind == token.Paste:
			piece = arguments[param]
		default:
			if expandedArguments[param] == nil {
				expandedArguments[param] = p.expandAll(arguments[param])
			}
			piece = expandedArguments[param]
		}
		p.Meter.Expand(len(piece))
		result = p.appendPiece(result, piece, t.Flags, isPasting && hasLeft)
		isPasting, hasLeft = false, len(piece) > 0 || isPasting && hasLeft
	}
	if len(result) > 0 {
		result[0].Flags = withSpacing(result[0].Flags, use.Flags)
	}
	m.isExpanding, m.wasExpanded = true, true
	p.pending = append(p.pending, run{result, m})
}

func withSpacing(flags, from token.Flags) token.Flags {
	return flags&^token.AfterSpace | from&token.AfterSpace
}

func (p *Preprocessor) appendPiece(result, piece []token.Token, spacing token.Flags, pastes bool) []token.Token {
	if len(piece) == 0 {
		return result
	}
	first := piece[0]
	first.Flags = withSpacing(first.Flags, spacing)
	if pastes {
		result[len(result)-1] = p.paste(result[len(result)-1], first)
	} else {
		result = append(result, first)
	}
	return append(result, piece[1:]...)
}

func (p *Preprocessor) paste(left, right token.Token) token.Token {
	text := left.Text() + right.Text()
	p.Meter.Expand(len(text) / 8)
	joined := token.ScanAll(p.Names, text, left.Pos)
	if len(joined) != 1 {
		p.Log.Fatalf(left.Pos, "## makes '%s', which is not one token", text)
	}
	joined[0].Flags = left.Flags & token.AfterSpace
	return joined[0]
}

var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (p *Preprocessor) stringize(argument []token.Token) *token.Name {
	for _, t := range argument {
		p.Meter.Expand(1 + len(t.Text())/8)
	}
	return p.Names.Get(`"` + escaper.Replace(spell(argument)) + `"`)
}

// spell joins tokens, with a space where the source had any.
func spell(tokens []token.Token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&token.AfterSpace != 0 {
			text.WriteByte(' ')
		}
		text.WriteString(t.Text())
	}
	return text.String()
}
