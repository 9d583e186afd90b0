import { createWriteStream, mkdirSync } from "node:fs";
import { dirname } from "node:path";
import { finished } from "node:stream/promises";
import { LIMITS } from "../../contract/limits.ts";
import { portThere } from "../../contract/runners.ts";
import type { Settings } from "../../contract/settings.ts";
import type { Environment } from "../../system/environment.ts";
import { seeToEnd, type Exit, type LoggedCommand } from "../../system/supervisor.ts";
import { runEnvironment, runVariables } from "../environment.ts";
import type { Ground } from "../venue.ts";
import { forward } from "./forward.ts";
import type { Lease } from "./lease.ts";
import { LOOSE } from "./loose.ts";
import { exportsOf, inShell, RemoteChild } from "./remote-child.ts";
import { assignments } from "./remote-shell.ts";
import common from "./scripts/clone.sh?raw";
import tools from "./scripts/tools.sh?raw";

export interface GroundSetup {
  lease: Lease;
  /** The clone's path there. */
  cwd: string;
  /** The user's checkout, if programs there can see it. */
  root: string | undefined;
  /** What a shell or a dev server must run first, in a place that was made for it. */
  owed: Pick<Settings, "setup" | "shell">;
}

/** Starts programs in a clone. */
export function groundOf({ lease, cwd, root, owed }: GroundSetup): Ground {
  const inClone = `${assignments({ clone: cwd })}${common}`;
  const there = ({ id, port }: { id: string; port: number | null }): { id: string; port: number | null } => ({
    id,
    port: port && portThere(port),
  });
  const put = async (name: string, content: string | Buffer): Promise<string> => {
    const file = `${lease.folder}/${name}`;
    await lease.ask('mkdir -p "${file%/*}" && cat >"$file"', { file }, async (stdin) => stdin.end(content));
    return file;
  };
  const steps = owed.setup.map((line) => `${inShell(line, owed.shell ?? true)} </dev/null`);
  const setUp =
    steps.length === 0
      ? ":"
      : `(\n${inClone}echo "This place is new, so the run's setup comes first."\n` +
        `${notingGenerated(`${steps.join(" && ")}\ncode=$?`)}\n[ $code = 0 ] && : >"$own/VIBE_SET_UP"\n)`;
  return {
    cwd,
    away: {
      seesHome: root !== undefined,
      tools: { command: "/bin/sh", args: ["-c", tools, "vibe", lease.calls] },
      put,
      admit: lease.link.admit?.bind(lease.link),
    },
    environmentFor: (run) => runEnvironment({}, root ?? cwd, there(run)),
    start: (plan, _key, shell = false) => new RemoteChild(lease, plan, shell),
    run: (command) => runLogged(lease, command, (lines) => `exec 2>&1\n${inClone}${notingGenerated(lines)}`),
    devLine: (command) => (steps.length === 0 ? command : `${setUp} || exit\n${command}`),
    expose: (port) => forward(lease, port),
    async shell(run) {
      const mark = lease.newMark();
      const env: Environment = { ...runVariables(root ?? cwd, there(run)), TERM: "xterm-256color", VIBE_LEASE: mark };
      const script = `${lease.preamble}${inClone}${exportsOf(env)}cd "$clone" || exit\n${setUp}\nexec "\${SHELL:-$(command -v bash || echo sh)}"\n`;
      const file = await put(`lease-${lease.id}/shell-${mark.split("/")[1]}`, script);
      return {
        plan: { ...lease.link.terminal(file), cwd: dirname(process.execPath) },
        name: "shell",
        stop: () => lease.stop(mark, { signal: "HUP" }),
      };
    },
  };
}

/** What these lines make, and no fetch takes, is not kept when the place goes. */
function notingGenerated(lines: string): string {
  return `${LOOSE}before_command\n${lines}\nafter_command`;
}

async function runLogged(lease: Lease, command: LoggedCommand, around: (lines: string) => string): Promise<Exit> {
  mkdirSync(dirname(command.outputFile), { recursive: true });
  const file = createWriteStream(command.outputFile);
  const written = finished(file);
  written.catch(() => {});
  const child = new RemoteChild(lease, command.plan, command.shell, around);
  let bytes = 0;
  child.pipes.stdout.on("data", (chunk: Buffer) => {
    if ((bytes += chunk.length) <= LIMITS.toolOutputBytes) file.write(chunk);
  });
  const exit = await seeToEnd(child, command).finally(() => {
    bytes = Infinity;
    file.end();
    return written;
  });
  if (exit.code === null) lease.ended.throwIfAborted();
  return exit;
}
