// Package preprocess follows the directives of a shader and expands its macros, as C's preprocessor does.
package preprocess

import (
	"fmt"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/limit"
)

// Define is a macro that the source starts with. Its Name may end with a list of parameters.
type Define struct{ Name, Value string }

// Config is what the preprocessor is given besides the main file.
type Config struct {
	Defines []Define
	// IncludeDirs are searched after the folders of the including files.
	IncludeDirs []string
	// Open returns the text of a file, or an error that is fs.ErrNotExist. Paths have forward slashes, and are clean.
	Open  func(path string) (string, error)
	Names *token.Names
	Log   *source.Log
	Meter *limit.Meter
}

// Preprocessor reads one shader.
type Preprocessor struct {
	Config
	// Included lists the files that were read for an #include, each once.
	Included []string

	macros token.Table[*macro]
	// files has the main file first, and the one being read last.
	files []*openFile
	known map[string]*knownFile
	// bytesRead counts a file again for each time that it is included.
	bytesRead int
	// pending holds tokens that come before the rest of the file. The last is read first.
	pending []run
	// depth counts the arguments and conditions that are being expanded, one within the other.
	depth int
	// inCondition says that the tokens being expanded are those of an #if.
	inCondition bool
	packing     token.Flags
	counter     int
}

// New defines the macros of a configuration.
func New(config Config) *Preprocessor {
	p := &Preprocessor{Config: config, known: map[string]*knownFile{}}
	p.defineBuiltIns()
	var lines strings.Builder
	for _, d := range config.Defines {
		lines.WriteString("#define " + strings.ReplaceAll(d.Name+" "+d.Value, "\n", " ") + "\n")
	}
	p.Run("<options>", lines.String())
	return p
}

// Run returns the tokens of a main file and of all that it includes. The last is EOF.
func (p *Preprocessor) Run(name, text string) []token.Token {
	p.enter(p.remember(name, text, nil), 0)
	tokens := make([]token.Token, 0, len(text)/4+1)
	for {
		t := p.expanded()
		t.Flags |= p.packing
		tokens = append(tokens, t)
		if t.Kind == token.EOF {
			p.files = nil
			return tokens
		}
		p.Meter.Expand(1)
	}
}

// Expand returns what a macro without parameters stands for at the end of the source, or nil if there is none.
func (p *Preprocessor) Expand(name string) []token.Token {
	word := p.Names.Get(name)
	m := p.macros.Get(word)
	if m == nil || m.builtIn != nil {
		return nil
	}
	return p.expandAll([]token.Token{{Kind: token.Identifier, Pos: m.pos, Name: word}})
}

// WasExpanded reports whether the source has used a macro that it starts with.
func (p *Preprocessor) WasExpanded(name string) bool {
	m := p.macros.Get(p.Names.Get(name))
	return m != nil && m.wasExpanded
}

// fromFile returns the next token that is no part of a directive.
func (p *Preprocessor) fromFile() token.Token {
	for {
		f := p.file()
		t := f.Next()
		switch {
		case t.Kind == token.Hash && t.Flags&token.StartsLine != 0:
			p.directive(t)
		case t.Kind != token.EOF:
			f.noteContent()
			return t
		case !p.leave():
			return t
		}
	}
}

// Print spells tokens as text, with #line where they do not follow each other in one file.
func Print(tokens []token.Token, places *source.Map) string {
	const mostBlankLines = 4
	var out strings.Builder
	var last source.Place
	var packing token.Flags
	for i, t := range tokens[:len(tokens)-1] {
		at := places.Place(t.Pos)
		under := t.Flags & (token.UnderRowMajor | token.UnderColumnMajor)
		if under != packing {
			out.WriteString("\n#pragma pack_matrix(" + packingName(under) + ")")
			packing, last = under, source.Place{}
		}
		gap := at.Line - last.Line
		switch {
		case at.File != last.File || gap < 0 || gap > mostBlankLines:
			fmt.Fprintf(&out, "\n#line %d %q\n", at.Line, at.File)
		case gap > 0:
			out.WriteString(strings.Repeat("\n", gap))
			out.WriteString(at.Text[:len(at.Text)-len(strings.TrimLeft(at.Text, " \t"))])
		case t.Flags&token.AfterSpace != 0 || couldJoin(tokens[i-1], t):
			out.WriteByte(' ')
		}
		out.WriteString(t.Text())
		last = at
	}
	return strings.TrimPrefix(out.String(), "\n") + "\n"
}

// couldJoin reports whether two tokens that came from different places might be read back as one.
func couldJoin(a, b token.Token) bool {
	isBracket := func(t token.Token) bool { return t.Kind >= token.LParen && t.Kind <= token.Comma }
	wereAdjacent := b.Pos == a.Pos+source.Pos(len(a.Text()))
	return !isBracket(a) && !isBracket(b) && (!wereAdjacent || len(a.Text()) == 1 && (a.Name == nil) == (b.Name == nil))
}

func packingName(under token.Flags) string {
	if under == token.UnderRowMajor {
		return "row_major"
	}
	return "column_major"
}
