package passes

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/bitcode"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/format/irtext"
	"github.com/gpulower/gpulower/internal/intrinsic"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/sourcemap"
)

// origins leads from a Pos to its line in the shader's source, which the pipelines lose when they drop debug info.
// A value that replaces another takes over its Pos, so the input's own debug info can still tell.
//
// Few calls have a message, so nothing is recorded: the first message that needs an origin reads the input again,
// and so does a source map.
type origins struct {
	// read is nil for an input without debug info.
	read func() *debugInfo
}

// found returns nil if there is no debug info that can be read.
func (o origins) found() *debugInfo {
	if o.read == nil {
		return nil
	}
	return o.read()
}

// describe gives "file:line:column", or "".
func (o origins) describe(pos diag.Pos) string {
	if pos.Line == 0 || o.found() == nil || o.found().byPos[pos] == nil {
		return ""
	}
	return o.found().byPos[pos].String()
}

// numberInstructions gives the instructions of binary input, which has no lines, negative numbers in their stead.
// A block shares the number of its first instruction. The symbols come last, and a parameter shares its function's.
func numberInstructions(m *ir.Module) {
	line := int32(0)
	for v := range realInstructions(m) {
		line--
		v.Pos.Line = line
		if v.Block.Pos.Line == 0 {
			v.Block.Pos = v.Pos
		}
	}
	for _, g := range m.Globals() {
		line--
		g.Pos.Line = line
	}
	for _, f := range m.Functions() {
		line--
		f.Pos.Line = line
		for _, param := range f.Params {
			param.Pos = f.Pos
		}
	}
}

// realInstructions yields the instructions that a module keeps when its debug info is stripped.
func realInstructions(m *ir.Module) iter.Seq[*ir.Value] {
	return func(yield func(*ir.Value) bool) {
		for _, f := range m.Functions() {
			for v := range f.Instructions() {
				if !v.IntrinsicID().Has(intrinsic.Debug) && !yield(v) {
					return
				}
			}
		}
	}
}

func (c *call) readOrigins(input []byte) origins {
	source, hasDebugInfo := c.source, c.Module.Named("llvm.dbg.cu") != nil
	switch {
	case hasDebugInfo && source != "":
		return lazyOrigins(func() *ir.Module { return irtext.Parse(source, c.freshMeter()) })
	case hasDebugInfo:
		return lazyOrigins(func() *ir.Module { return c.readNumbered(input) })
	case !container.Is(input):
		return origins{}
	}
	part := container.Find(container.Parse(input), "ILDB")
	if part == nil {
		return origins{}
	}
	return lazyOrigins(func() *ir.Module { return c.readDebugPart(input, part) })
}

// lazyOrigins takes the origins from the module that read gives, whose values must have the Pos of the input's.
// If that fails there are none: the shader is whole without them.
func lazyOrigins(read func() *ir.Module) origins {
	return origins{read: sync.OnceValue(func() (found *debugInfo) {
		_ = diag.Catch(func() {
			m := read()
			defer m.Release()
			found = findOrigins(m)
		})
		return found
	})}
}

func (c *call) readNumbered(input []byte) *ir.Module {
	m := bitcode.Read(input, c.freshMeter())
	numberInstructions(m)
	return m
}

// readDebugPart reads DXC's second copy of the shader, which has the same instructions with debug info.
func (c *call) readDebugPart(input []byte, part *container.Part) *ir.Module {
	stripped := c.readNumbered(input)
	defer stripped.Release()
	m := c.readNumbered(container.ParseProgram(part).Bitcode)
	if !slices.Equal(operationsOf(m), operationsOf(stripped)) {
		m.Release()
		diag.Failf(diag.Pos{}, "the debug part holds other code")
	}
	// The copy has more symbols, so their numbers differ.
	for _, symbol := range symbolsOf(m) {
		symbol.Pos = diag.Pos{}
		if same := stripped.Lookup(symbol.Name); same != nil {
			symbol.Pos = same.Pos
		}
	}
	return m
}

func operationsOf(m *ir.Module) (operations []ir.Op) {
	for v := range realInstructions(m) {
		operations = append(operations, v.Op)
	}
	return operations
}

func symbolsOf(m *ir.Module) (symbols []*ir.Value) {
	for _, g := range m.Globals() {
		symbols = append(symbols, &g.Value)
	}
	for _, f := range m.Functions() {
		symbols = append(symbols, &f.Value)
	}
	return symbols
}

// originFinder finds an origin in the source for each value of a module, also for those that debug info passes over.
type originFinder struct {
	byValue    map[*ir.Value]*origin
	byLocation map[*ir.Metadata]*origin
	files      map[*ir.Metadata]*debugFile
	embedded   map[string]*sourcemap.Text
	// clang puts code of its own in "<stdin>". That counts as the user's only if no other file but headers has lines.
	hasSourceFile, fromStdin bool
}

func findOrigins(m *ir.Module) *debugInfo {
	p := originFinder{
		byValue: map[*ir.Value]*origin{}, byLocation: map[*ir.Metadata]*origin{}, files: map[*ir.Metadata]*debugFile{},
		embedded: embeddedTexts(m),
	}
	p.readDebugInfo(m)
	if !p.hasSourceFile {
		p.fromStdin = true
		clear(p.byValue)
		clear(p.byLocation)
		p.readDebugInfo(m)
	}
	p.fillFunctions(m)
	byPos := make(map[diag.Pos]*origin, len(p.byValue))
	for v := range realInstructions(m) {
		byPos[v.Pos] = p.byValue[v]
	}
	// Where values share a Pos, as in binary input, an instruction's origin holds, and then a symbol's.
	add := func(v *ir.Value, at *origin) {
		if byPos[v.Pos] == nil {
			byPos[v.Pos] = at
		}
	}
	for _, symbol := range symbolsOf(m) {
		add(symbol, p.byValue[symbol])
	}
	for _, f := range m.Definitions() {
		for _, param := range f.Params {
			add(param, p.byValue[&f.Value])
		}
		for block := range f.Blocks() {
			add(&block.Value, p.firstOrigin(block))
		}
	}
	for v, at := range p.byValue {
		add(v, at)
	}
	found := &debugInfo{byPos: byPos, hasLines: len(p.byValue) > 0, declarations: map[string]diag.Pos{}}
	p.addDeclarations(m, found)
	return found
}

func (p *originFinder) readDebugInfo(m *ir.Module) {
	for _, g := range m.Globals() {
		p.offer(&g.Value, p.originOfNode(g.Metadata("dbg").Field("var")))
	}
	for _, f := range m.Definitions() {
		p.offer(&f.Value, p.originOfNode(f.Metadata("dbg")))
	}
	for v := range realInstructions(m) {
		p.offer(v, p.originOfLocation(v.Metadata("dbg")))
	}
}

// offer gives v an origin unless it has one, and reports whether it did.
func (p *originFinder) offer(v *ir.Value, at *origin) bool {
	if at == nil || p.byValue[v] != nil {
		return false
	}
	p.byValue[v] = at
	return true
}

// fillFunctions starts from the functions that the user wrote. The compiler's own, such as a
// resource's operator[] or the helper of an intrinsic, then take the origin of their first call.
func (p *originFinder) fillFunctions(m *ir.Module) {
	var work []*ir.Function
	for _, f := range m.Definitions() {
		// clang's entry point has no debug info, and ends by calling the user's.
		if f.Metadata("dbg") == nil && !f.HasUses() {
			p.offer(&f.Value, p.originOfLastCallee(f))
		}
		for block := range f.Blocks() {
			p.offer(&f.Value, p.firstOrigin(block))
		}
		if p.byValue[&f.Value] != nil {
			work = append(work, f)
		}
	}
	for i := 0; i < len(work); i++ {
		p.fillInstructions(work[i])
		for v := range work[i].Instructions() {
			work = p.fillConstants(v, work)
		}
	}
}

func (p *originFinder) originOfLastCallee(f *ir.Function) (last *origin) {
	for v := range f.Instructions() {
		if callee := v.CalledFunction(); callee != nil {
			last = cmp.Or(p.byValue[&callee.Value], last)
		}
	}
	return last
}

func (p *originFinder) firstOrigin(block *ir.Block) *origin {
	for v := range block.Instructions() {
		if p.byValue[v] != nil {
			return p.byValue[v]
		}
	}
	return nil
}

// fillInstructions gives an instruction without a line that of its first user, else that of the instruction before it.
func (p *originFinder) fillInstructions(f *ir.Function) {
	fromUser := make([]*origin, f.NumValues())
	for _, v := range slices.Backward(slices.Collect(f.Instructions())) {
		p.offer(v, fromUser[v.ID])
		for _, operand := range v.Operands() {
			if operand.IsInstruction() && p.byValue[v] != nil {
				fromUser[operand.ID] = p.byValue[v]
			}
		}
	}
	previous := p.byValue[&f.Value]
	for block := range f.Blocks() {
		previous = cmp.Or(p.firstOrigin(block), previous)
		for v := range block.Instructions() {
			p.offer(v, previous)
			previous = p.byValue[v]
		}
	}
}

// fillConstants gives the origin of an instruction to the symbols and constant expressions in it that have none.
// It appends the definitions among them to functions.
func (p *originFinder) fillConstants(user *ir.Value, functions []*ir.Function) []*ir.Function {
	for work := user.AppendOperands(nil); len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if !v.IsConstant() || v.IsLiteral() {
			continue
		}
		isNew := p.offer(v, p.byValue[user])
		if !isNew {
			continue
		}
		work = v.AppendOperands(work)
		if f := v.AsFunction(); f != nil && !f.IsDeclaration() {
			functions = append(functions, f)
		}
	}
	return functions
}

// originOfLocation lets a DILocation in the compiler's own code give way to the call that led there.
func (p *originFinder) originOfLocation(location *ir.Metadata) *origin {
	found, isKnown := p.byLocation[location]
	if isKnown {
		return found
	}
	const deepest = 64
	at := location
	for depth := 0; at != nil && found == nil && depth < deepest; depth++ {
		found, at = p.originOfNode(at), at.Field("inlinedAt")
	}
	p.byLocation[location] = found
	return found
}

// originOfNode tells where a DILocation, DISubprogram or DIGlobalVariable is, if that is in the user's source.
// Only the first has a column.
func (p *originFinder) originOfNode(node *ir.Metadata) *origin {
	scope := node
	if node != nil && node.Text == "DILocation" {
		scope = node.Field("scope")
	}
	fileNode := scope.Field("file")
	if p.files[fileNode] == nil {
		p.files[fileNode] = newDebugFile(fileNode, p.embedded)
	}
	file, line := p.files[fileNode], numberIn(node.Field("line"))
	if line <= 0 || file.isBuiltIn || file.name == "<stdin>" && !p.fromStdin {
		return nil
	}
	if !strings.HasSuffix(file.name, ".h") && !strings.HasSuffix(file.name, ".hlsli") {
		p.hasSourceFile = true
	}
	return &origin{file, line, numberIn(node.Field("column"))}
}

// addDeclarations lists the global variables of the source.
func (p *originFinder) addDeclarations(m *ir.Module, to *debugInfo) {
	for _, unit := range m.Named("llvm.dbg.cu") {
		globals := unit.Field("globals")
		for i := range globals.Len() {
			m.Meter.Search(1)
			// Later versions of LLVM wrap the variable in an expression.
			variable := cmp.Or(globals.At(i).Field("var"), globals.At(i))
			if at := p.originOfNode(variable); at != nil {
				to.declare(variable.Field("name").Str(), at)
			}
		}
	}
}

// numberIn returns a line or a column, and 0 for a field that cannot be one.
func numberIn(field *ir.Metadata) int {
	if field == nil {
		return 0
	}
	n, err := strconv.ParseUint(field.Text, 10, 31)
	if err != nil {
		return 0
	}
	return int(n)
}
