import { Play } from "lucide-react";
import type { ReactNode } from "react";
import { VibeError } from "../../engine/contract/errors.ts";
import { whyOnlyShown } from "../../engine/contract/later.ts";
import { seam } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { useCommand } from "../state/commands.ts";
import { useFeed } from "../state/runs.ts";
import { Button } from "../ui/button.tsx";

/** Shown while any run is interrupted, as all that were working are after a restart. */
export function ResumeAll(): ReactNode {
  const interrupted = useFeed(
    ({ runs }) => [...runs.values()].filter((run) => run.status === "interrupted" && !whyOnlyShown(run)).length,
  );
  const resume = useAction(async () => {
    const { refused } = await seam.call("resumeAll", {});
    if (refused.length > 0) throw new VibeError("wrong_state", refused.join("\n"));
  });
  useCommand("resume_all", "Resume all interrupted runs", interrupted > 0 && resume.run);
  if (interrupted === 0) return null;
  return (
    <div className="resume-all row">
      <small className="grow dim">{interrupted} interrupted</small>
      <Button icon={Play} busy={resume.pending} onClick={() => resume.run()}>
        Resume all
      </Button>
    </div>
  );
}
