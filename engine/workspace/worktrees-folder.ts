import { join } from "node:path";

export function worktreesIn(dataDir: string): string {
  return join(dataDir, "worktrees");
}
