package text

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/analysis/handle"
	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/shader"
	"github.com/gpulower/gpulower/passes/internal/address"
	"github.com/gpulower/gpulower/passes/internal/back/statement"
	"github.com/gpulower/gpulower/passes/internal/back/wgsl/shape"
	"github.com/gpulower/gpulower/passes/internal/logical"
)

// variable is a variable of any address space, or a binding.
type variable struct {
	name string
	// holds is the type of its contents. That of a storage buffer is an array of length 0.
	holds *ir.Type
	// signed marks a stage variable of i32.
	signed bool
	// skipsStep marks one that WGSL has without its outermost type: a cbuffer's struct of one array, or the sample mask's array of one.
	skipsStep bool
	// atomic says that its words are atomic<u32>.
	atomic bool
	// shape and typeName are those of a buffer with named members.
	shape    *shape.Shape
	typeName string
	// resource and listed describe a binding, and compared marks one of a texture of depths.
	resource handle.Type
	listed   *shader.Resource
	compared bool
	// pos is that of a binding's declaration.
	pos diag.Pos
}

func isReadOnlyHandle(h *ir.Value) bool {
	t, _ := handle.Describe(h.Type)
	return t.Class != handle.UAV
}

// IsReadOnly reports whether memory stays the same while the shader runs.
func IsReadOnly(pointer *ir.Value) bool {
	root := address.Root(pointer)
	if handle.IsGetPointer(root) || handle.IsBasePointer(root) {
		return isReadOnlyHandle(root.Operand(0))
	}
	return root.Type.AddrSpace == shader.InputSpace
}

// variableAt declares a stack slot or global on its first use.
func (w *writer) variableAt(root *ir.Value) *variable {
	if known := w.variables[root]; known != nil {
		return known
	}
	g, space := root.AsGlobal(), root.Type.AddrSpace
	if space == shader.InputSpace && g != nil {
		w.variables[root] = w.declareInput(g)
		return w.variables[root]
	}
	var use shader.Use
	logical.AddUses(&use, root)
	x := &variable{name: w.Identifier(statement.SourceName(root.Name)), holds: root.ElemType, atomic: use.Atomic}
	w.variables[root] = x
	declaration := x.name + ": " + w.contentsType(x)
	if IsMatrix(x.holds) && slices.ContainsFunc(root.Users(), func(v *ir.Value) bool { return v.Type == x.holds }) {
		// The structurizer keeps a matrix here.
		declaration = x.name + ": " + w.valueType(x.holds)
	}
	pos := root.SourcePos()
	switch {
	case x.atomic && space != shader.WorkgroupSpace:
		w.failf("WebGPU has atomics only on writable buffers and groupshared memory")
	case g == nil:
		w.declareLocal(pos, declaration)
	case space == shader.WorkgroupSpace:
		w.declare(pos, "var<workgroup> "+declaration+";")
	case g.Initializer() == nil:
		w.failf("WGSL has no place for @%s", g.Name)
	case g.Initializer().IsZero() || g.Initializer().IsUndefined():
		w.declare(pos, "var<private> "+declaration+";")
	default:
		w.declareInitialized(pos, declaration, w.constant(g.Initializer()))
	}
	return x
}

func (w *writer) declareInitialized(pos diag.Pos, declaration string, initial expression) {
	if initial.isConstant {
		w.declare(pos, "var<private> "+declaration+" = "+initial.text+";")
	} else {
		w.declareLocal(pos, declaration+" = "+initial.text)
	}
}

func (w *writer) contentsType(x *variable) string {
	t := x.holds
	if x.shape != nil {
		return x.typeName
	}
	if !x.atomic && (t.Kind != ir.ArrayKind || t.Len > 0 || x.listed == nil) {
		return w.typeName(t)
	}
	if t.Kind != ir.ArrayKind {
		w.failf("an atomic needs a variable of 32-bit words, not %.80s", t)
	}
	w.checkArray(t)
	cell := w.typeName(t.Elem)
	if x.atomic {
		cell = "atomic<" + cell + ">"
	}
	if t.Len > 0 {
		cell += ", " + strconv.Itoa(t.Len)
	}
	return "array<" + cell + ">"
}

// reference spells the path by which user reaches a t.
func (w *writer) reference(user, pointer *ir.Value, t *ir.Type) (x *variable, e expression, isSigned bool) {
	// An index may hold a reference of its own, whose steps go behind these.
	outer := len(w.steps)
	path := logical.PathOf(user, pointer, t, w.steps[outer:])
	w.steps = append(w.steps, path.Steps...)
	defer func() { w.steps = w.steps[:outer] }()
	if path.Root.Op == ir.OpCall {
		x = w.binding(path.Root)
	} else {
		x = w.variableAt(path.Root)
	}
	e, isSigned = expression{text: x.name, isFixed: w.keepsNames && IsReadOnly(pointer) && !x.atomic}, x.signed
	within := x.shape
	for i, step := range path.Steps {
		index := step.Index
		e.isFixed = e.isFixed && index.Op == ir.OpInt && index.Bits < uint64(step.In.NumMembers())
		switch {
		case i == 0 && x.skipsStep:
		case step.In.Kind == ir.StructKind && within != nil:
			field := within.Fields[index.Bits]
			within = field.Shape
			if field.Name != "" {
				e = e.swizzle(field.Name)
			}
		case step.In.Kind == ir.StructKind:
			w.failf("WGSL has no place for the struct %.80s; run wgsl-buffers first", step.In)
		case step.In.IsVector() && index.Op == ir.OpInt && index.Bits < uint64(min(step.In.Len, 4)):
			e = e.lane(int(index.Bits), step.In.Len)
		default:
			e = expression{text: e.text + "[" + w.index(index, step.In.Len) + "]", part: e.text, isFixed: e.isFixed}
			if within != nil && within.IsMatrix {
				e.width = int8(step.In.Len)
			}
			if within != nil && within.Elem != nil {
				within = within.Elem
			}
		}
	}
	return x, e, isSigned || within != nil && within.IsSigned
}

func (w *writer) access(v *ir.Value) expression {
	if logical.IsTexel(address.Root(v.Pointer())) {
		return w.texelAccess(v)
	}
	t := v.AccessType()
	x, reference, isSigned := w.reference(v, v.Pointer(), t)
	reference.isName = reference.isFixed || isSpelledInPlace(v)
	switch {
	case x.atomic:
		return w.atomic(v, reference.text)
	case v.Ordering != ir.NotAtomic:
		w.failf("WebGPU has atomics only on writable buffers and groupshared memory")
	case v.Op == ir.OpLoad && isSigned:
		return w.fromSigned(reference, t)
	case v.Op == ir.OpLoad:
		return reference
	}
	value := w.operand(v, 0)
	if isSigned {
		value = w.asSigned(value, t)
	}
	return expression{text: reference.text + " = " + value.text}
}

var atomicFunctions = [len(ir.RMWNames)]string{
	ir.RMWXchg: "atomicExchange", ir.RMWAdd: "atomicAdd", ir.RMWSub: "atomicSub", ir.RMWAnd: "atomicAnd", ir.RMWOr: "atomicOr",
	ir.RMWXor: "atomicXor", ir.RMWUMax: "atomicMax", ir.RMWUMin: "atomicMin",
}

// atomic spells any access to a word that atomics reach.
func (w *writer) atomic(v *ir.Value, reference string) expression {
	cell := expression{text: "&" + reference}
	switch {
	case v.Op == ir.OpLoad:
		return call("atomicLoad", cell)
	case v.Op == ir.OpStore:
		return call("atomicStore", cell, w.operand(v, 0))
	case v.Op == ir.OpCmpXchg && v.Flags&ir.Weak != 0:
		return call("atomicCompareExchangeWeak", cell, w.operand(v, 1), w.operand(v, 2))
	case v.Op == ir.OpCmpXchg:
		w.failf("WebGPU lacks a compare-exchange that cannot fail; run wgsl-atomics first")
	case atomicFunctions[v.RMW] == "":
		w.failf("WebGPU lacks the atomic %s", ir.RMWNames[v.RMW])
	}
	return call(atomicFunctions[v.RMW], cell, w.operand(v, 1))
}

// exchangeResult picks the old value or the success of a compare-exchange.
func (w *writer) exchangeResult(v *ir.Value) expression {
	if v.Operand(0).Op != ir.OpCmpXchg {
		w.failf("WGSL cannot take a %.80s apart", v.Operand(0).Type)
	}
	return w.operand(v, 0).swizzle([...]string{"old_value", "exchanged"}[v.Indices()[0]])
}
