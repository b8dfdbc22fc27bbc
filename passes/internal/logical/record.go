package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/rootsig"
)

// applyLocalRootSignatures is apply-local-root-signatures. A shader record has Direct3D's layout. Root constants lie in it,
// and where Direct3D has an address or a descriptor's handle, it has an index into the descriptor heap.
//
//	getbasepointer(%constants)   =>   @record + offset
//	handle(%texture, %i)         =>   handlefromheap(load (@record + offset) + its place in the table + %i)
func applyLocalRootSignatures(c *pass.Context) {
	m := c.Module
	readers := map[*ir.Function]*recordReader{}
	for _, entry := range shader.Entries(m) {
		if entry.Stage.TracesRays() {
			readers[entry.Function] = &recordReader{m: m, signature: rootsig.LocalOf(entry)}
		}
	}
	isRecord := func(r *shader.Resource) bool { return r.Stated.IsRecord }
	if len(readers) == 0 && !slices.ContainsFunc(shader.Of(m).Resources, isRecord) {
		return
	}
	isLocal, isGlobal := map[*shader.Resource]bool{}, map[*shader.Resource]bool{}
	for _, h := range shader.Handles(m) {
		r, reader := shader.ResourceOf(h, h), readers[h.Parent()]
		switch {
		case reader != nil && reader.take(h, r):
			isLocal[r] = true
		case isRecord(r):
			ir.Failf(h, "only a ray-tracing shader has a shader record")
		default:
			isGlobal[r] = true
		}
	}
	for r := range isLocal {
		if !isGlobal[r] {
			r.Role, r.Slot = shader.InRecord, nil
		}
	}
}

// recordReader serves one entry point. Its signature may be nil.
type recordReader struct {
	m         *ir.Module
	signature *rootsig.Signature
	record    *ir.Global
}

// take reports whether a handle has become an access to the record.
func (k *recordReader) take(h *ir.Value, r *shader.Resource) bool {
	if r.Stated.IsRecord {
		k.readConstants(h, r, 0)
		return true
	}
	if k.signature == nil {
		return false
	}
	place := k.signature.Find(k.m, r)
	if place == nil {
		return false
	}
	offset := k.signature.RecordOffsets()[place.Parameter]
	if k.signature.Parameters[place.Parameter].Type == rootsig.Constants {
		k.readConstants(h, r, offset)
		return true
	}
	b := ir.Before(h)
	index := b.Add(b.Load(ir.I32, k.at(b, offset, 4), 0), handle.Index(h))
	if place.TableOffset != nil {
		index = b.Add(index, k.m.I32(*place.TableOffset))
	}
	// The threads of a wave may run one shader for several records.
	h.ReplaceWith(Call(b, intrinsic.HandleFromHeap, h.Type, Call(b, intrinsic.NonUniformIndex, ir.I32, index)))
	return true
}

func (k *recordReader) readConstants(h *ir.Value, r *shader.Resource, offset int) {
	t, _ := handle.Describe(h.Type)
	for _, user := range h.Users() {
		if !handle.IsBasePointer(user) || r.Count != 1 {
			ir.Failf(user, "%s cannot lie in a shader record, which holds only single cbuffers", r.Label())
		}
		b := ir.Before(user)
		user.ReplaceWith(b.Cast(ir.OpAddrSpaceCast, k.at(b, offset, k.m.Layout().Size(t.Elem)), user.Type))
	}
	r.Offset = offset
	h.Erase()
}

// at returns an address in the record, which is an array of words that grows to have some bytes there.
func (k *recordReader) at(b *ir.Builder, offset, size int) *ir.Value {
	words := k.m.ArrayOf(ir.I32, max((offset+size+3)/4, 1))
	if k.record == nil {
		k.record = k.m.NewGlobal("record", words, shader.RecordSpace)
		k.record.ReadOnly, k.record.ExternallyInitialized = true, true
	} else if words.Len > k.record.ElemType.Len {
		k.record.ElemType = words
	}
	return b.GEP(ir.I8, &k.record.Value, k.m.I32(offset))
}
