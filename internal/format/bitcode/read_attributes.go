package bitcode

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// attrGroupEntry is the attributes of one place of a function.
type attrGroupEntry struct {
	slot uint64
	set  ir.AttrSet
}

func (r *reader) readAttrGroups() {
	if r.attrGroups == nil {
		r.attrGroups = map[uint64]attrGroupEntry{}
	}
	for r.enter(); r.nextRecord(); {
		if r.code != attrGroup {
			continue
		}
		id, group := r.take(), attrGroupEntry{slot: r.take()}
		for r.meter.Expand(1); len(r.ops) > 0; r.meter.Expand(1) {
			group.set = append(group.set, r.takeAttr())
		}
		r.attrGroups[id] = group
	}
}

func (r *reader) takeAttr() ir.Attr {
	shape := r.take()
	switch shape {
	case attrString:
		return ir.Attr{Key: r.takeCString(), Quoted: true}
	case attrStringValue:
		return ir.Attr{Key: r.takeCString(), Value: r.takeCString(), Quoted: true}
	}
	code := r.take()
	attr := ir.Attr{Key: at(attrNames[:], code)}
	if attr.Key == "" {
		r.failf("attribute %d is not supported", code)
	}
	switch shape {
	case attrKeyword, attrTypeless:
	case attrNumber:
		attr.Value = spellAttrNumber(attr.Key, r.take(), r.producer)
	case attrTyped:
		// In old files groups come before types; withPointees then supplies this one.
		if id := r.take(); len(r.types) > 0 {
			attr.Type = r.typeAt(id)
		}
	case attrRange:
		width := r.take()
		attr.Value = "i" + strconv.FormatUint(width, 10) + " " + r.takeRange(width)
	case attrRangeList:
		count, width := r.take(), r.take()
		var ranges []string
		for range count {
			ranges = append(ranges, "("+r.takeRange(width)+")")
		}
		attr.Value = strings.Join(ranges, ", ")
	default:
		r.failf("the attribute %s has the unknown shape %d", attr.Key, shape)
	}
	return attr
}

func (r *reader) takeCString() string {
	chars := r.takeSome(uint64(slices.Index(r.ops, 0)))
	r.take()
	return r.text(chars)
}

func (r *reader) takeRange(width uint64) string {
	if width == 0 || width > 64 {
		r.failf("a range of %d bits is not supported", width)
	}
	return strconv.FormatInt(unrotate(r.take()), 10) + ", " + strconv.FormatInt(unrotate(r.take()), 10)
}

func (r *reader) readAttrLists() {
	for r.enter(); r.nextRecord(); {
		if r.code != attrList {
			r.failf("attribute record %d is not supported", r.code)
		}
		r.meter.Expand(1)
		attrs := new(ir.Attributes)
		for _, id := range r.ops {
			switch group, ok := r.attrGroups[id]; {
			case !ok:
				r.failf("attribute group %d is not defined", id)
			case group.slot == functionSlot:
				attrs.Fn = group.set
			case group.slot == 0:
				attrs.Ret = group.set
			default:
				missing := max(0, r.bounded(group.slot, 1<<16, "a parameter's number")-len(attrs.Params))
				r.meter.Expand(missing)
				attrs.Params = append(attrs.Params, make([]ir.AttrSet, missing)...)
				attrs.Params[group.slot-1] = group.set
			}
		}
		r.attrLists = append(r.attrLists, attrs)
	}
}

// attributes joins a list, counted from 1, with a calling convention.
func (r *reader) attributes(list, convention uint64, signature *ir.Type) *ir.Attributes {
	attrs := optionalEntry(r, r.attrLists, list, "attribute list")
	if convention != 0 {
		if r.callAttrs == nil {
			r.callAttrs = map[[2]uint64]*ir.Attributes{}
		}
		key := [2]uint64{list, convention}
		if r.callAttrs[key] == nil {
			joined := attrs.Copy()
			if joined.CallingConv = at(conventions[:], convention); joined.CallingConv == "" {
				joined.CallingConv = "cc " + strconv.Itoa(r.bounded(convention, 1023, "a calling convention"))
			}
			r.meter.Expand(len(joined.Params))
			r.callAttrs[key] = joined
		}
		attrs = r.callAttrs[key]
	}
	if r.m.TypedPointers && attrs != nil && signature != nil {
		return r.withPointees(attrs, signature)
	}
	return attrs
}

// withPointees gives byval and its like the types that old bitcode leaves out and today's text needs.
func (r *reader) withPointees(attrs *ir.Attributes, signature *ir.Type) *ir.Attributes {
	typed := attrs
	for i, set := range attrs.Params[:min(len(attrs.Params), len(signature.Fields))] {
		r.meter.Expand(len(set) / 8)
		for j, attr := range set {
			if attr.Type != nil || attr.Quoted || attr.Key != "byval" && attr.Key != "sret" && attr.Key != "inalloca" {
				continue
			}
			if typed == attrs {
				r.meter.Expand(len(attrs.Params))
				typed = attrs.Copy()
			}
			r.meter.Expand(len(set))
			typed.Params[i] = slices.Clone(typed.Params[i])
			typed.Params[i][j].Type = r.pointee(signature.Fields[i])
		}
	}
	return typed
}
