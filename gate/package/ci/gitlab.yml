# Include this in .gitlab-ci.yml, and fill in EQUIV_REPOSITORY.
equiv:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # The git URL of your copy of equiv. Set it here, since a fork's pipeline does not get the project's variables.
    EQUIV_REPOSITORY: ""
    EQUIV_ARGUMENTS: --allow exercised,unchecked --timeout 1200
    EQUIV_CACHE_DIR: $CI_PROJECT_DIR/.equiv-cache/work
  cache:
    key: equiv
    paths: [.equiv-cache]
    when: always
  script:
    - |
      if ! command -v equiv >/dev/null; then
        command -v git >/dev/null || { apt-get update && apt-get install -y --no-install-recommends ca-certificates git; }
        sources=$(mktemp -d)
        git clone --quiet --depth 1 -- "${EQUIV_REPOSITORY:?must be the git URL of your copy of equiv}" "$sources"
        "$sources/gate/package/ci/install" .equiv-cache/package
      fi
    # The base is never a branch's name, which in a fork's pipeline means the fork's own branch.
    # Where the pipeline runs on the merged result, its commit is not the head of the branch.
    - |
      set -f
      equiv-ci "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}" \
        "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" equiv-report $EQUIV_ARGUMENTS
  artifacts:
    when: always
    expose_as: equiv report
    paths: [equiv-report/]
    reports:
      junit: equiv-report/equiv.xml
