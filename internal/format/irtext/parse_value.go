package irtext

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

func (p *parser) parseTypedValue() *ir.Value {
	t := p.parseType()
	if spelled := p.spelled; spelled != nil {
		return p.keepSpelling(p.parseValue(t), spelled)
	}
	return p.parseValue(t)
}

func (p *parser) keepSpelling(v *ir.Value, spelled *ir.Type) *ir.Value {
	if spelled != nil && !v.IsLiteral() {
		if p.m.Spellings == nil {
			p.m.Spellings = map[*ir.Value]*ir.Type{}
		}
		p.m.Spellings[v] = spelled
	}
	return v
}

func (p *parser) parseValue(t *ir.Type) *ir.Value {
	if p.tok != tLocal || t == ir.MetadataType {
		return p.parseConstant(t)
	}
	if p.function == nil {
		p.failf("%s is a local value outside any function", p.spell('%'))
	}
	b := p.locals.at(p.key)
	switch {
	case b.to == nil && t == ir.Label:
		b.to, b.firstUse = &p.function.NewDetachedBlock(p.name).Value, p.pos()
	case b.to == nil:
		b.to, b.firstUse = p.m.Forward(t, false), p.pos()
	case b.to.Type != t:
		mismatch(p.pos(), p.spell('%'), b.to.Type, t)
	}
	v := b.to
	p.next()
	return v
}

// use returns the function or global of that name, which must have type t.
func (p *parser) use(s *symbol, name key, t *ir.Type, at diag.Pos) *ir.Value {
	if s.to == nil {
		if !t.IsPointer() {
			diag.Failf(at, "%s is a pointer, but is used as %s", name.spell('@'), t)
		}
		s.to, s.firstUse = p.m.Forward(t, true), at
	} else if s.to.Type != t {
		mismatch(at, name.spell('@'), s.to.Type, t)
	}
	return s.to
}

func (p *parser) parseConstant(t *ir.Type) *ir.Value {
	var v *ir.Value
	switch {
	case p.tok == tInteger && t.IsInt():
		v = p.integer(t)
	case p.tok == tGlobal:
		v = p.use(p.symbols.at(p.key), p.key, t, p.pos())
	case t == ir.MetadataType:
		return p.m.MetadataArg(p.parseArgumentMetadata())
	case t.Kind <= ir.LabelKind || t.Kind == ir.FunctionKind:
	case p.tok == tReal && t.IsFloat():
		v = p.real(t)
	case p.tok == '[' || p.tok == '{' || p.tok == '<':
		return p.parseAggregate(t)
	case p.word.op != ir.OpInvalid:
		return p.parseConstantExpr(t)
	case p.tok == tWord:
		if v = p.namedConstant(t); v == nil {
			return p.parseCompoundConstant(t)
		}
	}
	if v == nil {
		p.expected("a value of type " + t.String())
	}
	p.next()
	return v
}

// namedConstant returns the constant of type t that the word is, or nil.
func (p *parser) namedConstant(t *ir.Type) *ir.Value {
	switch name := p.name; {
	case name == "poison":
		return p.m.Poison(t)
	case name == "undef":
		return p.m.Undef(t)
	case name == "zeroinitializer", name == "null" && t.IsPointer(), name == "none" && t == ir.Token:
		return p.m.Zero(t)
	case t == ir.I1 && (name == "true" || name == "false"):
		return p.m.Bool(name == "true")
	case t.IsInt() && len(name) > 3 && (name[:3] == "u0x" || name[:3] == "s0x"):
		return p.hexInteger(t)
	}
	return nil
}

func (p *parser) parseCompoundConstant(t *ir.Type) *ir.Value {
	at := p.pos()
	var v *ir.Value
	switch {
	case p.acceptWord("c"):
		v = p.m.ConstString(p.expectString())
	case t.IsVector() && p.acceptWord("splat"):
		p.m.Splats = true
		p.expect('(')
		v = p.m.Splat(t, p.parseMember(t.Elem))
		p.expect(')')
	case p.acceptWord("blockaddress"):
		p.expect('(')
		if p.function == nil || p.tok != tGlobal || p.name != p.function.Name {
			p.failf("a block address is supported only within its own function")
		}
		p.next()
		p.expect(',')
		v = p.m.BlockAddress(p.parseValue(ir.Label).AsBlock())
		p.expect(')')
	default:
		p.expected("a value of type " + t.String())
	}
	if v.Type != t {
		mismatch(at, "the constant", v.Type, t)
	}
	return v
}

// parseMember reads a typed constant that must have type t.
func (p *parser) parseMember(t *ir.Type) *ir.Value {
	at := p.pos()
	p.enter()
	if given := p.parseType(); given != t {
		diag.Failf(at, "expected a member of type %s, found %s", t, given)
	}
	v := p.parseConstant(t)
	p.leave()
	return v
}

// popValues takes the values above base off the stack. They hold until the next push.
func (p *parser) popValues(base int) []*ir.Value {
	list := p.values[base:]
	p.values = p.values[:base]
	return list
}

func (p *parser) parseAggregate(t *ir.Type) *ir.Value {
	at, base := p.pos(), len(p.values)
	var closing token
	switch {
	case t.Kind == ir.ArrayKind && p.accept('['):
		closing = ']'
	case t.Kind == ir.VectorKind && p.accept('<'):
		closing = '>'
	case t.Kind == ir.StructKind && (!t.Packed || p.accept('<')) && p.accept('{'):
		closing = '}'
	default:
		p.expected("a value of type " + t.String())
	}
	for i := 0; p.more(i, closing); i++ {
		if i == t.NumMembers() {
			p.failf("too many members for %s", t)
		}
		member := p.parseMember(t.Member(i))
		p.values = append(p.values, member)
	}
	if len(p.values)-base < t.NumMembers() {
		diag.Failf(at, "too few members for %s", t)
	}
	if t.Packed {
		p.expect('>')
	}
	return p.m.Aggregate(t, p.popValues(base))
}

func (p *parser) parseConstantExpr(t *ir.Type) *ir.Value {
	op, at, base := p.word.op, p.pos(), len(p.values)
	count := fixedOperands(op)
	if count == 0 && op != ir.OpGEP && !op.IsCast() || op == ir.OpFreeze {
		p.expected("a value of type " + t.String())
	}
	p.enter()
	p.next()
	flags, pred := p.parseFlags(op), p.parsePredicate(op)
	p.expect('(')
	var elem *ir.Type
	if op == ir.OpGEP {
		elem = p.parseType()
		p.expect(',')
	}
	for more := true; more; more = p.accept(',') {
		operand := p.parseConstant(p.parseType())
		p.values = append(p.values, operand)
	}
	var result *ir.Type
	if op.IsCast() {
		p.expectWord("to")
		count, result = 1, p.parseType()
	}
	p.expect(')')
	p.leave()
	operands := p.popValues(base)
	if count != 0 && count != len(operands) {
		diag.Failf(at, "%s takes %d operands", op, count)
	}
	if result == nil {
		result = p.resultType(op, elem, operands, at)
	}
	if result != t {
		mismatch(at, "the constant", result, t)
	}
	v := p.m.ConstantExpr(op, t, operands...)
	v.Flags, v.Pred, v.ElemType, v.Pos = flags, pred, elem, at
	return v
}

// fixedOperands counts the operands of the operations that have nothing else; for others it is 0.
func fixedOperands(op ir.Op) int {
	switch {
	case op.IsBinary(), op == ir.OpICmp, op == ir.OpFCmp, op == ir.OpExtractElement:
		return 2
	case op == ir.OpSelect, op == ir.OpInsertElement, op == ir.OpShuffleVector:
		return 3
	case op == ir.OpFNeg, op == ir.OpFreeze:
		return 1
	}
	return 0
}

// resultType serves a GEP and the operations with fixedOperands.
func (p *parser) resultType(op ir.Op, elem *ir.Type, operands []*ir.Value, at diag.Pos) *ir.Type {
	first := operands[0].Type
	switch op {
	case ir.OpICmp, ir.OpFCmp:
		return p.m.WithScalar(first, ir.I1)
	case ir.OpSelect:
		return operands[1].Type
	case ir.OpExtractElement:
		return first.Scalar()
	case ir.OpShuffleVector:
		if !first.IsVector() {
			diag.Failf(at, "shufflevector takes vectors, not %s", first)
		}
		return p.m.WithScalar(operands[2].Type, first.Elem)
	case ir.OpGEP:
		if !first.Scalar().IsPointer() {
			diag.Failf(at, "getelementptr takes a pointer, not %s", first)
		}
		if first = p.m.GEPType(elem, operands); first == nil {
			diag.Failf(at, "the indices of getelementptr do not fit %s", elem)
		}
	}
	return first
}

func (p *parser) parseFlags(op ir.Op) (flags ir.Flags) {
	for p.word.flag != 0 && p.word.flag&^allowedFlags(op) == 0 {
		flags |= p.word.flag
		p.next()
	}
	return flags
}

// parsePredicate reads the predicate of a comparison, and nothing for other operations.
func (p *parser) parsePredicate(op ir.Op) ir.Predicate {
	if op != ir.OpICmp && op != ir.OpFCmp {
		return 0
	}
	of := func(k *keyword) uint8 {
		if op == ir.OpICmp {
			return k.intPred
		}
		return k.floatPred
	}
	pred := of(p.word)
	if pred == 0 {
		p.expectedWord("a predicate of "+op.String(), func(k *keyword) bool { return of(k) != 0 })
	}
	p.next()
	return ir.Predicate(pred - 1)
}
