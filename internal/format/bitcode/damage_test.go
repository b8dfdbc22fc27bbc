package bitcode

import (
	"math/rand/v2"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/format/container"
	"github.com/gpulower/gpulower/internal/limit"
	"github.com/gpulower/gpulower/internal/testkit"
)

// module makes a file of the records that body writes.
func module(body func(e *emitter)) []byte {
	e := &emitter{out: []byte(magic), width: 2}
	e.enter(blockModule)
	e.record(moduleVersion, 1)
	body(e)
	for len(e.open) > 0 {
		e.leave()
	}
	return e.out
}

func (e *emitter) block(id uint64, records ...[]uint64) {
	e.enter(id)
	for _, r := range records {
		e.record(r[0], r[1:]...)
	}
	e.leave()
}

// inBody makes a file with the types i32, void and void (), and one function of these records.
func inBody(records ...[]uint64) []byte {
	return module(func(e *emitter) {
		e.block(blockTypes, []uint64{typeInt, 32}, []uint64{2}, []uint64{typeFunction, 0, 1})
		e.record(moduleFunction, 2, 0, 0, 0, 0, 0, 0)
		e.block(blockFunction, records...)
	})
}

func TestMalformedRecords(t *testing.T) {
	one, ret := []uint64{instDeclareBlocks, 1}, []uint64{instRet}
	for want, input := range map[string][]byte{
		"holds no module":       []byte(magic),
		"has no DXIL part":      container.Write(nil),
		"a length of 10000000":  inBody([]uint64{instDeclareBlocks, 10000000}),
		"has no terminator":     inBody(one),
		"after the last block":  inBody(one, ret, ret),
		"block 7 is not":        inBody(one, []uint64{instBr, 7}),
		"never defined":         inBody(one, []uint64{instFreeze, 1<<32 - 9, 0}, ret),
		"before any":            inBody(one, []uint64{instSameLocation}),
		"record 2 is too short": inBody(one, []uint64{instBinary}),
		"type 1 is not":         module(func(e *emitter) { e.block(blockTypes, []uint64{typeArray, 1, 1}) }),
		"nested too deeply": module(func(e *emitter) {
			e.block(blockTypes, []uint64{typeInt, 32})
			e.block(blockConstants, []uint64{constBinary, 0, 0, 0})
		}),
		"the limit (values)": module(func(e *emitter) {
			e.block(blockTypes, []uint64{typeInt, 32})
			e.enter(blockConstants)
			e.record(constInt, 2)
			for id := range uint64(60) {
				e.record(constBinary, 0, id, id)
			}
		}),
		"expands too far": module(func(e *emitter) {
			e.enter(blockTypes)
			e.record(typeInt, 32)
			for id := range uint64(60) {
				e.record(typeStruct, 0, id, id)
			}
		}),
	} {
		if _, err := disassemble(input, limit.Limits{Values: 10000}); err == nil || !strings.Contains(err.Message, want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func requireNoCrash(t *testing.T, input []byte) {
	if _, err := disassemble(input, limit.Limits{Values: 50000}); err != nil && err.Class == diag.Internal {
		t.Fatal(err)
	}
}

func TestDamageNeverCrashes(t *testing.T) {
	input := oldBitcode(t)
	for i := len(magic); i < len(input); i++ {
		requireNoCrash(t, input[:i])
		input[i] ^= 1 << (i % 8)
		requireNoCrash(t, input)
		input[i] ^= 1 << (i % 8)
	}
}

// samples has LLVM 22's files too, where there is a judge to make them.
func samples(t testing.TB) [][]byte {
	files := [][]byte{oldBitcode(t)}
	if _, err := exec.LookPath("llvm-as-22"); err == nil {
		for _, name := range []string{"modern.ll", "debug.ll"} {
			files = append(files, testkit.Run(t, testkit.Read(t, "testdata/"+name), "llvm-as-22"))
		}
	}
	return files
}

func FuzzRead(f *testing.F) {
	f.Add(inContainer(oldBitcode(f)))
	for _, file := range samples(f) {
		f.Add(file)
	}
	f.Fuzz(requireNoCrash)
}

// transcribe copies a file without abbreviations, and lets edit change each
// record. Changed bits mostly break the framing; changed records get further.
func transcribe(file []byte, edit func(*record)) []byte {
	s := &stream{meter: limit.NewMeter(limit.Limits{}, nil), data: file, pos: 32, block: scope{width: 2, end: 8 * len(file)}}
	e := &emitter{out: []byte(magic), width: 2}
	for len(e.open) > 0 || s.pos < s.block.end {
		switch {
		case !s.next():
			e.leave()
		case s.code == subBlock && s.nested.id == blockInfo:
			s.readBlockInfo()
		case s.code == subBlock:
			e.enter(s.nested.id)
			s.enter()
		case s.blob != nil:
			edit(&s.record)
			e.blobRecord(s.record, s.blob)
		default:
			edit(&s.record)
			e.record(s.code, s.ops...)
		}
	}
	return e.out
}

// blobRecord writes the one blob of a block.
func (e *emitter) blobRecord(r record, blob []byte) {
	e.fixed(defineAbbrev, e.width)
	e.vbr(uint64(len(r.ops)+2), 5)
	for _, literal := range slices.Insert(r.ops, 0, r.code) {
		e.fixed(1, 1)
		e.vbr(literal, 8)
	}
	e.fixed(encBlob<<1, 4)
	e.fixed(firstAbbrev, e.width)
	e.vbr(uint64(len(blob)), 6)
	e.align()
	e.out = append(append(e.out, blob...), make([]byte, -len(blob)&3)...)
}

// damageRecords changes about two records of a file.
func damageRecords(file []byte, seed uint64) []byte {
	random, count := rand.New(rand.NewPCG(seed, 0)), 0
	transcribe(file, func(*record) { count++ })
	return transcribe(file, func(r *record) {
		if random.IntN(count) >= 2 {
			return
		}
		r.ops = append(r.ops, 0)
		op := &r.ops[random.IntN(len(r.ops))]
		switch r.ops = r.ops[:len(r.ops)-1]; random.IntN(8) {
		case 0:
			r.code = random.Uint64N(67)
		case 1:
			r.ops = r.ops[:random.IntN(len(r.ops)+1)]
		case 2:
			r.ops = append(r.ops, random.Uint64N(40))
		case 3:
			*op = 1<<random.UintN(65) - random.Uint64N(2)
		case 4, 5:
			*op += random.Uint64N(7) - 3
		default:
			*op = random.Uint64N(80)
		}
	})
}

func TestDamagedRecordsNeverCrash(t *testing.T) {
	for _, file := range samples(t) {
		if !slices.Equal(mustDisassemble(t, transcribe(file, func(*record) {})), mustDisassemble(t, file)) {
			t.Fatal("transcribing changed the module")
		}
		for seed := range uint64(500) {
			requireNoCrash(t, damageRecords(file, seed))
		}
	}
}

func FuzzRecords(f *testing.F) {
	files := samples(f)
	f.Add(uint64(0))
	f.Fuzz(func(t *testing.T, seed uint64) {
		for i := range uint64(64) {
			requireNoCrash(t, damageRecords(files[i%uint64(len(files))], seed<<6|i))
		}
	})
}
