import { VibeError } from "../../engine/contract/errors.ts";
import { remedyLabel, type RemedyAction } from "../../engine/contract/remedies.ts";
import { showRunnerTest } from "../runners/runner-tests.ts";
import { navigate } from "../state/route.ts";
import { seam } from "./bridge.ts";

type Perform = (target: string) => Promise<unknown> | void;

const showRun: Perform = (run) => navigate({ screen: "run", run });
const showAgents: Perform = () => navigate({ screen: "agents" });
const showProfiles: Perform = () => navigate({ screen: "settings" }, "profiles");

/** Null where what is on the screen is the remedy: the list of runs, a field of the form, or the pairing page. */
const WAYS: Record<RemedyAction, Perform | null> = {
  list: null,
  show: showRun,
  trace: null,
  answer: showRun,
  carry_on: showRun,
  cancel: (run) => seam.call("cancel", { run }),
  force_cancel: (run) => seam.call("cancel", { run, force: true }),
  budget: showRun,
  undo: showRun,
  name_remote: null,
  name_branch: null,
  name_base: null,
  follow: (run) => seam.call("pr", { run, follow: true }),
  comments: showRun,
  agents: showAgents,
  sessions: null,
  install_agent: showAgents,
  sign_in: (agent) => seam.call("launch", { agent, sign_in: true }),
  launch_here: null,
  store_key: showProfiles,
  add_profile: showProfiles,
  use_own_login: null,
  allow_domain: null,
  allow_write: null,
  pair: null,
  devices: null,
  serve_publicly: null,
  init: () => navigate({ screen: "settings" }),
  runners: showRunnerTest,
};

/** The button that goes with an error, if the window has one for its remedy. */
export function remedyButton(error: unknown): { label: string; perform: () => Promise<unknown> } | undefined {
  const { remedy } = VibeError.from(error);
  const label = remedy && remedyLabel(remedy);
  const way = label && WAYS[remedy.action];
  return way ? { label, perform: async () => way(remedy.target ?? "") } : undefined;
}
