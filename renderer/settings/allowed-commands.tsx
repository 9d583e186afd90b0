import { ShieldCheck } from "lucide-react";
import type { ReactNode } from "react";
import { showPrefix } from "../../engine/contract/command-prefix.ts";
import type { Input } from "../../engine/contract/operations.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Empty } from "../ui/states.tsx";

export function AllowedCommands({ commands, prefixes }: { commands: string[]; prefixes: string[] }): ReactNode {
  const remove = useAction((entry: Input<"disallow">) => seam.call("disallow", entry).then(refreshProject));
  const entries = [
    ...prefixes.map((command) => ({ shown: showPrefix(command), command, is_prefix: true })),
    ...commands.map((command) => ({ shown: command, command, is_prefix: false })),
  ];
  if (entries.length === 0) {
    return (
      <Empty icon={ShieldCheck} title="No command is always allowed">
        When an agent asks to run one, choose “Always allow” and it is listed here.
      </Empty>
    );
  }
  return (
    <>
      <p className="about dim">
        Agents may run these in this project without asking. One that ends in … may have more arguments. The list is
        kept in your own files, not in the repository.
      </p>
      <ul aria-label="Allowed commands">
        {entries.map(({ shown, ...entry }) => (
          <li key={JSON.stringify(entry)} className="allowed row">
            <code className="grow verbatim">{revealHidden(shown)}</code>
            <Button aria-label={`Remove ${shown}`} onClick={() => remove.run(entry)}>
              Remove
            </Button>
          </li>
        ))}
      </ul>
    </>
  );
}
