package intel

import "github.com/gpulower/gpulower/internal/ir"

// rewrite moves the uses of the promoted buffers from addresses to offsets.
func (p *promotion) rewrite(promoted []*buffer) {
	if len(promoted) == 0 {
		return
	}
	offsets := p.computeOffsets(promoted)
	offsetOf := func(b *ir.Builder, user *ir.Value, operand int) *ir.Value {
		return b.Cast(ir.OpPtrToInt, offsets[user.Operand(operand).ID], ir.I32)
	}
	for _, buffer := range promoted {
		for _, v := range buffer.uses {
			b := ir.Before(v)
			if v.Op == ir.OpICmp {
				v.ReplaceWith(b.Compare(v.Pred, offsetOf(b, v, 0), offsetOf(b, v, 1)))
				continue
			}
			at := accessedOperand(v)
			offset, cast := offsetOf(b, v, at), ir.OpIntToPtr
			if p.legacy {
				cast = ir.OpAddrSpaceCast
			}
			handle := b.Cast(cast, buffer.handle, p.Module.PointerTo(v.Operand(at).Type.Elem, bindlessSpace))
			replaceAccess(b, v, handle, offset)
		}
	}
}

func replaceAccess(b *ir.Builder, v, handle, offset *ir.Value) {
	switch {
	case v.Op != ir.OpCall:
		replaceWithRaw(b, v, handle, offset)
	case v.Type == ir.Void:
		data := v.Operand(1)
		blockWriteBindless.call(b, []*ir.Type{handle.Type, data.Type, ir.I32}, ir.Void, handle, data, offset)
	default:
		v.ReplaceUses(blockReadBindless.call(b, []*ir.Type{v.Type, handle.Type, ir.I32}, v.Type, handle, offset))
	}
	v.Erase()
}

// computeOffsets redoes the address arithmetic of the promoted uses from null, and returns
// the results by the ID of the address. An instruction is changed in place unless
// something still needs it as an address; then a copy computes the offset.
func (p *promotion) computeOffsets(promoted []*buffer) []*ir.Value {
	moved := make([]bool, len(p.param))
	var addresses []*ir.Value
	for _, buffer := range promoted {
		for _, v := range buffer.uses {
			moved[v.ID] = true
			if v.Op == ir.OpICmp {
				addresses = v.AppendOperands(addresses)
			} else {
				addresses = append(addresses, v.Operand(accessedOperand(v)))
			}
		}
	}
	chain, _ := p.closure(addresses)
	_, shared := p.closure(p.remainingAddresses(moved))

	offsets := make([]*ir.Value, len(p.param))
	for _, v := range chain {
		switch {
		case v.Op == ir.OpParam:
			offsets[v.ID] = p.Module.Zero(v.Type)
		case shared[v.ID]:
			offsets[v.ID] = ir.Before(v).Insert(p.Module.Clone(v))
			if v.Name != "" {
				offsets[v.ID].Name = v.Name + ".offset"
			}
		default:
			offsets[v.ID] = v
		}
	}
	for _, v := range chain {
		for i, end := p.addressOperands(v); i < end; i++ {
			if input := v.Operand(i); !input.IsUndefined() {
				offsets[v.ID].SetOperand(i, offsets[input.ID])
			}
		}
	}
	return offsets
}

// remainingAddresses lists the addresses that something other than a moved use consumes.
func (p *promotion) remainingAddresses(moved []bool) (addresses []*ir.Value) {
	for v := range p.f.Instructions() {
		for i, operand := range v.Operands() {
			if p.of(operand) == nil || p.passesOn(v, i) || moved[v.ID] && (v.Op == ir.OpICmp || i == accessedOperand(v)) {
				continue
			}
			addresses = append(addresses, operand)
		}
	}
	return addresses
}
