package bitcode

import (
	"slices"
	"strconv"
	"strings"
)

// attrNames is indexed by an attribute's code.
var attrNames = [...]string{
	1: "align", "alwaysinline", "byval", "inlinehint", "inreg", "minsize", "naked", "nest", "noalias",
	10: "nobuiltin", "nocapture", "noduplicate", "noimplicitfloat", "noinline", "nonlazybind", "noredzone", "noreturn", "nounwind", "optsize",
	20: "readnone", "readonly", "returned", "returns_twice", "signext", "alignstack", "ssp", "sspreq", "sspstrong", "sret",
	30: "sanitize_address", "sanitize_thread", "sanitize_memory", "uwtable", "zeroext", "builtin", "cold", "optnone", "inalloca", "nonnull",
	40: "jumptable", "dereferenceable", "dereferenceable_or_null", "convergent", "safestack", "argmemonly", "swiftself", "swifterror",
	48: "norecurse", "inaccessiblememonly", "inaccessiblemem_or_argmemonly", "allocsize", "writeonly", "speculatable", "strictfp",
	55: "sanitize_hwaddress", "nocf_check", "optforfuzzing", "shadowcallstack", "speculative_load_hardening",
	60: "immarg", "willreturn", "nofree", "nosync", "sanitize_memtag", "preallocated", "nomerge", "null_pointer_is_valid", "noundef", "byref",
	70: "mustprogress", "nocallback", "hot", "noprofile", "vscale_range", "swiftasync", "nosanitize_coverage", "elementtype",
	78: "disable_sanitizer_instrumentation", "nosanitize_bounds", "allocalign", "allocptr", "allockind", "presplitcoroutine",
	84: "fn_ret_thunk_extern", "skipprofile", "memory", "nofpclass", "optdebug", "writable", "coro_only_destroy_when_complete",
	91: "dead_on_unwind", "range", "sanitize_numerical_stability", "initializes", "hybrid_patchable", "sanitize_realtime",
	97: "sanitize_realtime_blocking", "coro_elide_safe", "noext", "nodivergencesource", "sanitize_type", "captures", "dead_on_return",
	104: "sanitize_alloc_token", "nocreateundeforpoison", "denormal_fpenv", "nooutline", "flatten", "noipa",
}

// lastDXILAttr is the code of argmemonly, the newest attribute of LLVM 3.7.
const lastDXILAttr = 45

// The shapes of an attribute in a group's record.
const (
	attrKeyword     = 0
	attrNumber      = 1
	attrString      = 3
	attrStringValue = 4
	attrTypeless    = 5
	attrTyped       = 6
	attrRange       = 7
	attrRangeList   = 8
)

// functionSlot is the place of a function's own attributes. The result's is 0, and the parameters follow.
const functionSlot = 1<<32 - 1

func dxilAttrCode(key string) int { return slices.Index(attrNames[1:lastDXILAttr+1], key) + 1 }

// DXILHasAttribute reports whether LLVM 3.7 knows an attribute's keyword.
func DXILHasAttribute(key string) bool { return dxilAttrCode(key) != 0 }

// maskName names a set of bits. In a list, wider sets come before their parts.
type maskName struct {
	mask uint64
	name string
}

// spellMask returns the names of the bits of n, and the bits that have none.
func spellMask(n uint64, names []maskName) (spelled []string, rest uint64) {
	for _, named := range names {
		if n&named.mask == named.mask {
			spelled, n = append(spelled, named.name), n&^named.mask
		}
	}
	return spelled, n
}

var (
	floatClasses = []maskName{
		{1023, "all"}, {3, "nan"}, {1, "snan"}, {2, "qnan"}, {516, "inf"}, {4, "ninf"}, {512, "pinf"},
		{96, "zero"}, {32, "nzero"}, {64, "pzero"}, {144, "sub"}, {16, "nsub"}, {128, "psub"}, {264, "norm"}, {8, "nnorm"}, {256, "pnorm"},
	}
	allocKinds     = []maskName{{1, "alloc"}, {2, "realloc"}, {4, "free"}, {8, "uninitialized"}, {16, "zeroed"}, {32, "aligned"}}
	captureParts   = []maskName{{3, "address"}, {1, "address_is_null"}, {12, "provenance"}, {4, "read_provenance"}}
	memoryAccess   = [...]string{"none", "read", "write", "readwrite"}
	memoryPlaces   = []string{"argmem", "inaccessiblemem", "errnomem", "", "target_mem0", "target_mem1"}
	memoryPlacesV0 = []string{"argmem", "inaccessiblemem", ""}
)

// spellAttrNumber gives the text between the parentheses of an attribute that bitcode holds as a number.
func spellAttrNumber(key string, n uint64, producer int) string {
	high, low := strconv.FormatUint(n>>32, 10), strconv.FormatUint(n&(1<<32-1), 10)
	switch key {
	case "memory":
		return spellMemory(n, producer)
	case "nofpclass":
		names, _ := spellMask(n, floatClasses)
		return strings.Join(names, " ")
	case "allockind":
		names, _ := spellMask(n, allocKinds)
		return `"` + strings.Join(names, ",") + `"`
	case "captures":
		return spellCaptures(n>>4&15, n&15)
	case "denormal_fpenv":
		return spellDenormals(n)
	case "uwtable":
		return at([]string{1: "sync"}, n)
	case "allocsize", "vscale_range":
		if key == "allocsize" && uint32(n) == 1<<32-1 {
			return high
		}
		return high + "," + low
	}
	return strconv.FormatUint(n, 10)
}

// spellMemory decodes two bits for each kind of memory that the producer knew. The unnamed kind is the default.
func spellMemory(n uint64, producer int) string {
	places := memoryPlaces
	if version := n >> 56; version == 0 {
		places = memoryPlacesV0
	} else if producer == 21 {
		places = memoryPlaces[:4]
	}
	usual := n >> (2 * slices.Index(places, "")) & 3
	var parts []string
	for i, place := range places {
		if access := n >> (2 * i) & 3; access != usual {
			parts = append(parts, place+": "+memoryAccess[access])
		}
	}
	if usual != 0 || parts == nil {
		parts = slices.Insert(parts, 0, memoryAccess[usual])
	}
	return strings.Join(parts, ", ")
}

// spellDenormals decodes two bits each for the output and input modes, of all types and then of float.
func spellDenormals(n uint64) string {
	kinds := [...]string{"ieee", "preservesign", "positivezero", "dynamic"}
	spell := func(modes uint64) string { return kinds[modes&3] + "|" + kinds[modes>>2&3] }
	return spell(n) + ", float: " + spell(n>>4)
}

func spellCaptures(elsewhere, returned uint64) string {
	spell := func(parts uint64) string {
		if names, _ := spellMask(parts, captureParts); names != nil {
			return strings.Join(names, ", ")
		}
		return "none"
	}
	switch elsewhere {
	case returned:
		return spell(elsewhere)
	case 0:
		return "ret: " + spell(returned)
	}
	return spell(elsewhere) + ", ret: " + spell(returned)
}
