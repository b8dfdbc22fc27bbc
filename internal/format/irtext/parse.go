// Package irtext reads and prints LLVM's text form, from version 3.7 to 22.
//
// The reader checks what it must in order to give each value a type, and leaves
// the rest to package verify.
package irtext

import (
	"strconv"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
)

// pointerStyle is how the source spells pointers.
type pointerStyle uint8

const (
	undecided pointerStyle = iota
	typed
	// opaque also reads T* as ptr, as LLVM does with a file that mixes the two.
	opaque
)

// binding is what a name refers to, perhaps before its definition.
type binding[T any] struct {
	to       T
	defined  bool
	firstUse diag.Pos
}

type parser struct {
	lexer
	m     *ir.Module
	style pointerStyle
	// spelled is the last type read, as written, if that was T* in an opaque module.
	spelled *ir.Type
	depth   int

	structs     table[binding[*ir.Type]]
	structOrder []*ir.Type
	targetTypes [8]*ir.Type
	nextTarget  int
	symbols     table[symbol]
	nodes       table[binding[*ir.Metadata]]
	groups      table[ir.AttrSet]
	groupUses   []groupUse
	named       table[*ir.NamedMetadata]
	ownNode     *ir.Metadata

	function  *ir.Function
	locals    *localTable
	nextLocal uint32

	// Lists under construction are stacked here, to spare allocations.
	values      []*ir.Value
	types       []*ir.Type
	metadata    []*ir.Metadata
	labels      []string
	attrs       attrDraft
	attachments []ir.Attachment
}

type localTable = table[binding[*ir.Value]]

// localTables are the reader's largest allocation.
var localTables = sync.Pool{New: func() any { return new(localTable) }}

// Parse reads a module. A nil meter has the default limits.
func Parse(source string, meter *limit.Meter) *ir.Module {
	// The type of a global depends on the style, which only the first pointer
	// reveals. Starting again from there is cheaper than retyping.
	for style := undecided; ; {
		p := &parser{lexer: lexer{source: source, line: 1, keywords: keywords(), recentWords: new([128]recentWord)}, m: ir.NewModule(meter), style: style}
		p.m.TypedPointers, p.m.Untouched = style == typed, true
		if p.attempt() {
			return p.m
		}
		style = p.style
	}
}

// restart unwinds the parser when the pointer style changes.
type restart struct{}

func (p *parser) attempt() (done bool) {
	const bytesPerLocal, mostReserved = 96, 1 << 14
	p.locals = localTables.Get().(*localTable)
	p.locals.reserve(min(len(p.source)/bytesPerLocal, mostReserved))
	defer func() {
		p.locals.reset()
		if localTables.Put(p.locals); done {
			return
		}
		p.m.Release()
		cause := recover()
		if err, ok := cause.(*diag.Error); ok && err.Class == diag.BadInput && p.longString.Line != 0 {
			err.Pos, err.Message = p.longString, "the string has no closing quote on its line, and then: "+err.Message
		} else if ok && err.Pos.Line == 0 {
			err.Pos = p.pos()
		}
		if cause != (restart{}) {
			panic(cause)
		}
	}()
	if rest, found := strings.CutPrefix(p.source, "; ModuleID = '"); found {
		line, _, _ := strings.Cut(rest, "\n")
		line, _, _ = strings.Cut(line, "\r")
		p.m.ID = line[:max(0, strings.LastIndexByte(line, '\''))]
	}
	for p.next(); p.tok != tEnd; {
		p.parseTopLevel()
	}
	p.finish()
	return true
}

func (p *parser) enter() {
	p.depth++
	p.m.Meter.CheckNesting(p.depth, p.pos())
}

func (p *parser) leave() { p.depth-- }

func (p *parser) parseTopLevel() {
	switch p.tok {
	case tLocal:
		p.parseStructDefinition()
	case tGlobal:
		p.parseGlobal()
	case tComdat:
		comdat := ir.Comdat{Name: p.take()}
		p.expect('=')
		p.expectWord("comdat")
		if p.tok != tWord || !hasWord(" any exactmatch largest nodeduplicate noduplicates samesize ", p.name) {
			p.expected("a kind of comdat")
		}
		comdat.Kind = p.take()
		p.m.Comdats = append(p.m.Comdats, comdat)
	case tMetadata:
		p.parseMetadataDefinition()
	default:
		p.parseDirective()
	}
}

func (p *parser) parseDirective() {
	switch {
	case p.isWord("define"), p.isWord("declare"):
		p.parseFunction()
	case p.acceptWord("attributes"):
		p.parseAttributeGroup()
	case p.acceptWord("source_filename"):
		p.expect('=')
		p.m.SourceFilename = p.expectString()
	case p.acceptWord("target"):
		p.parseTargetDirective()
	case p.acceptWord("module"):
		p.expectWord("asm")
		p.m.Asm = append(p.m.Asm, p.expectString())
	case p.isWord("uselistorder"):
		p.skipUseListOrder()
	default:
		hint := ""
		if p.tok == tWord {
			hint = diag.Suggest(p.name, []string{"define", "declare", "attributes", "source_filename", "target"})
		}
		p.failf("expected a definition or declaration of LLVM IR, found %s%s", p.found(), hint)
	}
}

func (p *parser) parseTargetDirective() {
	if p.acceptWord("triple") {
		p.expect('=')
		p.m.Triple = p.expectString()
		return
	}
	if !p.acceptWord("datalayout") {
		p.expected(`"triple" or "datalayout"`)
	}
	p.expect('=')
	at := p.pos()
	p.m.SetDataLayout(p.expectString(), at)
}

// skipUseListOrder drops a directive that only orders LLVM's own use lists.
func (p *parser) skipUseListOrder() {
	p.next()
	p.parseTypedValue()
	p.expect(',')
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		p.count("an index", maxCount)
	}
}

// finish resolves what was used before its definition.
func (p *parser) finish() {
	requireDefined(&p.structs, "type", '%')
	p.m.Structs = p.structOrder
	for i := range p.symbols.entries {
		e := &p.symbols.entries[i]
		switch s := &e.value; {
		case s.defined:
		case strings.HasPrefix(e.name, "llvm.") && s.signature != nil:
			// LLVM 18 and later declare intrinsics on their first call.
			p.bind(&s.binding, e.key, '@', &p.m.NewFunction(e.name, s.signature).Value, s.firstUse)
		default:
			diag.Failf(s.firstUse, "%s is used but never defined", e.spell('@'))
		}
	}
	requireDefined(&p.nodes, "metadata", '!')
	p.listOwnNode()
	p.resolveGroups()
}

func requireDefined[T any](names *table[binding[T]], what string, sigil byte) {
	for i := range names.entries {
		if e := &names.entries[i]; !e.value.defined {
			diag.Failf(e.value.firstUse, "the %s %s is used but never defined", what, e.spell(sigil))
		}
	}
}

// bind defines a name, and resolves the uses so far.
func (p *parser) bind(b *binding[*ir.Value], name key, sigil byte, v *ir.Value, at diag.Pos) {
	if b.defined {
		diag.Failf(at, "%s is defined twice", name.spell(sigil))
	}
	if b.to != nil {
		if b.to.Type != v.Type {
			mismatch(b.firstUse, name.spell(sigil), v.Type, b.to.Type)
		}
		b.to.ReplaceUses(p.keepSpelling(v, p.m.Spellings[b.to]))
	}
	b.to, b.defined, v.Pos = v, true, at
}

func mismatch(at diag.Pos, name string, has, wanted *ir.Type) {
	diag.Failf(at, "%s has type %s, but is used as %s", name, has, wanted)
}

// text is a name, or a number in digits.
func (k key) text() string {
	if k.name == "" {
		return strconv.Itoa(int(k.hash))
	}
	return k.name
}
