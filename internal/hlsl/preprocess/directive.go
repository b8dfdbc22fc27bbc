package preprocess

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// condition is an #if whose #endif is yet to come.
type condition struct {
	pos source.Pos
	// wasTaken says that one of its branches has been chosen.
	wasTaken, hasElse bool
}

// line takes the rest of a directive.
func (p *Preprocessor) line() (tokens []token.Token) {
	for f := p.file(); !f.AtLineEnd(); {
		p.Meter.Expand(1)
		tokens = append(tokens, f.Next())
	}
	return tokens
}

func (p *Preprocessor) directive(hash token.Token) {
	f := p.file()
	if f.AtLineEnd() {
		return
	}
	word, isFirst := f.Next(), !f.hasContent
	f.noteContent()
	switch word.Text() {
	case "define":
		p.define(word, p.line())
	case "undef":
		if name := p.macroName(word, p.line()); name != nil {
			p.macros.Set(name, nil)
		}
	case "include":
		p.include(word.Pos)
	case "if":
		p.startCondition(hash.Pos, p.isTrue(word))
	case "ifdef":
		name := p.macroName(word, p.line())
		p.startCondition(hash.Pos, name != nil && p.macros.Get(name) != nil)
	case "ifndef":
		name := p.macroName(word, p.line())
		if isFirst {
			f.mayBeGuard = name
		}
		p.startCondition(hash.Pos, name != nil && p.macros.Get(name) == nil)
	case "elif", "else", "endif":
		if !p.continueCondition(word) {
			p.skipBranches()
		}
	case "error":
		p.Log.Errorf(word.Pos, "#error %s", f.RestOfLine())
	case "warning":
		p.Log.Warnf(word.Pos, "#warning %s", f.RestOfLine())
	case "line":
		p.renumber(word.Pos, p.expandAll(p.line()))
	case "pragma":
		p.pragma(p.line())
	default:
		p.otherDirective(word)
	}
}

func (p *Preprocessor) otherDirective(word token.Token) {
	rest := p.line()
	if word.Kind == token.Number {
		p.renumber(word.Pos, slices.Insert(rest, 0, word))
		return
	}
	known := strings.Fields("define undef include if ifdef ifndef elif else endif error warning line pragma")
	p.Log.Errorf(word.Pos, "unknown directive #%s%s", word.Text(), diag.Suggest(word.Text(), known))
}

// macroName returns the name that a directive starts with, or nil after an error.
func (p *Preprocessor) macroName(directive token.Token, rest []token.Token) *token.Name {
	if len(rest) == 0 || !rest[0].Kind.IsWord() || rest[0].Name.Text == "defined" {
		p.Log.Errorf(directive.Pos, "#%s needs the name of a macro", directive.Text())
		return nil
	}
	return rest[0].Name
}

func (p *Preprocessor) startCondition(pos source.Pos, holds bool) {
	f := p.file()
	f.conditions = append(f.conditions, condition{pos: pos, wasTaken: holds})
	if !holds {
		p.skipBranches()
	}
}

// continueCondition takes an #elif, #else or #endif, and reports whether the text behind it counts.
func (p *Preprocessor) continueCondition(word token.Token) bool {
	f := p.file()
	if len(f.conditions) == 0 {
		p.Log.Errorf(word.Pos, "#%s without #if", word.Text())
		p.line()
		return true
	}
	last := len(f.conditions) - 1
	if word.Text() == "endif" {
		f.conditions = f.conditions[:last]
		p.line()
		return true
	}
	c := &f.conditions[last]
	if c.hasElse {
		p.Log.Errorf(word.Pos, "#%s after #else", word.Text())
	}
	if last == 0 {
		f.mayBeGuard = nil
	}
	c.hasElse = word.Text() == "else"
	holds := !c.wasTaken && (c.hasElse || p.isTrue(word))
	c.wasTaken = c.wasTaken || holds
	p.line()
	return holds
}

// skipBranches passes over the text up to the branch that is taken, or to the end of the condition.
func (p *Preprocessor) skipBranches() {
	f := p.file()
	for nested := 0; ; {
		f.SkipToDirective()
		if f.Next().Kind == token.EOF {
			return
		}
		p.Meter.Tick(1)
		if f.AtLineEnd() {
			continue
		}
		word := f.Next()
		switch word.Text() {
		case "if", "ifdef", "ifndef":
			nested++
		case "elif", "else", "endif":
			if nested == 0 && p.continueCondition(word) {
				return
			}
			if word.Text() == "endif" {
				nested--
			}
		}
	}
}

// renumber is #line.
func (p *Preprocessor) renumber(pos source.Pos, rest []token.Token) {
	line, err := strconv.ParseUint(spell(rest[:min(len(rest), 1)]), 10, 31)
	if err != nil || len(rest) > 1 && rest[1].Kind != token.String {
		p.Log.Errorf(pos, `#line takes a number, and then perhaps a "name"`)
		return
	}
	name := p.Log.Place(pos).File
	if len(rest) > 1 {
		name = strings.ReplaceAll(strings.Trim(rest[1].Text(), `"`), `\\`, `\`)
	}
	p.file().places.Rename(pos, int(line), name)
}

// pragma passes over those that it does not know, as DXC does.
func (p *Preprocessor) pragma(words []token.Token) {
	if len(words) == 0 {
		return
	}
	var argument token.Token
	if len(words) == 4 && words[1].Kind == token.LParen {
		argument = words[2]
	}
	switch words[0].Text() {
	case "once":
		p.file().isOnce = true
	case "pack_matrix":
		p.packMatrices(words[0].Pos, argument.Text())
	case "push_macro", "pop_macro":
		p.Log.Warnf(words[0].Pos, "#pragma %s has no effect, as in DXC", words[0].Text())
	}
}

func (p *Preprocessor) packMatrices(pos source.Pos, order string) {
	switch order {
	case "row_major":
		p.packing = token.UnderRowMajor
	case "column_major":
		p.packing = token.UnderColumnMajor
	default:
		p.Log.Warnf(pos, "#pragma pack_matrix takes (row_major) or (column_major), so this one has no effect")
	}
}
