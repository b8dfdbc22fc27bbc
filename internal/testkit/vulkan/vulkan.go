// Package vulkan lets tests judge SPIR-V with spirv-val and a real driver.
//
// The driver is the first that Vulkan's loader offers; point VK_ICD_FILENAMES at
// lavapipe. A C compiler and libvulkan-dev are needed to reach it.
package vulkan

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	_ "embed"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/gpulower/gpulower/internal/testkit"
)

// Descriptor is a VkDescriptorType.
type Descriptor uint32

// The descriptors of Buffer, RWBuffer, cbuffer and the structured buffers.
const (
	UniformTexel Descriptor = 4 + iota
	StorageTexel
	Uniform
	Storage
)

// The descriptors of samplers and textures. A sampler is linear and clamps, and a texture is not read back.
const (
	Sampler      Descriptor = 0
	SampledImage Descriptor = 2
	StorageImage Descriptor = 3
)

// Shape is that of a texture of 4-byte texels. View is a VkImageViewType, and any other 0 counts as 1.
type Shape struct{ View, Width, Height, Depth, Layers, Mips, Samples uint32 }

// Binding is one buffer, texture or sampler, or an array of them.
type Binding struct {
	Set, Binding int
	Type         Descriptor
	// Format is the VkFormat of a texel buffer or texture.
	Format int
	Shape  Shape
	Data   [][]byte
}

// SpecConstant is the value of a specialization constant.
type SpecConstant struct {
	ID   int
	Data []byte
}

// Stage is a shader of a draw, or of a launch of rays. Kind is a stage as reflection names it.
type Stage struct {
	Kind, Entry  string
	Code, Record []byte
}

var stageBits = map[string]uint32{
	"vertex": 1, "hull": 2, "domain": 4, "geometry": 8, "pixel": 0x10, "amplification": 0x40, "mesh": 0x80,
	"raygeneration": 0x100, "callable": 0x2000,
}

// Topology is a VkPrimitiveTopology.
type Topology uint32

// The topologies. All vertices of a draw make one patch.
const (
	Points    Topology = 0
	Triangles Topology = 3
	Patch     Topology = 10
)

// Captured is the binding of the buffers for stream output, which must be a job's first.
const Captured = 999

// Job is one dispatch. Zero groups count as one, and an empty Entry as "main".
type Job struct {
	Entry         string
	Groups        [3]int
	Bindings      []Binding
	PushConstants []byte
	SpecConstants []SpecConstant
	// Stages take the place of the module, as testdata/pipelines.c describes. Groups then counts vertices, meshes or rays.
	Stages   []Stage
	Topology Topology
}

// Validate has spirv-val check a module for an environment such as "vulkan1.3".
// It allows scalar layout and any offset of a sample only if features, which lowering reported, ask for it.
func Validate(t testing.TB, module []byte, environment string, features []string) {
	t.Helper()
	args := []string{"--target-env", environment, "-"}
	if slices.Contains(features, "scalarBlockLayout") {
		args = append(args, "--scalar-block-layout")
	}
	if slices.Contains(features, "maintenance8") {
		args = append(args, "--allow-offset-texture-operand")
	}
	testkit.Run(t, module, "spirv-val", args...)
}

// Run dispatches a module, and leaves the results in the Data of the job's
// bindings. The error is the driver's; a machine without one skips the test, or fails it in CI.
func Run(t testing.TB, module []byte, job Job) error {
	t.Helper()
	testkit.Need(t, "cc")
	path, err := dispatcher()
	if err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
	out, err := dispatch(exec.CommandContext(t.Context(), path), module, job)
	if err != nil {
		return err
	}
	for _, b := range job.Bindings {
		for _, data := range b.Data {
			out = out[copy(data, out):]
		}
	}
	return nil
}

// Time returns how long the quickest of 21 dispatches takes, once the module is compiled.
// With Stages it draws one triangle instead, into a target whose size is in Groups.
func Time(module []byte, job Job) (time.Duration, error) {
	path, err := dispatcher()
	if err != nil {
		return 0, err
	}
	out, err := dispatch(exec.Command(path, "time"), module, job)
	if err != nil {
		return 0, err
	}
	return time.ParseDuration(string(out) + "ns")
}

func dispatch(cmd *exec.Cmd, module []byte, job Job) ([]byte, error) {
	var stderr bytes.Buffer
	cmd.Stdin, cmd.Stderr = bytes.NewReader(job.encode(module)), &stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("the driver failed: %w: %s", err, &stderr)
	}
	return out, nil
}

// Words lays out 32-bit numbers as a buffer holds them.
func Words(words ...uint32) []byte {
	data, _ := binary.Append(nil, binary.LittleEndian, words)
	return data
}

func (job Job) encode(module []byte) []byte {
	blob := func(data []byte) []byte { return append(Words(uint32(len(data))), data...) }
	var specEntries, specData []byte
	for _, spec := range job.SpecConstants {
		specEntries = append(specEntries, Words(uint32(spec.ID), uint32(len(specData)), uint32(len(spec.Data)), 0)...)
		specData = append(specData, spec.Data...)
	}
	out := slices.Concat(blob(module), blob([]byte(cmp.Or(job.Entry, "main"))))
	for _, n := range job.Groups {
		out = append(out, Words(uint32(max(n, 1)))...)
	}
	out = slices.Concat(out, blob(job.PushConstants), blob(specEntries), blob(specData), Words(uint32(len(job.Bindings))))
	for _, b := range job.Bindings {
		out = append(out, Words(uint32(b.Set), uint32(b.Binding), uint32(b.Type), uint32(b.Format))...)
		s := b.Shape
		shape := Words(s.View, max(s.Width, 1), max(s.Height, 1), max(s.Depth, 1), max(s.Layers, 1), max(s.Mips, 1), max(s.Samples, 1))
		out = slices.Concat(out, blob(shape), Words(uint32(len(b.Data))))
		for _, data := range b.Data {
			out = append(out, blob(data)...)
		}
	}
	out = append(out, Words(uint32(job.Topology), uint32(len(job.Stages)))...)
	for _, s := range job.Stages {
		out = slices.Concat(out, Words(stageBits[s.Kind]), blob(s.Code), blob([]byte(s.Entry)), blob(s.Record))
	}
	return out
}

var (
	//go:embed testdata/dispatch.c
	dispatchSource []byte
	//go:embed testdata/pipelines.c
	pipelinesSource []byte
	source          = slices.Concat(dispatchSource, pipelinesSource)
)

// dispatcher builds dispatch.c into the user's cache, and checks that it finds a device.
var dispatcher = sync.OnceValues(func() (string, error) {
	cache, err := os.UserCacheDir()
	if err == nil {
		err = os.MkdirAll(cache, 0o700)
	}
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, fmt.Sprintf("gpulower-dispatch-%.8x", sha256.Sum256(source)))
	if _, err := os.Stat(path); err != nil {
		// Other test processes may be building it too.
		own := fmt.Sprint(path, ".", os.Getpid())
		build := exec.Command("cc", "-O1", "-x", "c", "-", "-o", own, "-lvulkan")
		build.Stdin = bytes.NewReader(source)
		if out, err := build.CombinedOutput(); err != nil {
			return "", fmt.Errorf("cannot build the Vulkan runner; is libvulkan-dev installed? %w: %s", err, out)
		}
		if err := os.Rename(own, path); err != nil {
			return "", err
		}
	}
	if out, err := exec.Command(path, "probe").CombinedOutput(); err != nil {
		return "", fmt.Errorf("there is no Vulkan device: %w: %s", err, out)
	}
	return path, nil
})
