package opencl

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/format/spirv"
	"github.com/gpulower/gpulower/internal/ir"
)

// atomic is one atomic access, however the input spelled it.
type atomic struct {
	op      spirv.Op
	t       *ir.Type
	address *ir.Value
	// failure is the semantics of a comparison that fails.
	scope, semantics, failure spirv.ID
}

// writeAtomic takes the values in SPIR-V's order: the new one, then the one to compare with.
func (w *writer) writeAtomic(a atomic, values ...spirv.ID) spirv.ID {
	operands := []uint32{w.atomicPointer(a), a.scope, a.semantics}
	switch a.op {
	case spirv.OpAtomicStore:
		w.Code.Add(a.op, append(operands, values...)...)
		return 0
	case spirv.OpAtomicCompareExchange:
		operands = append(operands, a.failure)
	}
	return w.Emit(a.op, w.Type(a.t), append(operands, values...)...)
}

// atomicPointer also checks the type, and declares what the access needs.
func (w *writer) atomicPointer(a atomic) spirv.ID {
	wide, onFloats := 0, a.op == spirv.OpAtomicLoad || a.op == spirv.OpAtomicStore || a.op == spirv.OpAtomicExchange
	if a.t.Bits == 64 {
		wide = 1
	}
	onIntegers := true
	switch a.op {
	case spirv.OpAtomicFAddEXT:
		onFloats, onIntegers = true, false
		w.Extend("SPV_EXT_shader_atomic_float_add")
		w.Require([...]uint32{spirv.CapabilityAtomicFloat32AddEXT, spirv.CapabilityAtomicFloat64AddEXT}[wide])
	case spirv.OpAtomicFMinEXT, spirv.OpAtomicFMaxEXT:
		onFloats, onIntegers = true, false
		w.Extend("SPV_EXT_shader_atomic_float_min_max")
		w.Require([...]uint32{spirv.CapabilityAtomicFloat32MinMaxEXT, spirv.CapabilityAtomicFloat64MinMaxEXT}[wide])
	}
	switch {
	case onIntegers && a.t == ir.I64:
		w.Require(spirv.CapabilityInt64Atomics)
	case onIntegers && a.t == ir.I32, onFloats && (a.t == ir.Float || a.t == ir.Double):
	default:
		w.Failf("OpenCL has no such atomic on %s", a.t)
	}
	return w.writable(a.t, a.address)
}

// memoryOf returns the semantics of the memory that an address may lie in.
func (w *writer) memoryOf(address *ir.Value) uint32 {
	if space := address.Type.AddrSpace; space != genericSpace {
		return spirv.ClassSemantics(w.storageClass(space))
	}
	return localMemory | globalMemory
}

// atomicInstruction writes LLVM's own atomics, which order all memory.
func (w *writer) atomicInstruction(v *ir.Value) spirv.ID {
	semantics := func(order ir.Ordering) spirv.ID {
		if bits := spirv.OrderSemantics(order); bits != 0 {
			return w.Uint(bits | localMemory | globalMemory)
		}
		return w.Uint(0)
	}
	a := atomic{scope: w.Uint(spirv.ScopeOf(v.SyncScope())), semantics: semantics(v.Ordering)}
	if v.Op == ir.OpFence {
		w.Code.Add(spirv.OpMemoryBarrier, a.scope, a.semantics)
		return 0
	}
	a.t, a.address = v.AccessType(), v.Pointer()
	switch v.Op {
	case ir.OpLoad:
		a.op = spirv.OpAtomicLoad
		return w.writeAtomic(a)
	case ir.OpStore:
		a.op = spirv.OpAtomicStore
		return w.writeAtomic(a, w.plain(v.Operand(0)))
	case ir.OpCmpXchg:
		a.op, a.failure = spirv.OpAtomicCompareExchange, semantics(v.FailureOrdering)
		old := w.writeAtomic(a, w.plain(v.Operand(2)), w.plain(v.Operand(1)))
		return w.Construct(v.Type, old, w.Emit(spirv.OpIEqual, w.Type(ir.I1), old, w.Operand(v, 1)))
	}
	return w.readModifyWrite(a, v.RMW, w.plain(v.Operand(1)))
}

func (w *writer) readModifyWrite(a atomic, rmw ir.RMW, value spirv.ID) spirv.ID {
	a.op = spirv.AtomicOp(rmw)
	switch rmw {
	case ir.RMWFSub:
		a.op, value = spirv.OpAtomicFAddEXT, w.Emit(spirv.OpFNegate, w.Type(a.t), value)
	case ir.RMWFAdd:
		a.op = spirv.OpAtomicFAddEXT
	case ir.RMWFMin:
		a.op = spirv.OpAtomicFMinEXT
	case ir.RMWFMax:
		a.op = spirv.OpAtomicFMaxEXT
	}
	if a.op == 0 {
		w.Failf("SPIR-V has no atomic %s", ir.RMWNames[rmw])
	}
	return w.writeAtomic(a, value)
}

// modifications are named as after atomic_, atom_ and atomic_fetch_.
var modifications = [...]struct {
	name                    string
	signed, unsigned, float ir.RMW
}{
	{"add", ir.RMWAdd, ir.RMWAdd, ir.RMWFAdd}, {"sub", ir.RMWSub, ir.RMWSub, ir.RMWFSub},
	{"min", ir.RMWMin, ir.RMWUMin, ir.RMWFMin}, {"max", ir.RMWMax, ir.RMWUMax, ir.RMWFMax},
	{"and", ir.RMWAnd, ir.RMWAnd, ir.RMWAnd}, {"or", ir.RMWOr, ir.RMWOr, ir.RMWOr}, {"xor", ir.RMWXor, ir.RMWXor, ir.RMWXor},
	{"xchg", ir.RMWXchg, ir.RMWXchg, ir.RMWXchg}, {"exchange", ir.RMWXchg, ir.RMWXchg, ir.RMWXchg},
}

// spirvAtomics take their operands in the instruction's own order.
var spirvAtomics = [...]builtin{
	{name: "Load", signature: "G:p44", op: spirv.OpAtomicLoad},
	{name: "Store", signature: "v:p44G", op: spirv.OpAtomicStore},
	{name: "Exchange", signature: "G:p44G", op: spirv.OpAtomicExchange},
	{name: "CompareExchange", signature: "I:p444II", op: spirv.OpAtomicCompareExchange},
	{name: "CompareExchangeWeak", signature: "I:p444II", op: spirv.OpAtomicCompareExchange},
	{name: "IIncrement", signature: "I:p44", op: spirv.OpAtomicIIncrement},
	{name: "IDecrement", signature: "I:p44", op: spirv.OpAtomicIDecrement},
	{name: "IAdd", signature: "I:p44I", op: spirv.OpAtomicIAdd},
	{name: "ISub", signature: "I:p44I", op: spirv.OpAtomicISub},
	{name: "SMin", signature: "I:p44I", op: spirv.OpAtomicSMin},
	{name: "UMin", signature: "I:p44I", op: spirv.OpAtomicUMin},
	{name: "SMax", signature: "I:p44I", op: spirv.OpAtomicSMax},
	{name: "UMax", signature: "I:p44I", op: spirv.OpAtomicUMax},
	{name: "And", signature: "I:p44I", op: spirv.OpAtomicAnd},
	{name: "Or", signature: "I:p44I", op: spirv.OpAtomicOr},
	{name: "Xor", signature: "I:p44I", op: spirv.OpAtomicXor},
	{name: "FAddEXT", signature: "F:p44F", op: spirv.OpAtomicFAddEXT},
	{name: "FMinEXT", signature: "F:p44F", op: spirv.OpAtomicFMinEXT},
	{name: "FMaxEXT", signature: "F:p44F", op: spirv.OpAtomicFMaxEXT},
}

func (c *call) atomicBuiltin() (spirv.ID, bool) {
	if name, ok := strings.CutPrefix(c.name, spirvPrefix+"Atomic"); ok {
		for _, row := range spirvAtomics {
			if row.name == name {
				c.expect(row.signature)
				operands := []uint32{c.atomicPointer(atomic{op: row.op, t: c.generic, address: c.args[0]})}
				for _, arg := range c.args[1:] {
					operands = append(operands, c.Value(arg))
				}
				return c.emit(row.op, operands...), true
			}
		}
	}
	family, name, _ := strings.Cut(c.name, "_")
	if family != "atomic" && family != "atom" || len(c.args) == 0 || !isAddress(c.args[0].Type) {
		return 0, false
	}
	name, explicit := strings.CutSuffix(name, "_explicit")
	name, fetches := strings.CutPrefix(name, "fetch_")
	// Only the atomics of OpenCL 1.x are relaxed unless told otherwise.
	relaxed := !fetches && !slices.Contains([]string{"load", "store", "exchange"}, name) && !strings.Contains(name, "_")
	return c.namedAtomic(name, c.atomicSettings(name, explicit, relaxed))
}

// atomicSettings takes the orders and the scope off the end of the arguments.
func (c *call) atomicSettings(name string, explicit, relaxed bool) atomic {
	memory := c.memoryOf(c.args[0])
	semantics := memory | spirv.MemorySemanticsSequentiallyConsistent
	a := atomic{address: c.args[0], scope: c.Uint(spirv.ScopeDevice), semantics: c.Uint(semantics)}
	if relaxed {
		a.semantics = c.Uint(0)
	}
	a.failure = a.semantics
	if !explicit {
		return a
	}
	values, count := 2, 1
	if strings.HasPrefix(name, "compare_") {
		values, count = 3, 2
	} else if name == "load" || strings.HasPrefix(name, "flag_") {
		values = 1
	}
	settings := c.args[min(values, len(c.args)):]
	extra := len(settings) - count
	if extra < 0 || extra > 1 || slices.ContainsFunc(settings, func(v *ir.Value) bool { return v.Type != ir.I32 }) {
		c.reject()
	} else if extra == 1 {
		a.scope = c.translate(settings[count], scopes, 0)
	}
	a.semantics, a.failure = c.translate(settings[0], orders, memory), c.translate(settings[count-1], orders, memory)
	c.args = c.args[:values]
	return a
}

func (c *call) namedAtomic(name string, a atomic) (spirv.ID, bool) {
	write := func(signature string, op spirv.Op, values ...int) (spirv.ID, bool) {
		c.expect(signature)
		a.op, a.t = op, c.generic
		ids := make([]spirv.ID, len(values))
		for i, at := range values {
			ids[i] = c.arg(at)
		}
		return c.writeAtomic(a, ids...), true
	}
	switch name {
	case "load":
		return write("G:p", spirv.OpAtomicLoad)
	case "store", "init":
		return write("v:pG", spirv.OpAtomicStore, 1)
	case "inc":
		return write("I:p", spirv.OpAtomicIIncrement)
	case "dec":
		return write("I:p", spirv.OpAtomicIDecrement)
	case "cmpxchg":
		return write("I:pII", spirv.OpAtomicCompareExchange, 2, 1)
	case "compare_exchange_strong", "compare_exchange_weak":
		return c.compareExchange(a), true
	case "flag_test_and_set":
		c.expect("1:p")
		return c.emit(spirv.OpAtomicFlagTestAndSet, c.writable(ir.I32, a.address), a.scope, a.semantics), true
	case "flag_clear":
		c.expect("v:p")
		return c.emit(spirv.OpAtomicFlagClear, c.writable(ir.I32, a.address), a.scope, a.semantics), true
	}
	for _, row := range modifications {
		if row.name == name {
			c.expect("G:pG")
			rmw := row.signed
			a.t = c.generic
			if a.t.IsFloat() {
				rmw = row.float
			} else if row.unsigned != rmw && c.isUnsigned(1) {
				rmw = row.unsigned
			}
			return c.readModifyWrite(a, rmw, c.arg(1)), true
		}
	}
	return 0, false
}

// compareExchange compares bits, also of floats, and leaves what it found in the expected value.
func (c *call) compareExchange(a atomic) spirv.ID {
	c.expect("1:ppG")
	a.op, a.t = spirv.OpAtomicCompareExchange, c.Module.IntType(c.generic.Lanes()*c.generic.Scalar().Bits)
	slot := c.writable(a.t, c.args[1])
	expected := c.Emit(spirv.OpLoad, c.Type(a.t), slot)
	old := c.writeAtomic(a, c.resize(spirv.OpBitcast, c.arg(2), c.generic, a.t), expected)
	c.Code.Add(spirv.OpStore, slot, old)
	return c.emit(spirv.OpIEqual, old, expected)
}
