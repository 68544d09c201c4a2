version: "2"
run:
  tests: true
  build-tags: [realcli, browser]
linters:
  default: standard
  enable: [errorlint, misspell, nolintlint, rowserrcheck, unconvert, unparam, usestdlibvars, wastedassign]
  settings:
    misspell:
      ignore-rules: [cancelled, clientes, dependencias, mosquitto]
  exclusions:
    presets: [std-error-handling]
formatters:
  enable: [gofmt]
