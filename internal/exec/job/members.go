package job

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// A job may give values by the names of members, which only the shader can place:
//
//	{"name": "Settings", "members": {"count": 4, "lights": [{"color": [1, 0, 0]}]}}

// field is one scalar of a buffer, with a value.
type field struct {
	path   string
	offset int
	format Format
	bits   uint64
}

// PlaceMembers turns what the job gives by name into bytes. It fails through diag.
func (j *Job) PlaceMembers(declared []*shader.Resource) {
	for _, place := range j.unplaced {
		place(declared)
	}
	j.unplaced = nil
}

// declarationOf finds the shader's record of a resource, by its name or else by its binding.
func (res *Resource) declarationOf(declared []*shader.Resource) *shader.Resource {
	var bound *shader.Resource
	for _, d := range declared {
		if d.Name == res.Name && d.Role != shader.Counter {
			return d
		}
		binding := res.VK
		if d.Register.Direct3D {
			binding = res.DX
		}
		isOfClass := res.Class == AnyClass || res.Class == Class(d.Class)
		if bound == nil && isOfClass && binding != nil && *binding == (Binding{uint32(d.Register.Space), uint32(d.Register.Index)}) {
			bound = d
		}
	}
	return bound
}

// byMembers reads the contents of resource i once the shader is known. One that the shader does not use stays empty.
func (r *reader) byMembers(i int, members, count *node) {
	r.unplaced = append(r.unplaced, func(declared []*shader.Resource) {
		res := &r.Resources[i]
		res.declared = res.declarationOf(declared)
		if res.declared == nil {
			return
		}
		res.Data = nil
		buffers := buffersIn(members)
		for at, buffer := range buffers {
			res.Data = append(res.Data, r.pack(buffer, count, res.label(at, len(buffers)), res.declared))
		}
	})
}

func (r *reader) pushByMembers(members *node) {
	r.PushConstants = []byte{}
	r.unplaced = append(r.unplaced, func(declared []*shader.Resource) {
		for _, d := range declared {
			if d.Role == shader.PushConstants || d.Stated.IsPushConstant {
				r.PushConstants = r.pack(members, nil, cmp.Or(d.Name, "the push constants"), d)
			}
		}
	})
}

func (r *reader) expectByMembers(i int, members *node) {
	r.unplaced = append(r.unplaced, func(declared []*shader.Resource) {
		e := &r.Expect[i]
		res := &r.Resources[e.Resource]
		d := res.declarationOf(declared)
		if d == nil {
			members.failf("the shader does not use %s, so its members have no places", res.Name)
		}
		buffers := buffersIn(members)
		for at, buffer := range buffers {
			e.fields = append(e.fields, fieldsOf(buffer, res.label(at, len(buffers)), d))
		}
	})
}

// label names one of a resource's buffers.
func (res *Resource) label(at, buffers int) string {
	if buffers == 1 {
		return res.Name
	}
	return fmt.Sprintf("%s[%d]", res.Name, at)
}

// buffersIn parts a list of lists, which is a resource array.
func buffersIn(members *node) []*node {
	if members.isList() && slices.ContainsFunc(members.items, (*node).isList) {
		return members.items
	}
	return []*node{members}
}

func elementsIn(buffer *node) []*node {
	if buffer.isList() {
		return buffer.items
	}
	return []*node{buffer}
}

func (r *reader) pack(buffer, count *node, name string, d *shader.Resource) []byte {
	fields, length := fieldsOf(buffer, name, d), len(elementsIn(buffer))
	if count != nil && int(count.between(0, math.MaxInt32)) < length {
		count.failf(`"count" is less than the %d elements of "members"`, length)
	}
	size := max(length, int(count.uint32())) * d.Size
	r.reserve(buffer, size)
	data := make([]byte, size)
	for _, f := range fields {
		if f.offset < 0 || f.offset+f.format.Size > size {
			buffer.failf("the shader puts %s outside its buffer", f.path)
		}
		PutWord(data[f.offset:f.offset+f.format.Size], f.bits)
	}
	return data
}

func fieldsOf(buffer *node, name string, d *shader.Resource) (fields []field) {
	if len(d.Members) == 0 {
		buffer.failf(`the shader tells of no members in %s; give its "format" and "data"`, name)
	}
	for i, element := range elementsIn(buffer) {
		path := name
		if buffer.isList() {
			path = fmt.Sprintf("%s[%d]", name, i)
		}
		fields = appendStruct(fields, element, d.Members, i*d.Size, path)
	}
	return fields
}

// keyOf gives a member without a name its index.
func keyOf(members []shader.Member, i int) string { return cmp.Or(members[i].Name, strconv.Itoa(i)) }

func appendStruct(fields []field, values *node, members []shader.Member, base int, path string) []field {
	keys := make([]string, len(members))
	for i := range members {
		keys[i] = keyOf(members, i)
	}
	if !values.isObject() {
		values.failf("%s takes an object with its members by name; it has %.200s", path, strings.Join(keys, ", "))
	}
	for _, value := range values.items {
		key := value.key.text()
		at := slices.Index(keys, key)
		if at < 0 {
			value.key.failf("%s has no member %.80q%s", path, key, diag.Suggest(key, keys))
		}
		fields = appendMember(fields, value, &members[at], base, path+"."+key)
	}
	return fields
}

func appendMember(fields []field, value *node, member *shader.Member, base int, path string) []field {
	items, s := flatten(nil, value), shapeOf(member)
	if len(items) > s.count {
		value.failf("%s holds %d values, but got %d", path, s.count, len(items))
	}
	s.checkRows(value, path)
	for i, item := range items {
		offset := base + member.Offset + s.offsetOf(i)
		if len(member.Members) > 0 {
			fields = appendStruct(fields, item, member.Members, offset, s.pathOf(path, i))
			continue
		}
		bits, ok := item.number().Bits(8*s.format.Size, s.format.Float)
		if !ok {
			item.failf("%s is a %s, which cannot hold %.40s", path, cmp.Or(member.Type.HLSL(), member.Type.IR), item.number())
		}
		fields = append(fields, field{s.pathOf(path, i), offset, s.format, bits})
	}
	return fields
}

func flatten(items []*node, n *node) []*node {
	if !n.isList() {
		return append(items, n)
	}
	for _, item := range n.items {
		items = flatten(items, item)
	}
	return items
}

// shape counts the scalars or structs of a member, in the order of memory.
type shape struct {
	*shader.Member
	format                Format
	count, vectors, lanes int
}

func shapeOf(member *shader.Member) shape {
	s := shape{Member: member, format: formatOfType(member.Type), vectors: 1, lanes: max(member.Type.Lanes, 1)}
	matrix := member.Type.Matrix
	switch {
	case matrix.RowMajor:
		s.vectors, s.lanes = matrix.Rows, matrix.Columns
	case matrix.Rows > 0:
		s.vectors, s.lanes = matrix.Columns, matrix.Rows
	}
	s.count = s.vectors * s.lanes
	for _, length := range member.Dimensions {
		s.count *= length
	}
	return s
}

// checkRows refuses an inner list that is no whole row, since it would shift all that follows.
func (s shape) checkRows(list *node, path string) {
	row := s.lanes
	if row == 1 && len(s.Dimensions) > 1 {
		row = max(s.Dimensions[len(s.Dimensions)-1], 1)
	}
	for _, inner := range list.items {
		if !list.isList() || !inner.isList() || s.count == row {
			continue
		}
		if length := len(flatten(nil, inner)); length%row != 0 {
			if matrix := s.Type.Matrix; !matrix.RowMajor && matrix.Rows > 1 {
				inner.failf("%s is stored by columns, so it takes columns of %d values, but got a list of %d", path, row, length)
			}
			inner.failf("%s has rows of %d values, but got a list of %d", path, row, length)
		}
		s.checkRows(inner, path)
	}
}

func (s shape) offsetOf(i int) int {
	vector := i / s.lanes
	return vector/s.vectors*s.Stride + vector%s.vectors*s.Type.Matrix.Stride + i%s.lanes*s.format.Size
}

func (s shape) pathOf(member string, i int) string {
	if s.count == 1 {
		return member
	}
	return fmt.Sprintf("%s[%d]", member, i)
}

func formatOfType(t shader.DataType) Format {
	switch t.Scalar {
	case shader.Half:
		return Format{Size: 2, Float: ir.Half}
	case shader.Float, shader.Min16Float:
		return Format{Size: 4, Float: ir.Float}
	case shader.Double:
		return Format{Size: 8, Float: ir.Double}
	case shader.Int16, shader.Uint16:
		return Format{Size: 2, Signed: t.Scalar == shader.Int16}
	case shader.Int64, shader.Uint64:
		return Format{Size: 8, Signed: t.Scalar == shader.Int64}
	}
	return Format{Size: 4, Signed: t.Scalar == shader.Int || t.Scalar == shader.Min16Int}
}

// fieldsIn lists the scalars of one struct in a buffer, with their values.
func fieldsIn(fields []field, data []byte, members []shader.Member, base int, path string) []field {
	for at := range members {
		s, path := shapeOf(&members[at]), path+"."+keyOf(members, at)
		for i := range min(s.count, len(data)) {
			offset := base + s.Offset + s.offsetOf(i)
			switch {
			case offset < 0 || offset >= len(data):
			case len(s.Members) > 0:
				fields = fieldsIn(fields, data, s.Members, offset, s.pathOf(path, i))
			default:
				fields = append(fields, field{s.pathOf(path, i), offset, s.format, s.format.at(data, offset)})
			}
		}
	}
	return fields
}
