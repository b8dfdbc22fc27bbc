// Package source numbers the places in a shader's files and macro expansions, and collects the messages about them.
package source

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"github.com/gpulower/gpulower/internal/diag"
)

// Pos is a byte of a file as one #include reads it, or a token of one expansion of a macro. Zero is no place.
type Pos int32

// File is one reading of a file.
type File struct {
	Name, Text string
	// Base is the place of its first byte.
	Base Pos
	// IncludedAt is zero for the main file.
	IncludedAt Pos
	lineStarts []int32
	renamings  []renaming
}

// renaming is a #line directive: the line with the number from is called line, in the file name.
type renaming struct {
	from, line int
	name       string
}

// Macro is what the places of an expansion need of its definition.
type Macro struct {
	Name string
	// Spellings has the place of each token of its body.
	Spellings []Pos
}

// region is a run of places: a file, or else an expansion of macro at site.
type region struct {
	base, site Pos
	file       *File
	macro      *Macro
	// use is where a file has the outermost macro that leads to the expansion. It is zero until InFile has found it.
	use Pos
}

// Map hands out places, and finds them again.
type Map struct {
	regions []region
	last    Pos
}

func (m *Map) add(r region, length int) Pos {
	if length >= math.MaxInt32-1-int(m.last) {
		diag.Raisef(diag.LimitReached, "the source has more than 2 GiB with its includes and macros")
	}
	r.base = m.last + 1
	m.regions, m.last = append(m.regions, r), r.base+Pos(length)
	return r.base
}

// AddFile gives places to the bytes of a file, and to its end.
func (m *Map) AddFile(name, text string, includedAt Pos) *File {
	f := &File{Name: name, Text: text, IncludedAt: includedAt}
	f.Base = m.add(region{file: f}, len(text))
	return f
}

// AddExpansion returns the place of the first token of a macro's body, as it is expanded at site.
func (m *Map) AddExpansion(macro *Macro, site Pos) Pos {
	return m.add(region{macro: macro, site: site}, len(macro.Spellings))
}

func (m *Map) regionOf(pos Pos) *region {
	after := sort.Search(len(m.regions), func(i int) bool { return m.regions[i].base > pos })
	return &m.regions[after-1]
}

// Has reports whether pos is a place that m gave out.
func (m *Map) Has(pos Pos) bool { return pos > 0 && pos <= m.last }

// InFile leads from the body of a macro to where a file uses it.
func (m *Map) InFile(pos Pos) (*File, Pos) {
	var passed []*region
	r := m.regionOf(pos)
	for r.file == nil {
		passed, pos = append(passed, r), cmp.Or(r.use, r.site)
		r = m.regionOf(pos)
	}
	// A source map asks for every place, and must not walk a long chain of macros each time.
	for _, expansion := range passed {
		expansion.use = pos
	}
	return r.file, pos
}

// Place is a Pos as people count it: from 1, and the column in bytes.
type Place struct {
	File         string
	Line, Column int
	// Text is the whole line.
	Text string
	// In and LineIn are the file and the line whatever a #line says.
	In     *File
	LineIn int
}

// Place tells where a file has pos, or uses the macro that has it.
func (m *Map) Place(pos Pos) Place {
	f, pos := m.InFile(pos)
	offset := int(pos - f.Base)
	line := f.lineOf(offset)
	start, end := int(f.lineStarts[line-1]), len(f.Text)
	if line < len(f.lineStarts) {
		end = int(f.lineStarts[line]) - 1
	}
	place := Place{File: f.Name, Line: line, Column: offset - start + 1, Text: f.Text[start:end], In: f, LineIn: line}
	after := sort.Search(len(f.renamings), func(i int) bool { return f.renamings[i].from > line })
	if after > 0 {
		r := f.renamings[after-1]
		place.File, place.Line = r.name, r.line+line-r.from
	}
	return place
}

func (f *File) lineOf(offset int) int {
	if f.lineStarts == nil {
		f.lineStarts = []int32{0}
		for i := range len(f.Text) {
			if f.Text[i] == '\n' {
				f.lineStarts = append(f.lineStarts, int32(i+1))
			}
		}
	}
	return sort.Search(len(f.lineStarts), func(i int) bool { return int(f.lineStarts[i]) > offset })
}

// Rename gives the line behind the one with pos another number and file name, as #line does.
func (f *File) Rename(pos Pos, line int, name string) {
	f.renamings = append(f.renamings, renaming{f.lineOf(int(pos-f.Base)) + 1, line, name})
}

// longestChain bounds the notes on macros, and those on includes.
const longestChain = 8

// Chain returns notes on the macros that pos comes from, outermost first, and on the includes that lead to its file.
func (m *Map) Chain(pos Pos) (notes []Note) {
	r := m.regionOf(pos)
	for r.file == nil {
		if len(notes) < longestChain {
			notes = append(notes, Note{r.macro.Spellings[pos-r.base], "expanded from the macro '" + r.macro.Name + "'"})
		}
		pos = r.site
		r = m.regionOf(pos)
	}
	slices.Reverse(notes)
	f := r.file
	for depth := 0; f.IncludedAt != 0 && depth < longestChain; depth++ {
		notes = append(notes, Note{f.IncludedAt, "in the file included here"})
		f, _ = m.InFile(f.IncludedAt)
	}
	return notes
}

// Compare orders places as the compiler reads them.
func (m *Map) Compare(a, b Pos) int { return slices.Compare(m.route(a), m.route(b)) }

// route lists the includes that lead to pos, and then pos.
func (m *Map) route(pos Pos) (steps []Pos) {
	for pos != 0 {
		f, inFile := m.InFile(pos)
		steps, pos = append(steps, inFile), f.IncludedAt
	}
	slices.Reverse(steps)
	return steps
}

// ForIR returns the position that values of the IR carry for pos.
func (pos Pos) ForIR() diag.Pos { return diag.Pos{Line: int32(pos)} }

// FromIR is the reverse of ForIR.
func FromIR(pos diag.Pos) Pos { return Pos(pos.Line) }

// After returns the place behind a token of a file. A token of a macro has only its own.
func (m *Map) After(token Pos, length int) Pos {
	if token == 0 {
		return 0
	}
	f := m.regionOf(token).file
	if f == nil {
		return token
	}
	return min(token+Pos(length), f.Base+Pos(len(f.Text)))
}
