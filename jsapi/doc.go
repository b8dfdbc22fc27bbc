// Package jsapi is the JavaScript API inside the module, which the npm package
// wraps. It is empty unless GOOS=js.
//
// Options come in through vert. Results go out as JSON, as they do to package host, since
// vert calls JavaScript once for each field. Inputs, code and binaries are copied whole.
package jsapi
