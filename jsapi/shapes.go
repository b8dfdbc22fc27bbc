//go:build js

package jsapi

import (
	"reflect"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// shapes describes the types that cross, so that JavaScript can check options and its
// declarations without a second list of fields. Each line is one field:
//
//	Resource members? Member[]
func shapes() string {
	d := describer{seen: map[reflect.Type]bool{}}
	roots := []any{
		passes.Options{}, passes.Result{}, passes.Shader{}, passes.Linked{}, passes.RunOptions{}, passes.RunResult{},
		passes.Info{}, passes.Pipeline{},
	}
	for _, root := range roots {
		d.name(reflect.TypeOf(root))
	}
	return strings.Join(d.lines, "\n")
}

type describer struct {
	seen  map[reflect.Type]bool
	lines []string
}

// name spells t much as TypeScript does, and describes each struct that it meets.
func (d *describer) name(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "string"
	case reflect.Bool:
		return "boolean"
	case reflect.Float32, reflect.Float64:
		return "number"
	case reflect.Func:
		return "Include"
	case reflect.Pointer:
		return d.name(t.Elem())
	case reflect.Map:
		return "Record<string," + d.name(t.Elem()) + ">"
	case reflect.Slice, reflect.Array:
		if t.Elem().Kind() == reflect.Uint8 {
			return "Uint8Array"
		}
		return d.name(t.Elem()) + "[]"
	case reflect.Struct:
		d.describe(t)
		return t.Name()
	}
	return "integer"
}

func (d *describer) describe(t reflect.Type) {
	if d.seen[t] {
		return
	}
	d.seen[t] = true
	for field := range t.Fields() {
		key, isOptional := keyOf(field)
		if isOptional {
			key += "?"
		}
		if field.IsExported() {
			line := t.Name() + " " + key + " " + d.name(field.Type)
			d.lines = append(d.lines, line)
		}
	}
}

// keyOf names a field as JSON does. The only function is HLSLOptions.Include, which JSON leaves out.
func keyOf(field reflect.StructField) (key string, isOptional bool) {
	if field.Type.Kind() == reflect.Func {
		return "include", true
	}
	key, _, isOptional = strings.Cut(field.Tag.Get("json"), ",")
	return key, isOptional
}
