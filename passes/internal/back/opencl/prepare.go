package opencl

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// prepare rewrites what LLVM allows in a kernel and SPIR-V does not.
//
//	call spir_kernel void @k()       =>  a call to a function that has k's body
//	load from @__spirv_BuiltInX      =>  a call to __spirv_BuiltInX
//	load i24, load i1                =>  loads of bytes
//	fadd <5 x float>                 =>  five additions
func prepare(c *pass.Context) {
	m := c.Module
	extensions{c.BoolOption("usm-storage-classes"), c.BoolOption("linkonce-odr")}.keepIn(c.Module)
	for _, g := range m.Globals() {
		if g.Name == "llvm.used" || g.Name == "llvm.compiler.used" || g.Section == "llvm.metadata" && !g.HasUses() {
			g.Erase()
		} else if strings.HasPrefix(g.Name, builtinVariablePrefix) && g.Initializer() == nil {
			replaceBuiltinVariable(g)
		} else if g.Type.AddrSpace == localSpace {
			// Each group has its own, so to a driver the address is no constant.
			m.ExpandConstantUsers(&g.Value)
		}
	}
	for _, f := range m.Definitions() {
		if f.Name == "" {
			m.Rename(&f.Value, "unnamed")
		}
		if isKernel(f) && f.HasUses() {
			moveBodyOut(f)
		}
	}
	generic.Expand(m, []generic.Expansion{{ID: intrinsic.BitReverse, Expand: reverseBits}})
	for _, f := range m.Definitions() {
		for v := range f.Instructions() {
			if (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Ordering == ir.NotAtomic && hasOddLanes(v.AccessType()) {
				accessBytes(v)
			}
		}
		generic.Scalarize(f, hasOddVector)
		joinCaseEdges(f)
	}
}

// joinCaseEdges leads the cases of a switch that share a block with phis through one new block.
// SPIR-V's phi has one entry for them all, and drivers that turn it back into LLVM's need one for each.
func joinCaseEdges(f *ir.Function) {
	// By the ID of a target: the last switch that led there, the edge that did so first, and the new block.
	type visit struct {
		from  *ir.Block
		first int
		join  *ir.Block
	}
	visits := make([]visit, f.NumBlocks())
	for block := range f.Blocks() {
		last := block.Last()
		for i := 0; last.Op == ir.OpSwitch && i < last.NumSuccessors(); i++ {
			target := last.Successor(i)
			seen := &visits[target.ID]
			if seen.from != block || target.First().Op != ir.OpPhi {
				*seen = visit{from: block, first: i}
				continue
			}
			if seen.join == nil {
				seen.join = f.NewBlockAfter(block, "")
				ir.AtEnd(seen.join).Br(target)
				last.SetSuccessor(seen.first, seen.join)
				target.ReplacePhiSource(block, seen.join)
			}
			last.SetSuccessor(i, seen.join)
			target.RemovePhiSource(block)
		}
	}
}

func pointerBits(triple string) int {
	switch arch, _, _ := strings.Cut(triple, "-"); {
	case arch == "spir64" || strings.HasPrefix(arch, "spirv64"):
		return 64
	case arch != "spir" && !strings.HasPrefix(arch, "spirv32"):
		diag.Failf(diag.Pos{}, "the triple %q is not OpenCL's: spir, spir64, spirv32 or spirv64", triple)
	}
	return 32
}

// defaultLayout does what LLVM's tools do. Without it an i64 would be aligned to four bytes.
func defaultLayout(c *pass.Context) {
	if m := c.Module; m.DataLayout == "" && pointerBits(m.Triple) == 64 {
		m.DataLayout = "e-i64:64"
	} else if m.DataLayout == "" {
		m.DataLayout = "e-p:32:32-i64:64"
	}
}

func isKernel(f *ir.Function) bool { return f.Attrs.Convention() == "spir_kernel" }

// moveBodyOut lets a kernel be called, which SPIR-V forbids for an entry point.
func moveBodyOut(kernel *ir.Function) {
	body := kernel.Module.NewFunction(kernel.Name+".body", kernel.ElemType)
	body.Linkage, body.Pos, body.Attrs = "internal", kernel.Pos, kernel.Attrs.Copy()
	body.Attrs.CallingConv = "spir_func"
	for _, call := range kernel.Calls() {
		call.SetOperand(call.NumOperands()-1, &body.Value)
		call.Attrs = body.Attrs
	}
	body.TakeBody(kernel)
	for i, param := range kernel.Params {
		param.ReplaceUses(body.Params[i])
	}
	b := ir.AtEnd(kernel.NewBlock("entry"))
	call := b.Call(body, kernel.Params...)
	call.Attrs = body.Attrs
	if call.Type == ir.Void {
		b.Ret()
	} else {
		b.Ret(call)
	}
}

// replaceBuiltinVariable turns the loads of a built-in variable into calls, through any casts and GEPs.
func replaceBuiltinVariable(g *ir.Global) {
	type place struct{ pointer, lane *ir.Value }
	m, name, laneType := g.Module, g.Name, g.ElemType.Scalar()
	m.ExpandConstantUsers(&g.Value)
	m.Rename(&g.Value, "")
	read := func(b *ir.Builder, lane *ir.Value) *ir.Value {
		if !g.ElemType.IsVector() {
			return b.Intrinsic(name, nil, ir.PureAttrs, laneType)
		}
		return b.Intrinsic(name, nil, ir.PureAttrs, laneType, lane)
	}
	for work := []place{{&g.Value, m.I32(0)}}; len(work) > 0; work = work[1:] {
		for _, user := range work[0].pointer.Users() {
			switch at := work[0]; {
			case !user.IsInstruction():
			case user.Op == ir.OpBitCast || user.Op == ir.OpAddrSpaceCast:
				work = append(work, place{user, at.lane})
			case user.Op == ir.OpGEP && user.Type.IsPointer() && laneType.IsInt():
				work = append(work, place{user, advanceLane(user, at.lane, int64(m.Layout().Size(laneType)))})
			case user.Op == ir.OpLoad && user.Type == laneType:
				user.ReplaceWith(read(ir.Before(user), at.lane))
			case user.Op == ir.OpLoad && user.Type.Scalar() == laneType && user.Type.Len <= 4:
				b, lanes := ir.Before(user), make([]*ir.Value, user.Type.Len)
				for i := range lanes {
					lanes[i] = read(b, b.Add(at.lane, m.I32(i)))
				}
				user.ReplaceWith(b.Compose(user.Type, lanes))
			default:
				ir.Failf(user, "@%s is a built-in variable, and can only be loaded as %s", name, g.ElemType)
			}
		}
	}
}

func advanceLane(gep, lane *ir.Value, laneSize int64) *ir.Value {
	b := ir.Before(gep)
	offset, terms := b.Module.Layout().GEPOffset(gep, nil)
	bytes := b.Module.Int(ir.I32, offset)
	for _, term := range terms {
		bytes = b.Add(bytes, b.Scale(b.Resize(term.Index, ir.I32, true), term.Stride))
	}
	return b.Add(lane, b.Binary(ir.OpSDiv, bytes, b.Module.Int(ir.I32, laneSize)))
}

// reverseBits swaps neighbouring bits, then pairs, and so on. OpBitReverse is for shaders only.
func reverseBits(c generic.Call) *ir.Value {
	if c.Width() > 64 {
		return nil
	}
	if !isWord(c.T.Scalar()) {
		wide := c.Module.WithScalar(c.T, c.Module.IntType(max(8, 1<<bits.Len(uint(c.Width()-1)))))
		reversed := c.Apply(intrinsic.BitReverse, c.Resize(c.X, wide, false))
		return c.Resize(c.Binary(ir.OpLShr, reversed, c.Module.Int(wide, int64(wide.Scalar().Bits-c.Width()))), c.T, false)
	}
	x := c.X
	for span := 1; span < c.Width(); span *= 2 {
		mask, shift := c.Int(int64(^uint64(0)/(1<<span+1))), c.Int(int64(span))
		up, down := c.Binary(ir.OpShl, c.Binary(ir.OpAnd, x, mask), shift), c.Binary(ir.OpAnd, c.Binary(ir.OpLShr, x, shift), mask)
		x = c.Binary(ir.OpOr, up, down)
	}
	return x
}

func isWord(t *ir.Type) bool { return t == ir.I8 || t == ir.I16 || t == ir.I32 || t == ir.I64 }

func hasOddLanes(t *ir.Type) bool { return t.Scalar().IsInt() && !isWord(t.Scalar()) }

// accessBytes moves integers that have no size in SPIR-V's memory one byte at a time.
func accessBytes(v *ir.Value) {
	b, t := ir.Before(v), v.AccessType()
	m := b.Module
	size := m.Layout().StoreSize(t)
	m.Meter.Expand(size)
	exact, whole := m.IntType(t.Lanes()*t.Scalar().Bits), m.IntType(8*size)
	base := b.Cast(ir.OpBitCast, v.Pointer(), m.PointerTo(ir.I8, v.Pointer().Type.AddrSpace))
	bits := m.Zero(whole)
	if v.Op == ir.OpStore {
		bits = b.Cast(ir.OpZExt, b.Cast(ir.OpBitCast, v.Operand(0), exact), whole)
	}
	for i := range size {
		at, shift := b.GEP(ir.I8, base, m.I32(i)), m.Int(whole, int64(8*i))
		if v.Op == ir.OpStore {
			b.Store(b.Cast(ir.OpTrunc, b.Binary(ir.OpLShr, bits, shift), ir.I8), at, 1).Flags = v.Flags
		} else {
			loaded := b.Load(ir.I8, at, 1)
			loaded.Flags = v.Flags
			bits = b.Binary(ir.OpOr, bits, b.Binary(ir.OpShl, b.Cast(ir.OpZExt, loaded, whole), shift))
		}
	}
	if v.Op == ir.OpLoad {
		v.ReplaceUses(b.Cast(ir.OpBitCast, b.Cast(ir.OpTrunc, bits, exact), t))
	}
	v.Erase()
}

func isOddVector(t *ir.Type) bool {
	return t.IsVector() && (t.Elem.IsPointer() || !slices.Contains([]int{2, 3, 4, 8, 16}, t.Len))
}

// hasOddVector picks the instructions on vectors that SPIR-V lacks, or whose bits it cannot reach.
func hasOddVector(v *ir.Value) bool {
	odd := func(t *ir.Type) bool { return isOddVector(t) || v.Op == ir.OpBitCast && t.Scalar() == ir.I1 }
	for _, operand := range v.Operands() {
		if odd(operand.Type) {
			return true
		}
	}
	return odd(v.Type)
}
