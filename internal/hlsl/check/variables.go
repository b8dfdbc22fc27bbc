package check

import (
	"cmp"

	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// declaration checks what may stand in a namespace or a struct.
func (c *checker) declaration(d syntax.Stmt) {
	switch d := d.(type) {
	case *syntax.VarDecl:
		c.variables(d)
	case *syntax.FuncDecl:
		c.functionDeclaration(d)
	case *syntax.TemplateDecl:
		c.templateDeclaration(d)
	case *syntax.BufferDecl:
		c.bufferDeclaration(d)
	case *syntax.NamespaceDecl:
		c.namespace(d)
	case *syntax.UsingDecl:
		c.using(d)
	case *syntax.StaticAssert:
		holds, isKnown := c.integer(d.Condition, "the condition of an assertion")
		if isKnown && holds == 0 {
			c.errorf(d.Pos, "the assertion does not hold: %s", cmp.Or(d.Message, "its condition is false"))
		}
	}
}

func (c *checker) namespace(d *syntax.NamespaceDecl) {
	outer := c.scope
	if !outer.isNamespace {
		c.errorf(d.Pos, "a namespace can stand only in another, or outside all")
		return
	}
	if d.Name != nil {
		known, ok := outer.names[d.Name].symbol.(*scope)
		if !ok {
			known = &scope{outer: outer, isNamespace: true, prefix: outer.prefix + d.Name.Text + "::"}
			c.declare(d.Name, d.Pos, known)
		}
		c.scope = known
	}
	for _, member := range d.Decls {
		c.declaration(member)
	}
	c.scope = outer
}

func (c *checker) using(d *syntax.UsingDecl) {
	found := c.resolve(d.Name, "name")
	namespace, isNamespace := found.(*scope)
	functions, isFunction := found.(*overloads)
	switch {
	case found == nil:
	case isNamespace != d.IsNamespace:
		c.errorf(d.Pos, "using namespace names a namespace, and using alone one of its members")
	case isNamespace:
		c.see(c.scope, namespace)
	case isFunction:
		own := c.overloadsIn(c.scope, d.Name.Last())
		own.functions, own.templates = append(own.functions, functions.functions...), append(own.templates, functions.templates...)
	default:
		c.scope.set(d.Name.Last().Name, d.Pos, found)
	}
}

func (c *checker) bufferDeclaration(d *syntax.BufferDecl) {
	if !c.scope.isNamespace {
		c.errorf(d.Pos, "a cbuffer can stand only outside functions and structs")
		return
	}
	buffer := &tree.Buffer{ID: c.newID(), Name: d.Declarator.Name.Text, Pos: d.Declarator.Pos, IsTexture: d.IsTexture}
	c.placementAttributes(&buffer.Placement, d.Attributes)
	c.registers(&buffer.Placement, d.Declarator)
	wanted := byte('b')
	if d.IsTexture {
		wanted = 't'
	}
	for _, r := range buffer.Registers {
		if r.Class != wanted && r.Class != 0 {
			c.errorf(r.Pos, "%s needs a %c register, not a %c register", buffer.Name, wanted, r.Class)
		}
	}
	outer := c.buffer
	c.buffer = buffer
	for _, member := range d.Members {
		c.declaration(member)
	}
	c.buffer = outer
}

// variables declares the names of a declaration, and returns the statements for those of a function.
func (c *checker) variables(d *syntax.VarDecl) (list []*tree.Stmt) {
	var base *types.Type
	if !c.isAuto(d.Type) {
		base = c.typeOf(d.Type)
	}
	for _, declarator := range d.Declarators {
		if c.isAuto(d.Type) {
			base = c.deduced(declarator)
		}
		t := c.arrayOf(base, declarator.Lengths, declarator.Pos)
		switch {
		case d.IsTypedef:
			c.typedef(d, declarator, t)
		case declarator.Owner != nil:
			c.defineStaticMember(declarator, t)
		case c.scope.owner != nil && d.Type.Modifiers&syntax.Static == 0:
			c.field(d, declarator, t)
		case declarator.Name == nil:
			c.errorf(declarator.Pos, "a variable needs a name")
		default:
			list = append(list, &tree.Stmt{Kind: tree.Declare, Pos: declarator.Pos, Variable: c.variable(d, declarator, t)})
		}
	}
	return list
}

func (c *checker) isAuto(spec *syntax.TypeSpec) bool {
	return c.Version >= Version202x && spec.Name != nil && spec.Name.IsSimple() && spec.Name.Last().Name.Text == "auto"
}

// deduced returns the type of an initializer.
func (c *checker) deduced(d *syntax.Declarator) *types.Type {
	if d.Init == nil {
		return c.badf(d.Pos, "auto needs an initializer").Type
	}
	return c.value(d.Init).Type
}

func (c *checker) typedef(d *syntax.VarDecl, declarator *syntax.Declarator, t *types.Type) {
	c.refuseModifiers(d.Type, storageClasses|syntax.Direction|syntax.Interpolation|syntax.Precise|primitives, "a typedef")
	c.refuseAnnotations(declarator, "a typedef")
	if declarator.Init != nil || declarator.Semantic != "" {
		c.errorf(declarator.Pos, "a typedef has no value and no semantic")
	}
	if t.Record != nil && t.Record.Name == "" && declarator.Name != nil {
		t.Record.Name = declarator.Name.Text
	}
	c.declare(declarator.Name, declarator.Pos, t)
}

const (
	storageClasses = syntax.Static | syntax.Uniform | syntax.Extern | syntax.Groupshared | syntax.Shared
	primitives     = syntax.Point | syntax.Line | syntax.Triangle | syntax.LineAdjacent | syntax.TriangleAdjacent |
		syntax.Vertices | syntax.Indices | syntax.Primitives | syntax.Payload
	ofFunctions = syntax.Inline | syntax.Export
)

func (c *checker) refuseModifiers(spec *syntax.TypeSpec, refused syntax.Modifiers, what string) {
	given := spec.Modifiers & refused
	if given != 0 {
		c.errorf(spec.Pos, "%s cannot be %s", what, given)
	}
}

func (c *checker) refuseAnnotations(d *syntax.Declarator, what string) {
	if d.Registers != nil || d.PackOffset != nil || d.Width != nil {
		c.errorf(d.Pos, "%s cannot have a register, a packoffset or a width", what)
	}
}

func (c *checker) storageOf(spec *syntax.TypeSpec) tree.Storage {
	has := func(m syntax.Modifiers) bool { return spec.Modifiers&m != 0 }
	c.refuseModifiers(spec, syntax.Direction|primitives|ofFunctions, "a variable")
	switch {
	case c.function != nil && c.scope.owner == nil:
		c.refuseModifiers(spec, storageClasses&^syntax.Static|syntax.Interpolation, "a local variable")
		if !has(syntax.Static) {
			return tree.Local
		}
	case has(syntax.Groupshared):
		c.refuseModifiers(spec, syntax.Uniform|syntax.Extern, "a groupshared variable")
		return tree.Groupshared
	case !has(syntax.Static):
		c.refuseModifiers(spec, syntax.Volatile, "a global variable")
		return tree.Uniform
	}
	c.refuseModifiers(spec, syntax.Uniform|syntax.Extern, "a static variable")
	return tree.Static
}

func (c *checker) variable(d *syntax.VarDecl, declarator *syntax.Declarator, t *types.Type) *tree.Variable {
	modifiers := d.Type.Modifiers
	v := &tree.Variable{
		ID: c.newID(), Name: declarator.Name.Text, Pos: declarator.Pos, Type: t, Storage: c.storageOf(d.Type),
		IsConst: modifiers&syntax.Const != 0, IsPrecise: modifiers&syntax.Precise != 0,
	}
	if c.function != nil && c.scope.owner == nil {
		v.Function = c.function.Function
	}
	if !c.isComplete(t, v.Pos) {
		v.Type = types.Invalid
	}
	c.declare(declarator.Name, v.Pos, v)
	callsBefore := c.calls
	if declarator.Init != nil {
		v.Init = c.initializer(declarator.Init, v.Type)
		if !isBad(v.Init) && v.Type.Len == types.Unbounded {
			v.Type = v.Init.Type
		}
	}
	isUnbounded := v.Type.Kind == types.ArrayKind && v.Type.Len == types.Unbounded
	switch {
	case isUnbounded && declarator.Init != nil:
		v.Type = types.Invalid
	case isUnbounded && (v.Storage != tree.Uniform || !v.Type.Innermost().IsResource()):
		c.errorf(v.Pos, "the array '%s' needs a length or an initializer", v.Name)
		v.Type = types.Invalid
	case v.Storage == tree.Uniform:
		c.uniform(v, d, declarator)
	case v.Storage == tree.Groupshared && v.Type.HoldsObjects():
		c.errorf(v.Pos, "groupshared memory cannot hold %s", v.Type)
	case v.Storage == tree.Local && v.IsConst && v.Init == nil && v.Type.Count() > 0:
		c.errorf(v.Pos, "the constant '%s' needs a value", v.Name)
	case v.Function != nil && declarator.Semantic != "":
		c.errorf(declarator.SemanticPos, "a local variable cannot have a semantic")
	case v.Function != nil || declarator.Registers == nil:
		c.refuseAnnotations(declarator, "a variable that the application does not supply")
	}
	c.noteInitializer(v, callsBefore)
	if v.Storage == tree.Groupshared && v.Init != nil {
		c.warnf(v.Pos, "the initializer of '%s' is ignored, since groupshared memory starts undefined", v.Name)
		v.Init = nil
	}
	return v
}

// noteInitializer has a global's initializer run even if nothing reads the variable, since a call in it may change another.
func (c *checker) noteInitializer(v *tree.Variable, callsBefore int) {
	if v.Storage == tree.Static && v.Function == nil && c.calls > callsBefore {
		c.program.Initialized = append(c.program.Initialized, v)
	}
}

// defineStaticMember gives a static member of a struct its value.
func (c *checker) defineStaticMember(d *syntax.Declarator, t *types.Type) {
	owner := c.ownerOf(d.Owner.Parts, d.Owner.IsGlobal)
	if owner == nil || t.IsInvalid() {
		return
	}
	v, ok := owner.names[d.Name].symbol.(*tree.Variable)
	switch {
	case !ok:
		c.undeclared(&syntax.Part{Pos: d.Pos, Name: d.Name}, owner, "variable")
	case !types.Identical(t.Innermost(), v.Type.Innermost()):
		c.errorf(d.Pos, "'%s' was declared as %s", v.Name, v.Type).Notef(v.Pos, "here")
	case d.Init != nil:
		callsBefore := c.calls
		c.within(context{scope: owner}, func() { v.Init = c.initializer(d.Init, v.Type) })
		c.noteInitializer(v, callsBefore)
	}
}

func (c *checker) uniform(v *tree.Variable, d *syntax.VarDecl, declarator *syntax.Declarator) {
	v.Placement = &tree.Placement{Buffer: c.buffer}
	v.IsConst = true
	switch {
	case c.buffer == nil:
		v.Name = c.scope.prefix + v.Name
	case c.global.names[declarator.Name].symbol == nil:
		// DXC takes the members of a cbuffer out of its namespace.
		c.global.set(declarator.Name, v.Pos, v)
	}
	c.placementAttributes(v.Placement, d.Attributes)
	c.registers(v.Placement, declarator)
	c.checkRegisterClasses(v)
	c.packOffset(v, declarator)
	inner := v.Type.Innermost()
	switch {
	case inner.Kind == types.StringKind || inner.Record != nil && definitions[inner.Record.Name] != "" && v.Init != nil:
		// The subobjects of a ray-tracing library are no data.
		c.subobject(v, declarator.Init)
		return
	case inner.Kind == types.ObjectKind && !inner.IsResource():
		c.errorf(v.Pos, "the application cannot supply a %s", inner)
	case v.IsPacked() && inner.Kind != types.StructKind && !inner.Is(types.ConstantBuffer):
		c.errorf(v.Pos, "[[vk::push_constant]] or [[vk::shader_record_ext]] needs a struct, not %s", v.Type)
	case v.ConstantID != nil && (v.Type.Kind != types.ScalarKind || v.Init == nil || v.Init.Op != tree.Constant):
		c.errorf(v.Pos, "[[vk::constant_id]] needs a scalar with a constant as its value")
	case v.ConstantID == nil && v.Init != nil:
		c.warnf(v.Pos, "the initializer of '%s' is ignored, since the application supplies its value; declare it static to keep it", v.Name)
		v.Init = nil
	}
	c.program.Uniforms = append(c.program.Uniforms, v)
}
