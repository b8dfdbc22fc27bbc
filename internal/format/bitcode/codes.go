package bitcode

import "github.com/gpulower/gpulower/internal/ir"

// The abbreviation numbers that every block has.
const (
	endBlock = iota
	enterBlock
	defineAbbrev
	unabbreviated
	firstAbbrev
)

// The blocks.
const (
	blockInfo           = 0
	blockModule         = 8
	blockAttrLists      = 9
	blockAttrGroups     = 10
	blockConstants      = 11
	blockFunction       = 12
	blockIdentification = 13
	blockNames          = 14
	blockMetadata       = 15
	blockAttachments    = 16
	blockTypes          = 17
	blockBundleTags     = 21
	blockMetadataKinds  = 22
	blockStringTable    = 23
	blockSyncScopes     = 26
	numBlocks           = 27
)

// The records of the small blocks.
const (
	infoSetBlock  = 1
	producerName  = 1
	producerEpoch = 2
	attrList      = 2
	attrGroup     = 3
	nameOfValue   = 1
	nameOfBlock   = 2
	nameOfBody    = 3
)

// The records of the module block.
const (
	moduleVersion    = 1
	moduleTriple     = 2
	moduleDataLayout = 3
	moduleAsm        = 4
	moduleSection    = 5
	moduleVariable   = 7
	moduleFunction   = 8
	moduleAliasOld   = 9
	moduleGC         = 11
	moduleComdat     = 12
	moduleAlias      = 14
	moduleSource     = 16
	moduleIFunc      = 18
)

// The records of the type block, other than those in simpleTypes.
const (
	typeCount         = 1
	typeOpaque        = 6
	typeInt           = 7
	typePointer       = 8
	typeArray         = 11
	typeVector        = 12
	typeStruct        = 18
	typeName          = 19
	typeNamedStruct   = 20
	typeFunction      = 21
	typeToken         = 22
	typeOpaquePointer = 25
	typeTarget        = 26
)

// simpleTypes is indexed by record code.
var simpleTypes = [...]*ir.Type{
	2: ir.Void, 3: ir.Float, 4: ir.Double, 5: ir.Label, 10: ir.Half, 13: ir.FP80, 14: ir.FP128, 15: ir.PPCFP128,
	16: ir.MetadataType, typeToken: ir.Token, 23: ir.BFloat,
}

// The records of a constants block.
const (
	constSetType        = 1
	constNull           = 2
	constUndef          = 3
	constInt            = 4
	constWideInt        = 5
	constFloat          = 6
	constAggregate      = 7
	constString         = 8
	constCString        = 9
	constBinary         = 10
	constCast           = 11
	constGEPOld         = 12
	constSelect         = 13
	constExtractElement = 14
	constInsertElement  = 15
	constShuffle        = 16
	constCompare        = 17
	constShuffleResized = 19
	constInBoundsGEP    = 20
	constBlockAddress   = 21
	constData           = 22
	constGEPRangeIndex  = 24
	constUnary          = 25
	constPoison         = 26
	constInlineAsm      = 30
	constGEP            = 32
)

// The records of a function block.
const (
	instDeclareBlocks  = 1
	instBinary         = 2
	instCast           = 3
	instExtractElement = 6
	instInsertElement  = 7
	instShuffle        = 8
	instRet            = 10
	instBr             = 11
	instSwitch         = 12
	instUnreachable    = 15
	instPhi            = 16
	instAlloca         = 19
	instLoad           = 20
	instVAArg          = 23
	instExtractValue   = 26
	instInsertValue    = 27
	instCompare        = 28
	instSelect         = 29
	instSameLocation   = 33
	instCall           = 34
	instLocation       = 35
	instFence          = 36
	instRMWOld         = 38
	instAtomicLoad     = 41
	instGEP            = 43
	instStore          = 44
	instAtomicStore    = 45
	instCmpXchg        = 46
	instBundle         = 55
	instUnary          = 56
	instFreeze         = 58
	instRMW            = 59
	instBlockUsers     = 60
	debugValue         = 61
	debugDeclare       = 62
	debugAssign        = 63
	debugSimpleValue   = 64
	debugLabel         = 65
	debugDeclareValue  = 66
)

// refusedInstructions names, by record code, what the IR cannot hold.
var refusedInstructions = [...]string{
	13: "invoke", 31: "indirectbr", 39: "resume", 40: "landingpad", 47: "landingpad", 48: "cleanupret",
	49: "catchret", 50: "catchpad", 51: "cleanuppad", 52: "catchswitch", 57: "callbr",
}

// refusedConstants is the same for constants.
var refusedConstants = [...]string{
	18: "inline assembly before LLVM 14", 23: "inline assembly before LLVM 14", 28: "inline assembly before LLVM 14",
	27: "dso_local_equivalent", 29: "no_cfi", 31: "inrange", 33: "ptrauth", 34: "ptrauth",
}

// The records of a metadata block, other than the plain ones of nodeLayouts.
const (
	mdString           = 1
	mdValue            = 2
	mdNode             = 3
	mdName             = 4
	mdDistinctNode     = 5
	mdKind             = 6
	mdLocation         = 7
	mdNamedNode        = 10
	mdAttachment       = 11
	mdGeneric          = 12
	mdSubrange         = 13
	mdEnumerator       = 14
	mdDerivedType      = 17
	mdCompositeType    = 18
	mdCompileUnit      = 20
	mdSubprogram       = 21
	mdNamespace        = 24
	mdTemplateValue    = 26
	mdGlobalVariable   = 27
	mdLocalVariable    = 28
	mdExpression       = 29
	mdStrings          = 35
	mdGlobalAttachment = 36
	mdIndexOffset      = 38
	mdIndex            = 39
	mdArgList          = 46
)

// The bits of a call's marker word, and of an alloca's alignment word.
const (
	callTail         = 1 << 0
	callMustTail     = 1 << 14
	callExplicitType = 1 << 15
	callNoTail       = 1 << 16
	callFastMath     = 1 << 17

	allocaInAlloca     = 1 << 5
	allocaExplicitType = 1 << 6
	allocaSwiftError   = 1 << 7
)

// Operations and keywords, indexed by their codes.
var (
	castOps = [...]ir.Op{
		ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFPToUI, ir.OpFPToSI, ir.OpUIToFP, ir.OpSIToFP, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpPtrToInt, ir.OpIntToPtr, ir.OpBitCast, ir.OpAddrSpaceCast, ir.OpPtrToAddr,
	}
	intOps = [...]ir.Op{
		ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem,
		ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpAnd, ir.OpOr, ir.OpXor,
	}
	floatOps = [...]ir.Op{0: ir.OpFAdd, 1: ir.OpFSub, 2: ir.OpFMul, 4: ir.OpFDiv, 6: ir.OpFRem}

	// Codes 16 to 19 replace 1, 10, 4 and 11; the other repeats are obsolete.
	linkages = [...]string{
		"", "weak", "appending", "internal", "linkonce", "", "", "extern_weak", "common", "private", "weak_odr",
		"linkonce_odr", "available_externally", "private", "private", "", "weak", "weak_odr", "linkonce", "linkonce_odr",
	}
	visibilities = [...]string{"", "hidden", "protected"}
	dllStorages  = [...]string{"", "dllimport", "dllexport"}
	unnamedAddrs = [...]string{"", "unnamed_addr", "local_unnamed_addr"}
	threadModels = [...]string{"", "thread_local", "thread_local(localdynamic)", "thread_local(initialexec)", "thread_local(localexec)"}
	comdatKinds  = [...]string{1: "any", "exactmatch", "largest", "nodeduplicate", "samesize"}

	// Any other convention is spelled "cc N".
	conventions = [...]string{
		8: "fastcc", 9: "coldcc", 14: "preserve_mostcc", 15: "preserve_allcc", 16: "swiftcc", 18: "tailcc",
		64: "x86_stdcallcc", 65: "x86_fastcallcc", 70: "x86_thiscallcc", 71: "ptx_kernel", 72: "ptx_device",
		75: "spir_func", 76: "spir_kernel", 77: "intel_ocl_bicc", 80: "x86_vectorcallcc", 87: "amdgpu_vs", 88: "amdgpu_gs",
		89: "amdgpu_ps", 90: "amdgpu_cs", 91: "amdgpu_kernel", 93: "amdgpu_hs", 95: "amdgpu_ls", 96: "amdgpu_es", 100: "amdgpu_gfx",
	}
)

// What each bit of an operation's flags operand means.
var (
	wrapFlags            = []ir.Flags{ir.NUW, ir.NSW}
	exactFlags           = []ir.Flags{ir.Exact}
	disjointFlags        = []ir.Flags{ir.Disjoint}
	nonNegFlags          = []ir.Flags{ir.NonNeg}
	sameSignFlags        = []ir.Flags{ir.SameSign}
	gepFlags             = []ir.Flags{ir.InBounds, ir.NUSW, ir.NUW}
	fastMathFlags        = []ir.Flags{ir.Fast, ir.NoNaNs, ir.NoInfs, ir.NoSignedZeros, ir.AllowReciprocal, ir.Contract, ir.ApproxFunc, ir.Reassoc}
	unsignedToFloatFlags = append([]ir.Flags{ir.NonNeg}, fastMathFlags...)
)

func flagBits(op ir.Op) []ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return wrapFlags
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return exactFlags
	case ir.OpOr:
		return disjointFlags
	case ir.OpUIToFP:
		return unsignedToFloatFlags
	case ir.OpZExt:
		return nonNegFlags
	case ir.OpICmp:
		return sameSignFlags
	case ir.OpGEP:
		return gepFlags
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpSIToFP, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return fastMathFlags
	}
	return nil
}

// at returns entry i of a table, or the zero value past its end.
func at[T any](table []T, i uint64) (entry T) {
	if i < uint64(len(table)) {
		entry = table[i]
	}
	return entry
}

// unrotate decodes a number whose sign is its lowest bit.
func unrotate(n uint64) int64 {
	switch {
	case n&1 == 0:
		return int64(n >> 1)
	case n == 1:
		return -1 << 63
	}
	return -int64(n >> 1)
}

func rotate(n int64) uint64 {
	if n < 0 {
		return uint64(-n)<<1 | 1
	}
	return uint64(n) << 1
}
