package logical

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// Call calls an intrinsic, with a name that keeps its overloads apart.
func Call(b *ir.Builder, id intrinsic.ID, result *ir.Type, args ...*ir.Value) *ir.Value {
	return b.CallOverloaded(id, result, args...)
}

// Handle makes the handle, of type t, of an element of a resource.
func Handle(b *ir.Builder, t *ir.Type, r *shader.Resource, index *ir.Value) *ir.Value {
	return ir.Named(r.Name, Call(b, intrinsic.HandleFromID, t, b.Module.I32(r.ID), index))
}

// Retype gives a handle that names its resource by ID another type.
func Retype(h *ir.Value, t handle.Type) {
	ReplaceHandle(h, Handle(ir.Before(h), t.VulkanType(h.Parent().Module), shader.ResourceOf(h, h), handle.Index(h)))
}

// ReplaceHandle replaces a handle with one whose type may differ, so its users call other overloads.
func ReplaceHandle(old, with *ir.Value) {
	if old.Type == with.Type {
		old.ReplaceWith(with)
		return
	}
	for _, user := range old.Users() {
		if user.IsErased() {
			continue
		}
		if user.IntrinsicID() == intrinsic.None {
			ir.Failf(user, "cannot tell which resource this uses")
		}
		args := user.Args()
		for i := range args {
			if args[i] == old {
				args[i] = with
			}
		}
		call := Call(ir.Before(user), user.IntrinsicID(), user.Type, args...)
		call.Attrs = user.Attrs
		user.ReplaceWith(call)
	}
	old.Erase()
}
