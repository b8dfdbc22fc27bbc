package main

// What Go's imports from "gojs" do where there is no JavaScript. Each takes Go's stack pointer.
// Its arguments and then its results lie above that, in 8-byte words.

import (
	"log"
	"math"
	"slices"
)

// goImports numbers the calls of the import "javascript". npm/src/go-runtime.js lists them in the same order.
var goImports = []string{
	"runtime.wasmExit",
	"runtime.wasmWrite",
	"runtime.resetMemoryDataView",
	"runtime.nanotime1",
	"runtime.walltime",
	"runtime.getRandomData",
	"runtime.scheduleTimeoutEvent",
	"runtime.clearTimeoutEvent",
	"syscall/js.finalizeRef",
	"syscall/js.stringVal",
	"syscall/js.valueGet",
	"syscall/js.valueSet",
	"syscall/js.valueIndex",
	"syscall/js.valueSetIndex",
	"syscall/js.valueLength",
	"syscall/js.valueCall",
	"syscall/js.valueNew",
	"syscall/js.valuePrepareString",
	"syscall/js.valueLoadString",
	"syscall/js.copyBytesToGo",
	"syscall/js.copyBytesToJS",
}

const (
	// The crash report lies in the first 4 KiB of memory, which Go leaves unused. Its last byte stays zero.
	reportAddress, reportLimit = 1024, 2047
)

var stackPointer = instruction{op: opLocalGet, n: 0}

// answer returns the function that takes the place of an import.
func (b *boundary) answer(name string) []instruction {
	number := slices.Index(goImports, name)
	if number < 0 {
		log.Fatalf("unknown import gojs.%s", name)
	}
	const label = 1
	return slices.Concat(
		[]instruction{{op: opGlobalGet, n: b.isPlain}, {op: opIf, n: label, raw: noResult}},
		b.plainAnswer(name),
		[]instruction{{op: opReturn}, {op: opEnd, n: label}},
		[]instruction{constant(number), stackPointer, {op: opCall, n: b.javascript}, {op: opEnd}},
	)
}

func (b *boundary) plainAnswer(name string) []instruction {
	switch name {
	case "runtime.wasmWrite":
		return b.appendToReport()
	case "runtime.nanotime1":
		// Go takes a time of 0 for a broken clock.
		return setWord(0, instruction{op: opCall, n: b.now}, wide(1), instruction{op: opI64Or})
	case "runtime.walltime":
		// There is no date. The second result has four bytes.
		return append(setWord(0, wide(0)), stackPointer, constant(0), instruction{op: opFirstStore, n: wordOffset(1), raw: unaligned})
	case "syscall/js.valueGet":
		return property()
	case "runtime.getRandomData":
		// Go then seeds its hashes from the clock.
		return nil
	case "runtime.scheduleTimeoutEvent", "runtime.clearTimeoutEvent":
		// The only timer is the scavenger's, and wasm has no way to return memory.
		return nil
	case "runtime.resetMemoryDataView", "syscall/js.finalizeRef":
		return nil
	}
	// Go exits, or wants real JavaScript.
	return []instruction{{op: opUnreachable}}
}

// property answers the lookups with which the packages syscall, syscall/js and vert start. Nothing uses their values.
// A name such as O_RDWR must give a number, and any other an object.
func property() []instruction {
	const nameWord, resultWord = 1, 3
	// An object is a NaN that holds a kind and an ID. This one is the global object.
	const object = 0x7FF80001<<32 | 5
	number := int(math.Float64bits(1))
	secondLetter := append(word(nameWord), instruction{op: opI32Load8U, n: 1, raw: unaligned})
	return setWord(resultWord, slices.Concat(
		[]instruction{wide(number), wide(object)},
		secondLetter, []instruction{constant('_'), {op: opI32Equal}, {op: opSelect}},
	)...)
}

// appendToReport keeps what Go prints, which it does only as it dies. A piece that does not fit is dropped.
func (b *boundary) appendToReport() []instruction {
	const textWord, sizeWord, label = 1, 2, 2
	end := []instruction{{op: opGlobalGet, n: b.reportEnd}}
	newEnd := slices.Concat(end, word(sizeWord), []instruction{{op: opI32Add}})
	return slices.Concat(
		newEnd, []instruction{constant(reportLimit), {op: opI32Less}, {op: opIf, n: label, raw: noResult}},
		end, word(textWord), word(sizeWord), []instruction{{op: opPrefixed, raw: string([]byte{memoryCopy, 0, 0})}},
		newEnd, []instruction{{op: opGlobalSet, n: b.reportEnd}, {op: opEnd, n: label}},
	)
}

func wide(n int) instruction { return instruction{op: opI64Const, n: n} }

// wordOffset skips the return address.
func wordOffset(index int) int { return 8 + 8*index }

// word loads the low half of an argument.
func word(index int) []instruction {
	return []instruction{stackPointer, {op: opFirstLoad, n: wordOffset(index), raw: unaligned}}
}

func setWord(index int, value ...instruction) []instruction {
	return slices.Concat([]instruction{stackPointer}, value, []instruction{{op: opI64Store, n: wordOffset(index), raw: unaligned}})
}
