package ir

import "sync"

// slabLen keeps a small shader within a few pages.
const slabLen = 128

// maxPooledPages bounds what one large module leaves behind, for each kind of page.
const maxPooledPages = 2048

// pagePool keeps zeroed pages between calls. A sync.Pool would lose them at each collection.
type pagePool[T any] struct {
	sync.Mutex
	free []*page[T]
}

type page[T any] struct {
	next  *page[T]
	items [slabLen]T
}

var (
	typePool     pagePool[Type]
	fieldPool    pagePool[*Type]
	valuePool    pagePool[Value]
	usePool      pagePool[Use]
	rarePool     pagePool[rare]
	blockPool    pagePool[Block]
	functionPool pagePool[Function]
	globalPool   pagePool[Global]
	metadataPool pagePool[Metadata]
	operandPool  pagePool[*Metadata]
	paramPool    pagePool[*Value]
)

// slab hands out zeroed elements from pages, the newest of which is first.
type slab[T any] struct {
	pool *pagePool[T]
	page *page[T]
	left int
}

func (s *slab[T]) one() *T {
	if s.left == 0 {
		s.nextPage()
	}
	s.left--
	return &s.page.items[(slabLen-1-s.left)%slabLen]
}

func (s *slab[T]) take(n int) []T {
	if n > s.left || n == 0 {
		if n > slabLen/4 || n == 0 {
			return make([]T, n)
		}
		s.nextPage()
	}
	start := slabLen - s.left
	s.left -= n
	return s.page.items[start : start+n : start+n]
}

func (s *slab[T]) nextPage() {
	var fresh *page[T]
	s.pool.Lock()
	if last := len(s.pool.free) - 1; last >= 0 {
		fresh, s.pool.free = s.pool.free[last], s.pool.free[:last]
	} else {
		fresh = new(page[T])
	}
	s.pool.Unlock()
	fresh.next, s.page, s.left = s.page, fresh, slabLen
}

func (s *slab[T]) release() {
	for used := slabLen - s.left; s.page != nil; used = slabLen {
		spent := s.page
		s.page, spent.next = spent.next, nil
		clear(spent.items[:used])
		if !s.pool.keep(spent) {
			return
		}
	}
}

func (p *pagePool[T]) keep(zeroed *page[T]) (hadRoom bool) {
	p.Lock()
	hadRoom = len(p.free) < maxPooledPages
	if hadRoom {
		p.free = append(p.free, zeroed)
	}
	p.Unlock()
	return hadRoom
}
