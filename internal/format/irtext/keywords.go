package irtext

import (
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/ir"
)

// keyword holds every role that a word can play.
type keyword struct {
	typ      *ir.Type
	flag     ir.Flags
	op       ir.Op
	attr     attrForm
	role     role
	ordering ir.Ordering
	// These are one more than the value; 0 is none.
	intPred, floatPred, rmw uint8
}

// attrForm says what follows the name of an attribute.
type attrForm uint8

const (
	notAttr attrForm = iota
	plainAttr
	argumentAttr
	typeAttr
)

// role is the place of a word in the head of a function or global.
type role uint8

const (
	noRole role = iota
	linkage
	preemption
	visibility
	dllStorage
	unnamedAddr
	callingConv
	// attrArgument words stand inside the parentheses of an attribute.
	attrArgument
	// unsupported instructions have no meaning on a GPU.
	unsupported
)

var attrWords = [...]string{
	plainAttr: `allocalign allocptr alwaysinline argmemonly builtin cold convergent coro_elide_safe
		coro_only_destroy_when_complete dead_on_unwind disable_sanitizer_instrumentation flatten fn_ret_thunk_extern hot
		hybrid_patchable immarg inaccessiblemem_or_argmemonly inaccessiblememonly inlinehint inreg jumptable minsize
		mustprogress naked nest noalias nobuiltin nocallback nocapture nocf_check nocreateundeforpoison
		nodivergencesource noduplicate noext nofree noimplicitfloat noinline noipa nomerge nonlazybind nonnull nooutline noprofile
		norecurse noredzone noreturn nosanitize_bounds nosanitize_coverage nosync noundef nounwind
		null_pointer_is_valid optdebug optforfuzzing optnone optsize presplitcoroutine readnone readonly returned
		returns_twice safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory sanitize_memtag
		sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
		shadowcallstack signext skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp
		swiftasync swifterror swiftself willreturn writable writeonly zeroext`,
	argumentAttr: `align alignstack allockind allocsize captures dead_on_return denormal_fpenv dereferenceable dereferenceable_or_null
		initializes memory nofpclass range uwtable vscale_range`,
	typeAttr: `byref byval elementtype inalloca preallocated sret`,
}

var roleWords = [...]string{
	linkage:     `private internal available_externally linkonce weak common appending extern_weak linkonce_odr weak_odr external`,
	preemption:  `dso_local dso_preemptable`,
	visibility:  `default hidden protected`,
	dllStorage:  `dllimport dllexport`,
	unnamedAddr: `unnamed_addr local_unnamed_addr`,
	callingConv: `cc ccc fastcc coldcc tailcc ghccc anyregcc swiftcc swifttailcc preserve_mostcc preserve_allcc preserve_nonecc
		cxx_fast_tlscc spir_func spir_kernel intel_ocl_bicc ptx_kernel ptx_device amdgpu_kernel amdgpu_vs amdgpu_gs amdgpu_ps
		amdgpu_cs amdgpu_hs amdgpu_ls amdgpu_es amdgpu_gfx amdgpu_cs_chain amdgpu_cs_chain_preserve x86_stdcallcc
		x86_fastcallcc x86_thiscallcc x86_vectorcallcc x86_regcallcc x86_64_sysvcc win64cc arm_apcscc arm_aapcscc arm_aapcs_vfpcc`,
	attrArgument: `none read write readwrite argmem inaccessiblemem errnomem target_mem target_mem0 target_mem1 address address_is_null
		ieee preservesign positivezero dynamic provenance read_provenance ret sync async all nan snan qnan inf ninf pinf norm nnorm pnorm sub nsub psub zero nzero pzero`,
	unsupported: `invoke resume landingpad catchswitch catchpad catchret cleanuppad cleanupret callbr indirectbr`,
}

var keywords = sync.OnceValue(func() *table[keyword] {
	t := new(table[keyword])
	t.reserve(512)
	at := func(word string) *keyword { return addKeyword(t, word) }
	for _, typ := range []*ir.Type{
		ir.Void, ir.Label, ir.MetadataType, ir.Token, ir.I1, ir.I8, ir.I16, ir.I32, ir.I64,
		ir.Half, ir.BFloat, ir.Float, ir.Double, ir.FP80, ir.FP128, ir.PPCFP128, ir.Ptr,
	} {
		at(typ.String()).typ = typ
	}
	for op := ir.OpRet; op < ir.NumOps; op++ {
		at(op.String()).op = op
	}
	for bit, name := range ir.FlagNames {
		at(name).flag = 1 << bit
	}
	at("fast").flag = ir.Fast
	for pred := ir.FalsePred; pred <= ir.TruePred; pred++ {
		at(pred.String()).floatPred = uint8(pred) + 1
	}
	for pred := ir.EQ; pred <= ir.SLE; pred++ {
		at(pred.String()).intPred = uint8(pred) + 1
	}
	for ordering := ir.Unordered; ordering <= ir.SeqCst; ordering++ {
		at(ir.OrderingNames[ordering]).ordering = ordering
	}
	for operation, name := range ir.RMWNames {
		at(name).rmw = uint8(operation) + 1
	}
	for form, words := range attrWords {
		for _, word := range strings.Fields(words) {
			at(word).attr = attrForm(form)
		}
	}
	for place, words := range roleWords {
		for _, word := range strings.Fields(words) {
			at(word).role = role(place)
		}
	}
	return t
})

// Inlined, its loop would make V8 optimize all of keywords, which runs once.
//
//go:noinline
func addKeyword(t *table[keyword], word string) *keyword { return t.at(nameKey(word)) }

// knownWords lists the keywords that pass a test, to suggest one.
func knownWords(wanted func(*keyword) bool) []string {
	var words []string
	for _, e := range keywords().entries {
		if wanted(&e.value) {
			words = append(words, e.name)
		}
	}
	return words
}

// allowedFlags says which flags may follow each opcode.
func allowedFlags(op ir.Op) ir.Flags {
	switch op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpTrunc:
		return ir.NUW | ir.NSW
	case ir.OpUDiv, ir.OpSDiv, ir.OpLShr, ir.OpAShr:
		return ir.Exact
	case ir.OpOr:
		return ir.Disjoint
	case ir.OpUIToFP:
		return ir.NonNeg | ir.Fast
	case ir.OpZExt:
		return ir.NonNeg
	case ir.OpICmp:
		return ir.SameSign
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpFRem, ir.OpFNeg, ir.OpFCmp, ir.OpFPTrunc, ir.OpFPExt,
		ir.OpSIToFP, ir.OpSelect, ir.OpPhi, ir.OpCall:
		return ir.Fast
	case ir.OpGEP:
		return ir.InBounds | ir.NUSW | ir.NUW
	case ir.OpAlloca:
		return ir.InAlloca | ir.SwiftError
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW:
		return ir.Volatile
	case ir.OpCmpXchg:
		return ir.Weak | ir.Volatile
	}
	return 0
}

const tailFlags = ir.Tail | ir.MustTail | ir.NoTail

// nodeFields returns the labels that a specialized node has had in any LLVM
// since 3.7, each between spaces. known is false for an unknown node.
func nodeFields(node string) (labels string, known bool) {
	const typed = " tag name scope file line baseType size align offset flags annotations num_extra_inhabitants "
	switch node {
	case "DILocation":
		labels = " line column scope inlinedAt isImplicitCode atomGroup atomRank "
	case "DILocalVariable":
		labels = " tag name arg scope file line type flags align annotations "
	case "DISubprogram":
		labels = " name linkageName scope file line type isLocal isDefinition scopeLine containingType virtuality virtualIndex" +
			" thisAdjustment flags spFlags isOptimized unit function templateParams declaration variables retainedNodes" +
			" thrownTypes annotations targetFuncName keyInstructions "
	case "DIDerivedType":
		labels = typed + "extraData dwarfAddressSpace ptrAuthKey ptrAuthIsAddressDiscriminated ptrAuthExtraDiscriminator" +
			" ptrAuthIsaPointer ptrAuthAuthenticatesNullValues "
	case "DICompositeType":
		labels = typed + "elements runtimeLang enumKind vtableHolder templateParams identifier discriminator dataLocation" +
			" associated allocated rank specification bitStride "
	case "DIBasicType", "DIFixedPointType":
		labels = typed + "encoding dataSize kind factor numerator denominator "
	case "DIStringType":
		labels = typed + "encoding stringLength stringLengthExpression stringLocationExpression "
	case "DISubrange", "DIGenericSubrange", "DISubrangeType":
		labels = typed + "count lowerBound upperBound stride bias "
	case "DISubroutineType":
		labels = " flags cc types "
	case "DIEnumerator":
		labels = " name value isUnsigned "
	case "DIFile":
		labels = " filename directory checksumkind checksum source "
	case "DICompileUnit":
		labels = " language sourceLanguageName sourceLanguageVersion file producer isOptimized flags runtimeVersion" +
			" splitDebugFilename emissionKind enums retainedTypes subprograms globals imports macros dwoId splitDebugInlining" +
			" debugInfoForProfiling gnuPubnames nameTableKind rangesBaseAddress sysroot sdk "
	case "DILexicalBlock", "DILexicalBlockFile":
		labels = " scope file line column discriminator "
	case "DINamespace", "DICommonBlock":
		labels = " scope name file line exportSymbols declaration "
	case "DIModule":
		labels = " scope name configMacros includePath isysroot sysroot apinotes file line isDecl "
	case "DITemplateTypeParameter", "DITemplateValueParameter":
		labels = " tag name type defaulted value "
	case "DIGlobalVariable":
		labels = " name linkageName scope file line type isLocal isDefinition variable expr declaration templateParams align annotations "
	case "DIGlobalVariableExpression":
		labels = " var expr "
	case "DILabel":
		labels = " scope name file line column isArtificial coroSuspendIdx "
	case "DIImportedEntity":
		labels = " tag name scope entity file line elements "
	case "DIMacro", "DIMacroFile":
		labels = " type line name value file nodes "
	case "DIObjCProperty":
		labels = " name file line setter getter attributes type "
	case "GenericDINode":
		labels = " tag header operands "
	case "DIExpression", "DIArgList", "DIAssignID":
	default:
		return "", false
	}
	return labels, true
}
