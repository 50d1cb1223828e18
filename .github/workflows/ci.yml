name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-latest
    container: debian:12
    timeout-minutes: 90
    steps:
      - name: Install what the next steps need
        run: apt-get update && apt-get install -y --no-install-recommends bzip2 ca-certificates curl git
      - uses: actions/checkout@v4
      # For a lavapipe that has ray queries.
      - uses: mamba-org/setup-micromamba@v2
      - name: Install DXC
        run: |
          curl -fsSLo /tmp/dxc.tar.gz https://github.com/microsoft/DirectXShaderCompiler/releases/download/v1.8.2502/linux_dxc_2025_02_20.x86_64.tar.gz
          echo 'e0580d90dbf6053a783ddd8d5153285f0606e5deaad17a7a6452f03acdf88c71  /tmp/dxc.tar.gz' | sha256sum --check
          tar -xzf /tmp/dxc.tar.gz -C /usr/local
          chmod +x /usr/local/bin/dxc
          ldconfig
      - name: Build and test
        run: |
          git config --global --add safe.directory "$PWD"
          .ci/run
