package syntax

import (
	"fmt"
	"unicode/utf8"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/limit"
)

// Config is what the parser is given besides tokens.
type Config struct {
	// Predeclared tells the names of HLSL's own types.
	Predeclared func(name string) Class
	Names       *token.Names
	Log         *source.Log
	Meter       *limit.Meter
}

// Parser reads the source of one compilation, and the bodies of the built-in functions that it uses.
type Parser struct{ parser }

type parser struct {
	Config
	tokens []token.Token
	at     int
	tok    token.Token
	file   *File
	depth  int
	// inAngles says that > ends the expression, which is the argument of a template.
	inAngles bool
	// lastError is the index of the token at which the last error was found, or -1.
	lastError  int
	modifierOf token.Table[Modifiers]
	classes
}

// New makes a parser.
func New(config Config) *Parser {
	p := &Parser{parser{Config: config, file: new(File), lastError: -1}}
	for i, word := range modifierWords {
		p.modifierOf.Set(p.Names.Get(word), 1<<i)
	}
	return p
}

func (p *parser) start(tokens []token.Token) {
	p.tokens, p.at, p.tok, p.scope = tokens, 0, tokens[0], new(scope)
}

// File reads declarations up to EOF. It may change the tokens.
func (p *Parser) File(tokens []token.Token) *File {
	last := len(tokens) - 1
	if last > 0 {
		// The end is blamed on the last line that has code.
		tokens[last].Pos = p.Log.After(tokens[last-1].Pos, len(tokens[last-1].Text()))
	}
	p.start(tokens)
	for {
		p.file.Decls = append(p.file.Decls, p.declarations()...)
		if p.tok.Kind == token.EOF {
			return p.file
		}
		p.errorf(p.tok.Pos, "this '}' closes nothing")
		p.next()
	}
}

// Text reads source that belongs to the compiler, and so has no place. In it, typeNames are types.
func (p *Parser) Text(text string, typeNames ...*token.Name) *Block {
	p.start(append(token.ScanAll(p.Names, "{"+text+"}", 0), token.Token{}))
	for _, name := range typeNames {
		p.declare(name, Type)
	}
	return p.block()
}

func (p *parser) next() token.Token {
	t := p.tok
	if t.Kind != token.EOF {
		p.at++
		p.tok = p.tokens[p.at]
	}
	return t
}

// here is a call so that Go reads the place before any later call in the same expression moves on.
func (p *parser) here() node { return node{p.tok.Pos} }

// peek returns the kind of a later token.
func (p *parser) peek(ahead int) token.Kind { return p.tokens[min(p.at+ahead, len(p.tokens)-1)].Kind }

func (p *parser) got(kind token.Kind) bool {
	if p.tok.Kind != kind {
		return false
	}
	p.next()
	return true
}

func (p *parser) isWord(text string) bool {
	return p.tok.Kind == token.Identifier && p.tok.Name.Text == text
}

// errorf leaves out an error that comes right behind another, of which it is most likely an echo.
func (p *parser) errorf(pos source.Pos, format string, args ...any) {
	if p.lastError < 0 || p.at > p.lastError+1 {
		p.Log.Errorf(pos, format, args...)
	}
	p.lastError = p.at
}

// abandoned unwinds to the statement or declaration that is being read.
type abandoned struct{}

func (p *parser) fail(wanted string) {
	switch p.tok.Kind {
	case token.EOF:
		p.errorf(p.tok.Pos, "expected %s, but the source ends here", wanted)
	case token.Stray:
		p.errorf(p.tok.Pos, "%s", describeStray(p.tok.Text()))
	default:
		p.errorf(p.tok.Pos, "expected %s, found '%s'", wanted, p.tok.Text())
	}
	panic(abandoned{})
}

func describeStray(text string) string {
	r, _ := utf8.DecodeRuneInString(text)
	switch r {
	case '"', '\'':
		return "this " + text + " is not closed on its line"
	case utf8.RuneError:
		return fmt.Sprintf("the byte 0x%02X can stand only in a comment", text[0])
	}
	return fmt.Sprintf("the character %#U can stand only in a comment", r)
}

func (p *parser) want(kind token.Kind) token.Token {
	if p.tok.Kind != kind {
		p.fail("'" + kind.String() + "'")
	}
	return p.next()
}

// wantSemicolon blames the line that lacks it. If the next line starts afresh, it reads on as if it were there.
func (p *parser) wantSemicolon(after string) {
	if p.got(token.Semicolon) {
		return
	}
	if p.tok.Kind == token.Stray {
		p.fail("';'")
	}
	last := p.tokens[p.at-1]
	p.errorf(p.Log.After(last.Pos, len(last.Text())), "expected ';' after %s", after)
	if p.tok.Flags&token.StartsLine == 0 && p.tok.Kind != token.RBrace {
		panic(abandoned{})
	}
}

func (p *parser) name() token.Token {
	if p.tok.Kind != token.Identifier || p.modifierOf.Get(p.tok.Name)&(Sample-1) != 0 {
		p.fail("a name")
	}
	return p.next()
}

func (p *parser) enter() {
	p.depth++
	p.Meter.CheckNesting(p.depth, p.tok.Pos.ForIR())
}

func (p *parser) leave() { p.depth-- }

// recovering reads one statement or declaration. After an error it passes over the rest of that, and returns nil.
func (p *parser) recovering(read func(*parser) Stmt) (s Stmt) {
	start, depth, outer := p.at, p.depth, p.scope
	defer func() {
		cause := recover()
		if cause == (abandoned{}) {
			p.depth, p.scope, p.inAngles = depth, outer, false
			p.skipStatement(start)
		} else if cause != nil {
			panic(cause)
		}
	}()
	p.Meter.Tick(16)
	return read(p)
}

// skipStatement goes behind the ; or } that ends the statement with the error, but not out of the block around it.
func (p *parser) skipStatement(start int) {
	failed, braces, inHeader := p.at, 0, false
	p.at, p.tok = start, p.tokens[start]
	for p.tok.Kind != token.EOF && (p.tok.Kind != token.RBrace || braces > 0) {
		t := p.next()
		switch t.Kind {
		case token.Identifier:
			p.file.Skipped.Set(t.Name, true)
		case token.For:
			inHeader = true
		case token.LBrace:
			braces, inHeader = braces+1, false
		case token.RBrace:
			braces--
		}
		ends := t.Kind == token.Semicolon && !inHeader || t.Kind == token.RBrace
		if ends && braces == 0 && p.at > failed && p.tok.Kind != token.Else {
			break
		}
	}
	p.lastError = p.at - 1
}

// skipBalanced passes over an opening token, and all up to the one that closes it.
func (p *parser) skipBalanced(closing token.Kind) {
	opening := p.next().Kind
	for open := 1; open > 0; {
		switch p.tok.Kind {
		case token.EOF:
			p.want(closing)
		case opening:
			open++
		case closing:
			open--
		}
		p.next()
	}
}
