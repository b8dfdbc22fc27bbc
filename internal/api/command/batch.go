package command

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode"
)

// batchLine is one compilation of "gpulower batch".
type batchLine struct {
	*arguments
	// place is the list's name and the line's number.
	place string
}

// runBatch takes the words behind "batch": the list, and the flags that all its lines share.
func (s *session) runBatch(ctx context.Context, words []string) error {
	if len(words) == 0 || strings.HasPrefix(words[0], "-") && words[0] != stdio {
		return usage(errors.New("batch takes a list first: gpulower batch LIST [flags]"))
	}
	list, err := s.read(words[0])
	if err != nil {
		return err
	}
	lines, err := s.parseBatch(displayName(words[0]), string(list), words[1:])
	if err == nil {
		err = s.checkBatchFiles(lines)
	}
	if err != nil {
		return usage(err)
	}
	if s.engine, err = s.system.Engine(ctx, lines[0].engine); err != nil {
		return err
	}
	names := make([]string, len(lines))
	for i, line := range lines {
		names[i] = line.inputs[0]
	}
	failed, err := s.runAll(names, func(i int, own *session) error { return own.runLine(ctx, lines[i]) })
	if failed > 0 {
		return fmt.Errorf("%d of %d lines failed", failed, len(lines))
	}
	return err
}

func (s *session) parseBatch(name, list string, shared []string) (lines []batchLine, err error) {
	if strings.Contains(list, "\x00") {
		return nil, fmt.Errorf("%s is UTF-16 or no text; save it as UTF-8", name)
	}
	for i, text := range strings.Split(strings.TrimPrefix(list, "\uFEFF"), "\n") {
		text = strings.TrimSpace(text)
		if text == "" || strings.HasPrefix(text, "#") {
			continue
		}
		line := batchLine{place: fmt.Sprintf("%s:%d", name, i+1)}
		if line.arguments, err = s.parseLine(text, shared); err != nil {
			return nil, fmt.Errorf("%s: %w", line.place, err)
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil, fmt.Errorf("%s lists no shader", name)
	}
	return lines, nil
}

func (s *session) parseLine(text string, shared []string) (*arguments, error) {
	if strings.Count(text, `"`)%2 != 0 {
		return nil, errors.New(`a " is not closed`)
	}
	a, err := parse(slices.Concat(shared, splitWords(text)), s.system)
	switch {
	case err != nil:
		return nil, err
	case a.run || a.link || a.outdir != "" || a.help || a.version || a.listPasses || a.inputs[0] == stdio:
		return nil, errors.New("a line compiles one file, as in: lit.hlsl -T ps_6_0 -o lit.dxil")
	case a.output == "" || a.output == stdio || a.reflect == stdio:
		return nil, errors.New("a line writes to files; give -o OUT")
	}
	return a, nil
}

// splitWords takes a backslash as itself, for the paths of Windows.
func splitWords(line string) []string {
	isQuoted := false
	var spaced strings.Builder
	for _, c := range line {
		switch {
		case c == '"':
			isQuoted = !isQuoted
		case unicode.IsSpace(c) && !isQuoted:
			spaced.WriteByte('\n')
		default:
			spaced.WriteRune(c)
		}
	}
	return strings.FieldsFunc(spaced.String(), func(c rune) bool { return c == '\n' })
}

// checkBatchFiles refuses lines whose result would depend on which runs first.
func (s *session) checkBatchFiles(lines []batchLine) error {
	writer := map[string]string{}
	for _, line := range lines {
		for _, file := range line.written() {
			if other, isTaken := writer[s.system.Absolute(file)]; isTaken {
				return fmt.Errorf("%s: %s is also written by %s", line.place, file, other)
			}
			writer[s.system.Absolute(file)] = line.place
		}
	}
	for _, line := range lines {
		for _, file := range line.filesToRead() {
			if other, isWritten := writer[s.system.Absolute(file)]; isWritten {
				return fmt.Errorf("%s: %s is written by %s, and lines run at the same time", line.place, file, other)
			}
		}
	}
	return nil
}

func (line batchLine) written() []string {
	if line.reflect == "" {
		return []string{line.output}
	}
	return []string{line.output, line.reflect}
}

// runLine names the line after its messages, since one file may stand on many.
func (s *session) runLine(ctx context.Context, line batchLine) error {
	s.arguments = line.arguments
	for _, file := range line.written() {
		if err := s.system.MakeDirectory(path.Dir(file)); err != nil {
			return fmt.Errorf("%s: cannot make the directory of %s: %w", line.place, file, err)
		}
	}
	if s.report(s.work(ctx)) != success {
		return fmt.Errorf("%s failed", line.place)
	}
	return nil
}
