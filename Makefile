# Needs Go 1.27. `make e2e` also needs Node.js 26, Linux and tmux. .ci/run installs the rest and runs every check.

GOLANGCI_LINT ?= go run github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.16.0

.PHONY: build test e2e lint bench

# The hook starts faster without cgo.
build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/...

test:
	go test ./...

e2e:
	npm ci --prefix internal/e2e
	internal/e2e/node_modules/.bin/tsc --project internal/e2e/tsconfig.opencode.json
	go test -tags e2e -timeout 40m ./internal/e2e

lint:
	$(GOLANGCI_LINT) run --build-tags e2e --timeout 20m ./...
	go vet -tags e2e ./...

# HISTORIES names .turns.jsonl files. Without it, the turns are synthetic.
bench:
	go run ./bench/speed $(HISTORIES)
