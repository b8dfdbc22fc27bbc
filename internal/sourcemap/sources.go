// Package sourcemap leads from the positions of IR values to the files, lines and columns of a shader's source,
// and encodes that as a standard source map.
package sourcemap

import (
	"unicode/utf8"

	"github.com/gpulower/gpulower/internal/diag"
)

// Place is in a source, as messages count it: from 1, and the column in bytes. A Line or Column of 0 is unknown.
type Place struct {
	File         string
	Line, Column int
	// Text is that of the file that was read, or nil, and TextLine the line in it.
	Text     *Text
	TextLine int
	// IsRenamed says that File and Line come from a #line, so Text is not what they refer to.
	IsRenamed bool
}

// Sources is what a writer knows of the source of its module.
type Sources struct {
	// Find gives the place of a value's position.
	Find func(diag.Pos) Place
	// Declarations has the positions of the source's uniforms and cbuffers, by their names.
	Declarations map[string]diag.Pos
	// Files lists those that Locate has led to.
	Files   []File
	indices map[string]int
}

// File is one source.
type File struct {
	Name string
	// Text is nil if the input did not hold it.
	Text *Text
}

// longestName is more than any path has. It keeps a lookup short, and a name within one instruction of SPIR-V.
const longestName = 4096

// Locate returns the place of pos and the index of its file in Files. ok is false if there is no such place.
func (s *Sources) Locate(pos diag.Pos) (place Place, file int, ok bool) {
	place = s.Find(pos)
	if place.Line <= 0 {
		return Place{}, 0, false
	}
	name := place.File[max(0, len(place.File)-longestName):]
	file, isKnown := s.indices[name]
	if !isKnown {
		if s.indices == nil {
			s.indices = map[string]int{}
		}
		file = len(s.Files)
		s.indices[name], s.Files = file, append(s.Files, File{validUTF8(name), place.Text})
	}
	if place.IsRenamed {
		s.Files[file].Text = nil
	}
	return place, file, true
}

// validUTF8 replaces each stray byte with a character of its own, so that the columns behind it stay right.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}
