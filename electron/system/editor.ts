import { shell } from "electron";
import { realpath, stat } from "node:fs/promises";
import { join, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { parseArgsStringToArgv } from "string-argv";
import type { ShellInput } from "../../engine/contract/desktop.ts";
import { parseInput, VibeError } from "../../engine/contract/errors.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Seam } from "../../engine/contract/seam.ts";
import { WorktreePath } from "../../engine/contract/worktree-path.ts";
import type { Host } from "../../engine/host/host.ts";
import { system } from "../../engine/system/os/index.ts";
import { Program } from "../../engine/system/program.ts";
import { argumentsFor } from "./editor-arguments.ts";

const KNOWN_EDITORS = ["code", "cursor", "zed", "codium", "subl", "idea"];
/** An editor that is still running after this long has started. */
const START_MS = 1500;
const ADVICE = "Set your editor's command in Settings.";

/**
 * Opens a run's worktree, or one of its files, in the user's editor, or a known one, or else the file manager. No shell is
 * involved.
 */
export async function openInEditor(
  host: Host,
  seam: Seam,
  { run, path, line }: ShellInput<"openInEditor">,
): Promise<void> {
  const folder = await worktreeOf(await seam.call("show", { run }), host.dataDir);
  const file = path === undefined ? undefined : await fileIn(folder, parseInput(WorktreePath, path));
  const { user } = await seam.call("configuration", {});
  if (user.problem) throw new VibeError("bad_config", user.problem);

  const [chosen, ...options] = parseArgsStringToArgv(user.values.editor ?? "");
  const program = (chosen ? [chosen] : KNOWN_EDITORS).map((name) => system.programs.find(name, host.env)).find(Boolean);
  if (program) return startEditor(program, [...options, ...argumentsFor(program, { folder, file, line })], host.env);
  if (chosen) throw new VibeError("bad_config", `The editor "${chosen}" was not found. ${ADVICE}`);

  // The system would run a file that is a program, so the file manager only points at it.
  if (file) return shell.showItemInFolder(file);
  const failure = await shell.openPath(folder);
  if (failure) throw new VibeError("not_found", `No editor was found. ${ADVICE}`);
}

/** A run's log can come with a clone, so the path in it is only trusted inside Vibe's own folder of worktrees. */
async function worktreeOf({ id, worktree }: Run, dataDir: string): Promise<string> {
  const folder = worktree && (await realpath(worktree).catch(() => null));
  const worktrees = join(await realpath(dataDir), "worktrees", sep);
  if (folder?.startsWith(worktrees) && (await stat(folder)).isDirectory()) return folder;
  throw new VibeError("wrong_state", `Run ${id} has no worktree now. Starting or resuming a run makes one.`);
}

async function fileIn(folder: string, path: string): Promise<string> {
  const file = join(folder, path);
  const real = await realpath(file).catch(() => null);
  if (real === file && (await stat(file)).isFile()) return file;
  throw new VibeError("not_found", `The worktree has no plain file ${path}, and a link is never followed.`);
}

async function startEditor(program: string, args: string[], env: Record<string, string>): Promise<void> {
  const editor = new Program({ command: program, args, env }, { detached: true, stdio: "ignore", windowsHide: false });
  const exit = await Promise.race([editor.exited, delay(START_MS)]);
  if (exit && exit.code !== 0)
    throw new VibeError("bad_config", `The editor did not start: ${program} ${exit.description}. ${ADVICE}`);
}
