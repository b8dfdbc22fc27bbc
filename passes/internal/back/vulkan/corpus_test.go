package vulkan_test

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"testing"

	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// TestCorpus validates and runs every Vulkan case. Those in testdata/failing.txt must still fail.
func TestCorpus(t *testing.T) {
	if testing.Short() {
		t.Skip("this starts two judges for each case")
	}
	for _, path := range testkit.Lowerable(t, "*/*/vk.ll") {
		folder := filepath.Dir(path)
		name := filepath.Base(filepath.Dir(folder)) + "/" + filepath.Base(folder)
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, err := passes.Lower(t.Context(), testkit.Read(t, path), passes.Options{Emit: "spirv", VerifyEach: true})
			if err != nil {
				t.Fatal(err)
			}
			vulkan.Validate(t, result.Binary, "vulkan1.3", result.Features)
			var c corpusCase
			if err := json.Unmarshal(testkit.Read(t, filepath.Join(folder, "case.json")), &c); err != nil {
				t.Fatal(err)
			}
			isListed := testkit.IsKnownToFail(t, path, "lavapipe")
			switch err := c.check(t, result.Binary); {
			case err == nil && isListed:
				t.Error("this passes now; take it out of testdata/failing.txt")
			case err != nil && !isListed:
				t.Error(err)
			}
		})
	}
}

type hexBytes []byte

func (b *hexBytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.AppendDecode(nil, text)
	return err
}

type corpusCase struct {
	Entry string
	Run   *struct {
		Groups        [3]int
		PushConstants hexBytes
		SpecConstants []struct {
			ID   int
			Data hexBytes
		}
		Resources []corpusResource
		Expect    []expectation
	}
}

type corpusResource struct {
	Name, Kind, Format string
	Channels           int
	Data               []hexBytes
	VK                 *struct {
		Set, Binding   int
		CounterBinding *int
	}
}

type expectation struct {
	Name, Format, Rule string
	Tolerance          float64
	Data               []hexBytes
	Counter            *uint32
}

func (r corpusResource) binding() vulkan.Binding {
	b := vulkan.Binding{Set: r.VK.Set, Binding: r.VK.Binding, Type: vulkan.Storage}
	for _, data := range r.Data {
		b.Data = append(b.Data, data)
	}
	// The VkFormat with one channel. Each further channel adds 3.
	format := map[string]int{"UInt32": 98, "Int32": 99, "Float32": 100, "UInt64": 110, "Int64": 111}[r.Format] + 3*(r.Channels-1)
	switch r.Kind {
	case "ConstantBuffer":
		b.Type = vulkan.Uniform
	case "Buffer":
		b.Type, b.Format = vulkan.UniformTexel, format
	case "RWBuffer":
		b.Type, b.Format = vulkan.StorageTexel, format
	}
	return b
}

func (c corpusCase) check(t *testing.T, module []byte) error {
	if c.Run == nil {
		return nil
	}
	job := vulkan.Job{Entry: c.Entry, Groups: c.Run.Groups, PushConstants: c.Run.PushConstants}
	for _, spec := range c.Run.SpecConstants {
		job.SpecConstants = append(job.SpecConstants, vulkan.SpecConstant{ID: spec.ID, Data: spec.Data})
	}
	buffers, counters := map[string][]hexBytes{}, map[string][]byte{}
	for _, r := range c.Run.Resources {
		if r.VK == nil {
			continue
		}
		job.Bindings, buffers[r.Name] = append(job.Bindings, r.binding()), r.Data
		if r.VK.CounterBinding != nil {
			b := vulkan.Binding{Set: r.VK.Set, Binding: *r.VK.CounterBinding, Type: vulkan.Storage}
			for range r.Data {
				b.Data = append(b.Data, vulkan.Words(0))
			}
			job.Bindings, counters[r.Name] = append(job.Bindings, b), b.Data[0]
		}
	}
	if err := vulkan.Run(t, module, job); err != nil {
		return err
	}
	for _, want := range c.Run.Expect {
		for i, data := range want.Data {
			if got := buffers[want.Name][i]; !want.accepts(got, data) {
				return fmt.Errorf("%s[%d] is %x, want %x", want.Name, i, got, data)
			}
		}
		if want.Counter != nil && !bytes.Equal(counters[want.Name], vulkan.Words(*want.Counter)) {
			return fmt.Errorf("the counter of %s is %x, want %d", want.Name, counters[want.Name], *want.Counter)
		}
	}
	return nil
}

func (e expectation) accepts(got, want []byte) bool {
	if e.Rule == "exact" || len(got) != len(want) {
		return bytes.Equal(got, want)
	}
	t := map[string]*ir.Type{"Float16": ir.Half, "Float32": ir.Float, "Float64": ir.Double}[e.Format]
	smallestNormal := map[*ir.Type]float64{ir.Half: 0x1p-14, ir.Float: 0x1p-126, ir.Double: 0x1p-1022}[t]
	for at, size := 0, t.Bits/8; at < len(got); at += size {
		bits := func(data []byte) uint64 {
			return binary.LittleEndian.Uint64(append(bytes.Clone(data[at:at+size]), make([]byte, 8)...))
		}
		g, w := ir.DecodeFloat(t, bits(got)), ir.DecodeFloat(t, bits(want))
		distance := math.Abs(g - w)
		switch e.Rule {
		case "ulp":
			distance = float64(max(bits(got), bits(want)) - min(bits(got), bits(want)))
		case "relative":
			distance /= max(math.Abs(w), smallestNormal)
		}
		same := g == w || math.IsNaN(g) && math.IsNaN(w) || g == 0 && math.Abs(w) < smallestNormal
		if !same && (distance > e.Tolerance || math.IsNaN(distance)) {
			return false
		}
	}
	return true
}
