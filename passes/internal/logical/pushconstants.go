package logical

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// moveToPushConstants turns the cbuffer that the option pushConstants names into push constants.
//
//	%p = getbasepointer(%cbuffer)   =>   %p = pushconstant.getpointer(@Constants)
func moveToPushConstants(c *pass.Context) {
	if c.PushConstants == "" {
		return
	}
	m, resources := c.Module, shader.Of(c.Module).Resources
	at := slices.IndexFunc(resources, func(r *shader.Resource) bool {
		return r.Kind == handle.CBuffer && r.Role == shader.Declared && IsNamed([]string{c.PushConstants}, r)
	})
	if at < 0 {
		// Another stage of the same pipeline may have it.
		c.Warnf(nil, "the option pushConstants names %q, but the shader has no such cbuffer", c.PushConstants)
		return
	}
	r := resources[at]
	if r.Count != 1 || slices.ContainsFunc(resources, func(other *shader.Resource) bool { return other.Role == shader.PushConstants }) {
		FailAt(m, r, "%s cannot become push constants: a shader has one block of them, which is no array", r.Label())
	}
	for _, call := range handlesOf(m, r) {
		t, _ := handle.Describe(call.Type)
		if r.Block == nil {
			MakePushConstants(m, r, t.Elem)
		}
		for _, user := range call.Users() {
			if !handle.IsGetPointer(user) && !handle.IsBasePointer(user) {
				ir.Failf(user, "cannot tell which resource this uses")
			}
			b := ir.Before(user)
			pointer := PushConstantsStart(b, r.Block)
			if handle.IsGetPointer(user) {
				pointer = b.GEP(t.Elem, pointer, m.I32(0), user.Operand(1))
			}
			user.ReplaceWith(b.Cast(ir.OpAddrSpaceCast, pointer, user.Type))
		}
		call.Erase()
	}
	r.Role, r.Slot = shader.PushConstants, nil
}
