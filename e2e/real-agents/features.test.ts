import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { planTerminalLaunch } from "../../engine/agents/launch.ts";
import { findAgent } from "../../engine/agents/registry.ts";
import { Remembered } from "../../engine/agents/remembered.ts";
import { isEffort } from "../../engine/contract/offers.ts";
import type { Reply } from "../support/model/provider.ts";
import { addRealAgent, REAL_AGENTS, whyNoRealAgent, type RealAgentId } from "../support/real-agents.ts";
import { suite } from "../support/suite.ts";
import { createWorld } from "../support/world.ts";

vi.setConfig({ testTimeout: 300_000 });

const BODY = "Name the bird HERON.";
const MARKDOWN = `---\nname: bird\ndescription: Names a bird\n---\n${BODY}\n`;

/** Where each agent finds a command of the project's. */
const COMMAND_FILES: Record<RealAgentId, Record<string, string>> = {
  claude: { ".claude/commands/bird.md": MARKDOWN },
  codex: { ".agents/skills/bird/SKILL.md": MARKDOWN },
  gemini: { ".gemini/commands/bird.toml": `description = "Names a bird"\nprompt = "${BODY}"\n` },
  opencode: { ".opencode/commands/bird.md": MARKDOWN },
  qwen: { ".qwen/commands/bird.md": MARKDOWN },
  copilot: { ".github/skills/bird/SKILL.md": MARKDOWN },
  pi: { ".pi/prompts/bird.md": MARKDOWN },
};

const options = [
  { label: "SQLite", description: "One file" },
  { label: "Postgres", description: "A server" },
];
const questions = [{ question: "Which database?", header: "Database", multiSelect: false, options }];

/** The tool with which the model would ask, in an agent that offers it one. */
const QUESTION_TOOLS: NonNullable<Reply["tool"]>[] = [
  { name: "AskUserQuestion", input: { questions } },
  { name: "ask_user_question", input: { questions } },
  { name: "request_user_input", input: { questions: [{ id: "database", ...questions[0] }] } },
  { name: "ask_user", input: { question: "Which database?", choices: ["SQLite", "Postgres"] } },
  { name: "question", input: { questions } },
];

/** An agent's column in the table of docs/reference/agents.md that begins with this row. */
function documented(id: string): Record<string, string> {
  const lines = /^\| What happens.*(\n\|.*)+/m
    .exec(readFileSync("docs/reference/agents.md", "utf8"))?.[0]
    .split("\n") ?? [""];
  const [heading, , ...rows] = lines.map((line) =>
    line.split("|").map((cell) => cell.replace(/[`¹²³⁴⁵⁶⁷⁸⁹]/g, "").trim()),
  );
  return Object.fromEntries(rows.map((row) => [row[1], row[heading.indexOf(id)]]));
}

for (const id of Object.keys(REAL_AGENTS) as RealAgentId[]) {
  const agent = REAL_AGENTS[id];

  suite(`talking to the real ${id}`, whyNoRealAgent(id), () => {
    test("goes as docs/reference/agents.md says", async () => {
      const world = createWorld({ files: COMMAND_FILES[id] });
      const model = await addRealAgent(world, id);
      const seen: Record<string, string> = {};
      const heard = () => model.requests.at(-1)!.conversation;
      const shell = (command: string) => ({ tool: agent.shell(command, true) });

      // A question, with an edit that must not last.
      const asked = world.log("1a");
      model.follow([
        () => ({ tool: agent.write(world.worktree().file("stray.txt"), "stray\n") }),
        { text: "The bird is a KESTREL." },
      ]);
      await world.vibe(
        "ask",
        "Which bird?",
        "--effort",
        "high",
        "--model",
        id === "claude" ? "claude-opus-4-6" : agent.model,
      );
      expect(asked.state).toMatchObject({ outcome: "answered", changes: { files: 0 } });
      expect(asked.text).toContain("KESTREL");
      seen["An edit in a question"] = asked.types.includes("edits_set_aside") ? "undone" : "denied";
      seen.Effort = asked.state.options.find(isEffort)?.current === "high" ? "set" : "missing";
      if (seen.Effort === "set") expect(model.requests[0].body).toMatch(/effort":"high"/);
      else
        expect(asked.all("notice")).toContainEqual(
          expect.objectContaining({ message: expect.stringContaining('effort "high" is ignored') }),
        );

      // A task carries it on, and is sent a message while a command runs.
      const built = world.log("2a");
      const go = world.root.file("go");
      model.follow([
        shell(`pwd > where.txt; until [ -e ${go} ]; do sleep 0.1; done`),
        { text: "Done." },
        { text: "Done." },
      ]);
      const owner = world.start("run", "Now build it", "--from", "1a", "--permissions", "all", "--no-wait");
      await built.event("worktree_ready");
      await expect.poll(() => world.worktree("2a").has("where.txt"), { timeout: 120_000 }).toBe(true);
      expect(heard()).toContain("KESTREL");
      seen["Carrying on"] = built.state.session!.memory;
      const before = model.requests.length;
      await world.vibe("send", "2a", "STOP, not Redux", "--now");
      if (id !== "qwen")
        await expect.poll(() => built.state.queue.every(({ sent }) => sent), { timeout: 120_000 }).toBe(true);
      world.root.write({ go: "" });
      await owner.ended;
      expect(model.requests[before].conversation).toContain("STOP, not Redux");
      seen["A message sent now"] = built.types.includes("message_steered") ? "in the turn" : "stops the turn";
      expect(built.state.status).toBe("waiting");
      // Neither the tokens nor the cost of the question count again.
      const [first, second] = [asked, built].map(({ state }) => state.usage);
      if (id === "claude")
        expect(
          [second.total_tokens! / first.total_tokens!, second.cost! / first.cost!].map((ratio) => ratio * 2),
        ).toEqual([expect.closeTo(model.requests.length - 2, 3), expect.closeTo(model.requests.length - 2, 3)]);

      // A command of the project's, in whose turn the model asks a question if it can.
      seen["Its own slash commands"] = new Remembered(world.data.path, id)
        .commandsIn(world.project.path)
        .some(({ name }) => !name.endsWith("bird"))
        ? "listed"
        : "missing";
      const command = new Remembered(world.data.path, id)
        .commandsIn(world.project.path)
        .find(({ name }) => name.endsWith("bird"));
      const tool = QUESTION_TOOLS.find(({ name }) => model.requests.at(-1)!.tools.includes(name));
      model.follow([...(tool ? [{ tool }] : []), { text: "A heron." }]);
      const count = model.requests.length;
      const sender = world.start("send", "2a", `/${command?.name ?? "bird"}`);
      const question = await Promise.race([
        built.event("approval_requested", { kind: "question" }).catch(() => {}),
        sender.ended.then(() => {}),
      ]);
      if (question) await world.vibe("answer", "2a", "Postgres");
      await sender.ended;
      const isRun = model.requests[count]?.conversation.includes(BODY);
      seen["A project's slash command"] =
        command && isRun ? "runs" : isRun ? "runs, unlisted" : command ? "listed only" : "missing";
      seen["A question to you"] = question ? "asked" : "missing";
      if (question) expect(heard().split("Postgres").length).toBeGreaterThan(2);

      // A session of its own CLI, in the user's checkout.
      model.follow([{ text: "The fish is a TURBOT." }]);
      const { env, data, project } = world;
      const plan = await planTerminalLaunch(
        findAgent(data.path, id),
        { env, dataDir: data.path, programs: "" },
        { env, cwd: project.path, profile: "test" },
      );
      expect(
        (await world.spawn(plan.command, [...plan.args, ...agent.headless([], "Which fish?")], plan).ended).stdout,
      ).toContain("TURBOT");
      const listed = (await world.vibe("sessions", "--agent", id, "--json")).json;
      seen["Its own sessions"] = listed.length === 1 ? "listed" : "not listed";
      const session =
        listed[0]?.id ??
        (
          await world.spawn("sh", [
            "-c",
            `grep -rlF "Which fish?" ${world.home.path} ${data.file("homes")} | xargs grep -ohE '"(sessionId|id)": ?"[0-9a-f-]{36}"' | head -1`,
          ]).ended
        ).stdout.match(/[0-9a-f-]{36}/)?.[0];
      model.follow([shell("pwd > adopted.txt"), { text: "Done." }]);
      await world.vibe("run", "Go on", "--agent", id, "--session", session, "--permissions", "all", "--no-wait");
      const adopted = world.log("3a").state;
      seen["Adopting one"] = adopted.session?.memory ?? "refused";
      if (adopted.session)
        expect([heard().includes("TURBOT"), world.worktree("3a").has("adopted.txt")]).toEqual([true, true]);
      expect(["where.txt", "adopted.txt", "stray.txt"].filter((file) => project.has(file))).toEqual([]);

      expect(seen).toEqual(documented(id));
    });
  });
}
