# An image for Vibe's pods: git, Node and agents. Add what your project's setup and checks need. See docs/guides/runners.md.
FROM node:22-bookworm-slim

RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git procps \
  && rm -rf /var/lib/apt/lists/*

# The versions that Vibe installs on your own machine. Keep those that you use.
ARG AGENTS="@agentclientprotocol/claude-agent-acp@0.101.0 @agentclientprotocol/codex-acp@2.13.0 @google/gemini-cli@0.72.0"
RUN npm install --global $AGENTS && npm cache clean --force

# This is the user "node". A cluster that forbids root can tell only by a number.
USER 1000:1000
