package report

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

// Headline gives "file:line:col: error: message".
func (d Diagnostic) Headline() string {
	place := d.File
	if d.Line > 0 {
		place = strings.TrimPrefix(place+":"+strconv.Itoa(d.Line)+":"+strconv.Itoa(d.Column), ":")
	}
	text := d.Severity + ": " + d.Message
	if place != "" {
		text = place + ": " + text
	}
	var context []string
	if d.Origin != "" {
		context = append(context, "from "+d.Origin)
	}
	if d.Function != "" {
		context = append(context, "in @"+d.Function)
	}
	if d.Pass != "" {
		context = append(context, "pass "+d.Pass)
	}
	if context != nil {
		text += " (" + strings.Join(context, ", ") + ")"
	}
	return text
}

// String gives the headline, the source line and a caret, and the same for each note, without a final newline.
func (d Diagnostic) String() string {
	text := d.withCaret()
	for _, n := range d.Notes {
		note := Diagnostic{Severity: "note", Message: n.Message, File: n.File, Line: n.Line, Column: n.Column}
		note.Source, note.SourceColumn = n.Source, n.SourceColumn
		text += "\n" + note.withCaret()
	}
	return text
}

func (d Diagnostic) withCaret() string {
	if d.Source == "" {
		return d.Headline()
	}
	text := d.Headline() + "\n" + d.Source
	if d.SourceColumn == 0 {
		return text
	}
	lead := d.Source[:min(d.SourceColumn-1, len(d.Source))]
	caret := make([]byte, 0, utf8.RuneCountInString(lead)+1)
	for _, r := range lead {
		if r != '\t' {
			r = ' '
		}
		caret = append(caret, byte(r))
	}
	return text + "\n" + string(caret) + "^"
}
