import { shouldOffer } from "../../engine/contract/integration.ts";
import { isDesktop, seam } from "../connection/bridge.ts";
import { refreshProject, useAction, useAgentName, type Action } from "../connection/queries.ts";
import { shortPath } from "../state/window.ts";
import { ask } from "../ui/confirm.tsx";
import { showDone, showError } from "../ui/toasts.tsx";

const WHERE = isDesktop ? "" : ", on the computer that runs Vibe";

/** Opens an agent's own CLI in a terminal: in the project, or in a run's worktree. */
export function useLaunch(agent: string, run?: string): Action<void> {
  const name = useAgentName(agent);
  return useAction(async () => {
    if (!(await offerIntegration(agent))) return;
    const { terminal, continues, warnings } = await seam.call("launch", { agent, run });
    for (const warning of warnings) showError(warning);
    const isNew = run !== undefined && !continues;
    showDone(`Opened ${name} in ${terminal}${WHERE}.${isNew ? " The conversation is new, so tell it the task." : ""}`);
  });
}

/** Opens an agent's own sign-in. A run that waits for it resumes afterwards. */
export function useSignIn(target: { agent: string } | { run: string }): Action<void> {
  return useAction(async () => {
    const { terminal } = await seam.call("launch", { ...target, sign_in: true });
    showDone(`Opened the sign-in in ${terminal}${WHERE}.`);
  });
}

/** Asks once for each agent. False if the user backs out of the launch. */
async function offerIntegration(agent: string): Promise<boolean> {
  const [integration] = await seam.call("integrations", { agent });
  if (!integration || !shouldOffer(integration)) return true;
  const file = shortPath(integration.global.mcp?.file ?? "");
  const answer = await ask({
    title: `Let ${integration.name} see your runs?`,
    detail: `With Vibe's MCP server, it can read runs and save drafts, but not start or approve anything.\n\nThis adds an entry to ${file}${integration.global.skill ? ", and a short skill" : ""}. You can take it out again on the Agents screen.`,
    action: "Add and launch",
    refusal: "Launch without",
  });
  if (answer === "dismissed") return false;
  await seam.call(answer === "yes" ? "addIntegration" : "markIntegrationOffered", { agent });
  void refreshProject();
  return true;
}
