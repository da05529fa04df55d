#!/usr/bin/env bash
# Trunk runs this last: it adds the WebGPU worker to the page, and seals the site.
set -euo pipefail
lib=$(cd "$(dirname "$0")" && pwd)

if [ -n "${EYELEVEL_WEBGPU_LATER:-}" ] && [ -f "$EYELEVEL_WEBGPU_LATER" ]; then
  # scripts/start waits for this word, and then adds the worker to the site that is being served.
  echo "$TRUNK_DIST_DIR" >"$EYELEVEL_WEBGPU_LATER"
else
  bash "$lib/webgpu-worker.sh" "$TRUNK_STAGING_DIR"
fi
bash "$lib/seal-site.sh"
