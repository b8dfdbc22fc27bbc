package command

import (
	"context"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// linkStages is "gpulower link". It writes a file for each stage into outdir, or else the whole result as JSON.
func (s *session) linkStages(ctx context.Context) error {
	shaders, err := s.shadersToLink()
	if err != nil {
		return err
	}
	options := s.options
	options.HLSL.Entry = ""
	linked, err := s.engine.Link(ctx, shaders, options)
	if err != nil {
		return err
	}
	if err := s.checkShiftedSpaces(linked.Resources); err != nil {
		return usage(err)
	}
	s.logDiagnostics(linked.Diagnostics)
	if s.outdir != "" {
		err = s.writeStages(linked)
	} else {
		err = s.writeJSON(s.output, linked)
	}
	if err != nil {
		return err
	}
	for _, stage := range linked.Stages() {
		*stage = *withoutCode(stage)
	}
	return s.writeReflection(linked)
}

// shadersToLink pairs the inputs with the entries of -E. A lone one of either goes with each of the other.
func (s *session) shadersToLink() ([]passes.Shader, error) {
	entries := strings.Split(s.options.HLSL.Entry, ",")
	if len(entries) > 1 && len(s.inputs) > 1 && len(entries) != len(s.inputs) {
		return nil, usage(errors.New("link takes one entry in -E for each input, or several for a lone input"))
	}
	shaders := make([]passes.Shader, max(len(entries), len(s.inputs)))
	for i := range shaders {
		shaders[i].Entry = entries[i%len(entries)]
		if i >= len(s.inputs) {
			shaders[i].Input, shaders[i].Filename = shaders[0].Input, shaders[0].Filename
			continue
		}
		input, err := s.read(s.inputs[i])
		if err != nil {
			return nil, err
		}
		shaders[i].Input, shaders[i].Filename = input, displayName(s.inputs[i])
	}
	return shaders, nil
}

func (s *session) writeStages(linked *passes.Linked) error {
	if err := s.system.MakeDirectory(s.outdir); err != nil {
		return fmt.Errorf("cannot make the directory %s: %w", s.outdir, err)
	}
	for _, stage := range linked.Stages() {
		s.logTrace(stage.Trace)
		if err := s.writeCode(path.Join(s.outdir, stage.Entries[0].Stage+extension(s.options.Emit)), stage); err != nil {
			return err
		}
	}
	return nil
}
