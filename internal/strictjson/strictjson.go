// Package strictjson checks JSON that a person has written against the Go type that it will fill.
// Package json reads null as zero, and describes a mismatch in Go's terms.
package strictjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
)

// Check returns the first way in which data does not fit t. A field with the tag required:"true" must be there.
func Check(data []byte, t reflect.Type) error {
	if bytes.HasPrefix(data, []byte("\xFF\xFE")) || bytes.HasPrefix(data, []byte("\xFE\xFF")) {
		return errors.New("it is UTF-16; save it as UTF-8")
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var value any
	err := decoder.Decode(&value)
	syntax, isSyntax := errors.AsType[*json.SyntaxError](err)
	switch {
	case errors.Is(err, io.EOF):
		return errors.New("it is empty")
	case isSyntax:
		return fmt.Errorf("%s: this is not JSON: %w", placeOf(data, int(syntax.Offset)-1), err)
	case err != nil:
		return errors.New("it ends in the middle of its JSON")
	}
	rest := bytes.TrimSpace(data[decoder.InputOffset():])
	if len(rest) > 0 {
		return errors.New("it has more text after its JSON")
	}
	return check(value, t, "")
}

func placeOf(data []byte, offset int) string {
	before := data[:min(max(offset, 0), len(data))]
	return fmt.Sprintf("line %d, column %d", 1+bytes.Count(before, []byte("\n")), len(before)-bytes.LastIndexByte(before, '\n'))
}

func check(value any, t reflect.Type, path string) error {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	wanted := wordsFor(t)
	switch value := value.(type) {
	case nil:
		// Go itself writes an empty list as null.
		if t.Kind() == reflect.Slice {
			return nil
		}
		return mismatch(path, wanted, "null")
	case map[string]any:
		if wanted != anObject {
			return mismatch(path, wanted, anObject)
		}
		return checkObject(value, t, path)
	case []any:
		if wanted != aList {
			return mismatch(path, wanted, aList)
		}
		return checkList(value, t.Elem(), path)
	case string:
		if wanted != aString {
			return mismatch(path, wanted, "the string "+strconv.Quote(value))
		}
	case bool:
		if wanted != aSwitch {
			return mismatch(path, wanted, strconv.FormatBool(value))
		}
	case json.Number:
		_, err := value.Int64()
		if wanted != aNumber && (wanted != anInteger || err != nil) {
			return mismatch(path, wanted, value.String())
		}
	}
	return nil
}

const anObject, aList, aString, aSwitch, aNumber, anInteger = "an object", "a list", "a string", "true or false", "a number", "an integer"

func wordsFor(t reflect.Type) string {
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		return anObject
	case reflect.Slice:
		if t.Elem().Kind() == reflect.Uint8 {
			return aString // in base64
		}
		return aList
	case reflect.String:
		return aString
	case reflect.Bool:
		return aSwitch
	case reflect.Float64:
		return aNumber
	}
	return anInteger
}

func mismatch(path, wanted, got string) error {
	return fmt.Errorf("%s must be %s, not %s", subject(path), wanted, got)
}

func subject(path string) string {
	if path == "" {
		return "it"
	}
	return strconv.Quote(strings.TrimPrefix(path, "."))
}

func checkList(list []any, t reflect.Type, path string) error {
	for i, item := range list {
		err := check(item, t, path+"["+strconv.Itoa(i)+"]")
		if err != nil {
			return err
		}
	}
	return nil
}

func checkObject(object map[string]any, t reflect.Type, path string) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		inner, err := typeOfKey(t, key, path)
		if err == nil {
			err = check(object[key], inner, path+"."+key)
		}
		if err != nil {
			return err
		}
	}
	if t.Kind() == reflect.Map {
		return nil
	}
	for field := range t.Fields() {
		if field.Tag.Get("required") != "" && object[keyOf(field)] == nil {
			return fmt.Errorf("%s lacks its %q", subject(path), keyOf(field))
		}
	}
	return nil
}

func typeOfKey(t reflect.Type, key, path string) (reflect.Type, error) {
	if t.Kind() == reflect.Map {
		return t.Elem(), nil
	}
	var known []string
	for field := range t.Fields() {
		if keyOf(field) == key {
			return field.Type, nil
		}
		known = append(known, keyOf(field))
	}
	hint := diag.Suggest(strings.ToLower(key), known)
	if hint == "" {
		hint = "; the fields are " + strings.Join(known, ", ")
	}
	return nil, fmt.Errorf("%s has the unknown field %q%s", subject(path), key, hint)
}

func keyOf(field reflect.StructField) string {
	key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return key
}
