package ir

// Op says what a Value is.
type Op uint8

// The comment after an Op gives its operands and the other fields that it uses.
const (
	OpInvalid Op = iota

	OpParam    // a function parameter
	OpBlock    // a label; AsBlock
	OpMetadata // metadata as a call argument; AsMetadata
	OpForward  // a reader's stand-in for a value that is defined later

	OpFunction // AsFunction
	OpGlobal   // AsGlobal; the initializer or aliasee, if any

	OpInt          // Bits, zero-extended; Words past 64 bits
	OpFloat        // Bits, in the type's own format; Words past 64 bits
	OpNull         // a null pointer, or the token none
	OpZero         // zeroinitializer of a vector, aggregate or target type
	OpUndef        //
	OpPoison       //
	OpString       // an i8 array; Bytes
	OpAggregate    // the members of a constant vector, array or struct
	OpInlineAsm    // Bytes is the text after the keyword asm
	OpBlockAddress // AsBlock; it is no use of that block

	OpRet         // [value]
	OpBr          // target | condition, ifTrue, ifFalse
	OpSwitch      // value, default, (constant, target)...
	OpUnreachable //

	OpAdd // the binary operations: left, right
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // the casts: value
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpPtrToAddr
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast

	OpFNeg           // value
	OpFreeze         // value
	OpICmp           // left, right; Pred
	OpFCmp           // left, right; Pred
	OpSelect         // condition, ifTrue, ifFalse
	OpPhi            // values; IncomingBlock
	OpCall           // arguments, bundle operands, callee; ElemType is the function type; Attrs
	OpAlloca         // [count]; ElemType, Align
	OpLoad           // pointer; Align, Ordering
	OpStore          // value, pointer; Align, Ordering
	OpGEP            // pointer, indices; ElemType
	OpAtomicRMW      // pointer, value; RMW, Ordering, Align
	OpCmpXchg        // pointer, expected, new; Ordering, FailureOrdering, Align
	OpFence          // Ordering
	OpExtractElement // vector, index
	OpInsertElement  // vector, value, index
	OpShuffleVector  // first, second, constant mask
	OpExtractValue   // aggregate; Indices
	OpInsertValue    // aggregate, value; Indices
	OpVAArg          // list

	// NumOps sizes tables that are indexed by Op.
	NumOps
)

var opNames = [NumOps]string{
	OpInvalid: "invalid", OpParam: "parameter", OpBlock: "label", OpMetadata: "metadata", OpForward: "forward reference",
	OpFunction: "function", OpGlobal: "global", OpInt: "integer", OpFloat: "float", OpNull: "null", OpZero: "zeroinitializer",
	OpUndef: "undef", OpPoison: "poison", OpString: "string", OpAggregate: "aggregate", OpInlineAsm: "asm", OpBlockAddress: "blockaddress",
	OpRet: "ret", OpBr: "br", OpSwitch: "switch", OpUnreachable: "unreachable",
	OpAdd: "add", OpSub: "sub", OpMul: "mul", OpUDiv: "udiv", OpSDiv: "sdiv", OpURem: "urem", OpSRem: "srem",
	OpShl: "shl", OpLShr: "lshr", OpAShr: "ashr", OpAnd: "and", OpOr: "or", OpXor: "xor",
	OpFAdd: "fadd", OpFSub: "fsub", OpFMul: "fmul", OpFDiv: "fdiv", OpFRem: "frem",
	OpTrunc: "trunc", OpZExt: "zext", OpSExt: "sext", OpFPTrunc: "fptrunc", OpFPExt: "fpext",
	OpFPToUI: "fptoui", OpFPToSI: "fptosi", OpUIToFP: "uitofp", OpSIToFP: "sitofp", OpPtrToInt: "ptrtoint",
	OpPtrToAddr: "ptrtoaddr", OpIntToPtr: "inttoptr", OpBitCast: "bitcast", OpAddrSpaceCast: "addrspacecast",
	OpFNeg: "fneg", OpFreeze: "freeze", OpICmp: "icmp", OpFCmp: "fcmp", OpSelect: "select", OpPhi: "phi", OpCall: "call",
	OpAlloca: "alloca", OpLoad: "load", OpStore: "store", OpGEP: "getelementptr",
	OpAtomicRMW: "atomicrmw", OpCmpXchg: "cmpxchg", OpFence: "fence",
	OpExtractElement: "extractelement", OpInsertElement: "insertelement", OpShuffleVector: "shufflevector",
	OpExtractValue: "extractvalue", OpInsertValue: "insertvalue", OpVAArg: "va_arg",
}

func (op Op) String() string { return opNames[op] }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet && op <= OpUnreachable }

// IsBinary reports whether op is integer or floating-point arithmetic on two operands.
func (op Op) IsBinary() bool { return op >= OpAdd && op <= OpFRem }

// IsIntBinary reports whether op is integer arithmetic on two operands.
func (op Op) IsIntBinary() bool { return op >= OpAdd && op <= OpXor }

// IsCast reports whether op is a conversion.
func (op Op) IsCast() bool { return op >= OpTrunc && op <= OpAddrSpaceCast }

// Flags are the keywords that qualify an instruction.
type Flags uint32

// The flags, in the order in which LLVM prints them.
const (
	Tail Flags = 1 << iota
	MustTail
	NoTail
	InAlloca
	SwiftError
	Weak
	Volatile
	InBounds
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Reassoc
	NoNaNs
	NoInfs
	NoSignedZeros
	AllowReciprocal
	Contract
	ApproxFunc

	// Fast is all the fast-math flags together.
	Fast = Reassoc | NoNaNs | NoInfs | NoSignedZeros | AllowReciprocal | Contract | ApproxFunc
)

// FlagNames is indexed by bit number.
var FlagNames = [...]string{
	"tail", "musttail", "notail", "inalloca", "swifterror", "weak", "volatile", "inbounds", "nusw", "nuw", "nsw",
	"exact", "disjoint", "nneg", "samesign", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
}

// Predicate is the condition of a comparison, numbered as in LLVM.
type Predicate uint8

// The predicates of fcmp.
const (
	FalsePred Predicate = iota
	OEQ
	OGT
	OGE
	OLT
	OLE
	ONE
	ORD
	UNO
	UEQ
	FUGT
	FUGE
	FULT
	FULE
	UNE
	TruePred
)

// The predicates of icmp.
const (
	EQ Predicate = 32 + iota
	NE
	UGT
	UGE
	ULT
	ULE
	SGT
	SGE
	SLT
	SLE
)

var predicateNames = [...]string{
	"false", "oeq", "ogt", "oge", "olt", "ole", "one", "ord", "uno", "ueq", "ugt", "uge", "ult", "ule", "une", "true",
	EQ: "eq", "ne", "ugt", "uge", "ult", "ule", "sgt", "sge", "slt", "sle",
}

func (p Predicate) String() string { return predicateNames[p] }

// Ordering is the memory order of an atomic access, numbered as in bitcode.
type Ordering uint8

// The orderings.
const (
	NotAtomic Ordering = iota
	Unordered
	Monotonic
	Acquire
	Release
	AcqRel
	SeqCst
)

// OrderingNames is indexed by Ordering.
var OrderingNames = [...]string{"", "unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst"}

// RMW is the operation of an atomicrmw, numbered as in bitcode.
type RMW uint8

// The operations of atomicrmw.
const (
	RMWXchg RMW = iota
	RMWAdd
	RMWSub
	RMWAnd
	RMWNand
	RMWOr
	RMWXor
	RMWMax
	RMWMin
	RMWUMax
	RMWUMin
	RMWFAdd
	RMWFSub
	RMWFMax
	RMWFMin
	RMWUIncWrap
	RMWUDecWrap
	RMWUSubCond
	RMWUSubSat
	RMWFMaximum
	RMWFMinimum
)

// RMWNames is indexed by RMW.
var RMWNames = [...]string{
	"xchg", "add", "sub", "and", "nand", "or", "xor", "max", "min", "umax", "umin", "fadd", "fsub", "fmax", "fmin",
	"uinc_wrap", "udec_wrap", "usub_cond", "usub_sat", "fmaximum", "fminimum",
}
