package check

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

func (c *checker) builtInMethod(object *tree.Expr, name *syntax.Part, args []*tree.Expr) *tree.Expr {
	t, text := object.Type, name.Name.Text
	forms := builtin.Find(text, t)
	switch {
	case len(forms) == 0:
		return c.badf(name.Pos, "a %s has no method '%s'%s", t, text, c.suggest(text, func() []string { return builtin.Names(t) }))
	case slices.ContainsFunc(args, isBad):
		return bad
	case name.Args != nil && (len(name.Args) != 1 || !t.Is(types.Bytes|types.WritableBytes) || text != "Load" && text != "Store"):
		return c.badf(name.Pos, "only Load and Store of a ByteAddressBuffer take a type in angle brackets")
	}
	call := c.builtInCall(forms, object, name, args)
	if call != nil {
		return call
	}
	noteBuiltIns(c.errorf(name.Pos, "no method '%s' of a %s takes %s", text, t, describeArguments(args)), forms, t)
	return bad
}

func noteBuiltIns(m *source.Message, forms []*builtin.Function, object *types.Type) {
	for _, f := range forms {
		m.Notef(0, "candidate: %s", f.Describe(object))
	}
}

// builtInCall returns nil if no form of a function fits. The object is nil for a function.
func (c *checker) builtInCall(forms []*builtin.Function, object *tree.Expr, name *syntax.Part, args []*tree.Expr) *tree.Expr {
	if len(forms) == 0 {
		return nil
	}
	call := builtin.Call{Args: typesOf(args), Half: c.floatLiteralType("h", 0)}
	if object != nil {
		call.Object = object.Type
	}
	if name.Args != nil {
		call.Argument = c.typeArgument(name.Args[0])
		if !c.isComplete(call.Argument, name.Pos) {
			return bad
		}
		if call.Argument.HoldsObjects() || call.Argument.Len == types.Unbounded {
			return c.badf(name.Pos, "a buffer cannot hold a %s", call.Argument)
		}
	}
	for _, form := range forms {
		match := form.Match(call)
		if match == nil || !c.fits(match, args) {
			continue
		}
		folded := c.foldBuiltIn(form.Name, args, match.Result, name.Pos)
		if folded != nil {
			return folded
		}
		if match.T.Scalar.IsLiteral() {
			call.Args = concreteArguments(match, args)
			match = form.Match(call)
		}
		return c.matchedCall(match, object, args, name.Pos)
	}
	return nil
}

func (c *checker) fits(match *builtin.Match, args []*tree.Expr) bool {
	for i, param := range match.Params {
		t := args[i].Type
		switch {
		case param.Word == "any" && t.Kind != types.VoidKind:
		case c.whyNotPassed(args[i], param.Type, !param.IsOut, param.IsOut) != "":
			return false
		case !t.IsNumber() || t.Kind == types.ScalarKind:
		case match.Form == builtin.Dimensions && t.Count() > 1:
			return false
		case t.Kind == types.MatrixKind && param.Word[0] == 'S' && t.Count() < param.Type.Count():
			return false
		// Unlike the shader's own functions, these take no matrix for a vector.
		case t.Kind == types.MatrixKind && param.Type.Kind != types.MatrixKind && t.Count() > 1 && match.On == 0:
			return false
		}
	}
	return true
}

// concreteArguments gives the literals of a call the type in which it is computed. A number that is not negative has no sign for
// the functions that look at its bits.
func concreteArguments(match *builtin.Match, args []*tree.Expr) []*types.Type {
	s := match.T.Scalar.Concrete()
	isSigned := slices.ContainsFunc(args, func(x *tree.Expr) bool { return x.Op != tree.Constant || int64(x.Bits) < 0 })
	if !match.Takes.Has(s) && s == types.Float {
		s = types.Double
	}
	if s == types.Int && (!match.Takes.Has(s) || !isSigned && match.Result != match.T && match.Takes.Has(types.Uint)) {
		s = types.Uint
	}
	list := typesOf(args)
	for i, t := range list {
		if t.Scalar.IsLiteral() {
			list[i] = t.WithScalar(s)
		}
	}
	return list
}

func (c *checker) matchedCall(match *builtin.Match, object *tree.Expr, args []*tree.Expr, pos source.Pos) *tree.Expr {
	if needsNative16(match.Result.Scalar) && !c.Native16 {
		return c.badf(pos, "%s needs the option -enable-16bit-types", match.Name)
	}
	x := c.newExpr(tree.BuiltIn, match.Result, pos)
	x.BuiltIn, x.X, x.Args = match, object, args
	for i, param := range match.Params {
		if param.Word == "any" {
			args[i] = c.concrete(args[i])
		} else {
			args[i] = c.pass(args[i], param.Type, param.IsOut)
		}
	}
	if match.Code == dxil.DispatchMesh {
		c.noteDispatch(args[len(args)-1])
	}
	if match.Form == builtin.InHLSL {
		x.Op, x.Function = tree.Call, c.builtInFunction(match)
	}
	return x
}

type builtInKey struct {
	form *builtin.Function
	t    *types.Type
}

// builtInFunction checks the body of a built-in function for the types of a call. The shader's own names do not reach it.
func (c *checker) builtInFunction(match *builtin.Match) *tree.Function {
	key := builtInKey{match.Function, match.T}
	if c.builtIns[key] != nil {
		return c.builtIns[key]
	}
	f := &function{Function: &tree.Function{Name: match.Name, Result: match.Result}}
	names := &scope{outer: c.universe}
	typeNames := []*token.Name{c.Names.Get("T"), c.Names.Get("S"), c.Names.Get("R")}
	for i, t := range []*types.Type{match.T, match.T.Scalar.Type(), match.Result} {
		names.set(typeNames[i], 0, t)
	}
	for i, param := range match.Params {
		v := &tree.Variable{ID: c.newID(), Type: param.Type, Function: f.Function, In: !param.IsOut, Out: param.IsOut}
		f.Params = append(f.Params, v)
		names.set(c.Names.Get("abcdefgh"[i:i+1]), 0, v)
	}
	c.within(context{scope: names, function: f}, func() { f.Body = c.nested(c.Parser.Text(match.Body, typeNames...)) })
	c.builtIns[key] = f.Function
	return f.Function
}
