package raise

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// findEntries returns the entry points that the output will have.
func (r *raiser) findEntries() []*dxil.Entry {
	s := r.shader
	s.CheckStage()
	switch {
	case s.Stage != shader.Library && len(s.Entries) != 1:
		diag.Failf(diag.Pos{}, "!dx.entryPoints must name one function that has a body")
	case len(s.Entries) == 0:
		diag.Failf(diag.Pos{}, "this DXIL library has no shader, only functions; mark its entry points with [shader]")
	}
	local := map[*ir.Function]string{}
	for _, known := range shader.Of(r.m).Entries {
		local[known.Function] = known.LocalRootSignature
	}
	var entries []*dxil.Entry
	for _, entry := range s.Entries {
		f := entry.Function
		switch {
		case entry.Fault != "":
			ir.Failf(&f.Value, "%s", entry.Fault)
		case f.IsDeclaration() || s.EntryOf(f) != entry || entry.PatchConstants != nil && entry.PatchConstants.IsDeclaration():
			diag.Failf(diag.Pos{}, "!dx.entryPoints must name one function that has a body for each shader")
		case len(s.Entries) > 1 && !entry.Stage.SharesModule():
			r.Warnf(nil, shader.LeftOut, entry.Name(), entry.Stage, entry.Stage.Profile())
			continue
		}
		entry.LocalRootSignature, entries = local[f], append(entries, entry)
	}
	if entries == nil {
		diag.Failf(diag.Pos{}, "this library has no compute or ray-tracing shader")
	}
	return entries
}

// flatten leaves a function for each entry, which has no parameters and calls no other. It reports whether there was nothing to do.
func (r *raiser) flatten(entries []*dxil.Entry) (wasFlat bool) {
	m, isEntry := r.m, map[*ir.Function]bool{}
	for _, entry := range entries {
		joinPhases(&entry.Entry)
		r.takeParameters(&entry.Entry)
		isEntry[entry.Function] = true
	}
	for _, g := range m.Globals() {
		if g.Linkage == "appending" && !g.HasUses() {
			g.Erase()
		} else if shader.IsStageVariable(g) {
			ir.Failf(&g.Value, "DXIL has no variables in the address space %d", g.Type.AddrSpace)
		}
	}
	eraseOthers := func() {
		for _, f := range m.Definitions() {
			if !isEntry[f] && f.Calls() == nil {
				f.Erase()
			}
		}
	}
	eraseOthers()
	if shader.Common.Has(r.shader.Stage) && len(m.Definitions()) == 1 {
		return true
	}
	generic.InlineAll(r.Context)
	eraseOthers()
	generic.LowerTransfers(r.Context)
	for _, entry := range entries {
		generic.PromoteSlots(entry.Function)
	}
	r.bindSymbols()
	return false
}

// joinPhases has the first thread of a hull shader go on to compute the patch's constants.
func joinPhases(entry *shader.Entry) {
	patch, m := entry.PatchConstants, entry.Function.Module
	if patch == nil {
		return
	}
	if len(patch.Params) > 0 || patch.Result() != ir.Void || entry.Function.Result() != ir.Void {
		ir.Failf(&patch.Value, "the functions of a hull shader take no parameters and return void")
	}
	entry.PatchConstants = nil
	b := ir.Before(mergeReturns(entry.Function))
	b.Pos = patch.Pos
	logical.Call(b, intrinsic.PatchBarrier, ir.Void)
	id := b.Call(dxil.Lookup(dxil.OutputControlPointID).Declare(m, ir.I32), m.I32(int(dxil.OutputControlPointID)))
	isFirst := b.Compare(ir.EQ, id, m.I32(0))
	call := b.Call(patch)
	logical.RunOnlyIf(isFirst, call)
	// In Direct3D, each phase has static variables of its own.
	for _, g := range m.Globals() {
		initial := g.Initializer()
		if g.Type.AddrSpace == 0 && !g.ReadOnly && initial != nil && !initial.IsUndefined() && g.HasUses() {
			ir.Before(call).Store(initial, &g.Value, 0)
		}
	}
}

// mergeReturns gives a function that returns nothing one return, at its end.
func mergeReturns(f *ir.Function) *ir.Value {
	end := f.NewBlock("end")
	for block := range f.Blocks() {
		if last := block.Last(); block != end && last.Op == ir.OpRet {
			ir.Before(last).Br(end)
			last.Erase()
		}
	}
	return ir.AtEnd(end).Ret()
}

// takeParameters turns the structs that a ray-tracing shader takes into globals.
func (r *raiser) takeParameters(entry *shader.Entry) {
	old, spaces := entry.Function, entry.Stage.Parameters()
	if len(old.Params) == 0 || len(old.Params) != len(spaces) || old.Result() != ir.Void {
		return
	}
	b := ir.AtStart(old.Entry())
	for i, param := range old.Params {
		if !param.Type.IsPointer() {
			ir.Failf(&old.Value, "a %s shader takes pointers to structs", entry.Stage)
		}
		g := r.newHandedOver(spaces[i], &old.Value, param.Type.Elem)
		param.ReplaceUses(b.Cast(ir.OpAddrSpaceCast, &g.Value, param.Type))
	}
	name := old.Name
	entry.Function = r.m.NewFunction("", r.m.FunctionOf(ir.Void, nil, false))
	entry.Function.TakeBody(old)
	old.Erase()
	r.m.Rename(&entry.Function.Value, name)
}

// bindSymbols makes the handles of a library as a shader's are made.
//
//	createHandleForLib(load (getelementptr @textures, 0, %i))   =>   createHandle(class, ID, first register + %i, false)
func (r *raiser) bindSymbols() {
	m, create := r.m, dxil.Lookup(dxil.CreateHandle)
	for _, res := range r.shader.Resources {
		if res.Symbol == nil {
			continue
		}
		if res.LacksRegister() {
			diag.Failf(diag.Pos{}, "an unbounded array leaves no free register for %s; give it one, or a space of its own", res.Name)
		}
		m.ExpandConstantUsers(&res.Symbol.Value)
		for work := res.Symbol.Users(); len(work) > 0; work = work[1:] {
			load := work[0]
			if address.IsStep(load) {
				work = append(work, load.Users()...)
			}
			if load.Op != ir.OpLoad || load.IsErased() {
				continue
			}
			b, pointer := ir.Before(load), load.Pointer()
			index := address.Of(m, pointer).Index(b, ir.I32, int64(max(m.Layout().Size(load.Type), 1)))
			h := b.Call(create.Declare(m, nil), m.I32(int(create.Code)), m.Int(ir.I8, int64(res.Class)), m.I32(res.ID),
				b.Add(index, m.I32(int(res.First))), m.Bool(pointer.Metadata("dx.nonuniform") != nil))
			for _, user := range load.Users() {
				if isForLibrary(user) && user.Type == h.Type {
					user.ReplaceWith(h)
				}
			}
			if load.Type == h.Type {
				load.ReplaceUses(h)
			}
			load.EraseIfDead()
		}
	}
	// What is left took a handle that had passed through a function or a variable.
	for _, f := range m.Functions() {
		for _, call := range f.Calls() {
			if isForLibrary(call) && call.Operand(1).Type == call.Type {
				call.ReplaceWith(call.Operand(1))
			}
		}
	}
	for _, f := range m.Definitions() {
		generic.RemoveDeadCode(f)
	}
}

func isForLibrary(v *ir.Value) bool {
	return dxil.Called(v) == dxil.Lookup(dxil.CreateHandleForLib) && v.NumArgs() == 2
}

// restoreNames gives the entries of a library the names that they have in the source.
func (r *raiser) restoreNames(entries []*dxil.Entry) {
	for _, entry := range entries {
		name, f := entry.Name(), &entry.Function.Value
		other := r.m.Lookup(name)
		switch {
		case other == f:
			continue
		case other != nil && other.Op == ir.OpFunction:
			ir.Failf(f, "the library has two functions named %s", name)
		case other != nil:
			r.m.Rename(other, name+".variable")
		}
		r.m.Rename(f, name)
	}
}
