package syntax

import "github.com/gpulower/gpulower/internal/hlsl/token"

// typeSpec = modifiers ( [ "typename" ] path | struct | enum ) modifiers .
func (p *parser) typeSpec() *TypeSpec {
	t := &TypeSpec{Modifiers: p.modifiers()}
	t.Pos, t.Packing = p.tok.Pos, p.tok.Flags&(token.UnderRowMajor|token.UnderColumnMajor)
	switch p.tok.Kind {
	case token.Struct, token.Class, token.Interface:
		p.structSpec(t)
	case token.Enum:
		p.enumSpec(t)
	default:
		p.got(token.Typename)
		switch {
		case t.Modifiers&Unsigned != 0 && p.scanType(p.at) == 0:
			t.Name = &Path{node: t.node, Parts: []Part{{Pos: t.Pos, Name: p.Names.Get("int")}}}
		case p.tok.Kind != token.Identifier && p.tok.Kind != token.Scope:
			p.fail("a type")
		default:
			t.Name, _ = p.path(true)
		}
	}
	t.Modifiers |= p.modifiers()
	return t
}

// abstractType = typeSpec { "[" expression "]" } .
func (p *parser) abstractType() *TypeSpec {
	t := p.typeSpec()
	t.Lengths = p.lengths()
	return t
}

// declareType makes the type that a template declares a template itself, in the scope around the parameters.
func (p *parser) declareType(name *token.Name, members *scope) {
	if p.scope.isOfTemplate {
		p.declareIn(p.scope.outer, name, meaning{TypeTemplate, members})
	} else {
		p.declareIn(p.scope, name, meaning{Type, members})
	}
}

// onlyNames reports whether a struct or enum keyword is followed by a type that is known, and no definition.
func (p *parser) onlyNames() bool {
	m, end := p.scanPath(p.at)
	kind := p.tokens[end].Kind
	return m.class&(Type|TypeTemplate) != 0 && kind != token.LBrace && kind != token.Colon && kind != token.Semicolon
}

// struct = ( "struct" | "class" | "interface" ) [ part ] [ ":" type { "," type } ] [ "{" declarations "}" ] .
func (p *parser) structSpec(t *TypeSpec) {
	d := &StructDecl{node: t.node, IsInterface: p.next().Kind == token.Interface}
	p.attributes()
	if p.onlyNames() {
		t.Name, _ = p.path(true)
		return
	}
	t.Struct = d
	members := &scope{outer: p.scope}
	if p.tok.Kind != token.LBrace && p.tok.Kind != token.Colon {
		name := p.name()
		d.Pos, d.Name = name.Pos, Part{Pos: name.Pos, Name: name.Name}
		if p.tok.Kind == token.Less {
			p.see(members, p.lookUp(name.Name).members)
			d.Name.Args = p.templateArguments()
		}
		if p.tok.Kind != token.Semicolon || p.lookUp(name.Name).class == Value {
			p.declareType(name.Name, members)
		}
	}
	for more := p.got(token.Colon); more; more = p.got(token.Comma) {
		if p.isWord("public") {
			p.next()
		}
		base, _ := p.scanPath(p.at)
		p.see(members, base.members)
		p.enter()
		d.Bases = append(d.Bases, p.typeSpec())
		p.leave()
	}
	if p.tok.Kind == token.LBrace || d.Bases != nil || d.Name.Name == nil {
		p.scope = members
		d.HasBody, d.Members = true, p.declarationsInBraces()
		p.close()
	}
}

// enum = "enum" [ "class" | "struct" ] [ name ] [ ":" type ] "{" { name [ "=" expression ] [ "," ] } "}" .
func (p *parser) enumSpec(t *TypeSpec) {
	p.next()
	d := &EnumDecl{node: t.node, IsScoped: p.got(token.Class) || p.got(token.Struct)}
	if p.onlyNames() {
		t.Name, _ = p.path(true)
		return
	}
	t.Enum = d
	if p.tok.Kind == token.Identifier {
		name := p.name()
		d.Pos, d.Name = name.Pos, name.Name
		p.declareType(d.Name, new(scope))
	}
	if p.got(token.Colon) {
		p.enter()
		d.Underlying = p.typeSpec()
		p.leave()
	}
	if p.tok.Kind == token.Semicolon && (d.IsScoped || d.Underlying != nil) {
		return
	}
	p.want(token.LBrace)
	for more := true; more && p.tok.Kind != token.RBrace; more = p.got(token.Comma) {
		name := p.name()
		value := &Declarator{Pos: name.Pos, Name: name.Name}
		if p.got(token.Assign) {
			value.Init = p.assignment()
		}
		if !d.IsScoped {
			p.declare(value.Name, Value)
		}
		d.Values = append(d.Values, value)
	}
	p.want(token.RBrace)
}
