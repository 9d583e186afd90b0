import { expect } from "vitest";
import type { RunEvent } from "../../../engine/contract/events.ts";
import { isWorking, type Run } from "../../../engine/contract/run.ts";
import { queuedMessages } from "../../../engine/contract/timeline/timeline.ts";
import type { Step } from "../../support/scripted-agent.ts";
import { World } from "../../support/world.ts";
import type { DoomedHost } from "../doomed-host.ts";
import type { Story, Trial } from "../kills/trial.ts";
import { describeCheckout, leaveUncommitted, USERS_FILES } from "./checkout.ts";

const [QUESTION, TASK, EDITED, WITHDRAWN, HURRIED] = [
  "Why is it so?",
  "Now build it",
  "As edited",
  "Withdrawn",
  "Hurried",
];

const update = (fields: object): Step => ({ update: fields });
const requestedSchema = { type: "object", properties: { db: { type: "string", enum: ["SQLite", "Postgres"] } } };

/** The agent asks until it has the answer. */
const REPLIES = [
  {
    to: QUESTION,
    steps: [
      update({ sessionUpdate: "usage_update", used: 10, size: 100, _meta: { limit: { status: "allowed" } } }),
      update({ sessionUpdate: "compaction_update", compactionId: "k", status: "completed" }),
      update({ sessionUpdate: "agent_message_chunk", content: { type: "image", mimeType: "image/png", data: "AAAA" } }),
      { say: "Because." },
    ],
  },
  { to: "→ Postgres", steps: [{ write: "edited.txt", text: "edited, and built\n" }, { stop: "end_turn" }] },
  {
    to: TASK,
    steps: [
      { say: "Hm." },
      { request: "elicitation/create", params: { mode: "form", message: "Which?", requestedSchema } },
      { write: "edited.txt", text: "edited, and built\n" },
    ],
  },
];

/**
 * The person asks a question twice, carries it on with their
 * uncommitted edits, works on the queue while the agent asks them something, answers, merges and undoes.
 */
export const talk: Story = { name: "a conversation", sweeps: /./, begin: async () => new TalkTrial() };

class TalkTrial implements Trial {
  readonly world: World;
  readonly acknowledged: Partial<RunEvent>[] = [];
  readonly #uncommitted: string;

  constructor() {
    const script = {
      replies: REPLIES,
      forks: true,
      steering: "injected" as const,
      options: { effort: ["low", "high"] },
    };
    const world = (this.world = new World({ files: USERS_FILES, script }));
    world.env.VIBE_TEST_KEEPS_AGENTS = "1";
    world.data.write({
      "agents.json": { agents: [{ id: "scripted", acp: world.agent.acp, limit_field: "_meta.limit" }] },
    });
    this.#uncommitted = leaveUncommitted(world);
  }

  checkRecovered(runs: Run[]): void {
    const { world } = this;
    const outcome = runs[1]?.outcome;
    if (outcome === "merged") expect(world.project.git("status", "--porcelain"), "the checkout").toBe("");
    // Undo gives the edits back unstaged.
    else
      expect(describeCheckout(world), "the checkout").toBe(
        outcome ? this.#uncommitted.replace("M  staged", " M staged") : this.#uncommitted,
      );
  }

  checkEnding([question, task]: Run[]): void {
    const { world } = this;
    expect([question.outcome, task.outcome, task.settings.effort]).toEqual(["answered", "reverted", "high"]);
    expect(world.project.git("show", `${task.merged_commit}:edited.txt`)).toBe("edited, and built");
    const told = JSON.stringify(
      ["session/prompt", "_session/steering", "result"].map((what) => world.agent.received(what)),
    );
    for (const words of [EDITED, HURRIED, "Postgres"]) expect(told).toContain(words);
    expect(world.project.git("worktree", "list").split("\n")).toHaveLength(1);
  }

  async act(host: DoomedHost): Promise<boolean> {
    const [question, task] = await host.call("list", {});
    const run = question?.outcome ? task : question;
    if (!question) await host.call("ask", { prompt: QUESTION });
    else if (!run && !this.world.log(question.id).types.includes("message_queued"))
      await host.call("send", { run: question.id, text: QUESTION });
    else if (!run) await host.call("create", { prompt: TASK, from: question.id, with_changes: true });
    else if (run.outcome === "reverted") return false;
    else if (run.outcome) await host.call("undo", { run: run.id });
    else if (run.status === "interrupted") await host.call("resume", { run: run.id });
    else if (run.approvals[0]?.kind === "question") await this.#beforeAnswering(host, run);
    else if (run.status === "waiting") await host.call("approve", { run: run.id, approval: run.approvals[0].id });
    else if (isWorking(run)) await host.changed([run]);
    else throw new Error(`The run is ${run.status}: ${run.reason}`);
    return true;
  }

  async #beforeAnswering(host: DoomedHost, current: Run): Promise<void> {
    const {
      id: run,
      approvals: [{ id: approval }],
    } = current;
    const log = this.world.log(run);
    const [message] = queuedMessages(current).slice(-1);
    const edit = async (
      type: RunEvent["type"],
      text: string,
      act: (target: { run: string; message: string }) => Promise<unknown>,
    ) => {
      if (message?.text === text) await act({ run, message: message.id });
      else await host.call("send", { run, text });
      this.acknowledged.push(message?.text === text ? { type } : { type: "message_queued", text });
    };
    if (!log.types.includes("message_edited"))
      await edit("message_edited", "As typed", (target) => host.call("editMessage", { ...target, text: EDITED }));
    else if (!log.types.includes("message_withdrawn"))
      await edit("message_withdrawn", WITHDRAWN, (target) => host.call("withdrawMessage", target));
    else if (!log.types.includes("message_hurried") || (!log.types.includes("message_steered") && !message?.now))
      await edit("message_hurried", HURRIED, (target) => host.call("hurryMessage", target));
    else if (!log.types.includes("message_steered")) await host.changed([current]);
    else if (!current.settings.effort) await host.call("set", { run, effort: "high" });
    else {
      await host.call("answer", { run, approval, answers: ["Postgres"] });
      this.acknowledged.push({ type: "approval_resolved", answers: { db: "Postgres" } });
    }
  }
}
