#!/usr/bin/env bash
# Installs the real agents that e2e/agents/ tests, each in a folder of its own, at the versions tested.
set -euo pipefail

target=${1:?Name the folder that VIBE_TEST_AGENTS will point to.}

install_agent() {
  mkdir -p "$target/$1"
  npm install --prefix "$target/$1" --save-exact --ignore-scripts --no-audit --no-fund --loglevel error "$2"
}

install_agent claude @agentclientprotocol/claude-agent-acp@0.101.0
