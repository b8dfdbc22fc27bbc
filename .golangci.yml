version: "2"
linters:
  default: standard
  enable: [errorlint, lll, misspell, revive, unconvert, unparam]
  settings:
    lll: { line-length: 140, tab-width: 4 }
    misspell:
      ignore-rules: [cancelled]
  exclusions:
    presets: [std-error-handling]
    rules:
      # Take a folder off this list when you rework it.
      - linters: [lll]
        path: ^(bench|wasm/internal|internal/(api/command|exec|verify|format/(bitcode|irtext|spirv)))/
formatters:
  enable: [gofmt]
