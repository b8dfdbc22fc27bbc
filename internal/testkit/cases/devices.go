package cases

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/testkit"
	"github.com/gpulower/gpulower/internal/testkit/vulkan"
	"github.com/gpulower/gpulower/passes"
)

// readJob takes the target of a draw as one more resource.
func readJob(t testing.TB, text []byte) (j *job.Job) {
	t.Helper()
	var fields map[string]any
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.UseNumber()
	if err := decoder.Decode(&fields); err != nil {
		t.Fatal(err)
	}
	if draw, isDraw := fields["draw"].(map[string]any); isDraw {
		target := draw["target"].(map[string]any)
		resources, _ := fields["resources"].([]any)
		fields["resources"] = append(resources, map[string]any{"name": target["name"], "format": target["format"], "count": 1})
		delete(fields, "draw")
	}
	text, _ = json.Marshal(fields)
	if err := diag.Catch(func() { j = job.Read(text, limit.NewMeter(limit.Limits{}, nil)) }); err != nil {
		t.Fatal(err)
	}
	if len(j.Expect) == 0 {
		t.Fatal("the job expects nothing")
	}
	return j
}

func compare(t testing.TB, judge string, j *job.Job, buffers func(job.Resource) [][]byte, code string) {
	t.Helper()
	var got job.Outcome
	for _, r := range j.Resources {
		got.Buffers, got.Counters = append(got.Buffers, buffers(r)), append(got.Counters, []uint32{0})
	}
	for _, mismatch := range j.Mismatches(&got) {
		t.Errorf("on %s, %s\n%s", judge, mismatch, code)
	}
}

// OnLavapipe dispatches SPIR-V with the resources of a job, which it finds by name, and checks what the job expects.
func OnLavapipe(t testing.TB, shader *passes.Result, jobText []byte) {
	t.Helper()
	j := readJob(t, jobText)
	dispatch := vulkan.Job{Groups: [3]int{int(j.Groups[0]), int(j.Groups[1]), int(j.Groups[2])}}
	for _, r := range shader.Resources {
		at := slices.IndexFunc(j.Resources, func(given job.Resource) bool { return given.Name == r.Name })
		if at < 0 {
			t.Fatalf("the job lacks %s", r.Name)
		}
		dispatch.Bindings = append(dispatch.Bindings, bind(r, j.Resources[at]))
	}
	if err := vulkan.Run(t, shader.Binary, dispatch); err != nil {
		t.Fatal(err)
	}
	compare(t, "lavapipe", j, func(r job.Resource) [][]byte { return r.Data }, "")
}

func bind(r passes.Resource, given job.Resource) vulkan.Binding {
	const r32Uint, perChannel, view2D = 98, 3, 1
	b := vulkan.Binding{Set: r.Space, Binding: r.Binding, Data: given.Data, Format: r32Uint + perChannel*(max(given.Channels, 1)-1)}
	if given.Format.Float != nil {
		b.Format += 2
	} else if given.Format.Signed {
		b.Format++
	}
	if given.Texture != nil {
		b.Shape = vulkan.Shape{View: view2D, Width: uint32(given.Texture.Size[0]), Height: uint32(given.Texture.Size[1])}
	}
	types := map[string]vulkan.Descriptor{
		"ConstantBuffer": vulkan.Uniform, "Buffer": vulkan.UniformTexel, "TextureBuffer": vulkan.UniformTexel,
		"RWBuffer": vulkan.StorageTexel, "Texture2D": vulkan.SampledImage, "RWTexture2D": vulkan.StorageImage,
	}
	b.Type = cmp.Or(types[r.Kind], vulkan.Storage)
	if given.Sampler != nil {
		b.Type, b.Data = vulkan.Sampler, [][]byte{nil}
	}
	return b
}

// OnDawn runs a job with gpulower/webgpu, and checks what it expects. Without a job it only makes the pipeline.
// stages is one shader, or a pixel and a vertex shader. It returns the error that the package gives, or "".
func OnDawn(t testing.TB, stages []*passes.Result, jobText json.RawMessage) (refusal string) {
	t.Helper()
	reply := askDawn(t, map[string]any{"stages": stages, "job": jobText})
	if reply.Error != "" || jobText == nil {
		return reply.Error
	}
	compare(t, "Dawn", readJob(t, jobText), func(r job.Resource) (buffers [][]byte) {
		for _, digits := range reply.Buffers[r.Name] {
			data, _ := hex.DecodeString(digits)
			buffers = append(buffers, data)
		}
		return buffers
	}, stages[0].WGSL)
	return ""
}

// DawnCompiles returns Dawn's first error in the WGSL, or "". It makes no pipeline, which a driver is slow to do at Dawn's limits.
func DawnCompiles(t testing.TB, shader *passes.Result) (refusal string) {
	t.Helper()
	return askDawn(t, map[string]any{"code": shader.WGSL}).Error
}

type dawnReply struct {
	Error   string
	Buffers map[string][]string
}

func askDawn(t testing.TB, request any) (reply dawnReply) {
	t.Helper()
	testkit.Need(t, "node")
	dawn.Lock()
	defer dawn.Unlock()
	err := dawn.ask(testkit.Root(t), request, &reply)
	if err != nil && (dawn.hasAnswered || os.Getenv("CI") != "") {
		t.Fatalf("Dawn has stopped: %v", err)
	} else if err != nil {
		t.Skip("Dawn does not start; it needs npm ci and a Vulkan driver")
	}
	return reply
}

// dawnProcess is npm/test/dawn.js, which serves all tests of a package and ends with them.
type dawnProcess struct {
	sync.Mutex
	requests    *json.Encoder
	replies     *bufio.Scanner
	hasAnswered bool
}

var dawn dawnProcess

func (d *dawnProcess) ask(root string, request, reply any) error {
	if d.requests == nil {
		cmd := exec.Command("node", filepath.Join(root, "npm", "test", "dawn.js"))
		stdin, _ := cmd.StdinPipe()
		stdout, _ := cmd.StdoutPipe()
		if err := cmd.Start(); err != nil {
			return err
		}
		d.requests, d.replies = json.NewEncoder(stdin), bufio.NewScanner(stdout)
		d.replies.Buffer(nil, 16<<20)
	}
	if err := d.requests.Encode(request); err != nil {
		return err
	}
	for d.replies.Scan() {
		// Dawn prints its warnings there too.
		if line, isReply := strings.CutPrefix(d.replies.Text(), "reply "); isReply {
			d.hasAnswered = true
			return json.Unmarshal([]byte(line), reply)
		}
	}
	return errors.New("it gave no reply")
}
