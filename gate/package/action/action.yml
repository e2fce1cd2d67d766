name: equiv
description: Shows what behaviour a change to C or C++ code has changed, and fails on what was not accepted.

inputs:
  arguments:
    description: Options for equiv diff, separated by white space.
    default: --allow exercised,unchecked --timeout 1200
  settings:
    description: Whose equiv.toml to use, that of the base or that of the head.
    default: base
  base:
    description: A full commit id or a branch. The default is the base of the pull request, or the commit before a push.
    default: ""
  head:
    description: A full commit id or a branch. The default is the head of the pull request, or the commit of the event.
    default: ""

outputs:
  reports:
    description: The folder with equiv.json, equiv.md, equiv.sarif, equiv.xml, equiv.html and the evidence.
    value: ${{ steps.places.outputs.reports }}
  status:
    description: The exit status of equiv diff.
    value: ${{ steps.judge.outputs.status }}

runs:
  using: composite
  steps:
    - id: places
      shell: bash
      run: |
        key=$("$GITHUB_ACTION_PATH/../ci/install" --key)
        {
          echo "key=$RUNNER_ARCH-$key"
          echo "package=$RUNNER_TEMP/equiv-package"
          echo "cache=$RUNNER_TEMP/equiv-cache"
          echo "reports=$RUNNER_TEMP/equiv-report"
        } >>"$GITHUB_OUTPUT"

    # Each cache is restored and saved in steps of their own, since actions/cache saves nothing from a job that fails.
    - id: package
      uses: actions/cache/restore@v4
      with:
        path: ${{ steps.places.outputs.package }}
        key: equiv-package-${{ steps.places.outputs.key }}
    - id: install
      shell: bash
      env:
        FOLDER: ${{ steps.places.outputs.package }}
      run: |
        "$GITHUB_ACTION_PATH/../ci/install" "$FOLDER"
    - if: steps.package.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ steps.places.outputs.package }}
        key: equiv-package-${{ steps.places.outputs.key }}

    - uses: actions/cache/restore@v4
      with:
        path: ${{ steps.places.outputs.cache }}
        key: equiv-cache-${{ steps.places.outputs.key }}-${{ github.sha }}
        restore-keys: equiv-cache-${{ steps.places.outputs.key }}-
    - id: judge
      shell: bash
      env:
        ARGUMENTS: ${{ inputs.arguments }}
        BASE: ${{ inputs.base || github.event.pull_request.base.sha || github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        HEAD: ${{ inputs.head || github.event.pull_request.head.sha || github.sha }}
        EQUIV_CACHE_DIR: ${{ steps.places.outputs.cache }}
        EQUIV_SETTINGS: ${{ inputs.settings }}
        REPORTS: ${{ steps.places.outputs.reports }}
      run: |
        # In a container, the workspace belongs to another user.
        git config --global --add safe.directory "$GITHUB_WORKSPACE"
        # The first push of a branch has only zeros before it.
        [[ $BASE =~ ^0*$ ]] && BASE=$DEFAULT_BRANCH
        read -rd '' -a arguments <<<"$ARGUMENTS" || true
        # The report quotes the code under test, which must not be able to give the runner commands.
        token=$(cat /proc/sys/kernel/random/uuid)
        echo "::stop-commands::$token"
        status=0
        equiv-ci "$BASE" "$HEAD" "$REPORTS" "${arguments[@]}" 2>&1 || status=$?
        echo "::$token::"
        [[ ! -f $REPORTS/equiv.md ]] || cat "$REPORTS/equiv.md" >>"$GITHUB_STEP_SUMMARY"
        echo "status=$status" >>"$GITHUB_OUTPUT"
    - uses: actions/cache/save@v4
      with:
        path: ${{ steps.places.outputs.cache }}
        key: equiv-cache-${{ steps.places.outputs.key }}-${{ github.sha }}

    - id: verdict
      shell: bash
      env:
        STATUS: ${{ steps.judge.outputs.status }}
      run: exit "$STATUS"
