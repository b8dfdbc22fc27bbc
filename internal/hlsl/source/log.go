package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
)

// Message is an error or a warning.
type Message struct {
	IsError bool
	Pos     Pos
	Text    string
	Notes   []Note
}

// Note points at another place that a message concerns. Its Pos may be zero.
type Note struct {
	Pos  Pos
	Text string
}

// Notef adds a note to a message.
func (m *Message) Notef(pos Pos, format string, args ...any) *Message {
	m.Notes = append(m.Notes, Note{pos, sentence(format, args)})
	return m
}

// Log holds the places and messages of one compilation. Each phase reads on after an error, to find more.
type Log struct {
	Map
	Messages []*Message
	errors   int
}

// More than these would only bury the first.
const mostErrors, mostMessages = 20, 100

// ErrLogged unwinds to diag.Catch when the log holds all that there is to say.
var ErrLogged = &diag.Error{Message: "the source has errors"}

// Errorf adds an error. It stops the compilation if there are many already.
func (l *Log) Errorf(pos Pos, format string, args ...any) *Message {
	if l.errors == mostErrors {
		panic(ErrLogged)
	}
	m := &Message{IsError: true, Pos: pos, Text: sentence(format, args)}
	if !l.has(m) {
		l.Messages = append(l.Messages, m)
		l.errors++
	}
	return m
}

// Fatalf adds an error after which reading on makes no sense.
func (l *Log) Fatalf(pos Pos, format string, args ...any) {
	l.Errorf(pos, format, args...)
	panic(ErrLogged)
}

// Warnf adds a warning.
func (l *Log) Warnf(pos Pos, format string, args ...any) {
	if len(l.Messages) >= mostMessages {
		return
	}
	m := &Message{Pos: pos, Text: sentence(format, args)}
	if !l.has(m) {
		l.Messages = append(l.Messages, m)
	}
}

// has keeps the instances of a template from repeating a message.
func (l *Log) has(m *Message) bool {
	return slices.ContainsFunc(l.Messages, func(old *Message) bool { return old.Pos == m.Pos && old.Text == m.Text })
}

// StopIfFailed ends the compilation if there are errors.
func (l *Log) StopIfFailed() {
	if l.errors > 0 {
		panic(ErrLogged)
	}
}

// Sorted returns the messages in the order of the source.
func (l *Log) Sorted() []*Message {
	sorted := slices.Clone(l.Messages)
	slices.SortStableFunc(sorted, func(a, b *Message) int { return l.Compare(a.Pos, b.Pos) })
	return sorted
}

// NumErrors counts the errors so far.
func (l *Log) NumErrors() int { return l.errors }

// sentence formats a message, and makes "an int" of "a %s".
func sentence(format string, args []any) string {
	pieces := strings.Split(format, "%")
	for i, arg := range args[:min(len(args), len(pieces))] {
		if strings.HasSuffix(" "+pieces[i], " a ") && strings.IndexAny(fmt.Sprint(arg), "aeioAEIO") == 0 {
			pieces[i] = strings.TrimSuffix(pieces[i], " ") + "n "
		}
	}
	return fmt.Sprintf(strings.Join(pieces, "%"), args...)
}
