module github.com/gpulower/gpulower

go 1.26

toolchain go1.26.8
