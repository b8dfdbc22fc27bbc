package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// symbol is what a name stands for: a *tree.Variable, a *types.Type, a *tree.Expr that is constant,
// a field, *overloads, a *template of types, a *types.Object, a shapeTemplate, or the *scope of a namespace.
type symbol any

// field is a member of a struct that takes room.
type field struct {
	owner *types.Type
	index int
}

// shapeTemplate is the name vector or matrix.
type shapeTemplate types.Kind

type declared struct {
	symbol
	pos source.Pos
}

type scope struct {
	outer *scope
	names map[*token.Name]declared
	// sees has the bases of a struct, or the namespaces that are in use.
	sees []*scope
	// owner is the struct or enum whose members these are.
	owner       *types.Type
	isNamespace bool
	// prefix is the path of a namespace, with its ::.
	prefix string
	// leaked has the variables of for loops that have ended, which a later declaration may replace.
	leaked []*token.Name
}

func (c *checker) openScope() { c.scope = &scope{outer: c.scope} }

func (c *checker) closeScope() { c.scope = c.scope.outer }

func (s *scope) set(name *token.Name, pos source.Pos, meaning symbol) {
	if s.names == nil {
		s.names = map[*token.Name]declared{}
	}
	s.names[name] = declared{meaning, pos}
}

func (c *checker) declare(name *token.Name, pos source.Pos, meaning symbol) {
	if name == nil {
		return
	}
	old, isTaken := c.scope.names[name]
	isTaken = isTaken && !slices.Contains(c.scope.leaked, name)
	oldType, wasType := old.symbol.(*types.Type)
	newType, isType := meaning.(*types.Type)
	// As in C, a variable may share the name of a struct.
	hidesStruct := wasType && !isType && oldType.Record != nil
	if isTaken && !hidesStruct && (!wasType || !isType || !types.Identical(oldType, newType)) {
		c.errorf(pos, "'%s' is declared twice", name).Notef(old.pos, "the first declaration is here")
		return
	}
	if hidesStruct {
		c.scope.set(c.tagOf(name), old.pos, oldType)
	}
	c.scope.set(name, pos, meaning)
}

// tagOf returns the name under which a struct stays known when a variable hides it.
func (c *checker) tagOf(name *token.Name) *token.Name { return c.Names.Get("struct " + name.Text) }

func (c *checker) see(s, other *scope) {
	for _, seen := range append([]*scope{other}, other.sees...) {
		c.Meter.Search(len(s.sees))
		if seen != s && !slices.Contains(s.sees, seen) {
			s.sees = append(s.sees, seen)
		}
	}
}

// find looks in one scope, and in those that it sees. Functions from several namespaces overload each other.
func (c *checker) find(s *scope, name *token.Name) symbol {
	found := s.names[name].symbol
	c.Meter.Search(len(s.sees))
	for _, seen := range s.sees {
		other := seen.names[name].symbol
		first, isFunction := found.(*overloads)
		second, isAlsoFunction := other.(*overloads)
		if found == nil {
			found = other
		} else if isFunction && isAlsoFunction && s.owner == nil {
			found = &overloads{slices.Concat(first.functions, second.functions), slices.Concat(first.templates, second.templates)}
		}
	}
	return found
}

// lookUp returns nil for a name that is not declared.
func (c *checker) lookUp(name *token.Name) symbol {
	for s := c.scope; s != nil; s = s.outer {
		if s.names == nil && s.sees == nil {
			continue
		}
		found := c.find(s, name)
		if found != nil {
			return found
		}
	}
	return c.predeclared(name)
}

// resolve finds what a path names, without the arguments of its last part. It returns nil after an error.
func (c *checker) resolve(path *syntax.Path, what string) symbol {
	found, owner := c.tryResolve(path)
	if found == nil && owner != nil {
		c.undeclared(path.Last(), owner, what)
	}
	return found
}

// tryResolve is resolve without the error for the last name. It also gives the scope that was searched, or nil after an error.
func (c *checker) tryResolve(path *syntax.Path) (found symbol, owner *scope) {
	if path.IsSimple() {
		return c.lookUp(path.Last().Name), c.scope
	}
	owner = c.ownerOf(path.Parts[:len(path.Parts)-1], path.IsGlobal)
	if owner == nil {
		return nil, nil
	}
	found = c.find(owner, path.Last().Name)
	if found == nil && owner == c.global {
		found = c.lookUpPredeclared(path.Last().Name)
	}
	return found, owner
}

// ownerOf returns the namespace, struct or enum that the start of a path names, or nil after an error.
func (c *checker) ownerOf(parts []syntax.Part, isGlobal bool) *scope {
	var owner *scope
	if isGlobal {
		owner = c.global
	}
	for i := range parts {
		part := &parts[i]
		var found symbol
		if owner == nil {
			found = c.lookUpOwner(part.Name)
		} else {
			found = c.find(owner, part.Name)
		}
		if found == nil {
			c.undeclared(part, cmp.Or(owner, c.scope), "namespace or type")
			return nil
		}
		owner = c.membersOf(found, part)
		if owner == nil {
			return nil
		}
	}
	return owner
}

// lookUpOwner passes over variables and functions, which cannot stand before a ::.
func (c *checker) lookUpOwner(name *token.Name) symbol {
	for s := c.scope; s != nil; s = s.outer {
		switch found := c.find(s, name).(type) {
		case *scope, *types.Type, *template:
			return found
		}
	}
	return c.predeclared(name)
}

func (c *checker) membersOf(found symbol, part *syntax.Part) *scope {
	if namespace, ok := found.(*scope); ok {
		return namespace
	}
	t := c.asType(found, part)
	switch {
	case t.IsInvalid():
		return nil
	case t.Record == nil:
		c.errorf(part.Pos, "%s has no members that :: could name", t)
		return nil
	}
	return recordOf(t).members
}

// undeclared reports a name that is not in a scope, with the nearest one that is.
func (c *checker) undeclared(part *syntax.Part, searched *scope, what string) {
	name := part.Name.Text
	switch {
	case searched != c.scope:
		c.undeclaredMember(part, searched)
	case c.file.Skipped.Get(part.Name):
	case obsolete(name) != "":
		c.errorf(part.Pos, "%s %s", name, obsolete(name))
	default:
		c.errorf(part.Pos, "unknown %s '%s'%s", what, name, c.suggest(name, c.visibleNames))
	}
}

func (c *checker) undeclaredMember(part *syntax.Part, searched *scope) {
	name := part.Name.Text
	if c.file.Skipped.Get(part.Name) {
		return
	}
	owner := "the namespace " + cmp.Or(strings.TrimSuffix(searched.prefix, "::"), "::")
	if searched.owner != nil {
		owner = searched.owner.String()
	}
	c.errorf(part.Pos, "%s has no member '%s'%s", owner, name, c.suggest(name, searched.memberNames))
}

func (c *checker) suggest(name string, known func() []string) string {
	if c.trial != nil {
		return ""
	}
	// Any short name is within two edits of any other.
	isFar := func(other string) bool {
		return len(name) <= 3 && !strings.EqualFold(name[:1], other[:1]) || other == name
	}
	return diag.Suggest(name, slices.DeleteFunc(known(), isFar))
}

func (s *scope) memberNames() (names []string) {
	for _, holder := range append([]*scope{s}, s.sees...) {
		for name := range holder.names {
			names = append(names, name.Text)
		}
	}
	slices.Sort(names)
	return names
}

// visibleNames has the innermost first, so that they win a tie.
func (c *checker) visibleNames() (names []string) {
	for s := c.scope; s != c.universe; s = s.outer {
		names = append(names, s.memberNames()...)
	}
	return append(names, predeclaredNames()...)
}
