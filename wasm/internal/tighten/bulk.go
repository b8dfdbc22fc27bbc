package main

// Go copies and clears even a struct of four words with memory.copy and memory.fill, for which engines
// leave the module. Up to a size, a function of plain loads and stores is several times as fast.

import (
	"slices"
	"strconv"
)

const mostWordsByHand = 24

// bulk holds the indices of those functions, by the number of words.
type bulk struct{ copy, clear [mostWordsByHand + 1]int }

func (m *module) declareBulk() *bulk {
	copying, clearing := m.add(typeSection, []byte{functionType, 2, i32, i32, 0}), m.add(typeSection, []byte{functionType, 1, i32, 0})
	b := new(bulk)
	for words := 1; words <= mostWordsByHand; words++ {
		b.copy[words] = m.declare("bulk.copy"+strconv.Itoa(words), copying)
		b.clear[words] = m.declare("bulk.clear"+strconv.Itoa(words), clearing)
	}
	return b
}

func (m *module) defineBulk() {
	const to, from = 0, 1
	end := []instruction{plain(opEnd)}
	// All loads come before the stores, since the two places may overlap.
	var loads, stores, zeros []instruction
	for offset := 0; offset < mostWordsByHand*wordSize; offset += wordSize {
		loads = append(loads, get(to), get(from), access(opI64Load, offset))
		stores = slices.Insert(stores, 0, access(opI64Store, offset))
		zeros = append(zeros, get(to), plain(opI64Const), access(opI64Store, offset))
		m.define(body{locals(0), slices.Concat(loads, stores, end)})
		m.define(body{locals(0), slices.Concat(zeros, end)})
	}
}

func (f *function) copyByHand(b *bulk) {
	fits := func(size int) bool { return size%wordSize == 0 && size > 0 && size <= mostWordsByHand*wordSize }
	f.rewrite([]byte{opI32Const, opPrefixed}, func(run []instruction) []instruction {
		if run[1].raw[0] != memoryCopy || !fits(run[0].n) {
			return nil
		}
		return []instruction{call(b.copy[run[0].n/wordSize])}
	})
	f.rewrite([]byte{opI32Const, opI32Const, opPrefixed}, func(run []instruction) []instruction {
		if run[2].raw[0] != memoryFill || run[0].n != 0 || !fits(run[1].n) {
			return nil
		}
		return []instruction{call(b.clear[run[1].n/wordSize])}
	})
}
