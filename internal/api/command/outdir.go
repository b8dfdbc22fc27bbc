package command

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
)

var (
	sourceExtensions   = []string{".hlsl", ".fx"}
	compiledExtensions = []string{".ll", ".bc", ".dxil", ".cso"}
)

// lowerAll lowers every input into outdir. A bad input does not stop the others.
func (s *session) lowerAll(ctx context.Context) error {
	if err := s.expandFolders(); err != nil {
		return err
	}
	outputs, err := s.outputPaths()
	if err != nil {
		return usage(err)
	}
	failed, err := s.runAll(s.inputs, func(i int, own *session) error { return own.lowerInto(ctx, s.inputs[i], outputs[i]) })
	if err != nil {
		return err
	}
	if err := s.writeReflection(s.reflected); err != nil {
		return err
	}
	if failed > 0 {
		return fmt.Errorf("%d of %d inputs failed", failed, len(s.inputs))
	}
	return nil
}

// expandFolders replaces each folder among the inputs with the shaders below it, but for those in the output's folder.
func (s *session) expandFolders() error {
	var inputs []string
	outdir := s.system.Absolute(s.outdir) + "/"
	for _, input := range s.inputs {
		files, err := s.system.ListFiles(input)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", input, err)
		} else if files == nil {
			inputs = append(inputs, input)
			continue
		}
		folder := s.system.Absolute(input) + "/"
		files = slices.DeleteFunc(files, func(file string) bool {
			return folder != outdir && strings.HasPrefix(outdir, folder) && strings.HasPrefix(folder+file, outdir)
		})
		shaders, err := s.shadersAmong(files)
		if err != nil {
			return fmt.Errorf("the folder %s has %w", input, err)
		}
		for _, file := range shaders {
			inputs = append(inputs, path.Join(input, file))
		}
		s.folders = append(s.folders, folder)
	}
	s.inputs = inputs
	return nil
}

// shadersAmong takes either sources or compiled shaders, since the two often lie side by side under one name.
func (s *session) shadersAmong(files []string) ([]string, error) {
	endingIn := func(extensions []string) []string {
		sorted := slices.Sorted(slices.Values(files))
		return slices.DeleteFunc(sorted, func(file string) bool { return !slices.Contains(extensions, path.Ext(file)) })
	}
	sources, compiled := endingIn(sourceExtensions), endingIn(compiledExtensions)
	wantsSources := s.options.HLSL.Profile != "" || s.options.HLSL.Entry != "" || s.options.Emit == "hlsl" || s.options.Emit == "entries"
	switch {
	case len(compiled) > 0 && !wantsSources:
		return compiled, nil
	case len(sources) > 0:
		return sources, nil
	case wantsSources:
		return nil, errors.New("no .hlsl or .fx files")
	}
	return nil, errors.New("no .hlsl, .fx, .ll, .bc, .dxil or .cso files")
}

func (s *session) lowerInto(ctx context.Context, input, output string) error {
	result, err := s.lower(ctx, input)
	if err != nil {
		return err
	}
	if err := s.makeDirectoryOf(output); err != nil {
		return err
	}
	return s.writeCode(output, result)
}

func (s *session) makeDirectoryOf(file string) error {
	if err := s.system.MakeDirectory(path.Dir(file)); err != nil {
		return fmt.Errorf("cannot make the directory of %s: %w", file, err)
	}
	return nil
}

// outputPaths mirrors the inputs' tree below their common directory, so that a/x.ll and b/x.ll stay apart.
func (s *session) outputPaths() ([]string, error) {
	sources := make([]string, len(s.inputs))
	inputAt := map[string]string{}
	for i, input := range s.inputs {
		sources[i] = s.system.Absolute(input)
		inputAt[sources[i]] = input
	}
	root := commonDirectory(slices.Concat(sources, s.folders))
	outputs, writer := make([]string, len(sources)), map[string]string{}
	for i, source := range sources {
		name := strings.TrimSuffix(source[len(root):], path.Ext(source)) + extension(s.options.Emit)
		outputs[i] = path.Join(s.outdir, name)
		target := s.system.Absolute(outputs[i])
		if input, clash := inputAt[target]; clash {
			return nil, fmt.Errorf("the output for %s would overwrite the input %s", s.inputs[i], input)
		}
		if other, clash := writer[target]; clash {
			return nil, fmt.Errorf("%s and %s would both be written to %s", other, s.inputs[i], outputs[i])
		}
		writer[target] = s.inputs[i]
	}
	return outputs, nil
}

// commonDirectory returns the longest shared prefix that ends in a slash, or "".
func commonDirectory(paths []string) string {
	root, _ := path.Split(paths[0])
	for _, p := range paths {
		for !strings.HasPrefix(p, root) {
			root, _ = path.Split(root[:len(root)-1])
		}
	}
	return root
}

func extension(emit string) string {
	switch emit {
	case "":
		return ".ll"
	case "hlsl":
		return ".i"
	case "spirv":
		return ".spv"
	}
	return "." + emit
}
