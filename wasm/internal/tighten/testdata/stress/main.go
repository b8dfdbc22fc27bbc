// Stress uses each way in which Go leaves and enters a wasm function, and prints what it computes.
package main

import (
	"fmt"
	"iter"
	"os"
	"runtime"
	"strings"

	"github.com/gpulower/gpulower/wasm/internal/tighten/testdata/stress/work"
)

type node struct {
	next  *node
	value [3]int
}

var sink *node

// build grows the stack, and collects while the frames hold the only pointers.
func build(depth int) *node {
	if depth == 0 {
		runtime.GC()
		return nil
	}
	n := &node{value: [3]int{depth, depth * depth}}
	n.next = build(depth - 1)
	return n
}

//go:noinline
func fail(kind int, n *node, list []int) int {
	live := build(3)
	switch kind {
	case 0:
		return n.value[1] + live.value[0]
	case 1:
		return live.next.next.next.value[2]
	case 2:
		return list[kind]
	case 3:
		return len(list[:kind])
	case 4:
		return kind / len(list)
	case 5:
		panic("by hand")
	}
	return live.value[1]
}

func attempt(kind int) (outcome string) {
	kept := build(5)
	defer func() {
		// This moves the stack, and scans the frames that are panicking.
		sink = build(300 * (kind + 1))
		outcome += fmt.Sprint(" ", recover(), " ", kept.next.value)
	}()
	for i := range 2 {
		defer func() { outcome += fmt.Sprint(i) }()
	}
	if kind == 7 {
		return fmt.Sprint(kept.next.next.next.next.next.value)
	}
	return fmt.Sprint(fail(kind, nil, nil))
}

func collatz(n int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for n != 1 && yield(n) {
			if n%2 == 0 {
				n /= 2
			} else {
				n = 3*n + 1
			}
		}
	}
}

//go:noinline
func ownName() string {
	pc, _, _, _ := runtime.Caller(0)
	return runtime.FuncForPC(pc).Name()
}

// say does not let fmt write, since a write waits for Node, which a direct function cannot.
func say(values ...any) { os.Stdout.WriteString(fmt.Sprintln(values...)) }

func main() {
	for kind := range 8 {
		say(attempt(kind))
	}
	say(work.Collect(), work.Unwind(), work.Call())
	next, stop := iter.Pull(collatz(27))
	defer stop()
	numbers := make(chan int)
	go build(10)
	runtime.GC()
	go func() {
		defer close(numbers)
		for n, more := next(); more; n, more = next() {
			numbers <- n
		}
		runtime.Goexit()
	}()
	for n := range numbers {
		say(strings.Repeat("x", n%5), float32(n)/3)
	}
	say(ownName())
}
