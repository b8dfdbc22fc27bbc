package intel

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
)

// IGC's address spaces. Those of resources hold the buffer type, plus one, in bits 16 to 20.
const (
	globalSpace   = 1
	constantSpace = 2
	genericSpace  = 4

	bufferTypeShift = 16
	bufferTypeMask  = 0x1F << bufferTypeShift
	bindlessType    = (5 + 1) << bufferTypeShift
	sshBindlessType = (14 + 1) << bufferTypeShift
	indirectBit     = 1 << 21

	bindlessSpace = indirectBit | bindlessType
)

const genISAPrefix = "llvm.genx.GenISA."

// intrinsic is a GenISA intrinsic. What it does to memory has two spellings: the
// versions of LLVM that have typed pointers do not read memory(...).
type intrinsic struct{ name, attrs, typedMemory, opaqueMemory string }

var (
	loadRaw             = intrinsic{"ldraw.indexed", "nounwind willreturn", "argmemonly readonly", "argmem: read"}
	loadRawVector       = intrinsic{"ldrawvector.indexed", "nounwind willreturn", "argmemonly readonly", "argmem: read"}
	storeRaw            = intrinsic{"storeraw.indexed", "nounwind", "argmemonly writeonly", "argmem: write"}
	storeRawVector      = intrinsic{"storerawvector.indexed", "nounwind", "argmemonly writeonly", "argmem: write"}
	blockReadBindless   = intrinsic{"simdBlockReadBindless", "convergent nounwind willreturn", "readonly", "read"}
	blockWriteBindless  = intrinsic{"simdBlockWriteBindless", "convergent nounwind", "writeonly", "write"}
	runtimeValue        = intrinsic{"RuntimeValue", "nounwind willreturn", "readnone", "none"}
	globalBufferPointer = intrinsic{"GlobalBufferPointer", "nounwind willreturn", "readnone", "none"}
	getPrintfBuffer     = intrinsic{name: "getPrintfBuffer", attrs: "nounwind"}
)

func (in *intrinsic) attributes(m *ir.Module) *ir.Attributes {
	keywords := strings.Fields(in.attrs)
	if m.TypedPointers {
		keywords = append(keywords, strings.Fields(in.typedMemory)...)
	} else if in.opaqueMemory != "" {
		keywords = append(keywords, "memory("+in.opaqueMemory+")")
	}
	return ir.FunctionAttrs(keywords...)
}

func (in *intrinsic) call(b *ir.Builder, overloads []*ir.Type, result *ir.Type, args ...*ir.Value) *ir.Value {
	var buffer [128]byte
	name := append(append(buffer[:0], genISAPrefix...), in.name...)
	for _, t := range overloads {
		name = appendMangled(append(name, '.'), t)
	}
	var attrs *ir.Attributes
	if b.Module.Lookup(string(name)) == nil {
		attrs = in.attributes(b.Module)
	}
	return b.Intrinsic(string(name), nil, attrs, result, args...)
}

// appendMangled spells a type as IGC does, which differs from LLVM in structs.
func appendMangled(out []byte, t *ir.Type) []byte {
	counted := func(letter byte, n int) []byte { return strconv.AppendInt(append(out, letter), int64(n), 10) }
	switch {
	case t.IsPointer() && t.Elem != nil:
		return appendMangled(counted('p', t.AddrSpace), t.Elem)
	case t.IsVector():
		return appendMangled(counted('v', t.Len), t.Elem)
	case t.Kind == ir.ArrayKind:
		return appendMangled(counted('a', t.Len), t.Elem)
	case t.Kind == ir.StructKind && t.Name != "":
		return append(out, t.Name...)
	case t.Kind == ir.StructKind:
		out = counted('s', len(t.Fields))
		for _, member := range t.Fields {
			out = appendMangled(out, member)
		}
		return out
	}
	return append(out, ir.Mangle("", t)[1:]...)
}

// genISAName returns the first word of the GenISA intrinsic that v calls, or "".
func genISAName(v *ir.Value) string {
	if f := v.CalledFunction(); f != nil && strings.HasPrefix(f.Name, genISAPrefix) {
		name, _, _ := strings.Cut(f.Name[len(genISAPrefix):], ".")
		return name
	}
	return ""
}
