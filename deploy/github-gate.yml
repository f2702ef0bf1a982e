# Fails a pull request that hurts a shader. Copy to .github/workflows/.
name: shaders
on:
  pull_request:
  push:
    branches: [main] # fills the cache that every pull request starts from
permissions:
  contents: read
jobs:
  compare:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the merge base needs the history
          persist-credentials: false # set to true if shaders are in a private submodule or in Git LFS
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
          key: shaderbench-gate-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: shaderbench-gate-
      - name: Fill the cache
        if: github.event_name == 'push'
        run: shaderbench compare HEAD HEAD
      - name: Compare with the base branch
        if: github.event_name == 'pull_request'
        run: >
          shaderbench compare "origin/$GITHUB_BASE_REF" HEAD --fail-on-regression --format github
          --report "markdown=$GITHUB_STEP_SUMMARY" --report html=shaders.html
      - name: Upload the report
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        uses: actions/upload-artifact@v4
        with:
          name: shader-report
          path: shaders.html
      - name: Prune the cache
        if: ${{ !cancelled() }}
        run: shaderbench prune --older-than 14d
      - name: Save the cache
        if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: ~/.cache/shaderbench/objects
          key: shaderbench-gate-${{ github.run_id }}-${{ github.run_attempt }}
