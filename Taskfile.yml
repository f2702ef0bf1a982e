version: "3"

tasks:
  build:
    desc: Build ./shaderbench
    cmds:
      - go build -trimpath ./cmd/shaderbench

  test:
    desc: Run all tests
    cmds:
      - go test ./...

  lint:
    desc: Check the Go code and the browser scripts (needs golangci-lint and Node.js)
    cmds:
      - go vet ./...
      - golangci-lint run ./...
      - test -d dashboard/node_modules || npm ci --prefix dashboard
      - npm run --silent --prefix dashboard lint

  bench:
    desc: Time the compiler on each built-in shader, or run the benchmarks given after --
    cmds:
      - go test -run '^$' {{.CLI_ARGS | default "-bench Compile -benchtime 50x ./bench/..."}}

  bench:peers:
    desc: Compare with Mesa's ACO and brw on the built-in corpus, or on the flags and paths given after --
    cmds:
      - go run ./bench/tools/peers {{.CLI_ARGS}}

  bench:passes:
    desc: Print what each value of each pass is worth on the built-in corpus, or on the paths given after --
    cmds:
      - go run ./bench/tools/passes {{.CLI_ARGS}}

  bench:accuracy:
    desc: Compare the timing model with the GPU measurements in SHADERBENCH_HARDWARE_DATA (needs glslang and clang)
    cmds:
      - go run ./bench/tools/accuracy {{.CLI_ARGS}}

  shaders:
    desc: Rebuild the built-in corpus's SPIR-V (needs glslang)
    cmds:
      - go generate ./shaders

  release:
    desc: Build an archive for this system in dist/
    vars:
      VERSION:
        sh: git describe --tags --always --dirty
      NAME: shaderbench-{{.VERSION}}-{{OS}}-{{ARCH}}
    cmds:
      - rm -rf dist
      - go build -trimpath -ldflags '-s -w -X main.version={{.VERSION}}' -o dist/{{.NAME}}/ ./cmd/shaderbench
      - cp -R README.md CHANGELOG.md LICENSE docs deploy dist/{{.NAME}}/
      - cp dashboard/static/echarts/LICENSE dist/{{.NAME}}/LICENSE.echarts
      - cp dashboard/static/echarts/NOTICE dist/{{.NAME}}/NOTICE.echarts
      - tar -czf dist/{{.NAME}}.tar.gz -C dist {{.NAME}}

  check:portable:
    desc: Check that the code compiles for macOS and Windows
    cmds:
      - CGO_ENABLED=0 GOOS=darwin GOARCH=arm64 go build ./...
      - CGO_ENABLED=0 GOOS=windows GOARCH=amd64 go build ./...

  check:install:
    desc: Install the last commit both ways, and run the main job outside the checkout
    deps: [release]
    cmds:
      - .ci/check-install
