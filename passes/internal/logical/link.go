package logical

import (
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/pass"
	"github.com/gpulower/gpulower/internal/report"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/generic"
)

// matchNextStage gives a vertex shader's outputs the locations, types and interpolation of the next stage's inputs.
// Converted stages match by semantic, and those of clang by the location that their source gave them.
func matchNextStage(c *pass.Context) {
	m, next := c.Module, c.NextStage
	entries := shader.Entries(m)
	if len(entries) == 1 {
		matchPreviousStage(c, entries[0])
	}
	if next == nil || len(entries) == 0 {
		return
	}
	if len(entries) > 1 || entries[0].Stage != shader.Vertex && entries[0].Stage != shader.Domain || next.Stage != shader.Pixel.String() {
		diag.Raisef(diag.BadUsage, "nextStage fits a vertex or domain shader to a pixel shader, not a %s shader to %q; link those",
			entries[0].Stage, next.Stage)
	}
	var outputs []*shader.Variable
	for _, v := range SplitRows(m, true) {
		if v.Output && v.BuiltIn == shader.None {
			outputs = append(outputs, v)
		}
	}
	for _, input := range next.Inputs {
		for row := 0; input.Location != nil && row < max(input.Rows, 1); row++ {
			name, index := shader.SplitSemantic(input.Semantic)
			wanted := shader.Variable{
				Semantic: name + strconv.Itoa(index+row), BuiltIn: shader.None, Location: *input.Location + row, Component: input.Component,
				Interpolation: shader.ParseInterpolation(strings.Fields(input.Interpolation)),
				Signed:        strings.HasPrefix(input.HLSLType, "int"),
			}
			if input.Packed {
				wanted.Packing = shader.Packed
			}
			at := slices.IndexFunc(outputs, func(v *shader.Variable) bool { return shader.SameSemantic(v.Semantic, wanted.Semantic) })
			byLocation := slices.IndexFunc(outputs, func(v *shader.Variable) bool {
				return v.Location == wanted.Location && v.Component == wanted.Component
			})
			if at < 0 && c.SemanticsMustMatch && shader.Of(m).Rules.StagesLinkByRegister {
				ir.Failf(&entries[0].Function.Value, "the pixel shader reads %s, which this vertex shader does not write", wanted.Semantic)
			}
			if at < 0 || byLocation >= 0 && !shader.Of(m).Rules.StagesLinkByRegister && !input.Packed {
				at = byLocation
			}
			output := NewVariable(m, wanted, parseRowType(m, input), shader.OutputSpace).Global
			if at < 0 {
				c.Warnf(&entries[0].Function.Value, "the next stage reads %s, which this shader does not write, so it gets zeros",
					wanted.Semantic)
				copyAtReturns(entries[0].Function, nil, output)
				continue
			}
			copyAtReturns(entries[0].Function, makePrivate(outputs[at].Global), output)
			outputs = slices.Delete(outputs, at, at+1)
		}
	}
	for _, unread := range outputs {
		makePrivate(unread.Global)
	}
	PromoteSlots(entries[0].Function)
}

// PromoteSlots turns the stack slots that stand for stage variables back into values.
func PromoteSlots(f *ir.Function) {
	generic.ReplaceAggregates(f)
	generic.RemoveDeadCode(f)
}

func parseRowType(m *ir.Module, input report.Variable) *ir.Type {
	for _, scalar := range []*ir.Type{ir.Float, ir.I32, ir.Half, ir.I16} {
		for lanes := 1; lanes <= 4; lanes++ {
			t := scalar
			if lanes > 1 {
				t = m.VectorOf(scalar, lanes)
			}
			if t.String() == input.Type {
				return t
			}
		}
	}
	diag.Raisef(diag.BadUsage, "nextStage gives %s the type %q, which no input can have", input.Semantic, input.Type)
	return nil
}

// makePrivate replaces a stage variable with a stack slot of the entry point, which starts as zeros.
func makePrivate(g *ir.Global) *ir.Value {
	slot := MoveUsesToSlot(g)
	g.Erase()
	return slot
}

// MoveUsesToSlot is makePrivate for a variable that stays declared. The store of the zeros follows the slot.
func MoveUsesToSlot(g *ir.Global) *ir.Value {
	m := g.Module
	m.ExpandConstantUsers(&g.Value)
	b := ir.AtStart(shader.Entries(m)[0].Function.Entry())
	slot := ir.Named(g.Name, b.Alloca(g.ElemType))
	b.Store(m.Zero(g.ElemType), slot, 0)
	for work := g.Users(); len(work) > 0; work = work[1:] {
		if address.IsStep(work[0]) {
			work[0].Type, work = ir.Ptr, append(work, work[0].Users()...)
		} else if !IsAccess(work[0]) {
			ir.Failf(work[0], "this needs an input of one location, not one of several")
		}
	}
	g.ReplaceUses(slot)
	return slot
}

// copyAtReturns fills an output from a slot, which may be nil, or have fewer lanes or lanes of another type.
func copyAtReturns(f *ir.Function, slot *ir.Value, output *ir.Global) {
	m, t := f.Module, output.ElemType
	EachReturn(f, func(b *ir.Builder) {
		lanes := slices.Repeat([]*ir.Value{m.Zero(t.Scalar())}, t.Lanes())
		for i := 0; slot != nil && i < min(t.Lanes(), slot.ElemType.Lanes()); i++ {
			lane := b.Load(slot.ElemType, slot, 0)
			if lane.Type.IsVector() {
				lane = b.Extract(lane, i)
			}
			switch to := t.Scalar(); {
			case lane.Type.Bits == to.Bits:
				lanes[i] = b.Cast(ir.OpBitCast, lane, to)
			case lane.Type == ir.Half && to == ir.Float:
				lanes[i] = b.Cast(ir.OpFPExt, lane, to)
			case lane.Type == ir.Float && to == ir.Half:
				lanes[i] = b.Cast(ir.OpFPTrunc, lane, to)
			case lane.Type.IsInt() && to.IsInt():
				lanes[i] = b.Resize(lane, to, false)
			default:
				ir.Failf(&f.Value, "the next stage reads %s as %s, but this shader writes %s", output.Name, t, slot.ElemType)
			}
		}
		if t.IsVector() {
			lanes[0] = b.Compose(t, lanes)
		}
		b.Store(lanes[0], &output.Value, 0)
	})
}

// EachReturn builds in front of each return of a function.
func EachReturn(f *ir.Function, build func(*ir.Builder)) {
	for block := range f.Blocks() {
		if block.Last().Op == ir.OpRet {
			build(ir.Before(block.Last()))
		}
	}
}

// SplitRows gives each row of an array or matrix a variable of its own, and returns all stage variables.
// The shader works on a copy, which it may index at run time. With onlyOutputs, inputs stay as they are.
func SplitRows(m *ir.Module, onlyOutputs bool) []*shader.Variable {
	for _, v := range shader.Variables(m) {
		t := v.Global.ElemType
		if v.BuiltIn != shader.None || v.Arrayed || !t.IsAggregate() && t.Lanes() <= 4 || onlyOutputs && !v.Output {
			continue
		}
		if shader.LocationCount(t) > 128 || AnyLeaf(m, t, func(leaf *ir.Type) bool { return leaf.Scalar().Bits == 0 || leaf.Lanes() > 4 }) {
			ir.Failf(&v.Global.Value, "a stage variable cannot hold %.80s", t)
		}
		space, f := v.Global.Type.AddrSpace, shader.Entries(m)[0].Function
		name, index := shader.SplitSemantic(v.Semantic)
		slot, next := makePrivate(v.Global), *v
		var split func(t *ir.Type, offset int)
		split = func(t *ir.Type, offset int) {
			if t.IsAggregate() {
				for i := range t.NumMembers() {
					split(t.Member(i), offset+m.Layout().Offset(t, i))
				}
				return
			}
			next.Semantic = name + strconv.Itoa(index)
			variable := &NewVariable(m, next, t, space).Global.Value
			row := func(b *ir.Builder) *ir.Value { return b.GEP(ir.I8, slot, m.I32(offset)) }
			if v.Output {
				EachReturn(f, func(b *ir.Builder) { b.Store(b.Load(t, row(b), 0), variable, 0) })
			} else {
				b := ir.After(slot.Next())
				b.Store(b.Load(t, variable, 0), row(b), 0)
			}
			next.Location, index = next.Location+1, index+1
		}
		split(t, 0)
	}
	return shader.Variables(m)
}
