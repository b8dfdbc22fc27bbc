// Package exec runs compute shaders and kernels on the CPU, before or after any
// pass. It judges the passes, so it shares none of their analyses, and it
// never changes the module.
//
// A decoder turns the functions that the entry point reaches into ops on scalar
// registers, with each intrinsic taken from a table. A machine then runs the
// threads of each group in turn.
package exec

import (
	"cmp"
	"slices"
	"strings"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/exec/layout"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/shader"
)

const defaultWaveSize = 32

// What float arithmetic keeps of a subnormal: Direct3D keeps the sign, and OpenCL all of it.
const (
	flushSubnormals = 1 << 31
	keepSubnormals  = 1<<32 - 1
)

// machine is one run of a job.
type machine struct {
	module *ir.Module
	job    *job.Job
	meter  *limit.Meter
	layout *layout.Layout
	// vulkan and kernel tell the conventions that apply; with neither, they are those of Direct3D.
	vulkan, kernel bool
	// described is what the module's interface says of the entry. IR that was raised from DXIL says it nowhere else.
	described *shader.Entry
	// hasSets says that the source's bindings are Vulkan's, which those of IR raised from DXIL are not.
	hasSets       bool
	warnings      []string
	incomparable  string
	subnormalBits uint64
	groupSize     [3]uint32
	waveSize      int
	// squareQuads makes each four lanes a square of threads. quadsInRows says that the shader model does not ask for that.
	squareQuads, quadsInRows bool
	// dxil is what finished DXIL says of itself, once that is needed.
	dxil *dxil.Shader

	code []op
	// sources holds the instruction behind each op.
	sources  []*ir.Value
	funcs    []arith.Func
	natives  []func(*thread)
	meetings []*meeting
	places   []place

	memory
	reserved int
	// buffers follows the job's resources.
	buffers [][]buffer
	// implicit gives one more than the resource of each implicit binding, by its order.
	implicit map[uint32]int
	// touched, unless nil, lists the only bindings that count; unbound is the one that stopped the run.
	touched []declaration
	unbound *declaration
	// surfaces gives the buffer behind each of Intel's bindless handles.
	surfaces map[uint64]uint64
	// spaces gives the buffer into which the pointers of an address space are offsets.
	spaces map[int]uint64
	shared []sharedBlock
	output []byte

	// first is the state in which each thread starts.
	first        thread
	idle, active []*thread
}

// Run runs a job on a verified module, counting its work on meter. It fails through diag.
func Run(module *ir.Module, j *job.Job, meter *limit.Meter) *job.Outcome {
	intrinsics.once.Do(buildTables)
	entry := findEntry(module, j.Entry)
	// Unoptimised code makes handles that it never uses, and those have no claim to a register.
	// If an implicit binding finds none left, run again with only what threads have touched.
	var touched []declaration
	for {
		m := newMachine(entry, j, meter)
		m.touched = touched
		err := diag.Catch(func() {
			m.compile(entry)
			m.dispatch()
		})
		if err == nil {
			return m.outcome()
		}
		if m.unbound == nil || slices.Contains(touched, *m.unbound) {
			panic(err)
		}
		touched = append(touched, *m.unbound)
	}
}

func newMachine(entry *ir.Function, j *job.Job, meter *limit.Meter) *machine {
	module, attrs := entry.Module, entry.Attrs.Function()
	m := &machine{
		module: module, job: j, meter: meter, layout: layout.New(module.DataLayout),
		vulkan: strings.Contains(module.Triple, "-vulkan"), subnormalBits: flushSubnormals,
		memory: memory{views: map[view]uint64{}, strayIndex: map[uint64]uint64{}, nextNarrow: firstNarrow},
	}
	m.kernel = !m.vulkan && !shader.IsDirectX(module) && !shader.IsHLSLEntry(entry)
	m.hasSets = m.vulkan && !slices.ContainsFunc(shader.Of(module).Resources, func(r *shader.Resource) bool { return r.Register.Direct3D })
	m.described = cmp.Or(shader.EntryOf(entry), new(shader.Entry))
	if m.kernel || attrs.Get("fp32-denorm-mode") == "preserve" || m.described.Denormals == shader.PreserveDenormals {
		m.subnormalBits = keepSubnormals
	}
	m.setSizes(entry)
	m.copyBuffers()
	return m
}

func (m *machine) copyBuffers() {
	m.addRegion(region{})
	m.surfaces, m.spaces = map[uint64]uint64{}, map[int]uint64{}
	for i := range m.job.Resources {
		res := &m.job.Resources[i]
		list := make([]buffer, len(res.Data))
		for k, data := range res.Data {
			m.reserve(len(data))
			list[k] = newBuffer(res, data)
		}
		m.buffers = append(m.buffers, list)
		// This is the region that job.Address promises.
		start := m.open(view{kind: plain, buffer: &list[0], stride: 1})
		if res.Surface != nil {
			m.surfaces[uint64(*res.Surface)] = start
		}
		if res.AddressSpace != nil {
			m.spaces[int(*res.AddressSpace)] = start
		}
	}
	m.void, _ = m.allocate(0)
}

// compile decodes the entry point, and the code that starts each thread.
func (m *machine) compile(entry *ir.Function) {
	d := &decoder{
		machine: m, at: &entry.Value,
		functions: map[*ir.Function]*function{}, literals: map[uint64]reg{0: zero}, addresses: map[*ir.Global]uint64{},
	}
	for range numFixedRegs {
		d.newReg()
	}
	d.fixed[zero] = true
	d.assignImplicitBindings()
	d.bindCBufferMembers()
	d.layOutLocalMemory(entry)
	var starters []*function
	for _, f := range constructors(m.module, entry) {
		starters = append(starters, d.decode(f))
	}
	main := d.decode(entry)
	d.body, d.at, m.first.pc = &body{function: new(function), graph: cfg.New(entry)}, &entry.Value, int32(len(m.code))
	d.setBuiltInVariables()
	for _, fn := range starters {
		d.invoke(fn, nil)
	}
	d.invoke(main, d.arguments(entry))
	d.put(op{code: opReturn})
}

// constructors returns the functions of llvm.global_ctors that the entry point does not call itself.
func constructors(module *ir.Module, entry *ir.Function) []*ir.Function {
	table := module.Lookup("llvm.global_ctors")
	if table == nil || table.Op != ir.OpGlobal || table.NumOperands() == 0 {
		return nil
	}
	rows := slices.DeleteFunc(table.Operand(0).AppendOperands(nil), func(row *ir.Value) bool { return row.NumOperands() < 2 })
	slices.SortStableFunc(rows, func(a, b *ir.Value) int { return cmp.Compare(a.Operand(0).Bits, b.Operand(0).Bits) })
	var list []*ir.Function
	for _, row := range rows {
		f := row.Operand(1).AsFunction()
		if f != nil && !f.IsDeclaration() && !slices.ContainsFunc(f.Calls(), func(call *ir.Value) bool { return call.Parent() == entry }) {
			list = append(list, f)
		}
	}
	return list
}

func (m *machine) outcome() *job.Outcome {
	out := &job.Outcome{Output: string(m.output), Warnings: m.warnings, Incomparable: m.incomparable}
	for _, list := range m.buffers {
		buffers, counters := make([][]byte, len(list)), make([]uint32, len(list))
		counted := list[0].HasCounter
		for i, b := range list {
			buffers[i], counters[i], counted = b.data, b.count(), counted || b.counter.counted || b.count() != b.Counter
		}
		out.Buffers, out.Counters, out.Counted = append(out.Buffers, buffers), append(out.Counters, counters), append(out.Counted, counted)
	}
	return out
}
