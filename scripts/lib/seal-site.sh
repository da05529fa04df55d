#!/usr/bin/env bash
# Names the built page's code folder after its contents, and lists those for the service worker.
# So a page, cached or not, can only ever load the files of its own release.
set -euo pipefail
cd "$TRUNK_STAGING_DIR"

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum "$@"; else shasum -a 256 "$@"; fi
}

rewrite() {
  sed "$2" "$1" >"$1.new"
  mv "$1.new" "$1"
}

if [ -d app ]; then
  folder=app-$(sha256 index.html service-worker.js site.webmanifest app/* | sha256 | cut -c1-12)
  mv app "$folder"
  rewrite index.html "/<!--.*-->/d; s|\"app/|\"$folder/|g"
  rewrite site.webmanifest "s|\"app/|\"$folder/|g"
else
  # A sealed site that has gained the WebGPU worker keeps its folder, so open tabs go on working.
  folder=$(echo app-*)
fi
files=$(sha256 "$folder"/* | awk '{ printf "\"%s\": \"%s\", ", $2, $1 }')
rewrite service-worker.js "s|^const RELEASE = .*|const RELEASE = { folder: \"$folder\", files: { $files} };|"
