name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - run: .ci/run

  slow:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - run: scripts/test slow

  # .ci/run builds every variant on all the dependencies, so only this shows that each has those it needs.
  variants:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - run: cargo check --locked --package eyelevel --no-default-features
      - run: cargo check --locked --package eyelevel

  package:
    if: github.ref_type == 'tag'
    needs: [test, slow, variants]
    runs-on: ubuntu-24.04
    # Ubuntu 22.04 with compilers. A program may need a C library as new as the one that it was built on.
    container: buildpack-deps:jammy
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: ./.github/actions/rust
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/package
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: target/package/*.*gz
          if-no-files-found: error

  release:
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: package
          path: package
      - name: Run the program on the oldest systems that it is for
        run: |
          for image in ubuntu:22.04 debian:12; do
            docker run --rm --network none --volume "$PWD:/work:ro" --workdir /work "$image" bash scripts/lib/try-archive.sh package/*.tar.gz
          done
      - name: Publish the archive and the JavaScript package
        run: gh release create "$GITHUB_REF_NAME" package/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}

  # Any page on the same origin could read the drafts, so this needs a domain that serves nothing else.
  page:
    if: vars.PAGE_DOMAIN != ''
    needs: release
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - name: Refuse an origin that other sites share
        run: |
          if [[ ${GITHUB_REPOSITORY,,} = *.github.io ]]; then
            echo "::error::The owner's other sites are served under this repository's domain. Publish from another repository."
            exit 1
          fi
          address=$(gh api "repos/$GITHUB_REPOSITORY/pages" --jq .html_url)
          if [ "${address%/}" != "https://${PAGE_DOMAIN,,}" ] || [[ $PAGE_DOMAIN = */* ]]; then
            echo "::error::The page would be at $address. Set PAGE_DOMAIN to a bare domain, make that the custom domain of Pages, and enforce HTTPS."
            exit 1
          fi
        env:
          GH_TOKEN: ${{ github.token }}
          PAGE_DOMAIN: ${{ vars.PAGE_DOMAIN }}
      - uses: actions/download-artifact@v4
        with:
          name: package
      - run: tar -xzf ./*.tar.gz --strip-components 1
      - run: ./eyelevel add-to-site site open research open-thorough
      - uses: actions/upload-pages-artifact@v3
        with:
          path: site
      - id: deploy
        uses: actions/deploy-pages@v4
