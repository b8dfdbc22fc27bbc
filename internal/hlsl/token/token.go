// Package token has HLSL's tokens, and the scanner that finds them in a file.
package token

import (
	"strings"

	"github.com/gpulower/gpulower/internal/hlsl/source"
)

// Kind is the class of a token, or the punctuator or keyword that it is.
type Kind uint8

// The kinds. Words that DXC lets a shader use as names, such as sample, are identifiers.
const (
	EOF Kind = iota
	// Stray is a byte that starts no token, or a quote that is never closed.
	Stray
	Number
	String
	Character

	LParen
	RParen
	LBracket
	RBracket
	LBrace
	RBrace
	Semicolon
	Comma
	Dot
	Ellipsis
	Arrow
	Colon
	Scope
	Question
	Hash
	Paste
	Not
	Tilde
	Increment
	Decrement
	Less
	Greater
	LessEqual
	GreaterEqual
	Equal
	NotEqual
	AndAnd
	OrOr
	Add
	Sub
	Mul
	Div
	Rem
	And
	Or
	Xor
	Shl
	Shr
	AddAssign
	SubAssign
	MulAssign
	DivAssign
	RemAssign
	AndAssign
	OrAssign
	XorAssign
	ShlAssign
	ShrAssign
	Assign

	Identifier
	Break
	Case
	CBuffer
	Class
	Continue
	Default
	Discard
	Do
	Else
	Enum
	False
	For
	If
	Interface
	Namespace
	Operator
	Return
	Sizeof
	Struct
	Switch
	TBuffer
	Template
	This
	True
	Typedef
	Typename
	Using
	While
	numKinds
)

// spellings has one for each kind from LParen on.
var spellings = strings.Fields(`( ) [ ] { } ; , . ... -> : :: ? # ## ! ~ ++ -- < > <= >= == != && ||
	+ - * / % & | ^ << >> += -= *= /= %= &= |= ^= <<= >>= = <name>
	break case cbuffer class continue default discard do else enum false for if interface namespace operator return
	sizeof struct switch tbuffer template this true typedef typename using while`)

// String spells a punctuator or keyword.
func (k Kind) String() string { return spellings[k-LParen] }

// IsWord reports whether k is an identifier or a keyword, which are alike to the preprocessor.
func (k Kind) IsWord() bool { return k >= Identifier }

// IsComparison reports whether k compares two numbers.
func (k Kind) IsComparison() bool { return k >= Less && k <= NotEqual }

// IsBitwise reports whether k is a binary operator that takes only integers.
func (k Kind) IsBitwise() bool { return k >= And && k <= Shr }

// IsShift reports whether k is << or >>.
func (k Kind) IsShift() bool { return k == Shl || k == Shr }

// IsAssignment reports whether k is =, or an operator with =.
func (k Kind) IsAssignment() bool { return k >= AddAssign && k <= Assign }

// WithoutAssignment returns + for +=, and so on.
func (k Kind) WithoutAssignment() Kind { return k - AddAssign + Add }

// Precedence is higher for a binary operator that binds tighter, and 0 for any other token.
func (k Kind) Precedence() int { return int(precedences[k]) }

var precedences = [numKinds]uint8{
	OrOr: 1, AndAnd: 2, Or: 3, Xor: 4, And: 5, Equal: 6, NotEqual: 6, Less: 7, Greater: 7, LessEqual: 7, GreaterEqual: 7,
	Shl: 8, Shr: 8, Add: 9, Sub: 9, Mul: 10, Div: 10, Rem: 10,
}

// Flags say what stands around a token.
type Flags uint8

// The flags.
const (
	StartsLine Flags = 1 << iota
	AfterSpace
	// NeverExpands marks the name of a macro that was met within that macro's own expansion.
	NeverExpands
	// UnderRowMajor and UnderColumnMajor tell which #pragma pack_matrix is in force, if any.
	UnderRowMajor
	UnderColumnMajor
)

// Token is a word, literal or punctuator at its place.
type Token struct {
	Kind  Kind
	Flags Flags
	Pos   source.Pos
	// Name is nil for a punctuator.
	Name *Name
}

// Text spells the token.
func (t Token) Text() string {
	switch {
	case t.Name != nil:
		return t.Name.Text
	case t.Kind == EOF:
		return ""
	}
	return t.Kind.String()
}

// Name is the text of a word or literal. Names are interned, so == compares them.
type Name struct {
	Text string
	// ID is dense, for side tables.
	ID   int32
	kind Kind
}

func (n *Name) String() string { return n.Text }

// Names interns the names of one compilation.
type Names struct {
	byText map[string]*Name
	// spare are yet to be used.
	spare []Name
}

// NewNames knows the keywords.
func NewNames() *Names {
	n := &Names{byText: make(map[string]*Name, 256)}
	for kind := Identifier + 1; kind < numKinds; kind++ {
		n.Get(kind.String()).kind = kind
	}
	return n
}

// Get returns the one Name with that text.
func (n *Names) Get(text string) *Name {
	name := n.byText[text]
	if name == nil {
		if len(n.spare) == 0 {
			n.spare = make([]Name, 64)
		}
		name, n.spare = &n.spare[0], n.spare[1:]
		*name = Name{Text: text, ID: int32(len(n.byText)), kind: Identifier}
		n.byText[text] = name
	}
	return name
}

// Table holds a T for each name, which is zero at first.
type Table[T any] struct{ entries []T }

// Get returns the entry of a name.
func (t *Table[T]) Get(name *Name) (entry T) {
	if int(name.ID) < len(t.entries) {
		return t.entries[name.ID]
	}
	return entry
}

// Set changes the entry of a name.
func (t *Table[T]) Set(name *Name, entry T) {
	if int(name.ID) >= len(t.entries) {
		t.entries = append(t.entries, make([]T, int(name.ID)+1-len(t.entries))...)
	}
	t.entries[name.ID] = entry
}
