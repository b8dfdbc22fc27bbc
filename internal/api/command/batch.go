package command

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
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

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (s *session) parseBatch(name, list string, shared []string) (lines []batchLine, err error) {
	if strings.Contains(list, "\x00") {
		return nil, fmt.Errorf("%s is UTF-16 or no text; save it as UTF-8", name)
	}
	for i, text := range strings.Split(lineEnds.Replace(strings.TrimPrefix(list, "\uFEFF")), "\n") {
		line := batchLine{place: fmt.Sprintf("%s:%d", name, i+1)}
		words, isClosed := splitWords(text)
		if !isClosed {
			return nil, fmt.Errorf(`%s: a " is not closed`, line.place)
		}
		if len(words) == 0 {
			continue
		}
		if line.arguments, err = s.parseLine(slices.Concat(shared, words)); err != nil {
			return nil, fmt.Errorf("%s: %w", line.place, err)
		}
		lines = append(lines, line)
	}
	if lines == nil {
		return nil, fmt.Errorf("%s lists no shader", name)
	}
	return lines, nil
}

func (s *session) parseLine(words []string) (*arguments, error) {
	a, err := parse(words, s.system)
	switch {
	case err != nil:
		return nil, err
	case a.outdir != "":
		return nil, errors.New("batch takes no -outdir; give each line its -o OUT")
	case a.run || a.link || a.help || a.version || a.listPasses || a.inputs[0] == stdio:
		return nil, errors.New("a line compiles one file, as in: lit.hlsl -T ps_6_0 -o lit.dxil")
	case a.output == "" || a.output == stdio || a.reflect == stdio:
		return nil, errors.New("a line writes to files; give -o OUT")
	}
	return a, nil
}

// splitWords ends at a word that starts with #. It takes a backslash as itself, for the paths of Windows.
func splitWords(line string) (words []string, isClosed bool) {
	for {
		line = strings.TrimLeft(line, " \t")
		if line == "" || line[0] == '#' {
			return words, true
		}
		end, isQuoted := 0, false
		for ; end < len(line) && (isQuoted || line[end] != ' ' && line[end] != '\t'); end++ {
			isQuoted = isQuoted != (line[end] == '"')
		}
		if isQuoted {
			return nil, false
		}
		words, line = append(words, strings.ReplaceAll(line[:end], `"`, "")), line[end:]
	}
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
				return fmt.Errorf("%s: %s is read here, and written by %s", line.place, file, other)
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
		if err := s.makeDirectoryOf(file); err != nil {
			return fmt.Errorf("%s: %w", line.place, err)
		}
	}
	if s.report(s.work(ctx)) != success {
		return fmt.Errorf("%s failed", line.place)
	}
	return nil
}
