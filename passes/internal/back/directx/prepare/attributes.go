package prepare

import (
	"strings"

	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/ir"
)

// attrFilter translates each of the shared Attributes once.
type attrFilter struct {
	done map[*ir.Attributes]*ir.Attributes
	// experimental says that validation is off, which lets exp-* attributes through.
	experimental bool
}

func newAttrFilter(m *ir.Module) *attrFilter {
	f := &attrFilter{done: map[*ir.Attributes]*ir.Attributes{nil: nil}}
	for _, version := range m.Named("dx.valver") {
		major, ok := version.At(0).Int()
		minor, _ := version.At(1).Int()
		f.experimental = ok && major == 0 && minor == 0
	}
	return f
}

func (f *attrFilter) filter(attrs *ir.Attributes) *ir.Attributes {
	old, done := f.done[attrs]
	if !done {
		old = attrs.Copy()
		old.Fn, old.Ret = f.filterSet(attrs.Fn), f.filterSet(attrs.Ret)
		for i, set := range attrs.Params {
			old.Params[i] = f.filterSet(set)
		}
		f.done[attrs] = old
	}
	return old
}

func (f *attrFilter) filterSet(set ir.AttrSet) (old ir.AttrSet) {
	for _, attr := range set {
		key := attr.Key
		switch {
		case attr.Quoted:
			if key == "fp32-denorm-mode" || key == "waveops-include-helper-lanes" || f.experimental && strings.HasPrefix(key, "exp-") {
				old = append(old, attr)
			}
		case key == "memory":
			old = appendMemory(old, attr.Value)
		case key == "captures" && attr.Value == "none":
			old = append(old, ir.Attr{Key: "nocapture"})
		case key == "returned" || key == "uwtable":
			// The one needs types to agree that may now differ, and the other has gained a value.
		case bitcode.DXILHasAttribute(key):
			old = append(old, attr)
		}
	}
	return old
}

// appendMemory adds the keywords that memory(effects) implies.
func appendMemory(set ir.AttrSet, effects string) ir.AttrSet {
	reads, writes, onlyArguments := false, false, true
	for effect := range strings.SplitSeq(effects, ",") {
		if !strings.Contains(effect, "none") {
			reads, writes = reads || strings.Contains(effect, "read"), writes || strings.Contains(effect, "write")
			onlyArguments = onlyArguments && strings.Contains(effect, "argmem")
		}
	}
	switch {
	case !reads && !writes:
		return append(set, ir.Attr{Key: "readnone"})
	case !writes:
		set = append(set, ir.Attr{Key: "readonly"})
	}
	if onlyArguments {
		set = append(set, ir.Attr{Key: "argmemonly"})
	}
	return set
}
