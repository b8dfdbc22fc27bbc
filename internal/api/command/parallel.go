package command

import (
	"errors"
	"maps"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/gpulower/gpulower/passes"
)

// heldBack is the system of one task among many. Its messages wait, so that they come out in the order of the tasks.
type heldBack struct {
	System
	messages strings.Builder
}

func (h *heldBack) Log(text string) { h.messages.WriteString(text) }

func (h *heldBack) IsTerminal(int) bool { return false }

type task struct {
	session
	system heldBack
	err    error
}

// runAll does a task for each name, in a session of its own, and counts those that fail. A mistake in the arguments stops it.
func (s *session) runAll(names []string, work func(i int, own *session) error) (failed int, err error) {
	onTerminal := s.system.IsTerminal(stderr)
	defer s.log("")
	await, stop := inParallel(len(names), func(i int) *task {
		t, arguments := &task{system: heldBack{System: s.system}}, *s.arguments
		t.session = session{arguments: &arguments, system: &t.system, engine: s.engine, reflected: map[string]*passes.Result{}}
		t.err = work(i, &t.session)
		return t
	})
	defer stop()
	for i, name := range names {
		if onTerminal {
			s.showProgress(i, len(names), name)
		}
		t := await(i)
		if t.system.messages.Len() > 0 {
			s.log(t.system.messages.String())
		}
		maps.Copy(s.reflected, t.reflected)
		if errors.Is(t.err, passes.ErrUsage) {
			return failed, t.err
		}
		if s.report(t.err) != success {
			failed++
		}
	}
	return failed, nil
}

// inParallel keeps every core at work. await gives each result once, and stop lets no more work begin.
func inParallel[T any](count int, work func(i int) T) (await func(i int) T, stop func()) {
	cores := runtime.GOMAXPROCS(0)
	if cores == 1 {
		// The module must start no goroutine; see wasm/internal/tighten/direct.go.
		return work, func() {}
	}
	results := make([]chan T, count)
	for i := range results {
		results[i] = make(chan T, 1)
	}
	var begun atomic.Int64
	var workers sync.WaitGroup
	for range min(cores, count) {
		workers.Go(func() {
			for i := int(begun.Add(1)) - 1; i < count; i = int(begun.Add(1)) - 1 {
				results[i] <- work(i)
			}
		})
	}
	stop = func() {
		begun.Store(int64(count))
		workers.Wait()
	}
	return func(i int) T { return <-results[i] }, stop
}
