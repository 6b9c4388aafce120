# A well-kept Go service.
files:
  .dockerignore: |
    .git
    node_modules
  .githooks/pre-commit: |
    make lint
  .gitlab-ci.yml: |
    harness-verify:
      script: make all
  .gitlab/merge_request_templates/Default.md: |
    What changes?
  .golangci.yml: |
    version: "2"
  Dockerfile: |
    FROM golang:1.24 AS build
    FROM alpine:3.21
    LABEL maintainer="team@ferry.invalid"
    COPY --from=build /ferry /ferry
    USER app
    HEALTHCHECK CMD ["/ferry", "ping"]
  Dockerfile.dev: |
    FROM golang:1.24
    USER app
  Makefile: |
    all: lint test build
    build: ; go build -trimpath
    lint: ; govulncheck ./...
    test: ; go test -race -coverprofile=cover.out
  ci/pipeline.yml: |
    resources:
      - name: source
        icon: git
        source:
          password: ((registry))
    jobs:
      - name: test
        build_log_retention: { builds: 5 }
        plan: [{ get: source }]
        on_failure: { put: notice }
  docker-compose.yml: |
    services:
      ferry:
        healthcheck: { test: ping }
  ferry.go: |
    package ferry

    var ErrFull = errors.New("full")
  ferry_test.go: |
    package ferry

    func TestBoard(t *testing.T) {}
    func FuzzBoard(f *testing.F) {}
  go.mod: |
    module ferry.invalid/ferry

    go 1.24
  infra/main.tf: |
    resource "azurerm_monitor_diagnostic_setting" "ferry" {}
  k8s/ferry.yaml: |
    hostNetwork: false
    runAsUser: 1000
  vendor/old/old.go: |
    var anything interface{}
git:
  - [tag, -a, v1.0.0, -m, release]
  - [commit, -q, --allow-empty, -m, next]
