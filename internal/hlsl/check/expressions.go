package check

import (
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// value checks an expression whose type nothing else decides.
func (c *checker) value(given syntax.Expr) *tree.Expr { return c.concrete(c.expression(given)) }

func (c *checker) expressions(given []syntax.Expr) []*tree.Expr {
	list := make([]*tree.Expr, len(given))
	for i, x := range given {
		list[i] = c.expression(x)
	}
	return list
}

// expression may give a literal's type, which its user must convert.
func (c *checker) expression(given syntax.Expr) *tree.Expr {
	c.enter(given.Position())
	x := c.dispatch(given)
	c.leave()
	return x
}

func (c *checker) dispatch(given syntax.Expr) *tree.Expr {
	switch given := given.(type) {
	case *syntax.Path:
		return c.name(given)
	case *syntax.Literal:
		return c.literal(given.Token)
	case *syntax.Binary:
		return c.binaryChain(given)
	case *syntax.Member:
		return c.member(c.expression(given.X), given.Name)
	case *syntax.Call:
		return c.call(given)
	case *syntax.Index:
		return c.index(c.expression(given.X), c.expression(given.Index), given.Pos)
	case *syntax.Unary:
		return c.unary(given)
	case *syntax.Conditional:
		return c.conditional(given)
	case *syntax.Cast:
		return c.cast(c.expression(given.X), c.typeOf(given.Type), given.Pos)
	case *syntax.Sizeof:
		return c.sizeOf(given)
	case *syntax.String:
		return c.newExpr(tree.Text, types.String, given.Pos)
	case *syntax.InitList:
		return c.badf(given.Pos, "a list in braces can only initialize a variable")
	case *syntax.TypeSpec:
		if given.Name != nil && given.Modifiers == 0 && given.Lengths == nil {
			return c.name(given.Name)
		}
	}
	return c.badf(given.Position(), "expected a value, found a type")
}

func (c *checker) name(path *syntax.Path) *tree.Expr {
	last := path.Last()
	found, owner := c.tryResolve(path)
	switch found := found.(type) {
	case nil:
		if owner != nil && builtin.Find(last.Name.Text, nil) != nil {
			return c.badf(last.Pos, "'%s' is a function, so it needs arguments in parentheses", last.Name)
		}
		if owner != nil {
			c.undeclared(last, owner, "name")
		}
		return bad
	case *tree.Variable:
		return c.nameOfVariable(found, last.Pos)
	case *tree.Expr:
		x := c.newExpr(found.Op, found.Type, last.Pos)
		x.Bits = found.Bits
		return x
	case field:
		return c.fieldOf(c.this(last.Pos, "'"+last.Name.Text+"'", found.owner), found, last.Pos)
	case *overloads:
		return c.badf(last.Pos, "'%s' is a function, so it needs arguments in parentheses", last.Name)
	}
	return c.badf(last.Pos, "'%s' is no value", last.Name)
}

func (c *checker) nameOfVariable(v *tree.Variable, pos source.Pos) *tree.Expr {
	x := c.newExpr(tree.Name, v.Type, pos)
	x.Variable = v
	initial := constantInitializer(v)
	switch {
	case initial != nil && initial.Op == tree.Constant:
		x.Op, x.Bits = tree.Constant, initial.Bits
	case v.Storage == tree.Local && (c.function == nil || v.Function != c.function.Function):
		return c.badf(pos, "'%s' belongs to another function", v.Name)
	}
	return x
}

// this returns the object of the method that is being checked. what names the member of owner that needs it.
func (c *checker) this(pos source.Pos, what string, owner *types.Type) *tree.Expr {
	if c.function == nil || c.function.This == nil || owner != nil && !c.function.owner.DerivesFrom(owner) {
		return c.badf(pos, "%s needs an object, and there is none here", what)
	}
	return c.nameOfVariable(c.function.This, pos)
}

func (c *checker) sizeOf(given *syntax.Sizeof) *tree.Expr {
	var t *types.Type
	if spec, ok := given.X.(*syntax.TypeSpec); ok {
		t = c.typeOf(spec)
	} else {
		t = c.expression(given.X).Type
	}
	switch {
	case !c.isComplete(t, given.Pos):
		return bad
	case t.HoldsObjects() || t.Scalar.IsLiteral() || t.Len == types.Unbounded:
		return c.badf(given.Pos, "a %s has no size", t)
	}
	return c.constant(types.Uint.Type(), uint64(new(types.Layout).Size(t)), given.Pos)
}

// initializer gives a value of type t. A list also decides the length of an array that has none.
func (c *checker) initializer(given syntax.Expr, t *types.Type) *tree.Expr {
	list, isList := given.(*syntax.InitList)
	if !isList {
		return c.convert(c.expression(given), t)
	}
	items := c.appendItems(nil, list)
	if t.Kind == types.ArrayKind && t.Len == types.Unbounded {
		count, each := countScalars(items), max(t.Elem.Count(), 1)
		t = types.ArrayOf(t.Elem, max((count+each-1)/each, 1))
	}
	return c.compose(t, items, list.Pos)
}

// appendItems drops the inner braces of a list, which mean nothing in HLSL.
func (c *checker) appendItems(items []*tree.Expr, list *syntax.InitList) []*tree.Expr {
	for _, item := range list.Items {
		if inner, ok := item.(*syntax.InitList); ok {
			items = c.appendItems(items, inner)
		} else {
			items = append(items, c.expression(item))
		}
	}
	return items
}

func countScalars(items []*tree.Expr) (count int) {
	for _, item := range items {
		count = min(count+item.Type.Count(), types.MostScalars)
	}
	return count
}

// compose fills a t from the scalars of a list or a constructor, which must be as many.
func (c *checker) compose(t *types.Type, items []*tree.Expr, pos source.Pos) *tree.Expr {
	if t.IsInvalid() || slices.ContainsFunc(items, isBad) {
		return bad
	}
	for i, item := range items {
		if item.Type.Is(types.ConstantBuffer) && !t.HoldsObjects() {
			items[i] = c.derive(tree.Contents, item.Type.Elem, item)
		}
	}
	count := countScalars(items)
	if count != t.Count() {
		return c.badf(pos, "a %s has %s, but this gives %d", t, countOf(t.Count(), t.Count(), "element"), count)
	}
	at := 0
	for i, item := range items {
		wanted := t.ScalarAt(at)
		at += item.Type.Count()
		isLone := !item.Type.IsNumber() || !wanted.IsNumber() || item.Type.Count() == 1 && t.Kind != types.MatrixKind
		switch {
		case item.Type.Kind == types.VoidKind:
			return c.badf(item.Pos, "this has no value")
		case item.Type.Count() == 0:
		case !item.Type.IsAggregate() && isLone:
			items[i] = c.convert(item, wanted)
		case item.Type.IsNumber() && (t.IsNumber() || item.Type.Count() == 1):
			items[i] = c.convertNumber(item, item.Type.WithScalar(wanted.Scalar))
		case (item.Type.HoldsObjects() || t.HoldsObjects()) && !c.objectsMatch(t, at-item.Type.Count(), item.Type):
			return c.badf(item.Pos, "the members of a %s do not fit this place in a %s", item.Type, t)
		default:
			items[i] = c.concrete(item)
		}
	}
	switch {
	case slices.ContainsFunc(items, isBad):
		return bad
	case len(items) == 1 && types.Identical(items[0].Type, t):
		return items[0]
	}
	x := c.newExpr(tree.Compose, t, pos)
	x.Args = items
	return x
}

// objectsMatch reports whether from has objects just where to has them, from a place in to on.
func (c *checker) objectsMatch(to *types.Type, start int, from *types.Type) bool {
	count := min(from.Count(), to.Count()-start)
	c.Meter.Expand(count)
	for i := range count {
		a, b := to.ScalarAt(start+i), from.ScalarAt(i)
		if (!a.IsNumber() || !b.IsNumber()) && !types.Identical(a, b) {
			return false
		}
	}
	return true
}

// construct is T(args).
func (c *checker) construct(t *types.Type, args []*tree.Expr, pos source.Pos) *tree.Expr {
	switch {
	case t.IsInvalid() || slices.ContainsFunc(args, isBad):
		return bad
	case len(args) == 1 && (!t.IsNumber() || t.Count() == 1 && args[0].Type.Count() == 1):
		return c.cast(args[0], t, pos)
	case !t.IsNumber():
		return c.badf(pos, "only numbers have constructors; initialize a %s with a list in braces, or with a cast", t)
	}
	for i, arg := range args {
		if arg.Type.Kind == types.EnumKind {
			args[i] = c.convertNumber(arg, arg.Type.Scalar.Type())
		}
	}
	x := c.compose(t, args, pos)
	if x.Op == tree.Compose || isBad(x) {
		return x
	}
	// The result is no variable, even where it has the type of its one argument.
	return c.derive(tree.Convert, t, x)
}
