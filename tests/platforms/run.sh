#!/usr/bin/env bash
# Checks that the scenes of src/set give the same bits on every platform, and that a snapshot taken
# on one goes on identically on another. For x86-64 Linux; installs what it lacks with apt-get.
#
#   tests/platforms/run.sh [PLATFORM...]     default: debug arm wasm wasm-simd
#
# Each is compared with the native release build.
set -euo pipefail
cd "$(dirname "$0")/../.."
. .ci/tools.sh

work=$target/platforms
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown
platforms=("$@")
[ $# -gt 0 ] || platforms=(debug arm wasm wasm-simd)

install_for() {
    case $1 in
    release) need nm binutils ;;
    debug) ;;
    arm)
        need qemu-aarch64 qemu-user
        need aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu
        need /usr/aarch64-linux-gnu/lib/libc.so libc6-dev-arm64-cross
        need_target $arm
        ;;
    wasm | wasm-simd)
        need node nodejs
        need_target $wasm
        ;;
    *)
        echo "no platform $1; there are debug, arm, wasm and wasm-simd" >&2
        exit 2
        ;;
    esac
}

export CARGO_INCREMENTAL=0 RUSTFLAGS=

# Each has a folder of its own, so that all can be built at once.
build() {
    local package=(--quiet --locked -p scree-platforms --target-dir "$work/$1")
    case $1 in
    release)
        cargo build "${package[@]}" --release
        ;;
    debug)
        # Without the workspace's override, so that nothing at all is optimised.
        cargo build "${package[@]}" --config profile.dev.package.scree-physics.opt-level=0
        ;;
    arm)
        PATH=$cross/bin:$PATH CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc \
            cargo build "${package[@]}" --release --target $arm
        ;;
    wasm | wasm-simd)
        local simd=-simd128
        [ "$1" = wasm ] || simd=+simd128
        PATH=$cross/bin:$PATH RUSTFLAGS="-C target-feature=$simd" \
            cargo rustc "${package[@]}" --release --target $wasm --lib --crate-type cdylib
        ;;
    esac
}

# on PLATFORM record|check RECORDER
on() {
    local job=("$2" "$work/$3.recording")
    case $1 in
    release | debug) "$work/$1/$1/scree-platforms" "${job[@]}" ;;
    arm) qemu-aarch64 -L /usr/aarch64-linux-gnu "$work/arm/$arm/release/scree-platforms" "${job[@]}" ;;
    wasm | wasm-simd) node tests/platforms/wasm.mjs "$work/$1/$wasm/release/scree_platforms.wasm" "${job[@]}" ;;
    esac
}

# compare CHECKER RECORDER
compare() {
    local result
    result=$(on "$1" check "$2") || { echo "$1 differs from $2" >&2; return 1; }
    printf '%-10s against %-10s %s\n' "$1" "$2" "$result"
}

cross_check() {
    # A check plays each scene many times, and unoptimised or emulated, once is slow enough.
    case $1 in
    release | debug | arm) ;;
    *) compare "$1" release ;;
    esac
    [ "$1" = release ] || on "$1" record "$1"
    compare release "$1"
}

# for_all_platforms COMMAND: all at once, since much of each runs on one core.
for_all_platforms() {
    local jobs=() status=0
    for platform in release "${platforms[@]}"; do
        "$1" "$platform" &
        jobs+=($!)
    done
    for job in "${jobs[@]}"; do
        wait "$job" || status=1
    done
    return $status
}

for platform in release "${platforms[@]}"; do
    install_for "$platform"
done
for_all_platforms build

# A kernel that is not inlined into its AVX2 function gives the same bits, at a tenth of the speed.
if nm "$work/release/release/scree-platforms" | grep _mm256_; then
    echo "these intrinsics are called, and not inlined" >&2
    exit 1
fi

on release record release
for_all_platforms cross_check
