package host

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/gpulower/gpulower/internal/api/wire"
)

// retireAbove is the memory at which an instance is dropped after its call, since wasm memory never shrinks.
const retireAbove = 128 << 20

// pool lends instances, one call at a time each. It starts them as they are needed.
type pool struct {
	start func(context.Context) (*instance, error)
	// slots holds a token for each call in progress.
	slots   chan struct{}
	closing chan struct{}
	memory  atomic.Int64

	mutex  sync.Mutex
	idle   []*instance
	busy   sync.WaitGroup
	closed bool
}

func newPool(size int, start func(context.Context) (*instance, error)) *pool {
	return &pool{start: start, slots: make(chan struct{}, size), closing: make(chan struct{})}
}

// call answers one request. It returns when ctx ends, even if the module has yet to notice.
func (p *pool) call(ctx context.Context, request [][]byte, include includeFunc) (wire.Reply, error) {
	if err := ctx.Err(); err != nil {
		return wire.Reply{}, err
	}
	select {
	case p.slots <- struct{}{}:
	case <-p.closing:
		return wire.Reply{}, ErrClosed
	case <-ctx.Done():
		return wire.Reply{}, ctx.Err()
	}
	m := &message{request: request, include: include, closing: p.closing}
	if ctx.Done() == nil {
		err := p.serve(ctx, m)
		return m.reply, err
	}
	done := make(chan error, 1)
	go func() { done <- p.serve(ctx, m) }()
	select {
	case err := <-done:
		return m.reply, err
	case <-ctx.Done():
		m.abandon()
		return wire.Reply{}, ctx.Err()
	}
}

// serve runs a call that holds a slot, and frees the slot.
func (p *pool) serve(ctx context.Context, m *message) (err error) {
	defer func() { <-p.slots }()
	in, open := p.take()
	if !open {
		return ErrClosed
	}
	defer p.busy.Done()
	if in == nil {
		if in, err = p.start(ctx); err != nil {
			return err
		}
	}
	err = in.call(ctx, m)
	p.giveBack(ctx, in, err == nil)
	return err
}

// take returns the instance that was used last, whose memory is warm, or nil if none is idle.
func (p *pool) take() (in *instance, open bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.closed {
		return nil, false
	}
	p.busy.Add(1)
	if last := len(p.idle) - 1; last >= 0 {
		in, p.idle[last], p.idle = p.idle[last], nil, p.idle[:last]
	}
	return in, true
}

func (p *pool) giveBack(ctx context.Context, in *instance, sound bool) {
	if !sound || in.memoryBytes() > retireAbove || in.module.IsClosed() {
		p.memory.Add(-in.counted)
		in.module.Close(ctx)
		return
	}
	p.memory.Add(in.memoryBytes() - in.counted)
	in.counted = in.memoryBytes()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.idle = append(p.idle, in)
}

// close refuses new calls, and waits for those in progress to stop.
func (p *pool) close() {
	p.mutex.Lock()
	p.closed = true
	p.mutex.Unlock()
	close(p.closing)
	p.busy.Wait()
	p.idle = nil
	p.memory.Store(0)
}
