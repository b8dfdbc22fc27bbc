package job

import (
	"bytes"
	"fmt"
	"math"

	"github.com/gpulower/gpulower/internal/ir"
)

// Outcome is what a run leaves. Its lists follow Job.Resources.
type Outcome struct {
	Buffers  [][][]byte
	Counters [][]uint32
	// Counted marks the resources that declare a counter or used one.
	Counted []bool
	// Output is what the kernel printed.
	Output string
	// Warnings tell what the run had to guess.
	Warnings []string
	// Incomparable says why the outcome may differ from that of the shader before it was lowered, or is "".
	Incomparable string
}

// Measure is a way to tell how far apart two floats are.
type Measure uint8

// The measures.
const (
	Exact Measure = iota
	ULP
	Epsilon
	Relative
)

var measureNames = [...]string{"exact", "ulp", "epsilon", "relative"}

// Rule says when two values count as the same.
type Rule struct {
	Format    Format
	Measure   Measure
	Tolerance float64
}

func (r Rule) accepts(got, want uint64) bool {
	if got == want || r.Measure == Exact || r.Format.Float == nil {
		return got == want
	}
	x, y := ir.DecodeFloat(r.Format.Float, got), ir.DecodeFloat(r.Format.Float, want)
	smallest := smallestNormal(r.Format.Float)
	// A device may flush a subnormal to zero.
	if x == y || math.IsNaN(x) && math.IsNaN(y) || x == 0 && math.Abs(y) < smallest {
		return true
	}
	switch r.Measure {
	case ULP:
		return float64(max(got, want)-min(got, want)) <= r.Tolerance
	case Epsilon:
		return math.Abs(x-y) <= r.Tolerance
	}
	return math.Abs(x-y)/max(math.Abs(y), smallest) <= r.Tolerance
}

func smallestNormal(t *ir.Type) float64 {
	switch t {
	case ir.Half:
		return 0x1p-14
	case ir.Float:
		return 0x1p-126
	}
	return 0x1p-1022
}

// roundingRule allows for an intrinsic that became several operations, each of which rounds.
func roundingRule(format Format) Rule {
	switch format.Float {
	case nil:
		return Rule{Format: format}
	case ir.Half:
		return Rule{format, ULP, 4}
	}
	return Rule{format, ULP, 16}
}

// difference describes the first value of got that accepts refuses, or returns "".
func difference(name string, format Format, got, want [][]byte, verb string, accepts func(buffer, at int, got, want uint64) bool) string {
	if len(got) != len(want) {
		return fmt.Sprintf("%s has %d buffers, but %s %d", name, len(got), verb, len(want))
	}
	for i := range got {
		if bytes.Equal(got[i], want[i]) {
			continue
		}
		label := "buffer " + name
		if len(got) > 1 {
			label = fmt.Sprintf("%s[%d]", label, i)
		}
		if len(got[i]) != len(want[i]) {
			return fmt.Sprintf("the size of %s is %d bytes, but %s %d", label, len(got[i]), verb, len(want[i]))
		}
		for at := 0; at < len(got[i]); at += format.Size {
			if x, y := format.at(got[i], at), format.at(want[i], at); x != y && !accepts(i, at, x, y) {
				return fmt.Sprintf("element %d of %s (byte %d) is %s, but %s %s", at/format.Size, label, at, format.Spell(x), verb, format.Spell(y))
			}
		}
	}
	return ""
}

func (f Format) at(data []byte, at int) uint64 { return Word(data[at:min(at+f.Size, len(data))]) }

// Mismatches describes each expectation that an outcome misses.
func (j *Job) Mismatches(got *Outcome) []string {
	var list []string
	for _, e := range j.Expect {
		name, problem := j.Resources[e.Resource].Name, ""
		if e.Data != nil {
			problem = difference(name, e.Format, got.Buffers[e.Resource], e.Data, "should be",
				func(_, _ int, x, y uint64) bool { return e.accepts(x, y) })
		}
		if e.fields != nil {
			problem = e.missedField(name, got.Buffers[e.Resource])
		}
		if counter := got.Counters[e.Resource][0]; problem == "" && e.Counter != nil && counter != *e.Counter {
			problem = fmt.Sprintf("the counter of %s is %d, but should be %d", name, counter, *e.Counter)
		}
		if problem != "" {
			list = append(list, problem)
		}
	}
	return list
}

func (e Expectation) missedField(name string, got [][]byte) string {
	if len(got) != len(e.fields) {
		return fmt.Sprintf("%s has %d buffers, but should have %d", name, len(got), len(e.fields))
	}
	for i, fields := range e.fields {
		for _, f := range fields {
			if f.offset < 0 || f.offset >= len(got[i]) {
				return fmt.Sprintf("%s lies past the %d bytes of its buffer", f.path, len(got[i]))
			}
			value := f.format.at(got[i], f.offset)
			if !e.withFormat(f.format).accepts(value, f.bits) {
				return fmt.Sprintf("%s is %s, but should be %s", f.path, f.format.Spell(value), f.format.Spell(f.bits))
			}
		}
	}
	return ""
}

func (r Rule) withFormat(format Format) Rule { return Rule{format, r.Measure, r.Tolerance} }

// Change describes the first result that differs between two runs by more than rounding, or returns "".
func (j *Job) Change(before, after *Outcome) string {
	for i, res := range j.Resources {
		if change := j.bufferChange(i, before.Buffers[i], after.Buffers[i]); change != "" {
			return change
		}
		for k, counter := range after.Counters[i] {
			if old := before.Counters[i][k]; counter != old {
				return fmt.Sprintf("counter %d of %s is %d, but was %d", k, res.Name, counter, old)
			}
		}
	}
	if before.Output != after.Output {
		return fmt.Sprintf("the printed text is %.200q, but was %.200q", after.Output, before.Output)
	}
	return ""
}

func (j *Job) bufferChange(resource int, before, after [][]byte) string {
	e := Expectation{Rule: roundingRule(j.Resources[resource].Format)}
	for _, stated := range j.Expect {
		if stated.Resource == resource && stated.Measure != Exact {
			e = stated
		}
	}
	if j.Resources[resource].declared != nil {
		return j.Resources[resource].fieldChange(e.Rule, before, after)
	}
	rounding := roundingRule(e.Format)
	return difference(j.Resources[resource].Name, e.Format, after, before, "was", func(buffer, at int, x, y uint64) bool {
		if rounding.accepts(x, y) || rounding.accepts(y, x) || e.accepts(x, y) {
			return true
		}
		// Two values may lie on opposite sides of the expected one.
		if buffer >= len(e.Data) || at >= len(e.Data[buffer]) {
			return false
		}
		want := e.Format.at(e.Data[buffer], at)
		return e.accepts(x, want) && e.accepts(y, want)
	})
}

// fieldChange lets each float of a struct round by its own format.
func (res *Resource) fieldChange(stated Rule, before, after [][]byte) string {
	size := res.declared.Size
	for i, old := range before {
		for at := 0; at < len(old); at += size {
			if bytes.Equal(old[at:at+size], after[i][at:at+size]) {
				continue
			}
			for _, f := range fieldsIn(nil, old, res.declared.Members, at, fmt.Sprintf("%s[%d]", res.label(i, len(before)), at/size)) {
				value, rounding := f.format.at(after[i], f.offset), roundingRule(f.format)
				if !rounding.accepts(value, f.bits) && !rounding.accepts(f.bits, value) && !stated.withFormat(f.format).accepts(value, f.bits) {
					return fmt.Sprintf("%s is %s, but was %s", f.path, f.format.Spell(value), f.format.Spell(f.bits))
				}
			}
		}
	}
	return ""
}
