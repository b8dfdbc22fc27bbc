package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

func (c *checker) call(given *syntax.Call) *tree.Expr {
	switch callee := given.Callee.(type) {
	case *syntax.TypeSpec:
		return c.construct(c.typeOf(callee), c.expressions(given.Args), given.Pos)
	case *syntax.Path:
		return c.namedCall(callee, given.Args)
	case *syntax.Member:
		return c.methodCall(c.expression(callee.X), callee.Name, given.Args)
	}
	return c.callValue(c.expression(given.Callee), given.Args, given.Pos)
}

// callValue serves a struct with an operator().
func (c *checker) callValue(x *tree.Expr, given []syntax.Expr, pos source.Pos) *tree.Expr {
	args := append([]*tree.Expr{x}, c.expressions(given)...)
	if slices.ContainsFunc(args, isBad) {
		return bad
	}
	call := c.overloadedOperator("()", args, pos)
	if call != nil {
		return call
	}
	return c.badf(pos, "a %s cannot be called", x.Type)
}

func (c *checker) namedCall(path *syntax.Path, given []syntax.Expr) *tree.Expr {
	name := path.Last()
	found, owner := c.tryResolve(path)
	set, isFunction := found.(*overloads)
	switch found.(type) {
	case *tree.Variable, field, *tree.Expr:
		return c.callValue(c.name(path), given, name.Pos)
	case *types.Type, *template, shapeTemplate, *types.Object, *scope:
		return c.construct(c.asType(found, name), c.expressions(given), name.Pos)
	}
	var builtIns []*builtin.Function
	isVisible := len(path.Parts) == 1 && name.Args == nil && (name.Pos == 0 || !builtin.IsInternal(name.Name.Text))
	if isVisible && (!isFunction || !set.hasMethods()) {
		builtIns = builtin.Find(name.Name.Text, nil)
	}
	args := c.expressions(given)
	if path.IsSimple() && (!isFunction || !set.hasMethods()) {
		set = c.withNamespacesOf(args, name.Name, set)
	}
	if set == nil && builtIns == nil && owner != nil {
		c.undeclared(name, owner, "function")
	}
	if set == nil && builtIns == nil || slices.ContainsFunc(args, isBad) {
		return bad
	}
	// As in DXC, a built-in function that fits wins over any of the shader's own.
	call := c.builtInCall(builtIns, nil, name, args)
	if call != nil {
		c.warnIfHidden(set, name, args)
		return call
	}
	f := c.chooseOverload(set, builtIns, name, args)
	if f == nil {
		return bad
	}
	var object *tree.Expr
	if f.This != nil {
		object = c.this(name.Pos, "'"+f.Name+"'", f.owner)
	}
	return c.callOf(f, object, args, name.Pos)
}

func (set *overloads) hasMethods() bool {
	return len(set.functions) > 0 && set.functions[0].owner != nil || len(set.templates) > 0 && set.templates[0].scope.owner != nil
}

// withNamespacesOf adds the functions of a name from the namespaces that declare the arguments' types.
func (c *checker) withNamespacesOf(args []*tree.Expr, name *token.Name, set *overloads) *overloads {
	for _, arg := range args {
		t := arg.Type.Innermost()
		if t.Record == nil {
			continue
		}
		home := recordOf(t).members
		for home.outer != nil && !home.isNamespace {
			home = home.outer
		}
		other, ok := home.names[name].symbol.(*overloads)
		switch {
		case !ok || other == set:
		case set == nil:
			set = other
		default:
			set = &overloads{slices.Concat(set.functions, other.functions), slices.Concat(set.templates, other.templates)}
		}
	}
	return set
}

func (c *checker) warnIfHidden(set *overloads, name *syntax.Part, args []*tree.Expr) {
	if set == nil {
		return
	}
	for _, f := range set.functions {
		total, why := c.costOf(f, args)
		if why == "" && total == 0 && f != c.function {
			c.warnf(name.Pos, "this calls the built-in %s, as in DXC, and not the shader's own; rename that to call it", f.Name)
		}
	}
}

func (c *checker) methodCall(object *tree.Expr, path *syntax.Path, given []syntax.Expr) *tree.Expr {
	name := path.Last()
	if object.Type.Is(types.ConstantBuffer) {
		object = c.derive(tree.Contents, object.Type.Elem, object)
	}
	t := object.Type
	var set *overloads
	if t.Kind == types.StructKind {
		found := c.findMember(t, path)
		set, _ = found.(*overloads)
		if found != nil && set == nil {
			return c.callValue(c.member(object, path), given, name.Pos)
		}
	}
	args := c.expressions(given)
	switch {
	case isBad(object) || t.Kind == types.StructKind && set == nil:
		return bad
	case t.Kind == types.ObjectKind:
		return c.builtInMethod(object, name, args)
	case set == nil:
		return c.badf(name.Pos, "a %s has no method '%s'", t, name.Name)
	case slices.ContainsFunc(args, isBad):
		return bad
	}
	f := c.chooseOverload(set.forObject(object), nil, name, args)
	if f == nil {
		return bad
	}
	return c.callOf(f, object, args, name.Pos)
}

// forObject leaves one of two methods that differ only in being const.
func (set *overloads) forObject(object *tree.Expr) *overloads {
	isConst := whyReadOnly(object) != ""
	isBeaten := func(f *function) bool {
		return f.decl.IsConst != isConst && slices.ContainsFunc(set.functions, func(other *function) bool {
			return other.decl.IsConst == isConst && slices.EqualFunc(f.Params, other.Params, isSameParameter)
		})
	}
	return &overloads{slices.DeleteFunc(slices.Clone(set.functions), isBeaten), set.templates}
}

// overloadedOperator returns nil unless the shader defines the operator for one of its operands.
func (c *checker) overloadedOperator(operator string, args []*tree.Expr, pos source.Pos) *tree.Expr {
	first, last := args[0].Type, args[len(args)-1].Type
	if first.Kind != types.StructKind && last.Kind != types.StructKind {
		return nil
	}
	name := &syntax.Part{Pos: pos, Name: c.Names.Get("operator" + operator)}
	var object *tree.Expr
	var set *overloads
	if first.Kind == types.StructKind {
		set, _ = c.find(recordOf(first).members, name.Name).(*overloads)
	}
	if set != nil {
		object, args, set = args[0], args[1:], set.forObject(args[0])
	} else if free, ok := c.find(c.global, name.Name).(*overloads); ok || c.Version >= Version202x {
		set = c.withNamespacesOf(args, name.Name, free)
	}
	if set == nil {
		return nil
	}
	f := c.chooseOverload(set, nil, name, args)
	if f == nil {
		return bad
	}
	return c.callOf(f, object, args, pos)
}

// costOf ranks a function for a call, or says why it does not fit.
func (c *checker) costOf(f *function, args []*tree.Expr) (total uint64, why string) {
	required := slices.IndexFunc(f.Params, func(param *tree.Variable) bool { return param.Init != nil })
	if required < 0 {
		required = len(f.Params)
	}
	if len(args) < required || len(args) > len(f.Params) {
		return 0, "it takes " + countOf(required, len(f.Params), "argument")
	}
	for i, arg := range args {
		param := f.Params[i]
		if param.Type.IsInvalid() {
			continue
		}
		why := c.whyNotPassed(arg, param.Type, param.In, param.Out)
		if why != "" {
			return 0, fmt.Sprintf("argument %d %s", i+1, why)
		}
		if param.IsReference && !isGroupshared(arg) {
			return 0, fmt.Sprintf("argument %d is not in groupshared memory", i+1)
		}
		total += cost(arg.Type, param.Type)
		if arg.Type.Variant != param.Type.Variant {
			total += 1 + uint64(param.Type.Variant)
		}
		if param.Out {
			total += cost(param.Type, arg.Type)
		}
	}
	return total, ""
}

func (c *checker) whyNotPassed(arg *tree.Expr, t *types.Type, in, out bool) string {
	switch {
	case (in || !t.IsNumber()) && !c.converts(arg.Type, t):
		return fmt.Sprintf("is a %s, which does not convert to %s", arg.Type, t)
	case out && t.IsNumber() && (!c.converts(t, arg.Type) || arg.Type.Count() > 1 && t.Count() != arg.Type.Count()),
		out && arg.Type.Kind == types.ObjectKind && !types.Identical(t, arg.Type):
		return fmt.Sprintf("is a %s, which cannot take a %s", arg.Type, t)
	case out && whyReadOnly(arg) != "":
		return "is written to, but " + whyReadOnly(arg)
	}
	return ""
}

// mostCandidates bounds the notes on one call.
const mostCandidates = 8

// chooseOverload returns the function that fits at the least cost, or nil after an error. The set may be nil.
func (c *checker) chooseOverload(set *overloads, builtIns []*builtin.Function, name *syntax.Part, args []*tree.Expr) *function {
	set = cmp.Or(set, new(overloads))
	var candidates, best []*function
	if name.Args == nil {
		candidates = slices.Clip(set.functions)
	}
	var unsuited []*template
	for _, t := range set.templates {
		if f := c.instantiateFunction(t, name, typesOf(args), nil); f != nil {
			candidates = append(candidates, f)
		} else {
			unsuited = append(unsuited, t)
		}
	}
	c.Meter.Search(len(candidates))
	least := uint64(math.MaxUint64)
	for _, f := range candidates {
		total, why := c.costOf(f, args)
		switch {
		case why != "" || total > least || slices.Contains(best, f):
		case total < least || specificityOf(f) > specificityOf(best[0]):
			least, best = total, append(best[:0], f)
		case specificityOf(f) == specificityOf(best[0]):
			best = append(best, f)
		}
	}
	if len(best) == 1 {
		return best[0]
	}
	if len(best) > 1 {
		m := c.errorf(name.Pos, "several functions '%s' fit %s equally well", name.Name, describeArguments(args))
		for _, f := range best[:min(len(best), mostCandidates)] {
			m.Notef(f.Pos, "candidate: %s", f.describe())
		}
		return nil
	}
	if c.file.Skipped.Get(name.Name) {
		return nil
	}
	m := c.errorf(name.Pos, "no function '%s' takes %s", name.Name, describeArguments(args))
	for _, f := range candidates[:min(len(candidates), mostCandidates)] {
		_, why := c.costOf(f, args)
		m.Notef(f.Pos, "candidate: %s; %s", f.describe(), why)
	}
	for _, t := range unsuited[:min(len(unsuited), mostCandidates)] {
		m.Notef(t.decl.Position(), "candidate: this template, but the call does not decide its parameters, or they do not suit it")
	}
	noteBuiltIns(m, builtIns, nil)
	return nil
}

func typesOf(args []*tree.Expr) []*types.Type {
	list := make([]*types.Type, len(args))
	for i, arg := range args {
		list[i] = arg.Type
	}
	return list
}

func describeArguments(args []*tree.Expr) string {
	names := make([]string, len(args))
	for i, arg := range args {
		names[i] = arg.Type.String()
	}
	return "(" + strings.Join(names, ", ") + ")"
}

// callOf converts the arguments, and adds the defaults.
func (c *checker) callOf(f *function, object *tree.Expr, args []*tree.Expr, pos source.Pos) *tree.Expr {
	if c.trial == nil && f.instance != nil {
		c.need(f)
	}
	x := c.newExpr(tree.Call, f.Result, pos)
	x.Function, f.isCalled = f.Function, true
	c.calls++
	for i, param := range f.Params {
		if i >= len(args) {
			x.Args = append(x.Args, param.Init)
		} else {
			x.Args = append(x.Args, c.pass(args[i], param.Type, param.Out))
		}
	}
	if f.This != nil && !isBad(object) {
		x.X = c.change(object, f.owner)
		// DXC lets a method change even a const object.
		if v := object.Root(); v != nil && (v.Storage == tree.Local || whyReadOnly(object) == "") {
			markAssigned(object)
		}
	}
	if slices.ContainsFunc(x.Args, isBad) || f.This != nil && x.X == nil || f.Result.IsInvalid() {
		return bad
	}
	if f.Result.Kind == types.StructKind && !c.isComplete(f.Result, pos) {
		return bad
	}
	return x
}

func isGroupshared(x *tree.Expr) bool {
	v := x.Root()
	return v != nil && (v.Storage == tree.Groupshared || v.IsReference)
}

// pass prepares an argument. One that is written keeps its type, and is converted on its way in and out.
func (c *checker) pass(arg *tree.Expr, t *types.Type, isOut bool) *tree.Expr {
	if !isOut {
		return c.convert(arg, t)
	}
	markAssigned(arg)
	if t.Kind == types.StructKind && arg.Type.DerivesFrom(t) {
		return c.change(arg, t)
	}
	if t.IsNumber() && t.Count() != arg.Type.Count() {
		c.warnf(arg.Pos, "implicit truncation between a %s and the parameter's %s", arg.Type, t)
	}
	return arg
}
