package check

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
)

// binaryChain walks down the left of a + b + c without recursion, since generated code has long ones.
func (c *checker) binaryChain(given *syntax.Binary) *tree.Expr {
	var buffer [8]*syntax.Binary
	chain := append(buffer[:0], given)
	for {
		left, ok := chain[len(chain)-1].X.(*syntax.Binary)
		if !ok {
			break
		}
		chain = append(chain, left)
	}
	x := c.expression(chain[len(chain)-1].X)
	for _, link := range slices.Backward(chain) {
		x = c.binary(link.Op, x, c.expression(link.Y), link.Pos)
	}
	return x
}

func (c *checker) pair(op tree.Op, operator token.Kind, t *types.Type, x, y *tree.Expr, pos source.Pos) *tree.Expr {
	if isBad(x) || isBad(y) {
		return bad
	}
	result := c.newExpr(op, t, pos)
	result.Operator, result.X, result.Y = operator, x, y
	return result
}

func (c *checker) binary(operator token.Kind, x, y *tree.Expr, pos source.Pos) *tree.Expr {
	switch {
	case isBad(x) || isBad(y):
		return bad
	case operator == token.Assign:
		if !c.isAssignable(x, pos) {
			return bad
		}
		return c.pair(tree.Assign, operator, x.Type, x, c.convert(y, x.Type), pos)
	case operator == token.Comma:
		y = c.concrete(y)
		return c.pair(tree.Sequence, operator, y.Type, c.concrete(x), y, pos)
	case operator.IsAssignment():
		return c.update(operator.WithoutAssignment(), x, y, pos)
	}
	call := c.overloadedOperator(operator.String(), []*tree.Expr{x, y}, pos)
	if call != nil {
		return call
	}
	t := c.operandType(operator, x, y, pos)
	if t.IsInvalid() {
		return bad
	}
	result, op := t, tree.Binary
	if operator.IsComparison() {
		result = t.WithScalar(types.Bool)
	}
	if operator.IsComparison() && t.Scalar.IsLiteral() && (x.Op != tree.Constant || y.Op != tree.Constant) {
		return c.binary(operator, c.concrete(x), c.concrete(y), pos)
	}
	enum := x.Type
	staysEnum := enum.Kind == types.EnumKind && types.Identical(enum, y.Type)
	x, y = c.operand(x, t), c.operand(y, t)
	isLogical := operator == token.AndAnd || operator == token.OrOr
	if isLogical && c.Version >= 2021 {
		op = tree.Logical
		if isConstant(x, operator == token.OrOr) {
			return x
		}
	}
	var computed *tree.Expr
	if x.Op == tree.Constant && y.Op == tree.Constant {
		computed = c.foldBinary(operator, x, y, pos)
	}
	if computed == nil {
		computed = c.pair(op, operator, result, x, y, pos)
	}
	if staysEnum && !isLogical && !operator.IsComparison() {
		return c.convertNumber(computed, enum)
	}
	return computed
}

// operand converts to the type of an operation, which even a scoped enum may do for a comparison.
func (c *checker) operand(x *tree.Expr, t *types.Type) *tree.Expr {
	if x.Type.Kind == types.EnumKind {
		return c.convertNumber(x, t)
	}
	return c.convert(x, t)
}

// commonShape returns the one of two numbers that the other converts to, or nil. The larger wins where it can.
func commonShape(a, b *types.Type) *types.Type {
	if a.Count() < b.Count() {
		a, b = b, a
	}
	switch {
	case shapeConverts(b, a):
		return a
	case shapeConverts(a, b):
		return b
	}
	return nil
}

// operandType returns the type in which a binary operator is computed.
func (c *checker) operandType(operator token.Kind, x, y *tree.Expr, pos source.Pos) *types.Type {
	a, b := x.Type, y.Type
	refuse := func(advice string) *types.Type {
		c.errorf(pos, "%s cannot take a %s and a %s%s", operator, a, b, advice)
		return types.Invalid
	}
	isScoped := func(t *types.Type) bool { return t.Record != nil && t.Record.IsScoped }
	if !a.IsNumber() || !b.IsNumber() || (isScoped(a) || isScoped(b)) && (!operator.IsComparison() || !types.Identical(a, b)) {
		return refuse("")
	}
	shape, s := commonShape(a, b), types.Combine(a.Scalar, b.Scalar)
	switch {
	case shape == nil && operator == token.Mul:
		return refuse("; it works lane by lane, and mul() multiplies matrices")
	case shape == nil:
		return refuse("")
	case operator == token.AndAnd || operator == token.OrOr:
		if c.Version >= 2021 && (a.Kind == types.VectorKind || a.Kind == types.MatrixKind || shape.Count() > 1) {
			return refuse(" in HLSL 2021, where it may skip its right side; use and() or or()")
		}
		s = types.Bool
	case operator.IsBitwise() && s.IsFloat():
		return refuse("; it needs integers")
	case operator.IsShift():
		s = shiftedScalar(a.Scalar, b.Scalar)
	case s == types.Bool && !operator.IsComparison():
		s = types.Int
	case operator == token.Rem && s == types.Double:
		return refuse("; there is no remainder of doubles")
	case (operator == token.Div || operator == token.Rem) && s == types.Min16Int:
		return refuse("; there is no signed division in minimum precision")
	}
	return shape.WithScalar(s)
}

func shiftedScalar(value, count types.Scalar) types.Scalar {
	switch {
	case value == types.LiteralInt && count == types.Uint:
		return types.Uint
	case value == types.LiteralInt && !count.IsLiteral(), value == types.Bool:
		return types.Int
	}
	return value
}

// update is x += y and the like. It is computed in the shape of x.
func (c *checker) update(operator token.Kind, x, y *tree.Expr, pos source.Pos) *tree.Expr {
	t := c.operandType(operator, x, y, pos)
	switch {
	case t.IsInvalid() || !c.isAssignable(x, pos):
		return bad
	case x.Type.Kind == types.EnumKind && !types.Identical(x.Type, y.Type),
		x.Type.Scalar == types.Bool && (!operator.IsBitwise() || operator.IsShift()):
		return c.badf(pos, "a %s cannot be changed with %s", x.Type, operator)
	}
	return c.pair(tree.Update, operator, x.Type, x, c.operand(y, x.Type.WithScalar(t.Scalar)), pos)
}

func (c *checker) unary(given *syntax.Unary) *tree.Expr {
	x, operator, pos := c.expression(given.X), given.Op, given.Pos
	if isBad(x) {
		return bad
	}
	call := c.overloadedOperator(operator.String(), []*tree.Expr{x}, pos)
	if call != nil {
		return call
	}
	t := x.Type
	if !t.IsNumber() || t.Record != nil && t.Record.IsScoped || operator == token.Tilde && t.Scalar.IsFloat() {
		return c.badf(pos, "%s cannot take a %s", operator, t)
	}
	switch {
	case operator == token.Increment || operator == token.Decrement:
		return c.step(given, x)
	case operator == token.Not:
		t = t.WithScalar(types.Bool)
	case t.Scalar == types.Bool:
		t = t.WithScalar(types.Int)
	default:
		t = t.WithScalar(t.Scalar)
	}
	x = c.convertNumber(x, t)
	switch {
	case operator == token.Add && x.Op == tree.Constant:
		return x
	case operator == token.Add:
		return c.derive(tree.Convert, t, x)
	case x.Op == tree.Constant:
		return c.foldUnary(operator, x, pos)
	}
	result := c.newExpr(tree.Unary, t, pos)
	result.Operator, result.X = operator, x
	return result
}

// step is ++ or --.
func (c *checker) step(given *syntax.Unary, x *tree.Expr) *tree.Expr {
	operator := token.Add
	if given.Op == token.Decrement {
		operator = token.Sub
	}
	result := c.update(operator, x, c.constant(types.LiteralInt.Type(), 1, given.Pos), given.Pos)
	if !isBad(result) {
		result.IsPostfix = given.IsPostfix
	}
	return result
}

func (c *checker) conditional(given *syntax.Conditional) *tree.Expr {
	condition, x, y := c.expression(given.Condition), c.expression(given.X), c.expression(given.Y)
	if isBad(condition) || isBad(x) || isBad(y) {
		return bad
	}
	t := c.conditionalType(condition.Type, x.Type, y.Type, given.Pos)
	if t.IsInvalid() {
		return bad
	}
	op, truths := tree.Conditional, types.Bool.Type()
	if c.Version < 2021 && t.IsNumber() && condition.Op != tree.Constant {
		op = tree.Select
	}
	if condition.Type.Count() > 1 {
		truths = t.WithScalar(types.Bool)
	}
	condition = c.convert(condition, truths)
	if t.Kind != types.VoidKind {
		x, y = c.convert(x, t), c.convert(y, t)
	}
	isDecided := condition.Op == tree.Constant
	switch {
	case isBad(condition):
		return bad
	case isDecided && condition.Bits != 0 && x.Op == tree.Constant:
		return x
	case isDecided && condition.Bits == 0 && y.Op == tree.Constant:
		return y
	}
	result := c.pair(op, token.Question, t, x, y, given.Pos)
	if !isBad(result) {
		result.Args = []*tree.Expr{condition}
	}
	return result
}

func (c *checker) conditionalType(condition, a, b *types.Type, pos source.Pos) *types.Type {
	hasLanes := condition.Kind == types.VectorKind || condition.Kind == types.MatrixKind
	switch {
	case !condition.IsNumber():
		c.errorf(pos, "the condition of ?: must be a number, not a %s", condition)
	case hasLanes && c.Version >= 2021:
		c.errorf(pos, "?: cannot take a %s in HLSL 2021, where it evaluates only one side; use select()", condition)
	case a.IsAggregate() || b.IsAggregate():
		c.errorf(pos, "?: cannot choose between structs or arrays; use if")
	case a.Is(types.HeapElement) && c.converts(a, b) && condition.Count() == 1:
		return b
	case b.Is(types.HeapElement) && c.converts(b, a) && condition.Count() == 1,
		types.Identical(a, b) && (!a.IsNumber() || a.Kind == types.EnumKind) && condition.Count() == 1:
		return a
	case !a.IsNumber() || !b.IsNumber() || commonShape(a, b) == nil:
		c.errorf(pos, "?: cannot choose between a %s and a %s", a, b)
	default:
		shape := commonShape(a, b)
		if shape.Count() == 1 {
			shape = condition
		}
		if condition.Count() == 1 || condition.Rows == shape.Rows && condition.Columns == shape.Columns {
			return shape.WithScalar(types.Combine(a.Scalar, b.Scalar))
		}
		c.errorf(pos, "a %s cannot choose the lanes of a %s", condition, shape)
	}
	return types.Invalid
}

// isAssignable reports what keeps an expression from being changed. If nothing does, it notes that its variable is.
func (c *checker) isAssignable(x *tree.Expr, pos source.Pos) bool {
	why := whyReadOnly(x)
	if why != "" {
		c.errorf(pos, "cannot assign to this: %s", why)
		return false
	}
	markAssigned(x)
	return true
}

func markAssigned(x *tree.Expr) {
	v := x.Root()
	if v != nil {
		v.IsAssigned = true
	}
}

func whyReadOnly(x *tree.Expr) string {
	for ; ; x = x.X {
		switch {
		case x.Variable != nil && x.Variable.Storage == tree.Uniform:
			return "the application supplies '" + x.Variable.Name + "'; declare it static if the shader is to change it"
		case x.Variable != nil && x.Variable.IsConst:
			return "'" + x.Variable.Name + "' is const"
		case x.Op == tree.Name:
			return ""
		case x.Op == tree.Subscript && x.X.Type.Object.Handle.Class == handle.UAV:
			return ""
		case x.Op == tree.Subscript || x.Op == tree.Contents:
			return "a " + x.X.Type.Object.Name + " is read-only"
		case x.Op == tree.Swizzle && len(slices.Compact(slices.Sorted(slices.Values(x.Lanes)))) < len(x.Lanes):
			return "its swizzle names a lane twice"
		case x.Op == tree.Field && x.X.Type.Record.Fields[x.Index].IsConst:
			return "the member '" + x.X.Type.Record.Fields[x.Index].Name + "' is const"
		case !x.IsWithinX():
			return "it is a value, and no variable"
		}
	}
}
