package preprocess

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

type macro struct {
	source.Macro
	pos source.Pos
	// takesArguments is true even for an empty list of parameters.
	takesArguments, isVariadic bool
	numParams                  int
	body                       []token.Token
	// params has, for each token of the body, the parameter that it names, or noParam.
	params []int
	// isExpanding keeps a macro from expanding within itself.
	isExpanding, wasExpanded bool
	// builtIn returns the text that one of the preprocessor's own macros stands for.
	builtIn func(p *Preprocessor, use token.Token) string
}

const noParam = -1

func (p *Preprocessor) define(directive token.Token, line []token.Token) {
	name := p.macroName(directive, line)
	if name == nil {
		return
	}
	m := &macro{Macro: source.Macro{Name: name.Text}, pos: line[0].Pos, body: line[1:]}
	var params map[*token.Name]int
	if len(m.body) > 0 && m.body[0].Kind == token.LParen && m.body[0].Flags&token.AfterSpace == 0 {
		params = p.readParams(m)
		if params == nil {
			return
		}
	}
	m.Spellings, m.params = make([]source.Pos, len(m.body)), make([]int, len(m.body))
	for i, t := range m.body {
		number, isParam := params[t.Name]
		if !isParam {
			number = noParam
		}
		m.Spellings[i], m.params[i] = t.Pos, number
	}
	if !p.checkOperators(m) {
		return
	}
	old := p.macros.Get(name)
	if old != nil && spell(old.body) != spell(m.body) {
		p.Log.Warnf(m.pos, "the macro '%s' is defined again, with another body", name)
	}
	p.macros.Set(name, m)
}

// readParams takes the parameters off the body, and numbers them. It returns nil after an error.
func (p *Preprocessor) readParams(m *macro) map[*token.Name]int {
	params := map[*token.Name]int{}
	rest := m.body[1:]
	takes := func(kind token.Kind) bool {
		found := len(rest) > 0 && rest[0].Kind == kind
		if found {
			rest = rest[1:]
		}
		return found
	}
	isWellFormed := true
	for more := len(rest) == 0 || rest[0].Kind != token.RParen; more; more = !m.isVariadic && takes(token.Comma) {
		name := p.Names.Get("__VA_ARGS__")
		isNamed := len(rest) > 0 && rest[0].Kind.IsWord()
		if isNamed {
			name, rest = rest[0].Name, rest[1:]
		}
		_, isRepeated := params[name]
		m.isVariadic = takes(token.Ellipsis)
		isWellFormed = isWellFormed && !isRepeated && (isNamed || m.isVariadic)
		params[name] = len(params)
	}
	if !takes(token.RParen) || !isWellFormed {
		p.Log.Errorf(m.pos, "the parameters of a macro must be different names between commas, and end with ')'")
		return nil
	}
	m.takesArguments, m.numParams, m.body = true, len(params), rest
	return params
}

func (p *Preprocessor) checkOperators(m *macro) bool {
	for i, t := range m.body {
		isLast := i == len(m.body)-1
		switch {
		case t.Kind == token.Paste && (i == 0 || isLast):
			p.Log.Errorf(t.Pos, "## needs a token on each side")
		case t.Kind == token.Hash && m.takesArguments && (isLast || m.params[i+1] == noParam):
			p.Log.Errorf(t.Pos, "# must stand before a parameter of the macro")
		default:
			continue
		}
		return false
	}
	return true
}

func (p *Preprocessor) defineBuiltIns() {
	define := func(name string, text func(*Preprocessor, token.Token) string) {
		p.macros.Set(p.Names.Get(name), &macro{builtIn: text})
	}
	define("__LINE__", func(p *Preprocessor, use token.Token) string { return strconv.Itoa(p.Log.Place(use.Pos).Line) })
	define("__FILE__", func(p *Preprocessor, use token.Token) string { return strconv.Quote(p.Log.Place(use.Pos).File) })
	define("__COUNTER__", func(p *Preprocessor, _ token.Token) string {
		p.counter++
		return strconv.Itoa(p.counter - 1)
	})
	define("__has_include", func(p *Preprocessor, use token.Token) string {
		quoted := spell(p.soleArgument(use))
		if isFileName(quoted) && len(p.files) > 0 && p.find(quoted, use.Pos) != nil {
			return "1"
		}
		return "0"
	})
	define("_Pragma", func(p *Preprocessor, use token.Token) string {
		argument := p.soleArgument(use)
		if len(argument) == 1 && argument[0].Kind == token.String && len(p.files) > 0 {
			p.pragma(token.ScanAll(p.Names, token.Unquote(argument[0]), use.Pos))
		}
		return ""
	})
	// These ask about clang's extensions, of which a shader may assume none.
	for _, name := range [...]string{"__has_feature", "__has_extension", "__has_builtin", "__has_attribute", "__has_cpp_attribute"} {
		define(name, func(p *Preprocessor, use token.Token) string {
			p.soleArgument(use)
			return "0"
		})
	}
}

func (p *Preprocessor) soleArgument(use token.Token) []token.Token {
	if !p.takesParenthesis() {
		p.Log.Fatalf(use.Pos, "%s needs an argument in parentheses", use.Text())
	}
	return p.readArguments(use, &macro{numParams: 1, isVariadic: true})[0]
}
