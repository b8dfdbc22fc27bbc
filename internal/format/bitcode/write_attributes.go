package bitcode

import (
	"encoding/binary"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// attrTable interns attribute groups and lists by their records, counting from 1.
type attrTable struct {
	groups, lists [][]uint64
	known         map[string]uint64
	listIDs       map[*ir.Attributes]uint64
}

// intern returns the number of ops in a table, whose kind keeps the two tables apart.
func (t *attrTable) intern(table *[][]uint64, kind byte, ops []uint64) uint64 {
	key := []byte{kind}
	for _, op := range ops {
		key = binary.AppendUvarint(key, op)
	}
	if t.known[string(key)] == 0 {
		*table = append(*table, ops)
		t.known[string(key)] = uint64(len(*table))
	}
	return t.known[string(key)]
}

func (w *writer) numberAttributes(v *ir.Value) {
	t := &w.attrs
	if _, done := t.listIDs[v.Attrs]; done || v.Attrs == nil {
		return
	}
	if t.known == nil {
		t.known, t.listIDs = map[string]uint64{}, map[*ir.Attributes]uint64{}
	}
	var list []uint64
	add := func(slot uint64, set ir.AttrSet) {
		if len(set) > 0 {
			list = append(list, t.intern(&t.groups, attrGroup, encodeGroup(v, slot, set)))
		}
	}
	add(0, v.Attrs.Ret)
	for i, set := range v.Attrs.Params {
		add(uint64(i+1), set)
	}
	add(functionSlot, v.Attrs.Fn)
	if t.listIDs[v.Attrs] = 0; list != nil {
		t.listIDs[v.Attrs] = t.intern(&t.lists, attrList, list)
	}
}

// encodeGroup leaves out the type of byval and its like, which is the parameter's pointee.
func encodeGroup(v *ir.Value, slot uint64, set ir.AttrSet) []uint64 {
	ops := []uint64{slot}
	for _, attr := range set {
		kind := uint64(dxilAttrCode(attr.Key))
		switch n, err := strconv.ParseUint(attr.Value, 10, 64); {
		case attr.Quoted && strings.Contains(attr.Key+attr.Value, "\x00"):
			lacks(v, "NUL in an attribute")
		case attr.Quoted && attr.Value == "":
			ops = append(appendText(append(ops, attrString), attr.Key), 0)
		case attr.Quoted:
			ops = append(appendText(append(appendText(append(ops, attrStringValue), attr.Key), 0), attr.Value), 0)
		case kind != 0 && attr.Value == "":
			ops = append(ops, attrKeyword, kind)
		case kind != 0 && err == nil:
			ops = append(ops, attrNumber, kind, n)
		default:
			lacks(v, "attribute "+attr.Key)
		}
	}
	return ops
}

func (w *writer) writeAttributes() {
	if w.attrs.lists == nil {
		return
	}
	w.enter(blockAttrGroups)
	for i, group := range w.attrs.groups {
		w.emit(attrGroup, append(append(w.ops[:0], uint64(i+1)), group...))
	}
	w.leave()
	w.enter(blockAttrLists)
	for _, list := range w.attrs.lists {
		w.record(attrList, list...)
	}
	w.leave()
}
