// Package check holds the rules of Microsoft's validator that an input can make
// a lowered module break. It reports them with the place in the input, which the validator cannot.
package check

import (
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Direct3D 12's limits.
const (
	maxThreads      = 1024
	maxThreadsZ     = 64
	maxSharedBytes  = 32768
	maxCBufferBytes = 65536
	maxStride       = 2048
)

// NewestValidator is the minor version of the newest validator whose container can be written.
const NewestValidator = 9

type checker struct {
	*dxil.Shader
	m *ir.Module
	// entry is the function being checked. One that a library exports has the stage Library.
	entry *dxil.Entry
}

// Module stops the job at the first rule that m, which s describes, breaks.
func Module(m *ir.Module, s *dxil.Shader) {
	c := checker{Shader: s, m: m}
	c.versions()
	c.resources()
	c.globals()
	for _, f := range m.Functions() {
		isLinked := s.Stage == shader.Library && !f.IsInternal()
		switch {
		case s.EntryOf(f) != nil:
		case isLinked && (f.IsDeclaration() || !f.HasUses()):
		case !f.HasUses():
			ir.Failf(&f.Value, "@%s is unused, and only a library may export functions", f.Name)
		case !f.IsDeclaration():
			ir.Failf(f.Users()[0], "@%s is not inlined, and a shader can call only DXIL operations", f.Name)
		case !strings.HasPrefix(f.Intrinsic, "dx.op."):
			ir.Failf(f.Users()[0], "@%s has no body, and a shader can call only DXIL operations", f.Name)
		}
	}
	for _, f := range m.Definitions() {
		c.entry = s.EntryOf(f)
		if c.entry != nil {
			c.entryPoint()
		} else {
			c.entry = &dxil.Entry{Entry: shader.Entry{Function: f, Stage: shader.Library}}
		}
		c.body(f)
	}
}

func (c *checker) mayHaveGroups() bool {
	return c.entry.Stage.HasThreadGroups() || c.entry.Stage == shader.Library
}

func (c *checker) versions() {
	if c.Stage == shader.Library && c.Model < 3 {
		diag.Failf(diag.Pos{}, "a library needs shader model 6.3, not %s", c.Model)
	}
	if v := c.Validator; v != (dxil.Version{}) && (v.Major != 1 || v.Minor > NewestValidator) {
		diag.Failf(diag.Pos{}, "!dx.valver is %s, but the newest validator known is 1.%d", v, NewestValidator)
	}
	for _, named := range c.m.NamedMetadata {
		if !strings.HasPrefix(named.Name, "dx.") && named.Name != "llvm.ident" && named.Name != "llvm.module.flags" {
			diag.Failf(diag.Pos{}, "DXIL cannot hold !%s", named.Name)
		}
	}
}

func (c *checker) entryPoint() {
	f, threads := &c.entry.Function.Value, c.entry.Threads
	mode := f.Attrs.Function().Find("fp32-denorm-mode")
	if mode != nil && !slices.Contains([]string{"any", "ftz", "preserve"}, mode.Value) {
		ir.Failf(f, "fp32-denorm-mode must be any, ftz or preserve, not %q", mode.Value)
	}
	switch {
	case !shader.Common.Has(c.entry.Stage):
		ir.Failf(f, "the IR does not hold what DXIL needs to know of a %s shader; %s shaders are supported",
			c.entry.Stage, shader.Common.Join("and"))
	case c.entry.Function.Result() != ir.Void || len(c.entry.Function.Params) > 0:
		ir.Failf(f, "an entry point takes no parameters and returns void")
	case !dxil.WaveSizeStages.Has(c.entry.Stage) && c.entry.Wave != shader.WaveSize{}:
		ir.Failf(f, "a %s shader cannot have a wave size", c.entry.Stage)
	case !c.entry.Stage.HasThreadGroups():
		return
	case slices.Min(threads[:]) == 0:
		ir.Failf(f, "a %s shader needs hlsl.numthreads, with three numbers above 0", c.entry.Stage)
	case slices.Max(threads[:]) > maxThreads || threads[2] > maxThreadsZ || threads[0]*threads[1]*threads[2] > maxThreads:
		ir.Failf(f, "a group has at most %d threads, and %d along z; this one has %d x %d x %d",
			maxThreads, maxThreadsZ, threads[0], threads[1], threads[2])
	}
	if wave := c.entry.Wave; !isWaveSize(wave) {
		ir.Failf(f, "hlsl.wavesize is %d,%d,%d, but must be powers of two from 4 to 128: "+
			"a size, or a least and a greater one and perhaps one between", wave.Min, wave.Max, wave.Preferred)
	}
}

func isWaveSize(w shader.WaveSize) bool {
	isSize := func(n int) bool { return n >= 4 && n <= 128 && n&(n-1) == 0 }
	if w.Max == 0 {
		return w.Preferred == 0 && (w.Min == 0 || isSize(w.Min))
	}
	return isSize(w.Min) && isSize(w.Max) && w.Min < w.Max &&
		(w.Preferred == 0 || isSize(w.Preferred) && w.Preferred >= w.Min && w.Preferred <= w.Max)
}

func (c *checker) resources() {
	for _, r := range c.Resources {
		isStructured := r.Type.Kind == handle.StructuredBuffer
		switch {
		case r.Class == handle.CBV && r.Size > maxCBufferBytes:
			ir.Failf(r.Site, "%s has %d bytes, but a cbuffer holds at most %d", r, r.Size, maxCBufferBytes)
		case isStructured && r.Size > maxStride:
			ir.Failf(r.Site, "an element of %s has %d bytes, but the limit is %d", r, r.Size, maxStride)
		case isStructured && r.Size%4 != 0 && !c.Native16:
			ir.Failf(r.Site, "an element of %s has %d bytes, which %s", r, r.Size, needsNative16)
		case r.Type.ROV && !dxil.ROVStages.Has(c.Stage):
			ir.Failf(r.Site, "%s is rasterizer-ordered, which only a %s shader can use, not a %s shader",
				r, dxil.ROVStages.Join("or"), c.Stage)
		}
	}
}

func (c *checker) globals() {
	for _, g := range c.m.Globals() {
		space := g.Type.AddrSpace
		switch {
		case c.Symbols[&g.Value] != nil:
		case !g.HasUses():
			ir.Failf(&g.Value, "@%s is unused, which DXIL does not allow", g.Name)
		case !isStorable(g.ElemType):
			ir.Failf(&g.Value, "a variable in DXIL is a scalar or a flat array, not %s", g.ElemType)
		case space == ir.GroupSharedSpace && g.Initializer() != nil && !g.Initializer().IsUndefined() && !g.Initializer().IsZero():
			ir.Failf(&g.Value, "groupshared memory starts undefined, so @%s cannot have an initial value", g.Name)
		case space == ir.GroupSharedSpace:
		case space != 0:
			ir.Failf(&g.Value, "DXIL has no variables in address space %d", space)
		case !g.IsInternal() || g.Initializer() == nil:
			ir.Failf(&g.Value, "@%s is external, but a shader can reach outside data only through resources", g.Name)
		}
	}
}

// sharedMemory adds up the groupshared variables that f uses.
func (c *checker) sharedMemory(f *ir.Function) {
	total, counted := 0, map[*ir.Value]bool{}
	for v := range f.Instructions() {
		if v.NumOperands() == 0 {
			continue
		}
		g := v.Pointer()
		for g.IsConstantExpr() {
			g = g.Operand(0)
		}
		if g.Op != ir.OpGlobal || g.Type.AddrSpace != ir.GroupSharedSpace || counted[g] {
			continue
		}
		counted[g] = true
		total += c.m.Layout().Size(g.ElemType)
		if !c.mayHaveGroups() {
			ir.Failf(v, "a %s shader has no groupshared memory", c.entry.Stage)
		}
		if total > maxSharedBytes {
			ir.Failf(g, "with @%s the shader has %d bytes of groupshared memory, but the limit is %d", g.Name, total, maxSharedBytes)
		}
	}
}

func isScalar(t *ir.Type) bool { return t == ir.I1 || dxil.ComponentOf(t, true) != dxil.NoComponent }

func isStorable(t *ir.Type) bool { return isScalar(t) || t.Kind == ir.ArrayKind && isScalar(t.Elem) }
