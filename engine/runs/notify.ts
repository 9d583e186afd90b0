import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { closeSync, openSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { messageOf } from "../contract/errors.ts";
import { notifyEventOf, type Notification, type NotifyEvent } from "../contract/notification.ts";
import type { Run } from "../contract/run.ts";
import { describeStatus } from "../contract/status.ts";
import { firstLine, revealHidden } from "../contract/wording.ts";
import { GH_TOKENS } from "../forges/transport.ts";
import { readUserConfig } from "../store/config.ts";
import type { Journal } from "../store/journal.ts";
import { findPublicServer } from "../system/announcements.ts";
import { noteNotifyResult } from "../system/notify-command.ts";
import { ownCli } from "../system/own-cli.ts";
import type { Project } from "../tasks/project.ts";

/**
 * Runs the user's `notify` command for what is written through a journal from now on. An event has one writer, so no
 * two hosts tell of the same one, and none needs to stay up for it.
 */
export function notifyOfChanges(project: Project, journal: Journal): void {
  let before = journal.run;
  journal.on("written", (run) => {
    try {
      const event = notifyEventOf(before, run);
      const command = event && readUserConfig(project.dataDir).notify;
      if (command) handOver(project, command, describe(project, event, run));
    } catch (error) {
      noteNotifyResult(project.dataDir, `could not be started. ${messageOf(error)}`);
    }
    before = run;
  });
}

function describe({ dataDir, root }: Project, event: NotifyEvent, run: Run): Notification {
  const name = basename(root);
  const server = findPublicServer(dataDir, root);
  return {
    event,
    text: revealHidden(`${name} ${run.id}: ${describeStatus(run)} (${firstLine(run.title)})`),
    project: { name, root },
    link: server ? `${server.publicUrl}/?project=${server.project.id}#/runs/${run.id}` : null,
    run,
  };
}

/** A process of its own runs the command and keeps its time limit, so this one can end at once. */
function handOver({ dataDir, programs, env }: Project, command: string, notification: Notification): void {
  // A pipe would lose what this process had not yet written when it ended.
  const file = join(dataDir, `notification-${randomUUID()}.json`);
  const cli = ownCli(programs);
  // A run keeps the tokens that `gh` reads, for its own use of it. This command has no such need.
  const kept = Object.entries(env).filter(([name]) => !GH_TOKENS.test(name));
  let input: number | undefined;
  try {
    writeFileSync(file, `${JSON.stringify(notification)}\n`, { mode: 0o600 });
    input = openSync(file, "r");
    spawn(cli.command, [...cli.args, "notify", "--", command], {
      cwd: dataDir,
      env: { ...Object.fromEntries(kept), ...cli.env, VIBE_DATA_DIR: dataDir },
      detached: true,
      windowsHide: true,
      stdio: [input, "ignore", "ignore"],
    })
      .on("error", (error) => noteNotifyResult(dataDir, `could not be started. ${error.message}`))
      .unref();
  } finally {
    if (input !== undefined) closeSync(input);
    rmSync(file, { force: true });
  }
}
