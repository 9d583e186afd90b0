import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { expectValid } from "../acp/schema.ts";
import { readJsonLines } from "../support/json-lines.ts";
import { BUILT_CLI } from "../support/paths.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

const CACHE = process.env.VIBE_TEST_AGENTS ?? "";
const NODE = join(CACHE, "node/bin/node");
const ACPX = join(CACHE, "acpx/node_modules/acpx/dist/cli.js");
const whyNot = existsSync(ACPX) ? null : "VIBE_TEST_AGENTS has no acpx. Run .ci/install-agents.sh.";

/** Stands between acpx and Vibe, and writes down each connection's lines. acpx loads only where it can't resume. */
const TAP = `
const child = require("child_process").spawn(process.execPath, [${JSON.stringify(BUILT_CLI)}, "acp"]);
const tap = (from, input, output) =>
  require("readline").createInterface(input).on("close", () => output.end()).on("line", (text) => {
    require("fs").appendFileSync(__dirname + "/wire/" + process.pid, JSON.stringify({ from, text }) + "\\n");
    const hidesResume = require("fs").existsSync(__dirname + "/no-resume");
    output.write((hidesResume ? text.replace('"resume":{},', "") : text) + "\\n");
  });
tap("client", process.stdin, child.stdin);
tap("agent", child.stdout, process.stdout);
`;

function setUp(turns) {
  const world = createWorld({ config: { checks: ["test -f flag.txt"] }, script: { turns } });
  const wire = world.folder("wire");
  world.root.write({ "tap.cjs": TAP });
  const start = (...args: string[]) =>
    world.spawn(NODE, [ACPX, "--agent", `node ${world.root.file("tap.cjs")}`, "--approve-all", ...args]);
  const acpx = async (...args: string[]) => {
    const { exitCode, stdout, stderr } = await start(...args).ended;
    expect(exitCode, stdout + stderr).toBe(0);
    return stdout;
  };
  const messages = () => readdirSync(wire.path).flatMap((name) => expectValid(readJsonLines(wire.file(name))));
  return { world, start, acpx, messages };
}

suite("acpx", whyNot, () => {
  test("it goes from a prompt to /merge, and resumes and loads the session in new processes", async () => {
    const { world, acpx, messages } = setUp([[{ run: "echo on > flag.txt", ask: true }, { say: "Added the flag." }]]);
    await acpx("sessions", "new");

    expect(await acpx("Add a flag")).toMatch(/Added the flag\.[^]*Check: test -f flag\.txt[^]*Ready to merge/);
    expect(world.landings()).toEqual([]);
    expect(await acpx("/merge")).toContain("Landed on main");
    expect(world.project.read("flag.txt")).toBe("on\n");

    const session = world.log().state.settings.editor_session!;
    await acpx("sessions", "close");
    expect(await acpx("sessions", "list")).toContain(session);
    await acpx("sessions", "new", "--resume-session", session);
    world.root.write({ "no-resume": "" });
    expect(await acpx("/status")).toContain("1a · Merged");
    await acpx("sessions", "close");

    const all = messages();
    for (const method of ["session/resume", "session/load"])
      expect(all).toContainEqual(
        expect.objectContaining({ method, params: expect.objectContaining({ sessionId: session }) }),
      );
    expect(all.filter(({ params }) => params?.update?.sessionUpdate === "user_message_chunk")).toMatchObject([
      { params: { update: { content: { text: "Add a flag" } } } },
    ]);
    expect(all.filter(({ method }) => method === "session/request_permission")).toHaveLength(1);
  });

  test("a /merge for which it loads the session, and hides the replay, merges nothing unseen", async () => {
    const { world, start, acpx } = setUp([[{ write: "flag.txt", text: "on\n" }]]);
    world.root.write({ "no-resume": "" });
    const { uuid } = await world.user.run({ prompt: "Add a flag" });
    await acpx("sessions", "new", "--resume-session", uuid);

    const { stdout, stderr } = await start("/merge").ended;

    expect(world.landings()).toEqual([]);
    expect(stdout + stderr).toMatch(/Ready to merge[^]*Nothing was done/);
    expect(await acpx("/merge")).toContain("Landed on main");
    await acpx("sessions", "close");
  });

  test("a run outlives an acpx that gives up and ends its agent", async () => {
    const { world, start, messages } = setUp([[{ wait: "go" }, { write: "flag.txt", text: "on\n" }]]);
    const command = start("exec", "Add a flag");
    await world.agent.reached("go");

    await command.stop("SIGKILL");
    world.agent.signal("go");

    await world.log().gate();
    expect(world.log().types).not.toContain("interrupted");
    expect(messages().map(({ method }) => method)).toContain("session/prompt");
  });
});
