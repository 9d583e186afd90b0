import { Check } from "lucide-react";
import type { ReactNode } from "react";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { shortPath } from "../state/window.ts";
import { Button } from "../ui/button.tsx";
import { Notice } from "../ui/states.tsx";

/** The offer to put `vibe` on the PATH. */
export function CommandLink(): ReactNode {
  const { data: status, error } = useOperation("commandStatus", {});
  const link = useAction(() => seam.call("linkCommand", {}).finally(refreshProject));
  const linkToMake = status?.state === "unlinked" && status.link;
  const advice = error?.message ?? (linkToMake ? null : status?.advice);
  return (
    <li className="stack" aria-label="The vibe command">
      <div className="row wrap">
        <div className="subject">
          <h3>The vibe command</h3>
          <small className="dim verbatim">
            Start, watch and approve runs from any terminal.
            {linkToMake && (
              <>
                {" "}
                This makes the link <code>{shortPath(linkToMake)}</code>.
              </>
            )}
          </small>
        </div>
        {linkToMake && (
          <Button busy={link.pending} onClick={() => link.run()}>
            Put on PATH
          </Button>
        )}
        {status?.state === "linked" && (
          <span className="row dim">
            <Check className="ok" />
            {advice ? "Linked" : "On your PATH"}
          </span>
        )}
      </div>
      {advice && <Notice>{advice}</Notice>}
    </li>
  );
}
