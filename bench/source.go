package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gpulower/gpulower/passes"
)

// sourceRows compiles each case that has a source, beside a process of DXC.
func sourceRows(r *rig) {
	dxc := os.Getenv("DXC")
	if dxc == "" {
		log.Print("skipped: the rows of HLSL, since DXC is not set")
		return
	}
	var paths []string
	var options []passes.HLSLOptions
	var theirs []time.Duration
	for _, container := range r.containers {
		path := filepath.Join(filepath.Dir(container), "source.hlsl")
		flags := flagsOf(path)
		own, compiles := withIncludes(path, parseFlags(flags))
		took, dxcCompiles := tryProcess(fewRuns, append([]string{dxc, path, "-Fo", os.DevNull}, flags...)...)
		if compiles && dxcCompiles {
			paths, options, theirs = append(paths, path), append(options, own), append(theirs, took)
		}
	}
	for _, format := range []string{"DXIL", "SPIR-V", "WGSL"} {
		emit := strings.ToLower(strings.ReplaceAll(format, "-", ""))
		ours := r.nodeWithSources(passes.Options{Emit: emit}, paths, options).Times
		peerRow(fmt.Sprintf("median of %d HLSL shaders to %s, warm in Node", len(paths), format), ours, "a `dxc` process", theirs, 3)
	}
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

// withIncludes adds the files that a source needs, and reports whether it compiles to all three outputs.
func withIncludes(path string, options passes.HLSLOptions) (passes.HLSLOptions, bool) {
	options.Files, options.Include = map[string]string{}, os.ReadFile
	for _, emit := range []string{"dxil", "spirv", "wgsl"} {
		result, err := passes.Lower(context.Background(), read(path), passes.Options{Emit: emit, HLSL: options})
		if err != nil {
			return options, false
		}
		for _, included := range result.Includes {
			options.Files[included] = string(read(included))
		}
	}
	return options, true
}
