#!/usr/bin/env bash
# Builds the WebGPU worker, and copies it into the code folder of the site that is given.
set -euo pipefail
site=$1
source "$(dirname "$0")/setup.sh"

# Without the settings that the page's own Trunk passes to its hooks.
unset "${!TRUNK_@}"
run_trunk build --log error --config web/webgpu/Trunk.toml --dist "$webgpu_build"
cp "$webgpu_build"/worker-webgpu* "$site"/app*/
