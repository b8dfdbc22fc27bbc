package resource

import (
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
)

// printResources is print<dxil-resources>.
func printResources(c *pass.Context) {
	var text strings.Builder
	line := func(label string, n int) { text.WriteString(";   " + label + ": " + strconv.Itoa(n) + "\n") }
	for i, r := range c.Resources {
		text.WriteString("; Resource " + strconv.Itoa(i) + ":\n;   Name: " + printable(r.Name) + "\n")
		text.WriteString(";   Class: " + strings.ToUpper(r.Class) + "\n;   Kind: " + r.Kind + "\n")
		line("Space", r.Space)
		line("Lower Bound", r.Binding)
		line("Size", r.Count)
		if r.Size > 0 {
			line("Bytes", r.Size)
		}
		for _, member := range r.Members {
			line("Offset of "+printable(strings.TrimSpace(member.Type+" "+member.Name)), member.Offset)
		}
	}
	c.Preamble += text.String()
}

// printable escapes what would end a comment.
func printable(text string) string {
	quoted := ir.AppendQuoted(nil, text)
	return string(quoted[1 : len(quoted)-1])
}
