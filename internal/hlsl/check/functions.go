package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// function is a function with what it takes to check its body, which may happen long after its declaration.
type function struct {
	*tree.Function
	// decl is the definition, once there is one, and scope is the one around that.
	decl  *syntax.FuncDecl
	scope *scope
	// owner is the struct of a method, static or not.
	owner *types.Type
	// instance is not nil within a template. The body is then checked only if something calls it.
	instance *instance
	// template is the one that the function itself is an instance of, or nil.
	template                       *template
	isWaiting, isChecked, isCalled bool
}

// overloads is all that one name stands for as a function.
type overloads struct {
	functions []*function
	templates []*template
}

func (c *checker) overloadsIn(s *scope, name *syntax.Part) *overloads {
	set, ok := s.names[name.Name].symbol.(*overloads)
	if !ok {
		set = new(overloads)
		c.within(context{scope: s, instance: c.instance}, func() { c.declare(name.Name, name.Pos, set) })
	}
	return set
}

// signature makes a function of a declaration, in the current scope.
func (c *checker) signature(d *syntax.FuncDecl, owner *types.Type) *function {
	name, modifiers := d.Name.Last(), d.Result.Modifiers
	f := &function{decl: d, scope: c.scope, owner: owner, instance: c.instance}
	f.Function = &tree.Function{
		Name: name.Name.Text, Pos: name.Pos, IsPrecise: modifiers&syntax.Precise != 0,
		Result: c.arrayOf(c.typeOf(d.Result), d.Returned.Lengths, d.Pos), Linkage: c.linkage(&d.Returned, d.Result, d.Attributes),
	}
	c.refuseModifiers(d.Result, storageClasses&^(syntax.Static|syntax.Extern)|syntax.Direction|primitives|syntax.Volatile, "a function")
	c.refuseAnnotations(&d.Returned, "a function")
	c.functionAttributes(f.Function, d.Attributes)
	if f.Result.Kind == types.ArrayKind && f.Result.Len == types.Unbounded {
		c.errorf(d.Pos, "a function cannot return an array without a length")
		f.Result = types.Invalid
	}
	if owner != nil && modifiers&syntax.Static == 0 {
		f.This = &tree.Variable{ID: c.newID(), Name: "this", Pos: d.Pos, Type: owner, Function: f.Function, IsAssigned: true}
	}
	for _, param := range d.Params {
		f.Params = append(f.Params, c.parameter(param, f.Function))
	}
	if strings.HasPrefix(f.Name, "operator") && strings.ContainsAny(f.Name, "([+-*/%&|^<>=!~,") {
		c.checkOperator(f)
	}
	return f
}

func (c *checker) checkOperator(f *function) {
	c.needVersion(2021, f.Pos, "overloaded operators")
	operator := token.ScanAll(c.Names, strings.TrimPrefix(f.Name, "operator"), 0)[0].Kind
	switch {
	case operator.IsAssignment() || operator == token.Increment || operator == token.Decrement:
		c.errorf(f.Pos, "%s cannot be overloaded, since it would need a reference", f.Name)
	case f.This == nil && c.Version < Version202x:
		c.errorf(f.Pos, "%s must be a method of a struct, and not static", f.Name)
	}
}

func (c *checker) parameter(d *syntax.VarDecl, f *tree.Function) *tree.Variable {
	declarator, modifiers := d.Declarators[0], d.Type.Modifiers
	v := &tree.Variable{
		ID: c.newID(), Pos: declarator.Pos, Type: c.arrayOf(c.typeOf(d.Type), declarator.Lengths, declarator.Pos), Function: f,
		IsConst: modifiers&syntax.Const != 0, IsPrecise: modifiers&syntax.Precise != 0, IsReference: modifiers&syntax.Groupshared != 0,
		Linkage: c.linkage(declarator, d.Type, d.Attributes),
	}
	v.Role, v.Primitive = roleOf(modifiers)
	if declarator.Name != nil {
		v.Name = declarator.Name.Text
	}
	v.Out = modifiers&(syntax.Out|syntax.InOut) != 0 || v.IsReference
	v.In = modifiers&(syntax.In|syntax.InOut) != 0 || !v.Out || v.IsReference
	c.refuseModifiers(d.Type, syntax.Static|syntax.Extern|syntax.Shared|ofFunctions, "a parameter")
	if v.Out && !v.IsReference {
		c.refuseModifiers(d.Type, syntax.Const|syntax.Uniform, "an out parameter")
	}
	if modifiers&syntax.Uniform != 0 {
		v.Placement = new(tree.Placement)
		c.registers(v.Placement, declarator)
	} else if declarator.PackOffset != nil || declarator.Width != nil {
		c.refuseAnnotations(declarator, "a parameter")
	}
	if v.Type.Kind == types.VoidKind {
		c.errorf(v.Pos, "a parameter cannot have the type void")
		v.Type = types.Invalid
	}
	if declarator.Init != nil {
		v.Init = c.initializer(declarator.Init, v.Type)
	}
	if v.Type.Kind == types.ArrayKind && v.Type.Len == types.Unbounded && !v.Type.Innermost().IsResource() {
		c.errorf(v.Pos, "an array that is a parameter needs a length")
		v.Type = types.Invalid
	}
	return v
}

func isSameParameter(a, b *tree.Variable) bool {
	return types.Identical(a.Type, b.Type) && a.Type.Variant == b.Type.Variant && a.Out == b.Out && a.IsReference == b.IsReference
}

func haveSameParameters(a, b *function) bool {
	return slices.EqualFunc(a.Params, b.Params, isSameParameter) && a.decl.IsConst == b.decl.IsConst
}

func (c *checker) functionDeclaration(d *syntax.FuncDecl) {
	home := c.scope
	if !d.Name.IsSimple() {
		home = c.ownerOf(d.Name.Parts[:len(d.Name.Parts)-1], d.Name.IsGlobal)
	}
	switch {
	case home == nil:
		return
	case c.function != nil && d.Body != nil:
		c.errorf(d.Pos, "a function cannot be defined within another; is a '}' missing before it?")
		return
	}
	var f *function
	c.within(context{scope: home, instance: c.instance}, func() { f = c.signature(d, home.owner) })
	set := c.overloadsIn(home, d.Name.Last())
	c.Meter.Search(len(set.functions))
	at := slices.IndexFunc(set.functions, func(old *function) bool { return old.owner == f.owner && haveSameParameters(old, f) })
	switch {
	case at >= 0:
		f = c.redeclare(set.functions[at], f)
	case home != c.scope:
		c.errorf(f.Pos, "no '%s' with these parameters was declared there", f.Name)
		return
	default:
		set.functions = append(set.functions, f)
		if home.isNamespace {
			c.functions = append(c.functions, f)
		}
	}
	c.checkDefaults(f)
	switch {
	case d.Body == nil || f.instance != nil:
	case c.openStructs > 0:
		c.need(f)
	default:
		c.body(f)
	}
}

// redeclare joins a later declaration to the first, which calls may have named already.
func (c *checker) redeclare(old, f *function) *function {
	switch {
	case !types.Identical(old.Result, f.Result) && !old.Result.IsInvalid() && !f.Result.IsInvalid():
		c.errorf(f.Pos, "'%s' differs from an earlier one only in its result", f.Name).Notef(old.Pos, "that is here")
		return f
	case old.decl.Body != nil && f.decl.Body != nil:
		c.errorf(f.Pos, "'%s' is defined twice", f.Name).Notef(old.Pos, "the first definition is here")
		return f
	}
	for i, param := range f.Params {
		param.Init, param.Function = cmp.Or(param.Init, old.Params[i].Init), old.Function
		old.Params[i].Init = param.Init
	}
	if f.decl.Body != nil {
		old.decl, old.scope, old.Pos, old.Params, old.Linkage = f.decl, f.scope, f.Pos, f.Params, f.Linkage
		c.functionAttributes(old.Function, f.decl.Attributes)
	}
	return old
}

func (c *checker) checkDefaults(f *function) {
	for i := 1; i < len(f.Params); i++ {
		if f.Params[i-1].Init != nil && f.Params[i].Init == nil {
			c.errorf(f.Params[i].Pos, "this parameter needs a default, since the one before it has one")
		}
	}
}

// need has the body of a function checked later.
func (c *checker) need(f *function) {
	if !f.isWaiting && !f.isChecked {
		f.isWaiting, c.waiting = true, append(c.waiting, f)
	}
}

func (c *checker) body(f *function) {
	c.adoptDefinition(f)
	if f.decl.Body == nil && f.owner != nil {
		c.findOutsideDefinition(f)
	}
	if f.isChecked || f.decl.Body == nil {
		return
	}
	f.isChecked = true
	c.within(context{scope: &scope{outer: f.scope}, function: f, instance: f.instance}, func() {
		if f.Result.Kind != types.VoidKind && !c.isComplete(f.Result, f.Pos) {
			f.Result = types.Invalid
		}
		for i, param := range f.Params {
			if !c.isComplete(param.Type, param.Pos) {
				param.Type = types.Invalid
			}
			c.declare(f.decl.Params[i].Declarators[0].Name, param.Pos, param)
		}
		errors := c.Log.NumErrors()
		f.Body = &tree.Stmt{Pos: f.decl.Body.Pos, List: c.statements(f.decl.Body.List)}
		mustReturn := f.Result.Kind != types.VoidKind && !f.Result.IsInvalid()
		if mustReturn && !f.decl.Body.HasGaps && errors == c.Log.NumErrors() && canComplete(f.Body) {
			c.errorf(f.decl.Body.End, "'%s' can reach its end without returning a %s", f.Name, f.Result)
		}
	})
}

// describe spells a function's signature for a message.
func (f *function) describe() string {
	params := make([]string, len(f.Params))
	for i, param := range f.Params {
		params[i] = param.Type.String()
		switch {
		case param.Out && param.In:
			params[i] = "inout " + params[i]
		case param.Out:
			params[i] = "out " + params[i]
		}
	}
	return f.Result.String() + " " + f.Name + "(" + strings.Join(params, ", ") + ")"
}
