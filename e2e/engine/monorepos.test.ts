import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import type { Files } from "../support/folder.ts";
import { createWorld } from "../support/world.ts";

const APP = { "packages/app/index.js": "" };

test("the agent is told the folder that the task was given in", async () => {
  const world = createWorld({ files: APP });

  await world.vibe("run", "Fix index.js", "-C", "packages/app", "--no-wait");
  await world.vibe("run", "Fix it again", "-C", world.worktree().file("packages"), "--detach");
  await world.log("2a").gate();
  await world.vibe("run", "Fix the rest", "--no-wait");

  expect(world.agent.prompts[0]).toContain("`packages/app`");
  expect(world.agent.prompts[1]).toContain("`packages`");
  expect(world.agent.prompts[2]).not.toContain("packages");
});

test("a folder must be one of the project's, and outlasts an edit of the draft", async () => {
  const world = createWorld({ files: APP });
  symlinkSync(world.home.path, world.project.file("link"));
  const host = await world.host();
  for (const folder of ["..", "../home", world.home.path, "link", "missing", "README.md"]) {
    await expect(host.call("create", { prompt: "Fix", folder, draft: true })).rejects.toThrow("has no folder");
  }

  const draft = await host.call("create", { prompt: "Fix", folder: "./packages//app/", draft: true });
  const edited = await host.call("edit", { run: draft.id, prompt: "Fix it well" });
  const cleared = await host.call("edit", { run: draft.id, prompt: "Fix it all", folder: "." });

  expect([draft, edited, cleared].map((run) => run.settings.folder)).toEqual([
    "packages/app",
    "packages/app",
    undefined,
  ]);
});

const TESTED = { scripts: { test: "jest" } };
const LINTED = { scripts: { test: "jest", lint: "eslint" } };
const APPS = { "apps/api/package.json": TESTED, "apps/web/package.json": LINTED };

test.each<[string, Files, string[], string[]]>([
  [
    "packages with no workspace",
    { ...APPS, "apps/api/yarn.lock": "", "apps/web/package-lock.json": {}, "docs/package.json": { dependencies: {} } },
    ["cd apps/api && yarn test", "cd apps/web && npm run lint", "cd apps/web && npm test"],
    ["cd apps/api && yarn install --frozen-lockfile", "cd apps/web && npm ci"],
  ],
  [
    "npm's workspaces, and a package outside them",
    { ...APPS, "package.json": { workspaces: ["apps/*"] }, "package-lock.json": {}, "my tool/package.json": TESTED },
    ["npm run lint --workspaces --if-present", "npm run test --workspaces --if-present", "cd 'my tool' && npm test"],
    ["npm ci"],
  ],
  [
    "a workspace whose top has one script",
    { ...APPS, "package.json": { workspaces: ["./apps/*/"], scripts: { test: "turbo test" } } },
    ["npm run lint --workspaces --if-present", "npm test"],
    ["npm install --no-package-lock"],
  ],
  [
    "a workspace with a placeholder test",
    {
      "package.json": { workspaces: ["apps/*", "../outside"] },
      "apps/api/package.json": TESTED,
      "apps/new/package.json": { scripts: { test: 'echo "Error: no test specified" && exit 1' } },
    },
    ["cd apps/api && npm test"],
    ["npm install --no-package-lock"],
  ],
  [
    "pnpm's workspaces",
    {
      ...APPS,
      "pnpm-workspace.yaml": "packages:\r\n  # Ours\r\n  - 'apps/*'\r\ncatalog:\r\n  a: b\r\n",
      "pnpm-lock.yaml": "",
    },
    ["pnpm --recursive run lint", "pnpm --recursive run test"],
    ["pnpm install --frozen-lockfile"],
  ],
  [
    "Yarn's workspaces",
    { ...APPS, "package.json": { workspaces: { packages: ["apps/*"] } }, "yarn.lock": "" },
    ["cd apps/web && yarn run lint", "cd apps/api && yarn test", "cd apps/web && yarn test"],
    ["yarn install --frozen-lockfile"],
  ],
  [
    "a script that tests a package below",
    {
      "package.json": { scripts: { test: "npm --prefix client test" } },
      "client/package.json": TESTED,
      "client/package-lock.json": {},
    },
    ["npm test"],
    ["cd client && npm ci"],
  ],
  [
    "several languages",
    {
      "api/pyproject.toml": "[tool.pytest]",
      "api/uv.lock": "",
      "core/Cargo.toml": "[workspace]",
      "core/parser/Cargo.toml": "",
      "java/pom.xml": "",
      "java/module/pom.xml": "",
      "native/Makefile": "check:\n",
      "services/mail/go.mod": "",
    },
    [
      "cd api && uv run pytest",
      "cd core && cargo test --workspace",
      "cd java && mvn --batch-mode test",
      "cd native && make check",
      "cd services/mail && go vet ./...",
      "cd services/mail && go test ./...",
    ],
    ["cd api && uv sync --locked"],
  ],
  ["a Makefile over the parts", { ...APPS, Makefile: "test:\n" }, ["make test"], []],
  ["examples and fixtures", { "examples/a/package.json": TESTED, "test/fixtures/go.mod": "" }, [], []],
])("checks and setup are proposed for %s", async (_kind, files, checks, setup) => {
  const host = await createWorld({ files }).host();

  expect(await host.call("propose", {})).toMatchObject({ checks, setup });
});

test("what init proposes for a monorepo runs each package's tests", async () => {
  const member = (name: string) => ({ name, scripts: { test: `echo ${name} >> "$HOME/tested"` } });
  const world = createWorld({
    files: {
      ".gitignore": "node_modules\n",
      ".npmrc": "offline=true\naudit=false\n",
      "package.json": { workspaces: ["apps/*"] },
      "apps/api/package.json": member("api"),
      "apps/untested/package.json": { name: "untested" },
      "tool/package.json": member("tool"),
    },
  });

  await world.vibe("init", "-C", "apps/api");

  expect(await world.user.run({ prompt: "Write a file", gates: [] })).toMatchObject({ status: "done" });
  expect(world.home.read("tested")).toBe("api\ntool\n");
});
