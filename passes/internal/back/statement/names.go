package statement

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// Names hands out identifiers that are unique in a module's text.
type Names struct {
	isReserved func(string) bool
	// taken counts the uses of each identifier.
	taken       map[string]int
	temporaries int
}

// NewNames avoids the words that a language keeps for itself.
func NewNames(isReserved func(string) bool) *Names {
	return &Names{isReserved: isReserved, taken: map[string]int{}}
}

// Identifier makes a name of the source fit for a language like C, and unique.
func (n *Names) Identifier(source string) string {
	const longest = 64
	name := strings.Map(func(r rune) rune {
		if r < 128 && ir.NameBytes[r] && r != '.' && r != '-' && r != '$' {
			return r
		}
		return '_'
	}, source[:min(len(source), longest)])
	name = strings.TrimLeft(name, "_")
	if name == "" || name[0] <= '9' {
		name = "v" + name
	}
	if n.isReserved(name) {
		name += "_"
	}
	for base := name; n.taken[name] > 0; n.taken[base]++ {
		name = base + "_" + strconv.Itoa(n.taken[base])
	}
	n.taken[name]++
	return name
}

// Temporary returns the next of v1, v2 and so on.
func (n *Names) Temporary() string {
	for {
		n.temporaries++
		name := "v" + strconv.Itoa(n.temporaries)
		if n.taken[name] == 0 {
			n.taken[name] = 1
			return name
		}
	}
}

// Local gives a value the name that it has in the source, less what the optimiser added, or else a number.
func (n *Names) Local(v *ir.Value) string {
	source, _, _ := strings.Cut(strings.TrimLeft(v.Name, "."), ".")
	if source == "" {
		return n.Temporary()
	}
	return n.Identifier(source)
}

// Release frees an identifier whose scope has ended.
func (n *Names) Release(name string) { delete(n.taken, name) }

// SourceName takes the name of a variable out of its symbol, as DXC and clang mangle it.
func SourceName(symbol string) string {
	if _, rest, fromDXC := strings.Cut(symbol, "?"); fromDXC {
		symbol, _, _ = strings.Cut(rest, "@")
	} else if rest, fromClang := strings.CutPrefix(symbol, "_ZL"); fromClang {
		symbol = strings.TrimLeft(rest, "0123456789")
	}
	name, _, _ := strings.Cut(strings.TrimPrefix(symbol, "__const."), ".")
	return cmp.Or(name, "local")
}
