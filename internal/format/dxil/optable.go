package dxil

// The operations that code names.
const (
	LoadInput               Code = 4
	StoreOutput             Code = 5
	IsNaN                   Code = 8
	IsInf                   Code = 9
	IsFinite                Code = 10
	IsNormal                Code = 11
	Acos                    Code = 15
	Asin                    Code = 16
	Log                     Code = 23
	Countbits               Code = 31
	Fma                     Code = 47
	CreateHandle            Code = 57
	CBufferLoadLegacy       Code = 59
	BufferLoad              Code = 68
	BufferStore             Code = 69
	BufferUpdateCounter     Code = 70
	CheckAccessFullyMapped  Code = 71
	GetDimensions           Code = 72
	AtomicBinOp             Code = 78
	AtomicCompareExchange   Code = 79
	Barrier                 Code = 80
	SampleIndex             Code = 90
	RawBufferLoad           Code = 139
	RawBufferStore          Code = 140
	CreateHandleForLib      Code = 160
	AnnotateHandle          Code = 216
	CreateHandleFromBinding Code = 217
)

// ops is sorted by code. Scalars are 1 (i1), b (i8), w (i16), i (i32), l (i64), h, f and d.
var ops = [...]Op{
	{LoadInput, "LoadInput", "loadInput", "oiibi", "hfwi", Pure, 0, nil},
	{StoreOutput, "StoreOutput", "storeOutput", "viibo", "hfwi", 0, 0, nil},
	{6, "FAbs", "unary", "oo", "hfd", Pure, 0, []Source{{"llvm.fabs", nil}}},
	{7, "Saturate", "unary", "oo", "hfd", Pure, 0, []Source{{"llvm.dx.saturate", nil}}},
	{IsNaN, "IsNaN", "isSpecialFloat", "1o", "hf", Pure, 0, []Source{{"llvm.dx.isnan", nil}}},
	{IsInf, "IsInf", "isSpecialFloat", "1o", "hf", Pure, 0, []Source{{"llvm.dx.isinf", nil}}},
	{IsFinite, "IsFinite", "isSpecialFloat", "1o", "hf", Pure, 0, nil},
	{IsNormal, "IsNormal", "isSpecialFloat", "1o", "hf", Pure, 0, nil},
	{12, "Cos", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.cos", nil}}},
	{13, "Sin", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.sin", nil}}},
	{14, "Tan", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.tan", nil}}},
	{Acos, "Acos", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.acos", nil}}},
	{Asin, "Asin", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.asin", nil}}},
	{17, "Atan", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.atan", nil}}},
	{18, "Hcos", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.cosh", nil}}},
	{19, "Hsin", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.sinh", nil}}},
	{20, "Htan", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.tanh", nil}}},
	{21, "Exp", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.exp2", nil}}},
	{22, "Frc", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.dx.frac", nil}}},
	{Log, "Log", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.log2", nil}}},
	{24, "Sqrt", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.sqrt", nil}}},
	{25, "Rsqrt", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.dx.rsqrt", nil}}},
	{26, "Round_ne", "unary", "oo", "hf", Pure, 0, []Source{
		{"llvm.roundeven", nil},
		{"llvm.rint", nil},
		{"llvm.nearbyint", nil},
	}},
	{27, "Round_ni", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.floor", nil}}},
	{28, "Round_pi", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.ceil", nil}}},
	{29, "Round_z", "unary", "oo", "hf", Pure, 0, []Source{{"llvm.trunc", nil}}},
	{30, "Bfrev", "unary", "oo", "wil", Pure, 0, []Source{{"llvm.bitreverse", nil}}},
	{Countbits, "Countbits", "unaryBits", "io", "wil", Pure, 0, []Source{{"llvm.ctpop", nil}}},
	{32, "FirstbitLo", "unaryBits", "io", "wil", Pure, 0, []Source{{"llvm.dx.firstbitlow", nil}}},
	{33, "FirstbitHi", "unaryBits", "io", "wil", Pure, 0, []Source{{"llvm.dx.firstbituhigh", nil}}},
	{34, "FirstbitSHi", "unaryBits", "io", "wil", Pure, 0, []Source{{"llvm.dx.firstbitshigh", nil}}},
	{35, "FMax", "binary", "ooo", "hfd", Pure, 0, []Source{{"llvm.maxnum", nil}}},
	{36, "FMin", "binary", "ooo", "hfd", Pure, 0, []Source{{"llvm.minnum", nil}}},
	{37, "IMax", "binary", "ooo", "wil", Pure, 0, []Source{{"llvm.smax", nil}}},
	{38, "IMin", "binary", "ooo", "wil", Pure, 0, []Source{{"llvm.smin", nil}}},
	{39, "UMax", "binary", "ooo", "wil", Pure, 0, []Source{{"llvm.umax", nil}}},
	{40, "UMin", "binary", "ooo", "wil", Pure, 0, []Source{{"llvm.umin", nil}}},
	{44, "UAddc", "binaryWithCarryOrBorrow", "Koo", "i", Pure, 0, []Source{{"llvm.uadd.with.overflow", nil}}},
	{46, "FMad", "tertiary", "oooo", "hfd", Pure, 0, []Source{{"llvm.fmuladd", nil}}},
	{Fma, "Fma", "tertiary", "oooo", "d", Pure, 0, []Source{{"llvm.fma", nil}}},
	{48, "IMad", "tertiary", "oooo", "wil", Pure, 0, []Source{{"llvm.dx.imad", nil}}},
	{49, "UMad", "tertiary", "oooo", "wil", Pure, 0, []Source{{"llvm.dx.umad", nil}}},
	{54, "Dot2", "dot2", "ooooo", "hf", Pure, 0, []Source{{"llvm.dx.dot2", nil}}},
	{55, "Dot3", "dot3", "ooooooo", "hf", Pure, 0, []Source{{"llvm.dx.dot3", nil}}},
	{56, "Dot4", "dot4", "ooooooooo", "hf", Pure, 0, []Source{{"llvm.dx.dot4", nil}}},
	{CreateHandle, "CreateHandle", "createHandle", "Hbii1", "", Reads, 0, nil},
	{CBufferLoadLegacy, "CBufferLoadLegacy", "cbufferLoadLegacy", "CHi", "hfdwil", Reads, 0, nil},
	{BufferLoad, "BufferLoad", "bufferLoad", "RHii", "hfwi", Reads, 0, nil},
	{BufferStore, "BufferStore", "bufferStore", "vHiioooob", "hfwi", 0, 0, nil},
	{BufferUpdateCounter, "BufferUpdateCounter", "bufferUpdateCounter", "iHb", "", 0, 0, nil},
	{CheckAccessFullyMapped, "CheckAccessFullyMapped", "checkAccessFullyMapped", "1o", "i", Reads, 0, nil},
	{GetDimensions, "GetDimensions", "getDimensions", "DHi", "", Reads, 0, nil},
	{AtomicBinOp, "AtomicBinOp", "atomicBinOp", "oHiiiio", "il", 0, 0, nil},
	{AtomicCompareExchange, "AtomicCompareExchange", "atomicCompareExchange", "oHiiioo", "il", 0, 0, nil},
	{Barrier, "Barrier", "barrier", "vi", "", NoDuplicate, 0, []Source{
		{"llvm.dx.device.memory.barrier", []int{2}},
		{"llvm.dx.device.memory.barrier.with.group.sync", []int{3}},
		{"llvm.dx.group.memory.barrier", []int{8}},
		{"llvm.dx.group.memory.barrier.with.group.sync", []int{9}},
		{"llvm.dx.all.memory.barrier", []int{10}},
		{"llvm.dx.all.memory.barrier.with.group.sync", []int{11}},
	}},
	{82, "Discard", "discard", "v1", "", PixelOnly, 0, []Source{{"llvm.dx.discard", nil}}},
	{83, "DerivCoarseX", "unary", "oo", "hf", Pure | Derivative, 0, []Source{{"llvm.dx.ddx.coarse", nil}}},
	{84, "DerivCoarseY", "unary", "oo", "hf", Pure | Derivative, 0, []Source{{"llvm.dx.ddy.coarse", nil}}},
	{85, "DerivFineX", "unary", "oo", "hf", Pure | Derivative, 0, []Source{{"llvm.dx.ddx.fine", nil}}},
	{86, "DerivFineY", "unary", "oo", "hf", Pure | Derivative, 0, []Source{{"llvm.dx.ddy.fine", nil}}},
	{SampleIndex, "SampleIndex", "sampleIndex", "o", "i", Pure | PixelOnly, 0, nil},
	{93, "ThreadId", "threadId", "oi", "i", Pure | GroupsOnly, 0, []Source{{"llvm.dx.thread.id", nil}}},
	{94, "GroupId", "groupId", "oi", "i", Pure | GroupsOnly, 0, []Source{{"llvm.dx.group.id", nil}}},
	{95, "ThreadIdInGroup", "threadIdInGroup", "oi", "i", Pure | GroupsOnly, 0, []Source{{"llvm.dx.thread.id.in.group", nil}}},
	{96, "FlattenedThreadIdInGroup", "flattenedThreadIdInGroup", "o", "i", Pure | GroupsOnly, 0, []Source{{"llvm.dx.flattened.thread.id.in.group", nil}}},
	{101, "MakeDouble", "makeDouble", "oii", "d", Pure, 0, []Source{{"llvm.dx.asdouble", nil}}},
	{102, "SplitDouble", "splitDouble", "So", "d", Pure, 0, []Source{{"llvm.dx.splitdouble", nil}}},
	{110, "WaveIsFirstLane", "waveIsFirstLane", "1", "", Wave, 0, []Source{{"llvm.dx.wave.is.first.lane", nil}}},
	{111, "WaveGetLaneIndex", "waveGetLaneIndex", "i", "", Reads | Wave, 0, []Source{{"llvm.dx.wave.getlaneindex", nil}}},
	{112, "WaveGetLaneCount", "waveGetLaneCount", "i", "", Pure | Wave, 0, []Source{{"llvm.dx.wave.get.lane.count", nil}}},
	{113, "WaveAnyTrue", "waveAnyTrue", "11", "", Wave, 0, []Source{{"llvm.dx.wave.any", nil}}},
	{114, "WaveAllTrue", "waveAllTrue", "11", "", Wave, 0, []Source{{"llvm.dx.wave.all", nil}}},
	{116, "WaveActiveBallot", "waveActiveBallot", "F1", "", Wave, 0, []Source{{"llvm.dx.wave.ballot", nil}}},
	{117, "WaveReadLaneAt", "waveReadLaneAt", "ooi", "hfd1wil", Wave, 0, []Source{{"llvm.dx.wave.readlane", nil}}},
	{119, "WaveActiveOp", "waveActiveOp", "oobb", "hfd1wil", Wave, 0, []Source{
		{"llvm.dx.wave.reduce.sum", []int{0, 0}},
		{"llvm.dx.wave.reduce.usum", []int{0, 1}},
		{"llvm.dx.wave.reduce.min", []int{2, 0}},
		{"llvm.dx.wave.reduce.umin", []int{2, 1}},
		{"llvm.dx.wave.reduce.max", []int{3, 0}},
		{"llvm.dx.wave.reduce.umax", []int{3, 1}},
	}},
	{130, "LegacyF32ToF16", "legacyF32ToF16", "if", "", Pure, 0, []Source{{"llvm.dx.legacyf32tof16", nil}}},
	{131, "LegacyF16ToF32", "legacyF16ToF32", "fi", "", Pure, 0, []Source{{"llvm.dx.legacyf16tof32", nil}}},
	{135, "WaveAllBitCount", "waveAllOp", "i1", "", Wave, 0, []Source{{"llvm.dx.wave.active.countbits", nil}}},
	{RawBufferLoad, "RawBufferLoad", "rawBufferLoad", "RHiibi", "hfdwil", Reads, 2, nil},
	{RawBufferStore, "RawBufferStore", "rawBufferStore", "vHiioooobi", "hfdwil", 0, 2, nil},
	{CreateHandleForLib, "CreateHandleForLib", "createHandleForLib", "Ho", "", Reads, 3, nil},
	{162, "Dot2AddHalf", "dot2AddHalf", "oohhhh", "f", Pure, 4, []Source{{"llvm.dx.dot2add", nil}}},
	{163, "Dot4AddI8Packed", "dot4AddPacked", "ooii", "i", Pure, 4, []Source{{"llvm.dx.dot4add.i8packed", nil}}},
	{164, "Dot4AddU8Packed", "dot4AddPacked", "ooii", "i", Pure, 4, []Source{{"llvm.dx.dot4add.u8packed", nil}}},
	{AnnotateHandle, "AnnotateHandle", "annotateHandle", "HHP", "", Pure, 6, nil},
	{CreateHandleFromBinding, "CreateHandleFromBinding", "createHandleFromBinding", "HBi1", "", Pure, 6, nil},
}
