package command

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unsafe"

	"github.com/gpulower/gpulower/passes"
)

// writeCode writes what -emit asks for, and a source map beside it.
func (s *session) writeCode(file string, result *passes.Result) error {
	switch {
	case s.options.Emit == "json":
		return s.writeJSON(file, result)
	case s.options.Emit == "entries":
		var lines []byte
		for _, entry := range result.Entries {
			lines = append(lines, entry.Stage+" "+entry.Name+"\n"...)
		}
		return s.write(file, lines)
	case result.Binary != nil:
		return s.write(file, result.Binary)
	case result.SourceMap != nil:
		return s.writeMapped(file, result)
	}
	// The bytes are only written out, and copying them would cost a tenth of a short run.
	text := cmp.Or(result.WGSL, result.HLSL, result.IR)
	return s.write(file, unsafe.Slice(unsafe.StringData(text), len(text)))
}

// withoutCode returns the reflection of a result.
func withoutCode(result *passes.Result) *passes.Result {
	r := *result
	r.IR, r.Binary, r.WGSL, r.SourceMap, r.HLSL, r.Trace = "", nil, "", nil, "", nil
	return &r
}

func (s *session) writeReflection(reflection any) error {
	if s.reflect == "" {
		return nil
	}
	return s.writeJSON(s.reflect, reflection)
}

func (s *session) writeJSON(file string, value any) error {
	var b bytes.Buffer
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return s.write(file, b.Bytes())
}

func (s *session) write(path string, data []byte) error {
	err := s.system.WriteFile(path, data)
	if err != nil && path == stdio {
		return fmt.Errorf("cannot write standard output: %w", err)
	} else if err != nil {
		return fmt.Errorf("cannot write %s: %w", path, err)
	}
	return nil
}
