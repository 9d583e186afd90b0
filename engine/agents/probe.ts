import type { SlashCommand } from "../contract/offers.ts";
import type { Model } from "../contract/values.ts";
import { Wakeup } from "../system/wakeup.ts";
import type { Installation } from "./installation.ts";
import { modeFor } from "./modes.ts";
import { findProfile } from "./profiles/saved.ts";
import type { AgentEntry } from "./registry.ts";
import { Remembered } from "./remembered.ts";
import { signedIn } from "./sign-in.ts";
import { visitAgent } from "./visit.ts";

/** An agent lists its commands unasked, soon after a conversation opens. One that has none never does. */
const COMMANDS_WAIT_MS = 2000;

export interface Probe {
  profile?: string;
  signal: AbortSignal;
  onNotice?: (message: string) => void;
  awaitsCommands?: boolean;
}

/** Opens a conversation, but sends no prompt. Remembers what the agent offers, and gives its models. */
export function probeAgent(
  entry: AgentEntry,
  installation: Installation,
  { profile, signal, onNotice, awaitsCommands }: Probe,
): Promise<Model[]> {
  const remembered = new Remembered(installation.dataDir, entry.id);
  const listed = new Wakeup();
  let commands: SlashCommand[] | undefined;
  const onCommands = (latest: SlashCommand[]): void => {
    commands = latest;
    listed.ring();
  };
  return visitAgent(entry, installation, { profile, signal, callbacks: { onNotice, onCommands } }, async (agent) => {
    await signedIn(agent, profile ? undefined : remembered.signInMethod, () => agent.open());
    await agent.holdMode(modeFor(entry, "ask", false));
    if (awaitsCommands) await listed.sleep(COMMANDS_WAIT_MS, signal);
    const models = agent.options.models ?? [];
    if (!findProfile(installation.dataDir, profile)) remembered.noteModels(models);
    remembered.noteOffer(agent.greeting, { options: agent.options.offered, ...(commands && { commands }) });
    return models;
  });
}
