name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  publish:
    needs: ci
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    permissions:
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: rustup toolchain install && rustup target add aarch64-unknown-linux-gnu
      - name: Check that the tag is the crate's version, which the packages are tagged with
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"

      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: scripts/install-tools debian crossplane
      - run: sudo apt-get update && sudo apt-get install --yes crossbuild-essential-arm64

      - run: scripts/build-packages --registry "ghcr.io/${GITHUB_REPOSITORY_OWNER,,}" --arch amd64,arm64
      - run: docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
      - run: scripts/push-packages

      - name: Publish the binaries and the install manifests
        run: |
          for arch in amd64 arm64; do
            cp "$(scripts/build-binary "$arch")" "dist/function-platform-linux-$arch"
          done
          tar -czf dist/install.tar.gz install presets dist/package/install
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes dist/function-platform-linux-* dist/install.tar.gz
