module github.com/gpulower/gpulower

go 1.26.0

toolchain go1.26.8

require (
	github.com/llir/llvm v0.3.6
	github.com/norunners/vert v0.0.0-20221203075838-106a353d42dd
	github.com/tetratelabs/wazero v1.12.0
	golang.org/x/term v0.49.0
)

require (
	github.com/llir/ll v0.0.0-20220802044011-65001c0fb73c // indirect
	github.com/mewmew/float v0.0.0-20201204173432-505706aa38fa // indirect
	github.com/pkg/errors v0.9.1 // indirect
	golang.org/x/mod v0.4.2 // indirect
	golang.org/x/sys v0.51.0 // indirect
	golang.org/x/tools v0.1.4 // indirect
	golang.org/x/xerrors v0.0.0-20200804184101-5ec99f83aff1 // indirect
)

ignore node_modules
