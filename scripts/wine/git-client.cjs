// Stands in for git.exe under Wine, and has `git-server.ts` run Linux's git.
const { readFileSync, writeFileSync } = require("node:fs");
const { request } = require("node:http");
const { json } = require("node:stream/consumers");

let input = "";
try {
  input = readFileSync(0, "base64");
} catch {
  // There is none.
}

async function finish(response) {
  const { code, stdout, stderr } = await json(response);
  if (stdout) writeFileSync(1, stdout, "base64");
  if (stderr) writeFileSync(2, stderr, "base64");
  process.exit(code);
}

request(process.env.GIT_SERVER, { method: "POST" }, (response) => void finish(response)).end(
  JSON.stringify({ args: process.argv.slice(2), cwd: process.cwd(), env: process.env, input }),
);
