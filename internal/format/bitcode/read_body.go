package bitcode

import (
	"slices"

	"github.com/gpulower/gpulower/internal/ir"
)

// body is the state of the function being read.
type body struct {
	blocks []*ir.Block
	// filled counts the blocks that have their terminator.
	filled       int
	instructions []*ir.Value
	// forward has the stand-ins for values that are used before their definition.
	forward map[uint64]*ir.Value
	// bundles and bundled wait for the next call.
	bundles  []ir.Bundle
	bundled  []*ir.Value
	location []ir.Attachment
	// locations interns the !dbg attachments by their records.
	locations map[[7]uint64][]ir.Attachment
}

func (r *reader) readBody() {
	if len(r.bodies) == 0 {
		r.failf("there are more bodies than functions")
	}
	f := r.bodies[0]
	r.bodies = r.bodies[1:]
	numValues, numMetadata := len(r.values), len(r.metadata)
	r.values = append(r.values, f.Params...)
	r.body = body{instructions: r.body.instructions[:0]}
	for r.enter(); r.next(); {
		if r.code == subBlock {
			r.readBodyBlock(f)
		} else {
			r.readBodyRecord(f)
		}
	}
	switch b := &r.body; {
	case b.filled == 0 || b.filled < len(b.blocks):
		r.failf("block %d of @%s has no terminator", b.filled, f.Name)
	case len(b.forward) > 0:
		r.failf("@%s uses a value that is never defined", f.Name)
	}
	r.values, r.metadata, r.body.blocks = r.values[:numValues], r.metadata[:numMetadata], nil
}

func (r *reader) readBodyBlock(f *ir.Function) {
	switch r.nested.id {
	case blockConstants:
		r.readConstants()
	case blockMetadata:
		r.readMetadata()
	case blockNames:
		r.readNames()
	case blockAttachments:
		for r.enter(); r.nextRecord(); {
			switch {
			case r.code != mdAttachment:
			case len(r.ops)%2 == 0:
				r.attach(&f.Value)
			default:
				r.attach(entry(r, r.body.instructions, r.take(), "instruction"))
			}
		}
	}
}

func (r *reader) readBodyRecord(f *ir.Function) {
	switch b := &r.body; r.code {
	case instDeclareBlocks:
		for range r.fits(r.op(0), 2) {
			b.blocks = append(b.blocks, f.NewBlock(""))
		}
	case instLocation:
		b.location = r.readLocation()
		r.lastInstruction().Attached = b.location
	case instSameLocation:
		r.lastInstruction().Attached = b.location
	case debugValue, debugDeclare, debugAssign, debugSimpleValue, debugLabel, debugDeclareValue:
		v := r.lastInstruction()
		v.SetDebugRecords(append(v.DebugRecords(), r.readDebugRecord()))
	case instBundle:
		r.readBundle()
	case instBlockUsers:
	default:
		r.place(r.readInstruction())
	}
}

func (r *reader) lastInstruction() *ir.Value {
	if len(r.body.instructions) == 0 {
		r.failf("debug information comes before any instruction")
	}
	return r.body.instructions[len(r.body.instructions)-1]
}

// place appends an instruction to the open block, and gives it the next number.
func (r *reader) place(v *ir.Value) {
	b := &r.body
	if b.filled == len(b.blocks) {
		r.failf("an instruction stands after the last block")
	}
	if b.bundles != nil {
		r.failf("an operand bundle has no call")
	}
	if r.weights != nil {
		r.weigh(v)
	}
	b.blocks[b.filled].Insert(v, nil)
	b.instructions = append(b.instructions, v)
	if v.Op.IsTerminator() {
		b.filled++
	}
	if v.Type == ir.Void {
		return
	}
	if id := uint64(len(r.values)); len(b.forward) > 0 && b.forward[id] != nil {
		b.forward[id].ReplaceUses(r.ofType(v, b.forward[id].Type))
		delete(b.forward, id)
	}
	r.values = append(r.values, v)
}

func (r *reader) blockAt(id uint64) *ir.Block { return entry(r, r.body.blocks, id, "block") }

func (r *reader) takeLabel() *ir.Value { return &r.blockAt(r.take()).Value }

// valueOfType returns a value, or a stand-in if the function defines it later.
func (r *reader) valueOfType(id uint64, t *ir.Type) *ir.Value {
	if id < uint64(len(r.values)) || r.body.blocks == nil {
		return r.ofType(r.valueAt(id), t)
	}
	if r.body.forward[id] == nil {
		if t != ir.Token {
			r.member(t)
		}
		if r.body.forward == nil {
			r.body.forward = map[uint64]*ir.Value{}
		}
		r.body.forward[id] = r.m.Forward(t, false)
	}
	return r.ofType(r.body.forward[id], t)
}

// takeID removes an operand that counts back, in 32 bits, from the next value's number.
func (r *reader) takeID() uint64 { return uint64(uint32(len(r.values)) - uint32(r.take())) }

// takeValue removes an operand whose type the record implies.
func (r *reader) takeValue(t *ir.Type) *ir.Value {
	if t == ir.MetadataType {
		return r.m.MetadataArg(r.metadataAt(r.takeID()))
	}
	return r.valueOfType(r.takeID(), t)
}

// takeTyped removes an operand, which its type follows if it is defined later.
func (r *reader) takeTyped() *ir.Value {
	id := r.takeID()
	if id < uint64(len(r.values)) {
		return r.values[id]
	}
	return r.valueOfType(id, r.typeAt(r.take()))
}

func (r *reader) readBundle() {
	const metadataMarker = 1 << 31
	b := &r.body
	bundle := ir.Bundle{Tag: entry(r, r.bundleTags, r.take(), "bundle tag")}
	for r.meter.Expand(1 + len(r.ops)); len(r.ops) > 0; bundle.Count++ {
		if r.ops[0] == metadataMarker {
			r.take()
			b.bundled = append(b.bundled, r.takeValue(ir.MetadataType))
		} else {
			b.bundled = append(b.bundled, r.takeTyped())
		}
	}
	b.bundles = append(b.bundles, bundle)
}

func (r *reader) readLocation() []ir.Attachment {
	var key [7]uint64
	copy(key[:], r.ops)
	if known := r.body.locations[key]; known != nil {
		return known
	}
	// The node's own record starts with a flag, and counts its scope from 0.
	ops := [...]uint64{0, r.op(0), r.op(1), r.op(2) - 1, r.op(3), key[4], key[5], key[6]}
	r.code, r.ops = mdLocation, ops[:]
	node := r.m.NewMetadata(ir.MDSpecial, "")
	r.fillSpecial(node)
	if r.body.locations == nil {
		r.body.locations = map[[7]uint64][]ir.Attachment{}
	}
	attached := []ir.Attachment{{Kind: "dbg", Node: node}}
	r.body.locations[key] = attached
	return attached
}

// debugRecords gives, from debugValue on, each kind and the operands in the order of its text.
var debugRecords = [...]struct {
	kind  string
	order []int
}{
	{"value", []int{3, 1, 2, 0}}, {"declare", []int{3, 1, 2, 0}}, {"assign", []int{3, 1, 2, 4, 6, 5, 0}},
	{"value", []int{1, 2, 0}}, {"label", []int{1, 0}}, {"declare_value", []int{3, 1, 2, 0}},
}

func (r *reader) readDebugRecord() ir.DebugRecord {
	r.meter.Expand(1)
	layout := debugRecords[r.code-debugValue]
	args := make([]*ir.Metadata, len(layout.order), len(layout.order)+1)
	for i, op := range layout.order {
		args[i] = r.metadataAt(r.op(op))
	}
	if r.code == debugSimpleValue {
		r.takeSome(3)
		args = slices.Insert(args, 0, r.m.MDValue(r.takeTyped()))
	}
	return ir.DebugRecord{Kind: layout.kind, Args: args}
}
