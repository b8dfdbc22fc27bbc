package cases

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/passes"
)

type input struct {
	path string
	hlsl passes.HLSLOptions
}

func (i input) isSource() bool { return i.hlsl.Profile != "" }

func sourceInput(path, flags string) input { return input{path, Options(flags)} }

// Options reads those of DXC's flags that the cases use.
func Options(flags string) passes.HLSLOptions {
	options := passes.HLSLOptions{Include: os.ReadFile}
	values := map[string]*string{"-T": &options.Profile, "-E": &options.Entry, "-HV": &options.Version, "-denorm": &options.Denorm}
	switches := map[string]*bool{"-enable-16bit-types": &options.Enable16BitTypes, "-Zpr": &options.RowMajor, "-spirv": &options.Vulkan}
	words := strings.Fields(flags)
	for i, word := range words {
		if values[word] != nil {
			*values[word] = words[i+1]
		} else if switches[word] != nil {
			*switches[word] = true
		}
	}
	return options
}

// RunSource runs a job on a source: in the executor after each pass, as DXIL, and on the devices of the given targets.
// Where DXC and DXV name Microsoft's tools, the job must hold for DXC's output too, and ours must be valid.
func RunSource(t *testing.T, path, flags string, job []byte, targets ...string) {
	source := sourceInput(path, flags)
	check{Job: job, Only: append(targets, "executor")}.run(t, shaders{main: source})
	ours, err := passes.Lower(t.Context(), testkit.Read(t, path), passes.Options{
		Filename: path, HLSL: source.hlsl, Emit: "dxil", VerifyEach: true, Check: string(job),
	})
	if err != nil {
		t.Fatal(err)
	}
	onlyExecutor := check{Job: job, Only: []string{"executor"}}
	container := testkit.TempFile(t, "ours.dxil", ours.Binary)
	onlyExecutor.run(t, shaders{main: input{path: container}})
	t.Run("dxc", func(t *testing.T) {
		dxc, dxv := os.Getenv("DXC"), os.Getenv("DXV")
		if dxc == "" || dxv == "" {
			t.Skip("DXC and DXV do not name Microsoft's compiler and validator")
		}
		testkit.Run(t, nil, dxv, container)
		theirs := filepath.Join(t.TempDir(), "theirs.dxil")
		compile(t, path, theirs, strings.Fields(flags))
		onlyExecutor.run(t, shaders{main: input{path: theirs}})
	})
}
