# Include this in .gitlab-ci.yml, and set the variable EQUIV_REPOSITORY to the git URL of your copy of equiv.
equiv:
  image: debian:12
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    EQUIV_ARGUMENTS: --allow unknown --timeout 1200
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
    # Where the pipeline runs on the merged result, its commit is not the head of the branch.
    - |
      set -f
      equiv-ci "${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_TARGET_BRANCH_NAME}" \
        "${CI_MERGE_REQUEST_SOURCE_BRANCH_SHA:-$CI_COMMIT_SHA}" equiv-report $EQUIV_ARGUMENTS
  artifacts:
    when: always
    expose_as: equiv report
    paths: [equiv-report/]
    reports:
      junit: equiv-report/equiv.xml
