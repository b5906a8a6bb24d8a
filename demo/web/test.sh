#!/usr/bin/env bash
# Builds the page unoptimised, and uses it in headless Chromium. Installs what it lacks.
#
#   demo/web/test.sh [SCREE]     SCREE is the native command; default: target/debug/scree
set -euo pipefail
scree=${1:+$(realpath "$1")}
cd "$(dirname "$0")/../.."
. .ci/tools.sh

need_target wasm32-unknown-unknown
need node nodejs
need npm npm
need "${CHROMIUM:=chromium}" chromium
npm install --silent --no-package-lock --no-audit --prefix demo/web

PATH=$cross/bin:$PATH cargo run --locked -p scree-web -- --unoptimised
PAGE=$target/web SCREE=${scree:-$target/debug/scree} CHROMIUM=$(command -v "$CHROMIUM") node demo/web/test.mjs
