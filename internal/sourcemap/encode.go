package sourcemap

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/report"
)

// Line is one line of output, whose code starts behind Indent spaces and comes from Pos.
type Line struct {
	Indent int
	Pos    diag.Pos
}

// Encode returns the source map of an output, given all of its lines.
func (s *Sources) Encode(lines []Line) *report.SourceMap {
	// The order of the files is known only once all have been seen.
	for _, line := range lines {
		s.Locate(line.Pos)
	}
	result := &report.SourceMap{Version: 3, Sources: []string{}, Names: []string{}}
	indices := s.listFiles(result)
	var mappings []byte
	var previous [3]int
	for i, line := range lines {
		if i > 0 {
			mappings = append(mappings, ';')
		}
		place, file, ok := s.Locate(line.Pos)
		if !ok {
			continue
		}
		mappings = appendNumber(mappings, line.Indent)
		for field, n := range [3]int{indices[file], place.Line - 1, place.unitsBeforeColumn()} {
			mappings, previous[field] = appendNumber(mappings, n-previous[field]), n
		}
	}
	result.Mappings = string(mappings)
	return result
}

// listFiles returns the map's index for each of Files. Those without a text come last, where the list of contents has ended.
func (s *Sources) listFiles(to *report.SourceMap) []int {
	indices := make([]int, len(s.Files))
	for i, file := range s.Files {
		if file.Text != nil {
			indices[i], to.Sources = len(to.Sources), append(to.Sources, file.Name)
			to.SourcesContent = append(to.SourcesContent, file.Text.String())
		}
	}
	for i, file := range s.Files {
		if file.Text == nil {
			indices[i], to.Sources = len(to.Sources), append(to.Sources, file.Name)
		}
	}
	return indices
}

// appendNumber writes a Base64 VLQ: the sign and then the magnitude, five bits to a digit, the lowest first.
func appendNumber(out []byte, n int) []byte {
	const (
		digits  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
		hasMore = 32
	)
	bits := uint(n) << 1
	if n < 0 {
		bits = uint(-n)<<1 | 1
	}
	for ; bits >= hasMore; bits /= hasMore {
		out = append(out, digits[hasMore+bits%hasMore])
	}
	return append(out, digits[bits])
}
