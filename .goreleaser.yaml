version: 2
project_name: spotter

builds:
  - &program
    id: spotter
    main: ./cmd/spotter
    binary: spotter
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *program
    id: spotter-hook
    main: ./cmd/spotter-hook
    binary: spotter-hook

# `spotter install` looks for spotter-hook beside itself, so one archive holds both.
archives:
  - formats: [tar.gz]
    files: [README*, LICENSE*, CHANGELOG*, CONTRIBUTING*, docs/*.md, docs/adr/*]
    format_overrides:
      - goos: windows
        formats: [zip]

checksum:
  name_template: checksums.txt

# The archives carry CHANGELOG.md, so none is made from the commits.
changelog:
  disable: true

# The project has no public address to publish to.
release:
  disable: true
