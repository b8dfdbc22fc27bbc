module github.com/gpulower/gpulower

go 1.26.0

toolchain go1.26.8

require (
	github.com/norunners/vert v0.0.0-20221203075838-106a353d42dd // indirect
	github.com/tetratelabs/wazero v1.12.0 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/term v0.49.0 // indirect
)
