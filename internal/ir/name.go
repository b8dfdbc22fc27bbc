package ir

// NameBytes marks the bytes that may stand in a name without quotes.
var NameBytes = nameBytes()

// A loop makes V8 optimize the whole function around it, so the loops of start-up stay out of large ones.
//
//go:noinline
func nameBytes() (table [256]bool) {
	for c := range table {
		table[c] = c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '.' || c == '-' || c == '$'
	}
	return table
}

// IsNumber reports whether s is one or more decimal digits.
func IsNumber(s string) bool {
	for i := range len(s) {
		if s[i]-'0' > 9 {
			return false
		}
	}
	return s != ""
}

// NeedsQuotes reports whether name must be quoted after its sigil.
func NeedsQuotes(name string) bool {
	for i := range len(name) {
		if !NameBytes[name[i]] {
			return true
		}
	}
	return name == "" || name[0]-'0' <= 9
}

// AppendName spells a name without its sigil, quoting it if need be.
func AppendName(out []byte, name string) []byte {
	if NeedsQuotes(name) {
		return AppendQuoted(out, name)
	}
	return append(out, name...)
}

// AppendQuoted spells s as an LLVM string.
//
//go:noinline
func AppendQuoted(out []byte, s string) []byte {
	const hex = "0123456789ABCDEF"
	out = append(out, '"')
	for i := range len(s) {
		switch c := s[i]; {
		case c == '\\':
			out = append(out, '\\', '\\')
		case c < ' ' || c > '~' || c == '"':
			out = append(out, '\\', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// ShortName cuts the name of a local value, so that it stays within LLVM's 1,024
// bytes when passes add to it, and so that copies of it are cheap.
func ShortName(name string) string { return name[:min(len(name), 900)] }
