package generic_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/passes"
)

// callChain has @f0 call @f1 a number of times, and so on down.
func callChain(depth, calls int) []byte {
	var p program
	for i := range depth {
		p.line("define %s i32 @f%d(i32 %%x) {", map[bool]string{true: "internal"}[i > 0], i)
		v := p.value("add i32 %%x, 1")
		for n := 0; n < calls && i+1 < depth; n++ {
			v = p.value("call i32 @f%d(i32 %s)", i+1, v)
		}
		p.line("  ret i32 %s\n}", v)
	}
	return []byte(p.text.String())
}

func TestInliningADeepChainCopiesEachBodyOnce(t *testing.T) {
	const depth = 5000
	options := passes.Options{Passes: []string{"inline"}, Limits: passes.Limits{Values: 20 * depth}}
	result, err := passes.Lower(t.Context(), callChain(depth, 1), options)
	if err != nil || strings.Count(result.IR, " = add ") != depth || strings.Count(result.IR, "define") != 1 {
		t.Fatal(err)
	}
}

func TestExpansionStopsAtTheLimit(t *testing.T) {
	const huge = "[1000000 x [1000000 x i32]]"
	for pipeline, source := range map[string]string{
		"inline":                 string(callChain(40, 2)),
		"scalarizer<load-store>": "define void @f(ptr %p) {\n store " + huge + " zeroinitializer, ptr %p\n ret void\n}",
		"legalize-integers": "define i1 @f(i32 %x) {\n %w = sext i32 %x to i800000\n" +
			" %p = mul i800000 %w, %w\n %c = icmp eq i800000 %p, %w\n ret i1 %c\n}",
	} {
		options := passes.Options{Passes: []string{pipeline}, Limits: passes.Limits{Values: 100_000}}
		_, err := passes.Lower(t.Context(), []byte(source), options)
		if !errors.Is(err, passes.ErrLimit) {
			t.Errorf("%s: got %v", pipeline, err)
		}
	}
}

// Sibling blocks hold the same instructions, which pile up in their buckets of the hash table.
// The repeated sums that share those buckets must still be found.
func TestRepeatsAreFoundWhateverSharesTheirBucket(t *testing.T) {
	const repeats, cases = 400, 12
	var p program
	p.line("define void @f(i32 %%x, ptr %%p) {")
	var inputs [repeats]string
	for i := range inputs {
		inputs[i] = p.value("load volatile i32, ptr %%p")
	}
	storeAll := func(op string) {
		for i, input := range inputs {
			p.line("  store i32 %s, ptr %%p", p.value("%s i32 %s, %d", op, input, i*i%97))
		}
	}
	storeAll("add")
	p.line("  br label %%test0")
	for i := range cases {
		p.line("test%d:", i)
		p.line("  br i1 %s, label %%test%d, label %%case%d", p.value("icmp eq i32 %%x, %d", i), i+1, i)
		p.line("case%d:", i)
		storeAll("mul")
		storeAll("xor")
		storeAll("add")
		p.line("  ret void")
	}
	p.line("test%d:\n  ret void\n}", cases)
	result, err := passes.Lower(t.Context(), []byte(p.text.String()), passes.Options{Passes: []string{"cse"}})
	if err != nil {
		t.Fatal(err)
	}
	left := strings.Count(result.IR, " = add ")
	if left != repeats {
		t.Errorf("%d sums are left, want %d", left, repeats)
	}
}
