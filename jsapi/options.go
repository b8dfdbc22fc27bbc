//go:build js

package jsapi

import (
	"errors"
	"io/fs"
	"reflect"
	"syscall/js"

	"github.com/norunners/vert"
	"github.com/gpulower/gpulower/passes"
)

var hlslFields = fieldsByKey[passes.HLSLOptions]()

// optionsReader returns a function that fills a struct of options from a JavaScript object.
// It reads only the keys that the object has, since each read crosses out of the module.
func optionsReader[T any]() func(js.Value) (T, error) {
	fields := fieldsByKey[T]()
	return func(object js.Value) (options T, err error) {
		err = assignKeys(object, reflect.ValueOf(&options).Elem(), fields)
		return options, err
	}
}

func fieldsByKey[T any]() map[string]int {
	fields := map[string]int{}
	for field := range reflect.TypeFor[T]().Fields() {
		key, _ := keyOf(field)
		fields[key] = field.Index[0]
	}
	return fields
}

func assignKeys(object js.Value, options reflect.Value, fields map[string]int) (err error) {
	keys := jsObject.Call("keys", object)
	for i := range keys.Length() {
		key := keys.Index(i).String()
		index, isKnown := fields[key]
		if !isKnown {
			return errors.New("there is no option " + key)
		}
		value, field := object.Get(key), options.Field(index)
		if value.IsUndefined() {
			continue
		}
		switch target := field.Addr().Interface().(type) {
		case *passes.HLSLOptions:
			err = assignKeys(value, field, hlslFields)
		case *func(string) ([]byte, error):
			*target = includer(object)
		default:
			err = vert.ValueOf(value).AssignTo(target)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// includer calls the option hlsl.include, which npm/src/include.js has wrapped so that it never throws.
func includer(hlsl js.Value) func(string) ([]byte, error) {
	return func(path string) ([]byte, error) {
		array, err := attempt(hlsl, "include", path)
		switch {
		case err != nil:
			return nil, err
		case array.IsUndefined():
			return nil, fs.ErrNotExist
		}
		return bytesOf(array), nil
	}
}
