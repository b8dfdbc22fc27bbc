package clang

import (
	"cmp"
	"fmt"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/resource"
)

// suspect is a cbuffer member that the shader may read from the wrong bytes.
type suspect struct {
	name, cbuffer string
	// misplaced says why the member may lie elsewhere in HLSL. If it is "", only the fields of its structs are in doubt.
	misplaced string
	fields    *fieldNumbering
}

// checkCBuffers reports the first doubtful read of each cbuffer. A member that nothing reads harms only the reflection.
func (c repairer) checkCBuffers() {
	m := c.Module
	vulkan := !shader.IsDirectX(m)
	layouts, numbering := newCBufferLayouts(m, vulkan), newFieldNumbering(m, vulkan)
	suspects := map[*ir.Value]suspect{}
	var misplaced []resource.CBuffer
	var reasons []string
	for _, buffer := range resource.CBuffers(m) {
		if handle.IsLayout(buffer.Layout) {
			continue
		}
		doubts := layouts.doubtsOf(buffer.Layout)
		for _, at := range buffer.Members {
			fieldsAreSafe := numbering.isSafe(buffer.Layout.Fields[at.Field])
			if at.Global != nil && (doubts[at.Field] != "" || !fieldsAreSafe) {
				suspects[&at.Global.Value] = suspect{at.Name(), label(buffer), doubts[at.Field], numbering}
			}
		}
		reason := cmp.Or(doubts...)
		if reason != "" {
			misplaced, reasons = append(misplaced, buffer), append(reasons, reason)
		}
	}
	c.suspectPointers(suspects, layouts)
	reported := c.checkReads(suspects)
	for i, buffer := range misplaced {
		if !reported[label(buffer)] {
			c.Warnf(&buffer.Handle.Value, "in %s, %s; nothing reads those members, but for their true offsets, %s",
				label(buffer), reasons[i], newerCompiler)
		}
	}
}

func label(buffer resource.CBuffer) string { return "the cbuffer " + buffer.Name() }

// suspectPointers adds the members that an earlier call's cbuffer pass has turned from globals into pointers through the handle.
func (c repairer) suspectPointers(suspects map[*ir.Value]suspect, layouts *cbufferLayouts) {
	doubtsByLayout := map[*ir.Type][]string{}
	for _, call := range c.Module.CallsOf(intrinsic.GetPointer) {
		t, _ := handle.Describe(call.Operand(0).Type)
		place := call.Operand(1)
		if t.Kind != handle.CBuffer || t.Elem.Kind != ir.StructKind || place.Op != ir.OpInt {
			continue
		}
		if doubtsByLayout[t.Elem] == nil {
			doubtsByLayout[t.Elem] = layouts.doubtsOf(t.Elem)
		}
		// Vulkan's pass gives the number of the field, and DirectX's its offset.
		doubts, field := doubtsByLayout[t.Elem], int(uint32(place.Bits))
		if !t.Vulkan {
			field = fieldAt(c.Module.Layout(), t.Elem, field)
		}
		if field < len(doubts) && doubts[field] != "" {
			suspects[call] = suspect{name: "a member", cbuffer: "a cbuffer", misplaced: doubts[field]}
		}
	}
}

// checkReads returns the labels of the cbuffers that it has reported.
func (c repairer) checkReads(suspects map[*ir.Value]suspect) map[string]bool {
	if len(suspects) == 0 {
		return nil
	}
	reported := map[string]bool{}
	for _, f := range c.Module.Definitions() {
		for v := range f.Instructions() {
			for _, pointer := range v.Operands() {
				if !pointer.Type.IsPointer() || address.IsStep(v) {
					continue
				}
				s, isSuspect := suspects[address.Root(pointer)]
				if !isSuspect || reported[s.cbuffer] {
					continue
				}
				at := address.Of(c.Module, pointer)
				fault := s.faultOf(v, at)
				if fault != "" {
					reported[s.cbuffer] = true
					c.report(v, fmt.Sprintf("%s of %s may be read from the wrong bytes: %s", s.name, s.cbuffer, fault), newerCompiler)
				}
			}
		}
	}
	return reported
}

func (s suspect) faultOf(user *ir.Value, at address.Address) string {
	switch {
	case s.misplaced != "":
		return s.misplaced
	case user.Op == ir.OpLoad && s.fields.isSafeAt(at.Root.ElemType, int(at.Offset)):
		return ""
	}
	// Any other user may pass the pointer on to a field that we cannot see from here.
	return "in a struct, clang 22 takes a field behind padding or a three-lane vector for another"
}
