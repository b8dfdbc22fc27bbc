package bitcode

// fieldKind says how an operand of a specialized node is spelled.
type fieldKind uint8

const (
	ref       fieldKind = iota // one more than a metadata number; 0 is null
	directRef                  // a metadata number
	bound                      // a ref, spelled as a number if it is a constant
	size                       // a number, or a bound since LLVM 21
	number
	signed
	oldSigned    // the sign is the lowest bit, which also inverts the rest
	numberPlus1  // 0 is absent
	numberOrOnes // all ones is absent
	boolean
	secondBit // a boolean in bit 1
	tag       // this kind and the later ones have names: see spellEnum
	encoding
	language
	convention
	emission
	nameTable
	checksum
	macroType
	flags
	subprogramFlags

	// always is added to a kind whose field is spelled even when it is 0, false or null.
	always fieldKind = 1 << 7
)

// field is a label and the operand of the record that holds its value.
type field struct {
	label string
	op    uint8
	kind  fieldKind
}

// nodeLayout lists a node's fields in the order of its text. Operands that an older producer lacks are left out.
type nodeLayout struct {
	name   string
	fields []field
}

// nodeLayouts is indexed by record code.
var nodeLayouts = [...]nodeLayout{
	mdLocation: {"DILocation", []field{
		{"line", 1, number | always}, {"column", 2, number}, {"scope", 3, directRef | always}, {"inlinedAt", 4, ref},
		{"isImplicitCode", 5, boolean}, {"atomGroup", 6, number}, {"atomRank", 7, number},
	}},
	// The other operands are added by fillSpecial.
	mdGeneric:  {"GenericDINode", []field{{"tag", 1, tag | always}, {"header", 3, ref}}},
	mdSubrange: {"DISubrange", []field{{"count", 1, bound}, {"lowerBound", 2, bound}, {"upperBound", 3, bound}, {"stride", 4, bound}}},
	// The value is of any width, and is added by fillSpecial.
	mdEnumerator: {"DIEnumerator", []field{{"name", 2, ref | always}, {"isUnsigned", 0, secondBit}}},
	15: {"DIBasicType", []field{
		{"tag", 1, tag}, {"name", 2, ref}, {"size", 3, size}, {"align", 4, number}, {"dataSize", 8, number}, {"encoding", 5, encoding},
		{"num_extra_inhabitants", 7, number}, {"flags", 6, flags},
	}},
	16: {"DIFile", []field{
		{"filename", 1, ref | always}, {"directory", 2, ref | always}, {"checksumkind", 3, checksum}, {"checksum", 4, ref}, {"source", 5, ref},
	}},
	mdDerivedType: {"DIDerivedType", []field{
		{"tag", 1, tag}, {"name", 2, ref}, {"scope", 5, ref}, {"file", 3, ref}, {"line", 4, number}, {"baseType", 6, ref | always},
		{"size", 7, size}, {"align", 8, number}, {"offset", 9, size}, {"flags", 10, flags}, {"extraData", 11, ref},
		{"dwarfAddressSpace", 12, numberPlus1}, {"annotations", 13, ref},
	}},
	mdCompositeType: {"DICompositeType", []field{
		{"tag", 1, tag}, {"name", 2, ref}, {"scope", 5, ref}, {"file", 3, ref}, {"line", 4, number}, {"baseType", 6, ref},
		{"size", 7, size}, {"align", 8, number}, {"offset", 9, size}, {"num_extra_inhabitants", 22, number}, {"flags", 10, flags},
		{"elements", 11, ref}, {"runtimeLang", 12, language}, {"vtableHolder", 13, ref}, {"templateParams", 14, ref},
		{"identifier", 15, ref}, {"discriminator", 16, ref}, {"dataLocation", 17, ref}, {"associated", 18, ref}, {"allocated", 19, ref},
		{"rank", 20, bound}, {"annotations", 21, ref}, {"specification", 23, ref}, {"enumKind", 24, numberOrOnes}, {"bitStride", 25, ref},
	}},
	19: {"DISubroutineType", []field{{"flags", 1, flags}, {"cc", 3, convention}, {"types", 2, ref | always}}},
	mdCompileUnit: {"DICompileUnit", []field{
		{"language", 1, language | always}, {"sourceLanguageVersion", 22, number}, {"file", 2, ref | always}, {"producer", 3, ref},
		{"isOptimized", 4, boolean | always}, {"flags", 5, ref}, {"runtimeVersion", 6, number | always}, {"splitDebugFilename", 7, ref},
		{"emissionKind", 8, emission | always}, {"enums", 9, ref}, {"retainedTypes", 10, ref}, {"globals", 12, ref}, {"imports", 13, ref},
		{"macros", 15, ref}, {"dwoId", 14, number}, {"splitDebugInlining", 16, boolean | always}, {"debugInfoForProfiling", 17, boolean},
		{"nameTableKind", 18, nameTable}, {"rangesBaseAddress", 19, boolean}, {"sysroot", 20, ref}, {"sdk", 21, ref},
	}},
	mdSubprogram: {"DISubprogram", []field{
		{"name", 2, ref}, {"linkageName", 3, ref}, {"scope", 1, ref | always}, {"file", 4, ref}, {"line", 5, number}, {"type", 6, ref},
		{"scopeLine", 7, number}, {"containingType", 8, ref}, {"virtualIndex", 10, number}, {"thisAdjustment", 16, signed},
		{"flags", 11, flags}, {"spFlags", 9, subprogramFlags | always}, {"unit", 12, ref}, {"templateParams", 13, ref},
		{"declaration", 14, ref}, {"retainedNodes", 15, ref}, {"thrownTypes", 17, ref}, {"annotations", 18, ref},
		{"targetFuncName", 19, ref}, {"keyInstructions", 20, boolean},
	}},
	22:          {"DILexicalBlock", []field{{"scope", 1, ref | always}, {"file", 2, ref}, {"line", 3, number}, {"column", 4, number}}},
	23:          {"DILexicalBlockFile", []field{{"scope", 1, ref | always}, {"file", 2, ref}, {"discriminator", 3, number | always}}},
	mdNamespace: {"DINamespace", []field{{"name", 2, ref}, {"scope", 1, ref | always}, {"exportSymbols", 0, secondBit}}},
	25:          {"DITemplateTypeParameter", []field{{"name", 1, ref}, {"type", 2, ref | always}, {"defaulted", 3, boolean}}},
	mdTemplateValue: {"DITemplateValueParameter", []field{
		{"tag", 1, tag}, {"name", 2, ref}, {"type", 3, ref}, {"defaulted", 4, boolean}, {"value", 5, ref | always},
	}},
	mdGlobalVariable: {"DIGlobalVariable", []field{
		{"name", 2, ref}, {"linkageName", 3, ref}, {"scope", 1, ref | always}, {"file", 4, ref}, {"line", 5, number}, {"type", 6, ref},
		{"isLocal", 7, boolean | always}, {"isDefinition", 8, boolean | always}, {"declaration", 9, ref}, {"templateParams", 10, ref},
		{"align", 11, number}, {"annotations", 12, ref},
	}},
	mdLocalVariable: {"DILocalVariable", []field{
		{"name", 2, ref}, {"arg", 6, number}, {"scope", 1, ref | always}, {"file", 3, ref}, {"line", 4, number}, {"type", 5, ref},
		{"flags", 7, flags}, {"align", 8, number}, {"annotations", 9, ref},
	}},
	mdExpression: {name: "DIExpression"},
	30: {"DIObjCProperty", []field{
		{"name", 1, ref}, {"file", 2, ref}, {"line", 3, number}, {"setter", 4, ref}, {"getter", 5, ref}, {"attributes", 6, number}, {"type", 7, ref},
	}},
	31: {"DIImportedEntity", []field{
		{"tag", 1, tag}, {"name", 5, ref}, {"scope", 2, ref | always}, {"entity", 3, ref}, {"file", 6, ref}, {"line", 4, number}, {"elements", 7, ref},
	}},
	32: {"DIModule", []field{
		{"scope", 2, ref | always}, {"name", 3, ref | always}, {"configMacros", 4, ref}, {"includePath", 5, ref}, {"apinotes", 6, ref},
		{"file", 1, ref}, {"line", 7, number}, {"isDecl", 8, boolean},
	}},
	33: {"DIMacro", []field{{"type", 1, macroType | always}, {"line", 2, number}, {"name", 3, ref | always}, {"value", 4, ref}}},
	34: {"DIMacroFile", []field{{"line", 2, number}, {"file", 3, ref | always}, {"nodes", 4, ref}}},
	37: {"DIGlobalVariableExpression", []field{{"var", 1, ref | always}, {"expr", 2, ref | always}}},
	40: {"DILabel", []field{
		{"scope", 1, ref | always}, {"name", 2, ref | always}, {"file", 3, ref | always}, {"line", 4, number | always}, {"column", 5, number},
		{"isArtificial", 0, secondBit}, {"coroSuspendIdx", 6, numberOrOnes},
	}},
	41: {"DIStringType", []field{
		{"name", 2, ref}, {"stringLength", 3, ref}, {"stringLengthExpression", 4, ref}, {"stringLocationExpression", 5, ref},
		{"size", 6, size}, {"align", 7, number}, {"encoding", 8, encoding},
	}},
	44:        {"DICommonBlock", []field{{"scope", 1, ref | always}, {"declaration", 2, ref | always}, {"name", 3, ref}, {"file", 4, ref}, {"line", 5, number}}},
	45:        {"DIGenericSubrange", []field{{"count", 1, ref}, {"lowerBound", 2, ref}, {"upperBound", 3, ref}, {"stride", 4, ref}}},
	mdArgList: {name: "DIArgList"},
	47:        {name: "DIAssignID"},
	48: {"DISubrangeType", []field{
		{"name", 1, ref}, {"scope", 4, ref}, {"file", 2, ref}, {"line", 3, number}, {"size", 5, size}, {"align", 6, number}, {"flags", 7, flags},
		{"baseType", 8, ref}, {"lowerBound", 9, bound}, {"upperBound", 10, bound}, {"stride", 11, bound}, {"bias", 12, bound},
	}},
}

// oldFields has the layouts in which LLVM 3.7 differs, under today's labels.
var oldFields = [...][]field{
	mdSubrange:   {{"count", 1, signed | always}, {"lowerBound", 2, oldSigned}},
	mdEnumerator: {{"name", 2, ref | always}, {"value", 1, oldSigned | always}},
	mdSubprogram: {
		{"name", 2, ref}, {"linkageName", 3, ref}, {"scope", 1, ref | always}, {"file", 4, ref}, {"line", 5, number}, {"type", 6, ref},
		{"isLocal", 7, boolean | always}, {"isDefinition", 8, boolean | always}, {"scopeLine", 9, number}, {"containingType", 10, ref},
		{"virtuality", 11, number}, {"virtualIndex", 12, number}, {"flags", 13, flags}, {"isOptimized", 14, boolean | always},
		{"templateParams", 16, ref}, {"declaration", 17, ref}, {"retainedNodes", 18, ref},
	},
	mdNamespace:     {{"name", 3, ref}, {"scope", 1, ref | always}},
	mdTemplateValue: {{"tag", 1, tag}, {"name", 2, ref}, {"type", 3, ref}, {"value", 4, ref | always}},
	mdGlobalVariable: {
		{"name", 2, ref}, {"linkageName", 3, ref}, {"scope", 1, ref | always}, {"file", 4, ref}, {"line", 5, number}, {"type", 6, ref},
		{"isLocal", 7, boolean | always}, {"isDefinition", 8, boolean | always}, {"declaration", 10, ref},
	},
	mdLocalVariable: {
		{"name", 3, ref}, {"arg", 7, number}, {"scope", 2, ref | always}, {"file", 4, ref}, {"line", 5, number}, {"type", 6, ref}, {"flags", 8, flags},
	},
}
