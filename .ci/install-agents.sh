#!/usr/bin/env bash
# Has the built CLI install the real agents that e2e/real-agents/ tests. What is there already is kept.
set -euo pipefail

target=${1:?Name the folder that VIBE_TEST_AGENTS will point to.}
vibe=$(dirname "$0")/../dist/vibe.js

# An agent's install script writes in the home folder, so it gets an empty one.
home=$(mktemp -d)
trap 'rm -r "$home"' EXIT
# Vibe installs no agent that is on the PATH, and Node's own folder may hold the user's.
mkdir "$home/bin"
for program in node npm sh; do ln -s "$(command -v "$program")" "$home/bin/"; done

# Of this machine's settings, only those by which npm reaches its registry are passed on.
network=("npm_config_userconfig=$(npm config get userconfig)" "npm_config_cache=$(npm config get cache)")
for name in npm_config_registry NPM_CONFIG_REGISTRY NODE_EXTRA_CA_CERTS {https,http,no}_proxy {HTTPS,HTTP,NO}_PROXY; do
  [ -z "${!name:-}" ] || network+=("$name=${!name}")
done

for agent in claude codex gemini opencode qwen copilot pi; do
  env -i "${network[@]}" HOME="$home" PATH="$home/bin" VIBE_DATA_DIR="$target" node "$vibe" agents install "$agent"
done

# pi needs a newer Node than Vibe does.
[ -x "$target/node/bin/node" ] ||
  micromamba create --yes --quiet --prefix "$target/node" --override-channels --channel conda-forge nodejs=24

# The ACP client that drives `vibe acp`. It needs that Node too, and is too large to be in every install of Vibe.
[ -f "$target/acpx/node_modules/acpx/dist/cli.js" ] ||
  npm install --prefix "$target/acpx" --ignore-scripts --no-audit --no-fund --loglevel error acpx@0.19.1
