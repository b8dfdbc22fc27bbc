package ir

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/intrinsic"
)

func (f *Function) resolveIntrinsic() {
	f.Intrinsic = intrinsicBase(f.Name)
	if f.Intrinsic == "" {
		f.IntrinsicID = intrinsic.LookupFunction(f.Name)
	} else {
		f.IntrinsicID = intrinsic.Lookup(f.Intrinsic)
	}
}

// IntrinsicName names an intrinsic for a message, without its overload.
func (f *Function) IntrinsicName() string { return cmp.Or(f.Intrinsic, f.Name) }

// IntrinsicID returns the intrinsic that v calls, and None for any other value.
func (v *Value) IntrinsicID() intrinsic.ID {
	if f := v.CalledFunction(); f != nil && f.ElemType == v.ElemType {
		return f.IntrinsicID
	}
	return intrinsic.None
}

// intrinsicBase cuts the name of an intrinsic before its first mangled type.
func intrinsicBase(name string) string {
	if !strings.HasPrefix(name, "llvm.") && !strings.HasPrefix(name, "dx.op.") {
		return ""
	}
	lastDot := 0
	for at := len("llvm."); at <= len(name); at++ {
		if at < len(name) && name[at] != '.' {
			continue
		}
		if lastDot > 0 && isMangledType(name[lastDot+1:at]) {
			return name[:lastDot]
		}
		lastDot = at
	}
	return name
}

func isMangledType(part string) bool {
	switch {
	case part == "bf16" || part == "isVoid" || part == "tdx" || part == "tspirv":
		return true
	case len(part) < 2:
		return false
	case part[0] == 'i' || part[0] == 'f':
		return IsNumber(part[1:])
	case part[0] == 'v' || part[0] == 'a' || part[0] == 'p':
		return IsNumber(part[1:2])
	}
	return strings.HasPrefix(part, "s_") || strings.HasPrefix(part, "sl_")
}

// Mangle returns the name of an overloaded intrinsic, as LLVM forms it.
func Mangle(base string, overloads ...*Type) string {
	var buffer [128]byte
	return string(appendMangledName(buffer[:0], base, overloads))
}

func appendMangledName(out []byte, base string, overloads []*Type) []byte {
	out = append(out, base...)
	for _, t := range overloads {
		out = appendMangled(append(out, '.'), t)
	}
	return out
}

func appendMangled(out []byte, t *Type) []byte {
	counted := func(letter byte, n int) []byte { return strconv.AppendInt(append(out, letter), int64(n), 10) }
	switch t.Kind {
	case VoidKind:
		return append(out, "isVoid"...)
	case FloatKind:
		if t == BFloat {
			return append(out, "bf16"...)
		}
		return counted('f', t.Bits)
	case PointerKind:
		if t.Elem == nil {
			return counted('p', t.AddrSpace)
		}
		return appendMangled(counted('p', t.AddrSpace), t.Elem)
	case VectorKind:
		return appendMangled(counted('v', t.Len), t.Elem)
	case ArrayKind:
		return appendMangled(counted('a', t.Len), t.Elem)
	case StructKind:
		if t.Name != "" {
			return append(append(append(out, "s_"...), t.Name...), 's')
		}
		out = append(out, "sl_"...)
		for _, field := range t.Fields {
			out = appendMangled(out, field)
		}
		return append(out, 's')
	case FunctionKind:
		out = appendMangled(append(out, "f_"...), t.Elem)
		for _, param := range t.Fields {
			out = appendMangled(out, param)
		}
		return append(out, 'f')
	case TargetKind:
		out = append(append(out, 't'), t.Name...)
		for _, param := range t.Fields {
			out = appendMangled(append(out, '_'), param)
		}
		for _, n := range t.Ints {
			out = counted('_', n)
		}
		return append(out, 't')
	}
	return append(out, t.String()...)
}

// The attributes of intrinsics that passes declare, by what they do to memory.
var (
	PureAttrs    = FunctionAttrs("nocallback", "nofree", "nosync", "nounwind", "willreturn", "memory(none)")
	ReadingAttrs = FunctionAttrs("nocallback", "nofree", "nosync", "nounwind", "willreturn", "memory(read)")
	WritingAttrs = FunctionAttrs("nocallback", "nofree", "nosync", "nounwind", "willreturn", "memory(write)")

	convergentAttrs = FunctionAttrs("convergent", "nocallback", "nofree", "nounwind", "willreturn")
	effectAttrs     = FunctionAttrs("nocallback", "nofree", "nounwind", "willreturn")
)

// declaration remembers what a name was mangled from, since spelling it again takes longer than making a call.
type declaration struct {
	function *Function
	id       intrinsic.ID
	directX  bool
	types    [6]*Type
}

// CallIntrinsic calls an intrinsic under the name that the module's target has for it, with the attributes of its traits.
func (b *Builder) CallIntrinsic(id intrinsic.ID, overloads []*Type, result *Type, args ...*Value) *Value {
	wanted, hash := declaration{id: id, directX: strings.HasPrefix(b.Module.Triple, "dxil")}, uint(id)
	for i, t := range overloads[:min(len(overloads), len(wanted.types))] {
		wanted.types[i], hash = t, 5*hash+uint(t.ID)
	}
	if b.Module.declared == nil {
		b.Module.declared = new([32]declaration)
	}
	known := &b.Module.declared[hash%uint(len(b.Module.declared))]
	wanted.function = known.function
	if f := known.function; *known == wanted && f != nil && !f.IsErased() && f.IntrinsicID == id &&
		len(overloads) <= len(wanted.types) && accepts(f.ElemType, result, args) {
		return b.Call(f, args...)
	}
	attrs := effectAttrs
	switch {
	case id.Has(intrinsic.Convergent):
		attrs = convergentAttrs
	case id.Has(intrinsic.Pure):
		attrs = PureAttrs
	case id.Has(intrinsic.Reads):
		attrs = ReadingAttrs
	}
	call := b.Intrinsic(id.Name(wanted.directX), overloads, attrs, result, args...)
	wanted.function = call.CalledFunction()
	*known = wanted
	return call
}

// Intrinsic calls base mangled with overloads, declaring it with attrs if it is new.
// A loop that makes many calls of one function does better with Declare and Call.
func (b *Builder) Intrinsic(base string, overloads []*Type, attrs *Attributes, result *Type, args ...*Value) *Value {
	m := b.Module
	m.scratch = appendMangledName(m.scratch[:0], base, overloads)
	if known := m.symbols[string(m.scratch)]; known != nil && known.Op == OpFunction && accepts(known.ElemType, result, args) {
		return b.Call(known.AsFunction(), args...)
	}
	name := string(m.scratch)
	params := make([]*Type, 0, 12)
	for _, arg := range args {
		params = append(params, arg.Type)
	}
	return b.Call(m.Declare(name, m.FunctionOf(result, params, false), attrs), args...)
}

func accepts(signature, result *Type, args []*Value) bool {
	if signature.Elem != result || len(signature.Fields) != len(args) {
		return false
	}
	for i, arg := range args {
		if arg.Type != signature.Fields[i] {
			return false
		}
	}
	return true
}

// CallsOf returns the calls of every overload of the given intrinsics.
func (m *Module) CallsOf(ids ...intrinsic.ID) []*Value {
	var calls []*Value
	for _, f := range m.Functions() {
		if slices.Contains(ids, f.IntrinsicID) {
			calls = append(calls, f.Calls()...)
		}
	}
	return calls
}

// CallOverloaded calls an intrinsic. One of LLVM's own is mangled as LLVM has it, and a target's with all the types that may vary.
func (b *Builder) CallOverloaded(id intrinsic.ID, result *Type, args ...*Value) *Value {
	var buffer [8]*Type
	overloads := buffer[:0]
	switch {
	case id.Has(intrinsic.Elementwise):
		overloads = append(overloads, args[0].Type)
	case id.IsOverloaded():
		hasSeveralForms := id == intrinsic.MatrixProduct || id == intrinsic.SampleCmpBias || id == intrinsic.SampleCmpGrad
		overloads = append(overloads, result)
		for _, arg := range args {
			t := arg.Type
			if t != I32 && t != Ptr && t != result || hasSeveralForms {
				overloads = append(overloads, t)
			}
		}
	}
	v := b.CallIntrinsic(id, overloads, result, args...)
	if result.Scalar().IsFloat() || id == intrinsic.MatrixProduct {
		v.Flags = b.FastMath
	}
	return v
}
