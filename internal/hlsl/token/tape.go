package token

import "sort"

// Tape holds the tokens of a text that is read often. It never changes, so compilations can share it.
type Tape struct {
	Text   string
	tokens []taped
	// words has the text of each name.
	words []string
}

type taped struct {
	start, end int32
	// word is -1 for a punctuator.
	word  int32
	kind  Kind
	flags Flags
}

// Record scans a text.
func Record(text string) *Tape {
	names := NewNames()
	tape := &Tape{Text: text, tokens: make([]taped, 0, len(text)/6)}
	s := NewScanner(names, text, 0)
	for t := s.Next(); t.Kind != EOF; t = s.Next() {
		word := int32(-1)
		if t.Name != nil {
			word = t.Name.ID
		}
		tape.tokens = append(tape.tokens, taped{int32(t.Pos), int32(s.at), word, t.Kind, t.Flags})
	}
	tape.words = make([]string, len(names.byText))
	for text, name := range names.byText {
		tape.words[name.ID] = text
	}
	return tape
}

// player is what a scanner keeps while it takes its tokens from a tape.
type player struct {
	tape *Tape
	// ahead has the tokens from the scanner's place on. It is empty while the scanner is out of step with the tape,
	// as after the name of an include, which is no token.
	ahead []taped
	// words has those of the tape that have been met.
	words []*Name
}

// Play makes a new scanner use a tape of its text.
func (s *Scanner) Play(tape *Tape) {
	s.player = player{tape, tape.tokens, make([]*Name, len(tape.words))}
}

// findStep is called behind a token. From there on, the tape has what the scanner would find, if one of its tokens ends there too.
func (s *Scanner) findStep() {
	tokens := s.tape.tokens
	at := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].end) >= s.at })
	if at < len(tokens) && int(tokens[at].end) == s.at {
		s.ahead = tokens[at+1:]
	}
}
