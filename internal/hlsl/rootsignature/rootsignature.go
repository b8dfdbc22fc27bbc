// Package rootsignature reads the text of a root signature, and describes it in metadata as clang does. A pass checks its rules.
package rootsignature

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

type parser struct {
	m      *ir.Module
	tokens []token.Token
	// version is 1 for 1.0, and 2 for 1.1.
	version int
	pos     source.Pos
	log     *source.Log
}

// Add gives the module's entry point a root signature. Errors are reported at pos.
func Add(m *ir.Module, tokens []token.Token, version int, pos source.Pos, log *source.Log) {
	m.Meter.Expand(len(tokens))
	p := &parser{m, tokens, version, pos, log}
	var elements []*ir.Metadata
	hasFlags := false
	// A comma may follow the last element.
	for more := true; more && len(p.tokens) > 0; more = p.got(token.Comma) {
		element := p.element()
		if element.At(0).Str() == "RootFlags" && hasFlags {
			p.failf("RootFlags is given twice")
		}
		elements, hasFlags = append(elements, element), hasFlags || element.At(0).Str() == "RootFlags"
	}
	if len(p.tokens) > 0 {
		p.want(token.Comma)
	}
	entry := shader.Of(m).Entries[0].Function
	m.SetNamed(Key, m.MDTuple(m.MDValue(&entry.Value), m.MDTuple(elements...), m.MDInt(version)))
}

// Key names the metadata that Add writes.
const Key = "dx.rootsignatures"

// AddText is Add for a text that stands in no source. Its errors have no place.
func AddText(m *ir.Module, text string, isVersion10 bool) {
	var log source.Log
	version := 2
	if isVersion10 {
		version = 1
	}
	err := diag.Catch(func() { Add(m, token.ScanAll(token.NewNames(), text, 0), version, 0, &log) })
	if err == source.ErrLogged {
		diag.Failf(diag.Pos{}, "%s", log.Messages[0].Text)
	} else if err != nil {
		panic(err)
	}
}

func (p *parser) failf(format string, args ...any) {
	p.log.Fatalf(p.pos, "root signature: "+format, args...)
}

// found describes the next token, with a few behind it to find it by.
func (p *parser) found() string {
	if len(p.tokens) == 0 {
		return "its end"
	}
	var text strings.Builder
	for _, t := range p.tokens[:min(len(p.tokens), 4)] {
		text.WriteString(t.Text())
	}
	return "'" + text.String() + "'"
}

func (p *parser) got(kind token.Kind) bool {
	found := len(p.tokens) > 0 && p.tokens[0].Kind == kind
	if found {
		p.tokens = p.tokens[1:]
	}
	return found
}

func (p *parser) want(kind token.Kind) {
	if !p.got(kind) {
		p.failf("expected '%s', found %s", kind, p.found())
	}
}

// word returns the next token in upper case, since the language ignores case.
func (p *parser) word() string {
	if len(p.tokens) == 0 || !p.tokens[0].Kind.IsWord() && p.tokens[0].Kind != token.Number {
		p.failf("expected a word or a number, found %s", p.found())
	}
	text := strings.ToUpper(p.tokens[0].Text())
	p.tokens = p.tokens[1:]
	return text
}

func (p *parser) node(name string, numbers ...uint32) *ir.Metadata {
	ops := []*ir.Metadata{p.m.MDString(name)}
	for _, n := range numbers {
		ops = append(ops, p.m.MDInt(int(n)))
	}
	return p.m.MDTuple(ops...)
}

var registerLetters = map[string]byte{"CBV": 'B', "SRV": 'T', "UAV": 'U', "SAMPLER": 'S', "ROOTCONSTANTS": 'B', "STATICSAMPLER": 'S'}

func (p *parser) element() *ir.Metadata {
	name := p.word()
	switch name {
	case "ROOTFLAGS":
		p.want(token.LParen)
		flags := p.value(rootFlags)
		p.want(token.RParen)
		return p.node("RootFlags", flags)
	case "ROOTCONSTANTS":
		v := p.arguments(name, []setting{visibility, space, {name: "num32BitConstants", isRequired: true}})
		return p.node("RootConstants", v[1], v[0], v[2], v[3])
	case "CBV", "SRV", "UAV":
		v := p.arguments(name, []setting{visibility, space, p.flags(name, descriptorFlags)})
		return p.node("Root"+name, v[1], v[0], v[2], v[3])
	case "DESCRIPTORTABLE":
		return p.table()
	case "STATICSAMPLER":
		return p.staticSampler()
	}
	p.failf("%s is none of RootFlags, RootConstants, CBV, SRV, UAV, DescriptorTable and StaticSampler", name)
	return nil
}

// flags is the setting of that name. In version 1.0, everything is volatile and nothing can be stated.
func (p *parser) flags(class string, names *names) setting {
	const descriptorsVolatile, dataVolatile = 1, 2
	s := setting{name: "flags", names: names}
	switch {
	case p.version == 1 && names == descriptorFlags:
		s = setting{initial: dataVolatile}
	case p.version == 1 && class == "SAMPLER":
		s = setting{initial: descriptorsVolatile}
	case p.version == 1:
		s = setting{initial: descriptorsVolatile | dataVolatile}
	}
	return s
}

func (p *parser) table() *ir.Metadata {
	node := p.node("DescriptorTable", 0)
	p.want(token.LParen)
	for more := true; more; more = p.got(token.Comma) {
		name := p.word()
		switch name {
		case "VISIBILITY":
			p.want(token.Assign)
			node.Ops[1] = p.m.MDInt(int(p.value(visibility.names)))
		case "CBV", "SRV", "UAV", "SAMPLER":
			v := p.arguments(name, []setting{count, space, offset, p.flags(name, rangeFlags)})
			node.Ops = append(node.Ops, p.node(strings.Replace(name, "AMPLER", "ampler", 1), v[1], v[0], v[2], v[3], v[4]))
		default:
			p.failf("a table holds CBV, SRV, UAV or Sampler, not %s", name)
		}
	}
	p.want(token.RParen)
	return node
}

func (p *parser) staticSampler() *ir.Metadata {
	v := p.arguments("STATICSAMPLER", samplerSettings)
	last := len(v) - 2
	node := p.node("StaticSampler", slices.Concat(v[1:last], v[:1], v[last:])...)
	for i, s := range samplerSettings {
		if s.isFloat {
			node.Ops[1+i] = p.m.MDValue(p.m.FloatFromBits(ir.Float, uint64(v[1+i])))
		}
	}
	return node
}

// arguments reads a register and settings in any order. It returns the register, and then a value for each setting.
func (p *parser) arguments(element string, settings []setting) []uint32 {
	values, isGiven := make([]uint32, 1+len(settings)), make([]bool, 1+len(settings))
	var known []string
	for i, s := range settings {
		values[1+i], known = s.initial, append(known, s.name)
	}
	p.want(token.LParen)
	for more := true; more; more = p.got(token.Comma) {
		word := p.word()
		at := 1 + slices.IndexFunc(known, func(name string) bool { return strings.EqualFold(name, word) })
		register, err := strconv.ParseUint(word[1:], 10, 32)
		switch {
		case at == 0 && (err != nil || word[0] != registerLetters[element]):
			p.failf("%s takes a %c register and %s, not %s", element, registerLetters[element]|0x20, strings.Join(known, ", "), word)
		case isGiven[at]:
			p.failf("%s has %s twice", element, word)
		case at == 0:
			values[0] = uint32(register)
		case settings[at-1].isFloat:
			p.want(token.Assign)
			values[at] = p.float()
		default:
			p.want(token.Assign)
			values[at] = p.value(settings[at-1].names)
		}
		isGiven[at] = true
	}
	p.want(token.RParen)
	if !isGiven[0] {
		p.failf("%s needs a register", element)
	}
	for i, s := range settings {
		if s.isRequired && !isGiven[1+i] {
			p.failf("%s needs %s", element, s.name)
		}
	}
	return values
}

// value reads a number, or one of some names, which may be nil; or several flags between bars.
func (p *parser) value(names *names) (all uint32) {
	for more := true; more; more = names != nil && names.areFlags && p.got(token.Or) {
		p.got(token.Add)
		word := p.word()
		n, err := strconv.ParseUint(word, 10, 32)
		named, isNamed := names.find(word)
		switch {
		case isNamed:
			all |= named
		case err == nil && (names == nil || names.takesNumbers || names.areFlags && n == 0):
			all |= uint32(n)
		case names == nil || names.takesNumbers:
			p.failf("expected a number, found %s", word)
		default:
			p.failf("%s is not allowed here%s", word, diag.Suggest(word, names.all()))
		}
	}
	return all
}

func (p *parser) float() uint32 {
	sign := 1.0
	if p.got(token.Sub) {
		sign = -1
	} else {
		p.got(token.Add)
	}
	word := p.word()
	x, err := strconv.ParseFloat(strings.TrimSuffix(word, "F"), 32)
	if err != nil {
		p.failf("expected a float, found %s", word)
	}
	return math.Float32bits(float32(sign * x))
}
