#!/usr/bin/env bash
# Runs the tests of the scheduler's unsafe code under valgrind. Installs that if it is missing.
#
#   scheduler/tests/valgrind.sh [CARGO_ARGUMENT...]     default: --workspace, which `.ci/run` has built
set -euo pipefail
cd "$(dirname "$0")/../.."

if ! command -v valgrind >/dev/null; then
    root=()
    [ "$(id -u)" = 0 ] || root=(sudo)
    "${root[@]}" apt-get update -q
    "${root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qy --no-install-recommends valgrind
fi

[ $# -gt 0 ] || set -- --workspace
# Valgrind runs one thread at a time, so without fair turns a spinning worker starves the others.
runner='["valgrind", "--quiet", "--error-exitcode=1", "--fair-sched=yes"]'
cargo --config "target.'cfg(all())'.runner = $runner" test "$@" --locked --test scheduler -- \
    handles:: clearing:: commands:: params::
