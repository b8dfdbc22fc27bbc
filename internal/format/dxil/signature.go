package dxil

import (
	"fmt"
	"slices"
	"strings"
)

// MaxRows is the number of registers in a signature.
const MaxRows = 32

// Signature is the elements of one side of an entry. An element's place in it is its ID.
type Signature []*Element

// Rows counts the registers in use.
func (s Signature) Rows() int {
	rows := 0
	for _, e := range s {
		if e.Row >= 0 {
			rows = max(rows, e.Row+e.Rows)
		}
	}
	return rows
}

// Components is one more than the highest component in use, as ComponentSet numbers them.
func (s Signature) Components() int {
	count := 0
	for _, e := range s {
		if e.Row >= 0 {
			count = max(count, 4*(e.Row+e.Rows-1)+e.Column+e.Columns)
		}
	}
	return count
}

// Has reports whether an element has that kind of semantic.
func (s Signature) Has(kind int) bool {
	return slices.ContainsFunc(s, func(e *Element) bool { return e.Semantic.Kind == kind })
}

// runsPerSample reports whether a pixel shader with these inputs runs once for each sample.
func (s Signature) runsPerSample() bool {
	return slices.ContainsFunc(s, func(e *Element) bool { return e.Interpolation >= perSample || e.Semantic.Kind == SampleIndexKind })
}

// HasPositionAtCenter reports whether a pixel shader with these inputs gets a position that may lie outside the primitive.
func (s Signature) HasPositionAtCenter() bool {
	isAtCenter := func(e *Element) bool { return e.Semantic.Kind == Position && e.Interpolation == noPerspective }
	return !s.runsPerSample() && slices.ContainsFunc(s, isAtCenter)
}

// Pack gives the elements their registers. Like DXC, it puts each at the first
// place that it fits, so that two stages agree on a common start of their signatures.
func (s Signature) Pack(side Side) error {
	var registers *grid
	var distances distanceRows
	for i, e := range s {
		if i == 0 || e.Stream != s[i-1].Stream {
			registers = new(grid)
			distances = distanceRows{main: registers}
		}
		if at := slices.IndexFunc(s[:i], e.clashes); at >= 0 {
			return fmt.Errorf("the %ss %s and %s have the same meaning", side, s[at], e)
		}
		fits := true
		switch {
		case e.role == unpacked:
		case e.role == target:
			e.Row, e.Column = e.Index, 0
		case side.HoldsAttributes():
			e.Row, e.Column = s[:i].Rows(), 0
			fits = e.Row+e.Rows <= MaxRows
		case e.role == clipCull:
			fits = distances.place(e)
		default:
			fits = registers.place(e, 0, MaxRows)
		}
		if !fits {
			return fmt.Errorf("there is no room for the %s %s: a signature has %d registers, 2 of them for clip and cull distances",
				side, e, MaxRows)
		}
	}
	return nil
}

func (e *Element) clashes(other *Element) bool {
	if e.IsDepth() && other.IsDepth() {
		return true
	}
	sharesAnIndex := e.Index < other.Index+other.Rows && other.Index < e.Index+e.Rows
	return sharesAnIndex && e.Stream == other.Stream && strings.EqualFold(e.Name, other.Name)
}

// grid holds the element in each column of each register.
type grid [MaxRows][4]*Element

// place puts e at the first place that it fits within the given rows.
func (g *grid) place(e *Element, firstRow, endRow int) bool {
	// A run of tessellation factors keeps to the last column, and leaves the others to the patch's own constants.
	firstColumn := 3 * bit(e.role == tessFactor && e.Rows > 1)
	for row := firstRow; row+e.Rows <= min(endRow, MaxRows); row++ {
		for column := firstColumn; column+e.Columns <= 4; column++ {
			if !g.accepts(e, row, column) {
				continue
			}
			e.Row, e.Column = row, column
			for i := range e.Rows * e.Columns {
				g[row+i/e.Columns][column+i%e.Columns] = e
			}
			return true
		}
	}
	return false
}

func (g *grid) accepts(e *Element, row, column int) bool {
	for _, register := range g[row : row+e.Rows] {
		for at, other := range register {
			switch {
			case other == nil:
			case e.role == tessFactor && !isWithin(other.Row, other.Rows, row, e.Rows),
				other.role == tessFactor && !isWithin(row, e.Rows, other.Row, other.Rows):
				return false
			case at < column && other.canPrecede(e):
			case at >= column+e.Columns && e.canPrecede(other):
			default:
				return false
			}
		}
	}
	return true
}

func isWithin(row, rows, outerRow, outerRows int) bool {
	return row >= outerRow && row+rows <= outerRow+outerRows
}

// canPrecede reports whether e may stand to the left of another element in one register.
func (e *Element) canPrecede(right *Element) bool {
	switch {
	case e.Interpolation != right.Interpolation || e.isNarrow != right.isNarrow:
		return false
	case e.Rows > 1 && right.isUnindexed(), right.Rows > 1 && e.isUnindexed():
		return false
	}
	return e.role <= right.role
}

// isUnindexed reports whether e is a system value, which unlike an array cannot be indexed at run time.
func (e *Element) isUnindexed() bool { return e.role >= system && e.role != tessFactor }

// distanceRows packs clip and cull distances, which get up to two whole registers to themselves.
type distanceRows struct {
	main     *grid
	own      grid
	reserved []int
}

func (d *distanceRows) place(e *Element) bool {
	if !d.own.place(e, 0, 2) {
		return false
	}
	if missing := e.Row + e.Rows - len(d.reserved); missing > 0 {
		filler, first, end := *e, 0, MaxRows
		filler.Rows, filler.Columns = missing, 4
		if e.Rows > missing {
			first, end = d.reserved[0]+1, d.reserved[0]+2
		}
		if !d.main.place(&filler, first, end) {
			return false
		}
		for i := range missing {
			d.reserved = append(d.reserved, filler.Row+i)
		}
	}
	e.Row = d.reserved[e.Row]
	return e.Rows == 1 || d.reserved[1] == d.reserved[0]+1
}
