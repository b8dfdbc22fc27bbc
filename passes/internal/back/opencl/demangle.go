package opencl

import (
	"strconv"
	"strings"
)

// demangled is a function's name with the parameter types that Itanium's mangling gives it.
type demangled struct {
	name    string
	mangled bool
	// params is nil if they use more of the mangling than OpenCL's builtins do.
	params []parameter
}

// parameter is a type as OpenCL C spells it. unsigned looks through vectors and pointers.
type parameter struct {
	text     string
	unsigned bool
}

func (d demangled) String() string {
	if d.params == nil {
		return d.name
	}
	texts := make([]string, len(d.params))
	for i, param := range d.params {
		texts[i] = param.text
	}
	return d.name + "(" + strings.Join(texts, ", ") + ")"
}

// demangle reads _Z3maxDv4_jS_ as max(uint4, uint4). A name that is not mangled stays as it is.
func demangle(symbol string) demangled {
	d := demangler{rest: symbol}
	if !d.eat("_Z") {
		return demangled{name: symbol}
	}
	result := demangled{mangled: true}
	if d.eat("N") {
		d.rest = strings.TrimLeft(d.rest, "rVKRO")
		result.name = d.nestedName()
		// The function's own name is no substitution.
		d.seen = d.seen[:max(len(d.seen)-1, 0)]
		// OpenCL C++ keeps its builtins in this namespace.
		result.name = strings.TrimPrefix(result.name, "cl::__spirv::")
	} else {
		result.name = d.sourceName()
	}
	if d.failed {
		return demangled{name: symbol, mangled: true}
	}
	for d.rest != "" && !d.failed {
		result.params = append(result.params, d.parameter(0))
	}
	if d.failed {
		result.params = nil
	}
	return result
}

type demangler struct {
	rest string
	// seen holds what S_, S0_ and so on stand for.
	seen   []parameter
	failed bool
}

// maxTypeDepth is far more than any builtin needs.
const maxTypeDepth = 16

var basicTypes = [...]struct{ code, text string }{
	{"v", "void"}, {"b", "bool"}, {"c", "char"}, {"a", "char"}, {"h", "uchar"}, {"s", "short"}, {"t", "ushort"},
	{"i", "int"}, {"j", "uint"}, {"l", "long"}, {"m", "ulong"}, {"x", "long"}, {"y", "ulong"},
	{"f", "float"}, {"d", "double"}, {"Dh", "half"}, {"DF16_", "half"}, {"z", "..."},
}

func (d *demangler) eat(prefix string) (found bool) {
	d.rest, found = strings.CutPrefix(d.rest, prefix)
	return found
}

func (d *demangler) digits() string {
	text := d.rest
	d.rest = strings.TrimLeft(text, "0123456789")
	return text[:len(text)-len(d.rest)]
}

func (d *demangler) sourceName() (name string) {
	n, err := strconv.Atoi(d.digits())
	d.failed = d.failed || err != nil || n == 0 || n > len(d.rest)
	if !d.failed {
		name, d.rest = d.rest[:n], d.rest[n:]
	}
	return name
}

func (d *demangler) remember(text string, unsigned bool) parameter {
	// Substitutions could otherwise build a text that is quadratic in the name.
	d.failed = d.failed || len(text) > 256
	d.seen = append(d.seen, parameter{text, unsigned})
	return d.seen[len(d.seen)-1]
}

func (d *demangler) substitution() parameter {
	code, rest, closed := strings.Cut(d.rest, "_")
	at, err := strconv.ParseUint(code, 36, 16)
	d.rest = rest
	if code == "" {
		at, err = 0, nil
	} else {
		at++
	}
	d.failed = d.failed || !closed || err != nil || int(at) >= len(d.seen)
	if d.failed {
		return parameter{}
	}
	return d.seen[at]
}

func (d *demangler) nestedName() (name string) {
	if d.eat("S") {
		name = d.substitution().text
	}
	for !d.failed && !d.eat("E") {
		name = d.remember(strings.TrimPrefix(name+"::"+d.sourceName(), "::"), false).text
	}
	return name
}

func (d *demangler) parameter(depth int) parameter {
	for _, basic := range basicTypes {
		if d.eat(basic.code) {
			return parameter{basic.text, basic.text[0] == 'u'}
		}
	}
	wrap := func(before, after string) parameter {
		inner := d.parameter(depth + 1)
		return d.remember(before+inner.text+after, inner.unsigned)
	}
	switch {
	case d.failed || depth > maxTypeDepth:
		d.failed = true
		return parameter{}
	case d.eat("P"):
		return wrap("", "*")
	case d.eat("Dv"):
		lanes := d.digits()
		d.eat("_")
		return wrap("", lanes)
	case d.eat("U7_Atomic"):
		return wrap("atomic_", "")
	case d.eat("S"):
		return d.substitution()
	case d.eat("N"):
		return parameter{text: d.nestedName()}
	}
	if qualifiers := d.qualifiers(); qualifiers != "" {
		return wrap(qualifiers, "")
	}
	return d.remember(d.sourceName(), false)
}

var qualifierNames = [...]struct{ code, text string }{
	{"U3AS0", "private "}, {"U3AS1", "global "}, {"U3AS2", "constant "}, {"U3AS3", "local "}, {"U3AS4", "generic "},
	{"U3AS5", "global_device "}, {"U3AS6", "global_host "}, {"r", "restrict "}, {"V", "volatile "}, {"K", "const "},
}

func (d *demangler) qualifiers() (text string) {
	for _, qualifier := range qualifierNames {
		if d.eat(qualifier.code) {
			text += qualifier.text
		}
	}
	return text
}
