package command

import (
	"path"
	"strings"

	"github.com/gpulower/gpulower/passes"
)

// writeMapped writes WGSL, and beside it the source map that its last line names.
func (s *session) writeMapped(file string, result *passes.Result) error {
	mapFile := s.system.Absolute(file + ".map")
	moved := *result.SourceMap
	moved.Sources = make([]string, len(moved.Sources))
	for i, source := range result.SourceMap.Sources {
		moved.Sources[i] = escapeURL(s.relativeTo(mapFile, source), "%#?")
	}
	if err := s.writeJSON(file+".map", moved); err != nil {
		return err
	}
	return s.write(file, []byte(result.WGSL+"//# sourceMappingURL="+escapeURL(path.Base(mapFile), "%#?:'\" \t\r\n")+"\n"))
}

// relativeTo returns the way to a source from the folder of a file, whose path is absolute.
func (s *session) relativeTo(file, source string) string {
	if strings.HasPrefix(source, "<") {
		// A name such as <stdin> is no path.
		return source
	}
	source = strings.ReplaceAll(source, `\`, "/")
	absolute := s.system.Absolute(source)
	root := commonDirectory([]string{file, absolute})
	isFromWindows := strings.Contains(source, ":/") && path.IsAbs(absolute)
	switch {
	case isFromWindows:
		return source
	case root == "":
		return absolute
	}
	return strings.Repeat("../", strings.Count(file[len(root):], "/")) + absolute[len(root):]
}

// escapeURL spells the special characters of a path as a URL does.
func escapeURL(name, special string) string {
	const digits = "0123456789ABCDEF"
	var url []byte
	for _, char := range []byte(name) {
		if strings.IndexByte(special, char) >= 0 {
			url = append(url, '%', digits[char/16], digits[char%16])
		} else {
			url = append(url, char)
		}
	}
	return string(url)
}
