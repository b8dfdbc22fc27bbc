package raise

import (
	"slices"

	"github.com/gpulower/gpulower/internal/format/dxil"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
)

// storesSigned tells how an integer of minimum precision is extended to its word in a buffer. Before model 6.2 the store
// has no sign, so that comes from the buffer's type, or from the members in the container's reflection part.
// The store starts at an offset in an element.
func (r *raiser) storesSigned(h boundHandle, offset *ir.Value, value *ir.Value) bool {
	if value.Op == ir.OpInt && value.Signed() >= 0 {
		return false
	}
	if signed, known := h.MinimumSign(); known {
		return signed
	}
	var signs []bool
	if !h.inHeap {
		signs = appendSigns(signs, h.record.Members, knownOffset(offset))
	}
	if len(slices.Compact(signs)) != 1 {
		ir.Failf(r.call, "%s", dxil.UnknownMinimumSign)
	}
	return signs[0]
}

const anyOffset = -1

func knownOffset(v *ir.Value) int {
	if v.Op == ir.OpInt {
		return int(v.Bits)
	}
	return anyOffset
}

// appendSigns lists the signs of the integers of minimum precision that may lie at an offset.
func appendSigns(signs []bool, members []shader.Member, offset int) []bool {
	for _, member := range members {
		within := offset
		if offset != anyOffset {
			within -= member.Offset
			if within < 0 || within >= member.Size {
				continue
			}
			if member.Stride > 0 {
				within %= member.Stride
			}
		}
		if member.Type.Scalar == shader.Min16Int || member.Type.Scalar == shader.Min16Uint {
			signs = append(signs, member.Type.Scalar == shader.Min16Int)
		}
		signs = appendSigns(signs, member.Members, within)
	}
	return signs
}
