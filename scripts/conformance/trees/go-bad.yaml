# A neglected Go service.
files:
  .gitlab-ci.yml: |
    build:
      script: go build
  .golangci.yaml: |
    linters: {}
  Dockerfile: |
    FROM golang
    ARG DEPLOY_TOKEN
    COPY .env /
    USER root
  ci/pipeline.yml: |
    type: docker-image
    password: placeholder
  docker-compose.yml: |
    services:
      ferry:
        privileged: true
        volumes: [/var/run/docker.sock]
  ferry.go: |
    package ferry

    var Full = errors.New("full")
    var seats sync.Map
    var anything interface{}
  ferry_test.go: |
    package ferry
  go.mod: |
    // To be filled in.
  infra/main.tf: |
    cidr_blocks = ["0.0.0.0/0"]
    acl = "public-read"
  k8s/ferry.yaml: |
    hostNetwork: true
    runAsUser: 0
git:
  - [tag, v0.1.0]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
  - [commit, -q, --allow-empty, -m, wip]
