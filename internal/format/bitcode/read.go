// Package bitcode reads the bitcode of LLVM 3.7 and 14 to 22, and writes that of 3.7, which DXIL is.
//
// The reader builds what the text reader would from the same module's text. It
// checks what building needs, and leaves the rest to the verifier.
package bitcode

import (
	"bytes"
	"encoding/binary"
	"strconv"
	"strings"
	"sync"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/ir"
	"github.com/gpulower/gpulower/internal/limit"
)

const (
	magic        = "BC\xC0\xDE"
	wrapperMagic = "\xDE\xC0\x17\x0B"
)

// Is reports whether input starts as bitcode, wrapped bitcode or a DXIL container does.
func Is(input []byte) bool {
	return container.Is(input) || bytes.HasPrefix(input, []byte(magic)) || bytes.HasPrefix(input, []byte(wrapperMagic))
}

// reader holds the tables that records refer to by number.
type reader struct {
	stream
	m            *ir.Module
	onlyMetadata bool
	// producer is the major version of the LLVM that wrote the file; 0 is unknown.
	producer int
	// hasStringTable says that symbols name themselves by a range of stringTable.
	hasStringTable bool
	stringTable    string

	types      []*ir.Type
	values     []*ir.Value
	metadata   []*ir.Metadata
	kinds      []string
	attrGroups map[uint64]attrGroupEntry
	attrLists  []*ir.Attributes
	callAttrs  map[[2]uint64]*ir.Attributes

	sections, collectors, bundleTags, syncScopes []string

	allocaSpace  int
	initializers []initializer
	bodies       []*ir.Function
	// weights is indexed by the ID of a constant; see weigh.
	weights   []int
	kept      recordList
	constants constantBlock
	body      body
	oldLinks  []oldLink
	// These are lists under construction.
	operands  []*ir.Value
	parts     []*ir.Type
	nodes     []*ir.Metadata
	typeNames []string
}

// Read makes a module of input, for which Is holds. A nil meter has the default limits.
func Read(input []byte, meter *limit.Meter) *ir.Module { return read(input, meter, false) }

// ReadMetadata is Read for a module of which only types and named metadata matter.
// Each function or global is an undefined pointer there, and all functions have one type.
func ReadMetadata(input []byte, meter *limit.Meter) *ir.Module { return read(input, meter, true) }

func read(input []byte, meter *limit.Meter, onlyMetadata bool) *ir.Module {
	r := readers.Get().(*reader)
	r.onlyMetadata = onlyMetadata
	r.m, r.syncScopes = ir.NewModule(meter), defaultSyncScopes
	r.meter, r.m.Untouched = r.m.Meter, true
	r.unwrap(input)
	r.nested = r.findModule()
	r.readModule()
	m := r.m
	if len(input) <= largestForReuse {
		r.reset()
		readers.Put(r)
	}
	return m
}

var defaultSyncScopes = []string{"singlethread", ""}

// readers keeps the room of their tables: growing those takes a tenth of the time of a small shader.
var readers = sync.Pool{New: func() any { return new(reader) }}

// largestForReuse keeps one large module from holding on to its memory.
const largestForReuse = 1 << 16

// reset leaves only empty tables.
func (r *reader) reset() {
	*r = reader{
		stream: stream{outer: emptied(r.outer), scratch: r.scratch, abbrevOps: r.abbrevOps[:0], abbrevLists: emptied(r.abbrevLists)},
		types:  emptied(r.types), values: emptied(r.values), metadata: emptied(r.metadata), nodes: emptied(r.nodes), kinds: emptied(r.kinds),
		attrLists: emptied(r.attrLists), operands: emptied(r.operands), parts: emptied(r.parts), typeNames: emptied(r.typeNames),
		kept: r.kept, constants: constantBlock{types: emptied(r.constants.types)}, body: body{instructions: emptied(r.body.instructions)},
	}
}

func emptied[T any](list []T) []T {
	clear(list)
	return list[:0]
}

// unwrap points the stream at the bitcode inside input.
func (r *reader) unwrap(input []byte) {
	const wrapperSize = 20
	switch r.data = input; {
	case container.Is(input):
		parts := container.Parse(input)
		part := container.Find(parts, "DXIL")
		if part == nil {
			diag.Raisef(diag.BadInput, "the container has no DXIL part")
		}
		program := container.ParseProgram(part)
		r.data, r.base = program.Bitcode, program.Offset
	case bytes.HasPrefix(input, []byte(wrapperMagic)) && len(input) >= wrapperSize:
		start, size := uint64(binary.LittleEndian.Uint32(input[8:])), uint64(binary.LittleEndian.Uint32(input[12:]))
		if r.offset = 8; start+size > uint64(len(input)) {
			r.failf("the wrapped bitcode runs past the end of the file")
		}
		r.data, r.base = input[start:start+size], int(start)
	}
	if r.offset = r.base; !bytes.HasPrefix(r.data, []byte(magic)) {
		r.failf("this is not LLVM bitcode")
	}
	r.pos, r.block = 8*len(magic), scope{width: 2, end: 8 * len(r.data)}
}

// findModule reads the blocks around the module, since its names come after it.
func (r *reader) findModule() (module scope) {
	const smallestBlock = 3 * 32 // anything shorter is padding
	for r.block.end-r.pos >= smallestBlock && r.data[r.pos>>3] != 0 {
		if !r.next() || r.code != subBlock {
			r.failf("a record stands outside any block")
		}
		switch r.nested.id {
		case blockModule:
			if module.id == blockModule {
				r.failf("the file holds more than one module")
			}
			module = r.nested
		case blockIdentification:
			r.readProducer()
		case blockStringTable:
			for r.enter(); r.nextRecord(); {
				r.stringTable = string(r.blob)
			}
		}
	}
	if module.id != blockModule {
		r.failf("the file holds no module")
	}
	return module
}

func (r *reader) readProducer() {
	for r.enter(); r.nextRecord(); {
		switch {
		case r.code == producerName:
			major, _, _ := strings.Cut(strings.TrimPrefix(r.text(r.ops), "LLVM"), ".")
			r.producer, _ = strconv.Atoi(major)
		case r.code == producerEpoch && r.op(0) != 0:
			r.failf("the bitcode is of epoch %d, and only 0 is supported", r.op(0))
		}
	}
	r.m.Splats = r.producer >= 18
}

func (r *reader) readModule() {
	for r.enter(); r.next(); {
		if r.code == subBlock {
			r.readModuleBlock()
		} else {
			r.readModuleRecord()
		}
	}
	if len(r.bodies) > 0 {
		r.failf("the body of @%s is missing", r.bodies[0].Name)
	}
	r.setInitializers()
	r.upgradeDebugInfo()
}

func (r *reader) readModuleBlock() {
	if id := r.nested.id; r.onlyMetadata && id != blockInfo && id != blockTypes && id != blockConstants && id != blockMetadata {
		return
	}
	switch r.nested.id {
	case blockInfo:
		r.readBlockInfo()
	case blockTypes:
		r.readTypes()
	case blockAttrGroups:
		r.readAttrGroups()
	case blockAttrLists:
		r.readAttrLists()
	case blockConstants:
		r.readConstants()
	case blockMetadata, blockMetadataKinds:
		r.readMetadata()
	case blockNames:
		r.readNames()
	case blockBundleTags:
		r.bundleTags = r.readStrings()
	case blockSyncScopes:
		r.syncScopes = r.readStrings()
	case blockFunction:
		r.readBody()
	}
}

func (r *reader) readStrings() (list []string) {
	for r.enter(); r.nextRecord(); {
		r.meter.Expand(1)
		list = append(list, r.text(r.ops))
	}
	return list
}

func (r *reader) readModuleRecord() {
	r.meter.Expand(1)
	switch r.code {
	case moduleVersion:
		if version := r.op(0); version != 1 && version != 2 {
			r.failf("module version %d is not supported", version)
		}
		r.hasStringTable = r.op(0) == 2
	case moduleTriple:
		r.m.Triple = r.text(r.ops)
	case moduleDataLayout:
		r.readDataLayout()
	case moduleSource:
		r.m.SourceFilename = r.text(r.ops)
	case moduleAsm:
		r.m.Asm = strings.Split(strings.TrimSuffix(r.text(r.ops), "\n"), "\n")
	case moduleSection:
		r.sections = append(r.sections, r.text(r.ops))
	case moduleGC:
		r.collectors = append(r.collectors, r.text(r.ops))
	case moduleComdat:
		r.readComdat()
	case moduleVariable:
		r.readVariable()
	case moduleFunction:
		r.readFunction()
	case moduleAlias, moduleAliasOld:
		r.readAlias()
	case moduleIFunc:
		r.failf("ifunc is not supported")
	}
}

func (r *reader) readDataLayout() {
	if err := diag.Catch(func() { r.m.SetDataLayout(r.text(r.ops), diag.Pos{}) }); err != nil {
		r.failf("%s", err.Message)
	}
	r.allocaSpace = r.m.Layout().AllocaSpace
}

// readNames reads a symbol table, of the module or of the open function.
func (r *reader) readNames() {
	for r.enter(); r.nextRecord(); {
		switch {
		case r.code == nameOfBlock:
			r.blockAt(r.op(0)).Name = r.text(r.ops[1:])
		case r.code == nameOfValue:
			r.name(r.valueAt(r.take()))
		case r.code == nameOfBody && !r.hasStringTable:
			r.name(r.valueAt(r.takeSome(2)[0]))
		}
	}
}

func (r *reader) name(v *ir.Value) {
	switch {
	case v.IsLocal():
		v.Name = r.text(r.ops)
	case v.Op == ir.OpFunction || v.Op == ir.OpGlobal:
		r.m.Rename(v, r.freeName(r.text(r.ops)))
	default:
		r.failf("a constant has a name")
	}
}

// entry returns what a number refers to in one of the reader's tables.
func entry[T any](r *reader, table []T, i uint64, what string) T {
	if i >= uint64(len(table)) {
		r.failf("%s %d is not defined", what, i)
	}
	return table[i]
}

// optionalEntry is entry for a number that counts from 1, with 0 for none.
func optionalEntry[T any](r *reader, table []T, i uint64, what string) (none T) {
	if i == 0 {
		return none
	}
	return entry(r, table, i-1, what)
}

func (r *reader) bounded(n, most uint64, what string) int {
	if n > most {
		r.failf("%d is too large for %s", n, what)
	}
	return int(n)
}

func (r *reader) addressSpace(n uint64) int { return r.bounded(n, 1<<24-1, "an address space") }

// alignment decodes one more than a logarithm, with 0 for none.
func (r *reader) alignment(n uint64) int { return 1 << r.bounded(n, 33, "an alignment") >> 1 }
