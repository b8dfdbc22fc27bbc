package check

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// template is a struct, alias or function with parameters. Its body is checked anew for each list of arguments.
type template struct {
	name   string
	params []*syntax.TemplateParam
	decl   syntax.Stmt
	scope  *scope
	// instances are grouped by their names, which do not tell all of them apart.
	instances map[string][]*instance
	// specializations of a struct have their patterns in the arguments of their names.
	specializations []*template
	// outside has the methods of a struct that are defined outside it.
	outside []*syntax.TemplateDecl
}

// argument is a type, or else a constant. Both are nil while it is not known.
type argument struct {
	typ   *types.Type
	value *tree.Expr
}

func (a argument) isKnown() bool { return a != argument{} }

func (a argument) isSame(b argument) bool {
	if a.value != nil && b.value != nil {
		return a.value.Bits == b.value.Bits
	}
	return types.Identical(a.typ, b.typ) && a.value == b.value
}

func (a argument) String() string {
	if a.typ != nil {
		return a.typ.String()
	}
	return strconv.FormatInt(int64(a.value.Bits), 10)
}

// instance is a template with its arguments. It is a typ or a function.
type instance struct {
	name     string
	args     []argument
	typ      *types.Type
	function *function
	// isStarted says that the definition of typ has been entered.
	isStarted bool
	// pos is where it was first needed, within outer.
	pos   source.Pos
	outer *instance
	depth int
}

func (c *checker) templateDeclaration(d *syntax.TemplateDecl) {
	c.needVersion(2021, d.Pos, "templates")
	if c.function != nil {
		c.errorf(d.Pos, "a template cannot be declared in a function")
		return
	}
	t := &template{params: d.Params, decl: d.Decl, scope: c.scope, instances: map[string][]*instance{}}
	switch decl := d.Decl.(type) {
	case *syntax.FuncDecl:
		c.functionTemplate(t, d, decl)
	case *syntax.TemplateDecl:
		c.addOutsideDefinition(d)
	case *syntax.VarDecl:
		switch {
		case decl.Type.Struct != nil && decl.Type.Struct.Name.Name != nil && decl.Declarators == nil:
			c.structTemplate(t, decl.Type.Struct)
		case decl.IsTypedef && len(decl.Declarators) == 1 && decl.Declarators[0].Name != nil:
			t.name = decl.Declarators[0].Name.Text
			c.declare(decl.Declarators[0].Name, decl.Pos, t)
		case len(decl.Declarators) == 1 && decl.Declarators[0].Owner != nil && len(d.Params) == 0:
			c.variables(decl)
		default:
			c.errorf(d.Pos, "a variable cannot be a template")
		}
	default:
		c.errorf(d.Pos, "only a struct, an alias or a function can be a template")
	}
}

func (c *checker) structTemplate(t *template, d *syntax.StructDecl) {
	t.name, t.decl = c.scope.prefix+d.Name.Name.Text, d
	if d.Name.Args != nil {
		primary, ok := c.lookUp(d.Name.Name).(*template)
		if !ok {
			c.errorf(d.Pos, "'%s' is no template that could be specialized", d.Name.Name)
			return
		}
		primary.specializations = append(primary.specializations, t)
		return
	}
	old, _ := c.scope.names[d.Name.Name].symbol.(*template)
	var earlier *syntax.StructDecl
	if old != nil && len(old.params) == len(t.params) {
		earlier, _ = old.decl.(*syntax.StructDecl)
	}
	switch {
	case earlier == nil || earlier.HasBody && d.HasBody:
		c.declare(d.Name.Name, d.Pos, t)
	case d.HasBody:
		old.redefine(t)
	}
}

// redefine gives a template that was only declared its definition.
func (t *template) redefine(definition *template) {
	for i, param := range definition.params {
		if param.Default == nil {
			param.Default = t.params[i].Default
		}
	}
	t.params, t.decl = definition.params, definition.decl
}

func (c *checker) functionTemplate(t *template, d *syntax.TemplateDecl, decl *syntax.FuncDecl) {
	name := decl.Name.Last()
	t.name = name.Name.Text
	owners := decl.Name.Parts[:len(decl.Name.Parts)-1]
	if len(d.Params) > 0 && len(owners) > 0 && owners[len(owners)-1].Args != nil {
		c.addOutsideDefinition(d)
		return
	}
	if !decl.Name.IsSimple() {
		t.scope = c.ownerOf(owners, decl.Name.IsGlobal)
	}
	if t.scope == nil {
		return
	}
	set := c.overloadsIn(t.scope, name)
	if len(d.Params) == 0 {
		c.specializeFunction(set, t.scope, decl)
		return
	}
	for _, old := range set.templates {
		earlier := old.decl.(*syntax.FuncDecl)
		if earlier.Body == nil && len(old.params) == len(t.params) && patternText(old, earlier) == patternText(t, decl) {
			old.redefine(t)
			return
		}
	}
	set.templates = append(set.templates, t)
}

// patternText spells the outline of a function template's parameters, to match a definition with its declaration.
func patternText(t *template, d *syntax.FuncDecl) string {
	var text strings.Builder
	for _, param := range d.Params {
		if param.Type.Name == nil {
			continue
		}
		name := param.Type.Name.Last().Name
		at := t.indexOf(name)
		if at >= 0 {
			text.WriteString(strconv.Itoa(at) + ",")
		} else {
			text.WriteString(name.Text + ",")
		}
	}
	return text.String()
}

func (t *template) indexOf(name *token.Name) int {
	return slices.IndexFunc(t.params, func(p *syntax.TemplateParam) bool { return p.Name == name })
}

// specializeFunction lets a definition stand for the instance that has its signature.
func (c *checker) specializeFunction(set *overloads, home *scope, d *syntax.FuncDecl) {
	var own *function
	c.within(context{scope: home, instance: c.instance}, func() { own = c.signature(d, home.owner) })
	given := make([]*types.Type, len(own.Params))
	for i, param := range own.Params {
		given[i] = param.Type
	}
	candidates := slices.Clone(set.functions)
	for _, t := range set.templates {
		candidates = append(candidates, c.instantiateFunction(t, d.Name.Last(), given, own.Result))
	}
	for _, f := range candidates {
		if f != nil && f.instance != nil && haveSameParameters(f, own) && types.Identical(f.Result, own.Result) {
			for i, param := range own.Params {
				param.Init, param.Function = f.Params[i].Init, f.Function
			}
			f.decl, f.scope, f.Params, f.template = d, home, own.Params, nil
			c.need(f)
			return
		}
	}
	c.errorf(d.Pos, "no template '%s' has an instance with this signature", own.Name)
}

// addOutsideDefinition keeps a method of a template for the instances that need it.
func (c *checker) addOutsideDefinition(d *syntax.TemplateDecl) {
	f, ok := d.Decl.(*syntax.FuncDecl)
	if ok {
		if t, ok := c.lookUp(f.Name.Parts[len(f.Name.Parts)-2].Name).(*template); ok {
			t.outside = append(t.outside, d)
			return
		}
	}
	c.errorf(d.Pos, "define this within its struct; only a plain method of a template can be defined outside it")
}

func (c *checker) findOutsideDefinition(f *function) {
	r := recordOf(f.owner)
	if r.template == nil {
		return
	}
	for _, d := range r.template.outside {
		decl := d.Decl.(*syntax.FuncDecl)
		if decl.Name.Last().Name.Text != f.Name || len(d.Params) != len(r.args) {
			continue
		}
		var other *function
		c.within(context{scope: bind(r.members, d.Params, r.args), instance: f.instance}, func() { other = c.signature(decl, f.owner) })
		if haveSameParameters(f, other) {
			c.redeclare(f, other)
			return
		}
	}
}

// bind returns a scope in which the parameters stand for the arguments that are known.
func bind(outer *scope, params []*syntax.TemplateParam, args []argument) *scope {
	s := &scope{outer: outer}
	for i, arg := range args {
		switch {
		case params[i].Name == nil:
		case arg.typ != nil:
			s.set(params[i].Name, params[i].Pos, arg.typ)
		case arg.value != nil:
			s.set(params[i].Name, params[i].Pos, arg.value)
		}
	}
	return s
}

// argument checks one that is written out, for a parameter.
func (c *checker) argument(param *syntax.TemplateParam, given syntax.Expr) argument {
	if param.Type == nil {
		t := c.typeArgument(given)
		if t.IsInvalid() {
			return argument{}
		}
		return argument{typ: t}
	}
	n, isKnown := c.integer(given, "the argument of a template")
	if !isKnown {
		return argument{}
	}
	return argument{value: c.constant(types.Int64.Type(), uint64(n), given.Position())}
}

// givenArguments returns one argument for each parameter, of which those that are not given are unknown. It is nil after an error.
func (c *checker) givenArguments(t *template, name *syntax.Part) []argument {
	if len(name.Args) > len(t.params) {
		c.errorf(name.Pos, "%s takes at most %s in angle brackets", t.name, countOf(len(t.params), len(t.params), "argument"))
		return nil
	}
	args := make([]argument, len(t.params))
	for i, given := range name.Args {
		args[i] = c.argument(t.params[i], given)
		if !args[i].isKnown() {
			return nil
		}
	}
	return args
}

// completeArguments adds the defaults, and gives each constant the type of its parameter. It reports whether all are known.
func (c *checker) completeArguments(t *template, args []argument, pos source.Pos) bool {
	for i, param := range t.params {
		c.within(context{scope: bind(t.scope, t.params, args[:i]), instance: c.instance, trial: c.trial}, func() {
			switch {
			case args[i].isKnown():
			case param.Default == nil:
				c.errorf(pos, "%s needs an argument for %s", t.name, cmp.Or(param.Name, c.Names.Get("a parameter")))
			default:
				args[i] = c.argument(param, param.Default)
			}
			if args[i].value != nil {
				args[i].value = c.valueArgument(param, args[i].value)
			}
		})
		if !args[i].isKnown() {
			return false
		}
	}
	return true
}

func (c *checker) valueArgument(param *syntax.TemplateParam, value *tree.Expr) *tree.Expr {
	t := c.typeOf(param.Type)
	switch {
	case t.IsInvalid():
	case t.Kind != types.ScalarKind && t.Kind != types.EnumKind || t.Scalar.IsFloat():
		c.errorf(param.Pos, "the parameter of a template can be a type, an integer or an enum, not a %s", t)
	default:
		return c.convertConstant(value, t)
	}
	return nil
}

// instanceOf returns the instance for a list of arguments, and whether it is new.
func (c *checker) instanceOf(t *template, args []argument, pos source.Pos) (at *instance, isNew bool) {
	const longestName = 200
	spelled := make([]string, len(args))
	for i, arg := range args {
		spelled[i] = arg.String()
	}
	list := strings.Join(spelled, ", ")
	if len(list) > longestName {
		list = list[:longestName] + "..."
	}
	name := t.name + "<" + list + ">"
	c.Meter.Search(len(t.instances[name]))
	for _, known := range t.instances[name] {
		if slices.EqualFunc(known.args, args, argument.isSame) {
			return known, false
		}
	}
	at = &instance{name: name, args: args, pos: pos, outer: c.instance}
	if at.outer != nil {
		at.depth = at.outer.depth + 1
	}
	c.Meter.Expand(16)
	c.Meter.CheckNesting(at.depth, pos.ForIR())
	t.instances[name] = append(t.instances[name], at)
	return at, true
}

func (c *checker) instantiateType(t *template, name *syntax.Part) *types.Type {
	args := c.givenArguments(t, name)
	if args == nil || !c.completeArguments(t, args, name.Pos) {
		return types.Invalid
	}
	if alias, ok := t.decl.(*syntax.VarDecl); ok {
		var aliased *types.Type
		c.within(context{scope: bind(t.scope, t.params, args), instance: c.instance, trial: c.trial}, func() {
			aliased = c.typeOf(alias.Type)
		})
		return aliased
	}
	at, isNew := c.instanceOf(t, args, name.Pos)
	if isNew {
		at.typ = c.newRecord(types.StructKind, at.name, name.Pos)
		recordOf(at.typ).template, recordOf(at.typ).args = t, args
	}
	chosen, bound := t, args
	if !at.isStarted {
		chosen, bound = c.specializationFor(t, args)
	}
	d := chosen.decl.(*syntax.StructDecl)
	if at.isStarted || !d.HasBody {
		return at.typ
	}
	at.isStarted = true
	parameters := bind(chosen.scope, chosen.params, bound)
	parameters.set(d.Name.Name, d.Pos, at.typ)
	recordOf(at.typ).members.outer = parameters
	c.within(context{scope: parameters, instance: at}, func() { c.defineStruct(at.typ, d) })
	return at.typ
}

// specializationFor returns the most specific definition that fits, with the arguments for its own parameters.
func (c *checker) specializationFor(primary *template, args []argument) (*template, []argument) {
	chosen, chosenArgs, best := primary, args, -1
	for _, t := range primary.specializations {
		name := &t.decl.(*syntax.StructDecl).Name
		d := deduction{checker: c, template: t, args: make([]argument, len(t.params))}
		for i, pattern := range name.Args[:min(len(name.Args), len(args))] {
			d.fromArgument(pattern, args[i])
		}
		specificity := t.specificity(name.Args...)
		if d.failed || specificity <= best {
			continue
		}
		var spelled []argument
		c.within(context{scope: t.scope, instance: c.instance, trial: &d.failed}, func() {
			if c.completeArguments(t, d.args, name.Pos) {
				c.scope = bind(t.scope, t.params, d.args)
				spelled = c.givenArguments(primary, name)
			}
			d.failed = d.failed || spelled == nil || !c.completeArguments(primary, spelled, name.Pos)
		})
		if !d.failed && slices.EqualFunc(spelled, args, argument.isSame) {
			chosen, chosenArgs, best = t, d.args, specificity
		}
	}
	return chosen, chosenArgs
}

// instantiateFunction returns the instance for the types of a call's arguments, or nil. Only a specialization has a result to go by.
func (c *checker) instantiateFunction(t *template, name *syntax.Part, given []*types.Type, result *types.Type) *function {
	decl := t.decl.(*syntax.FuncDecl)
	if len(given) > len(decl.Params) {
		return nil
	}
	d := deduction{checker: c, template: t}
	trial := c.context
	trial.trial = &d.failed
	c.within(trial, func() { d.args = c.givenArguments(t, name) })
	if d.args == nil {
		return nil
	}
	d.stated = len(name.Args)
	for i, arg := range given {
		d.fromType(decl.Params[i].Type, decl.Params[i].Declarators[0].Lengths, arg)
	}
	if result != nil {
		d.fromType(decl.Result, nil, result)
	}
	c.within(trial, func() { d.failed = d.failed || !c.completeArguments(t, d.args, name.Pos) })
	if d.failed {
		return nil
	}
	at, isNew := c.instanceOf(t, d.args, name.Pos)
	if isNew {
		c.within(context{scope: bind(t.scope, t.params, d.args), instance: at, trial: &d.failed}, func() {
			at.function = c.signature(decl, t.scope.owner)
		})
		at.function.template = t
		if d.failed {
			at.function = nil
		}
	}
	return at.function
}

// adoptDefinition serves an instance that was made before its template had a body.
func (c *checker) adoptDefinition(f *function) {
	t := f.template
	if t != nil && f.decl != t.decl {
		f.decl, f.scope = t.decl.(*syntax.FuncDecl), bind(t.scope, t.params, f.instance.args)
	}
}
