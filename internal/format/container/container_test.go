package container

import (
	"bytes"
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/testkit"
)

func TestMD5AtEveryPadding(t *testing.T) {
	var data []byte
	for n := range 200 {
		if MD5(data) != md5.Sum(data) {
			t.Fatalf("wrong digest of %d bytes", n)
		}
		data = append(data, byte(n*37))
	}
}

// The digests are those that DXC's own function gives.
func TestDebugSignature(t *testing.T) {
	for size, want := range map[int]string{40: "67c03bc6ff9851f07297387cf497f500", 60: "7178099f95a520b9e4ab4059bc344158"} {
		data := make([]byte, size)
		for i := range data {
			data[i] = byte(i * 37)
		}
		got := fmt.Sprintf("%x", debugSignature(data))
		if got != want {
			t.Errorf("%d bytes give %s, want %s", size, got, want)
		}
	}
}

func TestRebuildsMicrosoftsFiles(t *testing.T) {
	for _, path := range testkit.Corpus(t, "*/*/dxc.dxil") {
		file := testkit.Read(t, path)
		CheckDigest(file)
		parts := Parse(file)
		program := Find(parts, "DXIL")
		*program = ParseProgram(program).Part("DXIL")
		if !bytes.Equal(Write(parts), file) {
			t.Errorf("%s changed", path)
		}
	}
}

func sample() []byte {
	program := Program{Stage: 5, ModelMajor: 6, ModelMinor: 2, DXILMajor: 1, DXILMinor: 2, Bitcode: []byte("12345678")}
	return Write([]Part{{Name: "PRIV", Data: []byte{1}}, program.Part("DXIL")})
}

func parseAll(file []byte) *diag.Error {
	// Most damage fails the digest, so its verdict must not keep the parser from seeing the file.
	err := diag.Catch(func() { CheckDigest(file) })
	if err != nil && err.Class != diag.BadInput {
		return err
	}
	return diag.Catch(func() {
		if part := Find(Parse(file), "DXIL"); part != nil {
			ParseProgram(part)
		}
	})
}

func TestProgramHeader(t *testing.T) {
	file := sample()
	p := ParseProgram(Find(Parse(file), "DXIL"))
	got := []int{p.Stage, p.ModelMajor, p.ModelMinor, p.DXILMajor, p.DXILMinor}
	if !slices.Equal(got, []int{5, 6, 2, 1, 2}) || string(p.Bitcode) != "12345678" || string(file[p.Offset:]) != "12345678" {
		t.Errorf("got %+v", p)
	}
}

func TestErrorsGiveTheOffset(t *testing.T) {
	for at, want := range map[int]string{
		20: "byte 20: version 255",
		27: "byte 24: the header gives",
		31: "byte 28: 4278190082 parts do not fit",
		35: "byte 32: part 0 lies outside",
		47: `byte 44: the part "PRIV" runs past`,
		68: `byte 60: the part "DXIL" has no program header`,
		83: "byte 76: the bitcode lies outside",
	} {
		file := sample()
		file[at] = 0xFF
		if err := parseAll(file); err == nil || !strings.Contains(err.Message, want) {
			t.Errorf("damage at %d: got %v, want %s", at, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(sample())
	f.Add(sample()[:20])
	f.Fuzz(func(t *testing.T, file []byte) {
		if err := parseAll(file); err != nil && err.Class != diag.BadInput {
			t.Fatal(err)
		}
	})
}
