package sourcemap

import (
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/report"
)

// Segment says that the output from a place on comes from Pos. Both numbers count from 0.
type Segment struct {
	Line, Column int
	Pos          diag.Pos
}

// Encode returns the source map of an output, given its segments in order.
func (s *Sources) Encode(segments []Segment) *report.SourceMap {
	// The order of the files is known only once all have been seen.
	for _, segment := range segments {
		s.Locate(segment.Pos)
	}
	result := &report.SourceMap{Version: 3, Sources: []string{}, Names: []string{}}
	indices := s.listFiles(result)
	var mappings []byte
	// Each number is written as a step from the one before, but the output's column starts anew in each line.
	var previous [4]int
	line := 0
	for _, segment := range segments {
		place, file, ok := s.Locate(segment.Pos)
		if !ok {
			continue
		}
		if segment.Line == line && mappings != nil {
			mappings = append(mappings, ',')
		}
		for ; line < segment.Line; line++ {
			mappings, previous[0] = append(mappings, ';'), 0
		}
		for field, n := range [4]int{segment.Column, indices[file], place.Line - 1, place.unitsBeforeColumn()} {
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
