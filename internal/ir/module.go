package ir

import (
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/limit"
)

// Module is a unit of IR, and owns its types, constants and memory.
type Module struct {
	// ID is the name in the leading "; ModuleID" comment.
	ID             string
	SourceFilename string
	Triple         string
	// DataLayout is the text that Layout reads.
	DataLayout string
	Asm        []string
	// TypedPointers says that pointers are spelled T*, not ptr.
	TypedPointers bool
	// Spellings holds the T* with which a file that mixes both styles wrote a
	// value's type. Such a module is opaque, as in LLVM; only the printer looks here.
	Spellings map[*Value]*Type
	// BlockAddresses says that the module may hold an OpBlockAddress.
	BlockAddresses bool
	// Splats lets the printer write splat (T x), which LLVM reads from version 18.
	Splats bool
	// RepeatMark is what the printer puts between a repeated local name and the number that makes it unique.
	RepeatMark string
	// Structs lists the named structs in the order in which they are printed.
	Structs []*Type
	// Untouched says that no pass has run, so the printer keeps unused structs.
	Untouched     bool
	Comdats       []Comdat
	NamedMetadata []*NamedMetadata
	// Interface is the module's *shader.Interface, whose package imports this one. Reach it through shader.Of.
	Interface any
	Meter     *limit.Meter

	functions    []*Function
	definitions  []*Function
	globals      []*Global
	erasures     bool
	symbols      map[string]*Value
	nextSuffix   int
	types        typeTable
	named        map[string]*Type
	pointers     [16]*Type
	vectors      [16][5]*Type
	allTypes     []*Type
	scalars      scalarTable
	aggregates   map[string]*Value
	numConstants int32
	numMetadata  int32
	layout       *Layout
	scratch      []byte
	declared     *[32]declaration

	typeSlab     slab[Type]
	fieldSlab    slab[*Type]
	valueSlab    slab[Value]
	useSlab      slab[Use]
	rareSlab     slab[rare]
	blockSlab    slab[Block]
	functionSlab slab[Function]
	globalSlab   slab[Global]
	metadataSlab slab[Metadata]
	operandSlab  slab[*Metadata]
	paramSlab    slab[*Value]
}

// Comdat is a "$name = comdat kind" line.
type Comdat struct{ Name, Kind string }

// NewModule makes an empty module with opaque pointers. A nil meter has the default limits.
func NewModule(meter *limit.Meter) *Module {
	if meter == nil {
		meter = limit.NewMeter(limit.Limits{}, nil)
	}
	m := &Module{
		Meter: meter, allTypes: append(make([]*Type, 0, 96), builtinTypes...),
		named: make(map[string]*Type, 14), aggregates: map[string]*Value{},
	}
	m.valueSlab.pool, m.useSlab.pool, m.rareSlab.pool, m.blockSlab.pool = &valuePool, &usePool, &rarePool, &blockPool
	m.functionSlab.pool, m.globalSlab.pool, m.paramSlab.pool = &functionPool, &globalPool, &paramPool
	m.metadataSlab.pool, m.operandSlab.pool = &metadataPool, &operandPool
	m.typeSlab.pool, m.fieldSlab.pool = &typePool, &fieldPool
	return m
}

// Release hands the module's memory to later modules. Nothing of it but strings
// may be used afterwards. Calling it is optional.
func (m *Module) Release() {
	m.typeSlab.release()
	m.fieldSlab.release()
	m.valueSlab.release()
	m.useSlab.release()
	m.rareSlab.release()
	m.blockSlab.release()
	m.functionSlab.release()
	m.globalSlab.release()
	m.paramSlab.release()
	m.operandSlab.release()
	m.metadataSlab.release()
	*m = Module{}
}

func (m *Module) newValue(op Op, t *Type) *Value {
	m.Meter.Expand(1)
	v := m.valueSlab.one()
	v.Op, v.Type = op, t
	return v
}

// Forward makes a stand-in for a value that a reader has not reached. The
// reader calls ReplaceUses on it later. symbol says that it stands for a constant.
func (m *Module) Forward(t *Type, symbol bool) *Value {
	v := m.newValue(OpForward, t)
	if symbol {
		v.state = constant
	}
	return v
}

// Symbol holds what functions and globals have in common. Keywords are kept as LLVM spells them.
type Symbol struct {
	Module *Module
	// Linkage is "" for external.
	Linkage string
	// Preemption is "", "dso_local" or "dso_preemptable".
	Preemption string
	// Visibility is "" for default, "hidden" or "protected".
	Visibility  string
	DLLStorage  string
	UnnamedAddr string
	Section     string
	Partition   string
	Comdat      string
}

// IsInternal reports whether other modules cannot see the symbol.
func (s *Symbol) IsInternal() bool { return s.Linkage == "internal" || s.Linkage == "private" }

// Global is a variable or alias. Its embedded Value is its address, whose ElemType is what it holds.
type Global struct {
	Value
	Symbol
	// ReadOnly is the keyword constant.
	ReadOnly              bool
	Alias                 bool
	ExternallyInitialized bool
	// ThreadLocal is the whole keyword, with its model.
	ThreadLocal string
	self        rare
}

// NewGlobal appends a variable without an initializer. A name that is taken gets a numbered suffix.
func (m *Module) NewGlobal(name string, holds *Type, space int) *Global {
	g := m.globalSlab.one()
	g.self.owner, g.Module = g, m
	m.initSymbol(&g.Value, &g.self, OpGlobal, name, holds, space)
	m.globals = append(m.globals, g)
	return g
}

// Initializer returns the initial value or aliasee, or nil.
func (g *Global) Initializer() *Value {
	if len(g.operands) == 0 {
		return nil
	}
	return g.Operand(0)
}

// SetInitializer sets the initial value; nil makes g a declaration.
func (g *Global) SetInitializer(value *Value) {
	g.TruncateOperands(0)
	if value != nil {
		g.AddOperand(value)
	}
}

// Erase removes g from the module. Metadata that names it reads as null.
func (g *Global) Erase() {
	g.SetInitializer(nil)
	g.Module.eraseSymbol(&g.Value)
}

// MoveBefore places g before another global.
func (g *Global) MoveBefore(other *Global) {
	g.Module.Meter.Search(len(g.Module.globals))
	list := slices.DeleteFunc(slices.Clone(g.Module.globals), func(x *Global) bool { return x == g })
	g.Module.globals = slices.Insert(list, slices.Index(list, other), g)
}

func (m *Module) initSymbol(v *Value, self *rare, op Op, name string, holds *Type, space int) {
	m.Meter.Expand(1)
	v.Op, v.state, v.rare, v.ElemType, v.Type = op, constant, self, holds, m.PointerTo(holds, space)
	v.ID = m.numConstants
	m.numConstants++
	m.Rename(v, name)
}

// Rename gives a function or global a name, with a numbered suffix if that is taken.
func (m *Module) Rename(symbol *Value, name string) {
	if symbol.Name != "" && m.symbols[symbol.Name] == symbol {
		delete(m.symbols, symbol.Name)
	}
	symbol.Name = name
	if name == "" {
		return
	}
	if m.symbols == nil {
		m.symbols = make(map[string]*Value, 28)
	}
	for m.symbols[symbol.Name] != nil {
		m.nextSuffix++
		symbol.Name = name + "." + strconv.Itoa(m.nextSuffix)
	}
	m.symbols[symbol.Name] = symbol
	if f := symbol.AsFunction(); f != nil {
		f.resolveIntrinsic()
	}
}

func (m *Module) eraseSymbol(v *Value) {
	if m.symbols[v.Name] == v {
		delete(m.symbols, v.Name)
	}
	v.state |= erased
	m.erasures = true
}

// dropErased builds new slices, because loops may be ranging over the old ones.
func (m *Module) dropErased() {
	if m.erasures {
		m.functions = slices.DeleteFunc(slices.Clone(m.functions), func(f *Function) bool { return f.IsErased() })
		m.globals = slices.DeleteFunc(slices.Clone(m.globals), func(g *Global) bool { return g.IsErased() })
		m.erasures = false
	}
}

// Functions returns the functions in order. Later additions and erasures leave the slice as it is.
func (m *Module) Functions() []*Function {
	m.dropErased()
	return m.functions
}

// Definitions returns the functions that have a body. As with Functions, the slice must not be changed.
func (m *Module) Definitions() []*Function {
	// Every pass asks, and the answer seldom changes.
	count, isSame := 0, true
	for _, f := range m.Functions() {
		if !f.IsDeclaration() {
			isSame = isSame && count < len(m.definitions) && m.definitions[count] == f
			count++
		}
	}
	if !isSame || count != len(m.definitions) {
		m.definitions = slices.Clip(slices.DeleteFunc(slices.Clone(m.functions), (*Function).IsDeclaration))
	}
	return m.definitions
}

// Globals returns the variables and aliases in order, as Functions does.
func (m *Module) Globals() []*Global {
	m.dropErased()
	return m.globals
}

// Lookup returns the function or global of that name, or nil.
func (m *Module) Lookup(name string) *Value { return m.symbols[name] }

// Function returns the function of that name, or nil.
func (m *Module) Function(name string) *Function {
	if v := m.symbols[name]; v != nil {
		return v.AsFunction()
	}
	return nil
}

// Declare returns the function of that name, declaring it with attrs if it is new.
func (m *Module) Declare(name string, signature *Type, attrs *Attributes) *Function {
	existing := m.symbols[name]
	if existing == nil {
		f := m.NewFunction(name, signature)
		f.Attrs = attrs
		return f
	}
	if existing.Op != OpFunction || existing.ElemType != signature {
		Failf(existing, "@%s must have the type %s", name, signature)
	}
	return existing.AsFunction()
}
