// Package tree is a shader after checking: each name is resolved, each expression has its type, and each conversion is spelled out.
package tree

import (
	"github.com/gpulower/gpulower/internal/hlsl/builtin"
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
	"github.com/gpulower/gpulower/internal/hlsl/types"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Program is what the entry points of one compilation need.
type Program struct {
	// Entries has one function, unless Stage is Library.
	Entries []*Function
	Stage   shader.Stage
	// Subobjects are those of a library. The text of a root signature stands in place of its part.
	Subobjects []Subobject
	// Uniforms are the globals that the application supplies, in their order. Those of a cbuffer are among them.
	Uniforms []*Variable
	// Initialized has the static globals whose initializers must run even if nothing names them, since they call a function.
	Initialized []*Variable
	// HasPrecise says that something is declared precise.
	HasPrecise bool
	// NumVariables is one more than the highest ID.
	NumVariables int
}

// Subobject is one with its place in the source.
type Subobject struct {
	shader.Subobject
	Pos source.Pos
}

// Role is what a modifier such as triangle or vertices makes of a parameter of an entry point.
type Role uint8

// The roles.
const (
	Plain Role = iota
	InputVertices
	OutputVertices
	OutputIndices
	OutputPrimitives
	TaskPayload
)

// Storage is where a variable lives.
type Storage uint8

// A parameter is Local. A Static is one for each thread, whether it is declared in a function or not.
const (
	Local Storage = iota
	Static
	Groupshared
	Uniform
)

// Variable is a global, a local or a parameter.
type Variable struct {
	// ID follows the order of declaration.
	ID      int
	Name    string
	Pos     source.Pos
	Type    *types.Type
	Storage Storage
	// Init is nil for a variable that starts as zeros, and is the default argument of a parameter.
	Init *Expr
	// Function is the one that declares a local, parameter or static variable, or nil.
	Function *Function
	// IsAssigned says that something other than Init may change it.
	IsConst, IsPrecise, IsAssigned bool
	// In and Out tell how a parameter is passed. One that IsReference is groupshared.
	In, Out, IsReference bool
	// Role is also TaskPayload for a groupshared variable that DispatchMesh gets. Primitive is that of InputVertices.
	Role      Role
	Primitive shader.Topology
	types.Linkage
	// Placement is nil for all but a Uniform.
	*Placement
}

// Placement is what the source says of where a uniform or a cbuffer is bound.
type Placement struct {
	// Registers has at most one for each class.
	Registers []Register
	// Buffer is nil outside a cbuffer. Offset is from packoffset or register(c), or nil.
	Buffer *Buffer
	Offset *int

	// The rest is from [[vk::...]].
	Binding        *report.Slot
	CounterBinding *int
	ConstantID     *int
	IsPushConstant bool
	IsRecord       bool
	Format         string
}

// IsPacked reports whether a block of constants has the layout of a structured buffer.
func (p *Placement) IsPacked() bool { return p.IsPushConstant || p.IsRecord }

// Register is a register of Direct3D. Without a Class, it gives only the Space.
type Register struct {
	Pos          source.Pos
	Class        byte
	Index, Space int
}

// Buffer is a cbuffer or tbuffer. Its ID is counted with those of variables.
type Buffer struct {
	ID        int
	Name      string
	Pos       source.Pos
	IsTexture bool
	Placement
}

// Function is a function, a method, or an instance of a template.
type Function struct {
	Name   string
	Pos    source.Pos
	Params []*Variable
	// This is nil but for a method of an object.
	This   *Variable
	Result *types.Type
	// Linkage is that of the result.
	types.Linkage
	IsPrecise bool
	// Body is nil for a function that is only declared.
	Body *Stmt
	Attributes
}

// Attributes are those of an entry point.
type Attributes struct {
	// Entry has no Function, and a Stage only once it is chosen. StatedStage is what [shader] or another attribute shows, or "".
	Entry       shader.Entry
	StatedStage string
	// IsExported says that [shader] is among them, and HasVertexCount that [maxvertexcount] or [outputcontrolpoints] is.
	IsExported, HasVertexCount bool
	// PatchConstants is the function that PatchConstantsName names, once the entry is chosen.
	PatchConstantsName string
	PatchConstants     *Function
	// RootSignature is nil without the attribute.
	RootSignature    *string
	RootSignaturePos source.Pos
	ClipPlanes       []*Expr
}

// Op says what an expression is.
type Op uint8

// The comment after an Op names the fields that it uses.
const (
	Bad         Op = iota
	Constant       // Bits, of a scalar or enum; Variable if it is the name of one
	Text           // a string, which has no value
	Name           // Variable
	Field          // X, Index
	Element        // X[Y], of an array, vector or matrix
	Swizzle        // X, Lanes; those of a matrix count along its rows
	Subscript      // X[Y], of a resource; the level or sample is in Args
	Contents       // X, a ConstantBuffer
	Descriptor     // X, the index in a heap
	Convert        // X, from one number to another, or scalar by scalar as a cast does
	Compose        // Args, whose scalars are taken in order
	Fill           // X, a scalar for each of an aggregate's
	Unary          // Operator X
	Binary         // X Operator Y, where && and || evaluate both
	Logical        // X Operator Y, where && and || may skip Y
	Assign         // X = Y
	Update         // X Operator= Y, computed in the type of Y; IsPostfix gives the old value
	Conditional    // Args[0] ? X : Y, of which one is evaluated
	Select         // Args[0] ? X : Y for each lane, of which both are evaluated
	Sequence       // X, Y
	Call           // Function(Args), on the object X
	BuiltIn        // BuiltIn(Args), on the object X
)

// Expr is an expression.
type Expr struct {
	Op        Op
	Operator  token.Kind
	IsPostfix bool
	Pos       source.Pos
	Type      *types.Type
	X, Y      *Expr
	// Args that are passed out keep their own type. All others have been converted.
	Args []*Expr
	// Bits holds an integer extended by its sign, or a float as a float64.
	Bits     uint64
	Index    int
	Lanes    []int
	Variable *Variable
	Function *Function
	BuiltIn  *builtin.Match
}

// Kind says what a statement is.
type Kind uint8

// The comment after a Kind names the fields that it uses.
const (
	Block    Kind = iota // List
	Declare              // Variable
	Evaluate             // X
	If                   // X, Body, Else, Hint
	Loop                 // X, Step, Body, TestsLast, Hint, MostRounds
	Switch               // X, List of Clause, Hint
	Clause               // Labels, IsDefault, List
	Break
	Continue
	Return // X
	Discard
)

// Hint is the attribute of a branch or loop.
type Hint uint8

// The hints.
const (
	NoHint Hint = iota
	Branch
	Flatten
	Unroll
	KeepLoop
)

// Stmt is a statement. Its X, Step and Else may be nil.
type Stmt struct {
	Kind                 Kind
	Hint                 Hint
	TestsLast, IsDefault bool
	Pos                  source.Pos
	X, Step              *Expr
	Variable             *Variable
	Body, Else           *Stmt
	List                 []*Stmt
	Labels               []uint64
	// MostRounds is the n of [unroll(n)], or 0.
	MostRounds int
}

// IsWithinX reports whether an expression stands for the place of its X, or for a part of that. As in C++, an assignment does.
func (x *Expr) IsWithinX() bool {
	return x.Op == Field || x.Op == Element || x.Op == Swizzle || x.Op == Assign || x.Op == Update && !x.IsPostfix
}

// Root returns the variable of which an expression is a part, or nil.
func (x *Expr) Root() *Variable {
	for x.IsWithinX() {
		x = x.X
	}
	if x.Op != Name {
		return nil
	}
	return x.Variable
}

// IsOut reports whether a call may change argument i.
func (x *Expr) IsOut(i int) bool {
	if x.Op == BuiltIn {
		return x.BuiltIn.Params[i].IsOut
	}
	return x.Op == Call && x.Function.Params[i].Out
}
