version: 2
project_name: session-absorb

before:
  hooks:
    - bash .ci/notices THIRD_PARTY_NOTICES

builds:
  - main: ./cmd/session-absorb
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README*, LICENSE, THIRD_PARTY_NOTICES, install.sh, docs/*.md]

# install.sh looks for this name beside an archive.
checksum:
  name_template: checksums.txt
