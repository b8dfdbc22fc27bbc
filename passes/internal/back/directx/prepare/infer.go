package prepare

import (
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// Globals, allocas and GEPs say what they point to. Phis, selects, casts,
// parameters and results do not: those that flow into one another form a
// class, which takes the best evidence that any member has.

// evidence ranks the reasons to choose a pointee.
type evidence uint8

const (
	fromUse evidence = 1 + iota
	fromSource
	required
)

type class struct {
	parent  *class
	pointee *ir.Type
	rank    evidence
}

// inference maps a free pointer to its class. A function stands for its result.
type inference struct {
	classes map[*ir.Value]*class
}

func (c *class) root() *class {
	for ; c.parent != nil; c = c.parent {
		if c.parent.parent != nil {
			c.parent = c.parent.parent
		}
	}
	return c
}

func (c *class) suggest(pointee *ir.Type, rank evidence) {
	if c != nil && pointee != nil && rank > c.rank {
		c.pointee, c.rank = pointee, rank
	}
}

func (in *inference) classFor(key *ir.Value) *class {
	c := in.classes[key]
	if c == nil {
		c = new(class)
		in.classes[key] = c
	}
	return c.root()
}

// class returns nil for a value whose type is not free to choose.
func (in *inference) class(v *ir.Value) *class {
	if !v.Type.IsPointer() {
		return nil
	}
	switch v.Op {
	case ir.OpParam, ir.OpPhi, ir.OpSelect, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpIntToPtr:
		return in.classFor(v)
	case ir.OpCall:
		if f := v.CalledFunction(); f != nil {
			return in.classFor(&f.Value)
		}
	}
	return nil
}

// ownPointee returns what v says it points to, or nil.
func ownPointee(v *ir.Value) *ir.Type {
	switch v.Op {
	case ir.OpGlobal, ir.OpAlloca:
		return v.ElemType
	case ir.OpGEP:
		t := v.ElemType
		for i := 2; i < v.NumOperands(); i++ {
			t = ir.IndexedType(t, v.Operand(i))
		}
		return t
	}
	return nil
}

func (in *inference) flow(from *ir.Value, to *class) {
	if to == nil || !from.Type.IsPointer() {
		return
	}
	if from.IsConstantExpr() && from.Op.IsCast() {
		in.flow(from.Operand(0), in.class(from))
	}
	to = to.root()
	if source := in.class(from); source == nil {
		to.suggest(ownPointee(from), fromSource)
	} else if source != to {
		to.suggest(source.pointee, source.rank)
		source.parent = to
	}
}

func infer(m *ir.Module) *inference {
	in := &inference{classes: map[*ir.Value]*class{}}
	for _, f := range m.Functions() {
		for i, param := range f.Params {
			if strings.HasPrefix(f.Name, "llvm.") { // LLVM 3.7's own functions take i8*
				in.class(param).suggest(ir.I8, required)
			}
			for _, attr := range f.Attrs.Param(i) {
				in.class(param).suggest(attr.Type, required)
			}
		}
		for v := range f.Instructions() {
			in.visit(v)
		}
	}
	return in
}

func (in *inference) visit(v *ir.Value) {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		in.class(v.Pointer()).suggest(v.AccessType(), fromUse)
	case ir.OpGEP:
		in.class(v.Pointer()).suggest(v.ElemType, fromUse)
	case ir.OpPhi, ir.OpSelect, ir.OpBitCast, ir.OpAddrSpaceCast:
		for i := 0; v.Type.IsPointer() && i < v.NumOperands(); i++ {
			in.flow(v.Operand(i), in.class(v))
		}
	case ir.OpRet:
		if f := v.Parent(); f.Result().IsPointer() {
			in.flow(v.Operand(0), in.classFor(&f.Value))
		}
	case ir.OpCall:
		if f := v.CalledFunction(); f != nil {
			for i, param := range f.Params {
				in.flow(v.Operand(i), in.class(param))
			}
		}
	}
}

// pointee returns what a pointer is best taken to point to, or nil if nothing tells.
func (in *inference) pointee(v *ir.Value) *ir.Type {
	if c := in.class(v); c != nil {
		return c.pointee
	}
	return ownPointee(v)
}
