import { Copy, Globe, SquareArrowOutUpRight } from "lucide-react";
import type { ReactNode } from "react";
import { shell } from "../connection/bridge.ts";
import { useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { copyText } from "../ui/copy.tsx";
import { Empty } from "../ui/states.tsx";
import { usePairingCode } from "./use-pairing-code.ts";

export function PairBrowser(): ReactNode {
  const [pairing, makeCode] = usePairingCode(() => shell.call("pairingCode", {}));
  const open = useAction((url: string) => shell.call("openLink", { url }));

  if (!pairing) {
    const action = (
      <Button look="primary" busy={makeCode.pending} onClick={() => makeCode.run()}>
        Show a pairing code
      </Button>
    );
    return (
      <Empty icon={Globe} title="Use this project in a browser" action={action}>
        A paired browser can do all that you can here, until Vibe quits. Editors on this computer need no code.
      </Empty>
    );
  }
  return (
    <div className="empty">
      <output className="pairing-code" aria-label="Pairing code">
        {pairing.code}
      </output>
      <p className="dim">
        Type it at <code>{new URL(pairing.link).origin}</code>, or open the link. It works once, for two minutes.
      </p>
      <div className="row">
        <Button look="primary" icon={SquareArrowOutUpRight} onClick={() => open.run(pairing.link)}>
          Open in browser
        </Button>
        <Button icon={Copy} onClick={() => copyText(pairing.link)}>
          Copy link
        </Button>
        <Button onClick={() => makeCode.run()}>New code</Button>
      </div>
    </div>
  );
}
