package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// filters names compute shaders of MiniEngine whose work does not depend on their data, so that any will do.
var filters = regexp.MustCompile(`-((Blur|AoRender1|ToneMap2|BicubicUpsample|TemporalBlend)CS)\.hlsl`)

// imageSide is the width and height of each texture, and of the grid of threads.
const imageSide = 512

// deviceRows times our SPIR-V and the peer's on the first Vulkan device.
func deviceRows(r *rig) {
	peer := os.Getenv(peerVariable)
	if peer == "" || !slices.ContainsFunc(r.containers, filters.MatchString) {
		log.Printf("skipped: the rows of shader time, which need %s, and MiniEngine's shaders in -dxil", peerVariable)
		return
	}
	for _, path := range r.containers {
		name := filters.FindStringSubmatch(path)
		if name == nil {
			continue
		}
		ours := lower(path, toSPIRV)
		module, reflection := filepath.Join(r.dir, "peer.spv"), filepath.Join(r.dir, "peer.json")
		output(nil, peer, "-emit=spirv", "-reflect="+reflection, path, "-o", module)
		var theirs passes.Result
		check(json.Unmarshal(read(reflection), &theirs))
		theirs.Binary = read(module)

		// The sides take turns, so that a slow spell of the machine hits both.
		var ourTimes, theirTimes []time.Duration
		for range fewRuns {
			ourTimes, theirTimes = append(ourTimes, timeDispatch(ours, ours)), append(theirTimes, timeDispatch(ours, &theirs))
		}
		ourTime, theirTime := slices.Min(ourTimes), slices.Min(theirTimes)
		fmt.Printf("| `%s` on lavapipe | %s | dxil-spirv's: %s | %.2f× the time | | |\n", name[1], ms(ourTime), ms(theirTime), float64(ourTime)/float64(theirTime))
	}
}

// timeDispatch runs a module on the resources that described lists, bound where the module's own reflection says.
func timeDispatch(described, module *passes.Result) time.Duration {
	entry := described.Entries[0]
	job := vulkan.Job{Entry: entry.Name, Groups: [3]int{imageSide / entry.GroupSize[0], imageSide / entry.GroupSize[1]}}
	for _, placed := range module.Resources {
		at := slices.IndexFunc(described.Resources, func(r passes.Resource) bool { return reflect.DeepEqual(r.From, placed.From) })
		binding := standIn(described.Resources[at])
		binding.Set, binding.Binding = placed.Space, placed.Binding
		job.Bindings = append(job.Bindings, binding)
	}
	took, err := vulkan.Time(module.Binary, job)
	check(err)
	return took
}

// standIn fills a resource with the width of a texel, as a float, which is what most constants of a filter hold.
func standIn(r passes.Resource) vulkan.Binding {
	const rgba8, r32Uint, view2D, view2DArray, bufferWords = 37, 98, 1, 5, 1024
	filled := func(words int) [][]byte {
		return [][]byte{bytes.Repeat(vulkan.Words(math.Float32bits(1.0/imageSide)), words)}
	}
	switch {
	case r.Kind == "SamplerState":
		return vulkan.Binding{Type: vulkan.Sampler, Data: filled(1)}
	case r.Kind == "ConstantBuffer":
		return vulkan.Binding{Type: vulkan.Uniform, Data: filled(bufferWords)}
	case !strings.Contains(r.Kind, "Texture2D"):
		return vulkan.Binding{Type: vulkan.Storage, Data: filled(bufferWords)}
	}
	texture := vulkan.Binding{
		Type: vulkan.SampledImage, Format: rgba8, Shape: vulkan.Shape{View: view2D, Width: imageSide, Height: imageSide}, Data: filled(imageSide * imageSide),
	}
	if strings.HasPrefix(r.Kind, "RW") {
		texture.Type = vulkan.StorageImage
	}
	if strings.HasSuffix(r.Kind, "Array") {
		texture.Shape.View = view2DArray
	}
	if strings.Contains(r.Type, "i32") {
		texture.Format = r32Uint
	}
	return texture
}
