package passes_test

import (
	"bytes"
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

// withDigest returns a copy of a container whose digest is sixteen times one byte.
func withDigest(file []byte, each byte) []byte {
	file = bytes.Clone(file)
	if bytes.HasPrefix(file, []byte("DXBC")) {
		copy(file[4:], bytes.Repeat([]byte{each}, 16))
	}
	return file
}

func TestEveryChangedByteIsRefused(t *testing.T) {
	file := testkit.Read(t, "testdata/dxil/defined.dxil")
	for at := 4; at < len(file); at++ {
		changed := bytes.Clone(file)
		changed[at] ^= 1 << (at % 8)
		_, err := passes.Lower(t.Context(), changed, passes.Options{Emit: "spirv"})
		if !errors.Is(err, passes.ErrInput) || !strings.Contains(err.Error(), "container: byte") {
			t.Fatalf("a change at byte %d gives %v", at, err)
		}
	}
}

func TestDigests(t *testing.T) {
	file := testkit.Read(t, "testdata/dxil/defined.dxil")
	want := convert(t, "testdata/dxil/defined.dxil", passes.Options{}).Binary
	for name, input := range map[string][]byte{
		"unsigned": withDigest(file, 0), "bypass": withDigest(file, 1), "preview": withDigest(file, 2), "padded": append(file, 0, 0, 0),
	} {
		result, err := passes.Lower(t.Context(), input, passes.Options{Emit: "spirv"})
		if err != nil || !bytes.Equal(result.Binary, want) {
			t.Errorf("%s: %v, or other code", name, err)
		}
	}
	_, lowerErr := passes.Lower(t.Context(), withDigest(file, 3), passes.Options{})
	_, runErr := passes.Run(t.Context(), withDigest(file, 3), []byte(`{"resources": []}`), passes.RunOptions{})
	for _, err := range []error{lowerErr, runErr} {
		if err == nil || !strings.Contains(err.Error(), "the digest does not match") {
			t.Errorf("a wrong digest gives %v", err)
		}
	}
}
