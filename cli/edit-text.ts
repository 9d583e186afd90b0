import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { VibeError } from "../engine/contract/errors.ts";
import { system } from "../engine/system/os/index.ts";
import { readText } from "./text-input.ts";

/** Lets the user edit Markdown in the editor that they use for git, and passes the result on. */
export async function editText(
  name: string,
  text: string,
  submit: (edited: string) => Promise<unknown>,
): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "vibe-"));
  const file = join(folder, `${name}.md`);
  writeFileSync(file, text);
  const git = system.programs.startable("git", { PATH: process.env.PATH ?? "" });
  const editor = spawnSync(git, ["var", "GIT_EDITOR"], { encoding: "utf8" }).stdout.trim() || "vi";
  // The setting is a line for git's own shell, which git has on Windows too.
  const { status } = spawnSync(git, ["-c", `alias.vibe-edit=!${editor}`, "vibe-edit", file], { stdio: "inherit" });
  try {
    if (status !== 0) throw new VibeError("wrong_state", `The editor (${editor}) failed, so nothing was approved.`);
    await submit(await readText([], file));
  } catch (cause) {
    const { code, message } = VibeError.from(cause);
    throw new VibeError(code, `${message} Your text is in ${file}.`);
  }
  rmSync(folder, { recursive: true });
}
