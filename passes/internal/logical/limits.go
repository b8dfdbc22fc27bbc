package logical

import (
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/shader"
)

// Limit is a limit of devices, by its name in an API, with the value that all of them have.
type Limit struct {
	Name  string
	Least int
}

// Need notes that the shader needs so much of a limit, unless every device has that.
func (l Limit) Need(c *pass.Context, amount int) {
	if amount <= max(l.Least, c.Limits[l.Name]) {
		return
	}
	if c.Limits == nil {
		c.Limits = map[string]int{}
	}
	c.Limits[l.Name] = amount
}

// GroupLimits are those on the threads of a group.
type GroupLimits struct {
	Axes  [3]Limit
	Total Limit
}

// Need notes the size of a group.
func (l *GroupLimits) Need(c *pass.Context, threads [3]int) {
	for axis, size := range threads {
		l.Axes[axis].Need(c, size)
	}
	l.Total.Need(c, threads[0]*threads[1]*threads[2])
}

// LocationsUsed returns one more than the last location of the inputs, or of the outputs.
func LocationsUsed(m *ir.Module, outputs bool) (end int) {
	for _, v := range shader.Variables(m) {
		if v.Output == outputs && v.BuiltIn == shader.None {
			end = max(end, v.Location+shader.LocationCount(v.Type()))
		}
	}
	return end
}

// GroupShared lists the groupshared variables in use.
func GroupShared(m *ir.Module) (variables []*ir.Global) {
	for _, g := range m.Globals() {
		if g.Type.AddrSpace == shader.WorkgroupSpace && !g.Alias && g.HasUses() {
			variables = append(variables, g)
		}
	}
	return variables
}

// PaddedSize returns the bytes that a device counts for a groupshared variable: a bool takes a word, and three lanes take four.
func PaddedSize(t *ir.Type) (size int) {
	size, _ = sizeAndAlign(t)
	return size
}

func sizeAndAlign(t *ir.Type) (size, align int) {
	switch t.Kind {
	case ir.ArrayKind:
		size, align = sizeAndAlign(t.Elem)
		return t.Len * ir.AlignUp(size, align), align
	case ir.StructKind:
		align = 1
		for _, field := range t.Fields {
			fieldSize, fieldAlign := sizeAndAlign(field)
			size, align = ir.AlignUp(size, fieldAlign)+fieldSize, max(align, fieldAlign)
		}
		return ir.AlignUp(size, align), align
	}
	bytes := t.Scalar().Bits / 8
	if bytes == 0 {
		bytes = 4
	}
	if t.Lanes() == 3 {
		return 3 * bytes, 4 * bytes
	}
	return t.Lanes() * bytes, min(t.Lanes(), 4) * bytes
}
