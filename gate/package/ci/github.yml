# Copy this to .github/workflows/equiv.yml, and put your copy of equiv in place of OWNER/equiv.
name: equiv

on:
  pull_request:
  merge_group:
  push:
    branches: [main] # this run fills the cache that every pull request reads

permissions:
  contents: read

jobs:
  equiv:
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      # Without git, the checkout would have no history. Add the -dev packages that your code needs.
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd
      - uses: actions/checkout@v4
      - uses: actions/checkout@v4
        with:
          repository: OWNER/equiv # not a repository variable, which a fork's pull request does not get
          path: .equiv
      - id: equiv
        uses: ./.equiv/gate/package/action
        with:
          arguments: --allow exercised,unchecked --timeout 1200
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: equiv-report
          path: ${{ steps.equiv.outputs.reports }}
