# Gates merge requests, and records the default branch on four machines. Add to .gitlab-ci.yml, and set
# SHADERBENCH_SERVER and SHADERBENCH_TOKEN (masked and protected) as CI variables.
.shaderbench:
  image: golang:1.26
  variables:
    GIT_DEPTH: 0
    SHADERBENCH_CACHE: $CI_PROJECT_DIR/.shaderbench-cache
  cache:
    key: $CI_JOB_NAME_SLUG
    paths: [.shaderbench-cache/objects]
    when: always
  before_script:
    - apt-get update && apt-get install -y glslang-tools spirv-tools
    - go install github.com/shaderbench/shaderbench/cmd/shaderbench@df2ea53575f3 # a pinned commit or tag
  after_script:
    - shaderbench prune --older-than 14d

shader-gate:
  extends: .shaderbench
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - shaderbench compare "$CI_MERGE_REQUEST_DIFF_BASE_SHA" HEAD --fail-on-regression --report html=shaders.html
  artifacts:
    when: always
    expose_as: Shader report
    paths: [shaders.html]

shader-history:
  extends: .shaderbench
  rules:
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  parallel: 4
  script:
    - shaderbench measure --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --format json > results.json || test $? = 1
    - shaderbench push results.json --branch "$CI_COMMIT_BRANCH"
