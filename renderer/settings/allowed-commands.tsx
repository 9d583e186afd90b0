import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";

export function AllowedCommands({ commands }: { commands: string[] }): ReactNode {
  const remove = useAction((command: string) => seam.call("disallow", { command }).then(refreshProject));
  if (commands.length === 0) {
    return (
      <Empty icon={ShieldCheck} title="No command is always allowed">
        When an agent asks to run one, choose “Always allow” and it is listed here.
      </Empty>
    );
  }
  return (
    <>
      <p className="about dim">
        Agents may run exactly these in this project without asking. The list is kept in your own files, not in the
        repository.
      </p>
      <ul aria-label="Allowed commands">
        {commands.map((command) => (
          <li key={command} className="allowed row">
            <code className="grow verbatim">{revealHidden(command)}</code>
            <Button aria-label={`Remove ${command}`} onClick={() => remove.run(command)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}
