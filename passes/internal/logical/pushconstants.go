package logical

import (
	"cmp"
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// moveToPushConstants turns the cbuffer that the option pushConstants names into push constants.
//
//	%p = getbasepointer(handlefrombinding(0, 1, ...))   =>   %p = pushconstant.getpointer(@Constants)
func moveToPushConstants(c *pass.Context) {
	if c.PushConstants == "" {
		return
	}
	m, wanted := c.Module, map[string]bool{c.PushConstants: true}
	at := slices.IndexFunc(c.Resources, func(r report.Resource) bool {
		_, named := lookUp(wanted, &r, r.Space, r.Binding)
		return named && r.Kind == "ConstantBuffer"
	})
	if at < 0 {
		// Another stage of the same pipeline may have it.
		c.Warnf(nil, "the option pushConstants names %q, but the shader has no such cbuffer", c.PushConstants)
		return
	}
	r := &c.Resources[at]
	if r.Count != 1 || slices.ContainsFunc(c.Resources, func(other report.Resource) bool { return other.Kind == "PushConstant" }) {
		diag.Failf(diag.Pos{}, "%s cannot become push constants: a shader has one block of them, which is no array", Label(r))
	}
	var block *ir.Global
	for _, call := range handle.Calls(m) {
		t, _ := handle.Describe(call.Type)
		if b, _ := handle.BindingOf(call); t.Kind != handle.CBuffer || b.Space != r.Space || b.Register != r.Binding || b.Implicit && b.Name != r.Name {
			continue
		}
		if block == nil {
			asCBuffer, asBlock := handle.CBufferPacking(m, true), handle.BufferPacking(m)
			if !m.Layout().VectorsByElement && asCBuffer.Size(t.Elem) != asBlock.Size(t.Elem) {
				ir.Failf(call, "the layout that clang 22 gives %s cannot become push constants; compile it with clang 23 or DXC", Label(r))
			}
			block = m.NewGlobal(cmp.Or(r.Name, "constants"), m.TargetType("spirv.PushConstant", []*ir.Type{t.Elem}, nil), shader.PushConstantSpace)
			block.ReadOnly, block.ExternallyInitialized = true, true
		}
		for _, user := range call.Users() {
			if !handle.IsGetPointer(user) && !handle.IsBasePointer(user) {
				ir.Failf(user, "cannot tell which resource this uses")
			}
			b := ir.Before(user)
			pointer := b.CallIntrinsic(intrinsic.PushConstantPointer, []*ir.Type{block.Type, block.Type}, block.Type, &block.Value)
			if handle.IsGetPointer(user) {
				pointer = b.GEP(t.Elem, pointer, m.I32(0), user.Operand(1))
			}
			user.ReplaceWith(b.Cast(ir.OpAddrSpaceCast, pointer, user.Type))
		}
		call.Erase()
	}
	if space, register := r.Space, r.Binding; r.Class != "" {
		r.From = &report.Origin{Class: r.Class, Space: &space, Register: &register}
	}
	r.Kind, r.Class, r.Space, r.Binding, c.Rebound = "PushConstant", "", 0, -1, true
}
