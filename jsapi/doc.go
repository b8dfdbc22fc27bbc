// Package jsapi is the JavaScript API inside the module, which the npm package
// wraps. It is empty unless GOOS=js.
//
// Options and results cross through vert. Inputs and binaries are copied whole,
// since vert would move them a byte at a time.
package jsapi
