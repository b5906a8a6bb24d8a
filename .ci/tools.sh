# Installs what a check lacks. Sourced from the root of the checkout, on x86-64 Debian or Ubuntu.
# SCREE_CROSS is where the cross toolchain is kept; put "$cross/bin" first in PATH to use it.

target=$(realpath -m "${CARGO_TARGET_DIR:-target}")
cross=${SCREE_CROSS:-$target/platforms/toolchain}
cross_version=1.94.0

# need FILE_OR_COMMAND PACKAGE
need() {
    if [ -e "$1" ] || command -v "$1" >/dev/null; then return; fi
    local root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    [ -n "${lists_are_fresh:-}" ] || "${root[@]}" apt-get update -q
    lists_are_fresh=yes
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends "$2"
}

# need_target TARGET: from conda-forge's toolchain where there is micromamba, else from rustup's.
need_target() {
    if [ -d "$cross/lib/rustlib/$1" ]; then return; fi
    if command -v micromamba >/dev/null; then
        local verb=create
        [ ! -d "$cross/conda-meta" ] || verb=install
        micromamba $verb -qy -p "$cross" -c conda-forge rust=$cross_version "rust-std-$1=$cross_version"
    else
        rustup target add "$1"
    fi
}
