package text

import (
	"cmp"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

const indent = "    "

// line is one of the text, or several that have one origin, such as those of a struct. The zero value is an empty line.
type line struct {
	// defines is the name that the line gives a value to. With declares, that is a let.
	defines string
	text    string
	pos     diag.Pos
	// calls has the positions of the calls in the line's statement, by their text. It is nil without a source map.
	calls    map[string]diag.Pos
	depth    int32
	declares bool
}

func appendLines(out []byte, lines []line) []byte {
	for i := range lines {
		l := &lines[i]
		for range l.depth {
			out = append(out, indent...)
		}
		if l.declares {
			out = append(out, "let "...)
		}
		if l.defines != "" {
			out = append(append(out, l.defines...), " = "...)
		}
		out = append(append(out, l.text...), '\n')
	}
	return out
}

// noteCall lets a call within the current statement lead to its own place, which may be in another function of the source.
func (w *writer) noteCall(e expression, pos diag.Pos) {
	if w.calls == nil {
		w.calls = map[string]diag.Pos{}
	}
	withoutSwizzle := e.text[:strings.LastIndexByte(e.text, ')')+1]
	w.calls[withoutSwizzle] = pos
}

// segmentsOf finds the origins of all that appendLines writes.
func segmentsOf(parts [][]line) (segments []sourcemap.Segment) {
	number := 0
	for _, lines := range parts {
		for _, l := range lines {
			for text := range strings.Lines(string(appendLines(nil, []line{l}))) {
				start := len(text) - len(strings.TrimLeft(text, " "))
				origins := l.originOfEachByte(text)
				// Identifiers are ASCII, so a byte is a column.
				for column := start; column < len(text)-len("\n"); column++ {
					if column == start || origins[column] != origins[column-1] {
						segments = append(segments, sourcemap.Segment{Line: number, Column: column, Pos: origins[column]})
					}
				}
				number++
			}
		}
	}
	return segments
}

// originOfEachByte gives the position of the innermost call that has one, or else that of the line.
func (l *line) originOfEachByte(text string) []diag.Pos {
	origins := make([]diag.Pos, len(text))
	fillGaps := func(span []diag.Pos, pos diag.Pos) {
		for i := range span {
			span[i] = cmp.Or(span[i], pos)
		}
	}
	var openCalls []int
	for at := range len(text) {
		switch {
		case text[at] == '(':
			openCalls = append(openCalls, strings.LastIndexAny(text[:at], " ([!-~&")+1)
		case text[at] == ')' && len(openCalls) > 0:
			start := openCalls[len(openCalls)-1]
			openCalls = openCalls[:len(openCalls)-1]
			fillGaps(origins[start:at+1], l.calls[text[start:at+1]])
		}
	}
	fillGaps(origins, l.pos)
	return origins
}
