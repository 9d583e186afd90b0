import { join } from "node:path";

export function programOf(name: "gh" | "gitea"): string {
  return join(process.env.VIBE_TEST_FORGES ?? "", "bin", name);
}
