package spirv

import (
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
)

func TestStringsEndInNULAtAWord(t *testing.T) {
	for text, want := range map[string][]uint32{
		"":       {0},
		"abc":    {0x00636261},
		"abcd":   {0x64636261, 0},
		"é\x00x": {0xa9c3},
	} {
		if got := AppendString(nil, text); !slices.Equal(got, want) {
			t.Errorf("%q gives %x, want %x", text, got, want)
		}
	}
}

func TestWordCountCannotOverflow(t *testing.T) {
	var b Builder
	if err := diag.Catch(func() { b.Name(b.NewID(), strings.Repeat("x", 4*MaxWords)) }); err != nil {
		t.Errorf("a long name should be cut, but: %v", err)
	}
	if err := diag.Catch(func() { b.Code.Add(OpSwitch, make([]uint32, MaxWords)...) }); err == nil || err.Class != diag.BadInput {
		t.Errorf("got %v, want bad input", err)
	}
}
