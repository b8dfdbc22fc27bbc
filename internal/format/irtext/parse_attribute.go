package irtext

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// attrDraft collects the attributes of one function or call.
type attrDraft struct {
	convention string
	list       []placedAttr
	groups     []key
}

// placedAttr is an attribute of a parameter, or of onFunction or onResult.
type placedAttr struct {
	ir.Attr
	place int
}

const onFunction, onResult = -2, -1

// groupUse is a reference to #N, whose definition comes at the end of the file.
type groupUse struct {
	attrs  *ir.Attributes
	groups []key
}

func (d *attrDraft) reset() { d.convention, d.list, d.groups = "", d.list[:0], d.groups[:0] }

func (d *attrDraft) empty() bool { return d.convention == "" && len(d.list) == 0 && len(d.groups) == 0 }

func (d *attrDraft) equal(other *attrDraft) bool {
	return d.convention == other.convention && slices.Equal(d.list, other.list) && slices.Equal(d.groups, other.groups)
}

func (d *attrDraft) build() *ir.Attributes {
	attrs := &ir.Attributes{CallingConv: d.convention}
	// The attributes of one place follow each other, so each place takes a part of one array.
	all, start := make([]ir.Attr, len(d.list)), 0
	for i, attr := range d.list {
		if attr.place != d.list[start].place {
			start = i
		}
		all[i] = attr.Attr
		run := all[start : i+1 : i+1]
		switch attr.place {
		case onFunction:
			attrs.Fn = run
		case onResult:
			attrs.Ret = run
		default:
			for len(attrs.Params) <= attr.place {
				attrs.Params = append(attrs.Params, nil)
			}
			attrs.Params[attr.place] = run
		}
	}
	return attrs
}

func (p *parser) finishAttrs() *ir.Attributes {
	if p.attrs.empty() {
		return nil
	}
	attrs := p.attrs.build()
	if len(p.attrs.groups) > 0 {
		p.groupUses = append(p.groupUses, groupUse{attrs, slices.Clone(p.attrs.groups)})
	}
	return attrs
}

// finishCallAttrs shares the attributes of the last call of the same function if they are the same.
func (p *parser) finishCallAttrs(callee *symbol) *ir.Attributes {
	if p.attrs.empty() {
		return nil
	}
	if last := &callee.lastDraft; !p.attrs.equal(last) {
		last.convention = p.attrs.convention
		last.list, last.groups = append(last.list[:0], p.attrs.list...), append(last.groups[:0], p.attrs.groups...)
		callee.lastAttrs = p.finishAttrs()
	}
	return callee.lastAttrs
}

func (p *parser) resolveGroups() {
	for _, use := range p.groupUses {
		for _, id := range use.groups {
			// LLVM reads a group that is never defined as empty.
			if group := p.groups.find(id); group != nil && use.attrs.Fn == nil {
				use.attrs.Fn = slices.Clip(*group)
			} else if group != nil {
				p.m.Meter.Expand(len(*group))
				use.attrs.Fn = append(use.attrs.Fn, *group...)
			}
		}
	}
}

func (p *parser) parseAttributeGroup() {
	if p.tok != tHash || p.name != "" {
		p.expected("a group such as #0")
	}
	id := p.key
	p.next()
	p.expect('=')
	p.expect('{')
	p.attrs.reset()
	p.parseAttrs(onFunction)
	if !p.accept('}') {
		p.expectedWord("an attribute", func(k *keyword) bool { return k.attr != notAttr })
	}
	*p.groups.at(id) = p.attrs.build().Fn
}

// startAttrs reads the calling convention and the attributes of the result.
func (p *parser) startAttrs() {
	p.attrs.reset()
	if p.word.role == callingConv {
		switch name := p.take(); name {
		case "ccc":
		case "cc":
			p.attrs.convention = "cc " + p.name
			p.count("a calling convention", 1023)
		default:
			p.attrs.convention = name
		}
	} else if p.tok == tWord && p.word == &notKeyword && strings.HasPrefix(p.name, "cc") && ir.IsNumber(p.name[2:]) {
		p.attrs.convention = "cc " + p.take()[2:]
	}
	p.parseAttrs(onResult)
}

func (p *parser) parseAttrs(place int) {
	for {
		switch {
		case p.word.attr != notAttr:
			p.attrs.list = append(p.attrs.list, placedAttr{p.parseKeywordAttr(), place})
		case p.tok == tString:
			attr := ir.Attr{Key: p.take(), Quoted: true}
			if p.accept('=') {
				attr.Value = p.expectString()
			}
			p.attrs.list = append(p.attrs.list, placedAttr{attr, place})
		case p.tok == tHash && p.name == "" && place == onFunction:
			p.attrs.groups = append(p.attrs.groups, p.key)
			p.next()
		default:
			return
		}
	}
}

func (p *parser) parseKeywordAttr() ir.Attr {
	form := p.word.attr
	attr := ir.Attr{Key: p.take()}
	switch {
	case form == plainAttr:
	case form == typeAttr:
		if p.accept('(') {
			attr.Type = p.parseType()
			p.expect(')')
		}
	case p.tok == '(':
		attr.Value = p.parseAttrArguments()
	case attr.Key == "align" || attr.Key == "alignstack":
		p.accept('=')
		attr.Value = p.name
		p.parseAlignment()
	case attr.Key != "uwtable" && attr.Key != "dead_on_return":
		p.expect('(')
	}
	return attr
}

// parseAttrArguments returns the text between a pair of parentheses.
func (p *parser) parseAttrArguments() string {
	line := p.line
	p.next()
	start := p.start
	for depth := 1; ; p.next() {
		switch {
		case p.line != line:
			p.expected(`")"`)
		case p.tok == '(':
			depth++
		case p.tok == ')' && p.start > start:
			if depth--; depth == 0 {
				text := p.source[start:p.previousEnd]
				p.next()
				return text
			}
		case p.tok == tInteger, p.tok == ',', p.tok == '|', p.tok == tString, p.word.role == attrArgument, p.atIntType():
		case p.tok == tLabel && p.keywords.find(p.key) != nil, p.isWord("true"), p.isWord("false"):
		default:
			p.expectedWord("an argument of the attribute", func(k *keyword) bool { return k.role == attrArgument })
		}
	}
}

func (p *parser) parseAlignment() int {
	at := p.pos()
	align := p.count("an alignment", 1<<32)
	if align == 0 || align&(align-1) != 0 {
		diag.Failf(at, "an alignment must be a power of two")
	}
	return align
}
