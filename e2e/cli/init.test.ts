import { expect, test } from "vitest";
import type { Files } from "../support/folder.ts";
import { createWorld } from "../support/world.ts";

const NODE_PROJECT = {
  "package.json": { scripts: { test: "vitest", lint: "oxlint", dev: "vite" } },
  "package-lock.json": {},
  ".gitignore": ".env\nnode_modules\n",
};

test("writes the checks, the setup and the ignored files that a worktree would lack", async () => {
  const world = createWorld({ files: { ...NODE_PROJECT, ".env.example": "", "api/index.js": "" } });
  world.project.write({ ".env": "KEY=1", "api/.env": "KEY=2", "node_modules/library/.env": "" });

  const init = await world.vibe("init");

  expect(init.exitCode).toBe(0);
  expect(init.stdout).toMatch(/npm run lint[^]*npm ci[^]*\.env[^]*Wrote .*config\.json/);
  expect(JSON.parse(world.project.read(".vibe/config.json"))).toEqual({
    checks: ["npm run lint", "npm test"],
    setup: ["npm ci"],
    copy: [".env", "api/.env"],
    dev: "npm run dev -- --port $PORT --strictPort",
  });
  expect(world.project.git("status", "--porcelain", "--untracked-files=all")).toBe("?? .vibe/config.json");
});

test("keeps the keys and comments that the config has, and a second time changes nothing", async () => {
  const config = '{\n  // Ours.\n  "checks": ["make ci"]\n}\n';
  const world = createWorld({ files: { ...NODE_PROJECT, ".vibe/config.json": config } });

  expect((await world.vibe("init", "--json")).json.written).toEqual(["setup", "dev"]);
  const written = world.project.read(".vibe/config.json");
  expect(written).toContain("// Ours.");
  expect(written).toContain('"make ci"');

  expect((await world.vibe("init")).stdout).toContain("Nothing to add");
  expect(world.project.read(".vibe/config.json")).toBe(written);
});

test.each<[Files, string | undefined, string[] | undefined]>([
  [
    { "package.json": { scripts: { dev: "vite" } }, "pnpm-lock.yaml": "", "src/a.test.ts": "" },
    "pnpm run dev --port $PORT --strictPort",
    ["*.test.*"],
  ],
  [{ "package.json": { scripts: { start: "node cli.js", test: "jest" } }, "test/a.js": "" }, undefined, ["test"]],
  [{ Gemfile: "", "bin/rails": "" }, "bin/rails server --port $PORT", undefined],
])("proposes the dev server and the tests of %j", async (files, dev, tests) => {
  const world = createWorld({ files });

  await world.vibe("init");

  const config = JSON.parse(world.project.read(".vibe/config.json"));
  expect([config.dev, config.tests]).toEqual([dev, tests]);
});

test("leaves a broken config as it is", async () => {
  const world = createWorld({ files: { ...NODE_PROJECT, ".vibe/config.json": "{ oops" } });

  expect((await world.vibe("init", "--json")).json.error.code).toBe("bad_config");
  expect(world.project.read(".vibe/config.json")).toBe("{ oops");
});

const scripts = { test: "jest" };

test.each<[string, Files, string[], string[]]>([
  ["pnpm", { "package.json": { scripts }, "pnpm-lock.yaml": "" }, ["pnpm test"], ["pnpm install --frozen-lockfile"]],
  [
    "modern Yarn",
    { "package.json": { scripts }, "yarn.lock": "", ".yarnrc.yml": "" },
    ["yarn test"],
    ["yarn install --immutable"],
  ],
  ["Bun", { "package.json": { scripts }, "bun.lock": "" }, ["bun run test"], ["bun install --frozen-lockfile"]],
  [
    "npm with no lockfile",
    { "package.json": { scripts, devDependencies: { jest: "30" } } },
    ["npm test"],
    ["npm install --no-package-lock"],
  ],
  ["npm's placeholder test", { "package.json": { scripts: { test: 'echo "Error: no test specified"' } } }, [], []],
  ["a broken package.json", { "package.json": "{" }, [], []],
  ["Cargo beside a Makefile", { "Cargo.toml": "", Makefile: "test:\n" }, ["cargo test"], []],
  ["Go", { "go.mod": "" }, ["go vet ./...", "go test ./..."], []],
  ["uv", { "pyproject.toml": "[tool.pytest]", "uv.lock": "" }, ["uv run pytest"], ["uv sync --locked"]],
  ["plain Python", { "requirements.txt": "pytest\n" }, ["python3 -m pytest"], []],
  ["Make", { Makefile: "test := 1\nall:\ncheck: all\n" }, ["make check"], []],
  ["nothing known", {}, [], []],
])("--dry-run proposes for %s, and writes nothing", async (_kind, files, checks, setup) => {
  const world = createWorld({ files });

  expect((await world.vibe("init", "--dry-run", "--json")).json).toMatchObject({ checks, setup, written: [] });
  expect(world.project.has(".vibe/config.json")).toBe(false);
});
