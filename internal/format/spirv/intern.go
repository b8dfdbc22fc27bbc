package spirv

import "slices"

// internTable gives one ID to each list of words. It is chained by hand, because Go's maps hash slowly in wasm.
type internTable struct {
	// buckets and each entry's next hold one more than a place in entries.
	buckets []int32
	entries []internEntry
	words   []uint32
}

type internEntry struct {
	id               ID
	hash             uint32
	start, end, next int32
}

// find returns the entry for a key, whose id is 0 if it is new. It is valid until the next call.
func (t *internTable) find(op, typ uint32, rest []uint32) *internEntry {
	if len(t.entries) == len(t.buckets) {
		t.grow()
	}
	start := len(t.words)
	t.words = append(t.words, op, typ)
	hash := op<<16 ^ typ
	for _, word := range rest {
		t.words, hash = append(t.words, word), (hash^hash>>15)*0x9E3779B1+word
	}
	hash = (hash ^ hash>>15) * 0x9E3779B1 >> 8
	bucket := t.bucket(hash)
	for at := *bucket; at != 0; at = t.entries[at-1].next {
		if e := &t.entries[at-1]; e.hash == hash && slices.Equal(t.words[e.start:e.end], t.words[start:]) {
			t.words = t.words[:start]
			return e
		}
	}
	t.entries = append(t.entries, internEntry{hash: hash, start: int32(start), end: int32(len(t.words)), next: *bucket})
	*bucket = int32(len(t.entries))
	return &t.entries[*bucket-1]
}

func (t *internTable) bucket(hash uint32) *int32 { return &t.buckets[int(hash)&(len(t.buckets)-1)] }

func (t *internTable) grow() {
	size := max(32, 4*len(t.buckets))
	t.buckets, t.entries, t.words = make([]int32, size), slices.Grow(t.entries, size-len(t.entries)), slices.Grow(t.words, 4*size)
	for i := range t.entries {
		bucket := t.bucket(t.entries[i].hash)
		t.entries[i].next, *bucket = *bucket, int32(i+1)
	}
}
