//go:build !js

// Package wasm holds the built module. Under GOOS=js, this directory is the module's main.
package wasm

import _ "embed" // for Module

// Module is gpulower.wasm, which package host runs. Do not change its bytes.
//
//go:embed gpulower.wasm
var Module []byte
