package resource

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
)

const cbufferList = "hlsl.cbs"

// CBuffer is one node of !hlsl.cbs.
type CBuffer struct {
	// Handle is the global that holds the buffer's handle.
	Handle *ir.Global
	// Layout is the struct of the members and their padding, or a dx.Layout.
	Layout  *ir.Type
	Members []Member
}

// Member is a field of a cbuffer's layout that is no padding.
type Member struct {
	Field int
	// Global is nil where the optimiser removed it.
	Global *ir.Global
}

// Name is that of the cbuffer in the source.
func (buffer CBuffer) Name() string { return strings.TrimSuffix(buffer.Handle.Name, ".cb") }

// Name is that of a member that has its Global.
func (m Member) Name() string { return demangle(m.Global.Name) }

// CBuffers lists the nodes of !hlsl.cbs that are well formed.
func CBuffers(m *ir.Module) (buffers []CBuffer) {
	for _, node := range m.Named(cbufferList) {
		buffer, _ := readCBuffer(node)
		if buffer.Layout != nil {
			buffers = append(buffers, buffer)
		}
	}
	return buffers
}

// fieldsOf returns the struct of a cbuffer layout.
func fieldsOf(layout *ir.Type) *ir.Type {
	if handle.IsLayout(layout) {
		return layout.Fields[0]
	}
	return layout
}

func globalIn(md *ir.Metadata) *ir.Global {
	if v := md.Value(); v != nil {
		return v.AsGlobal()
	}
	return nil
}

// readCBuffer reads a node. A misfit is a member that the node gives no place.
func readCBuffer(node *ir.Metadata) (buffer CBuffer, misfit *ir.Global) {
	fields := &ir.Type{}
	buffer.Handle = globalIn(node.At(0))
	if buffer.Handle != nil {
		if t, ok := handle.Describe(buffer.Handle.ElemType); ok && t.Kind == handle.CBuffer && fieldsOf(t.Elem).Kind == ir.StructKind {
			buffer.Layout, fields = t.Elem, fieldsOf(t.Elem)
		}
	}
	if buffer.Layout != nil {
		buffer.Handle.Module.Meter.Search(8 * len(fields.Fields))
	}
	for i, field := range fields.Fields {
		if !field.IsPadding() {
			buffer.Members = append(buffer.Members, Member{i, globalIn(node.At(1 + len(buffer.Members)))})
		}
	}
	for i := 1 + len(buffer.Members); i < node.Len() && misfit == nil; i++ {
		misfit = globalIn(node.At(i))
	}
	return buffer, misfit
}

// takeCBuffers reads and removes !hlsl.cbs, whose buffers must be of the given target.
func takeCBuffers(m *ir.Module, vulkan bool) []CBuffer {
	var buffers []CBuffer
	isMember := make([]bool, m.NumConstants())
	for _, node := range m.Named(cbufferList) {
		buffer, misfit := readCBuffer(node)
		if misfit != nil {
			ir.Failf(&misfit.Value, "!hlsl.cbs lists @%s without a cbuffer handle that has a field for it", misfit.Name)
		}
		if buffer.Layout == nil {
			continue
		}
		if t, _ := handle.Describe(buffer.Handle.ElemType); t.Vulkan != vulkan {
			ir.Failf(&buffer.Handle.Value, "the cbuffer @%s is of another target than this pass", buffer.Handle.Name)
		}
		buffers = append(buffers, buffer)
		// Clang 23 keeps the handle alive for this pass.
		isMember[buffer.Handle.ID] = true
		for _, at := range buffer.Members {
			if at.Global != nil {
				isMember[at.Global.ID] = true
			}
		}
	}
	dropFromUsedLists(m, func(g *ir.Global) bool { return isMember[g.ID] })
	m.SetNamed(cbufferList)
	return buffers
}

// loadHandle builds a load of the buffer's handle.
func (buffer CBuffer) loadHandle(b *ir.Builder) *ir.Value {
	return ir.Named(buffer.Handle.Name, b.Load(buffer.Handle.ElemType, &buffer.Handle.Value, 0))
}

// getPointer builds the pointer to a member from its place, an offset or a field.
func (buffer CBuffer) getPointer(b *ir.Builder, g *ir.Global, at int) *ir.Value {
	overloads := []*ir.Type{g.Type, buffer.Handle.ElemType}
	return b.CallIntrinsic(intrinsic.GetPointer, overloads, g.Type, buffer.loadHandle(b), b.Module.I32(at))
}

// replaceGlobal erases g, giving each instruction that uses it a pointer of its own.
func replaceGlobal(g *ir.Global, pointer func(*ir.Builder) *ir.Value) {
	m := g.Module
	m.ExpandConstantUsers(&g.Value)
	for _, user := range g.Users() {
		if !user.IsInstruction() {
			ir.Failf(&g.Value, "the address of @%s is not a constant, so no initializer can hold it", g.Name)
		}
		m.Meter.Search(user.NumOperands())
		var made *ir.Value
		// Entries of a phi for one predecessor must stay equal.
		var byBlock map[*ir.Block]*ir.Value
		for i, operand := range user.Operands() {
			switch {
			case operand != &g.Value:
				continue
			case user.Op == ir.OpPhi:
				from := user.IncomingBlock(i)
				if byBlock == nil {
					byBlock = map[*ir.Block]*ir.Value{}
				}
				if byBlock[from] == nil {
					byBlock[from] = pointer(ir.Before(from.Terminator()))
				}
				made = byBlock[from]
			case made == nil:
				made = pointer(ir.Before(user))
			}
			user.SetOperand(i, made)
		}
	}
	g.Erase()
}

// dropFromUsedLists takes the chosen globals out of llvm.used and llvm.compiler.used.
func dropFromUsedLists(m *ir.Module, choose func(*ir.Global) bool) {
	for _, name := range [...]string{"llvm.used", "llvm.compiler.used"} {
		list := m.Lookup(name)
		if list == nil || list.Op != ir.OpGlobal || list.NumOperands() == 0 || list.Operand(0).Op != ir.OpAggregate {
			continue
		}
		entries := list.Operand(0).AppendOperands(nil)
		kept := slices.DeleteFunc(slices.Clone(entries), func(entry *ir.Value) bool {
			g := address.Root(entry).AsGlobal()
			return g != nil && choose(g)
		})
		if len(kept) == 0 {
			list.AsGlobal().Erase()
		} else if len(kept) < len(entries) {
			list.ElemType = m.ArrayOf(kept[0].Type, len(kept))
			list.Type = m.PointerTo(list.ElemType, list.Type.AddrSpace)
			list.AsGlobal().SetInitializer(m.Aggregate(list.ElemType, kept))
		}
	}
}

// lowerDirectXCBuffers is dxil-cbuffer-access. Clang makes each member of a
// cbuffer a global; this reaches it through the buffer instead:
//
//	load float, ptr addrspace(2) @scale
//	->  %p = getpointer(load @Constants.cb, 20)
//	    load float, ptr addrspace(2) %p
func lowerDirectXCBuffers(c *pass.Context) {
	m := c.Module
	var older rowLayouts
	for _, buffer := range takeCBuffers(m, false) {
		for _, at := range buffer.Members {
			switch {
			case at.Global == nil || at.Global.IsErased():
			case handle.IsLayout(buffer.Layout):
				older.add(buffer, at)
			default:
				offset := m.Layout().Offset(buffer.Layout, at.Field)
				replaceGlobal(at.Global, func(b *ir.Builder) *ir.Value { return buffer.getPointer(b, at.Global, offset) })
			}
		}
	}
	older.lower(m)
}

// lowerVulkanCBuffers is spirv-cbuffer-access, which does the same with the number of the field:
//
//	load float, ptr addrspace(12) @scale
//	->  %p = getpointer(handlefrombinding(...), 2)
//	    load float, ptr addrspace(12) %p
func lowerVulkanCBuffers(c *pass.Context) {
	for _, buffer := range takeCBuffers(c.Module, true) {
		for _, at := range buffer.Members {
			if at.Global != nil && !at.Global.IsErased() {
				replaceGlobal(at.Global, func(b *ir.Builder) *ir.Value {
					return buffer.getPointer(b, at.Global, at.Field)
				})
			}
		}
	}
	forward(c.Module, func(g *ir.Global) bool {
		t, _ := handle.Describe(g.ElemType)
		return t.Kind == handle.CBuffer
	})
}

// lowerPushConstants is spirv-pushconstant-access:
//
//	@block = external addrspace(13) global %S
//	load i32, ptr addrspace(13) @block
//	->  @block.1 = external addrspace(13) global target("spirv.PushConstant", %S)
//	    %p = pushconstant.getpointer(@block.1)
//	    load i32, ptr addrspace(13) %p
func lowerPushConstants(c *pass.Context) {
	m := c.Module
	isPlain := func(g *ir.Global) bool {
		return g.Type.AddrSpace == shader.PushConstantSpace && !g.Alias && !g.ElemType.IsTarget("spirv.PushConstant")
	}
	dropFromUsedLists(m, isPlain)
	for _, g := range m.Globals() {
		if !isPlain(g) {
			continue
		}
		block := m.NewGlobal(g.Name, m.TargetType("spirv.PushConstant", []*ir.Type{g.ElemType}, nil), shader.PushConstantSpace)
		block.Pos, block.ReadOnly, block.ExternallyInitialized = g.Pos, g.ReadOnly, g.ExternallyInitialized
		block.ThreadLocal, block.Visibility = g.ThreadLocal, g.Visibility
		block.MoveBefore(g)
		if listed := shader.Of(m).PushConstantsIn(g); listed != nil {
			listed.Block = block
		}
		replaceGlobal(g, func(b *ir.Builder) *ir.Value {
			return b.CallIntrinsic(intrinsic.PushConstantPointer, []*ir.Type{g.Type, block.Type}, g.Type, &block.Value)
		})
	}
}
