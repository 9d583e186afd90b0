import { describeLaunch } from "../../engine/contract/forms.ts";
import { shouldOffer } from "../../engine/contract/integration.ts";
import { isDesktop, seam } from "../connection/bridge.ts";
import { refreshProject } from "../connection/queries.ts";
import { shortPath } from "../state/window.ts";
import { ask } from "../ui/confirm.tsx";
import { showDone, showError } from "../ui/toasts.tsx";

const WHERE = isDesktop ? "" : ", on the computer that runs Vibe";

/** Opens an agent's own CLI in a terminal: in the project, or in a run's worktree. */
export async function launchAgent(agent: string, name: string, run?: string): Promise<void> {
  if (!(await offerIntegration(agent))) return;
  const launched = await seam.call("launch", { agent, run });
  for (const warning of launched.warnings) showError(warning);
  // With no run, there is no conversation to be told of.
  const continues = run === undefined || launched.continues;
  showDone(describeLaunch({ agent: name, terminal: `${launched.terminal}${WHERE}`, continues }, false));
}

/** Opens an agent's own sign-in. A run that waits for it resumes afterwards. */
export async function openSignIn(target: { agent: string; method?: string } | { run: string }): Promise<void> {
  const launched = await seam.call("launch", { ...target, sign_in: true });
  showDone(describeLaunch({ ...launched, terminal: `${launched.terminal}${WHERE}` }, true));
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
