package irtext

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

func (p *parser) parseMetadataDefinition() {
	if p.name != "" {
		p.parseNamedMetadata()
		return
	}
	b := p.nodeBinding()
	if b.defined {
		p.failf("the metadata %s is defined twice", p.spell('!'))
	}
	md := b.to
	b.defined = true
	p.next()
	p.expect('=')
	p.parseNodeBody(md)
	if strings.HasPrefix(md.At(0).Str(), ir.OwnPrefix) {
		p.ownNode = md
	}
}

// listOwnNode keeps the node of metadata that was printed unlisted.
func (p *parser) listOwnNode() {
	name := p.ownNode.At(0).Str()
	if name != "" && p.m.Named(name) == nil {
		p.m.NamedMetadata = append(p.m.NamedMetadata, &ir.NamedMetadata{Name: name, Nodes: []*ir.Metadata{p.ownNode}, Unlisted: true})
	}
}

func (p *parser) parseNamedMetadata() {
	slot := p.named.at(p.key)
	if *slot == nil {
		*slot = &ir.NamedMetadata{Name: p.name}
		p.m.NamedMetadata = append(p.m.NamedMetadata, *slot)
	}
	named := *slot
	p.next()
	p.expect('=')
	p.expect('!')
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		named.Nodes = append(named.Nodes, p.parseNode())
	}
}

func (p *parser) nodeBinding() *binding[*ir.Metadata] {
	b := p.nodes.at(p.key)
	if b.to == nil {
		b.to, b.firstUse = p.m.MDTuple(), p.pos()
		b.to.Slot = int32(p.hash) + 1
	}
	return b
}

func (p *parser) parseAttachment() ir.Attachment {
	if p.tok != tMetadata || p.name == "" {
		p.expected("metadata such as !dbg")
	}
	return ir.Attachment{Kind: p.take(), Node: p.parseNode()}
}

// parseNode reads a reference to a node, or a node in place.
func (p *parser) parseNode() *ir.Metadata {
	if p.tok == tMetadata && p.name == "" {
		md := p.nodeBinding().to
		p.next()
		return md
	}
	md := p.m.MDTuple()
	p.parseNodeBody(md)
	return md
}

func (p *parser) parseNodeBody(md *ir.Metadata) {
	base := len(p.metadata)
	p.enter()
	md.Distinct = p.acceptWord("distinct")
	switch {
	case p.tok == tMetadata && p.name != "":
		p.parseSpecialFields(md)
	case p.accept('!'):
		p.parseTupleOperands()
	default:
		p.expected("a metadata node")
	}
	p.leave()
	md.Ops, p.metadata = slices.Clone(p.metadata[base:]), p.metadata[:base]
}

func (p *parser) parseTupleOperands() {
	p.expect('{')
	for i := 0; p.more(i, '}'); i++ {
		operand := p.parseMetadata()
		p.metadata = append(p.metadata, operand)
	}
}

// parseMetadata reads null, a string, a node or a typed constant.
func (p *parser) parseMetadata() *ir.Metadata {
	switch {
	case p.tok == '!' && p.peekByte() == '"':
		p.next()
		return p.m.MDString(p.expectString())
	case p.tok == '!' || p.tok == tMetadata:
		return p.parseNode()
	case p.acceptWord("null"):
		return nil
	case !p.atType() || p.word.typ == ir.MetadataType:
		p.expected("metadata")
	}
	t := p.parseType()
	spelled := p.spelled
	return p.m.MDValue(p.keepSpelling(p.parseConstant(t), spelled))
}

// parseArgumentMetadata also takes local values, as calls and debug records do.
func (p *parser) parseArgumentMetadata() *ir.Metadata {
	if p.atType() && p.word.typ != ir.MetadataType {
		return p.m.MDValue(p.parseTypedValue())
	}
	if p.isWord("null") {
		p.expected("metadata")
	}
	return p.parseMetadata()
}

func (p *parser) parseSpecialFields(md *ir.Metadata) {
	allowed, known := nodeFields(p.name)
	if !known {
		p.failf("unknown kind of metadata node %s", p.spell('!'))
	}
	md.Form, md.Text = ir.MDSpecial, p.take()
	md.Inline = !md.Distinct && (md.Text == "DIExpression" || md.Text == "DIArgList")
	base := len(p.labels)
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		if allowed != "" {
			if p.tok != tLabel || !hasWord(allowed, p.name) || slices.Contains(p.labels[base:], p.name) {
				p.failf("expected another field of %s, found %s%s", md.Text, p.found(), diag.Suggest(p.name, strings.Fields(allowed)))
			}
			p.labels = append(p.labels, p.take())
		}
		at := p.pos()
		field := p.parseField(md.Text == "DIArgList")
		if allowed == "" && field.IsNode() {
			diag.Failf(at, "%s cannot hold a node", md.Text)
		}
		p.metadata = append(p.metadata, field)
	}
	if allowed != "" {
		md.Labels, p.labels = slices.Clone(p.labels[base:]), p.labels[:base]
	}
}

// hasWord looks for word in a list that has a space on both sides of each.
func hasWord(list, word string) bool {
	for i := 1; i+len(word) < len(list); i++ {
		if list[i-1] == ' ' && list[i+len(word)] == ' ' && list[i:i+len(word)] == word {
			return word != ""
		}
	}
	return false
}

func (p *parser) parseField(local bool) *ir.Metadata {
	switch {
	case local:
		return p.parseArgumentMetadata()
	case p.tok == tString:
		return p.m.MDString(p.take())
	case p.tok == '{':
		// The operands of a GenericDINode.
		base, list := len(p.metadata), p.m.MDTuple()
		p.enter()
		p.parseTupleOperands()
		p.leave()
		list.Ops, p.metadata = slices.Clone(p.metadata[base:]), p.metadata[:base]
		return list
	case p.tok != tInteger && (p.tok != tWord || p.atType() || p.name == "null"):
		return p.parseMetadata()
	}
	text := p.takeLiteral()
	for p.accept('|') {
		p.m.Meter.Expand(len(text))
		text += " | " + p.takeLiteral()
	}
	return p.m.NewMetadata(ir.MDLiteral, text)
}

// takeLiteral takes a number, a truth value or an enumerator.
func (p *parser) takeLiteral() string {
	if p.tok != tInteger && (p.tok != tWord || p.name[0] > 'Z' && p.name != "true" && p.name != "false") {
		p.expected("a number or an enumerator")
	}
	return p.take()
}

func (p *parser) parseDebugRecord() ir.DebugRecord {
	kind, isRecord := strings.CutPrefix(p.name, "dbg_")
	if !isRecord || !hasWord(" declare value assign label declare_value ", kind) {
		p.expected("an instruction or a debug record")
	}
	record := ir.DebugRecord{Kind: kind, Args: make([]*ir.Metadata, 0, 4)}
	p.next()
	p.expect('(')
	for i := 0; p.more(i, ')'); i++ {
		record.Args = append(record.Args, p.parseArgumentMetadata())
	}
	return record
}
