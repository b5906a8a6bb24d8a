#!/bin/sh
# Builds Scree with no compiler flags and the other engines for this CPU, then compares them.
# For the options: tests/peers/run.sh --help
set -eu
here=$(dirname "$0")
target=${CARGO_TARGET_DIR:-$here/target}

build() {
    folder=$1
    shift
    cargo build --release --manifest-path "$here/Cargo.toml" --target-dir "$target/$folder" "$@"
}

arguments=" $* "
case $arguments in
*" --no-build "*) ;;
*)
    RUSTFLAGS="" build plain -p scree-peers -p run-scree
    case $arguments in
    *" --engines scree "* | *" --help "* | *" --write-scenes "*) ;;
    *)
        # The C flags are those of a CMake release build: without NDEBUG the assertions stay in.
        for peer in ${PEERS:-rapier box}; do
            RUSTFLAGS="-C target-cpu=native" CFLAGS="-O3 -march=native -DNDEBUG" \
                build native -p run-others --no-default-features --features "$peer"
        done
        ;;
    esac
    ;;
esac
exec "$target/plain/release/scree-peers" "$@"
