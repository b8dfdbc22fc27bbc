package job

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/gpulower/gpulower/internal/diag"
	"github.com/gpulower/gpulower/internal/limit"
)

// node is a JSON value with its place. A nil node is a key that was left out.
type node struct {
	// token is a string, json.Number, bool, nil, or the json.Delim that opens items.
	token json.Token
	items []*node
	// key names the node within its object.
	key *node
	pos diag.Pos
}

type parser struct {
	text    []byte
	decoder *json.Decoder
	meter   *limit.Meter
	// pos is the place of text[scanned].
	scanned int
	pos     diag.Pos
}

func parseJSON(text []byte, meter *limit.Meter) *node {
	p := parser{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), meter: meter, pos: diag.Pos{Line: 1, Col: 1}}
	var syntax *json.SyntaxError
	if errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) {
		diag.Failf(p.advance(int(syntax.Offset)-1), "the job is not JSON: %v", syntax)
	}
	p.decoder.UseNumber()
	return p.value(0)
}

func (p *parser) advance(to int) diag.Pos {
	for ; p.scanned < to; p.scanned++ {
		if p.pos.Col++; p.text[p.scanned] == '\n' {
			p.pos = diag.Pos{Line: p.pos.Line + 1, Col: 1}
		}
	}
	return p.pos
}

func (p *parser) next() *node {
	p.meter.Expand(1)
	rest := bytes.TrimLeft(p.text[p.decoder.InputOffset():], " \t\r\n,:")
	n := &node{pos: p.advance(len(p.text) - len(rest))}
	var err error
	if n.token, err = p.decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
		n.failf("the job is not JSON: %v", err)
	}
	return n
}

func (p *parser) value(depth int) *node {
	n := p.next()
	if !n.isObject() && !n.isList() {
		return n
	}
	p.meter.CheckNesting(depth, n.pos)
	for p.decoder.More() {
		var key *node
		if n.isObject() {
			key = p.next()
		}
		item := p.value(depth + 1)
		item.key = key
		n.items = append(n.items, item)
	}
	p.next()
	return n
}

func (n *node) isObject() bool { return n.token == json.Delim('{') }
func (n *node) isList() bool   { return n.token == json.Delim('[') }

func (n *node) failf(format string, args ...any) { diag.Failf(n.pos, format, args...) }

func (n *node) mustBe(what string) {
	if n.key != nil {
		n.failf("%q must be %s", n.key.token, what)
	}
	n.failf("expected %s", what)
}

// object checks that n is an object with no other keys than these, and none twice.
func (n *node) object(keys ...string) *node {
	if !n.isObject() {
		n.mustBe("an object")
	}
	for _, item := range n.items {
		key := item.key.text()
		if !slices.Contains(keys, key) {
			item.key.failf("unknown key %.80q%s", key, diag.Suggest(key, keys))
		}
		if n.get(key) != item {
			item.key.failf("%q is given twice", key)
		}
	}
	return n
}

func (n *node) get(key string) *node {
	for _, item := range n.items {
		if item.key != nil && item.key.token == key {
			return item
		}
	}
	return nil
}

func (n *node) need(key string) *node {
	item := n.get(key)
	if item == nil {
		n.failf("%q is missing", key)
	}
	return item
}

func (n *node) list() []*node {
	if n == nil {
		return nil
	}
	if !n.isList() {
		n.mustBe("a list")
	}
	return n.items
}

func (n *node) text() string {
	if n == nil {
		return ""
	}
	text, ok := n.token.(string)
	if !ok {
		n.mustBe("a string")
	}
	return text
}

// choice returns the index of n's text among names.
func (n *node) choice(what string, names []string) int {
	i := slices.Index(names, n.text())
	if i < 0 {
		n.failf("unknown %s %.80q%s", what, n.text(), diag.Suggest(n.text(), names))
	}
	return i
}

// between reads a whole number; one that is left out is 0.
func (n *node) between(low, high uint32) uint32 {
	if n == nil {
		return 0
	}
	text, _ := n.token.(json.Number)
	value, err := strconv.ParseUint(string(text), 10, 32)
	if err != nil || uint32(value) < low || uint32(value) > high {
		n.mustBe("a whole number from " + strconv.FormatUint(uint64(low), 10) + " to " + strconv.FormatUint(uint64(high), 10))
	}
	return uint32(value)
}

func (n *node) uint32() uint32 { return n.between(0, math.MaxUint32) }

func (n *node) optional() *uint32 {
	if n == nil {
		return nil
	}
	return new(n.uint32())
}
