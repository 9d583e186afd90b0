import { Check } from "lucide-react";
import type { ReactNode } from "react";
import type { Remedy } from "../../engine/contract/remedies.ts";
import { describeAllowed, isAllowedBy } from "../../engine/contract/sandbox.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useOperation } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { showDone } from "../ui/toasts.tsx";

/** Allows what the sandbox blocked, for every run. */
export function AllowButton({ remedy: { action, target = "" } }: { remedy: Remedy }): ReactNode {
  const isWrite = action === "allow_write";
  const { data } = useOperation("configuration", {});
  const allow = useAction(async () => {
    const added = isWrite ? { write: [target] } : { domains: [target] };
    await seam.call("allowInSandbox", added).finally(refreshProject);
    showDone(describeAllowed(added).join(" "));
  });
  if (!data) return null;
  const { domains = [], write = [] } = data.user.values.sandbox ?? {};
  if (isWrite ? write.includes(target) : isAllowedBy(domains, target))
    return (
      <span className="allowed row">
        <Check className="ok" />
        Allowed
      </span>
    );
  return (
    <Button
      className="allow"
      aria-label={`Always allow ${target}`}
      title={`Let every run in the sandbox ${isWrite ? "write" : "reach"} ${target}`}
      busy={allow.pending}
      onClick={() => allow.run()}
    >
      Always allow
    </Button>
  );
}
