import { ListChecks } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { AgentStatus } from "../../engine/contract/agents.ts";
import { describeOffer, type SignInMethod } from "../../engine/contract/offers.ts";
import { revealHidden } from "../../engine/contract/wording.ts";
import { seam } from "../connection/bridge.ts";
import { refreshProject, useAction } from "../connection/queries.ts";
import { Button } from "../ui/button.tsx";
import { Disclosure } from "../ui/disclosure.tsx";
import { showDone } from "../ui/toasts.tsx";
import { openSignIn } from "./launch.ts";

/** What an agent said that it can do, when it last ran. */
export function AgentOffer({ agent, isNew }: { agent: AgentStatus; isNew: boolean }): ReactNode {
  const { id, offer, models } = agent;
  const [isToggled, setToggled] = useState(false);
  const isOpen = isToggled !== isNew;
  const ask = useAction(() => seam.call("tryAgent", { agent: id }).finally(refreshProject));
  const rows = offer
    ? [["Models", models.map(({ name }) => name).join(", ") || "No choice"], ...describeOffer(offer)]
    : [];
  function toggle(): void {
    if (!isOpen && !offer) ask.run();
    setToggled(!isToggled);
  }
  return (
    <div className="offer">
      <Disclosure icon={<ListChecks />} summary="What it offers" open={isOpen} onToggle={toggle}>
        <dl>
          {rows.map(([subject = "", text = ""]) => (
            <div key={subject}>
              <dt className="dim">{revealHidden(subject)}</dt>
              <dd className="verbatim">{revealHidden(text)}</dd>
            </div>
          ))}
        </dl>
        <div className="row wrap">
          <Button busy={ask.pending} onClick={() => ask.run()}>
            Try it again
          </Button>
          {offer?.sign_in.map((method) => (
            <SignIn key={method.id} agent={agent} method={method} />
          ))}
        </div>
      </Disclosure>
    </div>
  );
}

function SignIn({ agent: { id: agent, name }, method }: { agent: AgentStatus; method: SignInMethod }): ReactNode {
  const signIn = useAction(async () => {
    if (method.terminal) return openSignIn({ agent, method: method.id });
    await seam.call("signIn", { agent, method: method.id });
    showDone(`Signed in to ${name}.`);
  });
  return (
    <Button title={method.description} busy={signIn.pending} onClick={() => signIn.run()}>
      <span className="clip">Sign in: {revealHidden(method.name)}</span>
    </Button>
  );
}
