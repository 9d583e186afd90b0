// The user's own checkout, which no kill may harm.
import { readdirSync } from "node:fs";
import { expect } from "vitest";
import type { World } from "../../support/world.ts";

/** For the project's first commit. */
export const USERS_FILES = { "staged.txt": "first\n", "edited.txt": "first\n" };

/** Leaves a staged, an edited and an untracked file, and describes the checkout. */
export function leaveUncommitted(world: World): string {
  world.project.write({ "staged.txt": "staged\n", "edited.txt": "edited\n", "untracked.txt": "untracked\n" });
  world.project.git("add", "staged.txt");
  return describeCheckout(world);
}

/** The checked-out branch, and every change that isn't committed, staged or not. */
export function describeCheckout({ project }: World): string {
  const status = project.git("--no-optional-locks", "status", "--porcelain", "--branch");
  return [status, ...["staged.txt", "edited.txt", "untracked.txt"].map((file) => project.read(file))].join("\n");
}

/** No branch, worktree or lock is left of any run. */
export function expectTidy({ project }: World): void {
  expect(project.git("branch", "--format=%(refname:short)")).toBe("main");
  expect(project.git("worktree", "list").split("\n")).toHaveLength(1);
  const inRepository = readdirSync(project.file(".git"), { recursive: true, encoding: "utf8" });
  expect(inRepository.filter((file) => file.endsWith(".lock"))).toEqual([]);
}
