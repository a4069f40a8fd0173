# A tag such as v0.2.0 publishes both images and the package. deploy/README.md lists what to set.
name: Release

on:
  push:
    tags: ['v*']

permissions: {}

concurrency: release-${{ github.ref }}

env:
  REGISTRY: ${{ vars.IMAGE_REGISTRY }}
  TAG: ${{ github.ref_name }}

jobs:
  package:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Check the tag and the registry
        run: |
          version=$(node --print "require('./package.json').version")
          if [ "$TAG" != "v$version" ]; then
            echo "::error::The tag is $TAG, but package.json says $version."
            exit 1
          fi
          if [ -z "$REGISTRY" ]; then
            echo "::error::Set the variable IMAGE_REGISTRY to where the images go, as HOST/OWNER."
            exit 1
          fi
      - run: npm ci --include=dev --ignore-scripts --no-audit --no-fund
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: package
          path: bloom-orchestrator-*.tgz
          if-no-files-found: error

  checks:
    needs: package
    uses: ./.github/workflows/ci.yml
    permissions:
      contents: read

  # Each kind of machine builds its own, so that the very images that are pushed have been run.
  images:
    needs: checks
    strategy:
      matrix:
        include:
          - { os: ubuntu-24.04, arch: amd64 }
          - { os: ubuntu-24.04-arm, arch: arm64 }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    permissions:
      contents: read
      packages: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/try-images
      - name: Push
        env:
          ARCH: ${{ matrix.arch }}
          USERNAME: ${{ vars.IMAGE_REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.IMAGE_REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          for image in bloom bloom-host; do
            docker tag "$image" "$REGISTRY/$image:${TAG#v}-$ARCH"
            docker push "$REGISTRY/$image:${TAG#v}-$ARCH"
          done

  # It runs none of the repo's code, as it alone may write to the repo.
  publish:
    needs: images
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
      packages: write
    steps:
      - name: Give both kinds of each image one name
        env:
          USERNAME: ${{ vars.IMAGE_REGISTRY_USER || github.actor }}
          PASSWORD: ${{ secrets.IMAGE_REGISTRY_PASSWORD || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
          for image in bloom bloom-host; do
            name=$REGISTRY/$image:${TAG#v}
            docker buildx imagetools create --tag "$name" "$name-amd64" "$name-arm64"
          done
      - uses: actions/download-artifact@v5
        with:
          name: package
      - name: Make the release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: |
          sha256sum bloom-orchestrator-*.tgz >SHA256SUMS
          gh release create "$TAG" bloom-orchestrator-*.tgz SHA256SUMS \
            --verify-tag --generate-notes --prerelease="$PRERELEASE"
