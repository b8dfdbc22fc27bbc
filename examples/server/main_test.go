package main

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/internal/api/apitest"
)

func TestServer(t *testing.T) {
	sandbox, err := host.New(t.Context(), host.Config{Module: apitest.FreshModule(t)})
	if err != nil {
		t.Fatal(err)
	}
	defer sandbox.Close()
	shader := apitest.Shader(t, "tint.vk.ll")
	for _, c := range []struct {
		query  string
		body   []byte
		status int
		start  string
	}{
		{"", []byte("define void @f( {"), http.StatusUnprocessableEntity, "shader:1:"},
		{"pass=nope", shader, http.StatusBadRequest, `error: unknown pass "nope"`},
		{"", make([]byte, maxShaderBytes+1), http.StatusRequestEntityTooLarge, "http: request body too large"},
		{"emit=spirv", shader, http.StatusOK, "\x03\x02\x23\x07"},
	} {
		response := httptest.NewRecorder()
		handler(sandbox).ServeHTTP(response, httptest.NewRequest("POST", "/lower?"+c.query, bytes.NewReader(c.body)))
		if response.Code != c.status || !strings.HasPrefix(response.Body.String(), c.start) {
			t.Errorf("?%s gave %d %.100q, want %d %q", c.query, response.Code, response.Body, c.status, c.start)
		}
	}
}
