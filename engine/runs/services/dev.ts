import { knownKeys } from "../../agents/profiles/keys.ts";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { isReady } from "../../contract/parts/checkout.ts";
import { isWorking } from "../../contract/run.ts";
import { Secrets } from "../../system/secrets.ts";
import { devCommandOf } from "../../tasks/settings.ts";
import { freePortOf } from "../../workspace/port.ts";
import { DevOutput } from "../../workspace/services/dev-output.ts";
import { startDevServer } from "../../workspace/services/dev-server.ts";
import { newServiceId, serviceKeyOf } from "../../workspace/services/marks.ts";
import { hostInVenue } from "./hosting.ts";
import type { Services } from "./services.ts";
import { worktreePathOf, type Site } from "./site.ts";

/** Starts the config's `dev` command in this host, for a run that has no dev server up. */
export async function hostDev(services: Services, site: Site): Promise<void> {
  const { project } = services;
  const { folder, run } = site;
  requireAllowed(run, "startService");
  const command = devCommandOf(project);
  if (!command) {
    const advice = `Set "dev" in the config to the command that serves the app on $PORT.`;
    throw new VibeError("bad_config", `This project names no dev server. ${advice}`, { remedy: { action: "init" } });
  }
  worktreePathOf(project, site);
  if (!isReady(run))
    throw new VibeError("wrong_state", `Run ${run.id} is not set up yet. Try again once its setup has passed.`);
  const port = await freePortOf(project.root, run);
  // While the run works, what has its port is most likely its own, and will let go.
  if (run.port && port !== run.port && isWorking(run)) {
    const cause = "perhaps by a check, or by a server that the agent started itself. Try again once that has ended.";
    throw new VibeError("wrong_state", `Port ${run.port} of run ${run.id} is in use, ${cause}`);
  }
  const id = newServiceId("dev");
  await hostInVenue(services, site, id, async (ground) => ({
    announce: () => site.announce({ service: id, kind: "dev", command, port }),
    start: () =>
      startDevServer({
        ground,
        command,
        shell: run.settings.shell ?? true,
        key: serviceKeyOf(run, id),
        run: { id: run.id, port },
        output: new DevOutput(folder),
        secrets: new Secrets(knownKeys(project)),
        onProbe: (answers) => services.tell(folder, { name: "noteProbe", input: { service: id, answers }, by: "vibe" }),
      }),
  }));
}
