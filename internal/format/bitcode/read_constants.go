package bitcode

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// constantBlock is the block being read. Its values start as nil and are made
// on demand, since a constant may refer to a later one.
type constantBlock struct {
	first int
	types []*ir.Type
	depth int
}

func (r *reader) valueAt(id uint64) *ir.Value { return entry(r, r.values, id, "value") }

func (r *reader) ofType(v *ir.Value, want *ir.Type) *ir.Value {
	if v.Type != want {
		r.failf("expected a value of type %s, found %s", want, v.Type)
	}
	return v
}

func (r *reader) readConstants() {
	c := &r.constants
	c.first, c.types = len(r.values), c.types[:0]
	r.kept.reset()
	t := ir.I32
	for r.enter(); r.nextRecord(); {
		if r.code == constSetType {
			if t = r.typeAt(r.op(0)); t != ir.Token {
				r.member(t)
			}
			continue
		}
		r.meter.Expand(1)
		r.kept.add(r.record)
		r.values, c.types = append(r.values, nil), append(c.types, t)
	}
	for id := c.first; id < len(r.values); id++ {
		r.constantAt(uint64(id))
	}
}

func (r *reader) constantAt(id uint64) *ir.Value {
	v := r.valueAt(id)
	if v != nil {
		if !v.IsConstant() {
			r.failf("a constant refers to a local value")
		}
		return v
	}
	c, outer := &r.constants, r.record
	c.depth++
	r.meter.CheckNesting(c.depth, diag.Pos{})
	t := c.types[int(id)-c.first]
	r.record = r.kept.records[int(id)-c.first]
	v = r.ofType(r.readConstant(t), t)
	r.weigh(v)
	c.depth--
	r.values[id], r.record = v, outer
	return v
}

// weigh counts what v's constant operands spell out to. Bitcode shares them, so
// a few records could otherwise stand for more than can be printed or walked.
func (r *reader) weigh(v *ir.Value) {
	weight := len(v.Bytes())
	for i := range v.NumOperands() {
		if operand := v.Operand(i); operand.IsConstant() {
			weight += 1 + at(r.weights, uint64(operand.ID))
		}
	}
	if weight >= 16 {
		r.meter.Expand(weight / 16)
	}
	if weight > 0 && v.IsConstant() {
		r.weights = append(r.weights, make([]int, r.m.NumConstants()-len(r.weights))...)
		r.weights[v.ID] = weight
	}
}

func (r *reader) takeConstant(t *ir.Type) *ir.Value { return r.ofType(r.constantAt(r.take()), t) }

func (r *reader) takeTypedConstant() *ir.Value { return r.takeConstant(r.typeAt(r.take())) }

func (r *reader) readConstant(t *ir.Type) *ir.Value {
	switch r.code {
	case constNull:
		return r.m.Zero(t)
	case constUndef:
		return r.m.Undef(t)
	case constPoison:
		return r.m.Poison(t)
	case constInt, constWideInt, constFloat:
		if t.IsVector() {
			return r.m.Splat(t, r.readNumber(t.Elem))
		}
		return r.readNumber(t)
	case constString:
		return r.m.ConstString(r.text(r.ops))
	case constCString:
		return r.m.ConstString(r.text(r.ops) + "\x00")
	case constAggregate, constData:
		return r.readAggregate(t)
	case constInlineAsm:
		return r.readInlineAsm(t)
	case constBlockAddress:
		return r.readBlockAddress()
	}
	return r.readExpression(t)
}

func (r *reader) readNumber(t *ir.Type) *ir.Value {
	if t.IsFloat() != (r.code == constFloat) || t.Bits == 0 {
		r.failf("a number has the type %s", t)
	}
	switch first := r.op(0); {
	case t.Bits <= 64 && t.IsFloat():
		return r.fromBits(t, first)
	case t.Bits <= 64 || r.code == constInt:
		return r.m.Int(t, unrotate(first))
	case t == ir.FP80:
		// The record has the high 64 bits first.
		return r.m.Wide(t, []uint64{first<<16 | r.op(1)&0xFFFF, first >> 48})
	case t.IsInt():
		for i, word := range r.ops {
			r.ops[i] = uint64(unrotate(word))
		}
	}
	return r.m.Wide(t, r.ops)
}

func (r *reader) fromBits(t *ir.Type, bits uint64) *ir.Value {
	if t.Bits == 0 || t.Bits > 64 {
		r.failf("a packed constant has elements of type %s", t)
	}
	if t.IsFloat() {
		return r.m.FloatFromBits(t, bits&(^uint64(0)>>(64-t.Bits)))
	}
	return r.m.Int(t, int64(bits))
}

func (r *reader) readAggregate(t *ir.Type) *ir.Value {
	if !t.IsAggregate() && !t.IsVector() || t.Opaque || t.NumMembers() != len(r.ops) {
		r.failf("a constant of type %s has %d members", t, len(r.ops))
	}
	r.meter.Expand(len(r.ops) / 4)
	members := make([]*ir.Value, len(r.ops))
	for i := range members {
		if r.code == constData {
			members[i] = r.fromBits(t.Member(i), r.take())
		} else {
			members[i] = r.takeConstant(t.Member(i))
		}
	}
	return r.m.Aggregate(t, members)
}

func (r *reader) readInlineAsm(t *ir.Type) *ir.Value {
	if r.typeAt(r.take()).Kind != ir.FunctionKind || !t.IsPointer() {
		r.failf("inline assembly has the type %s", t)
	}
	var spelled []byte
	keywords, _ := spellMask(r.take(), []maskName{{1, "sideeffect "}, {2, "alignstack "}, {4, "inteldialect "}, {8, "unwind "}})
	for _, keyword := range keywords {
		spelled = append(spelled, keyword...)
	}
	spelled = append(ir.AppendQuoted(spelled, r.text(r.takeSome(r.take()))), ", "...)
	return r.m.InlineAsm(t, string(ir.AppendQuoted(spelled, r.text(r.takeSome(r.take())))))
}

func (r *reader) readBlockAddress() *ir.Value {
	if f := r.takeTypedConstant(); r.body.blocks == nil || f != &r.body.blocks[0].Func.Value {
		r.failf("a blockaddress outside its own function is not supported")
	}
	return r.m.BlockAddress(r.blockAt(r.take()))
}

func (r *reader) readExpression(t *ir.Type) *ir.Value {
	switch m := r.m; r.code {
	case constUnary:
		r.take()
		return m.ConstantExpr(ir.OpFNeg, t, r.takeConstant(t))
	case constBinary:
		v := m.ConstantExpr(r.binaryOp(r.take(), t), t, r.takeConstant(t), r.takeConstant(t))
		v.Flags = decodeFlags(v, r.optional(0))
		return v
	case constCast:
		return m.ConstantExpr(entry(r, castOps[:], r.take(), "cast"), t, r.takeTypedConstant())
	case constGEP, constGEPOld, constInBoundsGEP, constGEPRangeIndex:
		return r.readConstantGEP()
	case constSelect:
		return m.ConstantExpr(ir.OpSelect, t, r.constantAt(r.take()), r.takeConstant(t), r.takeConstant(t))
	case constExtractElement:
		vector := r.vector(r.takeTypedConstant())
		return m.ConstantExpr(ir.OpExtractElement, vector.Type.Elem, vector, r.takeTypedConstant())
	case constInsertElement:
		return m.ConstantExpr(ir.OpInsertElement, t, r.vector(r.takeConstant(t)), r.takeConstant(t.Elem), r.takeTypedConstant())
	case constShuffle, constShuffleResized:
		from := t
		if r.code == constShuffleResized {
			from = r.typeAt(r.take())
		}
		first, second, mask := r.takeConstant(from), r.takeConstant(from), r.constantAt(r.take())
		return m.ConstantExpr(ir.OpShuffleVector, r.shuffleType(first, mask), first, second, mask)
	case constCompare:
		left := r.takeTypedConstant()
		return r.withPredicate(m.ConstantExpr(ir.OpICmp, m.WithScalar(left.Type, ir.I1), left, r.takeConstant(left.Type)))
	}
	if name := at(refusedConstants[:], r.code); name != "" {
		r.failf("%s is not supported", name)
	}
	r.failf("constant record %d is not supported", r.code)
	return nil
}

func (r *reader) readConstantGEP() *ir.Value {
	var elem *ir.Type
	var flags uint64
	switch {
	case r.code == constGEP:
		elem, flags = r.typeAt(r.take()), r.take()
	case r.code == constGEPRangeIndex:
		elem, flags = r.typeAt(r.take()), r.take()&1
	case len(r.ops)%2 == 1:
		elem = r.typeAt(r.take())
	}
	if r.code == constInBoundsGEP {
		flags = 1
	}
	operands := []*ir.Value{r.takeTypedConstant()}
	for len(r.ops) > 0 {
		operands = append(operands, r.takeTypedConstant())
	}
	if elem == nil {
		elem = r.pointee(operands[0].Type.Scalar())
	}
	v := r.m.ConstantExpr(ir.OpGEP, r.gepType(elem, operands), operands...)
	v.ElemType, v.Flags = elem, decodeFlags(v, flags)
	return v
}
