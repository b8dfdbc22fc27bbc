package irtext

import (
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
)

// localNames gives the values and blocks of one function numbers or unique names.
type localNames struct {
	// By ID: 0 for the value's own name, n+1 for the number n, -1-i for respelled[i].
	values, blocks []int32
	respelled      []string
	// taken holds each name with the last suffix tried after it, plus one.
	taken      table[int32]
	repeated   []*ir.Value
	nextNumber int32
}

func (n *localNames) slot(v *ir.Value) *int32 {
	if v.Op == ir.OpBlock {
		return &n.blocks[v.ID]
	}
	return &n.values[v.ID]
}

func (n *localNames) assign(f *ir.Function) {
	n.values = append(n.values[:0], make([]int32, f.NumValues())...)
	n.blocks = append(n.blocks[:0], make([]int32, f.NumBlocks())...)
	n.respelled, n.repeated, n.nextNumber = n.respelled[:0], n.repeated[:0], 0
	n.taken.reset()
	n.taken.reserve(f.NumValues() / 2)
	for _, param := range f.Params {
		n.add(param)
	}
	for b := range f.Blocks() {
		n.add(&b.Value)
		for v := b.First(); v != nil; v = v.Next() {
			if v.Type != ir.Void {
				n.add(v)
			}
		}
	}
	// Repeats get their suffixes last, so that they take no name that a later value owns.
	for _, v := range n.repeated {
		own := nameKey(v.Name)
		for {
			suffix := n.taken.at(own)
			name := v.Name + strconv.Itoa(int(*suffix))
			*suffix++
			if seen := n.taken.at(nameKey(name)); *seen == 0 {
				*seen = 1
				n.respell(v, name)
				break
			}
		}
	}
}

func (n *localNames) add(v *ir.Value) {
	if v.Name == "" {
		n.nextNumber++
		*n.slot(v) = n.nextNumber
		return
	}
	seen := n.taken.at(nameKey(v.Name))
	if *seen != 0 {
		n.repeated = append(n.repeated, v)
		return
	}
	if *seen = 1; ir.NeedsQuotes(v.Name) {
		n.respell(v, v.Name)
	}
}

func (n *localNames) respell(v *ir.Value, name string) {
	if ir.NeedsQuotes(name) {
		name = string(ir.AppendQuoted(nil, name))
	}
	n.respelled = append(n.respelled, name)
	*n.slot(v) = -int32(len(n.respelled))
}

// append spells a local without its sigil.
func (n *localNames) append(out []byte, v *ir.Value) []byte {
	switch slot := *n.slot(v); {
	case slot > 0:
		return strconv.AppendInt(out, int64(slot-1), 10)
	case slot < 0:
		return append(out, n.respelled[-1-slot]...)
	}
	return append(out, v.Name...)
}
