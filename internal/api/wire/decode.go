package wire

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"

	"github.com/gpulower/gpulower/internal/strictjson"
)

// maxDepth keeps package json, which recurses, within the stack that a runtime gives.
const maxDepth = 500

// decode fills the struct that into points to. An empty part leaves its defaults.
func decode(part []byte, into any, what string) error {
	if len(part) == 0 {
		return nil
	}
	if isTooDeep(part) {
		return fmt.Errorf("in %s, lists and objects are nested more than %d deep", what, maxDepth)
	}
	part = bytes.TrimPrefix(part, []byte("\uFEFF"))
	err := strictjson.Check(part, reflect.TypeOf(into))
	if err == nil {
		err = json.Unmarshal(part, into)
	}
	if err != nil {
		return fmt.Errorf("in %s, %w", what, err)
	}
	return nil
}

func isTooDeep(text []byte) bool {
	depth, inString := 0, false
	for at := 0; at < len(text) && depth <= maxDepth; at++ {
		switch c := text[at]; {
		case c == '"':
			inString = !inString
		case inString && c == '\\':
			at++
		case inString:
		case c == '[' || c == '{':
			depth++
		case c == ']' || c == '}':
			depth--
		}
	}
	return depth > maxDepth
}
