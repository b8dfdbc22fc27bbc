package passes

import (
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
)

func TestEditedDisassemblyKeepsItsNames(t *testing.T) {
	container := testkit.Read(t, "../examples/shaders/mesh.ps.dxil")
	edited := strings.Replace(string(disassembled(t, container)), "@dx.op.unary.f32(i32 7,", "@dx.op.unary.f32(i32 12,", 1)
	result, err := Lower(t.Context(), container, Options{Emit: "wgsl", Disassembly: edited})
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(result.WGSL, "cos(") || result.Resources[0].Members[0].Name != "towardLight" {
		t.Errorf("got %+v", result)
	}
	if _, err := Lower(t.Context(), []byte(edited), Options{Disassembly: edited}); !errors.Is(err, ErrUsage) {
		t.Errorf("without a container, got %v", err)
	}
}

func TestTextOfANewerValidatorGoesIntoAContainer(t *testing.T) {
	container := testkit.Read(t, "../examples/shaders/mesh.ps.dxil")
	result, err := Lower(t.Context(), container, Options{Emit: "dxil", Disassembly: string(disassembled(t, container))})
	if err != nil {
		t.Fatal(err)
	}
	if len(result.Diagnostics) != 1 || !strings.Contains(result.Diagnostics[0].Message, "lowered from 1.10 to 1.9") {
		t.Errorf("got %v", result.Diagnostics)
	}
	if !strings.Contains(string(disassembled(t, result.Binary)), "!{i32 1, i32 9}") {
		t.Error("the module states another version")
	}
	if dxv := os.Getenv("DXV"); dxv != "" {
		testkit.Run(t, nil, dxv, testkit.TempFile(t, "mesh.dxil", result.Binary))
	}
}
