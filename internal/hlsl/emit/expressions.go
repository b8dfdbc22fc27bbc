package emit

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// forEffects runs an expression whose value is not wanted.
func (e *emitter) forEffects(x *tree.Expr) {
	if x.Op == tree.Convert && x.Type.Kind == types.VoidKind {
		x = x.X
	}
	if x.Op == tree.Descriptor {
		x = x.X
	}
	e.place(x)
}

// place returns where an expression has its value, and loads nothing that it need not.
func (e *emitter) place(x *tree.Expr) place {
	switch x.Op {
	case tree.Name:
		return e.variable(x)
	case tree.Field, tree.Element, tree.Swizzle, tree.Subscript, tree.Contents:
		e.descend()
		p := e.partOfPlace(x)
		e.ascend()
		return p
	case tree.Assign, tree.Update:
		if x.IsWithinX() {
			e.descend()
			target, _ := e.assign(x)
			e.ascend()
			return target
		}
	}
	return e.placeOf(e.value(x), x.Type)
}

func (e *emitter) variable(x *tree.Expr) place {
	v := x.Variable
	e.at(x.Pos)
	switch {
	case e.places[v.ID] != nil:
	case v.Storage == tree.Uniform:
		e.places[v.ID] = e.uniform(v)
	default:
		// Only an initializer can name a variable that has no place yet.
		return e.newLocal(v.Type, "")
	}
	return e.places[v.ID]
}

func (e *emitter) partOfPlace(x *tree.Expr) place {
	switch x.Op {
	case tree.Field:
		whole, t := e.place(x.X), x.X.Type
		p := whole.part(e, e.m.I32(x.Index))
		if _, isPacked := whole.(*inBuffer); t.Record.Fields[x.Index].Width > 0 && !isPacked {
			return &bitField{p, t, x.Index}
		}
		return p
	case tree.Element:
		whole, index := e.place(x.X), e.value(x.Y).ir
		e.at(x.Pos)
		return whole.part(e, index)
	case tree.Swizzle:
		whole := e.place(x.X)
		if inner, ok := whole.(*swizzled); ok {
			lanes := make([]int, len(x.Lanes))
			for i, lane := range x.Lanes {
				lanes[i] = inner.lanes[lane]
			}
			return &swizzled{inner.base, inner.t, lanes}
		}
		return &swizzled{whole, x.X.Type, x.Lanes}
	case tree.Contents:
		return e.contents(x)
	}
	return e.subscript(x)
}

func (e *emitter) value(x *tree.Expr) value {
	if x.Op == tree.Constant {
		return of(e.constant(x.Bits, x.Type.Scalar, x.Type.Scalar))
	}
	e.descend()
	v := e.compute(x)
	e.ascend()
	return v
}

func (e *emitter) compute(x *tree.Expr) value {
	switch x.Op {
	case tree.Name, tree.Field, tree.Element, tree.Swizzle, tree.Subscript, tree.Contents:
		return e.place(x).load(e)
	case tree.Convert, tree.Binary, tree.Logical, tree.Sequence:
		return e.chain(x)
	case tree.Unary:
		return e.unary(x)
	case tree.Compose:
		items := make([]item, len(x.Args))
		for i, arg := range x.Args {
			items[i] = item{e.value(arg), arg.Type}
		}
		e.at(x.Pos)
		return e.compose(x.Type, items)
	case tree.Fill:
		return e.fillWith(x)
	case tree.Assign, tree.Update:
		_, v := e.assign(x)
		return v
	case tree.Conditional, tree.Select:
		return e.conditional(x)
	case tree.Call:
		return e.inline(x)
	case tree.BuiltIn:
		return e.builtIn(x)
	case tree.Descriptor:
		return of(e.fromHeap(x))
	case tree.Text:
		return value{}
	}
	e.at(x.Pos)
	e.failf("the %s is no value by itself", x.Type)
	return value{}
}

// chain walks down the left of a + b + c without recursion.
func (e *emitter) chain(x *tree.Expr) value {
	var buffer [8]*tree.Expr
	links := buffer[:0]
	for ; x.Op == tree.Convert || x.Op == tree.Binary || x.Op == tree.Logical || x.Op == tree.Sequence; x = x.X {
		links = append(links, x)
	}
	e.m.Meter.Expand(len(links) - 1)
	v := e.value(x)
	for _, link := range slices.Backward(links) {
		switch link.Op {
		case tree.Convert:
			v = e.convert(v, link.X.Type, link.Type)
		case tree.Sequence:
			v = e.value(link.Y)
		case tree.Logical:
			v = e.logical(link, v.ir)
		default:
			right := e.value(link.Y)
			e.at(link.Pos)
			v = e.operateOn(link.Operator, link.X.Type.Scalar, v, right)
		}
	}
	return v
}

func (e *emitter) fillWith(x *tree.Expr) value {
	from := x.X.Type.Scalar
	if x.X.Op == tree.Constant {
		return e.fill(x.Type, func(to types.Scalar) *ir.Value { return e.constant(x.X.Bits, from, to) })
	}
	scalar := e.value(x.X).ir
	return e.fill(x.Type, func(to types.Scalar) *ir.Value { return e.convertLanes(scalar, from, to) })
}

// assign follows DXC: the right side comes first, but for a struct or an array.
func (e *emitter) assign(x *tree.Expr) (target place, result value) {
	if x.Type.IsAggregate() {
		target = e.place(x.X)
	}
	v := e.value(x.Y)
	if target == nil {
		target = e.place(x.X)
	}
	e.at(x.Pos)
	if x.Op == tree.Update {
		return target, e.update(x, target, v)
	}
	return target, e.storeIn(target, x.X, v)
}

// storeIn returns the value that the target has afterwards.
func (e *emitter) storeIn(target place, x *tree.Expr, v value) value {
	e.notePrecise(v, x.Type, e.program.HasPrecise && isPrecise(x))
	target.store(e, v)
	if x.Op == tree.Field {
		return e.cutToWidth(x.X.Type, x.Index, v)
	}
	return v
}

func (e *emitter) update(x *tree.Expr, target place, right value) value {
	old, computed := target.load(e), x.Y.Type
	result := e.operateOn(x.Operator, computed.Scalar, e.convert(old, x.Type, computed), right)
	result = e.storeIn(target, x.X, e.convert(result, computed, x.Type))
	if x.IsPostfix {
		return old
	}
	return result
}

// isCheap reports whether an expression may as well be evaluated where the source skips it.
func isCheap(x *tree.Expr, budget *int) bool {
	if x == nil {
		return true
	}
	*budget--
	switch x.Op {
	case tree.Constant, tree.Field, tree.Swizzle, tree.Convert, tree.Compose, tree.Unary, tree.Logical, tree.Conditional, tree.Select:
	case tree.Name:
		if x.Variable.Storage == tree.Groupshared || x.Variable.IsReference || x.Type.IsAggregate() && x.Variable.Name == "this" {
			return false
		}
	case tree.Binary:
		if (x.Operator == token.Div || x.Operator == token.Rem) && !x.Type.Scalar.IsFloat() && x.Y.Op != tree.Constant {
			return false
		}
	case tree.BuiltIn:
		if x.BuiltIn.Form != builtin.Intrinsic || !x.BuiltIn.IDs[2].Has(intrinsic.Pure) {
			return false
		}
	default:
		return false
	}
	return *budget >= 0 && isCheap(x.X, budget) && isCheap(x.Y, budget) &&
		!slices.ContainsFunc(x.Args, func(arg *tree.Expr) bool { return !isCheap(arg, budget) })
}

func areCheap(list ...*tree.Expr) bool {
	budget := 24
	return !slices.ContainsFunc(list, func(x *tree.Expr) bool { return !isCheap(x, &budget) })
}

// logical is && or || from HLSL 2021 on.
func (e *emitter) logical(x *tree.Expr, left *ir.Value) value {
	decides := e.m.Bool(x.Operator == token.OrOr)
	switch {
	case left == decides:
		return of(left)
	case left.Op == ir.OpInt:
		return e.value(x.Y)
	case areCheap(x.Y):
		right := e.value(x.Y).ir
		e.at(x.Pos)
		return of(e.operate(x.Operator, types.Bool, left, right))
	}
	e.at(x.Pos)
	result := e.newLocal(x.Type, "")
	result.store(e, of(decides))
	ifTrue, ifFalse := func() { result.store(e, e.value(x.Y)) }, func() {}
	if x.Operator == token.OrOr {
		ifTrue, ifFalse = ifFalse, ifTrue
	}
	e.branch(left, ifTrue, ifFalse)
	return result.load(e)
}

func (e *emitter) conditional(x *tree.Expr) value {
	condition := e.value(x.Args[0])
	switch {
	case x.Op == tree.Conditional && condition.ir == e.m.Bool(true):
		return e.value(x.X)
	case x.Op == tree.Conditional && condition.ir == e.m.Bool(false):
		return e.value(x.Y)
	case x.Op == tree.Select || areCheap(x.X, x.Y) && (x.Type.IsNumber() || x.Type.IsResource()):
		operands := []value{condition, e.value(x.X), e.value(x.Y)}
		e.at(x.Pos)
		return e.selectLanes(operands)
	}
	e.at(x.Pos)
	result := e.newLocal(x.Type, "")
	e.branch(condition.ir, func() { result.store(e, e.value(x.X)) }, func() { result.store(e, e.value(x.Y)) })
	return result.load(e)
}

func (e *emitter) selectLanes(operands []value) value {
	return e.lanewise(operands, func(v []*ir.Value) *ir.Value { return e.pick(v[0], v[1], v[2]) })
}
