//go:build js

// The module's main. The npm package calls Go's own export "run" once, and then "connect" for the JavaScript API.
// Any other host calls the plain exports, the first of which starts Go; see wasm/internal/tighten/boundary.go.
package main

import "github.com/gpulower/gpulower/jsapi"

// main parks, which returns from "run" and leaves the runtime alive.
func main() { select {} }

//go:wasmexport connect
func connect() { jsapi.Connect() } //nolint:unused // The npm package calls it.
