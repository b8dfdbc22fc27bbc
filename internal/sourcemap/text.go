package sourcemap

// Text is the contents of a source file.
type Text struct {
	bytes string
	// lineStarts has the offset of each line, and of the end. It is nil until a column is asked for.
	lineStarts []int32
	// unitsBefore counts the UTF-16 units in front of each byte that starts a character, and in front of the end.
	unitsBefore []int32
}

// NewText takes bytes that are meant to be UTF-8.
func NewText(bytes string) *Text { return &Text{bytes: bytes} }

// String returns valid UTF-8.
func (t *Text) String() string { return validUTF8(t.bytes) }

// unitsBeforeColumn counts the UTF-16 units that the line of a place has in front of it. Without the text, a byte counts as one.
func (p Place) unitsBeforeColumn() int {
	t, bytes := p.Text, max(p.Column-1, 0)
	if t == nil {
		return bytes
	}
	if t.lineStarts == nil {
		t.index()
	}
	if p.TextLine >= len(t.lineStarts) {
		return bytes
	}
	start, end := int(t.lineStarts[p.TextLine-1]), int(t.lineStarts[p.TextLine])
	at := start + min(bytes, end-start)
	return max(int(t.unitsBefore[at]-t.unitsBefore[start]), 0)
}

func (t *Text) index() {
	const lastOfOneUnit = 0xFFFF
	t.lineStarts, t.unitsBefore = []int32{0}, make([]int32, len(t.bytes)+1)
	units := int32(0)
	for at, char := range t.bytes {
		t.unitsBefore[at] = units
		units++
		if char > lastOfOneUnit {
			units++
		}
		if char == '\n' {
			t.lineStarts = append(t.lineStarts, int32(at+1))
		}
	}
	t.unitsBefore[len(t.bytes)] = units
	t.lineStarts = append(t.lineStarts, int32(len(t.bytes)))
}
