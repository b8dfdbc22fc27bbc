package address

import (
	"slices"

	"github.com/gpulower/gpulower/internal/analysis/cfg"
	"github.com/gpulower/gpulower/internal/ir"
)

// longestChain is the most steps that ShortenChains leaves in a row.
const longestChain = 32

// ShortenChains starts long chains of GEPs again from their root, so that tracing
// a pointer takes constant time. An unrolled loop that moves a pointer makes them.
//
//	%p32 = getelementptr i32, ptr %p31, i32 %i32   =>   %sum = add i32 ..., %i32
//	                                                    %p32 = getelementptr [4 x i8], ptr %p0, i32 %sum
//
// It sums in 32 bits, as shaders do, so it is not for kernels.
func ShortenChains(f *ir.Function) {
	if !hasLongChain(f) {
		return
	}
	lengths := make([]uint8, f.NumValues())
	for _, block := range cfg.RemoveUnreachable(f).Order {
		for v := range block.Instructions() {
			if !IsStep(v) {
				continue
			}
			base := v.Operand(0)
			if base.IsInstruction() && int(base.ID) < len(lengths) {
				lengths[v.ID] = lengths[base.ID] + 1
			}
			if lengths[v.ID] >= longestChain {
				b := ir.Before(v)
				v.ReplaceUses(Of(f.Module, v).summed(b).Pointer(b, v.Type))
				v.Erase()
			}
		}
	}
}

func hasLongChain(f *ir.Function) bool {
	for v := range f.Instructions() {
		length := 0
		for step := v; IsStep(step); step = step.Operand(0) {
			length++
			if length > longestChain {
				return true
			}
		}
	}
	return false
}

// summed returns the address with one term for each stride.
func (a Address) summed(b *ir.Builder) Address {
	var sums []ir.ScaledIndex
	for _, term := range a.Terms {
		index := Resize(b, term.Index, ir.I32)
		b.Module.Meter.Search(len(sums))
		at := slices.IndexFunc(sums, func(sum ir.ScaledIndex) bool { return sum.Stride == term.Stride })
		if at >= 0 {
			sums[at].Index = b.Add(sums[at].Index, index)
		} else {
			sums = append(sums, ir.ScaledIndex{Index: index, Stride: term.Stride})
		}
	}
	return Address{a.Root, a.Offset, sums}
}
