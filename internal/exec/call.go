package exec

import (
	"math"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
)

// call is a call to an intrinsic or builtin. Its accessors check the operands,
// since a module that verifies may still declare one with any signature.
type call struct {
	*decoder
	name string
	args []*ir.Value
	// returns is the type of the result.
	returns *ir.Type
	// unsigned says that a builtin's mangled name has an unsigned first parameter.
	unsigned bool
}

// decodeFunc decodes a call, and returns the registers of its result.
type decodeFunc func(c *call) []reg

// table finds intrinsics by name.
type table map[string]decodeFunc

// alias lets further names mean the same as the first.
func (t table) alias(name string, others ...string) {
	for _, other := range others {
		t[other] = t[name]
	}
}

// intrinsics holds the tables, which the first run builds.
var intrinsics struct {
	once                        sync.Once
	llvm, shader, intel, openCL table
	dxil                        map[dxil.Code]decodeFunc
	byID                        [intrinsic.Count]decodeFunc
}

func buildTables() {
	intrinsics.llvm, intrinsics.shader = llvmIntrinsics(), shaderIntrinsics()
	// These three borrow rows from the first two.
	intrinsics.intel, intrinsics.dxil, intrinsics.openCL = intelIntrinsics(), dxilOperations(), openCLBuiltins()
	intrinsics.byID = ownIntrinsics()
	for prefix, rows := range map[string]table{"llvm.": intrinsics.llvm, "llvm.dx.": intrinsics.shader, "llvm.spv.": intrinsics.shader} {
		for name, decode := range rows {
			if id := intrinsic.Lookup(prefix + name); id != intrinsic.None && intrinsics.byID[id] == nil {
				intrinsics.byID[id] = decode
			}
		}
	}
}

// ownIntrinsics gives a meaning to the intrinsics that OpenCL's and Intel's tables do not borrow by name.
func ownIntrinsics() [intrinsic.Count]decodeFunc {
	quadRead := func(flip uint64) decodeFunc { return func(c *call) []reg { return c.fromQuad(3, c.literal(flip)) } }
	interlocked := func(kind ir.RMW) decodeFunc {
		return func(c *call) []reg { return c.atomic(kind, c.returns, c.pointer(0), c.vector(1)) }
	}
	size := func(c *call) []reg { return c.dimensions(nil)[:min(c.returns.Lanes(), 3)] }
	rows := [intrinsic.Count]decodeFunc{
		intrinsic.FirstBitUHigh: integer(1, arith.FirstBitHigh(false, false)), intrinsic.FirstBitUHighFromTop: integer(1, arith.FirstBitHigh(false, true)),
		intrinsic.FirstBitSHigh: integer(1, arith.FirstBitHigh(true, false)), intrinsic.FirstBitSHighFromTop: integer(1, arith.FirstBitHigh(true, true)),
		intrinsic.IsFinite: isClass(arith.Finite), intrinsic.IsNormal: isClass(arith.Normal),
		intrinsic.PackHalf2x16:   packHalves,
		intrinsic.InterlockedAdd: interlocked(ir.RMWAdd), intrinsic.InterlockedOr: interlocked(ir.RMWOr),
		intrinsic.MatrixLoad: loadMatrix, intrinsic.MatrixStore: storeMatrix, intrinsic.MatrixProduct: matrixProduct,
		intrinsic.WaveProduct: waveScan(total, product, false), intrinsic.WaveUProduct: waveScan(total, product, true),
		intrinsic.WaveReadFirstLane: func(c *call) []reg { return c.readFirst(c.arg(0)) },
		intrinsic.QuadReadX:         quadRead(1), intrinsic.QuadReadY: quadRead(2), intrinsic.QuadReadDiagonal: quadRead(3),
		intrinsic.IsResident:   func(c *call) []reg { return []reg{c.literal(1)} },
		intrinsic.QuadReadLane: func(c *call) []reg { return c.fromQuad(0, c.scalar(1)) },
		intrinsic.IsHelperLane: nothing, intrinsic.GroupUniformLoad: loadBetweenBarriers,
		intrinsic.Break:          func(c *call) []reg { return []reg{c.literal(1)} },
		intrinsic.GetBasePointer: basePointer, intrinsic.HandleFromHeap: handleFromHeap, intrinsic.HandleFromID: handleFromID,
		intrinsic.Dimensions: size, intrinsic.Dimensions2: size, intrinsic.Dimensions3: size,
	}
	for id := range intrinsic.Count {
		if id.Has(intrinsic.Texture) {
			rows[id] = textureIntrinsic
		} else if id.Has(intrinsic.Hint | intrinsic.Debug) {
			rows[id] = nothing
		}
	}
	return rows
}

func (d *decoder) call(v *ir.Value) []reg {
	f := callee(v)
	if f == nil {
		d.failf("the executor cannot run an indirect call or inline assembly")
	}
	c := &call{decoder: d, name: f.Name, args: v.Args(), returns: v.Type}
	var result []reg
	if !f.IsDeclaration() {
		args := make([][]reg, len(c.args))
		for i := range args {
			args[i] = c.arg(i)
		}
		result = d.invoke(d.functions[f], args)
	} else if decode := c.lookup(f); decode != nil {
		result = decode(c)
	} else {
		c.unknown()
	}
	return c.checked(result)
}

// checked makes sure that a result has the registers of its type.
func (c *call) checked(result []reg) []reg {
	if len(result) != c.scalars(c.returns) {
		c.malformed()
	}
	return result
}

func (c *call) lookup(f *ir.Function) decodeFunc {
	family, name, _ := strings.Cut(strings.TrimPrefix(f.Intrinsic, "llvm."), ".")
	switch {
	case intrinsics.byID[f.IntrinsicID] != nil:
		return intrinsics.byID[f.IntrinsicID]
	case f.Intrinsic == "":
		return c.builtin(f.Name)
	case strings.HasPrefix(f.Intrinsic, "dx.op."):
		opcode := c.constant(0)
		c.args = c.args[1:]
		return intrinsics.dxil[dxil.Code(min(opcode, math.MaxUint16))]
	case family == "dx" || family == "spv":
		return intrinsics.shader[name]
	case family == "genx":
		name, _, _ = strings.Cut(strings.TrimPrefix(name, "GenISA."), ".")
		return intrinsics.intel[name]
	}
	return intrinsics.llvm[strings.TrimPrefix(f.Intrinsic, "llvm.")]
}

func (c *call) unknown() {
	if strings.HasPrefix(c.name, "dx.op.") {
		c.failf("the executor does not know @%s (opcode %d)", c.name, c.at.Operand(0).Bits)
	}
	if c.at.Intrinsic() != "" && c.at.IntrinsicID() == intrinsic.None {
		c.failf("the executor does not know @%s: %s", c.name, intrinsic.Unknown(c.at.Intrinsic()))
	}
	c.failf("the executor does not know @%s", c.name)
}

func (c *call) malformed() { c.failf("@%s has a signature that the executor does not know", c.name) }

func (c *call) operand(i int) *ir.Value {
	if i < 0 || i >= len(c.args) {
		c.malformed()
	}
	return c.args[i]
}

func (c *call) arg(i int) []reg { return c.value(c.operand(i)) }

// vector returns the lanes of argument i, which is a scalar or a vector of at most 64 bits a lane.
func (c *call) vector(i int) []reg {
	regs := c.arg(i)
	if len(regs) != c.operand(i).Type.Lanes() || len(regs) == 0 {
		c.malformed()
	}
	return regs
}

// scalar returns argument i, which must take one register.
func (c *call) scalar(i int) reg {
	regs := c.arg(i)
	if len(regs) != 1 {
		c.malformed()
	}
	return regs[0]
}

func (c *call) constant(i int) uint64 { return c.constantBits(c.scalar(i)) }

// laneType returns the scalar type of argument i.
func (c *call) laneType(i int) *ir.Type { return c.operand(i).Type.Scalar() }

// plainScalar checks that a value of type t takes one register.
func (c *call) plainScalar(t *ir.Type) *ir.Type {
	if c.scalars(t) != 1 {
		c.malformed()
	}
	return t
}

// field returns the type of a field of the result.
func (c *call) field(i int) *ir.Type {
	if c.returns.Kind != ir.StructKind || i >= len(c.returns.Fields) {
		c.malformed()
	}
	return c.returns.Fields[i]
}

// spread returns argument i with n lanes; a scalar is repeated.
func (c *call) spread(i, n int) []reg {
	regs := c.vector(i)
	if len(regs) != 1 && len(regs) != n {
		c.malformed()
	}
	return each(n, func(lane int) reg { return regs[lane%len(regs)] })
}

// lanes computes n lanes, each from the same lane of the first arity arguments.
func (c *call) lanes(n, arity int, f laneFunc) []reg {
	args := make([][]reg, arity)
	for i := range args {
		args[i] = c.spread(i, n)
	}
	return each(n, func(lane int) reg {
		return f(c, c.laneType(0), each(arity, func(i int) reg { return args[i][lane] }))
	})
}

// laneFunc decodes one lane. t is the scalar type of the first argument.
type laneFunc func(c *call, t *ir.Type, x []reg) reg

func lanewise(arity int, f laneFunc) decodeFunc {
	return func(c *call) []reg { return c.lanes(c.returns.Lanes(), arity, f) }
}

func unary(f func(x float64) float64) decodeFunc {
	return lanewise(1, func(c *call, t *ir.Type, x []reg) reg { return c.applyFloat(t, arith.Unary(t, f), x...) })
}

func binaryFloat(f func(x, y float64) float64) decodeFunc {
	return lanewise(2, func(c *call, t *ir.Type, x []reg) reg { return c.applyFloat(t, arith.Binary(t, f), x...) })
}

func intLane(f arith.IntFunc) laneFunc {
	return func(c *call, t *ir.Type, x []reg) reg { return c.integer(f, t, c.returns.Scalar(), x...) }
}

func integer(arity int, f arith.IntFunc) decodeFunc { return lanewise(arity, intLane(f)) }

// nothing is a call that has no effect here. Any result is zero.
func nothing(c *call) []reg { return make([]reg, c.scalars(c.returns)) }

// identity returns the first argument.
func identity(c *call) []reg { return c.arg(0) }

func fixedReg(r reg) decodeFunc { return func(*call) []reg { return []reg{r} } }

func barrier(c *call) []reg {
	c.meetGroup(nil)
	return nil
}

func loadBetweenBarriers(c *call) []reg {
	barrier(c)
	value := c.loadValue(c.returns, c.pointer(0))
	barrier(c)
	return value
}
