package exec

// spaceOf gives the address space that a generic pointer leads to.
func (m *machine) spaceOf(pointer uint64) int {
	switch r := m.region(pointer); {
	case r.isLocal:
		return groupSpace
	case r.kind == private:
		return 0
	}
	return globalSpace
}

// withSpace computes a result from the first argument and its address space.
func withSpace(c *call, f func(pointer uint64, space int) uint64) []reg {
	m, address, given, result := c.machine, c.pointer(0), c.scalar(0), c.newReg()
	c.native(func(t *thread) { t.regs[result] = f(t.regs[given], m.spaceOf(t.regs[address])) })
	return []reg{result}
}

// narrowPointer is to_global and its kin, which give null for a pointer into another space.
func narrowPointer(wanted int) decodeFunc {
	return func(c *call) []reg {
		return withSpace(c, func(pointer uint64, space int) uint64 {
			if space != wanted {
				return 0
			}
			return pointer
		})
	}
}

// fenceOf is get_fence.
func fenceOf(c *call) []reg {
	const localFence, globalFence = 1, 2
	return withSpace(c, func(_ uint64, space int) uint64 {
		if space == groupSpace {
			return localFence
		}
		return globalFence
	})
}
