// Package spirv is the part of the SPIR-V writer that Vulkan and OpenCL share.
//
// Builder holds a module's sections, and knows nothing of IR. Writer turns IR
// types, constants, arithmetic and control flow into them. A Flavour adds what
// differs: memory, calls and entry points.
//
// enums.go has only the names in use. After using a new one, run
//
//	go run ./internal/format/spirv/gen /usr/include/spirv/unified1
package spirv

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gpulower/gpulower/internal/diag"
)

// ID names a result. 0 is none.
type ID = uint32

// Op is an opcode.
type Op uint16

// Version is the header's version word.
type Version uint32

// The versions at which something changes for us.
const (
	V10 Version = 0x10000 + iota<<8
	V11
	V12
	V13
	V14
	V15
	V16
)

const (
	magic = 0x07230203
	// MaxWords is the length of the longest instruction.
	MaxWords = 0xffff
	// maxName keeps debug names far below MaxWords.
	maxName = 1024
)

// Section is a run of instructions.
type Section []uint32

// Add appends an instruction.
func (s *Section) Add(op Op, operands ...uint32) {
	*s = append(append(*s, header(op, len(operands))), operands...)
}

// AddResult appends an instruction that has a type and a result.
func (s *Section) AddResult(op Op, typ, result ID, operands ...uint32) {
	*s = append(append(*s, header(op, 2+len(operands)), typ, result), operands...)
}

func header(op Op, operands int) uint32 {
	if operands >= MaxWords {
		diag.Failf(diag.Pos{}, "an instruction needs %d words, and SPIR-V allows %d", operands+1, MaxWords)
	}
	return uint32(operands+1)<<16 | uint32(op)
}

// AppendString appends text as a literal: up to its first NUL, then NULs to the end of a word.
func AppendString(words []uint32, text string) []uint32 {
	var word uint32
	for at := 0; at < len(text) && text[at] != 0; at++ {
		if word |= uint32(text[at]) << (at & 3 * 8); at&3 == 3 {
			words, word = append(words, word), 0
		}
	}
	return append(words, word)
}

// AppendNumber appends a literal of the given width, low word first.
func AppendNumber(words []uint32, bits uint64, width int) []uint32 {
	if width > 32 {
		return append(words, uint32(bits), uint32(bits>>32))
	}
	return append(words, uint32(bits))
}

// Builder collects a module. Its sections may be filled in any order.
type Builder struct {
	// Version may be raised until Bytes is called.
	Version      Version
	Capabilities []uint32
	Extensions   []string
	// Globals holds types, constants and variables, and Code the function definitions.
	EntryPoints, Modes, Names, Decorations, Globals, Declarations, Code Section

	// strings has the names and texts of the source files.
	imports, strings Section
	bound            ID
	interned         internTable
}

// NewID returns an unused result ID.
func (b *Builder) NewID() ID {
	b.bound++
	return b.bound
}

// Require declares a capability, once.
func (b *Builder) Require(capability uint32) {
	if !slices.Contains(b.Capabilities, capability) {
		b.Capabilities = append(b.Capabilities, capability)
	}
}

// Extend declares an extension, once.
func (b *Builder) Extend(name string) {
	if !slices.Contains(b.Extensions, name) {
		b.Extensions = append(b.Extensions, name)
	}
}

// Intern returns the one ID for an opcode and key. fresh says that the caller must define it.
func (b *Builder) Intern(op Op, typ ID, key ...uint32) (id ID, fresh bool) {
	entry := b.interned.find(uint32(op), typ, key)
	if fresh = entry.id == 0; fresh {
		entry.id = b.NewID()
	}
	return entry.id, fresh
}

// reserve gives the sections room for a function of so many instructions, in one allocation.
func (b *Builder) reserve(instructions int) {
	const small, wordsEach = 128, 4
	room := make(Section, 4*small+wordsEach*instructions)
	b.Names, b.Decorations, b.Globals, b.Code = room[:0:small], room[small:small:2*small], room[2*small:2*small:4*small], room[4*small:4*small]
}

// Import returns the ID of an extended instruction set.
func (b *Builder) Import(set string) ID {
	name := AppendString(make([]uint32, 0, 16), set)
	id, fresh := b.Intern(OpExtInstImport, 0, name...)
	if fresh {
		b.imports.Add(OpExtInstImport, append([]uint32{id}, name...)...)
	}
	return id
}

// DeclareType returns the one type with these operands.
func (b *Builder) DeclareType(op Op, operands ...uint32) ID {
	id, fresh := b.Intern(op, 0, operands...)
	if fresh {
		b.DefineType(op, id, operands...)
	}
	return id
}

// DefineType writes an array or struct under an ID of its own, which may then be decorated.
func (b *Builder) DefineType(op Op, id ID, operands ...uint32) {
	b.Globals = append(append(b.Globals, header(op, 1+len(operands)), id), operands...)
}

// PointerType returns the type of a pointer into a storage class.
func (b *Builder) PointerType(class uint32, pointee ID) ID {
	return b.DeclareType(OpTypePointer, class, pointee)
}

// DeclareConstant returns the one constant with these operands.
func (b *Builder) DeclareConstant(op Op, typ ID, operands ...uint32) ID {
	id, fresh := b.Intern(op, typ, operands...)
	if fresh {
		b.Globals.AddResult(op, typ, id, operands...)
	}
	return id
}

// Global adds a variable or specialization constant to the module.
func (b *Builder) Global(op Op, typ ID, operands ...uint32) ID {
	id := b.NewID()
	b.Globals.AddResult(op, typ, id, operands...)
	return id
}

// Emit adds an instruction with a result to the current function.
func (b *Builder) Emit(op Op, typ ID, operands ...uint32) ID {
	id := b.NewID()
	b.Code.AddResult(op, typ, id, operands...)
	return id
}

// ExtInst adds an instruction of an imported set to the current function.
func (b *Builder) ExtInst(set ID, instruction uint32, typ ID, operands ...ID) ID {
	id := b.NewID()
	b.Code = append(append(b.Code, header(OpExtInst, 4+len(operands)), typ, id, set, instruction), operands...)
	return id
}

// Name gives id a debug name, unless that is empty.
func (b *Builder) Name(id ID, name string) {
	if name == "" {
		return
	}
	if name = name[:min(len(name), maxName)]; !utf8.ValidString(name) {
		name = strings.ToValidUTF8(name, "_")
	}
	start := len(b.Names)
	b.Names = AppendString(append(b.Names, 0, id), name)
	b.Names[start] = header(OpName, len(b.Names)-start-1)
}

// Decorate decorates id.
func (b *Builder) Decorate(id ID, decoration uint32, operands ...uint32) {
	b.Decorations.AddResult(OpDecorate, id, decoration, operands...)
}

// DecorateMember decorates a member of a struct.
func (b *Builder) DecorateMember(id ID, member int, decoration uint32, operands ...uint32) {
	b.Decorations = append(append(b.Decorations, header(OpMemberDecorate, 3+len(operands)), id, uint32(member), decoration), operands...)
}

// EntryPoint declares an entry point and the variables of its interface.
func (b *Builder) EntryPoint(model uint32, function ID, name string, variables []ID) {
	b.EntryPoints.Add(OpEntryPoint, append(AppendString([]uint32{model, function}, name), variables...)...)
}

// Bytes returns the finished module.
func (b *Builder) Bytes(addressing, memoryModel uint32) []byte {
	b.checkLimits()
	head := append(make(Section, 0, 64), magic, uint32(b.Version), 0, b.bound+1, 0)
	for _, capability := range b.Capabilities {
		head.Add(OpCapability, capability)
	}
	for _, name := range b.Extensions {
		head.Add(OpExtension, AppendString(nil, name)...)
	}
	head = append(head, b.imports...)
	head.Add(OpMemoryModel, addressing, memoryModel)
	sections := [...]Section{head, b.EntryPoints, b.Modes, b.strings, b.Names, b.Decorations, b.Globals, b.Declarations, b.Code}
	words := 0
	for _, section := range sections {
		words += len(section)
	}
	out := make([]byte, 0, 4*words)
	for _, section := range sections {
		for _, word := range section {
			out = binary.LittleEndian.AppendUint32(out, word)
		}
	}
	return out
}
