package ir

import "slices"

// MetadataForm tells the shapes of Metadata apart.
type MetadataForm uint8

// The forms of metadata. A nil *Metadata is null.
const (
	// MDTuple is !{Ops}.
	MDTuple MetadataForm = iota
	// MDString is !"Text".
	MDString
	// MDValue wraps a constant or local value.
	MDValue
	// MDSpecial is !Text(Labels[0]: Ops[0], ...), such as a DILocation. The
	// operands of DIExpression and DIArgList have no labels.
	MDSpecial
	// MDLiteral is a field of an MDSpecial that is not metadata, spelled as in
	// LLVM: 12, true, DW_TAG_member, DIFlagA | DIFlagB.
	MDLiteral
)

// Metadata is a node, string or wrapped value. Nodes are not uniqued, may be
// changed in place, and are printed only if something reaches them.
type Metadata struct {
	Form     MetadataForm
	Distinct bool
	// Inline nodes are printed where they are used, as DIExpression always is.
	Inline bool
	// Slot is one more than the node's number in the input; 0 has the printer choose.
	Slot int32
	// ID is dense within the module; see Module.NumMetadata.
	ID     int32
	Text   string
	Ops    []*Metadata
	Labels []string
	value  *Value
	// nextWrapper chains the MDValues of one value, so that ReplaceUses finds them.
	nextWrapper *Metadata
}

// NamedMetadata is a !name = !{...} line.
type NamedMetadata struct {
	Name  string
	Nodes []*Metadata
	// Unlisted metadata is printed without its line, so that LLVM's readers drop the nodes, and validators never see them.
	// It has one node, whose first operand is the Name. Our reader takes it back if that starts with OwnPrefix.
	Unlisted bool
}

// OwnPrefix starts the names of this project's metadata.
const OwnPrefix = "gpulower."

// Attachment is metadata on an instruction or symbol. Kind has no "!".
type Attachment struct {
	Kind string
	Node *Metadata
}

// DebugRecord is a #dbg_Kind(Args) line, which belongs to the instruction after it.
type DebugRecord struct {
	Kind string
	Args []*Metadata
}

// NumMetadata is one more than the highest Metadata.ID so far.
func (m *Module) NumMetadata() int { return int(m.numMetadata) }

// NewMetadata makes metadata of any form but MDValue.
func (m *Module) NewMetadata(form MetadataForm, text string) *Metadata {
	m.Meter.Expand(1)
	md := m.metadataSlab.one()
	md.Form, md.Text, md.ID = form, text, m.numMetadata
	m.numMetadata++
	return md
}

// MDTuple makes !{ops}, and keeps the slice.
func (m *Module) MDTuple(ops ...*Metadata) *Metadata {
	md := m.NewMetadata(MDTuple, "")
	md.Ops = ops
	return md
}

// MDOperands returns room for the n operands of a node.
func (m *Module) MDOperands(n int) []*Metadata { return m.operandSlab.take(n) }

// MDString makes !"text".
func (m *Module) MDString(text string) *Metadata { return m.NewMetadata(MDString, text) }

// MDValue wraps v. The wrapper follows ReplaceUses, but is not a use.
func (m *Module) MDValue(v *Value) *Metadata {
	md := m.NewMetadata(MDValue, "")
	md.wrap(v)
	return md
}

// MDInt wraps an i32.
func (m *Module) MDInt(n int) *Metadata { return m.MDValue(m.I32(n)) }

// MetadataArg makes md fit to be a call argument.
func (m *Module) MetadataArg(md *Metadata) *Value {
	v := m.newValue(OpMetadata, MetadataType)
	v.more().owner = md
	return v
}

func (md *Metadata) wrap(v *Value) {
	md.value, md.nextWrapper = v, nil
	if !v.IsLiteral() {
		r := v.more()
		md.nextWrapper, r.wrappers = r.wrappers, md
	}
}

func (v *Value) moveWrappers(to *Value) {
	for md := v.rare.wrappers; md != nil; {
		next := md.nextWrapper
		md.wrap(to)
		md = next
	}
	v.rare.wrappers = nil
}

// Value returns what an MDValue wraps, or nil for other metadata, null and erased values.
func (md *Metadata) Value() *Value {
	if md == nil || md.value == nil || md.value.IsErased() {
		return nil
	}
	return md.value
}

// IsInMetadata reports whether any metadata has wrapped a symbol or local value.
func (v *Value) IsInMetadata() bool { return v.peek().wrappers != nil }

// Wrapped returns what an MDValue wraps, even if that has been erased.
func (md *Metadata) Wrapped() *Value { return md.value }

// Int returns the integer that md wraps, sign-extended unless it is an i1.
func (md *Metadata) Int() (n int64, ok bool) {
	v := md.Value()
	if v == nil || v.Op != OpInt {
		return 0, false
	}
	if v.Type == I1 {
		return int64(v.Bits), true
	}
	return v.Signed(), true
}

// Str returns the text of an MDString, and "" for anything else.
func (md *Metadata) Str() string {
	if md == nil || md.Form != MDString {
		return ""
	}
	return md.Text
}

// Len counts the operands of a node; null has none.
func (md *Metadata) Len() int {
	if md == nil {
		return 0
	}
	return len(md.Ops)
}

// At returns operand i, or nil if there is none, so that paths into input need no checks.
func (md *Metadata) At(i int) *Metadata {
	if i < 0 || i >= md.Len() {
		return nil
	}
	return md.Ops[i]
}

// Field returns the operand of an MDSpecial with that label, or nil.
func (md *Metadata) Field(label string) *Metadata {
	if md == nil {
		return nil
	}
	return md.At(slices.Index(md.Labels, label))
}

// IsNode reports whether md is a tuple or a specialized node.
func (md *Metadata) IsNode() bool { return md != nil && (md.Form == MDTuple || md.Form == MDSpecial) }

// Named returns the nodes of !name, or nil.
func (m *Module) Named(name string) []*Metadata {
	m.Meter.Search(len(m.NamedMetadata) / 4)
	for _, named := range m.NamedMetadata {
		if named.Name == name {
			return named.Nodes
		}
	}
	return nil
}

// SetNamed sets the nodes of !name. Giving none removes it.
func (m *Module) SetNamed(name string, nodes ...*Metadata) {
	at := slices.IndexFunc(m.NamedMetadata, func(named *NamedMetadata) bool { return named.Name == name })
	switch {
	case at >= 0 && len(nodes) == 0:
		m.NamedMetadata = slices.Delete(slices.Clone(m.NamedMetadata), at, at+1)
	case at >= 0:
		m.NamedMetadata[at].Nodes = nodes
	case len(nodes) > 0:
		m.NamedMetadata = append(m.NamedMetadata, &NamedMetadata{Name: name, Nodes: nodes})
	}
}

// Metadata returns the attachment of that kind, or nil.
func (v *Value) Metadata(kind string) *Metadata {
	for _, attached := range v.Attached {
		if attached.Kind == kind {
			return attached.Node
		}
	}
	return nil
}

// SetMetadata attaches node under kind; nil removes the attachment.
func (v *Value) SetMetadata(kind string, node *Metadata) {
	if v.Metadata(kind) == node {
		return
	}
	v.Attached = slices.DeleteFunc(slices.Clone(v.Attached), func(a Attachment) bool { return a.Kind == kind })
	switch {
	case node != nil && kind == "dbg":
		v.Attached = slices.Insert(v.Attached, 0, Attachment{kind, node})
	case node != nil:
		v.Attached = append(v.Attached, Attachment{kind, node})
	}
}

// DebugRecords returns the records that stand before an instruction.
func (v *Value) DebugRecords() []DebugRecord { return v.peek().records }

// SetDebugRecords replaces the records that stand before an instruction.
func (v *Value) SetDebugRecords(records []DebugRecord) {
	if records != nil || v.DebugRecords() != nil {
		v.more().records = slices.Clip(records)
	}
}
