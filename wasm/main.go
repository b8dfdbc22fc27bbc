//go:build js

// The module's main. A host calls Go's own export "run" once, and then either
// "connect" for the JavaScript API, or the plain exports of package wire.
package main

import "github.com/gpulower/gpulower/jsapi"

// main parks, which returns from "run" and leaves the runtime alive.
func main() { select {} }

//go:wasmexport connect
func connect() { jsapi.Connect() } //nolint:unused // The npm package calls it.
