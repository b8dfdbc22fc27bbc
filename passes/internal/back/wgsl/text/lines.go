package text

import (
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

const indent = "    "

// line is one of the text, or several that have one origin, such as those of a struct. The zero value is an empty line.
type line struct {
	// defines is the name that the line gives a value to. With declares, that is a let.
	defines  string
	text     string
	pos      diag.Pos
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

// mapLines returns the origin of each line that appendLines writes.
func mapLines(parts [][]line) (origins []sourcemap.Line) {
	for _, lines := range parts {
		for _, l := range lines {
			for text := range strings.SplitSeq(l.text, "\n") {
				spaces := len(text) - len(strings.TrimLeft(text, " "))
				origins = append(origins, sourcemap.Line{Indent: int(l.depth)*len(indent) + spaces, Pos: l.pos})
			}
		}
	}
	return origins
}
