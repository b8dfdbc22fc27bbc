#!/bin/sh
# Builds the module to the given path, or else over wasm/gpulower.wasm.
# The same source gives the same bytes on any machine.
# NAMES=1 keeps the names of functions, for a profiler. PLAIN=1 leaves the linker's code and data as they are.
set -eu
root=$(cd "$(dirname "$0")/.." && pwd)
out=${1:-$root/wasm/gpulower.wasm}
case $out in /*) ;; *) out=$PWD/$out ;; esac
cd "$root"

linked=$(mktemp)
trap 'rm -f "$linked"' EXIT
GOTOOLCHAIN=$(sed -n 's/^toolchain //p' go.mod)
export GOTOOLCHAIN GOOS= GOARCH= GOWASM= GOEXPERIMENT= GOFLAGS='-mod=readonly -trimpath -buildvcs=false' GOWORK=off
# With one thread, marking alongside the program gains nothing; and tighten relies on it that the collector stops the world.
GOOS=js GOARCH=wasm go build -ldflags='-w -buildid= -X runtime.godebugDefault=gcstoptheworld=1' -o "$linked" ./wasm
go run ./wasm/internal/tighten ${NAMES:+-names} ${PLAIN:+-plain} "$linked" "$out"
