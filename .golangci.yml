version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - intrange
    - misspell
    - modernize
    - nilerr
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usetesting
  settings:
    # The layers of docs/architecture.md. A layer imports the layers below it, and a package its own directory tree.
    # A package that is in no allow list can be imported only by cmd and bench. Tests may import any layer.
    depguard:
      rules:
        layer-1:
          files: ["${base-path}/internal/turn/**", "${base-path}/internal/codec/**", "${base-path}/internal/markdown/**",
            "${base-path}/internal/wordlist/**", "${base-path}/internal/fsutil/**", "${base-path}/internal/project/**",
            "${base-path}/internal/display/**", "!$test"]
          list-mode: lax
          deny: &other-packages [{pkg: spotter/, desc: "imports must point to a lower layer (docs/architecture.md)"}]
        layer-2:
          files: ["${base-path}/redact/**", "${base-path}/internal/step/**", "${base-path}/internal/nlp/**",
            "${base-path}/internal/pattern/**", "${base-path}/internal/jsonc/**", "${base-path}/internal/sqlitefile/**",
            "${base-path}/internal/errorclass/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display]
          deny: *other-packages
        layer-3:
          files: ["${base-path}/matcher/**", "${base-path}/internal/skill/**", "${base-path}/internal/config/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill]
          deny: *other-packages
        layer-4:
          files: ["${base-path}/store/**", "${base-path}/internal/agents/**", "${base-path}/internal/draft/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/internal/agents, spotter/internal/draft]
          deny: *other-packages
        layer-5:
          files: ["${base-path}/recorder/**", "${base-path}/internal/catalog/**", "${base-path}/internal/suggest/**",
            "${base-path}/internal/library/**", "${base-path}/internal/discover/**", "${base-path}/internal/daemon/control/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/store, spotter/internal/agents, spotter/internal/draft,
            spotter/recorder, spotter/internal/library]
          deny: *other-packages
        layer-6:
          files: ["${base-path}/internal/app/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/store, spotter/internal/agents, spotter/internal/draft, spotter/internal/daemon/control,
            spotter/recorder, spotter/internal/catalog, spotter/internal/suggest, spotter/internal/library, spotter/internal/discover]
          deny: *other-packages
        layer-7:
          files: ["${base-path}/internal/daemon/**", "!${base-path}/internal/daemon/control/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/store, spotter/internal/agents, spotter/internal/draft, spotter/internal/daemon/control,
            spotter/recorder, spotter/internal/catalog, spotter/internal/suggest, spotter/internal/library, spotter/internal/discover, spotter/internal/app]
          deny: *other-packages
        layer-8:
          files: ["${base-path}/hook/**", "${base-path}/internal/setup/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/store, spotter/internal/agents, spotter/internal/draft, spotter/recorder,
            spotter/internal/catalog, spotter/internal/suggest, spotter/internal/library, spotter/internal/discover, spotter/internal/app, spotter/internal/daemon]
          deny: *other-packages
        layer-9:
          files: ["${base-path}/internal/report/**", "${base-path}/internal/review/**", "!$test"]
          list-mode: lax
          allow: [spotter/internal/turn, spotter/internal/codec, spotter/internal/markdown, spotter/internal/wordlist,
            spotter/internal/fsutil, spotter/internal/project, spotter/internal/display, spotter/redact, spotter/internal/step,
            spotter/internal/nlp, spotter/internal/pattern, spotter/internal/jsonc, spotter/internal/sqlitefile,
            spotter/internal/errorclass, spotter/matcher, spotter/internal/skill,
            spotter/internal/config, spotter/store, spotter/internal/agents, spotter/internal/draft, spotter/recorder,
            spotter/internal/catalog, spotter/internal/suggest, spotter/internal/library, spotter/internal/discover, spotter/internal/app, spotter/internal/daemon,
            spotter/hook, spotter/internal/setup]
          deny: *other-packages
        # The directory trees that their own layer allows above are closed to the other packages of that layer.
        peers-of-matcher:
          files: ["${base-path}/internal/skill/**", "${base-path}/internal/config/**", "!$test"]
          deny: [{pkg: spotter/matcher, desc: it is in the same layer}]
        peers-of-skill:
          files: ["${base-path}/matcher/**", "${base-path}/internal/config/**", "!$test"]
          deny: [{pkg: spotter/internal/skill, desc: it is in the same layer}]
        peers-of-agents:
          files: ["${base-path}/store/**", "${base-path}/internal/draft/**", "!$test"]
          deny: [{pkg: spotter/internal/agents, desc: it is in the same layer}]
        peers-of-draft:
          files: ["${base-path}/store/**", "${base-path}/internal/agents/**", "!$test"]
          deny: [{pkg: spotter/internal/draft, desc: it is in the same layer}]
        peers-of-recorder:
          files: ["${base-path}/internal/catalog/**", "${base-path}/internal/suggest/**", "${base-path}/internal/library/**",
            "${base-path}/internal/discover/**", "${base-path}/internal/daemon/control/**", "!$test"]
          deny: [{pkg: spotter/recorder, desc: it is in the same layer}]
        peers-of-library:
          files: ["${base-path}/recorder/**", "${base-path}/internal/catalog/**", "${base-path}/internal/suggest/**",
            "${base-path}/internal/discover/**", "${base-path}/internal/daemon/control/**", "!$test"]
          deny: [{pkg: spotter/internal/library, desc: it is in the same layer}]
        matcher-internals:
          files: [$all, "!${base-path}/matcher/**", "!${base-path}/bench/**"]
          list-mode: lax
          allow: [spotter/matcher/index, spotter/matcher/routine]
          deny: [{pkg: spotter/matcher/, desc: "use the API of package matcher"}]
    gocognit:
      min-complexity: 30
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - gofmt
    - goimports
  settings:
    goimports:
      local-prefixes:
        - spotter
