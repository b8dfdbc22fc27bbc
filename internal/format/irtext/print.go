package irtext

import (
	"bytes"
	"strconv"
	"unsafe"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

type printer struct {
	out []byte
	m   *ir.Module
	// usedTypes marks, by ID, the types that were printed.
	usedTypes []bool
	// unnamed numbers the symbols that have no name.
	unnamed map[*ir.Value]int
	locals  localNames
	nodes   nodeNumbers
	groups  attrGroups
	// starts has the place in out of each function and instruction, if notesStarts is set.
	starts      []start
	notesStarts bool
}

type start struct {
	offset int
	pos    diag.Pos
}

func newPrinter(m *ir.Module, size int) *printer {
	p := &printer{out: make([]byte, 0, size), m: m, usedTypes: make([]bool, m.NumTypes()), unnamed: map[*ir.Value]int{}}
	number := func(symbol *ir.Value) {
		if symbol.Name == "" {
			p.unnamed[symbol] = len(p.unnamed)
		}
	}
	for _, g := range m.Globals() {
		number(&g.Value)
	}
	for _, f := range m.Functions() {
		number(&f.Value)
	}
	p.numberNodes()
	return p
}

// Print spells a module after the preamble. sizeHint guesses its length, and may be 0.
func Print(m *ir.Module, preamble string, sizeHint int) string {
	return PrintWithPositions(m, preamble, sizeHint, nil)
}

// PrintWithPositions also gives the position of the value on each line, unless positions is nil.
func PrintWithPositions(m *ir.Module, preamble string, sizeHint int, positions *[]diag.Pos) string {
	// The head lists the structs that the rest uses, so it is printed last, into room left for it.
	room := 512 + len(preamble) + sizeHint/32
	p := newPrinter(m, room+sizeHint+sizeHint/16+512)
	p.out, p.notesStarts = p.out[:room], positions != nil
	p.printBody()
	text, end := p.out, len(p.out)
	p.out = append([]byte(nil), preamble...)
	if p.printHead(); len(p.out) <= room {
		text = text[room-len(p.out):]
		copy(text, p.out)
	} else {
		text = append(p.out, text[room:]...)
	}
	if len(text) > 0 && text[0] == '\n' {
		text = text[1:]
	}
	if positions != nil {
		*positions = p.positionsByLine(text, len(text)-end)
	}
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// positionsByLine takes how far the body has moved since it was printed.
func (p *printer) positionsByLine(text []byte, shift int) (positions []diag.Pos) {
	line, counted := 0, 0
	for _, s := range p.starts {
		offset := s.offset + shift
		line, counted = line+bytes.Count(text[counted:offset], []byte{'\n'}), offset
		positions = append(positions, make([]diag.Pos, line-len(positions))...)
		positions = append(positions, s.pos)
	}
	return positions
}

func (p *printer) noteStart(v *ir.Value) {
	if p.notesStarts {
		p.starts = append(p.starts, start{len(p.out), v.Pos})
	}
}

// Instruction spells one instruction, for a message.
func Instruction(v *ir.Value) string {
	p := newPrinter(v.Block.Func.Module, 0)
	p.locals.assign(v.Block.Func)
	p.printInstruction(v)
	return string(p.out)
}

// put copies short texts itself, since wasm engines call out for each memory.copy.
func (p *printer) put(text string) {
	const short = 16
	n := len(p.out)
	if len(text) > short || cap(p.out)-n < short {
		p.out = append(p.out, text...)
		return
	}
	room := (*[short]byte)(p.out[n : n+short])
	for i := range len(text) {
		room[i%short] = text[i]
	}
	p.out = p.out[:n+len(text)]
}

func (p *printer) putByte(c byte) { p.out = append(p.out, c) }

func (p *printer) putInt(n int) {
	if uint(n) < 10 {
		p.putByte('0' + byte(n))
	} else {
		p.out = strconv.AppendInt(p.out, int64(n), 10)
	}
}

func (p *printer) putQuoted(before, text string) {
	p.out = ir.AppendQuoted(append(p.out, before...), text)
}

// putWord prints a keyword and a space, or nothing for "".
func (p *printer) putWord(word string) {
	if word != "" {
		p.put(word)
		p.putByte(' ')
	}
}

func (p *printer) putType(t *ir.Type) {
	p.m.Meter.CheckOutput(len(p.out))
	p.usedTypes[t.ID] = true
	p.put(t.String())
}

// putTypeOf prints the type of v as the input spelled it.
func (p *printer) putTypeOf(v *ir.Value) {
	t := v.Type
	if p.m.Spellings != nil && t.IsPointer() && t.Elem == nil {
		if spelled := p.m.Spellings[v]; spelled != nil && spelled.AddrSpace == t.AddrSpace {
			t = spelled
		}
	}
	p.putType(t)
}

// separate prints a comma before every item of a list but the first.
func (p *printer) separate(i int) {
	if i > 0 {
		p.out = append(p.out, ',', ' ')
	}
}

func (p *printer) printHead() {
	m := p.m
	if m.ID != "" {
		p.put("; ModuleID = '" + m.ID + "'\n")
	}
	line := func(start, text string) {
		if text != "" {
			p.putQuoted(start, text)
			p.putByte('\n')
		}
	}
	line("source_filename = ", m.SourceFilename)
	line("target datalayout = ", m.DataLayout)
	line("target triple = ", m.Triple)
	for i, asm := range m.Asm {
		p.startSection(i)
		line("module asm ", asm)
	}
	for i, t := range p.usedStructs() {
		p.startSection(i)
		p.out = append(t.AppendBody(append(append(p.out, t.String()...), " = type "...)), '\n')
	}
}

// startSection prints a blank line before the first item.
func (p *printer) startSection(i int) {
	if i == 0 {
		p.putByte('\n')
	}
}

func (p *printer) usedStructs() []*ir.Type {
	if p.m.Untouched {
		return p.m.Structs
	}
	var work, used []*ir.Type
	for id, t := range p.m.Types() {
		if p.usedTypes[id] {
			work = append(work, t)
		}
	}
	reach := func(t *ir.Type) {
		if t != nil && !p.usedTypes[t.ID] {
			p.usedTypes[t.ID], work = true, append(work, t)
		}
	}
	for len(work) > 0 {
		t := work[len(work)-1]
		work = work[:len(work)-1]
		reach(t.Elem)
		for _, field := range t.Fields {
			reach(field)
		}
	}
	for _, t := range p.m.Structs {
		if p.usedTypes[t.ID] {
			used = append(used, t)
		}
	}
	return used
}

func (p *printer) printBody() {
	for _, comdat := range p.m.Comdats {
		p.out = ir.AppendName(append(p.out, "\n$"...), comdat.Name)
		p.put(" = comdat " + comdat.Kind + "\n")
	}
	// Groups are numbered as in LLVM: globals, then functions, then calls.
	for i, g := range p.m.Globals() {
		p.startSection(i)
		p.printGlobal(g)
	}
	for _, f := range p.m.Functions() {
		p.group(f.Attrs)
	}
	for _, f := range p.m.Functions() {
		p.printFunction(f)
	}
	p.printGroups()
	p.printNodes()
}

func (p *printer) printSymbolHead(s *ir.Symbol) {
	p.putWord(s.Linkage)
	p.putWord(s.Preemption)
	p.putWord(s.Visibility)
	p.putWord(s.DLLStorage)
}

// printSymbolProperties puts lead before each property: a comma for globals, a space for functions.
func (p *printer) printSymbolProperties(s *ir.Symbol, v *ir.Value, lead string) {
	if s.Section != "" {
		p.putQuoted(lead+"section ", s.Section)
	}
	if s.Partition != "" {
		p.putQuoted(lead+"partition ", s.Partition)
	}
	if s.Comdat != "" {
		if p.put(lead + "comdat"); s.Comdat != v.Name {
			p.out = append(ir.AppendName(append(p.out, "($"...), s.Comdat), ')')
		}
	}
	if v.Align != 0 {
		p.put(lead + "align ")
		p.putInt(v.Align)
	}
}

func (p *printer) printGlobal(g *ir.Global) {
	p.printValue(&g.Value)
	p.put(" = ")
	if g.Initializer() == nil && g.Linkage == "" {
		p.put("external ")
	}
	p.printSymbolHead(&g.Symbol)
	p.putWord(g.ThreadLocal)
	p.putWord(g.UnnamedAddr)
	if g.Type.AddrSpace != 0 && !g.Alias {
		p.out = append(ir.AppendAddrSpace(p.out[:len(p.out)-1], g.Type.AddrSpace), ' ')
	}
	if g.ExternallyInitialized {
		p.put("externally_initialized ")
	}
	switch {
	case g.Alias:
		p.put("alias ")
	case g.ReadOnly:
		p.put("constant ")
	default:
		p.put("global ")
	}
	p.putType(g.ElemType)
	if value := g.Initializer(); g.Alias {
		p.put(", ")
		p.printTyped(value)
	} else if value != nil {
		p.putByte(' ')
		p.printValue(value)
	}
	p.printSymbolProperties(&g.Symbol, &g.Value, ", ")
	p.printAttachments(&g.Value, ", !")
	p.printGroupUse(g.Attrs)
	p.putByte('\n')
}

func (p *printer) printFunction(f *ir.Function) {
	p.putByte('\n')
	p.printAttrComment(f.Attrs.Function())
	if f.IsDeclaration() {
		p.put("declare")
		p.printAttachments(&f.Value, " !")
	} else {
		p.noteStart(&f.Value)
		p.put("define")
		p.locals.assign(f)
	}
	p.putByte(' ')
	p.printSymbolHead(&f.Symbol)
	p.printResultAttrs(f.Attrs)
	p.putType(f.Result())
	p.putByte(' ')
	p.printValue(&f.Value)
	p.printParameters(f)
	if f.UnnamedAddr != "" {
		p.put(" " + f.UnnamedAddr)
	}
	p.out = ir.AppendAddrSpace(p.out, f.Type.AddrSpace)
	p.printGroupUse(f.Attrs)
	p.printSymbolProperties(&f.Symbol, &f.Value, " ")
	if f.GC != "" {
		p.putQuoted(" gc ", f.GC)
	}
	if !f.IsDeclaration() {
		p.printAttachments(&f.Value, " !")
		p.put(" {\n")
		for b := range f.Blocks() {
			p.printBlock(b)
		}
		p.putByte('}')
	}
	p.putByte('\n')
}

func (p *printer) printParameters(f *ir.Function) {
	p.putByte('(')
	for i, param := range f.Params {
		p.separate(i)
		p.putTypeOf(param)
		p.printParamAttrs(f.Attrs.Param(i))
		if !f.IsDeclaration() {
			p.putByte(' ')
			p.printValue(param)
		}
	}
	if f.ElemType.Variadic {
		p.separate(len(f.Params))
		p.put("...")
	}
	p.putByte(')')
}

func (p *printer) printBlock(b *ir.Block) {
	const commentColumn = "                                                  "
	entry := b == b.Func.Entry()
	if !entry {
		p.putByte('\n')
	}
	if !entry || b.Name != "" {
		start := len(p.out)
		p.out = append(p.locals.append(p.out, &b.Value), ':')
		lead := "; preds = %"
		for from := range b.Predecessors() {
			if lead[0] == ';' {
				p.put(commentColumn[min(len(p.out)-start, len(commentColumn)-1):])
			}
			p.out, lead = p.locals.append(append(p.out, lead...), &from.Value), ", %"
		}
		p.putByte('\n')
	}
	for v := b.First(); v != nil; v = v.Next() {
		for _, record := range v.DebugRecords() {
			p.printDebugRecord(record)
		}
		p.noteStart(v)
		p.out = append(p.out, ' ', ' ')
		p.printInstruction(v)
		p.putByte('\n')
	}
}
