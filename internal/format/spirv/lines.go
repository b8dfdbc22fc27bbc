package spirv

import (
	"unicode/utf8"

	"github.com/gpulower/gpulower/internal/diag"
)

// location is the operands of an OpLine. The zero value is an OpNoLine.
type location struct{ file, line, column uint32 }

// locate declares the name of a file on its first use.
func (w *Writer) locate(pos diag.Pos) location {
	place, file, ok := w.Sources.Locate(pos)
	if !ok {
		return location{}
	}
	if file == len(w.files) {
		id := w.NewID()
		w.files = append(w.files, id)
		w.strings.Add(OpString, AppendString([]uint32{id}, w.Sources.Files[file].Name)...)
	}
	return location{w.files[file], uint32(place.Line), uint32(place.Column)}
}

// moveTo makes a location hold for what is written next to a section.
func (w *Writer) moveTo(section *Section, to location) {
	switch to {
	case w.location:
	case location{}:
		section.Add(OpNoLine)
	default:
		section.Add(OpLine, to.file, to.line, to.column)
	}
	w.location = to
}

// withLine gives the code that write adds the line of pos, unless it adds none.
func (w *Writer) withLine(pos diag.Pos, write func()) {
	before, start := w.location, len(w.Code)
	w.moveTo(&w.Code, w.locate(pos))
	end := len(w.Code)
	write()
	if len(w.Code) == end {
		w.location, w.Code = before, w.Code[:start]
	}
}

// GlobalAt is Global for a variable that the source declares at pos.
func (w *Writer) GlobalAt(pos diag.Pos, typ ID, operands ...uint32) ID {
	if w.Sources == nil {
		return w.Global(OpVariable, typ, operands...)
	}
	inCode := w.location
	w.location = location{}
	w.moveTo(&w.Globals, w.locate(pos))
	id := w.Global(OpVariable, typ, operands...)
	w.moveTo(&w.Globals, location{})
	w.location = inCode
	return id
}

// EmbedSources adds the text of each file that a line has named, where the input held it.
func (w *Writer) EmbedSources(language uint32) {
	const unknownVersion = 0
	for i, id := range w.files {
		source := w.Sources.Files[i].Text
		if source == nil {
			continue
		}
		piece, rest := cutLiteral(source.String())
		w.strings.Add(OpSource, AppendString([]uint32{language, unknownVersion, id}, piece)...)
		for rest != "" {
			piece, rest = cutLiteral(rest)
			w.strings.Add(OpSourceContinued, AppendString(nil, piece)...)
		}
	}
}

// cutLiteral takes as many whole characters as an instruction can hold.
func cutLiteral(text string) (piece, rest string) {
	const otherWords = 5
	end := min(len(text), 4*(MaxWords-otherWords))
	for end < len(text) && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end], text[end:]
}
