import type { SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { basename } from "node:path";
import { firstLine } from "../contract/wording.ts";
import type { Offspring } from "../system/launcher.ts";
import { system } from "../system/os/index.ts";

/** How far a process's start can be from the report of its call. */
const EARLY_MS = system.processes.startErrorMs;
const LATE_MS = 1000;
const SHELL = /^(-?(ba|z|da|k|fi|pw)?sh|cmd|powershell|conhost)$/;
const COMMAND_CHARS = 300;
const MOST_NAMED = 10;

/** Tells what an agent's commands have left running from its own helpers, such as MCP servers, by when each began. */
export class LeftRunning {
  /** By the agent's id for the call. */
  readonly #spans = new Map<string, { from: number; to: number }>();

  hear(update: SessionUpdate): void {
    if (update.sessionUpdate !== "tool_call" && update.sessionUpdate !== "tool_call_update") return;
    const { toolCallId: id, kind, status } = update;
    if (kind === "execute" && !this.#spans.has(id)) this.#spans.set(id, { from: Date.now() - EARLY_MS, to: Infinity });
    const span = this.#spans.get(id);
    if (span && (status === "completed" || status === "failed")) span.to = Date.now() + LATE_MS;
  }

  get hasRunCommands(): boolean {
    return this.#spans.size > 0;
  }

  /**
   * The command lines of those that no other of them started. A shell that only waits for its command is passed over.
   *
   * @param isHelper For one that may have begun beside a command by chance.
   */
  namesAmong(processes: Offspring[], isHelper: (commandLine: string) => boolean): string[] {
    const spans = [...this.#spans.values()];
    const byPid = new Map(processes.map((entry) => [entry.pid, entry]));
    const isShell = ({ commandLine }: Offspring): boolean => SHELL.test(basename(commandLine.split(" ")[0] ?? ""));
    const isLeft = (entry: Offspring | undefined): boolean => {
      if (!entry) return false;
      const at = entry.startedAt;
      return spans.some(({ from, to }) => at >= from && at <= to) || isLeft(byPid.get(entry.parent));
    };
    const isUnderCommand = ({ parent: pid }: Offspring): boolean => {
      const parent = byPid.get(pid);
      return parent !== undefined && isLeft(parent) && (!isShell(parent) || isUnderCommand(parent));
    };
    const names = processes
      .filter((entry) => isLeft(entry) && !isShell(entry) && !isUnderCommand(entry))
      .map(({ commandLine }) => commandLine)
      .filter((line) => line !== "" && !isHelper(line));
    return [...new Set(names.map((line) => firstLine(line, COMMAND_CHARS)))].slice(0, MOST_NAMED);
  }
}
