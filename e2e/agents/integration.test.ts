import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { parse } from "jsonc-parser";
import { expect, test } from "vitest";
import { commandFile } from "../../engine/agents/integrate/stable-command.ts";
import { shouldOffer, type IntegrationScope } from "../../engine/contract/integration.ts";
import { findAgent, readRegistry } from "../../engine/agents/registry.ts";
import {
  addIntegration,
  describeIntegration,
  refreshIntegrations,
  removeIntegration,
} from "../../engine/agents/integrate/integration.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES, WHY_NO_SHEBANGS } from "../support/systems.ts";
import { createWorld } from "../support/world.ts";

const SKILL = ".claude/skills/vibe/SKILL.md";
/** What starts the `vibe` script. */
const THROUGH = WHY_NO_SHEBANGS ? ["cmd", "/c"] : [];

function setUp(agent: string) {
  const world = createWorld();
  const site = { env: world.env, dataDir: world.data.path, programs: world.data.path, root: world.project.path };
  const entry = () => findAgent(site.dataDir, agent);
  return Object.assign(world, {
    site,
    command: commandFile(world.data.path),
    add: (scope: IntegrationScope = "global") => addIntegration(entry(), site, scope),
    remove: (scope: IntegrationScope = "global") => removeIntegration(entry(), site, scope),
    refresh: () => refreshIntegrations(entry(), site),
    status: () => describeIntegration(entry(), site),
  });
}

test("a hand-written opencode.jsonc is edited in place, and no stub is put beside it", () => {
  const { home, add, remove, command } = setUp("opencode");
  const file = ".config/opencode/opencode.jsonc";
  const head = '{\n\t// Work account\n\t"model": "a/b",\n\t"mcp": { // mine\n';
  const tail = '\t\t"docs": { "type": "local", "command": ["docs"] }, // slow\n\t},\n}';
  home.write({ [file]: head + tail });

  add();
  expect(home.read(file).startsWith(`${head}\t\t"vibe": {\n\t\t\t"type": "local",`)).toBe(true);
  expect(home.read(file).endsWith(`\t\t},\n${tail}`)).toBe(true);
  expect(parse(home.read(file)).mcp.vibe).toEqual({
    type: "local",
    command: [...THROUGH, command, "mcp", "--added-by-vibe"],
  });
  expect(readdirSync(home.file(".config/opencode"))).toEqual(["opencode.jsonc", "skills"]);

  remove();
  expect(home.read(file)).toBe(head + tail);
  expect(readdirSync(home.file(".config/opencode"))).toEqual(["opencode.jsonc"]);
});

test("for every built-in agent, the files and folders made for Vibe go with it", () => {
  const { home, project, site } = setUp("claude");
  const listing = () => [home, project].map(({ path }) => readdirSync(path));
  const before = listing();
  const entries = readRegistry(site.dataDir).filter(({ mcp }) => mcp);
  expect(entries.length).toBeGreaterThanOrEqual(7);
  for (const entry of entries) {
    for (const scope of ["global", "project"] as const) {
      addIntegration(entry, site, scope);
      expect(describeIntegration(entry, site)[scope].mcp?.state).toBe("added");
      removeIntegration(entry, site, scope);
      expect(listing()).toEqual(before);
    }
  }
});

test.each([
  ["claude", ".claude.json", ""],
  ["claude", ".claude.json", "{}"],
  ["claude", ".claude.json", '{\n  "mcpServers": {}\n}\n'],
  ["codex", ".codex/config.toml", ""],
  ["codex", ".codex/config.toml", "\n"],
])("%s's %s stays if it held %j, and so does an empty folder", (agent, file, text) => {
  const world = setUp(agent);
  const skills = world.folder(`home/.${agent}/skills`);
  world.home.write({ [file]: text });
  world.add();
  world.remove();
  expect(world.home.read(file)).toBe(text);
  expect(readdirSync(skills.path)).toEqual([]);
});

suite("with file modes", WHY_NO_POSIX_FILES, () => {
  test("a linked file stays a link, and keeps its mode", () => {
    const { home, add, remove } = setUp("claude");
    home.write({ "dotfiles/claude.json": "{}\n" });
    chmodSync(home.file("dotfiles/claude.json"), 0o600);
    symlinkSync("dotfiles/claude.json", home.file(".claude.json"));
    add();
    expect(home.read("dotfiles/claude.json")).toContain("--added-by-vibe");
    remove();
    expect(home.read("dotfiles/claude.json")).toBe("{}\n");
    expect(lstatSync(home.file(".claude.json")).isSymbolicLink()).toBe(true);
    expect(statSync(home.file(".claude.json")).mode & 0o777).toBe(0o600);
  });
});

test("a link that leads nowhere, or out of the project, is refused", () => {
  const { home, project, add } = setUp("claude");
  symlinkSync("gone.json", home.file(".claude.json"));
  expect(() => add()).toThrow("neither a file nor a link to one");
  home.write({ "other.json": "{}" });
  symlinkSync(home.file("other.json"), project.file(".mcp.json"));
  expect(() => add("project")).toThrow("leads outside the project");
  expect(home.read("other.json")).toBe("{}");
});

test.each([
  ["before", (vibe: object) => ({ mine: {}, vibe })],
  ["after", (vibe: object) => ({ vibe, mine: {} })],
])("a server put %s Vibe's, in a file that Vibe made and the agent rewrote, survives", (_where, serversWith) => {
  const { home, add, remove } = setUp("claude");
  add();
  home.write({ ".claude.json": { id: 7, mcpServers: serversWith(parse(home.read(".claude.json")).mcpServers.vibe) } });
  remove();
  expect(home.read(".claude.json")).toBe(JSON.stringify({ id: 7, mcpServers: { mine: {} } }, null, 2));
});

test("a comment in a group that Vibe made, and a file beside its skill, survive", () => {
  const { home, add, remove } = setUp("claude");
  add();
  home.write({
    ".claude.json": home.read(".claude.json").replace('"mcpServers": {', "$& // todo"),
    ".claude/skills/vibe/notes.md": "Mine",
  });
  remove();
  expect(home.read(".claude.json")).toBe('{\n  "mcpServers": { // todo\n  }\n}\n');
  expect(readdirSync(home.file(".claude/skills/vibe"))).toEqual(["notes.md"]);
});

test("tables that an agent put in and around Vibe's TOML entry are told apart", () => {
  const { home, add, remove } = setUp("codex");
  const file = ".codex/config.toml";
  home.write({ [file]: "a = 1\n" });
  add();
  const more = '\n[mcp_servers.vibe.tools.list_runs]\nmode = "approve"\n\n[mcp_servers.mine]\ncommand = "mine"\n';
  home.write({ [file]: home.read(file).replace("# End", `enabled = true\n${more}$&`) });
  remove();
  expect(home.read(file)).toBe('a = 1\n\n[mcp_servers.mine]\ncommand = "mine"\n');
});

test.each([
  ["claude", ".claude.json", '{ "mcpServers": { "vibe": { "command": "vibe", "args": ["mcp"] } } }'],
  ["opencode", ".config/opencode/opencode.jsonc", '{ "mcp": { "vibe": { "enabled": false } } }'],
  ["codex", ".codex/config.toml", '[mcp_servers."vibe"]\ncommand = "mine"\n'],
  ["codex", ".codex/config.toml", '[mcp_servers]\nvibe = { command = "mine" }\n'],
  ["codex", ".codex/config.toml", 'mcp_servers.vibe.command = "mine"\n'],
])("the user's own entry in %s's %s is left alone: %j", (agent, file, text) => {
  const { home, add, refresh, remove, status } = setUp(agent);
  home.write({ [file]: text });
  for (const step of [add, refresh, remove]) {
    step();
    expect(home.read(file)).toBe(text);
    expect(status().global.mcp).toEqual({ file: home.file(file), state: "users_own", problem: null });
  }
});

test.each([
  ["wrote", () => "My skill\n"],
  ["edited", (vibes: string) => vibes.replace("Vibe gives", "Vibe hands")],
  ["added to", (vibes: string) => `${vibes}One more rule.\n`],
])("a skill that the user %s is left alone", (_what, change) => {
  const { home, add, refresh, remove, status } = setUp("claude");
  add();
  const text = change(home.read(SKILL));
  home.write({ [SKILL]: text });
  for (const step of [add, refresh, remove]) step();
  expect(home.read(SKILL)).toBe(text);
  expect(status().global.skill?.state).toBe("users_own");
});

test.each([
  ["claude", ".claude.json", '{\n  "mcpServers": {', "not valid JSON (line 2: close brace expected)"],
  ["claude", ".claude.json", "[]", "not a JSON object"],
  ["claude", ".claude.json", '{ "mcpServers": [] }', '"mcpServers" that is not an object'],
  ["claude", ".claude.json", Buffer.from("{}", "utf16le"), "not UTF-8"],
  ["claude", ".claude.json", Buffer.from("{} // é", "latin1"), "not UTF-8"],
  ["codex", ".codex/config.toml", "a = 1\nb = oops\n", "not valid TOML (line 2"],
  ["codex", ".codex/config.toml", "[[mcp_servers]]\n", '"mcp_servers" that is not a table'],
])("%s's %s is refused untouched if it is %j", (agent, file, content, problem) => {
  const { home, add, remove, refresh, status } = setUp(agent);
  home.write({ [file]: "" });
  writeFileSync(home.file(file), content);
  expect(() => add()).toThrow(problem);
  expect(() => remove()).toThrow(problem);
  expect(refresh()).toEqual([expect.stringContaining(problem)]);
  expect(status().global).toMatchObject({ mcp: { state: "unreadable" }, skill: { state: "absent" } });
  expect(readFileSync(home.file(file))).toEqual(Buffer.from(content));
});

test("removal needs nothing from the data folder", () => {
  const { home, data, add, remove } = setUp("claude");
  home.write({ ".claude.json": '{ "mcpServers": { "mine": {} } }' });
  add();
  rmSync(data.path, { recursive: true });
  remove();
  expect(home.read(".claude.json")).toBe('{ "mcpServers": { "mine": {} } }');
  expect(home.has(".claude/skills/vibe")).toBe(false);
});

test("an agent's own variable moves its config", () => {
  const world = setUp("codex");
  const moved = world.folder("elsewhere");
  world.env.CODEX_HOME = moved.path;
  world.add();
  expect(readdirSync(moved.path)).toEqual(["config.toml", "skills"]);
  expect(world.home.has(".codex")).toBe(false);
});

suite("where the command is a script that starts by itself", WHY_NO_SHEBANGS, () => {
  test("an agent added by JSON alone gets an entry of its own shape", () => {
    const world = setUp("mine");
    const entry = { run: { path: "${command}", with: ["${args}"] }, "start up": 5 };
    world.addAgent("mine", {}, { mcp: { global: "mine.toml", project: "mine.toml", key: "tools", entry } });
    world.add();
    expect(world.home.read("mine.toml")).toContain(
      `[tools.vibe]\nrun = { path = "${world.command}", with = ["mcp", "--added-by-vibe"] }\n"start up" = 5\n`,
    );
  });

  test.each([
    ["claude", ".mcp.json", '"args"', '"timeout": 9, $&'],
    ["codex", ".codex/config.toml", "args", "timeout = 9\n$&"],
  ])(
    "a refresh points %s's entry at this data folder, and keeps what the user set in it",
    (agent, file, at, setting) => {
      const { project, add, refresh, command, data } = setUp(agent);
      add("project");
      const current = project.read(file).replace(at, setting);
      project.write({ [file]: current.replace(command, "/old/bin/vibe") });
      rmSync(command);
      expect(refresh()).toEqual([]);
      expect(project.read(file)).toBe(current);
      expect(data.has("bin/vibe")).toBe(true);
    },
  );
});

test("a refresh adds nothing, and clears a skill whose server the user took out", () => {
  const { home, add, refresh } = setUp("claude");
  refresh();
  expect(home.has(".claude.json")).toBe(false);
  add();
  home.write({ ".claude.json": "{}" });
  refresh();
  expect(home.read(".claude.json")).toBe("{}");
  expect(home.has(".claude")).toBe(false);
});

test("a refresh clears Vibe's entry once the user has their own in the agent's other file", () => {
  const { project, add, refresh } = setUp("opencode");
  add("project");
  project.write({ "opencode.jsonc": { mcp: { vibe: { enabled: false } } } });
  refresh();
  expect(project.has("opencode.json")).toBe(false);
  expect(parse(project.read("opencode.jsonc"))).toEqual({ mcp: { vibe: { enabled: false } } });
});

test("an agent is offered the integration once, whichever host asks", async () => {
  const world = setUp("claude");
  expect(shouldOffer(world.status())).toBe(true);
  await (await world.host()).call("markIntegrationOffered", { agent: "claude-code" });
  const offers = (await (await world.host()).call("integrations", {})).filter(shouldOffer).map(({ agent }) => agent);
  expect(offers).toContain("codex");
  expect(offers).not.toContain("claude");
  expect(offers).not.toContain("demo");
});
