package main

import (
	"bytes"
	"context"
	"encoding/json"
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

// filters names shaders of MiniEngine whose work does not depend on their data, so that any will do.
var filters = regexp.MustCompile(`-((Blur|AoRender1|ToneMap2|BicubicUpsample|TemporalBlend)CS|` +
	`(BicubicUpsample|SharpeningUpsample|LanczosHorizontal|PresentHDR|ScaleAndCompositeSDR)PS)\.hlsl-main/`)

// coverShader is the vertex shader of the filters that draw.
var coverShader = regexp.MustCompile(`-ScreenQuadPresentVS\.hlsl-main/`)

// imageSide is the width and height of each texture, and of the grid of threads.
const imageSide = 512

// turns is high because a busy host can slow lavapipe for seconds.
const turns = 7

// deviceRows times our SPIR-V and WGSL of each filter's source on the first Vulkan device, beside dxil-spirv's of DXC's container.
func deviceRows(r *rig) {
	peer := os.Getenv(peerVariable)
	matching := func(pattern *regexp.Regexp) []shader {
		return shadersBeside(slices.DeleteFunc(slices.Clone(r.containers), func(path string) bool { return !pattern.MatchString(path) }), "spirv")
	}
	cover := matching(coverShader)
	if peer == "" || cover == nil {
		log.Printf("skipped: the rows of shader time, which need %s, and MiniEngine's shaders in -dxil", peerVariable)
		return
	}
	// While Node waits for Dawn it keeps a core busy, which must not slow one side alone.
	check(os.Setenv("LP_NUM_THREADS", "1"))
	for _, filter := range matching(filters) {
		stages := []shader{filter}
		if strings.HasPrefix(filter.options.Profile, "ps") {
			stages = []shader{cover[0], filter}
		}
		spirv := link(stages, passes.Options{Emit: "spirv"}).Stages()
		described := spirv[len(spirv)-1]
		wgsl := link(stages, wgslOptions(described))
		theirs := each(stages, func(s shader) *passes.Result { return r.convertByPeer(peer, s.container) })

		// The sides take turns, so that a slow spell of the machine hits all.
		var spirvTimes, wgslTimes, theirTimes []time.Duration
		for range turns {
			spirvTimes, theirTimes = append(spirvTimes, timeOnVulkan(spirv, spirv)), append(theirTimes, timeOnVulkan(spirv, theirs))
			wgslTimes = append(wgslTimes, timeOnDawn(wgsl))
		}
		name := "`" + filters.FindStringSubmatch(filter.container)[1] + "` on lavapipe, as "
		slowerRow(name+"SPIR-V", slices.Min(spirvTimes), "DXC, then dxil-spirv", slices.Min(theirTimes), 1.1)
		slowerRow(name+"WGSL", slices.Min(wgslTimes), "the same", slices.Min(theirTimes), 1.1)
	}
}

func link(stages []shader, options passes.Options) *passes.Linked {
	options.HLSL = stages[len(stages)-1].options
	options.HLSL.Include, options.HLSL.Entry = os.ReadFile, ""
	linked, err := passes.Link(context.Background(), each(stages, func(s shader) passes.Shader { return passes.Shader{Input: read(s.path)} }), options)
	check(err)
	return linked
}

// wgslOptions gives each storage texture the format that standIn gives it.
func wgslOptions(described *passes.Result) passes.Options {
	options := passes.Options{Emit: "wgsl", StorageFormats: map[string]string{}}
	options.WGSL.SplitStorageTextures = true
	for _, r := range described.Resources {
		if binding := standIn(r); binding.Type == vulkan.StorageImage {
			options.StorageFormats[r.Name] = map[int]string{rgba8: "rgba8unorm", r32Uint: "r32uint"}[binding.Format]
		}
	}
	return options
}

func (r *rig) convertByPeer(peer, container string) *passes.Result {
	module, reflection := filepath.Join(r.dir, "peer.spv"), filepath.Join(r.dir, "peer.json")
	output(nil, peer, "-emit=spirv", "-reflect="+reflection, container, "-o", module)
	var result passes.Result
	check(json.Unmarshal(read(reflection), &result))
	result.Binary = read(module)
	return &result
}

func timeOnDawn(shaders *passes.Linked) (took time.Duration) {
	task, err := json.Marshal(map[string]any{"shaders": shaders, "side": imageSide, "runs": manyRuns})
	check(err)
	check(json.Unmarshal(output(task, "node", "bench/dawn.js"), &took))
	return took
}

// timeOnVulkan runs modules on the resources that described lists, bound where the modules' own reflection says.
func timeOnVulkan(described, modules []*passes.Result) time.Duration {
	last := len(modules) - 1
	entry, resources := described[last].Entries[0], described[last].Resources
	job := vulkan.Job{Entry: entry.Name, Groups: [3]int{imageSide, imageSide}}
	if entry.Stage == "compute" {
		job.Groups = [3]int{imageSide / entry.GroupSize[0], imageSide / entry.GroupSize[1]}
	} else {
		for i, module := range modules {
			job.Stages = append(job.Stages, vulkan.Stage{Kind: described[i].Entries[0].Stage, Entry: entry.Name, Code: module.Binary})
		}
	}
	for _, placed := range modules[last].Resources {
		binding := standIn(resources[slices.IndexFunc(resources, func(r passes.Resource) bool { return reflect.DeepEqual(r.From, placed.From) })])
		binding.Set, binding.Binding = placed.Space, placed.Binding
		job.Bindings = append(job.Bindings, binding)
	}
	took, err := vulkan.Time(modules[last].Binary, job)
	check(err)
	return took
}

// These are VkFormats.
const rgba8, r32Uint = 37, 98

// standIn fills a resource with the width of a texel, as a float, which is what most constants of a filter hold.
func standIn(r passes.Resource) vulkan.Binding {
	const view2D, view2DArray, bufferWords = 1, 5, 1024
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
