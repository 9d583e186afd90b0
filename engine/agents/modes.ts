import type { NewSessionResponse, SessionUpdate } from "@agentclientprotocol/sdk/unstable";
import { z } from "zod";
import { runnerOf, SANDBOX } from "../contract/runners.ts";
import type { Permissions, Settings } from "../contract/settings.ts";
import type { AgentEntry } from "./registry.ts";

export type SessionChoices = Pick<NewSessionResponse, "configOptions" | "modes">;

/** The modes that a session offers. `configId` is missing for an agent that predates config options. */
export interface ModeChoice {
  modes: string[];
  current: string;
  configId?: string;
}

const Value = z.object({ value: z.string() });

const ModeOption = z.object({
  id: z.string(),
  category: z.literal("mode"),
  currentValue: z.string(),
  options: z.array(z.union([Value, z.object({ options: z.array(Value) })])),
});

const LegacyModes = z.object({ currentModeId: z.string(), availableModes: z.array(z.object({ id: z.string() })) });

/** @param mayWrite False in a phase that only reads, where Vibe must be asked about an edit in order to deny it. */
export function modeFor({ acp }: AgentEntry, permissions: Permissions, mayWrite: boolean): string | undefined {
  return acp.modes?.[mayWrite ? permissions : "ask"] ?? acp.ask_mode;
}

/** For an agent whose own sandbox can't start inside Vibe's: the one mode in which it can work there. */
export function sandboxModeOf({ sandbox }: AgentEntry, settings: Settings): string | undefined {
  return runnerOf(settings) === SANDBOX ? sandbox?.mode : undefined;
}

/** ACP is retiring its list of modes, so a config option comes first. Of several, it is the one that has `wanted`. */
export function modeChoiceOf(session: SessionChoices, wanted: string | undefined): ModeChoice | undefined {
  const choices = (session.configOptions ?? []).flatMap((candidate): ModeChoice[] => {
    const option = ModeOption.safeParse(candidate).data;
    if (!option) return [];
    const values = option.options.flatMap((choice) => ("value" in choice ? [choice] : choice.options));
    return [{ modes: values.map(({ value }) => value), current: option.currentValue, configId: option.id }];
  });
  const legacy = LegacyModes.safeParse(session.modes).data;
  if (legacy) choices.push({ modes: legacy.availableModes.map(({ id }) => id), current: legacy.currentModeId });
  return choices.find(({ modes }) => wanted !== undefined && modes.includes(wanted)) ?? choices[0];
}

/** The mode that an update says the agent is in, if it says. */
export function announcedMode(update: SessionUpdate, { acp }: AgentEntry, configId?: string): string | undefined {
  switch (update.sessionUpdate) {
    case "current_mode_update":
      return update.currentModeId;
    case "config_option_update": {
      const configOptions = update.configOptions.filter(({ id }) => id === (configId ?? id));
      return modeChoiceOf({ configOptions }, undefined)?.current;
    }
    case "agent_message_chunk": {
      const text = update.content.type === "text" ? update.content.text : "";
      return acp.mode_prefix && text.startsWith(acp.mode_prefix) ? text.slice(acp.mode_prefix.length) : undefined;
    }
    default:
      return undefined;
  }
}
