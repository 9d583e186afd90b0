import { powerSaveBlocker } from "electron";
import { mayComeDue } from "../../engine/contract/due.ts";
import type { Run } from "../../engine/contract/run.ts";
import type { Projects } from "../projects.ts";

/** Keeps the machine from sleeping while any run works or waits for a time. The screen can still turn off. */
export function keepAwake(projects: Projects): void {
  let blocker: number | undefined;
  function update(): void {
    if (projects.runs().some(({ run }) => needsMachine(run))) {
      blocker ??= powerSaveBlocker.start("prevent-app-suspension");
    } else if (blocker !== undefined) {
      powerSaveBlocker.stop(blocker);
      blocker = undefined;
    }
  }
  projects.on("changed", update);
  update();
}

function needsMachine(run: Run): boolean {
  return run.status === "running" || run.status === "queued" || (run.resumes_at !== null && mayComeDue(run));
}
