#!/usr/bin/env bash
# Type-checks the libraries for Windows and macOS, with the features that touch the system.
set -euo pipefail
cd "$(dirname "$0")/../.."
. .ci/tools.sh

targets=(x86_64-pc-windows-msvc aarch64-apple-darwin)
for each in "${targets[@]}"; do
    need_target "$each"
done
PATH=$cross/bin:$PATH cargo check --locked -p scree-scheduler -p scree-physics \
    --features scree-physics/watch,scree-physics/mesh-files "${targets[@]/#/--target=}"
