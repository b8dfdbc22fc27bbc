package main

// Short spellings for the code that is written by hand.

import "slices"

const unaligned = "\x00"

func constant(n int) instruction { return instruction{op: opI32Const, n: n} }

func get(local int) instruction { return instruction{op: opLocalGet, n: local} }

func set(local int) instruction { return instruction{op: opLocalSet, n: local} }

func tee(local int) instruction { return instruction{op: opLocalTee, n: local} }

func call(function int) instruction { return instruction{op: opCall, n: function} }

func plain(op byte) instruction { return instruction{op: op} }

func access(op byte, offset int) instruction { return instruction{op: op, n: offset, raw: unaligned} }

// callByIndex calls a function of Go's. It takes the argument, and then the index in the table.
var callByIndex = instruction{op: opCallIndirect, raw: "\x00\x00"}

// when runs then if the value on the stack is not zero. No block around it may have its label.
func when(label int, then ...instruction) []instruction {
	return slices.Concat([]instruction{{op: opIf, n: label, raw: noResult}}, then, []instruction{{op: opEnd, n: label}})
}

// locals declares some of the type i32.
func locals(count int) []byte {
	if count == 0 {
		return []byte{0}
	}
	return []byte{1, byte(count), i32}
}
