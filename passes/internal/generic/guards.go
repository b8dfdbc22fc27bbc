package generic

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// lowerStaticGuards replaces the C++ runtime's lock around the initializer of a
// function's static variable. Each thread has its own, so a flag is enough.
//
//	%first = call i32 @__cxa_guard_acquire(ptr %guard)   =>   zext (icmp eq (load i8, ptr %guard), 0)
//	call void @__cxa_guard_release(ptr %guard)           =>   store i8 1, ptr %guard
func lowerStaticGuards(c *pass.Context) {
	for _, f := range c.Module.Functions() {
		acquires := f.Name == "__cxa_guard_acquire"
		if !f.IsDeclaration() || !acquires && f.Name != "__cxa_guard_release" {
			continue
		}
		for _, call := range f.Calls() {
			lowerGuard(call, acquires)
		}
		if !f.HasUses() {
			f.Erase()
		}
	}
}

func lowerGuard(call *ir.Value, acquires bool) {
	if call.NumArgs() != 1 || !call.Operand(0).Type.IsPointer() || acquires && call.Type != ir.I32 || !acquires && call.Type != ir.Void {
		ir.Failf(call, "the guard of a static variable cannot have the type %s", call.ElemType)
	}
	b, guard := ir.Before(call), call.Operand(0)
	m := b.Module
	flag := b.Cast(ir.OpBitCast, guard, m.PointerTo(ir.I8, guard.Type.AddrSpace))
	if acquires {
		call.ReplaceUses(b.Cast(ir.OpZExt, b.Compare(ir.EQ, b.Load(ir.I8, flag, 1), m.Zero(ir.I8)), ir.I32))
	} else {
		b.Store(m.Int(ir.I8, 1), flag, 1)
	}
	call.Erase()
}
