package irtext

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// token is a kind of token. Punctuation is its own byte.
type token uint8

const (
	tEnd token = iota
	tWord
	tLabel // name: or 12:
	tLocal
	tGlobal
	tComdat
	tMetadata // !name or !12
	tHash     // #12 or #dbg_value
	tInteger
	tReal // any floating-point literal
	tString
	tEllipsis
)

// lexer holds one token at a time.
type lexer struct {
	source string
	// The token is source[start:end], and the one before it ended at previousEnd.
	start, end, previousEnd int
	line                    int32
	lineStart               int
	tok                     token
	// key is the text of the token, without sigil, quotes or escapes. A numbered
	// name has no text, and its number as hash.
	key
	// word is all zero unless the token is a keyword.
	word     *keyword
	keywords *table[keyword]
	// recentWords finds a short keyword by one comparison of lastBytes, the last eight of a name.
	recentWords *[128]recentWord
	lastBytes   uint64
	// longString is the first string that spans lines: the likely cause of any later error.
	longString diag.Pos
}

var notKeyword keyword

type recentWord struct {
	spelling uint64
	word     *keyword
}

func (l *lexer) pos() diag.Pos { return diag.Pos{Line: l.line, Col: int32(l.start - l.lineStart + 1)} }

func (l *lexer) failf(format string, args ...any) { diag.Failf(l.pos(), format, args...) }

// expected fails with what should have stood in place of the token.
func (l *lexer) expected(what string) { l.failf("expected %s, found %s", what, l.found()) }

func (l *lexer) found() string {
	if l.tok == tEnd {
		return "the end of the input"
	}
	return fmt.Sprintf("%.40q", l.source[l.start:l.end])
}

// expectedWord is expected with the nearest keyword that would do.
func (l *lexer) expectedWord(what string, wanted func(*keyword) bool) {
	if l.tok != tWord {
		l.expected(what)
	}
	l.failf("expected %s, found %s%s", what, l.found(), diag.Suggest(l.name, knownWords(wanted)))
}

// next scans the commonest tokens itself, since a call for each counts in wasm.
func (l *lexer) next() {
	source, at := l.source, l.end
	l.previousEnd, l.word = at, &notKeyword
	var c byte
	for ; ; at++ {
		if uint(at) >= uint(len(source)) {
			l.tok, l.start, l.end = tEnd, at, at
			return
		}
		if c = source[at]; c == ' ' {
			continue
		}
		if c > ' ' && c != ';' && c != '/' {
			break
		}
		at = l.skipBlank(at)
	}
	l.start = at
	switch {
	case c-'a' < 26:
		l.scanRun(at)
		if l.end < len(source) && source[l.end] == ':' || c == 'f' && strings.HasPrefix(l.name, "f0x") {
			l.scanBare(c)
			return
		}
		l.tok = tWord
		if known := &l.recentWords[l.hash%uint32(len(l.recentWords))]; known.spelling == l.lastBytes && len(l.name) < 8 {
			l.word = known.word
		} else if word := l.keywords.find(l.key); word != nil {
			l.word = word
			if len(l.name) < 8 {
				known.spelling, known.word = l.lastBytes, word
			}
		}
	case c == ',' || c == '=' || c == '(' || c == ')':
		l.tok, l.end = token(c), at+1
	case c == '%':
		l.scanName(tLocal)
	default:
		l.scan(c)
	}
}

// skipBlank returns the last byte of the white space or comment that starts at at.
func (l *lexer) skipBlank(at int) int {
	switch source := l.source; source[at] {
	case '\n':
		l.line++
		l.lineStart = at + 1
	case '\t', '\r':
	case ';':
		for at+1 < len(source) && source[at+1] != '\n' && source[at+1] != '\r' {
			at++
		}
	default:
		length := strings.Index(source[at:], "*/")
		if l.start = at; !strings.HasPrefix(source[at:], "/*") || length < 2 {
			l.badByte()
		}
		l.countLines(at, at+length)
		at += length + 1
	}
	return at
}

func (l *lexer) countLines(from, to int) {
	if last := strings.LastIndexByte(l.source[from:to], '\n'); last >= 0 {
		l.line += int32(strings.Count(l.source[from:to], "\n"))
		l.lineStart = from + last + 1
	}
}

func (l *lexer) badByte() {
	switch c := l.source[l.start]; {
	case strings.HasPrefix(l.source, "\xFF\xFE") || strings.HasPrefix(l.source, "\xFE\xFF"):
		l.failf("the input is UTF-16; save it as UTF-8")
	case c < ' ' || c > '~':
		l.failf("unexpected byte 0x%02X; the input is not LLVM text, LLVM bitcode or a DXIL container", c)
	default:
		l.failf("unexpected character %q", c)
	}
}

func (l *lexer) scan(c byte) {
	switch c {
	case '[', ']', '{', '}', '<', '>', '*', '|':
		l.tok, l.end = token(c), l.start+1
	case '@':
		l.scanName(tGlobal)
	case '$':
		l.scanName(tComdat)
	case '#':
		l.scanName(tHash)
	case '!':
		l.scanMetadata()
	case '"':
		l.tok = tString
		l.scanString(l.start)
		l.takeColon()
	case '+':
		l.scanNumber()
	default:
		l.scanBare(c)
	}
}

// scanRun takes the name bytes from at on.
func (l *lexer) scanRun(from int) {
	source, at, hash, last := l.source, from, uint32(hashStart), uint64(0)
	for ; at < len(source) && ir.NameBytes[source[at]]; at++ {
		hash, last = (hash^uint32(source[at]))*hashFactor, last<<8|uint64(source[at])
	}
	l.name, l.hash, l.lastBytes, l.end = source[from:at], hash, last, at
}

func (l *lexer) peekByte() byte {
	if l.end < len(l.source) {
		return l.source[l.end]
	}
	return 0
}

func (l *lexer) takeColon() bool {
	if l.peekByte() != ':' {
		return false
	}
	l.tok = tLabel
	l.end++
	return true
}

func (l *lexer) scanBare(c byte) {
	if l.scanRun(l.start); l.name == "" {
		l.badByte()
	}
	switch {
	case l.takeColon():
		l.numberName()
	case c == 'f' && strings.HasPrefix(l.name, "f0x"):
		l.tok = tReal
	case c >= 'A':
		l.tok = tWord
		if word := l.keywords.find(l.key); word != nil {
			l.word = word
		}
	case l.name == "...":
		l.tok = tEllipsis
	default:
		l.scanNumber()
	}
}

// scanNumber only finds the end of a number; the parser reads it for its type.
func (l *lexer) scanNumber() {
	source, at := l.source, l.start+1
	l.tok = tInteger
	for ; at < len(source); at++ {
		if c := source[at]; c-'0' > 9 {
			signsExponent := c == '+' && (source[at-1]|0x20 == 'e' || source[at-1]|0x20 == 'p')
			if c == 'x' && strings.TrimLeft(source[l.start:at], "+-") != "0" || !ir.NameBytes[c] && !signsExponent {
				break
			}
			l.tok = tReal
		}
	}
	l.name, l.end = source[l.start:at], at
	if at == l.start+1 && source[l.start]-'0' > 9 {
		l.badByte()
	}
}

// numberName turns a name of digits into a number.
func (l *lexer) numberName() {
	if l.name[0]-'0' > 9 {
		return
	}
	n := 0
	for i := range len(l.name) {
		digit := l.name[i] - '0'
		if digit > 9 {
			return
		}
		if n = 10*n + int(digit); n >= math.MaxInt32/2 {
			l.failf("the number %.40s is too large for a name", l.name)
		}
	}
	l.key = key{hash: uint32(n)}
}

func (l *lexer) scanName(kind token) {
	l.tok = kind
	switch l.scanRun(l.start + 1); {
	case l.name != "":
		l.numberName()
	case l.peekByte() == '"':
		if l.scanString(l.end); l.name == "" || strings.IndexByte(l.name, 0) >= 0 {
			l.failf("a name cannot be empty or hold a NUL")
		}
	default:
		l.failf("expected a name after %q", l.source[l.start])
	}
}

func (l *lexer) scanMetadata() {
	l.tok = tMetadata
	l.scanRun(l.start + 1)
	switch {
	case l.peekByte() == '\\':
		for c := l.peekByte(); c == '\\' || ir.NameBytes[c]; c = l.peekByte() {
			l.end++
		}
		l.key = nameKey(unescape(l.source[l.start+1 : l.end]))
	case l.name == "":
		l.tok = '!'
	default:
		l.numberName()
	}
}

func (l *lexer) scanString(quote int) {
	length := strings.IndexByte(l.source[quote+1:], '"')
	if length < 0 {
		l.failf("the string has no closing quote")
	}
	l.end = quote + length + 2
	text := l.source[quote+1 : l.end-1]
	if strings.IndexByte(text, '\n') >= 0 {
		if l.longString.Line == 0 {
			l.longString = l.pos()
		}
		l.countLines(quote, l.end)
		text, l.start = strings.ReplaceAll(text, "\r\n", "\n"), l.lineStart
	}
	l.key = nameKey(unescape(text))
}

func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	out := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if n, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

// skipTo goes on from a later place in the same line.
func (l *lexer) skipTo(at int) {
	l.end = at
	l.next()
}

func (l *lexer) accept(t token) bool {
	if l.tok != t {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(t token) {
	if l.tok != t {
		l.expected(strconv.Quote(string(rune(t))))
	}
	l.next()
}

func (l *lexer) isWord(word string) bool { return l.tok == tWord && l.name == word }

func (l *lexer) acceptWord(word string) bool {
	if !l.isWord(word) {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expectWord(word string) {
	if !l.acceptWord(word) {
		l.expected(strconv.Quote(word))
	}
}

// take returns the text of the token and moves on.
func (l *lexer) take() string {
	text := l.name
	l.next()
	return text
}

func (l *lexer) expectString() string {
	if l.tok != tString {
		l.expected("a string")
	}
	return l.take()
}

// count reads a number from 0 to most.
func (l *lexer) count(what string, most int) int {
	n, ok := smallInteger(l.name)
	if l.tok != tInteger || !ok || n < 0 || n > int64(most) {
		l.expected(what + " from 0 to " + strconv.Itoa(most))
	}
	l.next()
	return int(n)
}

// smallInteger reads the text of a tInteger if it has at most 18 digits.
func smallInteger(text string) (n int64, ok bool) {
	if text == "" || len(text) > 18 {
		return 0, false
	}
	for i := range len(text) {
		if digit := text[i] - '0'; digit <= 9 {
			n = 10*n + int64(digit)
		} else if i > 0 || text[0] != '-' {
			return 0, false
		}
	}
	if text[0] == '-' {
		n = -n
	}
	return n, true
}

// more drives a loop over a list with commas: for i := 0; l.more(i, ')'); i++.
func (l *lexer) more(i int, closing token) bool {
	if l.accept(closing) {
		return false
	}
	if i > 0 && !l.accept(',') {
		l.expected(`"," or ` + strconv.Quote(string(rune(closing))))
	}
	return true
}

// spell gives a key as the source has it.
func (k key) spell(sigil byte) string {
	if k.name == "" {
		return string(sigil) + strconv.Itoa(int(k.hash))
	}
	return string(ir.AppendName([]byte{sigil}, k.name))
}
