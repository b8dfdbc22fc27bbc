package irtext

import (
	"math/bits"

	"github.com/gpulower/gpulower/internal/ir"
)

func (p *printer) printTyped(v *ir.Value) {
	p.putTypeOf(v)
	p.putByte(' ')
	p.printValue(v)
}

func (p *printer) printValue(v *ir.Value) {
	switch {
	case v.Op == ir.OpInt:
		p.out = appendInteger(p.out, v)
	case v.IsLocal() || v.Op == ir.OpBlock:
		p.out = p.locals.append(append(p.out, '%'), v)
	case v.Op == ir.OpFunction || v.Op == ir.OpGlobal:
		if p.putByte('@'); v.Name == "" {
			p.putInt(p.unnamed[v])
		} else {
			p.out = ir.AppendName(p.out, v.Name)
		}
	case v.Op == ir.OpMetadata:
		p.printMetadata(v.AsMetadata())
	default:
		p.printConstant(v)
	}
}

func (p *printer) printConstant(v *ir.Value) {
	switch {
	case v.Op == ir.OpFloat:
		p.out = appendReal(p.out, v)
	case v.Op == ir.OpNull && v.Type == ir.Token:
		p.put("none")
	case v.Op == ir.OpString:
		p.putQuoted("c", v.Bytes())
	case v.Op == ir.OpAggregate:
		p.printAggregate(v)
	case v.Op == ir.OpInlineAsm:
		p.put("asm " + v.Bytes())
	case v.Op == ir.OpBlockAddress:
		p.put("blockaddress(")
		p.printValue(&v.AsBlock().Func.Value)
		p.put(", ")
		p.printValue(&v.AsBlock().Value)
		p.putByte(')')
	case v.IsConstantExpr():
		p.printOpcode(v)
		p.putByte('(')
		p.printPlainOperands(v)
		p.putByte(')')
	default:
		p.put(v.Op.String())
	}
}

func isSplat(v *ir.Value) bool {
	first := v.Operand(0)
	for _, lane := range v.Operands() {
		if lane != first {
			return false
		}
	}
	return first.Op == ir.OpInt || first.Op == ir.OpFloat
}

func (p *printer) printAggregate(v *ir.Value) {
	opening, closing := "{ ", " }"
	switch t := v.Type; {
	case t.IsVector() && p.m.Splats && isSplat(v):
		p.put("splat (")
		p.printTyped(v.Operand(0))
		p.putByte(')')
		return
	case t.IsVector():
		opening, closing = "<", ">"
	case t.Kind == ir.ArrayKind:
		opening, closing = "[", "]"
	case t.Packed:
		opening, closing = "<{ ", " }>"
	}
	p.put(opening)
	p.printOperands(v, 0, v.NumOperands())
	p.put(closing)
}

func (p *printer) printOperands(v *ir.Value, from, to int) {
	for i := from; i < to; i++ {
		p.separate(i - from)
		p.printTyped(v.Operand(i))
	}
}

func (p *printer) printFlags(flags ir.Flags) {
	if flags&ir.NonNeg != 0 && flags != ir.NonNeg {
		// LLVM reads the fast-math flags of a conversion first.
		p.printFlags(flags &^ ir.NonNeg)
		flags = ir.NonNeg
	}
	for flags != 0 {
		bit := bits.TrailingZeros32(uint32(flags))
		if flags == ir.Fast {
			p.put("fast ")
			return
		}
		p.putWord(ir.FlagNames[bit])
		flags &^= 1 << bit
	}
}

// printOpcode prints all the keywords before the first type, each with a space after it.
func (p *printer) printOpcode(v *ir.Value) {
	p.printFlags(v.Flags & tailFlags)
	p.putWord(v.Op.String())
	if v.Ordering != ir.NotAtomic && (v.Op == ir.OpLoad || v.Op == ir.OpStore) {
		p.put("atomic ")
	}
	if flags := v.Flags &^ tailFlags; flags != 0 {
		if flags&ir.InBounds != 0 {
			flags &^= ir.NUSW
		}
		p.printFlags(flags & allowedFlags(v.Op))
	}
	switch v.Op {
	case ir.OpICmp, ir.OpFCmp:
		p.putWord(v.Pred.String())
	case ir.OpAtomicRMW:
		p.putWord(ir.RMWNames[v.RMW])
	}
}

// printPlainOperands serves the operations that list each operand with its type.
func (p *printer) printPlainOperands(v *ir.Value) {
	switch v.Op {
	case ir.OpGEP:
		p.putType(v.ElemType)
		p.put(", ")
	case ir.OpLoad:
		p.putType(v.Type)
		p.put(", ")
	}
	p.printOperands(v, 0, v.NumOperands())
	switch {
	case v.Op.IsCast():
		p.put(" to ")
		p.putType(v.Type)
	case v.Op == ir.OpVAArg:
		p.put(", ")
		p.putType(v.Type)
	}
	for _, index := range v.Indices() {
		p.put(", ")
		p.putInt(index)
	}
}

func (p *printer) printInstruction(v *ir.Value) {
	if v.Type != ir.Void {
		p.out = append(p.locals.append(append(p.out, '%'), v), ' ', '=', ' ')
	}
	p.printOpcode(v)
	switch op := v.Op; {
	case op.IsBinary(), op == ir.OpICmp, op == ir.OpFCmp:
		p.printTyped(v.Operand(0))
		p.separate(1)
		p.printValue(v.Operand(1))
	case op == ir.OpCall:
		p.printCall(v)
	case op == ir.OpPhi:
		p.printPhi(v)
	case op == ir.OpSwitch:
		p.printSwitch(v)
	case op == ir.OpAlloca:
		if p.putType(v.ElemType); v.NumOperands() > 0 {
			p.separate(1)
			p.printTyped(v.Operand(0))
		}
	case v.NumOperands() > 0:
		p.printPlainOperands(v)
	case op == ir.OpRet:
		p.put("void")
	default:
		p.out = p.out[:len(p.out)-1]
	}
	p.printMemoryProperties(v)
	if v.Attached != nil {
		p.printAttachments(v, ", !")
	}
}

func (p *printer) printMemoryProperties(v *ir.Value) {
	if v.Ordering != ir.NotAtomic {
		if scope := v.SyncScope(); scope != "" {
			p.putQuoted(" syncscope(", scope)
			p.putByte(')')
		}
		if p.put(" " + ir.OrderingNames[v.Ordering]); v.Op == ir.OpCmpXchg {
			p.put(" " + ir.OrderingNames[v.FailureOrdering])
		}
	}
	if v.Align != 0 {
		p.put(", align ")
		p.putInt(v.Align)
	}
	if v.Op == ir.OpAlloca && v.Type.AddrSpace != 0 {
		p.out = ir.AppendAddrSpace(append(p.out, ','), v.Type.AddrSpace)
	}
}

func (p *printer) printPhi(v *ir.Value) {
	p.putType(v.Type)
	p.putByte(' ')
	for i, value := range v.Operands() {
		p.separate(i)
		p.put("[ ")
		p.printValue(value)
		p.separate(1)
		p.printValue(&v.IncomingBlock(i).Value)
		p.put(" ]")
	}
}

func (p *printer) printSwitch(v *ir.Value) {
	p.printOperands(v, 0, 2)
	p.put(" [")
	for i := 2; i < v.NumOperands(); i += 2 {
		p.put("\n    ")
		p.printOperands(v, i, i+2)
	}
	p.put("\n  ]")
}

func (p *printer) printCall(v *ir.Value) {
	p.printResultAttrs(v.Attrs)
	if space := v.Callee().Type.AddrSpace; space != 0 {
		p.out = append(ir.AppendAddrSpace(p.out[:len(p.out)-1], space), ' ')
	}
	if v.ElemType.Variadic {
		p.putType(v.ElemType)
	} else {
		p.putType(v.Type)
	}
	p.putByte(' ')
	p.printValue(v.Callee())
	p.putByte('(')
	next := v.NumArgs()
	for i := range next {
		p.separate(i)
		p.putTypeOf(v.Operand(i))
		p.printParamAttrs(v.Attrs.Param(i))
		p.putByte(' ')
		p.printValue(v.Operand(i))
	}
	p.putByte(')')
	p.printGroupUse(v.Attrs)
	if len(v.Bundles()) == 0 {
		return
	}
	p.put(" [ ")
	for i, bundle := range v.Bundles() {
		p.separate(i)
		p.putQuoted("", bundle.Tag)
		p.putByte('(')
		p.printOperands(v, next, next+bundle.Count)
		p.putByte(')')
		next += bundle.Count
	}
	p.put(" ]")
}
