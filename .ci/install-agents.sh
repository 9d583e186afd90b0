#!/usr/bin/env bash
# Has the built CLI install the real agents that e2e/agents/ tests. What is there already is kept.
set -euo pipefail

target=${1:?Name the folder that VIBE_TEST_AGENTS will point to.}
vibe=$(dirname "$0")/../dist/vibe.js

# Vibe installs no agent that is on the PATH, and Node's own folder may hold the user's.
programs=$(mktemp -d)
trap 'rm -r "$programs"' EXIT
for program in node npm sh; do ln -s "$(command -v "$program")" "$programs/"; done

for agent in claude codex gemini opencode qwen; do
  PATH=$programs VIBE_DATA_DIR=$target node "$vibe" agents install "$agent"
done
