#!/usr/bin/env bash
# Runs window.rs under Xvfb, with Mesa's software Vulkan. Arguments go to `cargo test`.
set -euo pipefail
cd "$(dirname "$0")/../.."
. .ci/tools.sh

libraries=/usr/lib/x86_64-linux-gnu
need Xvfb xvfb
need xauth xauth
need $libraries/libvulkan_lvp.so mesa-vulkan-drivers
need $libraries/libxkbcommon-x11.so.0 libxkbcommon-x11-0
need $libraries/libXcursor.so.1 libxcursor1
need $libraries/libXi.so.6 libxi6

env -u WAYLAND_DISPLAY xvfb-run -a cargo test "$@" --test window -- --ignored
