import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { OpenShell, TerminalSize } from "../../contract/services.ts";
import { MARK_VARIABLE, newMark } from "../../system/process-tree.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";
import { keptPortOf } from "../../workspace/port.ts";
import { newServiceId, serviceKeyOf } from "../../workspace/services/marks.ts";
import { PtyShell } from "../../workspace/services/pty-shell.ts";
import { shellHere, userShell } from "../../workspace/services/user-shell.ts";
import { hostInVenue } from "./hosting.ts";
import type { Program, Services } from "./services.ts";
import type { Site } from "./site.ts";

const made = new WeakMap<Services, Shells>();

/** The user's shells in one host, for runs and for the project itself. */
export class Shells {
  readonly #services: Services;
  readonly #open = new Map<string, { shell: OpenShell; pty: PtyShell }>();
  #opening = 0;

  private constructor(services: Services) {
    this.#services = services;
  }

  /** Made on first use, so that a host without shells loads none of their code. */
  static of(services: Services): Shells {
    const shells = made.get(services) ?? new Shells(services);
    made.set(services, shells);
    return shells;
  }

  /** @param run Null for the project's own. */
  list(run: string | null): OpenShell[] {
    return [...this.#open.values()].flatMap(({ shell }) => (shell.run === run ? shell : []));
  }

  find(id: string): PtyShell {
    const found = this.#open.get(id);
    if (found) return found.pty;
    throw new VibeError("not_found", "That shell has ended, or another Vibe process has it. Open a new one.");
  }

  async open(site: Site | undefined, size: TerminalSize): Promise<OpenShell> {
    const { programs, env } = this.#services.project;
    if (this.#open.size + this.#opening >= LIMITS.shells)
      throw new VibeError("too_large", `This project has ${LIMITS.shells} shells open. Close one first.`);
    this.#opening += 1;
    let pty: PtyShell | undefined;
    try {
      const loaded = (pty = await PtyShell.load(programs, env));
      const { shell } = await this.#start(site, (plan, described) => {
        this.#open.set(described.id, { shell: described, pty: loaded });
        void loaded.exited.then(() => this.#open.delete(described.id));
        return loaded.start(plan, size);
      });
      return shell;
    } catch (error) {
      await pty?.kill();
      throw error;
    } finally {
      this.#opening -= 1;
    }
  }

  /** Runs a shell in this process's own terminal, to its end. */
  async here(site: Site, onReady: (shell: OpenShell, cwd: string) => void): Promise<Exit> {
    const { shell, program } = await this.#start(site, (plan, described, cwd) => {
      onReady(described, cwd);
      return shellHere(plan);
    });
    await this.#services.ended(shell.id);
    return program.exited;
  }

  async #start<Started extends Program>(
    site: Site | undefined,
    start: (plan: LaunchPlan, shell: OpenShell, cwd: string) => Started,
  ): Promise<{ shell: OpenShell; program: Started }> {
    const { project } = this.#services;
    const id = newServiceId("shell");
    if (!site) {
      const { plan, name } = userShell(project.env, project.root);
      const shell = { id, run: null, name };
      return { shell, program: await this.#services.host({ id, start: () => start(plan, shell, plan.cwd) }) };
    }
    const { run } = site;
    requireAllowed(run, "startService");
    const port = run.port ?? (await keptPortOf(project.root, run));
    const shell = { id, run: run.id, name: "" };
    const program = await hostInVenue(this.#services, site, id, async (ground) => {
      const { plan, name, stop } = await ground.shell({ id: run.id, port });
      const env = { ...plan.env, [MARK_VARIABLE]: newMark(serviceKeyOf(run, id)) };
      shell.name = name;
      return {
        announce: () => site.announce({ service: id, kind: "shell", command: name, port }),
        start: () => start({ ...plan, env }, shell, ground.cwd),
        stop,
      };
    });
    return { shell, program };
  }
}
