package exec

import (
	"encoding/binary"
	"slices"

	"github.com/gpulower/gpulower/internal/exec/arith"
	"github.com/gpulower/gpulower/internal/exec/job"
	"github.com/gpulower/gpulower/internal/ir"
)

// buffer is one element of a resource of the job.
type buffer struct {
	*job.Resource
	data []byte
	// counter holds one word. Passes may turn its updates into atomics on a buffer.
	counter *buffer
	// counted says that this is a counter which the shader has updated.
	counted bool
}

func newBuffer(res *job.Resource, data []byte) buffer {
	counter := &buffer{Resource: new(job.Resource), data: binary.LittleEndian.AppendUint32(nil, res.Counter)}
	// A handle of the counter reaches it as one of the buffer does.
	counter.counter = counter
	return buffer{Resource: res, data: slices.Clone(data), counter: counter}
}

func (b *buffer) count() uint32 { return binary.LittleEndian.Uint32(b.counter.data) }

func (b *buffer) texelSize() int { return b.Format.Size * max(b.Channels, 1) }

// texel returns the bytes behind an access to a typed buffer, and whether they
// must be converted, as they must between 16 and 32 bits. 64-bit values are pairs of channels.
func (b *buffer) texel(offset, size int) (data []byte, convert, inRange bool) {
	start, within := offset/texelSpan*b.texelSize(), offset%texelSpan
	if offset < 0 || start+b.texelSize() > len(b.data) {
		return nil, false, false
	}
	if convert = size != b.Format.Size && (size == 2 || size == 4) && b.Format.Size < 8; convert {
		within, size = within/size*b.Format.Size, b.Format.Size
	}
	if within+size > b.texelSize() {
		return nil, convert, true
	}
	return b.data[start+within:][:size], convert, true
}

func floatOfSize(size int) *ir.Type {
	if size == 2 {
		return ir.Half
	}
	return ir.Float
}

func (b *buffer) loadTexel(offset, size int) uint64 {
	data, convert, inRange := b.texel(offset, size)
	bits := job.Word(data)
	switch isAlpha := offset%texelSpan == 3*size && size <= 4 && b.Format.Size < 8; {
	case data == nil && inRange && isAlpha && b.Format.Float != nil:
		return arith.Encode(floatOfSize(size), 1)
	case data == nil:
		return arith.Bool(inRange && isAlpha)
	case convert && b.Format.Float != nil:
		return arith.Encode(floatOfSize(size), arith.Decode(b.Format.Float, bits))
	case convert && b.Format.Signed:
		bits = uint64(ir.SignExtend(bits, 8*len(data)))
	}
	return bits & arith.Mask(8*size)
}

func (b *buffer) storeTexel(offset, size int, bits uint64) {
	data, convert, _ := b.texel(offset, size)
	if convert && b.Format.Float != nil {
		bits = arith.Encode(b.Format.Float, arith.Decode(floatOfSize(size), bits))
	} else if convert {
		bits = arith.Saturate(bits, 8*size, b.Format.Signed, 8*b.Format.Size, b.Format.Signed)
	}
	job.PutWord(data, bits)
}

func (v *view) isOneLane(offset, size int) bool {
	return v.lane == 0 || offset < 0 || size == v.lane && offset%size == 0
}

// loadLanes reads bytes of a texel as the shader declares it, which may be parts of lanes or several.
func (v *view) loadLanes(offset, size int) (bits uint64) {
	if v.isOneLane(offset, size) {
		return v.buffer.loadTexel(offset, size)
	}
	for i := range size {
		within := (offset + i) % v.lane
		bits |= v.buffer.loadTexel(offset+i-within, v.lane) >> (8 * within) & 0xFF << (8 * i)
	}
	return bits
}

func (v *view) storeLanes(offset, size int, bits uint64) {
	if v.isOneLane(offset, size) {
		v.buffer.storeTexel(offset, size, bits)
		return
	}
	for start := offset - offset%v.lane; start < offset+size; start += v.lane {
		var lane [16]byte
		job.PutWord(lane[:v.lane], v.buffer.loadTexel(start, v.lane))
		for at := max(start, offset); at < min(start+v.lane, offset+size); at++ {
			lane[at-start] = byte(bits >> (8 * (at - offset)))
		}
		v.buffer.storeTexel(start, v.lane, job.Word(lane[:v.lane]))
	}
}
