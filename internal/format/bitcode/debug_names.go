package bitcode

import (
	"strconv"
	"strings"
)

// The names that shader compilers use, indexed by value. LLVM reads any other as a number.
var (
	tagNames = [...]string{
		0x01: "array_type", 0x02: "class_type", 0x04: "enumeration_type", 0x08: "imported_declaration", 0x0d: "member",
		0x0f: "pointer_type", 0x10: "reference_type", 0x13: "structure_type", 0x16: "typedef", 0x17: "union_type",
		0x1c: "inheritance", 0x1f: "ptr_to_member_type", 0x24: "base_type", 0x26: "const_type", 0x2a: "friend",
		0x30: "template_value_parameter", 0x34: "variable", 0x35: "volatile_type", 0x37: "restrict_type", 0x3a: "imported_module",
		0x3b: "unspecified_type", 0x42: "rvalue_reference_type", 0x43: "template_alias", 0x47: "atomic_type",
	}
	encodingNames = [...]string{
		1: "address", "boolean", "complex_float", "float", "signed", "signed_char", "unsigned", "unsigned_char", 0x10: "UTF",
	}
	languageNames = [...]string{
		0x01: "C89", 0x02: "C", 0x04: "C_plus_plus", 0x0c: "C99", 0x15: "OpenCL", 0x19: "C_plus_plus_03", 0x1a: "C_plus_plus_11",
		0x1c: "Rust", 0x1d: "C11", 0x1f: "Julia", 0x21: "C_plus_plus_14", 0x2a: "C_plus_plus_17", 0x2b: "C_plus_plus_20", 0x2c: "C17",
		0x30: "HIP", 0x34: "GLSL", 0x36: "HLSL", 0x37: "OpenCL_CPP", 0x38: "CPP_for_OpenCL", 0x39: "SYCL",
	}
	conventionNames = [...]string{1: "normal", "program", "nocall", "pass_by_reference", "pass_by_value", 0xc6: "LLVM_SpirFunction"}
	emissionNames   = [...]string{"NoDebug", "FullDebug", "LineTablesOnly", "DebugDirectivesOnly"}
	nameTableNames  = [...]string{"Default", "GNU", "None", "Apple"}
	checksumNames   = [...]string{1: "MD5", "SHA1", "SHA256"}
	macroTypeNames  = [...]string{1: "define", "undef", "start_file", "end_file"}

	flagNames = []maskName{
		{3, "Public"}, {1, "Private"}, {2, "Protected"}, {1 << 2, "FwdDecl"}, {1 << 5, "Virtual"}, {1 << 6, "Artificial"},
		{1 << 7, "Explicit"}, {1 << 8, "Prototyped"}, {1 << 10, "ObjectPointer"}, {1 << 11, "Vector"}, {1 << 12, "StaticMember"},
		{1 << 13, "LValueReference"}, {1 << 14, "RValueReference"}, {1 << 15, "ExportSymbols"}, {1 << 19, "BitField"},
		{1 << 20, "NoReturn"}, {1 << 22, "TypePassByValue"}, {1 << 23, "TypePassByReference"}, {1 << 24, "EnumClass"},
		{1 << 25, "Thunk"}, {1 << 26, "NonTrivial"}, {1 << 29, "AllCallsDescribed"},
	}
	subprogramFlagNames = []maskName{
		{1, "Virtual"}, {2, "PureVirtual"}, {4, "LocalToUnit"}, {8, "Definition"}, {16, "Optimized"}, {256, "MainSubprogram"}, {512, "Deleted"},
	}
)

func spellEnum(kind fieldKind, n uint64) string {
	switch kind {
	case tag:
		return spellName("DW_TAG_", tagNames[:], n)
	case encoding:
		return spellName("DW_ATE_", encodingNames[:], n)
	case language:
		return spellName("DW_LANG_", languageNames[:], n)
	case convention:
		return spellName("DW_CC_", conventionNames[:], n)
	case emission:
		return spellName("", emissionNames[:], n)
	case nameTable:
		return spellName("", nameTableNames[:], n)
	case checksum:
		return spellName("CSK_", checksumNames[:], n)
	case macroType:
		return spellName("DW_MACINFO_", macroTypeNames[:], n)
	case flags:
		return spellFlags("DIFlag", flagNames, n)
	}
	return spellFlags("DISPFlag", subprogramFlagNames, n)
}

func spellName(prefix string, names []string, n uint64) string {
	if name := at(names, n); name != "" {
		return prefix + name
	}
	return strconv.FormatUint(n, 10)
}

func spellFlags(prefix string, names []maskName, n uint64) string {
	spelled, rest := spellMask(n, names)
	for i := range spelled {
		spelled[i] = prefix + spelled[i]
	}
	if rest != 0 || n == 0 {
		spelled = append(spelled, strconv.FormatUint(rest, 10))
	}
	return strings.Join(spelled, " | ")
}

// expressionOp is an operation of a DIExpression, and how many numbers follow it.
type expressionOp struct {
	name string
	args int
}

const (
	opBitPiece = 0x9d // the fragment of LLVM 3.7
	opFragment = 0x1000
	opConvert  = 0x1001
)

var (
	dwarfOps = [...]expressionOp{
		0x06: {"deref", 0}, 0x10: {"constu", 1}, 0x11: {"consts", 1}, 0x12: {"dup", 0}, 0x14: {"over", 0}, 0x16: {"swap", 0},
		0x18: {"xderef", 0}, 0x1a: {"and", 0}, 0x1b: {"div", 0}, 0x1c: {"minus", 0}, 0x1d: {"mod", 0}, 0x1e: {"mul", 0},
		0x1f: {"neg", 0}, 0x20: {"not", 0}, 0x21: {"or", 0}, 0x22: {"plus", 0}, 0x23: {"plus_uconst", 1}, 0x24: {"shl", 0},
		0x25: {"shr", 0}, 0x26: {"shra", 0}, 0x27: {"xor", 0}, 0x29: {"eq", 0}, 0x2a: {"ge", 0}, 0x2b: {"gt", 0}, 0x2c: {"le", 0},
		0x2d: {"lt", 0}, 0x2e: {"ne", 0}, 0x94: {"deref_size", 1}, 0x9f: {"stack_value", 0},
	}
	// llvmOps starts at opFragment.
	llvmOps = [...]expressionOp{
		{"LLVM_fragment", 2}, {"LLVM_convert", 2}, {"LLVM_tag_offset", 1}, {"LLVM_entry_value", 1}, {"LLVM_implicit_pointer", 0},
		{"LLVM_arg", 1}, {"LLVM_extract_bits_sext", 2}, {"LLVM_extract_bits_zext", 2},
	}
)

func findExpressionOp(code uint64) expressionOp {
	if code >= opFragment {
		return at(llvmOps[:], code-opFragment)
	}
	return at(dwarfOps[:], code)
}
