package ir

import "sync"

// slabLen keeps a small shader within a few pages.
const slabLen = 128

// maxPooledPages bounds what one large module leaves behind, for each kind of page.
const maxPooledPages = 2048

// pagePool keeps zeroed pages between calls. A sync.Pool would lose them at each collection.
type pagePool[T any] struct {
	sync.Mutex
	free []*[slabLen]T
}

var (
	valuePool    pagePool[Value]
	usePool      pagePool[Use]
	blockPool    pagePool[Block]
	metadataPool pagePool[Metadata]
)

// slab hands out zeroed elements from pages.
type slab[T any] struct {
	pool  *pagePool[T]
	page  *[slabLen]T
	left  int
	pages []*[slabLen]T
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
	return s.page[start : start+n : start+n]
}

func (s *slab[T]) nextPage() {
	s.pool.Lock()
	if last := len(s.pool.free) - 1; last >= 0 {
		s.page, s.pool.free = s.pool.free[last], s.pool.free[:last]
	} else {
		s.page = new([slabLen]T)
	}
	s.pool.Unlock()
	s.left, s.pages = slabLen, append(s.pages, s.page)
}

func (s *slab[T]) release() {
	pages := s.pages[:min(len(s.pages), maxPooledPages)]
	for _, page := range pages {
		clear(page[:])
	}
	s.pool.Lock()
	s.pool.free = append(s.pool.free, pages[:min(len(pages), maxPooledPages-len(s.pool.free))]...)
	s.pool.Unlock()
}
