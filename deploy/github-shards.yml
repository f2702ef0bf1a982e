# Measures each push to main on four machines, and sends the results to a server. Copy to .github/workflows/.
name: shader history
on:
  push:
    branches: [main]
permissions:
  contents: read
jobs:
  measure:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # push sends the commit's ancestry
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install
        run: |
          sudo apt-get update && sudo apt-get install -y glslang-tools spirv-tools
          go install github.com/shaderbench/shaderbench/cmd/shaderbench@df2ea53575f3 # a pinned commit or tag
      - name: Restore the cache
        uses: actions/cache/restore@v4
        with:
          path: ~/.cache/shaderbench/objects
          key: shaderbench-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shaderbench-shard-${{ matrix.shard }}-
      - name: Measure # status 1 means that some shaders are bad, which the server should hear
        run: shaderbench measure --shard ${{ matrix.shard }}/4 --format json > "$RUNNER_TEMP/results.json" || test $? = 1
      - name: Push
        run: shaderbench push "$RUNNER_TEMP/results.json" --branch main
        env:
          SHADERBENCH_SERVER: ${{ vars.SHADERBENCH_SERVER }}
          SHADERBENCH_TOKEN: ${{ secrets.SHADERBENCH_TOKEN }}
      - name: Prune the cache
        if: ${{ !cancelled() }}
        run: shaderbench prune --older-than 14d
      - name: Save the cache
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/shaderbench/objects
          key: shaderbench-shard-${{ matrix.shard }}-${{ github.run_id }}-${{ github.run_attempt }}
