package irtext

// key is a name with its hash, or a number, which has no name and is its own hash.
type key struct {
	name string
	hash uint32
}

const hashStart, hashFactor = 2166136261, 16777619

func nameKey(name string) key {
	hash := uint32(hashStart)
	for i := range len(name) {
		hash = (hash ^ uint32(name[i])) * hashFactor
	}
	return key{name, hash}
}

// table maps keys to entries. The lexer hashes names as it scans them, which
// makes this several times faster than a Go map in wasm.
type table[T any] struct {
	// slots hold one more than an index into entries.
	slots   []int32
	shift   uint32
	entries []entry[T]
}

type entry[T any] struct {
	key
	value T
}

func (t *table[T]) slot(k key) *int32 {
	mask := uint32(len(t.slots) - 1)
	for at := k.hash * 0x9E3779B1 >> t.shift; ; at++ {
		slot := &t.slots[at&mask]
		if *slot == 0 {
			return slot
		}
		if e := &t.entries[*slot-1]; e.hash == k.hash && e.name == k.name {
			return slot
		}
	}
}

// find returns the value for k, or nil.
func (t *table[T]) find(k key) *T {
	if len(t.entries) == 0 {
		return nil
	}
	if slot := t.slot(k); *slot != 0 {
		return &t.entries[*slot-1].value
	}
	return nil
}

// at returns the value for k, which is zero if k is new. The pointer holds until the next new key.
func (t *table[T]) at(k key) *T {
	if 2*len(t.entries) >= len(t.slots) {
		t.reserve(2 * len(t.slots))
	}
	slot := t.slot(k)
	if *slot == 0 {
		t.entries = append(t.entries, entry[T]{key: k})
		*slot = int32(len(t.entries))
	}
	return &t.entries[*slot-1].value
}

// reserve makes room for n entries.
func (t *table[T]) reserve(n int) {
	bits := uint32(5)
	for 1<<bits < 2*n {
		bits++
	}
	if 1<<bits <= len(t.slots) {
		return
	}
	t.slots, t.shift = make([]int32, 1<<bits), 32-bits
	t.entries = append(make([]entry[T], 0, 1<<(bits-1)), t.entries...)
	for i := range t.entries {
		*t.slot(t.entries[i].key) = int32(i + 1)
	}
}

// reset empties the table in time that follows its entries, not its size.
func (t *table[T]) reset() {
	if 16*len(t.entries) > len(t.slots) {
		clear(t.slots)
	} else {
		for i := len(t.entries) - 1; i >= 0; i-- {
			*t.slot(t.entries[i].key) = 0
		}
	}
	clear(t.entries)
	t.entries = t.entries[:0]
}
