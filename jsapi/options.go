//go:build js

package jsapi

import (
	"errors"
	"reflect"
	"syscall/js"

	"github.com/norunners/vert"
)

// optionsReader returns a function that fills a struct of options from a JavaScript object.
// It reads only the keys that the object has, since each read crosses out of the module.
func optionsReader[T any]() func(js.Value) (T, error) {
	fields := map[string]int{}
	for field := range reflect.TypeFor[T]().Fields() {
		fields[field.Tag.Get("js")] = field.Index[0]
	}
	return func(object js.Value) (options T, err error) {
		err = assignKeys(object, reflect.ValueOf(&options).Elem(), fields)
		return options, err
	}
}

func assignKeys(object js.Value, options reflect.Value, fields map[string]int) error {
	keys := jsObject.Call("keys", object)
	for i := range keys.Length() {
		key := keys.Index(i).String()
		field, isKnown := fields[key]
		if !isKnown {
			return errors.New("there is no option " + key)
		}
		if err := vert.ValueOf(object.Get(key)).AssignTo(options.Field(field).Addr().Interface()); err != nil {
			return err
		}
	}
	return nil
}
