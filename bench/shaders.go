package main

import (
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// shader is a case: a folder with source.hlsl, the flags in case.json, and DXC's output as dxc.dxil.
type shader struct {
	path, container string
	flags           []string
	// options hold the includes too.
	options passes.HLSLOptions
}

// shadersBeside returns the cases of these containers that compile to each of the formats.
func shadersBeside(containers []string, formats ...string) (list []shader) {
	for _, container := range containers {
		s := shader{path: filepath.Join(filepath.Dir(container), "source.hlsl"), container: container}
		if _, err := os.Stat(s.path); err != nil {
			continue
		}
		s.flags = flagsOf(s.path)
		s.options = parseFlags(s.flags)
		if s.readIncludes(formats) {
			list = append(list, s)
		}
	}
	return list
}

// readIncludes reports whether the shader compiles.
func (s *shader) readIncludes(formats []string) bool {
	s.options.Files = map[string]string{}
	fromDisk := s.options
	fromDisk.Include = os.ReadFile
	for _, emit := range formats {
		result, err := passes.Lower(context.Background(), read(s.path), passes.Options{Emit: emit, HLSL: fromDisk})
		if err != nil {
			return false
		}
		for _, included := range result.Includes {
			s.options.Files[included] = string(read(included))
		}
	}
	return true
}

func (s shader) to(format string) passes.Options {
	return passes.Options{Emit: format, HLSL: s.options}
}

func (s shader) linesOfHeaders() (count int) {
	for _, text := range s.options.Files {
		count += strings.Count(text, "\n")
	}
	return count
}

func flagsOf(source string) []string {
	var described struct{ Flags, Include string }
	check(json.Unmarshal(read(filepath.Join(filepath.Dir(source), "case.json")), &described))
	if described.Include != "" {
		return append(strings.Fields(described.Flags), "-I", described.Include)
	}
	return strings.Fields(described.Flags)
}

func parseFlags(flags []string) passes.HLSLOptions {
	options := passes.HLSLOptions{Defines: map[string]string{}}
	values := map[string]*string{"-T": &options.Profile, "-E": &options.Entry, "-HV": &options.Version}
	for i, flag := range flags {
		switch {
		case values[flag] != nil:
			*values[flag] = flags[i+1]
		case flag == "-I":
			options.IncludeDirs = append(options.IncludeDirs, flags[i+1])
		case flag == "-enable-16bit-types":
			options.Enable16BitTypes = true
		case strings.HasPrefix(flag, "-D"):
			name, value, hasValue := strings.Cut(flag[2:], "=")
			if !hasValue {
				value = "1"
			}
			options.Defines[name] = value
		}
	}
	return options
}
