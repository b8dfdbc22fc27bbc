package ir

import (
	"iter"

	"github.com/gpulower/gpulower/internal/intrinsic"
)

// Function is a definition or declaration. Its embedded Value is its address,
// whose ElemType is the signature.
type Function struct {
	Value
	Symbol
	Params []*Value
	// Intrinsic is the name of an llvm.* or dx.op.* function without its
	// overload suffix, such as "llvm.umax"; else "".
	Intrinsic string
	// IntrinsicID is its row in the table of intrinsics, or None.
	IntrinsicID intrinsic.ID
	// Flow is where package cfg keeps its last graph.
	Flow any
	// GC is the name of its collector.
	GC                   string
	first, last          *Block
	numValues, numBlocks int32
	self                 rare
}

// NewFunction appends a declaration, which becomes a definition with its first
// block. A name that is taken gets a numbered suffix.
func (m *Module) NewFunction(name string, signature *Type) *Function {
	f := m.functionSlab.one()
	f.Module, f.self.owner = m, f
	f.Params, f.numValues = m.paramSlab.take(len(signature.Fields)), int32(len(signature.Fields))
	m.initSymbol(&f.Value, &f.self, OpFunction, name, signature, 0)
	ofParams := m.rareSlab.one()
	ofParams.owner, ofParams.shared = f, true
	for i, t := range signature.Fields {
		param := m.newValue(OpParam, t)
		param.ID, param.rare = int32(i), ofParams
		f.Params[i] = param
	}
	m.functions = append(m.functions, f)
	return f
}

// Result returns the return type.
func (f *Function) Result() *Type { return f.ElemType.Elem }

// IsDeclaration reports whether f has no body.
func (f *Function) IsDeclaration() bool { return f.first == nil }

// Entry returns the first block, or nil.
func (f *Function) Entry() *Block { return f.first }

// LastBlock returns the last block, or nil.
func (f *Function) LastBlock() *Block { return f.last }

// NumValues is one more than the highest ID of a parameter or instruction so far.
// Parameter i has ID i.
func (f *Function) NumValues() int { return int(f.numValues) }

// NumBlocks is one more than the highest ID of a block so far.
func (f *Function) NumBlocks() int { return int(f.numBlocks) }

// NewDetachedBlock makes a block that has no place in f until MoveAfter. It has the Pos of f.
func (f *Function) NewDetachedBlock(name string) *Block {
	f.Module.Meter.Expand(1)
	b := f.Module.blockSlab.one()
	b.Op, b.Type, b.Name, b.ID, b.Func = OpBlock, Label, name, f.numBlocks, f
	b.rare, b.self.owner, b.Pos = &b.self, b, f.Pos
	f.numBlocks++
	return b
}

// NewBlock appends an empty block.
func (f *Function) NewBlock(name string) *Block { return f.NewBlockAfter(f.last, name) }

// NewBlockAfter places an empty block after another, or first if after is nil.
// Its Pos is that of the code that it most likely serves: the branch before it, or the instruction at which that block was split.
func (f *Function) NewBlockAfter(after *Block, name string) *Block {
	b := f.NewDetachedBlock(name)
	b.MoveAfter(after)
	switch {
	case after == nil:
	case after.Terminator() == nil && b.nextBlock != nil:
		b.Pos = b.nextBlock.Pos
	default:
		b.Pos = after.posBefore(nil)
	}
	return b
}

// Blocks yields the blocks in layout order, including those that the loop adds
// further on. The loop may erase any block.
func (f *Function) Blocks() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for b := f.first; b != nil; b = b.nextBlock {
			if !b.IsErased() && !yield(b) {
				return
			}
		}
	}
}

// Instructions yields every instruction in layout order, as Block.Instructions
// does. A loop that splits blocks should collect its work first.
func (f *Function) Instructions() iter.Seq[*Value] {
	return func(yield func(*Value) bool) {
		for b := f.first; b != nil; b = b.nextBlock {
			for v := b.first; v != nil; {
				next := v.next
				if v.state&erased == 0 && !yield(v) {
					return
				}
				v = next
			}
		}
	}
}

// Calls returns a snapshot of the direct calls to f, oldest first.
func (f *Function) Calls() []*Value {
	calls := f.Users()
	n := 0
	for _, user := range calls {
		if user.CalledFunction() == f {
			calls[n] = user
			n++
		}
	}
	return calls[:n]
}

// TakeBody moves the blocks of from into f, which has none. Uses of from's
// parameters are left for the caller to replace.
func (f *Function) TakeBody(from *Function) {
	f.first, f.last, f.numBlocks = from.first, from.last, from.numBlocks
	from.first, from.last = nil, nil
	if f.Pos.Line == 0 {
		f.Pos = from.Pos
	}
	for b := range f.Blocks() {
		b.Func = f
	}
	f.Renumber()
}

// Renumber makes IDs dense again, in layout order. It outdates every side table.
func (f *Function) Renumber() {
	f.numValues, f.numBlocks = int32(len(f.Params)), 0
	for b := f.first; b != nil; b = b.nextBlock {
		b.ID = f.numBlocks
		f.numBlocks++
		for v := b.first; v != nil; v = v.next {
			v.ID = f.numValues
			f.numValues++
		}
	}
}

// Erase removes f and its body from the module.
func (f *Function) Erase() {
	for v := range f.Instructions() {
		v.TruncateOperands(0)
		v.state |= erased
	}
	f.first, f.last = nil, nil
	f.Module.eraseSymbol(&f.Value)
}
