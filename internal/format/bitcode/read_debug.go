package bitcode

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
)

// isOld reports whether the file is of LLVM 3.7, which does not name its producer.
func (r *reader) isOld() bool { return r.producer == 0 && !r.hasStringTable }

func (r *reader) literal(spelling string) *ir.Metadata {
	return r.m.NewMetadata(ir.MDLiteral, spelling)
}

func addField(node *ir.Metadata, label string, value *ir.Metadata) {
	node.Labels, node.Ops = append(node.Labels, label), append(node.Ops, value)
}

// fillSpecial gives a specialized node the fields of the current record.
func (r *reader) fillSpecial(node *ir.Metadata) {
	layout := at(nodeLayouts[:], r.code)
	if layout.name == "" {
		r.failf("metadata record %d is not supported", r.code)
	}
	node.Text = layout.name
	if r.code == mdArgList {
		r.fillArgList(node)
		return
	}
	node.Distinct = r.op(0)&1 != 0
	if old := at(oldFields[:], r.code); old != nil && r.isOld() {
		layout.fields = old
	}
	room := min(len(layout.fields), len(r.ops))
	node.Labels, node.Ops = make([]string, 0, room), make([]*ir.Metadata, 0, room)
	for _, f := range layout.fields {
		if int(f.op) >= len(r.ops) {
			continue
		}
		if value := r.fieldValue(f); value != nil || f.kind&always != 0 {
			addField(node, f.label, value)
		}
	}
	switch {
	case r.code == mdExpression:
		r.fillExpression(node)
	case r.code == mdGeneric && len(r.ops) > 4:
		addField(node, "operands", r.m.MDTuple(r.operandsAt(r.ops[4:])...))
	case r.isOld():
		r.noteOldLinks(node)
	case r.code == mdEnumerator:
		r.addEnumeratorValue(node)
	case r.code == mdDerivedType && r.optional(14) != 0:
		r.failf("pointer authentication is not supported")
	case r.code == mdCompileUnit && r.op(1)>>63 != 0:
		node.Labels[0], node.Ops[0] = "sourceLanguageName", r.literal(strconv.FormatUint(r.op(1)&0xFFFF, 10))
	}
}

// fieldValue returns nil for a field that is null or not worth spelling.
func (r *reader) fieldValue(f field) *ir.Metadata {
	kind, n := f.kind&^always, r.ops[f.op]
	switch {
	case kind == secondBit:
		kind, n = boolean, n&2
	case kind == size && r.sizesAreMetadata():
		kind = bound
	case kind == numberOrOnes:
		kind, n = numberPlus1, uint64(uint32(n)+1)
	}
	if n == 0 && f.kind&always == 0 {
		return nil
	}
	switch kind {
	case ref:
		return r.reference(f.label, n)
	case directRef:
		return r.nodeAt(n)
	case bound:
		md := r.operandAt(n)
		if v := md.Value(); v != nil && v.Op == ir.OpInt {
			if f.kind == size && v.Bits == 0 {
				return nil
			}
			return r.literal(strconv.FormatInt(v.Signed(), 10))
		}
		return md
	case number, size:
		return r.literal(strconv.FormatUint(n, 10))
	case numberPlus1:
		return r.literal(strconv.FormatUint(n-1, 10))
	case signed:
		return r.literal(strconv.FormatInt(int64(n), 10))
	case oldSigned:
		return r.literal(strconv.FormatInt(int64(n>>1)^-int64(n&1), 10))
	case boolean:
		return r.literal(strconv.FormatBool(n != 0))
	}
	return r.literal(spellEnum(kind, n))
}

// reference turns null into "" where the text needs a string.
func (r *reader) reference(label string, id uint64) *ir.Metadata {
	if id == 0 && (label == "name" || label == "filename" || label == "directory") {
		return r.m.MDString("")
	}
	return r.operandAt(id)
}

// sizesAreMetadata reads a flag whose place varies.
func (r *reader) sizesAreMetadata() bool {
	if r.code == mdCompositeType {
		return r.ops[0]&4 != 0
	}
	return r.ops[0]&2 != 0
}

func (r *reader) addEnumeratorValue(node *ir.Metadata) {
	width, value := r.bounded(r.op(1), 1<<23, "an enumerator's width"), unrotate(r.op(3))
	for _, word := range r.ops[4:] {
		if high := unrotate(word); high != 0 && high != value>>63 {
			r.failf("an enumerator of more than 64 bits is not supported")
		}
	}
	spelling := strconv.FormatUint(uint64(value), 10)
	if unsigned := r.op(0)&2 != 0; !unsigned && (width <= 64 || len(r.ops) > 4) {
		spelling = strconv.FormatInt(ir.SignExtend(uint64(value), max(width, 1)), 10)
	}
	node.Labels, node.Ops = slices.Insert(node.Labels, 1, "value"), slices.Insert(node.Ops, 1, r.literal(spelling))
}

func (r *reader) fillArgList(node *ir.Metadata) {
	node.Inline, node.Ops = true, make([]*ir.Metadata, len(r.ops))
	for i, id := range r.ops {
		if node.Ops[i] = r.metadataAt(id); node.Ops[i].Form != ir.MDValue {
			r.failf("a DIArgList holds metadata that is no value")
		}
	}
}

func (r *reader) fillExpression(node *ir.Metadata) {
	node.Inline, node.Distinct, node.Labels = true, false, nil
	for r.take(); len(r.ops) > 0; {
		code := r.ops[0]
		if code == opBitPiece && r.isOld() {
			code = opFragment
		}
		op := findExpressionOp(code)
		if op.name == "" || op.args >= len(r.ops) {
			break
		}
		node.Ops = append(node.Ops, r.literal("DW_OP_"+op.name))
		for i, arg := range r.takeSome(uint64(1 + op.args))[1:] {
			spelling := strconv.FormatUint(arg, 10)
			if code == opConvert && i == 1 {
				spelling = spellEnum(encoding, arg)
			}
			node.Ops = append(node.Ops, r.literal(spelling))
		}
	}
	// After an operation without a name, there is no telling operations from arguments.
	for _, n := range r.ops {
		node.Ops = append(node.Ops, r.literal(strconv.FormatUint(n, 10)))
	}
}

// oldLink is a reference of LLVM 3.7 that now runs the other way: from a unit
// to its subprograms, a subprogram to its function, or a variable to its global.
type oldLink struct {
	code     uint64
	from, to *ir.Metadata
}

func (r *reader) noteOldLinks(node *ir.Metadata) {
	var op int
	switch r.code {
	case mdCompileUnit:
		op, node.Distinct = 11, true
	case mdSubprogram:
		op, node.Distinct = 15, node.Distinct || r.op(8) != 0
	case mdGlobalVariable:
		op = 9
	default:
		return
	}
	r.oldLinks = append(r.oldLinks, oldLink{r.code, node, r.operandAt(r.op(op))})
}

// upgradeDebugInfo turns the old links round, so that today's tools read the printed module.
func (r *reader) upgradeDebugInfo() {
	located := map[*ir.Metadata]*ir.Metadata{}
	for _, link := range r.oldLinks {
		switch symbol := link.to.Value(); {
		case link.code == mdGlobalVariable:
			expression, pair := r.m.NewMetadata(ir.MDSpecial, "DIExpression"), r.m.NewMetadata(ir.MDSpecial, "DIGlobalVariableExpression")
			expression.Inline, located[link.from] = true, pair
			addField(pair, "var", link.from)
			addField(pair, "expr", expression)
			if symbol != nil && symbol.Op == ir.OpGlobal {
				symbol.Attached = append(symbol.Attached, ir.Attachment{Kind: "dbg", Node: pair})
			}
		case link.code == mdSubprogram && symbol != nil && symbol.Op == ir.OpFunction && !symbol.AsFunction().IsDeclaration():
			symbol.SetMetadata("dbg", link.from)
		}
	}
	for _, link := range r.oldLinks {
		if link.code == mdCompileUnit {
			r.upgradeUnit(link.from, link.to, located)
		}
	}
}

func (r *reader) upgradeUnit(unit, subprograms *ir.Metadata, located map[*ir.Metadata]*ir.Metadata) {
	globals := unit.Field("globals")
	r.meter.Expand(subprograms.Len() + globals.Len())
	for i := range subprograms.Len() {
		if s := subprograms.At(i); s.IsNode() && s.Text == "DISubprogram" && s.Distinct && s.Field("unit") == nil {
			addField(s, "unit", unit)
		}
	}
	for i := range globals.Len() {
		if pair := located[globals.At(i)]; pair != nil {
			globals.Ops[i] = pair
		}
	}
}
