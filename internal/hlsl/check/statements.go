package check

import (
	"maps"
	"slices"

	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

func (c *checker) statements(given []syntax.Stmt) (list []*tree.Stmt) {
	for _, s := range given {
		list = c.appendStatement(list, s)
	}
	return list
}

func (c *checker) appendStatement(list []*tree.Stmt, s syntax.Stmt) []*tree.Stmt {
	switch s := s.(type) {
	case *syntax.VarDecl:
		return append(list, c.variables(s)...)
	case *syntax.ExprStmt:
		return append(list, &tree.Stmt{Kind: tree.Evaluate, Pos: s.Pos, X: c.value(s.X)})
	case *syntax.Block:
		return append(list, c.nested(s))
	case *syntax.If:
		return append(list, c.ifStatement(s))
	case *syntax.Loop:
		return append(list, c.loop(s))
	case *syntax.Switch:
		return append(list, c.switchStatement(s))
	case *syntax.Jump:
		return append(list, c.jump(s))
	case *syntax.Case:
		c.errorf(s.Pos, "a case label must stand directly within a switch")
	default:
		c.declaration(s)
	}
	return list
}

// nested checks a statement in a scope of its own.
func (c *checker) nested(s syntax.Stmt) *tree.Stmt {
	list := []syntax.Stmt{s}
	if block, ok := s.(*syntax.Block); ok {
		list = block.List
	}
	c.enter(s.Position())
	c.openScope()
	block := &tree.Stmt{Pos: s.Position(), List: c.statements(list)}
	c.closeScope()
	c.leave()
	return block
}

// header checks the condition of a statement. A variable that it declares goes in front of the statement, in outer.
func (c *checker) header(condition syntax.Node, outer *tree.Stmt) *tree.Expr {
	d, declares := condition.(*syntax.VarDecl)
	if !declares {
		return c.value(condition)
	}
	outer.List = append(outer.List, c.variables(d)...)
	v := outer.List[len(outer.List)-1].Variable
	if v.Type.IsInvalid() || isBad(v.Init) {
		return bad
	}
	assignment := c.derive(tree.Assign, v.Type, c.nameOfVariable(v, v.Pos))
	assignment.Y, v.Init, v.IsAssigned = v.Init, nil, true
	return assignment
}

func (c *checker) condition(x *tree.Expr) *tree.Expr {
	if x.Type.IsNumber() && x.Type.Count() > 1 {
		return c.badf(x.Pos, "a condition must be one value, not a %s; use any() or all()", x.Type)
	}
	return c.convert(x, types.Bool.Type())
}

// ifStatement walks a chain of else if without recursion.
func (c *checker) ifStatement(s *syntax.If) *tree.Stmt {
	outer, scope := &tree.Stmt{Pos: s.Pos}, c.scope
	var first *tree.Stmt
	for link := &first; s != nil; {
		if _, declares := s.Condition.(*syntax.VarDecl); declares {
			c.openScope()
		}
		branch := &tree.Stmt{Kind: tree.If, Pos: s.Pos, X: c.condition(c.header(s.Condition, outer)), Body: c.nested(s.Then)}
		c.hints(branch, s.Attributes)
		*link, link = branch, &branch.Else
		next, continues := s.Else.(*syntax.If)
		if !continues && s.Else != nil {
			branch.Else = c.nested(s.Else)
		}
		s = next
	}
	c.scope = scope
	return wrap(outer, first)
}

func wrap(outer, s *tree.Stmt) *tree.Stmt {
	if outer.List == nil {
		return s
	}
	outer.List = append(outer.List, s)
	return outer
}

func (c *checker) loop(s *syntax.Loop) *tree.Stmt {
	outer, loop := &tree.Stmt{Pos: s.Pos}, &tree.Stmt{Kind: tree.Loop, Pos: s.Pos, TestsLast: s.Keyword == token.Do}
	c.hints(loop, s.Attributes)
	c.openScope()
	if s.Init != nil {
		outer.List = c.appendStatement(nil, s.Init)
	}
	counters := maps.Clone(c.scope.names)
	if s.Condition != nil {
		loop.X = c.condition(c.header(s.Condition, outer))
	}
	if s.Step != nil {
		loop.Step = c.value(s.Step)
	}
	canBreak, canContinue := c.canBreak, c.canContinue
	c.canBreak, c.canContinue = true, true
	loop.Body = c.nested(s.Body)
	c.canBreak, c.canContinue = canBreak, canContinue
	c.closeScope()
	// Before HLSL 2021, the variables of a for outlive it, and hide earlier ones of their names.
	for name, counter := range counters {
		if c.Version < 2021 {
			c.scope.set(name, counter.pos, counter.symbol)
			c.scope.leaked = append(slices.DeleteFunc(c.scope.leaked, func(old *token.Name) bool { return old == name }), name)
		}
	}
	return wrap(outer, loop)
}

func (c *checker) switchStatement(s *syntax.Switch) *tree.Stmt {
	outer, checked := &tree.Stmt{Pos: s.Pos}, &tree.Stmt{Kind: tree.Switch, Pos: s.Pos}
	c.hints(checked, s.Attributes)
	c.enter(s.Pos)
	c.openScope()
	checked.X = c.selector(c.header(s.Condition, outer))
	canBreak := c.canBreak
	c.canBreak = true
	// Statements before the first label are never run.
	clause, labels := &tree.Stmt{Kind: tree.Clause, List: []*tree.Stmt{}}, map[uint64]bool{}
	for _, member := range s.Body.List {
		label, isLabel := member.(*syntax.Case)
		if !isLabel {
			clause.List = c.appendStatement(clause.List, member)
			continue
		}
		if clause.List != nil {
			c.hoistVariables(clause, outer, label.Pos)
			clause = &tree.Stmt{Kind: tree.Clause, Pos: label.Pos}
			checked.List = append(checked.List, clause)
		}
		c.label(label, checked, labels)
	}
	c.canBreak = canBreak
	c.closeScope()
	c.leave()
	return wrap(outer, checked)
}

func (c *checker) selector(x *tree.Expr) *tree.Expr {
	t := x.Type
	switch {
	case isBad(x) || t.Kind == types.EnumKind && t.Scalar.Bits() >= 32:
		return x
	case !t.IsNumber() || t.Count() != 1:
		return c.badf(x.Pos, "a switch needs an integer, not a %s", t)
	case t.Scalar.Bits() < 32 || t.Scalar.IsLiteral() || t.Scalar.IsFloat():
		return c.convertNumber(x, types.Int.Type())
	}
	return c.convertNumber(x, t.Scalar.Type())
}

// hoistVariables declares the variables of a clause before the switch, since later clauses can name them.
func (c *checker) hoistVariables(clause, outer *tree.Stmt, nextLabel source.Pos) {
	clause.List = slices.DeleteFunc(clause.List, func(s *tree.Stmt) bool {
		if s.Kind != tree.Declare || s.Variable.Storage != tree.Local {
			return false
		}
		if s.Variable.Init != nil {
			c.errorf(nextLabel, "a jump to this label would skip the initializer of '%s'; put braces around the case before it", s.Variable.Name)
		}
		outer.List = append(outer.List, s)
		return true
	})
}

// label adds one to the last clause of a switch.
func (c *checker) label(label *syntax.Case, s *tree.Stmt, seen map[uint64]bool) {
	clause := s.List[len(s.List)-1]
	if label.Value == nil {
		if hasDefault(s) {
			c.errorf(label.Pos, "this switch has a default already")
		}
		clause.IsDefault = true
		return
	}
	n, isKnown := c.integer(label.Value, "the value of a case")
	if !isKnown || isBad(s.X) {
		return
	}
	value := c.constant(s.X.Type, uint64(n), label.Pos).Bits
	if seen[value] {
		c.errorf(label.Value.Position(), "this switch has a case for %d already", n)
	}
	seen[value], clause.Labels = true, append(clause.Labels, value)
}

func hasDefault(s *tree.Stmt) bool {
	return slices.ContainsFunc(s.List, func(clause *tree.Stmt) bool { return clause.IsDefault })
}

func (c *checker) jump(s *syntax.Jump) *tree.Stmt {
	jump := &tree.Stmt{Kind: tree.Discard, Pos: s.Pos}
	switch s.Keyword {
	case token.Break:
		jump.Kind = tree.Break
		if !c.canBreak {
			c.errorf(s.Pos, "break must stand within a loop or a switch")
		}
	case token.Continue:
		jump.Kind = tree.Continue
		if !c.canContinue {
			c.errorf(s.Pos, "continue must stand within a loop")
		}
	case token.Return:
		jump.Kind, jump.X = tree.Return, c.returned(s)
	}
	return jump
}

func (c *checker) returned(s *syntax.Jump) *tree.Expr {
	f := c.function
	isVoid := f.Result.Kind == types.VoidKind
	_, isList := s.Value.(*syntax.InitList)
	switch {
	case s.Value == nil && !isVoid && !f.Result.IsInvalid():
		return c.badf(s.Pos, "'%s' must return a %s", f.Name, f.Result)
	case s.Value == nil:
		return nil
	case isList:
		return c.badf(s.Value.Position(), "a list in braces can only initialize a variable")
	case !isVoid:
		return c.initializer(s.Value, f.Result)
	}
	x := c.value(s.Value)
	if !isBad(x) && x.Type.Kind != types.VoidKind {
		return c.badf(s.Pos, "'%s' returns nothing, so it cannot return a %s", f.Name, x.Type)
	}
	return x
}

// canComplete reports whether control may reach the end of a statement.
func canComplete(s *tree.Stmt) bool {
	completes, _ := exits(s)
	return completes
}

func isConstant(x *tree.Expr, truth bool) bool {
	return x != nil && x.Op == tree.Constant && (x.Bits != 0) == truth
}

// jumps has a bit for break and one for continue.
type jumps uint8

const breaks, continues jumps = 1, 2

// exits tells how control may leave a statement other than by return.
func exits(s *tree.Stmt) (completes bool, leaves jumps) {
	switch s.Kind {
	case tree.Return:
		return false, 0
	case tree.Break:
		return false, breaks
	case tree.Continue:
		return false, continues
	case tree.If:
		return exitsOfBranches(s)
	case tree.Loop:
		completes, leaves = exits(s.Body)
		isEndless := s.X == nil || isConstant(s.X, true)
		isTested := !s.TestsLast || completes || leaves&continues != 0
		return leaves&breaks != 0 || !isEndless && isTested, 0
	case tree.Switch:
		completes = true
		for _, clause := range s.List {
			var inner jumps
			completes, inner = exits(clause)
			leaves |= inner
		}
		isCovered := hasDefault(s) || s.X.Type.Kind == types.EnumKind || s.X.Op == tree.Constant
		return completes || leaves&breaks != 0 || !isCovered, leaves & continues
	}
	for _, member := range s.List {
		reachesNext, inner := exits(member)
		leaves |= inner
		if !reachesNext {
			return false, leaves
		}
	}
	return true, leaves
}

func exitsOfBranches(s *tree.Stmt) (completes bool, leaves jumps) {
	add := func(arm *tree.Stmt) {
		armCompletes, inner := exits(arm)
		completes, leaves = completes || armCompletes, leaves|inner
	}
	for ; s != nil && s.Kind == tree.If; s = s.Else {
		if !isConstant(s.X, false) {
			add(s.Body)
		}
		if isConstant(s.X, true) {
			return completes, leaves
		}
	}
	if s == nil {
		return true, leaves
	}
	add(s)
	return completes, leaves
}
