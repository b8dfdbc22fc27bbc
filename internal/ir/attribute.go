package ir

import (
	"slices"
	"strings"
)

// Attr is one attribute.
//
//	nounwind        Attr{Key: "nounwind"}
//	align 4         Attr{Key: "align", Value: "4"}
//	memory(none)    Attr{Key: "memory", Value: "none"}
//	byval(%T)       Attr{Key: "byval", Type: T}
//	"key"="value"   Attr{Key: "key", Value: "value", Quoted: true}
type Attr struct {
	Key, Value string
	Quoted     bool
	Type       *Type
}

// AttrSet is the attributes of one place. Sets are shared, so methods return changed copies.
type AttrSet []Attr

// Attributes is the calling convention and attributes of a function or call.
// It is shared and never changed, and nil is empty.
type Attributes struct {
	// CallingConv is spelled as in LLVM, such as "spir_kernel" or "cc 10"; "" is C.
	CallingConv string
	Fn, Ret     AttrSet
	// Params may be shorter than the parameter list.
	Params []AttrSet
}

// FunctionAttrs makes Attributes from the keywords of a function, such as "nounwind" and "memory(none)".
func FunctionAttrs(keywords ...string) *Attributes {
	set := make(AttrSet, len(keywords))
	for i, keyword := range keywords {
		key, value, _ := strings.Cut(keyword, "(")
		set[i] = Attr{Key: key, Value: strings.TrimSuffix(value, ")")}
	}
	return &Attributes{Fn: set}
}

// Function returns the attributes of the function as a whole.
func (a *Attributes) Function() AttrSet {
	if a == nil {
		return nil
	}
	return a.Fn
}

// Param returns the attributes of parameter i.
func (a *Attributes) Param(i int) AttrSet {
	if a == nil || i >= len(a.Params) {
		return nil
	}
	return a.Params[i]
}

// Convention returns the calling convention.
func (a *Attributes) Convention() string {
	if a == nil {
		return ""
	}
	return a.CallingConv
}

// Copy returns Attributes whose fields the caller may replace.
func (a *Attributes) Copy() *Attributes {
	if a == nil {
		return new(Attributes)
	}
	return &Attributes{CallingConv: a.CallingConv, Fn: a.Fn, Ret: a.Ret, Params: slices.Clone(a.Params)}
}

// Find returns the attribute with that key, or nil.
func (s AttrSet) Find(key string) *Attr {
	for i := range s {
		if s[i].Key == key {
			return &s[i]
		}
	}
	return nil
}

// Has reports whether the set has the key.
func (s AttrSet) Has(key string) bool { return s.Find(key) != nil }

// Get returns the value of the key, or "".
func (s AttrSet) Get(key string) string {
	if attr := s.Find(key); attr != nil {
		return attr.Value
	}
	return ""
}

// With returns the set with attr in place of any other of its key.
func (s AttrSet) With(attr Attr) AttrSet { return append(s.Without(attr.Key), attr) }

// Without returns the set less the given keys.
func (s AttrSet) Without(keys ...string) AttrSet {
	return slices.DeleteFunc(slices.Clone(s), func(attr Attr) bool { return slices.Contains(keys, attr.Key) })
}

// OnlyReadsMemory reports whether function attributes rule out writes.
func (s AttrSet) OnlyReadsMemory() bool {
	for i := range s {
		switch attr := &s[i]; attr.Key {
		case "readnone", "readonly":
			return true
		case "memory":
			return !strings.Contains(attr.Value, "write")
		}
	}
	return false
}

// AccessesNoMemory reports whether function attributes rule out reads and writes.
func (s AttrSet) AccessesNoMemory() bool { return s.Get("memory") == "none" || s.Has("readnone") }
