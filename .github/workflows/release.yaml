# Set the repository variable REGISTRY, such as ghcr.io/OWNER. Any other
# registry also needs the secrets REGISTRY_USERNAME and REGISTRY_PASSWORD.
name: Release

on:
  push:
    tags: ["v[0-9]*"]

permissions:
  contents: read

jobs:
  ci:
    uses: ./.github/workflows/ci.yaml

  release:
    needs: ci
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: write
      packages: write
    env:
      REGISTRY: ${{ vars.REGISTRY }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - name: Check the registry and the tag
        run: |
          : "${REGISTRY:?set the repository variable REGISTRY}"
          grep -x "appVersion: ${GITHUB_REF_NAME#v}" deploy/helm/kubelog-exporter/Chart.yaml
      - uses: actions/setup-go@v5
        with:
          go-version: "1.26"
          check-latest: true
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Log in to the registry
        env:
          USERNAME: ${{ secrets.REGISTRY_USERNAME || github.actor }}
          # The repository's token goes to no registry but GitHub's own.
          PASSWORD: ${{ secrets.REGISTRY_PASSWORD || (startsWith(vars.REGISTRY, 'ghcr.io/') && github.token) || '' }}
        run: docker login "${REGISTRY%%/*}" --username "$USERNAME" --password-stdin <<<"$PASSWORD"
      - run: make release REGISTRY="$REGISTRY" HOMEPAGE="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
      - name: Publish the files
        env:
          GH_TOKEN: ${{ github.token }}
        working-directory: dist
        run: |
          mapfile -t files < <(awk '{ print $2 }' sha256sums.txt)
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes sha256sums.txt "${files[@]}"
