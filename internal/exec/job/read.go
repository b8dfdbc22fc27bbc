package job

import (
	"encoding/json"
	"math"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/limit"
)

// version is the newest format that Read knows. It reads all older ones too.
const version = 1

type reader struct {
	*Job
	meter    *limit.Meter
	names    []string
	index    map[string]int
	reserved int
}

// Read reads a job, or the "run" object of a case. It fails through diag.
func Read(text []byte, meter *limit.Meter) *Job {
	meter.CheckInput(len(text))
	r := reader{Job: new(Job), meter: meter, index: map[string]int{}}
	root := parseJSON(text, meter)
	if run := root.get("run"); run != nil {
		r.Entry, root = root.get("entry").text(), run
	}
	if v := root.get("version"); v.between(1, math.MaxUint32) > version {
		v.failf("this job has version %d; this release reads up to version %d", v.uint32(), version)
	}
	root.object("version", "entry", "kernel", "groups", "globalSize", "localSize", "globalOffset", "waveSize",
		"resources", "pushConstants", "specConstants", "arguments", "runtimeValues", "expect", "draw")
	if draw := root.get("draw"); draw != nil {
		draw.failf(`the executor runs compute shaders only; give a job with "draw" to run() of gpulower/webgpu`)
	}
	r.dispatch(root)
	r.resources(root.get("resources").list())
	r.constants(root)
	for _, n := range root.get("arguments").list() {
		r.Arguments = append(r.Arguments, r.argument(n))
	}
	for _, n := range root.get("expect").list() {
		r.Expect = append(r.Expect, r.expectation(n))
	}
	return r.Job
}

func (r *reader) dispatch(root *node) {
	for _, key := range []string{"entry", "kernel"} {
		if n := root.get(key); n != nil {
			r.Entry = n.text()
		}
	}
	wave := root.get("waveSize")
	if r.WaveSize = int(wave.between(4, 128)); r.WaveSize&(r.WaveSize-1) != 0 {
		wave.mustBe("a power of two")
	}
	r.Groups, r.GlobalOffset = r.triple(root.get("groups"), 0, 1), r.triple(root.get("globalOffset"), 0, 0)
	local, global := root.get("localSize"), root.get("globalSize")
	if local != nil {
		r.LocalSize = r.triple(local, 1, 1)
	}
	if global == nil {
		return
	}
	if root.get("groups") != nil {
		global.failf(`give "groups" or "globalSize", not both`)
	}
	if local == nil {
		r.LocalSize = [3]uint32{1, 1, 1}
	}
	for i, size := range r.triple(global, 0, 1) {
		if r.Groups[i] = size / r.LocalSize[i]; size%r.LocalSize[i] != 0 {
			global.mustBe(`a multiple of "localSize"`)
		}
	}
}

// triple reads one to three numbers, and fills up with rest.
func (r *reader) triple(n *node, low, rest uint32) [3]uint32 {
	sizes := [3]uint32{rest, rest, rest}
	items := n.list()
	if n != nil && (len(items) == 0 || len(items) > len(sizes)) {
		n.mustBe("a list of one to three numbers")
	}
	for i, item := range items {
		sizes[i] = item.between(low, math.MaxUint32)
	}
	r.Dimensions = max(r.Dimensions, len(items), 1)
	return sizes
}

func (r *reader) resources(list []*node) {
	// Names come first, since data may hold the address of a later buffer.
	for i, n := range list {
		n.object("name", "kind", "format", "channels", "dx", "vk", "heap", "surface", "addressSpace", "data", "count", "counter",
			"members", "size", "mips", "samples", "sampler")
		name := n.need("name")
		if _, taken := r.index[name.text()]; taken {
			name.failf("two resources are named %.80q", name.text())
		}
		r.index[name.text()], r.names = i, append(r.names, name.text())
	}
	for _, n := range list {
		r.Resources = append(r.Resources, r.resource(n))
	}
}

func (r *reader) resourceNamed(n *node) int {
	i, ok := r.index[n.text()]
	if !ok {
		n.failf("no resource is named %.80q%s", n.text(), diag.Suggest(n.text(), r.names))
	}
	return i
}

// kind reads a resource's HLSL type. Only a texture has a shape.
func (n *node) kind() (class Class, shape handle.Kind) {
	if n == nil {
		return AnyClass, handle.Invalid
	}
	names := []string{"ConstantBuffer", "SamplerState", "SamplerComparisonState", "AppendStructuredBuffer", "ConsumeStructuredBuffer"}
	types := []handle.Type{{Class: handle.CBV}, {Class: handle.Sampler}, {Class: handle.Sampler}, {Class: handle.UAV}, {Class: handle.UAV}}
	for kind := handle.Texture1D; kind <= handle.StructuredBuffer; kind++ {
		for _, t := range []handle.Type{{Kind: kind}, {Kind: kind, Class: handle.UAV}, {Kind: kind, Class: handle.UAV, ROV: true}} {
			names, types = append(names, t.Name()), append(types, t)
		}
	}
	t := types[n.choice("kind", names)]
	return Class(t.Class), t.Kind
}

func (r *reader) resource(n *node) Resource {
	class, shape := n.get("kind").kind()
	res := Resource{
		Name: n.get("name").text(), Class: class,
		Format: n.get("format").format(formats[0]), Channels: int(n.get("channels").between(1, 4)),
		Heap: n.get("heap").optional(), Surface: n.get("surface").optional(), AddressSpace: n.get("addressSpace").optional(),
		Counter: n.get("counter").uint32(), HasCounter: n.get("counter") != nil, Data: [][]byte{{}},
	}
	if dx := n.get("dx"); dx != nil {
		res.DX = &Binding{dx.object("register", "space").get("space").uint32(), dx.need("register").uint32()}
	}
	if vk := n.get("vk"); vk != nil {
		res.VK = &Binding{vk.object("set", "binding", "counterBinding").get("set").uint32(), vk.need("binding").uint32()}
		res.HasCounter = vk.get("counterBinding").optional() != nil || res.HasCounter
	}
	if class == SamplerClass {
		res.Sampler = n.get("sampler").sampler()
		return res
	}
	for _, key := range []string{"size", "mips", "samples", "sampler"} {
		if extra := n.get(key); extra != nil && (key == "sampler" || !shape.IsTexture()) {
			extra.failf(`%q does not apply to a resource of this "kind"`, key)
		}
	}
	count := n.get("count")
	if members := n.members("data", "format", "channels", "size"); members != nil {
		r.byMembers(len(r.Resources), members, count)
		return res
	}
	if n.get("data") != nil || count == nil && !shape.IsTexture() {
		res.Data = r.buffers(n.need("data"), res.Format)
	}
	if count != nil {
		res.Data = r.padded(res.Data, count, res.Format)
	}
	if shape.IsTexture() {
		r.texture(n, shape, &res)
	}
	return res
}

// members returns the values that an object gives by name, if any. It must then lack the other keys.
func (n *node) members(others ...string) *node {
	members := n.get("members")
	for _, key := range others {
		if members != nil && n.get(key) != nil {
			n.get(key).failf(`%q does not go with "members"`, key)
		}
	}
	return members
}

func (r *reader) constants(root *node) {
	push := root.get("pushConstants")
	switch {
	case push == nil:
	case push.get("members") != nil:
		r.pushByMembers(push.object("members").get("members"))
	case push.isObject():
		r.PushConstants = r.value(push).Bytes
	default:
		r.PushConstants = r.buffer(push, formats[0])
	}
	r.SpecConstants = map[uint32]Value{}
	for _, n := range root.get("specConstants").list() {
		id := n.object("id", "data", "value").need("id")
		if _, taken := r.SpecConstants[id.uint32()]; taken {
			id.failf("specialization constant %d is given twice", id.uint32())
		}
		if data := n.get("data"); data != nil {
			r.SpecConstants[id.uint32()] = Value{Bytes: r.buffer(data, formats[0])}
		} else {
			r.SpecConstants[id.uint32()] = r.value(n.need("value"))
		}
	}
	for _, n := range root.get("runtimeValues").list() {
		r.RuntimeValues = append(r.RuntimeValues, r.value(n))
	}
}

func (r *reader) argument(n *node) Argument {
	switch {
	case n.get("buffer") != nil:
		return Argument{Buffer: r.resourceNamed(n.object("buffer").get("buffer"))}
	case n.get("local") != nil:
		return Argument{Buffer: -1, LocalBytes: int(n.object("local").get("local").between(1, math.MaxInt32))}
	case n.isObject():
		n.object("buffer", "local", "format", "data", "address", "offset")
	case n.isString() && n.isBuffer():
		return Argument{Buffer: r.resourceNamed(n)}
	}
	return Argument{Buffer: -1, Value: r.value(n)}
}

func (r *reader) expectation(n *node) Expectation {
	n.object("name", "format", "rule", "tolerance", "data", "members", "counter")
	e := Expectation{Resource: r.resourceNamed(n.need("name")), Counter: n.get("counter").optional()}
	e.Format = n.get("format").format(r.Resources[e.Resource].Format)
	members := n.members("data", "format")
	if members != nil {
		r.expectByMembers(len(r.Expect), members)
	} else if n.get("data") != nil || e.Counter == nil {
		e.Data = r.buffers(n.need("data"), e.Format)
	}
	rule := n.get("rule")
	if rule != nil {
		e.Measure = Measure(rule.choice("rule", measureNames[:]))
	}
	if e.Measure != Exact && e.Format.Float == nil && members == nil {
		rule.failf("the rule %q needs a floating-point format", rule.text())
	}
	if tolerance := n.get("tolerance"); tolerance != nil {
		text, _ := tolerance.token.(json.Number)
		var err error
		if e.Tolerance, err = text.Float64(); err != nil || e.Tolerance < 0 {
			tolerance.mustBe("a number, zero or more")
		}
		if rule == nil {
			tolerance.failf(`a tolerance needs a "rule": "ulp", "epsilon" or "relative"`)
		}
	}
	return e
}
