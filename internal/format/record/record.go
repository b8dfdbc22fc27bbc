// Package record keeps Go structs in a module's metadata, so that printed IR holds what the IR itself cannot say.
//
// A struct is a list of names and values, without the fields that are zero:
//
//	Entry{Function: main, Threads: [3]int{8, 8, 1}}   =>   !{!"Function", ptr @main, !"Threads", !{i32 8, i32 8, i32 1}}
//
// Fields may be booleans, numbers, strings, an [Enum], functions, globals and types, and structs, lists and pointers of those.
package record

import (
	"math"
	"reflect"
	"slices"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
)

// Enum is a small unsigned number that is kept by its name.
type Enum interface{ Names() []string }

// Write returns the node for a struct. Each pointer in a list gets a numbered node, and so a line of its own.
func Write(m *ir.Module, record any) *ir.Metadata {
	node := write(m, reflect.ValueOf(record))
	node.Inline = false
	return node
}

func write(m *ir.Module, v reflect.Value) *ir.Metadata {
	switch v.Kind() {
	case reflect.Bool:
		return m.MDValue(m.Bool(v.Bool()))
	case reflect.Int:
		if n := v.Int(); int64(int32(n)) != n {
			return m.MDValue(m.Int(ir.I64, n))
		}
		return m.MDInt(int(v.Int()))
	case reflect.Float64:
		return m.MDValue(m.Float(ir.Double, v.Float()))
	case reflect.String:
		return m.MDString(v.String())
	case reflect.Uint8:
		return m.MDString(v.Interface().(Enum).Names()[v.Uint()])
	case reflect.Pointer:
		return writePointer(m, v)
	case reflect.Struct:
		return writeStruct(m, v)
	}
	elements := make([]*ir.Metadata, v.Len())
	for i := range elements {
		elements[i] = write(m, v.Index(i))
		if v.Index(i).Kind() == reflect.Pointer {
			elements[i].Inline = false
		}
	}
	return inline(m, elements)
}

func writePointer(m *ir.Module, v reflect.Value) *ir.Metadata {
	switch target := v.Interface().(type) {
	case *ir.Function:
		return m.MDValue(&target.Value)
	case *ir.Global:
		return m.MDValue(&target.Value)
	case *ir.Type:
		return m.MDValue(m.Undef(target))
	}
	return write(m, v.Elem())
}

func writeStruct(m *ir.Module, v reflect.Value) *ir.Metadata {
	var pairs []*ir.Metadata
	for i := range v.NumField() {
		field := v.Field(i)
		isEmpty := field.IsZero() || field.Kind() == reflect.Slice && field.Len() == 0
		if field.CanInterface() && !isEmpty {
			pairs = append(pairs, m.MDString(v.Type().Field(i).Name), write(m, field))
		}
	}
	return inline(m, pairs)
}

func inline(m *ir.Module, operands []*ir.Metadata) *ir.Metadata {
	node := m.MDTuple(operands...)
	node.Inline = true
	return node
}

// Read fills the struct that record points at from a node. It fails on a name or value that the struct cannot have.
func Read(m *ir.Module, name string, node *ir.Metadata, record any) {
	r := reader{m: m, name: name}
	r.read(node, reflect.ValueOf(record).Elem())
}

type reader struct {
	m *ir.Module
	// name is that of the record, and field that of the innermost field so far.
	name, field string
	depth       int
}

func (r *reader) check(fits bool) {
	if !fits {
		diag.Failf(diag.Pos{}, "!%s has a malformed field %.80q; it was edited, or printed by another version", r.name, r.field)
	}
}

func (r *reader) read(md *ir.Metadata, v reflect.Value) {
	r.m.Meter.Expand(1)
	r.check(md != nil)
	switch v.Kind() {
	case reflect.Bool:
		v.SetBool(r.number(md) != 0)
	case reflect.Int:
		v.SetInt(r.number(md))
	case reflect.Float64:
		number := r.value(md)
		r.check(number.Op == ir.OpFloat && number.Type == ir.Double && math.Abs(number.Float64()) <= math.MaxFloat64)
		v.SetFloat(number.Float64())
	case reflect.String:
		r.check(md.Form == ir.MDString)
		v.SetString(md.Text)
	case reflect.Uint8:
		at := slices.Index(v.Interface().(Enum).Names(), md.Str())
		r.check(at >= 0)
		v.SetUint(uint64(at))
	case reflect.Pointer:
		r.readPointer(md, v)
	default:
		r.readNode(md, v)
	}
}

func (r *reader) number(md *ir.Metadata) int64 {
	// This is past every register and size.
	const largest = 1 << 33
	n, isNumber := md.Int()
	r.check(isNumber && n >= -largest && n <= largest)
	return n
}

func (r *reader) value(md *ir.Metadata) *ir.Value {
	r.check(md.Value() != nil)
	return md.Value()
}

func (r *reader) readPointer(md *ir.Metadata, v reflect.Value) {
	switch v.Interface().(type) {
	case *ir.Function:
		v.Set(reflect.ValueOf(r.value(md).AsFunction()))
	case *ir.Global:
		v.Set(reflect.ValueOf(r.value(md).AsGlobal()))
	case *ir.Type:
		v.Set(reflect.ValueOf(r.value(md).Type))
	default:
		v.Set(reflect.New(v.Type().Elem()))
		r.read(md, v.Elem())
	}
	r.check(!v.IsNil())
}

func (r *reader) readNode(md *ir.Metadata, v reflect.Value) {
	r.check(md.Form == ir.MDTuple)
	r.depth++
	r.m.Meter.CheckNesting(r.depth, diag.Pos{})
	if v.Kind() == reflect.Struct {
		r.readFields(md, v)
	} else {
		r.readElements(md, v)
	}
	r.depth--
}

func (r *reader) readFields(md *ir.Metadata, v reflect.Value) {
	for i := 0; i < md.Len(); i += 2 {
		r.field = md.At(i).Str()
		field, found := v.Type().FieldByName(r.field)
		r.check(found && field.IsExported() && len(field.Index) == 1)
		r.read(md.At(i+1), v.Field(field.Index[0]))
	}
}

func (r *reader) readElements(md *ir.Metadata, v reflect.Value) {
	if v.Kind() == reflect.Slice {
		v.Set(reflect.MakeSlice(v.Type(), md.Len(), md.Len()))
	}
	r.check(v.Len() == md.Len())
	for i := range v.Len() {
		r.read(md.At(i), v.Index(i))
	}
}
