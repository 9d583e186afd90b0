import { expect, test } from "vitest";
import { WorktreePath } from "./worktree-path.ts";

const LEAVING = ["", ".", "..", "../a", "a/../../b", "a/..", "a\\..\\b", "/etc/a", "\\a", "C:/a", "a//b", "a/", "a\0b"];
const GITS = [".git", ".git/config", ".GIT/config", "lib/.Git/HEAD", ".git./config", "GIT~1/config", ".g\u200cit/x"];

test.each([...LEAVING, ...GITS])("%j is refused", (path) => {
  expect(WorktreePath.safeParse(path).success).toBe(false);
});

test.each(["a", ".gitignore", ".github/ci.yml", "a..b/..c", "[id].tsx", ":(top)a", "-rf", "né w\n.txt", "a\\b"])(
  "%j is a name like any other",
  (path) => {
    expect(WorktreePath.parse(path)).toBe(path);
  },
);
