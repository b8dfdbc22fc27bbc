// Package work is what tighten makes direct, since its path is not main. Each function leaves direct code in another way.
package work

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
)

type tree struct {
	left, right *tree
	label       string
	wide        [7]int
}

// grow moves the stack and allocates enough to start collections, while the frames hold the only pointers.
func grow(depth int) *tree {
	if depth == 0 {
		return nil
	}
	t := &tree{label: strconv.Itoa(depth), wide: [7]int{6: depth}}
	t.left = grow(depth - 1)
	if depth < 15 {
		t.right = grow(depth - 1)
	}
	return t
}

func (t *tree) sum() int {
	if t == nil {
		return 0
	}
	copied := t.wide
	return len(t.label) + copied[6] + t.left.sum() + t.right.sum()
}

// Collect swaps pointers among old objects while collections run, which is what write barriers are for.
func Collect() int {
	kept := []*tree{grow(900), grow(10)}
	for range 30 {
		fresh := grow(14)
		kept[0].right, kept[1].left, fresh.left = kept[1].left, fresh.left, kept[0].right
	}
	runtime.GC()
	return kept[0].sum() + kept[1].sum()
}

//go:noinline
func descend(depth int, atBottom func()) int {
	held := grow(2)
	if depth == 0 {
		atBottom()
		return 0
	}
	return descend(depth-1, atBottom) + held.sum()
}

func catch(wanted string, work func()) (caught string) {
	defer func() {
		descend(200, runtime.GC)
		if cause := recover(); cause != nil {
			if caught = fmt.Sprint(cause); wanted != "" && caught != wanted {
				panic(cause)
			}
		}
	}()
	work()
	return "nothing"
}

// Unwind ends panics at several depths, behind direct functions that then go on.
func Unwind() (outcomes []string) {
	var none *tree
	for _, fail := range []func(){
		func() {}, func() { panic("inner") }, func() { panic("outer") }, func() { _ = none.left.label }, func() { _ = outcomes[99] },
	} {
		total := 0
		outer := catch("", func() {
			total = descend(400, func() {
				outcomes = append(outcomes, catch("inner", func() { descend(700, fail) }))
			})
		})
		outcomes = append(outcomes, outer, strconv.Itoa(total))
	}
	return outcomes
}

type summer interface{ sum() int }

// embedding gets a method that only jumps to the tree's.
type embedding struct{ *tree }

// Call goes through closures, interfaces, maps and the library, with a stack that has just shrunk.
func Call() string {
	counts := map[[2]string]int{}
	list := []summer{&embedding{grow(5)}, grow(3), embedding{grow(4)}}
	slices.SortFunc(list, func(a, b summer) int {
		runtime.GC()
		counts[[2]string{"a", strconv.Itoa(a.sum())}] += descend(300, func() {})
		return a.sum() - b.sum()
	})
	return fmt.Sprint(list[0].sum(), list[2].sum(), counts)
}
