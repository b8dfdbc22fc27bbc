// Package check gives a parsed shader DXC's meaning: it resolves names, types and overloads, instantiates templates,
// and reports what is wrong. Its files are named for the rules that they hold.
package check

import (
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/syntax"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/tree"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/shader"
)

// Config is what the meaning of a source depends on.
type Config struct {
	// Version is the year of the language: 2016, 2017, 2018, 2021, or Version202x.
	Version  int
	Native16 bool
	// ForVulkan says that [[vk::...]] counts.
	ForVulkan bool
	// IgnoresPushConstants takes [[vk::push_constant]] from those.
	IgnoresPushConstants bool
	// Entry is "" for the only one, and Profile is "" or such as "ps_6_0".
	Entry, Profile string
	// IsLinked says that the shader is a stage of a pipeline, which has no profile of its own.
	IsLinked bool
	Parser   *syntax.Parser
	Names    *token.Names
	Log      *source.Log
	Meter    *limit.Meter
}

// Version202x is DXC's number for the next version of the language.
const Version202x = 2029

type checker struct {
	Config
	file             *syntax.File
	program          *tree.Program
	universe, global *scope
	// functions has those that an entry point is chosen from.
	functions []*function
	// waiting has the functions whose bodies are yet to be checked.
	waiting []*function
	// builtIns has an instance of each built-in function that is written in HLSL.
	builtIns map[builtInKey]*tree.Function
	depth    int
	// calls counts those of the shader's own functions.
	calls int
	// buffer is the cbuffer that is being declared, and openStructs counts the structs that are.
	buffer      *tree.Buffer
	openStructs int
	exprs       []tree.Expr
	context
}

// context is the place in the source that is being checked.
type context struct {
	scope *scope
	// function is nil outside a body.
	function *function
	// instance is nil outside a template.
	instance *instance
	// trial is not nil where an error only rules out a template. It is then set.
	trial *bool
	// canBreak and canContinue say that there is a statement for those.
	canBreak, canContinue bool
}

// Entries checks a file, and lists its entry points.
func Entries(file *syntax.File, config Config) (entries []Entry) {
	for _, f := range checkFile(file, config).likelyEntries(0, false) {
		stage, _ := stageOf(f.Function)
		entries = append(entries, Entry{f.Name, stage})
	}
	return entries
}

// Entry is a function that looks like an entry point.
type Entry struct {
	Name  string
	Stage shader.Stage
}

func checkFile(file *syntax.File, config Config) *checker {
	c := &checker{Config: config, file: file, program: new(tree.Program), builtIns: map[builtInKey]*tree.Function{}}
	c.universe = new(scope)
	c.global = &scope{outer: c.universe, isNamespace: true}
	c.scope = c.global
	for _, d := range file.Decls {
		c.declaration(d)
	}
	for i := 0; i < len(c.waiting); i++ {
		c.body(c.waiting[i])
	}
	c.Log.StopIfFailed()
	return c
}

// Program checks a file. It stops through the log if there are errors.
func Program(file *syntax.File, config Config) *tree.Program {
	c := checkFile(file, config)
	c.chooseEntry()
	c.Log.StopIfFailed()
	return c.program
}

// mostInstanceNotes bounds the notes on the templates that led to an error.
const mostInstanceNotes = 4

func (c *checker) errorf(pos source.Pos, format string, args ...any) *source.Message {
	if c.trial != nil {
		*c.trial = true
		return new(source.Message)
	}
	m := c.Log.Errorf(pos, format, args...)
	for at := c.instance; at != nil && len(m.Notes) < mostInstanceNotes; at = at.outer {
		m.Notef(at.pos, "in %s, which is needed here", at.name)
	}
	return m
}

// badf reports an error, and returns an expression that causes no more.
func (c *checker) badf(pos source.Pos, format string, args ...any) *tree.Expr {
	c.errorf(pos, format, args...)
	return bad
}

var bad = &tree.Expr{Type: types.Invalid}

func isBad(x *tree.Expr) bool { return x.Type.IsInvalid() }

func (c *checker) warnf(pos source.Pos, format string, args ...any) {
	if c.trial == nil && pos != 0 {
		c.Log.Warnf(pos, format, args...)
	}
}

// needVersion reports a feature that the chosen version of the language lacks.
func (c *checker) needVersion(version int, pos source.Pos, feature string) {
	if c.Version < version && pos != 0 {
		c.errorf(pos, "%s need HLSL %d, and this is compiled as HLSL %d", feature, version, c.Version)
	}
}

// within runs work in another context.
func (c *checker) within(other context, work func()) {
	outer, buffer := c.context, c.buffer
	c.context, c.buffer = other, nil
	work()
	c.context, c.buffer = outer, buffer
}

// enter counts a level of nesting. Templates can add to what the parser has allowed.
func (c *checker) enter(pos source.Pos) {
	c.depth++
	c.Meter.Expand(1)
	c.Meter.CheckNesting(c.depth/3, pos.ForIR())
}

func (c *checker) leave() { c.depth-- }

func (c *checker) newExpr(op tree.Op, t *types.Type, pos source.Pos) *tree.Expr {
	const perAllocation = 64
	if len(c.exprs) == 0 {
		c.exprs = make([]tree.Expr, perAllocation)
	}
	x := &c.exprs[0]
	c.exprs = c.exprs[1:]
	x.Op, x.Type, x.Pos = op, t, pos
	return x
}

// derive makes an expression with one operand, at the place of that.
func (c *checker) derive(op tree.Op, t *types.Type, operand *tree.Expr) *tree.Expr {
	x := c.newExpr(op, t, operand.Pos)
	x.X = operand
	return x
}

func (c *checker) newID() int {
	c.program.NumVariables++
	return c.program.NumVariables - 1
}
