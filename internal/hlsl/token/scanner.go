package token

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gpulower/gpulower/internal/hlsl/source"
)

// Scanner reads the tokens of one text. It knows no directives.
type Scanner struct {
	names *Names
	text  string
	base  source.Pos
	at    int
	flags Flags
	// OpenComment is the start of a comment that has no end, once the scanner has met it.
	OpenComment source.Pos
	player
}

// NewScanner reads a text whose first byte has the place base.
func NewScanner(names *Names, text string, base source.Pos) *Scanner {
	return &Scanner{names: names, text: text, base: base, flags: StartsLine}
}

// ScanAll returns the tokens of a text that is in no file, all with one place.
func ScanAll(names *Names, text string, pos source.Pos) (tokens []Token) {
	s := NewScanner(names, text, 0)
	for t := s.Next(); t.Kind != EOF; t = s.Next() {
		t.Pos, t.Flags = pos, 0
		tokens = append(tokens, t)
	}
	return tokens
}

func isDigit(c byte) bool { return c-'0' < 10 }

func isWordByte(c byte) bool { return (c|0x20)-'a' < 26 || isDigit(c) || c == '_' || c == '$' }

func (s *Scanner) byteAt(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// spliceLength measures a backslash that joins two lines, with the line's end. It is 0 for anything else.
func (s *Scanner) spliceLength(at int) int {
	if s.byteAt(at) != '\\' {
		return 0
	}
	end := at + 1
	for s.byteAt(end) == ' ' || s.byteAt(end) == '\t' {
		end++
	}
	if s.byteAt(end) != '\n' {
		return 0
	}
	return end + 1 - at
}

func (s *Scanner) skipSpace() {
	for s.at < len(s.text) {
		switch s.text[s.at] {
		case '\n':
			s.flags |= StartsLine
			s.at++
		case ' ', '\t', '\r', '\f', '\v', 0, '\x1A':
			s.at++
		case '\\':
			length := s.spliceLength(s.at)
			if length == 0 {
				return
			}
			s.at += length
			continue
		case '/':
			if !s.skipComment() {
				return
			}
		default:
			return
		}
		s.flags |= AfterSpace
	}
}

func (s *Scanner) skipComment() bool {
	switch s.byteAt(s.at + 1) {
	case '/':
		s.at = s.endOfLine()
	case '*':
		length := strings.Index(s.text[s.at+2:], "*/")
		if length < 0 {
			s.OpenComment, s.at = s.base+source.Pos(s.at), len(s.text)
		} else {
			s.at += length + len("/**/")
		}
	default:
		return false
	}
	return true
}

// endOfLine finds the next line break that no backslash takes away.
func (s *Scanner) endOfLine() int {
	for from := s.at; ; {
		length := strings.IndexByte(s.text[from:], '\n')
		if length < 0 {
			return len(s.text)
		}
		if !strings.HasSuffix(strings.TrimRight(s.text[from:from+length], " \t"), `\`) {
			return from + length
		}
		from += length + 1
	}
}

// AtLineEnd reports whether the line has no more tokens.
func (s *Scanner) AtLineEnd() bool {
	if len(s.ahead) > 0 {
		return s.ahead[0].flags&StartsLine != 0
	}
	s.skipSpace()
	return s.flags&StartsLine != 0 || s.at == len(s.text)
}

// RestOfLine takes what is left of a line as text, for a directive whose argument is no tokens.
func (s *Scanner) RestOfLine() string {
	s.ahead = nil
	if s.AtLineEnd() {
		return ""
	}
	start := s.at
	s.at = s.endOfLine()
	return strings.TrimSpace(s.withoutSplices(start))
}

// FileName takes the "name" or <name> of an #include, in which a backslash is no escape. It returns "" if there is neither.
func (s *Scanner) FileName() string {
	s.ahead = nil
	if s.AtLineEnd() || s.text[s.at] != '"' && s.text[s.at] != '<' {
		return ""
	}
	length := strings.IndexAny(s.text[s.at+1:], "\">\n")
	if length < 0 || s.text[s.at+1+length] == '\n' {
		return ""
	}
	start := s.at
	s.at += length + 2
	return s.text[start:s.at]
}

// SkipToDirective passes over text that a condition leaves out, up to the next # that starts a line.
func (s *Scanner) SkipToDirective() {
	s.ahead = nil
	for {
		s.skipSpace()
		c := s.byteAt(s.at)
		switch {
		case s.at == len(s.text), c == '#' && s.flags&StartsLine != 0:
			return
		case c == '"' || c == '\'':
			s.skipQuoted()
		default:
			s.at++
		}
		s.flags = 0
	}
}

// Next returns the next token, or EOF.
func (s *Scanner) Next() Token {
	if len(s.ahead) == 0 {
		t := s.scan()
		if s.tape != nil && t.Kind != EOF {
			s.findStep()
		}
		return t
	}
	next := &s.ahead[0]
	s.ahead, s.at, s.flags = s.ahead[1:], int(next.end), 0
	t := Token{Kind: next.kind, Flags: next.flags, Pos: s.base + source.Pos(next.start)}
	if next.word >= 0 {
		if s.words[next.word] == nil {
			s.words[next.word] = s.names.Get(s.tape.words[next.word])
		}
		t.Name = s.words[next.word]
	}
	return t
}

func (s *Scanner) scan() Token {
	s.skipSpace()
	start := s.at
	t := Token{Flags: s.flags, Pos: s.base + source.Pos(start)}
	if start == len(s.text) {
		return t
	}
	s.flags = 0
	c := s.text[start]
	switch {
	case isDigit(c) || c == '.' && isDigit(s.byteAt(start+1)):
		t.Kind = Number
		s.skipNumber()
	case isWordByte(c) || s.letterLength() > 0:
		t.Name = s.word()
		t.Kind = t.Name.kind
		return t
	case c == '"' || c == '\'':
		t.Kind = s.skipQuoted()
	default:
		t.Kind = s.punctuator()
		if t.Kind != Stray {
			return t
		}
		_, length := utf8.DecodeRuneInString(s.text[start:])
		s.at = start + length
	}
	t.Name = s.names.Get(s.withoutSplices(start))
	return t
}

func (s *Scanner) word() *Name {
	start, isSpliced := s.at, false
	for {
		for s.at < len(s.text) && isWordByte(s.text[s.at]) {
			s.at++
		}
		letter := s.letterLength()
		if letter > 0 {
			s.at += letter
			continue
		}
		length := s.spliceLength(s.at)
		if length == 0 || !isWordByte(s.byteAt(s.at+length)) {
			break
		}
		s.at, isSpliced = s.at+length, true
	}
	if isSpliced {
		return s.names.Get(s.withoutSplices(start))
	}
	return s.names.Get(s.text[start:s.at])
}

// letterLength measures a letter beyond ASCII at the scanner's place. It is 0 for anything else.
func (s *Scanner) letterLength() int {
	if s.byteAt(s.at) < utf8.RuneSelf {
		return 0
	}
	r, length := utf8.DecodeRuneInString(s.text[s.at:])
	if !unicode.IsLetter(r) {
		return 0
	}
	return length
}

// withoutSplices returns the text from start to the scanner's place, with its lines joined.
func (s *Scanner) withoutSplices(start int) string {
	if strings.IndexByte(s.text[start:s.at], '\n') < 0 {
		return s.text[start:s.at]
	}
	var joined []byte
	for at := start; at < s.at; {
		length := s.spliceLength(at)
		if length == 0 {
			joined, length = append(joined, s.text[at]), 1
		}
		at += length
	}
	return string(joined)
}

// skipNumber takes all that the preprocessor counts as one, but for a swizzle behind it, as in 1.xxx or 0.5.rr.
func (s *Scanner) skipNumber() {
	isHex := s.byteAt(s.at) == '0' && s.byteAt(s.at+1)|0x20 == 'x'
	for s.at++; ; s.at++ {
		c := s.byteAt(s.at)
		switch {
		case c == '.' && (s.byteAt(s.at+1) == 'x' || s.byteAt(s.at+1) == 'r'):
			return
		case c == '.' || isWordByte(c):
		case (c == '+' || c == '-') && s.text[s.at-1]|0x20 == 'e' && !isHex:
		case c == '#' && s.text[s.at-1] == '.' && strings.HasPrefix(s.text[s.at:], "#INF"):
		default:
			return
		}
	}
}

func (s *Scanner) skipQuoted() Kind {
	quote := s.text[s.at]
	for at := s.at + 1; at < len(s.text) && s.text[at] != '\n'; at++ {
		switch s.text[at] {
		case '\\':
			at += max(s.spliceLength(at)-1, 1)
		case quote:
			s.at = at + 1
			if quote == '"' {
				return String
			}
			return Character
		}
	}
	s.at++
	return Stray
}

// startingWith lists the punctuators by their first byte, the longest first.
var startingWith = func() (lists [128][]Kind) {
	for length := 3; length > 0; length-- {
		for kind := LParen; kind <= Assign; kind++ {
			text := kind.String()
			if len(text) == length {
				lists[text[0]] = append(lists[text[0]], kind)
			}
		}
	}
	return lists
}()

func (s *Scanner) punctuator() Kind {
	c := s.text[s.at]
	if c >= utf8.RuneSelf {
		return Stray
	}
	for _, kind := range startingWith[c] {
		text := kind.String()
		if len(text) == 1 || s.byteAt(s.at+1) == text[1] && (len(text) == 2 || s.byteAt(s.at+2) == text[2]) {
			s.at += len(text)
			return kind
		}
	}
	return Stray
}
