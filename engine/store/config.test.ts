import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { readUserConfig, tokenNamesIn, userConfigFile } from "./config.ts";

function dataDirWith(config: string | Buffer): string {
  const dataDir = mkdtempSync(join(tmpdir(), "vibe-config-"));
  onTestFinished(() => rmSync(dataDir, { recursive: true }));
  writeFileSync(userConfigFile(dataDir), config);
  return dataDir;
}

test.each([
  ["as UTF-16", Buffer.from('\ufeff{ "forges": [{ "token_env": "MINE" }] }', "utf16le")],
  ["with bare keys and single quotes", "{ forges: [{ token_env: 'MINE' }] }"],
  ["with curly quotes", "{ “forges”: [{ “token_env”: “MINE” }] }"],
  ["with a misspelt key", '{ "forges": [{ "tokenEnv": "$MINE" }] }'],
])("a token's variable is known in a config that is saved %s", (_how, config) => {
  expect(tokenNamesIn(dataDirWith(config))()).toEqual(["MINE"]);
});

test("a forge's address takes no login, which would get into every run's log", () => {
  const dataDir = dataDirWith('{ "forges": [{ "kind": "gitea", "url": "https://me:hunter2@git.example.com" }] }');

  expect(() => readUserConfig(dataDir)).toThrow(/^(?!.*hunter2).*Leave the login out/);
});
