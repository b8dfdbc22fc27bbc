package preprocess

import (
	"sync"

	"github.com/gpulower/gpulower/internal/hlsl/token"
)

// headers keeps the tokens of included files between compilations. A file is found by its whole text, so none can be stale.
var headers struct {
	sync.Mutex
	byText map[string]*token.Tape
	bytes  int
}

// A header outside these sizes is not worth keeping. When all together pass mostKeptBytes, they are forgotten.
const smallestKept, largestKept, mostKeptBytes = 1 << 10, 1 << 20, 4 << 20

// tapeOf returns nil for a file that is not kept.
func tapeOf(text string) *token.Tape {
	if len(text) < smallestKept || len(text) > largestKept {
		return nil
	}
	headers.Lock()
	tape := headers.byText[text]
	headers.Unlock()
	if tape != nil {
		return tape
	}
	tape = token.Record(plainText(text))
	headers.Lock()
	defer headers.Unlock()
	if headers.bytes == 0 || headers.bytes+len(text) > mostKeptBytes {
		headers.byText, headers.bytes = map[string]*token.Tape{}, 0
	}
	headers.byText[text], headers.bytes = tape, headers.bytes+len(text)
	return tape
}
