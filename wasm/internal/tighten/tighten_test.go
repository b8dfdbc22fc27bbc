package main

import (
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

// stopTheWorld is as in wasm/build.sh.
const stopTheWorld = "-ldflags=-X runtime.godebugDefault=gcstoptheworld=1"

func TestProgramPrintsTheSameAsNatively(t *testing.T) {
	want := testkit.Run(t, nil, "go", "run", "./testdata/stress")
	goroot := strings.TrimSpace(string(testkit.Run(t, nil, "go", "env", "GOROOT")))
	path := filepath.Join(t.TempDir(), "stress.wasm")
	testkit.Run(t, nil, "env", "GOOS=js", "GOARCH=wasm", "go", "build", stopTheWorld, "-o", path, "./testdata/stress")
	linked := testkit.Read(t, path)
	m := readModule(linked)
	m.tighten()
	tight := m.bytes(false)
	if len(tight) >= len(linked) {
		t.Errorf("the module went from %d bytes to %d", len(linked), len(tight))
	}
	got := testkit.Run(t, nil, "node", filepath.Join(goroot, "lib", "wasm", "wasm_exec_node.js"), testkit.TempFile(t, "tight.wasm", tight))
	if !bytes.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestSignedNumbersRoundTrip(t *testing.T) {
	for _, n := range []int{0, 1, -1, 63, 64, -64, -65, 1 << 31, -1 << 31, 1<<62 + 5, 1<<63 - 1, -1 << 63} {
		r := reader{appendSigned(nil, n)}
		if got := r.signed(); got != n || len(r.rest) > 0 {
			t.Errorf("%d came back as %d", n, got)
		}
	}
}
