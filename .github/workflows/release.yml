# Publishes a release for a tag such as v0.3.0. It is checked with actionlint, and has not been run on GitHub.
name: release
on:
  push:
    tags: ["v*.*.*"]

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # Node does not support single executables on Intel Macs.
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - uses: actions/setup-go@v6
        with:
          go-version-file: scripts/pulumi-cli/go.mod
          cache: false
      - name: Check that the tag is the package's version
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - name: Test the release on this system
        run: npm run test:languages
      - run: npm run release -- --out "$RUNNER_TEMP/release" --repository "$GITHUB_REPOSITORY"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.os }}
          path: ${{ runner.temp }}/release

  publish:
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v7
      - name: Gather one system's files, and the executables of all
        run: |
          for system in */; do (cd "$system" && sha256sum --check --quiet SHA256SUMS); done
          mv ubuntu-24.04 .release
          mv ./*/*-{linux,darwin}-*.tar.gz .release
          cd .release
          rm SHA256SUMS
          sums=$(sha256sum -- *)
          echo "$sums" > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes .release/*
      # Go fetches a module from a tag. This one's commit is on no branch, so the generated code stays out of the history.
      - name: Publish the Go module
        run: |
          git init --quiet .module
          cd .module
          tar -xzf ../.release/pulumi-mijnhost-go-*.tar.gz
          git add sdk
          git -c user.name="$GITHUB_ACTOR" -c user.email="$GITHUB_ACTOR@users.noreply.github.com" commit --quiet --message "Go module $GITHUB_REF_NAME"
          gh auth setup-git
          git push "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY" "HEAD:refs/tags/sdk/$GITHUB_REF_NAME"
