package rootsig

import (
	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
)

// Layout gives each register of a root signature a binding. It follows from the signature alone, so all shaders agree on it.
//
// Set 0 has each root parameter at its index, and then the static samplers. The tables have the sets from 1 on, and share
// the last that every device has. A register of a table has a binding for each type of descriptor that it may hold:
//
//	DescriptorTable(SRV(t0, numDescriptors = 4))   textures at 0 to 3, buffers at 4 to 7, typed buffers at 8 to 11,
//	                                               and for Vulkan acceleration structures at 12 to 15
type Layout struct {
	// Ranges has the place of each range, by its parameter.
	Ranges [][]Place
	// PushOffsets has, by its parameter, where each block of root constants lies among the push constants.
	PushOffsets []int
}

// Place is where the registers of a range are bound.
type Place struct {
	report.Slot
	// Stride is the distance from one type of descriptor to the next.
	Stride int
	// IsArray says that the registers are the elements of one binding.
	IsArray bool
}

const (
	lastSet = 3
	// longestRun is the most registers that get a binding each. Longer ranges are those of a bindless engine.
	longestRun = 128
	// webGPURoom is the bindings of a group that its long ranges share, below those that other passes hand out.
	webGPURoom = 768
)

// The types of descriptor that a register may hold, in the order of their bindings.
const (
	plainType = iota
	bufferType
	typedBufferType
	counterType
	// sceneType is an acceleration structure, which takes an SRV as a counter does a UAV.
	sceneType = counterType
)

var typeCounts = [...]int{handle.SRV: sceneType + 1, handle.UAV: counterType + 1, handle.CBV: 1, handle.Sampler: 1}

func typeCount(class handle.Class, target shader.RootLayout) int {
	if class == handle.SRV && target == shader.RootLayoutForWebGPU {
		return sceneType
	}
	return typeCounts[class]
}

func typeOf(r *shader.Resource) int {
	switch {
	case r.Role == shader.Counter:
		return counterType
	case r.Kind == handle.AccelerationStructure:
		return sceneType
	case r.Kind == handle.TypedBuffer || r.Kind == handle.TBuffer:
		return typedBufferType
	case r.Kind.HasElements():
		return bufferType
	}
	return plainType
}

// SlotOf returns the binding of a resource whose register is so far into the range.
func (p Place) SlotOf(r *shader.Resource, index int) report.Slot {
	if p.IsArray {
		index = 0
	}
	return report.Slot{Set: p.Set, Binding: p.Binding + typeOf(r)*p.Stride + index}
}

// SamplerSlot returns the binding of a static sampler.
func (s *Signature) SamplerSlot(i int) report.Slot {
	return report.Slot{Binding: len(s.Parameters) + i}
}

// rangeAt names a range by its parameter and its index there.
type rangeAt struct{ parameter, index int }

// Layout places the signature for one target.
func (s *Signature) Layout(target shader.RootLayout) *Layout {
	for longest := uint32(longestRun); ; longest /= 2 {
		l, fits := s.layOut(target, longest)
		if fits || longest == 1 || target != shader.RootLayoutForWebGPU {
			return l
		}
	}
}

// layOut reports whether the runs fit WebGPU's groups, and leave room for the longer ranges.
func (s *Signature) layOut(target shader.RootLayout, longest uint32) (l *Layout, fits bool) {
	l = &Layout{Ranges: make([][]Place, len(s.Parameters)), PushOffsets: make([]int, len(s.Parameters))}
	var used [lastSet + 1]int
	var long [lastSet + 1][]rangeAt
	set, pushed := 0, 0
	for i, p := range s.Parameters {
		l.Ranges[i] = make([]Place, len(p.Ranges))
		if p.Type == Constants {
			l.PushOffsets[i] = pushed
			pushed += ir.AlignUp(4*int(p.Words), handle.RowBytes)
		}
		if p.Type != Table {
			l.Ranges[i][0].Binding = i
			continue
		}
		set = min(set+1, lastSet)
		for j, r := range p.Ranges {
			if r.Count > longest {
				long[set] = append(long[set], rangeAt{i, j})
				continue
			}
			l.Ranges[i][j] = Place{Slot: report.Slot{Set: set, Binding: used[set]}, Stride: int(r.Count)}
			used[set] += typeCount(r.Class, target) * int(r.Count)
		}
	}
	fits = true
	for set, ranges := range long {
		fits = fits && used[set]+min(len(ranges)*longestRun, webGPURoom/2) <= webGPURoom
		next := report.Slot{Set: set, Binding: used[set]}
		if target == shader.RootLayoutForWebGPU {
			l.shareRoom(ranges, next)
		} else {
			s.placeArrays(l, ranges, next)
		}
	}
	return l, fits
}

// placeArrays gives long ranges an array for each type of descriptor. Those that start at one place in a table
// are views of the same descriptors, and share their arrays.
func (s *Signature) placeArrays(l *Layout, ranges []rangeAt, next report.Slot) {
	type view struct {
		parameter, offset int
		class             handle.Class
	}
	placed := map[view]Place{}
	for _, at := range ranges {
		r := s.Parameters[at.parameter].Ranges[at.index]
		key := view{at.parameter, r.start, r.Class}
		if !placed[key].IsArray {
			placed[key] = Place{Slot: next, Stride: 1, IsArray: true}
			next.Binding += typeCounts[r.Class]
		}
		l.Ranges[at.parameter][at.index] = placed[key]
	}
}

// shareRoom gives long ranges equal runs of bindings, since WebGPU has neither arrays nor views that alias.
func (l *Layout) shareRoom(ranges []rangeAt, next report.Slot) {
	room := min(max((webGPURoom-next.Binding)/max(len(ranges), 1), 1), longestRun)
	for _, at := range ranges {
		l.Ranges[at.parameter][at.index].Slot = next
		next.Binding += room
	}
}
