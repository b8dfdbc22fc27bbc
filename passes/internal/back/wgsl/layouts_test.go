package wgsl_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// TestRandomLayouts reads each word of random members on Dawn, from a cbuffer and from the copy of an element of a structured buffer.
func TestRandomLayouts(t *testing.T) {
	for seed := range *seeds / 4 {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			g := layoutMaker{Rand: rand.New(rand.NewPCG(uint64(seed), 1)), hasOtherWidths: seed%4 == 3}
			name, words := g.structure(2)
			var body strings.Builder
			for i, word := range words {
				// An index with zero in it is known only at run time.
				copied := fmt.Sprintf(strings.ReplaceAll(word, "zero + ", ""), "Copy[2]")
				fmt.Fprintf(&body, "All[0].w[%d] = %s + 3 * %s;\n", i, fmt.Sprintf(word, "C"), copied)
			}
			source := fmt.Sprintf(`%s struct Words { uint w[%d]; }; ConstantBuffer<%[3]s> C; StructuredBuffer<%[3]s> In;
				RWStructuredBuffer<%[3]s> Copy; RWStructuredBuffer<Words> All;
				[numthreads(1, 1, 1)] void main(uint zero : SV_GroupIndex) { Copy[zero + 2] = In[1];
				%s }`, g.structs, len(words), name, &body)
			text := agreeWithExecutor(t, source, passes.Options{HLSL: passes.HLSLOptions{Enable16BitTypes: g.hasOtherWidths}})
			requireParts(t, text, "var<uniform> C: S")
		})
	}
}

type layoutMaker struct {
	*rand.Rand
	hasOtherWidths bool
	structs        string
	count          int
}

// structure declares a struct. It returns an expression for each number in it, with %s for the variable.
func (g *layoutMaker) structure(depth int) (name string, words []string) {
	fields := ""
	for i := range 1 + g.IntN(4) {
		typ, inner := g.number()
		if depth > 0 && g.IntN(4) == 0 {
			typ, inner = g.structure(depth - 1)
		}
		field := fmt.Sprint("m", i)
		paths := []string{"%s." + field}
		for range max(g.IntN(6)-3, 0) {
			length, outer := 1+g.IntN(2), paths
			field, paths = fmt.Sprintf("%s[%d]", field, length), nil
			for _, path := range outer {
				for k := range length {
					paths = append(paths, fmt.Sprintf("%s[%s%d]", path, g.pick("", "zero + "), k))
				}
			}
		}
		fields += typ + " " + field + "; "
		for _, path := range paths {
			for _, word := range inner {
				words = append(words, strings.Replace(word, "%s", path, 1))
			}
		}
	}
	g.count++
	name = fmt.Sprint("S", g.count)
	g.structs += "struct " + name + " { " + fields + "};\n"
	return name, words
}

func (g *layoutMaker) number() (typ string, words []string) {
	scalar, read := g.pick("float", "float", "uint", "int"), "asuint"
	if g.hasOtherWidths && g.IntN(3) == 0 {
		scalar, read = g.pick("uint16_t", "uint64_t"), "uint"
	}
	rows, columns := 1+g.IntN(4), 1+g.IntN(4)
	if g.IntN(4) > 0 {
		for i := range rows {
			words = append(words, fmt.Sprintf("%s(%%s[%d])", read, i))
		}
		return fmt.Sprint(scalar, rows), words
	}
	for i := range rows * columns {
		row := fmt.Sprint(i / columns)
		if rows > 1 && g.IntN(3) == 0 {
			row = "zero + " + row
		}
		words = append(words, fmt.Sprintf("%s(%%s[%s][%d])", read, row, i%columns))
	}
	return fmt.Sprintf("%s %s%dx%d", g.pick("row_major", "column_major"), scalar, rows, columns), words
}

func (g *layoutMaker) pick(choices ...string) string { return choices[g.IntN(len(choices))] }
