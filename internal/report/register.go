package report

import (
	"strconv"
	"strings"
	"unicode"
)

// CounterSuffix follows a buffer's key to name its counter.
const CounterSuffix = ".counter"

// RegisterKey is the key of an option that names a resource by its register.
type RegisterKey struct {
	// Letter is b, t, u or s.
	Letter          byte
	Register, Space int
	IsCounter       bool
}

// ParseRegisterKey reads "t0" or "t0,space1", perhaps with CounterSuffix. As in HLSL, neither case nor blanks matter.
func ParseRegisterKey(text string) (key RegisterKey, ok bool) {
	text, key.IsCounter = strings.CutSuffix(strings.TrimSpace(text), CounterSuffix)
	register, space, hasSpace := strings.Cut(text, ",")
	if register == "" {
		return key, false
	}
	key.Letter = byte(unicode.ToLower(rune(register[0])))
	if strings.IndexByte("btus", key.Letter) < 0 {
		return key, false
	}
	key.Register, ok = numberBehind(register[:1], register)
	if ok && hasSpace {
		key.Space, ok = numberBehind("space", space)
	}
	return key, ok
}

func numberBehind(word, text string) (n int, ok bool) {
	text = strings.TrimSpace(text)
	if len(text) <= len(word) || !strings.EqualFold(text[:len(word)], word) {
		return 0, false
	}
	number, err := strconv.ParseUint(text[len(word):], 10, 32)
	return int(number), err == nil
}
