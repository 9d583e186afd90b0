import { useQuery } from "@tanstack/react-query";
import { useState, type KeyboardEvent } from "react";
import type { SlashCommand } from "../../engine/contract/offers.ts";
import { seam } from "../connection/bridge.ts";

interface SlashCommands {
  /** Empty unless a command's name is being typed. */
  matches: SlashCommand[];
  highlighted: SlashCommand | undefined;
  /** The command whose arguments come next. */
  begun: SlashCommand | undefined;
  choose: (command: SlashCommand) => void;
  dismiss: () => void;
  /** Prevents the default of the keys that it takes. */
  onKeyDown: (event: KeyboardEvent) => void;
}

/** Completes a `/` at the start of the text with the agent's own commands. */
export function useSlashCommands(
  agent: string | undefined,
  text: string,
  setText: (text: string) => void,
): SlashCommands {
  const typed = /^\/([^\n/]{0,100})$/.exec(text)?.[1]?.toLowerCase();
  const { data: all = [] } = useQuery({
    queryKey: ["commands", agent],
    queryFn: () => commandsOf(agent ?? ""),
    enabled: agent !== undefined && typed !== undefined,
  });
  const [dismissedAt, setDismissedAt] = useState<string>();
  const [pointed, setPointed] = useState<string>();
  const rankOf = ({ name }: SlashCommand): number =>
    [name.toLowerCase() === typed, name.toLowerCase().startsWith(typed ?? ""), true].indexOf(true);
  const isOpen = typed !== undefined && dismissedAt !== text;
  const matches = isOpen
    ? all
        .filter(({ name }) => name.toLowerCase().includes(typed))
        .toSorted((first, second) => rankOf(first) - rankOf(second))
    : [];
  const highlighted = matches.find(({ name }) => name === pointed) ?? matches[0];
  const dismiss = (): void => setDismissedAt(text);

  function choose({ name }: SlashCommand): void {
    setText(`/${name} `);
    setDismissedAt(`/${name} `);
    setPointed(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    const { key, ctrlKey, metaKey, shiftKey, altKey } = event;
    if (!highlighted || ctrlKey || metaKey || shiftKey || altKey) return;
    const index = matches.indexOf(highlighted);
    // A name that is typed in full is left for Enter to send.
    if (key === "Tab" || (key === "Enter" && rankOf(highlighted) > 0)) choose(highlighted);
    else if (key === "ArrowDown") setPointed(matches[(index + 1) % matches.length]?.name);
    else if (key === "ArrowUp") setPointed(matches.at(index - 1)?.name);
    else if (key === "Escape") dismiss();
    else return;
    event.preventDefault();
  }

  return { matches, highlighted, begun: all.find(({ name }) => text === `/${name} `), choose, dismiss, onKeyDown };
}

/** An agent that has never run is started, to ask it. */
async function commandsOf(agent: string): Promise<SlashCommand[]> {
  const known = await seam.call("commands", { agent });
  const isNew =
    known.length === 0 &&
    (await seam.call("agents", {})).some(({ id, installed, offer }) => id === agent && installed && !offer);
  return isNew ? ((await seam.call("tryAgent", { agent })).offer?.commands ?? []) : known;
}
