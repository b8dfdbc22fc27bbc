package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// moveToPushConstants turns the cbuffer that the option pushConstants names into push constants.
func moveToPushConstants(c *pass.Context) {
	if c.PushConstants == "" {
		return
	}
	resources := shader.Of(c.Module).Resources
	at := slices.IndexFunc(resources, func(r *shader.Resource) bool {
		return r.Kind == handle.CBuffer && r.Role == shader.Declared && IsNamed([]string{c.PushConstants}, r)
	})
	if at < 0 {
		// Another stage of the same pipeline may have it.
		c.Warnf(nil, "the option pushConstants names %q, but the shader has no such cbuffer", c.PushConstants)
		return
	}
	pushCBuffers(c, []*shader.Resource{resources[at]})
}

// pushCBuffers makes one block of push constants from cbuffers, each at its Offset.
//
//	%p = getbasepointer(%cbuffer)   =>   %p = pushconstant.getpointer(@Constants)
func pushCBuffers(c *pass.Context, cbuffers []*shader.Resource) {
	m := c.Module
	hasBlock := slices.ContainsFunc(shader.Of(m).Resources, func(r *shader.Resource) bool { return r.Role == shader.PushConstants })
	slices.SortFunc(cbuffers, func(a, b *shader.Resource) int { return cmp.Compare(a.Offset, b.Offset) })
	var fields []*ir.Type
	var used []*shader.Resource
	handles, end := map[*shader.Resource][]*ir.Value{}, 0
	for _, r := range cbuffers {
		if r.Count != 1 || hasBlock {
			FailAt(m, r, "%s cannot become push constants: a shader has one block of them, which is no array", r.Label())
		}
		handles[r] = handlesOf(m, r)
		switch {
		case len(handles[r]) == 0:
			r.Role, r.Slot = shader.PushConstants, nil
			continue
		case r.Offset < end:
			before := used[len(used)-1]
			FailAt(m, before, "%s has %d bytes, which is more than its root constants hold", before.Label(), before.Size)
		case r.Offset > end:
			fields = append(fields, m.TargetType("spirv.Padding", nil, []int{r.Offset - end}))
		}
		t, _ := handle.Describe(handles[r][0].Type)
		fields, used, end = append(fields, t.Elem), append(used, r), r.Offset+m.Layout().Size(t.Elem)
	}
	if used == nil {
		return
	}
	whole := fields[0]
	if len(fields) > 1 {
		whole, c.Unrunnable = m.PackedStructOf(fields...), "the root constants now have their offsets in one block"
	}
	MakePushConstants(m, used[0], whole)
	for _, r := range used {
		r.Role, r.Block, r.Slot = shader.PushConstants, used[0].Block, nil
		for _, call := range handles[r] {
			readFromBlock(call, r)
		}
	}
}

func readFromBlock(call *ir.Value, r *shader.Resource) {
	m := r.Block.Module
	t, _ := handle.Describe(call.Type)
	for _, user := range call.Users() {
		if !handle.IsGetPointer(user) && !handle.IsBasePointer(user) {
			ir.Failf(user, "cannot tell which resource this uses")
		}
		b := ir.Before(user)
		pointer := PushConstantsStart(b, r.Block)
		if r.Offset > 0 {
			pointer = b.GEP(ir.I8, pointer, m.I32(r.Offset))
		}
		if handle.IsGetPointer(user) {
			pointer = b.GEP(t.Elem, pointer, m.I32(0), user.Operand(1))
		}
		user.ReplaceWith(b.Cast(ir.OpAddrSpaceCast, pointer, user.Type))
	}
	call.Erase()
}
