// Server lowers untrusted shaders in the sandbox.
//
//	go run ./examples/server
//	curl --data-binary @examples/shaders/tint.vk.ll 'localhost:8080/lower?emit=spirv' -o tint.spv
package main

import (
	"context"
	"errors"
	"flag"
	"io"
	"log"
	"net/http"
	"time"

	"github.com/gpulower/gpulower/host"
	"github.com/gpulower/gpulower/passes"
)

const (
	maxShaderBytes = 4 << 20
	timeout        = 10 * time.Second
)

func main() {
	address := flag.String("listen", "localhost:8080", "the address to serve")
	flag.Parse()

	sandbox, err := host.New(context.Background(), host.Config{MaxMemoryBytes: 256 << 20})
	if err != nil {
		log.Fatal(err)
	}
	log.Printf("serving http://%s/lower", *address)
	server := http.Server{Addr: *address, Handler: handler(sandbox), ReadTimeout: timeout}
	log.Fatal(server.ListenAndServe())
}

func handler(sandbox *host.Sandbox) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /lower", func(w http.ResponseWriter, r *http.Request) {
		output, err := lower(sandbox, r)
		if err != nil {
			http.Error(w, err.Error(), status(err))
			return
		}
		// The output holds the user's text, so no browser may take it for a page.
		w.Header().Set("Content-Type", "application/octet-stream")
		if _, err := w.Write(output); err != nil {
			log.Print(err)
		}
	})
	return http.MaxBytesHandler(mux, maxShaderBytes)
}

func lower(sandbox *host.Sandbox, r *http.Request) ([]byte, error) {
	shader, err := io.ReadAll(r.Body)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(r.Context(), timeout)
	defer cancel()
	query := r.URL.Query()
	result, err := sandbox.Lower(ctx, shader, passes.Options{Emit: query.Get("emit"), Passes: query["pass"], Filename: "shader"})
	if err != nil {
		return nil, err
	}
	if result.Binary != nil {
		return result.Binary, nil
	}
	return []byte(result.IR), nil
}

func status(err error) int {
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case errors.Is(err, passes.ErrUsage):
		return http.StatusBadRequest
	case errors.Is(err, passes.ErrInput):
		return http.StatusUnprocessableEntity
	case errors.Is(err, passes.ErrLimit), tooLarge:
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, context.DeadlineExceeded):
		return http.StatusServiceUnavailable
	}
	return http.StatusInternalServerError
}
