package token

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

// Literal is the value of a Number or Character.
type Literal struct {
	IsFloat bool
	Float   float64
	Int     uint64
	// IsDecimal is false for an octal, hexadecimal or binary integer.
	IsDecimal bool
	// Suffix is in lower case, with a u first: "", "u", "l", "ul", "ll", "ull", "f" or "h".
	Suffix string
}

var (
	integerSuffixes = map[string]string{"": "", "u": "u", "l": "l", "ll": "ll", "ul": "ul", "lu": "ul", "ull": "ull", "llu": "ull"}
	errTooLarge     = errors.New("is too large for any integer type")
	errMalformed    = errors.New("is no valid number")
)

// ParseLiteral reads a Number or Character. The text of an error follows the token in a message.
func ParseLiteral(t Token) (Literal, error) {
	if t.Kind == Character {
		text := Unquote(t)
		if len(text) != 1 {
			return Literal{}, errors.New("must hold one character")
		}
		return Literal{Int: uint64(text[0]), IsDecimal: true}, nil
	}
	text := strings.ToLower(t.Name.Text)
	if !strings.HasPrefix(text, "0x") && strings.ContainsAny(text, ".efh") {
		return parseFloat(text)
	}
	digits := strings.TrimRight(text, "ul")
	suffix, isKnown := integerSuffixes[text[len(digits):]]
	n, err := strconv.ParseUint(digits, 0, 64)
	switch {
	case errors.Is(err, strconv.ErrRange):
		return Literal{}, errTooLarge
	case err != nil || !isKnown || strings.ContainsAny(digits, "_o"):
		return Literal{}, errMalformed
	}
	return Literal{Int: n, IsDecimal: digits[0] != '0', Suffix: suffix}, nil
}

func parseFloat(text string) (Literal, error) {
	if suffix, isInfinite := strings.CutPrefix(text, "1.#inf"); isInfinite && len(suffix) <= 1 {
		return Literal{IsFloat: true, Float: math.Inf(1), Suffix: suffix}, nil
	}
	digits := strings.TrimRight(text, "fhl")
	suffix := text[len(digits):]
	x, err := strconv.ParseFloat(digits, 64)
	if errors.Is(err, strconv.ErrSyntax) || len(suffix) > 1 || strings.Contains(digits, "_") {
		return Literal{}, errMalformed
	}
	return Literal{IsFloat: true, Float: x, Suffix: suffix}, nil
}

// Unquote returns what a String or Character stands for. An escape that C lacks stands for its letter.
func Unquote(t Token) string {
	quote, rest := t.Name.Text[0], t.Name.Text[1:len(t.Name.Text)-1]
	var text []byte
	for {
		plain, escape, found := strings.Cut(rest, `\`)
		text = append(text, plain...)
		if !found || escape == "" {
			return string(text)
		}
		c, _, tail, err := strconv.UnquoteChar(rest[len(plain):], quote)
		switch {
		case err == nil:
			text, rest = append(text, byte(c)), tail
		case escape[0] == '0':
			text, rest = append(text, 0), escape[1:]
		default:
			text, rest = append(text, escape[0]), escape[1:]
		}
	}
}
