#!/usr/bin/env bash
# Checks that the scenes of src/set give the same bits on every platform, and that a snapshot taken
# on one goes on identically on another. For x86-64 Linux; installs what it lacks with apt-get.
#
#   tests/platforms/run.sh [PLATFORM...]     default: debug arm wasm wasm-simd
#
# Each is compared with the native release build. SCREE_CROSS is where the cross toolchain is kept.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(realpath -m "${CARGO_TARGET_DIR:-target}/platforms")
cross=${SCREE_CROSS:-$work/toolchain}
cross_version=1.94.0
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown
platforms=("$@")
[ $# -gt 0 ] || platforms=(debug arm wasm wasm-simd)

# need FILE_OR_COMMAND PACKAGE
need() {
    if [ -e "$1" ] || command -v "$1" >/dev/null; then return; fi
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    [ -n "${lists_are_fresh:-}" ] || "${root[@]}" apt-get update -q
    lists_are_fresh=yes
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$2"
}

# cross_cargo TARGET ARGUMENT...: with conda-forge's toolchain where there is micromamba, else rustup's.
cross_cargo() {
    local target=$1 command=$2
    shift 2
    if [ ! -d "$cross/lib/rustlib/$target" ]; then
        if command -v micromamba >/dev/null; then
            micromamba create -qy -p "$cross" -c conda-forge \
                rust=$cross_version rust-std-$arm=$cross_version rust-std-$wasm=$cross_version
        else
            rustup target add "$target"
        fi
    fi
    PATH=$cross/bin:$PATH cargo "$command" "${package[@]}" --release --target "$target" \
        --target-dir "$work/cross" "$@"
}

package=(--locked -p scree-platforms)
export CARGO_INCREMENTAL=0 RUSTFLAGS=

build() {
    case $1 in
    release)
        cargo build "${package[@]}" --target-dir "$work/native" --release
        ;;
    debug)
        # Without the workspace's override, so that nothing at all is optimised.
        cargo build "${package[@]}" --target-dir "$work/native" \
            --config profile.dev.package.scree-physics.opt-level=0
        ;;
    arm)
        need qemu-aarch64 qemu-user
        need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
        need /usr/aarch64-linux-gnu/lib/libc.so libc6-dev-arm64-cross
        CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc cross_cargo $arm build
        ;;
    wasm | wasm-simd)
        need node nodejs
        local simd=-simd128
        [ "$1" = wasm ] || simd=+simd128
        RUSTFLAGS="-C target-feature=$simd" cross_cargo $wasm rustc --lib --crate-type cdylib
        cp "$work/cross/$wasm/release/scree_platforms.wasm" "$work/$1.wasm"
        ;;
    *)
        echo "no platform $1; there are debug, arm, wasm and wasm-simd" >&2
        exit 2
        ;;
    esac
}

# on PLATFORM record|check RECORDER
on() {
    local job=("$2" "$work/$3.recording")
    case $1 in
    release | debug) "$work/native/$1/scree-platforms" "${job[@]}" ;;
    arm) qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/cross/$arm/release/scree-platforms" "${job[@]}" ;;
    wasm | wasm-simd) node tests/platforms/wasm.mjs "$work/$1.wasm" "${job[@]}" ;;
    esac
}

# compare CHECKER RECORDER
compare() {
    printf '%-10s against %-10s ' "$1" "$2"
    on "$1" check "$2" || failed=yes
}

for platform in release "${platforms[@]}"; do
    build "$platform"
done

# A kernel that is not inlined into its AVX2 function gives the same bits, at a tenth of the speed.
need nm binutils
if nm "$work/native/release/scree-platforms" | grep _mm256_; then
    echo "these intrinsics are called, and not inlined" >&2
    failed=yes
fi

on release record release
compare release release
for platform in "${platforms[@]}"; do
    compare "$platform" release
    on "$platform" record "$platform"
    compare release "$platform"
done
[ -z "${failed:-}" ]
