import { rmSync } from "node:fs";
import type { RunEvent } from "../../../engine/contract/events.ts";
import type { Approval, Run } from "../../../engine/contract/run.ts";
import type { RunLog } from "../../support/run-log.ts";
import type { World } from "../../support/world.ts";
import type { DoomedHost } from "../doomed-host.ts";
import { leaveUncommitted } from "./checkout.ts";
import { FOLLOW_UP, TASK, type Plot } from "./work-plot.ts";

/** Plays the user's part in a story, through one host after another. */
export class Person {
  /** For each command that a host acknowledged, the event that it must have left. */
  readonly acknowledged: Partial<RunEvent>[] = [];
  /** The person's own latest commit on the base. */
  tip: string;
  /** The checkout as the person left it. */
  readonly uncommitted: string;
  readonly #world: World;
  readonly #plot: Plot;
  #id = "1a";

  constructor(world: World, plot: Plot) {
    this.#world = world;
    this.#plot = plot;
    this.tip = world.project.git("rev-parse", "HEAD");
    this.uncommitted = leaveUncommitted(world);
  }

  get log(): RunLog {
    return this.#world.log(this.#id);
  }

  /** Does whatever the run needs next, and gives false once it is done. */
  async act(host: DoomedHost): Promise<boolean> {
    const run = (await host.call("list", {}))[0] ?? (await this.#create(host));
    host.follow(run.id);
    if (run.status === "queued" || run.status === "running") await host.changed([run]);
    else if (run.status !== "done") await this.#act(host, run);
    return run.status !== "done";
  }

  async #create(host: DoomedHost): Promise<Run> {
    // A kill can leave a task's number taken by a run that has no event.
    for (let task = 2; !this.log.file("").includes("not-created"); task++) this.#id = `${task}a`;
    const run = await host.call("create", { prompt: "A first thought", draft: true });
    this.acknowledged.push({ type: "run_created", uuid: run.uuid });
    return run;
  }

  async #act(host: DoomedHost, { id: run, status, prompt, settings, approvals, reason, reason_code }: Run) {
    if (status === "draft" && prompt !== TASK) {
      await host.call("edit", { run, prompt: TASK, workflow: this.#plot.workflow });
      this.acknowledged.push({ type: "draft_edited", prompt: TASK });
    } else if (status === "draft" && !settings.budget) {
      await host.call("budget", { run, minutes: 600 });
      this.acknowledged.push({ type: "budget_changed" });
    } else if (status === "draft") {
      await host.call("start", { run });
      this.acknowledged.push({ type: "run_queued" });
    } else if (status === "waiting") {
      await this.#answer(host, approvals[0]!);
    } else if (status === "interrupted" || reason_code === "rejected") {
      await host.call("resume", { run });
    } else {
      throw new Error(`The run is ${status}: ${reason}`);
    }
  }

  async #answer(host: DoomedHost, { id: approval, kind }: Approval): Promise<void> {
    const { log } = this;
    const run = log.id;
    const { hasConflict, isMeddled, ending } = this.#plot;
    if (kind === "plan" && log.all("message_queued", { kind: "rejection" }).length === 0) {
      await host.call("reject", { run, approval, reason: "Think again" });
      this.acknowledged.push({ type: "message_queued", kind: "rejection", text: "Think again" });
    } else if (kind !== "merge") {
      await this.#approve(host, approval);
    } else if (log.all("message_queued", { kind: "follow_up" }).length === 0) {
      await host.call("send", { run, text: FOLLOW_UP });
      this.acknowledged.push({ type: "message_queued", kind: "follow_up", text: FOLLOW_UP });
    } else if (isMeddled && log.all("paused").length === 0) {
      await host.call("reject", { run, approval });
      this.acknowledged.push({ type: "approval_resolved", approval, approved: false, by: "cli" });
    } else if (hasConflict && log.all("conflicts_found").length === 0) {
      this.#commitOnce("shared.txt", "person\n");
      await this.#approve(host, approval);
    } else if (ending === "discarded") {
      await host.call("discard", { run });
      this.acknowledged.push({ type: "run_finished", outcome: "discarded" });
    } else {
      this.#commitOnce("newer.txt", "newer\n");
      const isRefused = log.all("caution_raised").length > 0;
      if (isMeddled && !isRefused)
        this.#world.project.write({ ".git/hooks/commit-msg": '#!/bin/sh\ngrep -q ^feat "$1"\n' });
      if (isMeddled) rmSync(this.#world.worktree(run).path, { recursive: true, force: true });
      await this.#approve(host, approval, isRefused ? "feat: work" : undefined);
    }
  }

  async #approve(host: DoomedHost, approval: string, commit_message?: string): Promise<void> {
    await host.call("approve", { run: this.#id, approval, commit_message });
    this.acknowledged.push({ type: "approval_resolved", approval, approved: true });
  }

  #commitOnce(file: string, text: string): void {
    const { project } = this.#world;
    if (!project.has(file) || project.read(file) !== text) this.tip = project.commit({ [file]: text });
  }
}
