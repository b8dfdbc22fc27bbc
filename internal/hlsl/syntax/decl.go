package syntax

import (
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// declarations reads up to a } or EOF.
func (p *parser) declarations() (list []Stmt) {
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		if p.got(token.Semicolon) {
			continue
		}
		d := p.recovering((*parser).declaration)
		if d != nil {
			list = append(list, d)
		}
	}
	return list
}

func (p *parser) declarationsInBraces() []Stmt {
	p.want(token.LBrace)
	list := p.declarations()
	p.want(token.RBrace)
	return list
}

func (p *parser) declaration() Stmt {
	p.enter()
	d := p.declarationWith(p.attributes())
	p.leave()
	return d
}

func (p *parser) declarationWith(attributes []Attribute) Stmt {
	switch p.tok.Kind {
	case token.Namespace:
		return p.namespace()
	case token.CBuffer, token.TBuffer:
		return p.buffer(attributes)
	case token.Template:
		return p.template(attributes)
	case token.Using:
		return p.using()
	}
	if p.startsStaticAssert() {
		return p.staticAssert()
	}
	p.refuseEffect()
	d := &VarDecl{node: p.here(), Attributes: attributes}
	modifiers := p.modifiers()
	d.Attributes = append(d.Attributes, p.attributes()...)
	d.IsTypedef = p.got(token.Typedef)
	d.Type = p.typeSpec()
	d.Type.Modifiers |= modifiers
	return p.variablesOrFunction(d)
}

// NoEffects is the error for what only the effects framework reads.
const NoEffects = "belongs to Direct3D's effects, which shader model 6 no longer has"

func (p *parser) refuseEffect() {
	isTechnique := p.tok.Kind == token.Identifier && strings.TrimRight(strings.ToLower(p.tok.Name.Text), "01") == "technique"
	if isTechnique && p.lookUp(p.tok.Name).class == Value {
		p.errorf(p.tok.Pos, "a technique %s; remove it, and name the entry point of each stage instead", NoEffects)
		panic(abandoned{})
	}
}

// variablesOrFunction = [ declarator { "," declarator } ] ";" | path parameters ... .
func (p *parser) variablesOrFunction(d *VarDecl) Stmt {
	defines := d.Type.Struct != nil || d.Type.Enum != nil
	if defines && (p.tok.Kind == token.Semicolon || p.startsLineWithType()) {
		if d.Type.Struct != nil && !d.Type.Struct.HasBody && p.tok.Kind != token.Semicolon {
			p.fail("'{' or ';' after the name of the struct")
		}
		p.wantSemicolon("the type")
		return d
	}
	class := Value
	if d.IsTypedef {
		class = Type
	}
	for more := true; more; more = p.got(token.Comma) {
		path, owner := p.declaredName()
		if p.tok.Kind == token.LParen && d.Declarators == nil && !d.IsTypedef {
			return p.function(d, path, owner)
		}
		declarator := p.declarator(token.Token{Pos: path.Last().Pos, Name: path.Last().Name}, class)
		if len(path.Parts) > 1 {
			path.Parts = path.Parts[:len(path.Parts)-1]
			declarator.Owner = path
		}
		d.Declarators = append(d.Declarators, declarator)
	}
	p.wantSemicolon("the declaration")
	return d
}

// startsLineWithType finds the next declaration where the ; behind a struct is missing.
func (p *parser) startsLineWithType() bool {
	return p.tok.Flags&token.StartsLine != 0 && (p.tok.Kind != token.Identifier || p.scanType(p.at) != 0)
}

func (p *parser) refusePointer() {
	if p.tok.Kind == token.Mul || p.tok.Kind == token.And {
		p.errorf(p.tok.Pos, "HLSL has no pointers or references; an inout parameter may serve instead")
		panic(abandoned{})
	}
}

// declaredName reads a name, or the path of a member that is defined outside its struct. owner has the members of that.
func (p *parser) declaredName() (path *Path, owner *scope) {
	if p.tok.Kind == token.Colon {
		return &Path{Parts: []Part{{Pos: p.tok.Pos}}}, nil
	}
	p.refusePointer()
	path = &Path{node: p.here()}
	var m meaning
	for {
		name := p.nameOrOperator()
		part := Part{Pos: name.Pos, Name: name.Name}
		owner = m.members
		if m.class == 0 {
			m = p.lookUp(name.Name)
		} else {
			m = p.member(m, name.Name)
		}
		if p.tok.Kind == token.Less && m.class&(TypeTemplate|functionTemplate) != 0 {
			part.Args = p.templateArguments()
		}
		path.Parts = append(path.Parts, part)
		if !p.got(token.Scope) {
			return path, owner
		}
	}
}

// declarator = name { "[" [ expression ] "]" } { ":" annotation } [ "=" initializer ] .
func (p *parser) declarator(name token.Token, class Class) *Declarator {
	d := &Declarator{Pos: name.Pos, Name: name.Name, Lengths: p.lengths()}
	p.declare(d.Name, class)
	p.annotations(d)
	if p.tok.Kind == token.Less && !p.inAngles {
		p.Log.Warnf(p.tok.Pos, "this annotation is ignored; it %s", NoEffects)
		p.skipBalanced(token.Greater)
	}
	switch {
	case p.tok.Kind == token.LBrace && class == Value && p.peek(2) == token.Assign:
		p.Log.Warnf(p.tok.Pos, "this block of states is ignored; it %s", NoEffects)
		p.skipBalanced(token.RBrace)
	case !p.got(token.Assign):
	case p.isWord("sampler_state"):
		p.errorf(p.tok.Pos, "sampler_state belongs to Direct3D 9's effects; declare a SamplerState, and set its state in the program")
		panic(abandoned{})
	default:
		d.Init = p.initializer()
	}
	return d
}

func (p *parser) lengths() (list []Expr) {
	for p.tok.Kind == token.LBracket && p.peek(1) != token.LBracket {
		p.Meter.CheckNesting(len(list), p.tok.Pos.ForIR())
		if p.peek(1) == token.RBracket {
			p.next()
			p.next()
			list = append(list, nil)
		} else {
			list = append(list, p.enclosed(token.RBracket))
		}
	}
	return list
}

// function = path "(" [ "void" | parameter { "," parameter } ] ")" [ "const" ] { ":" annotation } ( block | ";" ) .
func (p *parser) function(d *VarDecl, name *Path, owner *scope) Stmt {
	f := &FuncDecl{node: node{name.Last().Pos}, Attributes: d.Attributes, Result: d.Type, Name: name}
	if p.scope.isOfTemplate {
		p.declareIn(p.scope.outer, name.Last().Name, meaning{class: functionTemplate})
	} else if name.IsSimple() {
		p.declare(name.Last().Name, Value)
	}
	p.open()
	p.see(p.scope, owner)
	p.want(token.LParen)
	if p.isWord("void") && p.peek(1) == token.RParen {
		p.next()
	}
	for more := p.tok.Kind != token.RParen; more; more = p.got(token.Comma) {
		f.Params = append(f.Params, p.parameter())
	}
	p.want(token.RParen)
	f.Returned.Lengths = p.lengths()
	f.IsConst = p.modifiers()&Const != 0
	p.annotations(&f.Returned)
	if p.tok.Kind == token.LBrace {
		f.Body = p.block()
	} else if !p.got(token.Semicolon) {
		p.fail("'{' or ';' after the function's parameters")
	}
	p.close()
	return f
}

// parameter = attributes type [ name ] ... .
func (p *parser) parameter() *VarDecl {
	d := &VarDecl{node: p.here(), Attributes: p.attributes(), Type: p.typeSpec()}
	name := token.Token{Pos: d.Pos}
	p.refusePointer()
	if p.tok.Kind == token.Identifier {
		name = p.name()
	}
	d.Declarators = []*Declarator{p.declarator(name, Value)}
	return d
}

// namespace = "namespace" [ name { "::" name } ] "{" declarations "}" .
func (p *parser) namespace() Stmt {
	d, outer := &NamespaceDecl{node: node{p.next().Pos}}, p.scope
	if p.tok.Kind != token.LBrace {
		d.Name = p.name().Name
		known := outer.names[d.Name]
		if known.class != namespace {
			known = meaning{namespace, &scope{outer: outer}}
			p.declareIn(outer, d.Name, known)
		}
		p.scope = known.members
	}
	if p.tok.Kind == token.Scope {
		p.enter()
		d.Decls = []Stmt{p.namespace()}
		p.leave()
	} else {
		d.Decls = p.declarationsInBraces()
	}
	p.scope = outer
	return d
}

// buffer = ( "cbuffer" | "tbuffer" ) name { ":" annotation } "{" declarations "}" .
func (p *parser) buffer(attributes []Attribute) Stmt {
	d := &BufferDecl{node: p.here(), Attributes: attributes, IsTexture: p.next().Kind == token.TBuffer}
	name := p.name()
	d.Declarator = &Declarator{Pos: name.Pos, Name: name.Name}
	p.annotations(d.Declarator)
	d.Members = p.declarationsInBraces()
	return d
}

// using = "using" ( "namespace" path | path | name "=" type ) ";" .
func (p *parser) using() Stmt {
	at := node{p.next().Pos}
	if p.peek(1) == token.Assign {
		name := p.name()
		p.next()
		d := &VarDecl{node: at, IsTypedef: true, Type: p.abstractType(), Declarators: []*Declarator{{Pos: name.Pos, Name: name.Name}}}
		p.declareType(name.Name, nil)
		p.wantSemicolon("the declaration")
		return d
	}
	d := &UsingDecl{node: at, IsNamespace: p.got(token.Namespace)}
	var m meaning
	d.Name, m = p.path(false)
	if d.IsNamespace {
		p.see(p.scope, m.members)
	} else {
		p.declareIn(p.scope, d.Name.Last().Name, m)
	}
	p.wantSemicolon("the declaration")
	return d
}

func (p *parser) startsStaticAssert() bool {
	return p.isWord("_Static_assert") || p.isWord("static_assert")
}

// staticAssert = "_Static_assert" "(" expression [ "," string ] ")" ";" .
func (p *parser) staticAssert() Stmt {
	d := &StaticAssert{node: node{p.next().Pos}}
	p.want(token.LParen)
	d.Condition = p.conditional()
	if p.got(token.Comma) {
		for p.tok.Kind == token.String {
			d.Message += token.Unquote(p.next())
		}
	}
	p.want(token.RParen)
	p.wantSemicolon("the assertion")
	return d
}

// template = "template" "<" [ templateParameter { "," templateParameter } ] ">" declaration .
func (p *parser) template(attributes []Attribute) Stmt {
	d := &TemplateDecl{node: node{p.next().Pos}}
	if p.tok.Kind != token.Less {
		// An explicit instantiation asks for nothing that a use would not.
		p.skipStatement(p.at - 1)
		return nil
	}
	p.open()
	p.scope.isOfTemplate = true
	p.want(token.Less)
	for more := p.tok.Kind != token.Greater; more; more = p.got(token.Comma) {
		d.Params = append(d.Params, p.templateParameter())
	}
	p.closeAngle()
	p.enter()
	d.Decl = p.declarationWith(append(attributes, p.attributes()...))
	p.leave()
	p.close()
	return d
}

// templateParameter = ( "typename" | "class" | type ) [ name ] [ "=" argument ] .
func (p *parser) templateParameter() *TemplateParam {
	param, class := &TemplateParam{Pos: p.tok.Pos}, Type
	isType := p.tok.Kind == token.Typename || p.tok.Kind == token.Class
	if isType && p.peek(2) != token.Scope && p.peek(2) != token.Less {
		p.next()
	} else {
		param.Type, class = p.typeSpec(), Value
	}
	if p.tok.Kind == token.Identifier {
		param.Name = p.name().Name
		p.declare(param.Name, class)
	}
	if p.got(token.Assign) {
		param.Default = p.templateArgument()
	}
	return param
}
