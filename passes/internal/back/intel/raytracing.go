package intel

import (
	"math"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// regionNames are the ray-tracing memory regions. Where two share a space, the first counts.
var regionNames = [...]string{"RTAsyncStack", "SWHotZone", "SWStack", "RTSyncStack"}

// region is one of them, as rtInfo describes it.
type region struct {
	name  string
	space int
	// offset leads from the base to the region's surface state. It is -1 if rtInfo has none.
	offset int64
}

// makeRayTracingStateful rewrites loads and stores in the ray-tracing regions,
// where a pointer is an offset into a surface.
//
//	%v = load i32, ptr addrspace(3080194) %p, align 16
//
// becomes
//
//	%state = add i32 %baseSSHOffset, 64
//	%offset = ptrtoint ptr addrspace(3080194) %p to i32
//	%surface = inttoptr i32 %state to ptr addrspace(3080194)
//	%v = call i32 @llvm.genx.GenISA.ldraw.indexed.i32.p3080194(ptr addrspace(3080194) %surface, i32 %offset, i32 16, i1 false)
func makeRayTracingStateful(c *pass.Context) {
	r := rayTracing{Context: c, regions: readRegions(c.Module), pushInfo: field(moduleMD(c.Module), "pushInfo")}
	if base, given := c.IntOption("known-base"); given && (base < 0 || base > math.MaxUint32) {
		diag.Raisef(diag.BadUsage, "known-base must fit in 32 bits, which %d does not", base)
	}
	if len(r.regions) == 0 {
		return
	}
	for _, f := range c.Module.Definitions() {
		for v := range f.Instructions() {
			r.visit(v)
		}
	}
}

type rayTracing struct {
	*pass.Context
	regions  []region
	pushInfo *ir.Metadata
	// globalData and invariant are made on first use.
	globalData *ir.Type
	invariant  *ir.Metadata
}

func readRegions(m *ir.Module) (regions []region) {
	info := field(moduleMD(m), "rtInfo")
	for _, name := range regionNames {
		r := region{name: name, space: intField(info, name+"Addrspace", -1), offset: -1}
		if offset, ok := field(info, name+"SurfaceStateOffset").At(1).At(1).Int(); ok {
			r.offset = int64(uint32(offset))
		}
		if r.space >= 0 {
			regions = append(regions, r)
		}
	}
	return regions
}

func (r *rayTracing) regionOf(pointer *ir.Value) *region {
	for i := range r.regions {
		if t := pointer.Type.Scalar(); t.IsPointer() && t.AddrSpace == r.regions[i].space {
			return &r.regions[i]
		}
	}
	return nil
}

func (r *rayTracing) visit(v *ir.Value) {
	switch v.Op {
	case ir.OpLoad, ir.OpStore, ir.OpAtomicRMW, ir.OpCmpXchg:
		if in := r.regionOf(v.Pointer()); in != nil {
			r.rewrite(v, in)
		}
	case ir.OpCall:
		for _, operand := range v.Operands() {
			if in := r.regionOf(operand); in != nil {
				checkCall(v, in)
			}
		}
	}
}

// checkCall refuses the intrinsics that would take an offset for an address.
func checkCall(call *ir.Value, in *region) {
	switch name := call.Intrinsic(); {
	case strings.HasSuffix(genISAName(call), "atomicrawA64"):
		failAtomic(call, in)
	case strings.HasPrefix(name, "llvm.mem"):
		ir.Failf(call, "%s has no stateful form for the %s; run lower-mem-intrinsics first", name, in.name)
	case strings.HasPrefix(name, "llvm.masked."):
		ir.Failf(call, "%s has no stateful form for the %s", name, in.name)
	}
}

func failAtomic(v *ir.Value, in *region) {
	ir.Failf(v, "an atomic access to the %s (address space %d) has no stateful form", in.name, in.space)
}

func (r *rayTracing) rewrite(access *ir.Value, in *region) {
	if access.Ordering != ir.NotAtomic {
		failAtomic(access, in)
	}
	m, b, name := r.Module, ir.Before(access), access.Name
	base := r.surfaceStateBase(b)
	state := b.Binary(ir.OpAdd, base, m.Int(base.Type, r.surfaceStateOffset(access, in)))
	offset := b.Cast(ir.OpPtrToInt, access.Pointer(), ir.I32)
	surface := b.Cast(ir.OpIntToPtr, state, m.PointerTo(ir.I8, in.space))
	if loaded := replaceWithRaw(b, access, surface, offset); loaded != nil {
		ir.Named(name, loaded)
	}
}

func (r *rayTracing) surfaceStateOffset(access *ir.Value, in *region) int64 {
	offset := in.offset
	if offset < 0 {
		ir.Failf(access, "rtInfo gives the %s an address space but no %[1]sSurfaceStateOffset", in.name)
	}
	if in.space&bufferTypeMask == sshBindlessType {
		shift, _ := r.IntOption("offset-shift")
		offset <<= shift
		if offset > math.MaxUint32 {
			ir.Failf(access, "%sSurfaceStateOffset is %d, which does not fit in 32 bits when shifted by %d", in.name, in.offset, shift)
		}
	}
	return offset
}

// Where RayDispatchGlobalData keeps the base, and how the runtime aligns it.
const (
	baseSSHOffsetField    = 24
	baseSurfaceStateBytes = 160
	globalDataAlign       = "256"
)

func (r *rayTracing) surfaceStateBase(b *ir.Builder) *ir.Value {
	m := r.Module
	pushed := func(t *ir.Type, name string) *ir.Value {
		return runtimeValue.call(b, []*ir.Type{t}, t, m.I32(intField(r.pushInfo, name, 0)))
	}
	if r.BoolOption("efficient-64b") {
		data := b.Cast(ir.OpIntToPtr, pushed(ir.I64, "inlineRTGlobalPtrOffset"), m.PointerTo(ir.I64, globalSpace))
		return r.loadInvariant(b, ir.I64, b.GEP(ir.I64, data, m.I32(baseSurfaceStateBytes/8)), "baseSurfaceStatePointer")
	}
	if r.Option("shader") != "raytracing" {
		return pushed(ir.I32, "rtSyncSurfPtrOffset")
	}
	if known, given := r.IntOption("known-base"); given {
		return m.Int(ir.I32, known)
	}
	if r.globalData == nil {
		r.globalData = globalDataType(m)
	}
	pointer := m.PointerTo(r.globalData, globalSpace)
	data := ir.Named("globalPtr", globalBufferPointer.call(b, []*ir.Type{pointer}, pointer))
	data.Attrs = &ir.Attributes{Ret: ir.AttrSet{{Key: "align", Value: globalDataAlign}}}
	return r.loadInvariant(b, ir.I32, b.GEP(r.globalData, data, m.I32(0), m.I32(baseSSHOffsetField)), "baseSSHOffset")
}

func (r *rayTracing) loadInvariant(b *ir.Builder, t *ir.Type, address *ir.Value, name string) *ir.Value {
	if r.invariant == nil {
		r.invariant = r.Module.MDTuple()
	}
	address.Flags, address.Name = ir.InBounds, "&"+name
	loaded := ir.Named(name, b.Load(t, address, t.Bits/8))
	loaded.SetMetadata("invariant.load", r.invariant)
	return loaded
}

// globalDataType returns the module's RayDispatchGlobalData if the base is where we expect it, and else defines one.
func globalDataType(m *ir.Module) *ir.Type {
	const name = "struct.IGC::RayDispatchGlobalData"
	if t := m.NamedStruct(name); len(t.Fields) > baseSSHOffsetField && t.Fields[baseSSHOffsetField] == ir.I32 {
		return t
	}
	u32, u64 := ir.I32, ir.I64
	return m.DefineStruct(name, []*ir.Type{
		u64, u64, u32, u32, u32, u32, u64, u64, u64, u32, u32, u32, u32, u64, u64, u64, u32, u32, u64, u64, u64, u32, u32, u64,
		u32, u32, u32, u32, m.ArrayOf(u32, 3), u32,
	}, false)
}
