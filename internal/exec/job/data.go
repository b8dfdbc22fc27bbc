package job

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/gpulower/gpulower/internal/diag"
)

func (n *node) format(fallback Format) Format {
	if n == nil {
		return fallback
	}
	names := make([]string, len(formats))
	for i, format := range formats {
		names[i] = format.Name
	}
	return formats[n.choice("format", names)]
}

func (n *node) isString() bool {
	_, ok := n.token.(string)
	return ok
}

func (n *node) number() Number {
	switch token := n.token.(type) {
	case json.Number:
		return Number(token)
	case string:
		return Number(token)
	case bool:
		if token {
			return "1"
		}
		return "0"
	}
	n.mustBe("a number")
	return ""
}

// isBuffer tells a whole buffer from a value in one.
func (n *node) isBuffer() bool {
	if text, ok := n.token.(string); ok {
		return !strings.HasPrefix(text, "0x") && !slices.Contains([]string{"nan", "inf", "-inf"}, text)
	}
	return n.isList()
}

// buffers reads a list of buffers, or the values of one.
func (r *reader) buffers(n *node, format Format) [][]byte {
	if !n.isList() || !slices.ContainsFunc(n.items, (*node).isBuffer) {
		return [][]byte{r.buffer(n, format)}
	}
	list := make([][]byte, len(n.items))
	for i, item := range n.items {
		list[i] = r.buffer(item, format)
	}
	return list
}

// buffer reads a hex string or a list of values.
func (r *reader) buffer(n *node, format Format) []byte {
	if n.isString() {
		data, err := hex.DecodeString(n.text())
		if err != nil {
			n.failf("a string of data must be pairs of hex digits")
		}
		r.reserve(n, len(data))
		return data
	}
	if !n.isList() {
		n.mustBe("a string of hex digits or a list of numbers")
	}
	data := []byte{}
	for _, item := range n.items {
		data = r.appendValue(data, item, format)
	}
	return data
}

func (r *reader) appendValue(data []byte, n *node, format Format) []byte {
	switch {
	case n.get("address") != nil:
		n.object("address", "offset")
		return r.appendWord(data, n, 8, Address(r.resourceNamed(n.get("address")))+uint64(n.get("offset").uint32()))
	case n.isObject():
		n.object("format", "data")
		return append(data, r.buffer(n.need("data"), n.get("format").format(format))...)
	}
	bits, ok := n.number().Bits(8*format.Size, format.Float)
	if !ok {
		n.failf("%.40s does not fit the format %s", n.number(), format.Name)
	}
	return r.appendWord(data, n, format.Size, bits)
}

func (r *reader) appendWord(data []byte, n *node, size int, bits uint64) []byte {
	r.reserve(n, size)
	var word [8]byte
	PutWord(word[:], bits)
	return append(data, word[:size]...)
}

// padded grows each buffer with zeros to count values.
func (r *reader) padded(buffers [][]byte, count *node, format Format) [][]byte {
	size := int(count.between(0, math.MaxInt32)) * format.Size
	for i, data := range buffers {
		if len(data) > size {
			count.failf(`"count" is less than the %d values of "data"`, len(data)/format.Size)
		}
		r.reserve(count, size-len(data))
		buffers[i] = append(data, make([]byte, size-len(data))...)
	}
	return buffers
}

func (r *reader) reserve(n *node, size int) {
	if r.reserved += size; r.reserved > r.meter.MemoryBytes {
		message := "the buffers are too large; the limit (memoryBytes) is " + strconv.Itoa(r.meter.MemoryBytes)
		panic(&diag.Error{Class: diag.LimitReached, Pos: n.pos, Message: message})
	}
}

// value reads numbers that take their type from the shader, or {format, data}.
func (r *reader) value(n *node) Value {
	switch {
	case n.isObject():
		return Value{Bytes: r.appendValue([]byte{}, n, formats[0])}
	case n.isList():
		numbers := make([]Number, len(n.items))
		for i, item := range n.items {
			numbers[i] = item.number()
		}
		return Value{Numbers: numbers}
	}
	return Value{Numbers: []Number{n.number()}}
}
