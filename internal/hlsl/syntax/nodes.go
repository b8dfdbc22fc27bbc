// Package syntax parses HLSL. It knows which names are types, since the grammar depends on that, but not what they mean.
package syntax

import (
	"github.com/gpulower/gpulower/internal/hlsl/source"
	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// Node is any part of the tree.
type Node interface{ Position() source.Pos }

type node struct{ Pos source.Pos }

func (n *node) Position() source.Pos { return n.Pos }

// File is a source with all its includes.
type File struct {
	Decls []Stmt
	// Skipped marks the names in text that was passed over after an error. They may have been declared there.
	Skipped token.Table[bool]
}

// Expr is an expression. A *TypeSpec is one too, as the argument of a template or of sizeof.
type Expr interface{ Node }

type (
	// Path is a name, perhaps within namespaces and structs: ::a::b<int>::c.
	Path struct {
		node
		IsGlobal bool
		Parts    []Part
	}

	// Part is one name of a Path.
	Part struct {
		Pos  source.Pos
		Name *token.Name
		// Args is nil without angle brackets.
		Args []Expr
	}

	// Literal is a number, a character, true, false or this.
	Literal struct {
		node
		Token token.Token
	}

	// String is one or more string literals in a row.
	String struct {
		node
		Text string
	}

	// Unary is Op X, or X Op.
	Unary struct {
		node
		Op        token.Kind
		IsPostfix bool
		X         Expr
	}

	// Binary is X Op Y, also for an assignment or a comma. Its place is that of Op.
	Binary struct {
		node
		Op   token.Kind
		X, Y Expr
	}

	// Conditional is Condition ? X : Y.
	Conditional struct {
		node
		Condition, X, Y Expr
	}

	// Call is Callee(Args). The Callee of a constructor is a *TypeSpec.
	Call struct {
		node
		Callee Expr
		Args   []Expr
	}

	// Index is X[Index].
	Index struct {
		node
		X, Index Expr
	}

	// Member is X.Name.
	Member struct {
		node
		X    Expr
		Name *Path
	}

	// Cast is (Type)X.
	Cast struct {
		node
		Type *TypeSpec
		X    Expr
	}

	// Sizeof is sizeof X.
	Sizeof struct {
		node
		X Expr
	}

	// InitList is { Items }.
	InitList struct {
		node
		Items []Expr
	}

	// TypeSpec is the type of a declaration, with its modifiers. It has a Name, or else defines a Struct or an Enum.
	TypeSpec struct {
		node
		Modifiers Modifiers
		// Packing has the flag of the #pragma pack_matrix that is in force.
		Packing token.Flags
		Name    *Path
		Struct  *StructDecl
		Enum    *EnumDecl
		// Lengths are those of an array without a name, as in (float[4])x.
		Lengths []Expr
	}
)

// Last returns the name that a path ends with.
func (p *Path) Last() *Part { return &p.Parts[len(p.Parts)-1] }

// IsSimple reports whether a path is one name, with or without arguments.
func (p *Path) IsSimple() bool { return len(p.Parts) == 1 && !p.IsGlobal }

// Attribute is [Name(Args)], or [[Space::Name(Args)]].
type Attribute struct {
	Pos         source.Pos
	Space, Name string
	Args        []Expr
}

// Stmt is a statement or a declaration.
type Stmt interface{ Node }

type (
	// Declarator is what a declaration says of one name.
	Declarator struct {
		Pos source.Pos
		// Name is nil for a parameter or bit field without one.
		Name *token.Name
		// Owner is the struct of a static member that is defined outside it.
		Owner *Path
		// Lengths has nil for [].
		Lengths     []Expr
		Semantic    string
		SemanticPos source.Pos
		Registers   []Register
		PackOffset  *Register
		Width       Expr
		Init        Expr
	}

	// Register is register(t3[Add], space1), or packoffset(c3.y).
	Register struct {
		Pos source.Pos
		// Profile is the stage or model that alone has this register, or "".
		Profile string
		// Class is a letter in lower case, or 0 where only a space is given.
		Class                   byte
		Index, Space, Component int
		Add                     Expr
	}

	// VarDecl declares variables, or only the struct or enum of its type. As a parameter it has one declarator.
	VarDecl struct {
		node
		Attributes  []Attribute
		IsTypedef   bool
		Type        *TypeSpec
		Declarators []*Declarator
	}

	// FuncDecl declares a function. The name of an operator is "operator+" and the like.
	FuncDecl struct {
		node
		Attributes []Attribute
		Result     *TypeSpec
		// Returned has the semantic of the result, and its lengths if it is an array.
		Returned Declarator
		Name     *Path
		Params   []*VarDecl
		IsConst  bool
		// Body is nil in a prototype.
		Body *Block
	}

	// StructDecl is a struct, a class or an interface.
	StructDecl struct {
		node
		// Name has a nil Name for an anonymous struct, and Args for the specialization of a template.
		Name        Part
		IsInterface bool
		HasBody     bool
		Bases       []*TypeSpec
		Members     []Stmt
	}

	// EnumDecl is an enum. Its Name may be nil.
	EnumDecl struct {
		node
		Name       *token.Name
		IsScoped   bool
		Underlying *TypeSpec
		Values     []*Declarator
	}

	// BufferDecl is a cbuffer or tbuffer.
	BufferDecl struct {
		node
		Attributes []Attribute
		IsTexture  bool
		Declarator *Declarator
		Members    []Stmt
	}

	// NamespaceDecl is a namespace. Its Name may be nil.
	NamespaceDecl struct {
		node
		Name  *token.Name
		Decls []Stmt
	}

	// UsingDecl is using Name, or using namespace Name.
	UsingDecl struct {
		node
		IsNamespace bool
		Name        *Path
	}

	// TemplateDecl is template<Params> Decl.
	TemplateDecl struct {
		node
		Params []*TemplateParam
		Decl   Stmt
	}

	// TemplateParam is a type, or a value if it has a Type. Its Name may be nil.
	TemplateParam struct {
		Pos     source.Pos
		Name    *token.Name
		Type    *TypeSpec
		Default Expr
	}

	// StaticAssert is _Static_assert(Condition, Message).
	StaticAssert struct {
		node
		Condition Expr
		Message   string
	}

	// Block is { List }. A statement that is empty, or could not be read, is an empty block.
	Block struct {
		node
		List []Stmt
		End  source.Pos
		// HasGaps says that some of its text could not be read.
		HasGaps bool
	}

	// ExprStmt is X;
	ExprStmt struct {
		node
		X Expr
	}

	// If is a branch. The Condition of any statement is an Expr or a *VarDecl.
	If struct {
		node
		Attributes []Attribute
		Condition  Node
		Then, Else Stmt
	}

	// Loop is a for, while or do. Init, Condition and Step may be nil.
	Loop struct {
		node
		Attributes []Attribute
		Keyword    token.Kind
		Init       Stmt
		Condition  Node
		Step       Expr
		Body       Stmt
	}

	// Switch has Case labels among the statements of its Body.
	Switch struct {
		node
		Attributes []Attribute
		Condition  Node
		Body       *Block
	}

	// Case is a label. Its Value is nil for default.
	Case struct {
		node
		Value Expr
	}

	// Jump is a break, continue, discard or return. Only the last may have a Value.
	Jump struct {
		node
		Keyword token.Kind
		Value   Expr
	}
)
