import { basename } from "node:path";
import { requireAllowed } from "../../contract/decide.ts";
import { VibeError } from "../../contract/errors.ts";
import { LIMITS } from "../../contract/limits.ts";
import type { OpenShell, TerminalSize } from "../../contract/services.ts";
import { MARK_VARIABLE, newMark } from "../../system/process-tree.ts";
import type { Exit, LaunchPlan } from "../../system/supervisor.ts";
import { runVariables } from "../../workspace/environment.ts";
import { keptPortOf } from "../../workspace/port.ts";
import { newServiceId, serviceKeyOf } from "../../workspace/services/marks.ts";
import { PtyShell } from "../../workspace/services/pty-shell.ts";
import { shellHere, userShell } from "../../workspace/services/user-shell.ts";
import type { Program, Services } from "./services.ts";
import { worktreePathOf, type Site } from "./site.ts";

/** The user's shells in one host, for runs and for the project itself. */
export class Shells {
  readonly #services: Services;
  readonly #open = new Map<string, { shell: OpenShell; pty: PtyShell }>();
  #opening = 0;

  constructor(services: Services) {
    this.#services = services;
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
    const { shell, program } = await this.#start(site, (plan, described) => {
      onReady(described, plan.cwd);
      return shellHere(plan);
    });
    await this.#services.ended(shell.id);
    return program.exited;
  }

  async #start<Started extends Program>(
    site: Site | undefined,
    start: (plan: LaunchPlan, shell: OpenShell) => Started,
  ): Promise<{ shell: OpenShell; program: Started }> {
    const { project } = this.#services;
    const id = newServiceId("shell");
    if (site) requireAllowed(site.run, "startService");
    const plan = userShell(project.env, site ? worktreePathOf(project, site) : project.root);
    const shell = { id, run: site?.run.id ?? null, name: basename(plan.command).replace(/\.exe$/i, "") };
    if (!site) return { shell, program: await this.#services.host({ id, start: () => start(plan, shell) }) };
    const { folder, run } = site;
    const port = run.port ?? (await keptPortOf(project.root, run));
    const env = {
      ...plan.env,
      ...runVariables(project.root, { id: run.id, port }),
      [MARK_VARIABLE]: newMark(serviceKeyOf(run, id)),
    };
    const announce = (): Promise<unknown> => site.announce({ service: id, kind: "shell", command: shell.name, port });
    return {
      shell,
      program: await this.#services.host({
        id,
        of: { folder, run, announce },
        start: () => start({ ...plan, env }, shell),
      }),
    };
  }
}
