package irtext

import (
	"math/bits"
	"strconv"

	"github.com/gpulower/gpulower/internal/ir"
)

// localNames gives the values and blocks of one function numbers or unique names.
type localNames struct {
	// By ID: 0 for the value's own name, n+1 for the number n, -1-i for respelled[i].
	values, blocks []int32
	respelled      []string
	// owners is an open-addressed set of the first value with each name.
	owners []*ir.Value
	// suffixes holds the last one tried after each repeated name; made holds the results.
	suffixes   table[int]
	made       table[bool]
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
	n.owners = append(n.owners[:0], make([]*ir.Value, 1<<bits.Len(uint(f.NumValues()+f.NumBlocks())*3/2))...)
	n.suffixes.reset()
	n.made.reset()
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
		for suffix := n.suffixes.at(nameKey(v.Name)); *n.slot(v) == 0; {
			*suffix++
			name := v.Name + f.Module.RepeatMark + strconv.Itoa(*suffix)
			if made := n.made.at(nameKey(name)); !*made && *n.owner(name) == nil {
				*made = true
				n.respell(v, name)
			}
		}
	}
}

func (n *localNames) owner(name string) **ir.Value {
	hash := nameKey(name).hash
	for at := int(hash ^ hash>>15); ; at++ {
		if owner := &n.owners[at&(len(n.owners)-1)]; *owner == nil || (*owner).Name == name {
			return owner
		}
	}
}

func (n *localNames) add(v *ir.Value) {
	if v.Name == "" {
		n.nextNumber++
		*n.slot(v) = n.nextNumber
		return
	}
	owner := n.owner(v.Name)
	if *owner != nil {
		n.repeated = append(n.repeated, v)
		return
	}
	if *owner = v; ir.NeedsQuotes(v.Name) {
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
