import { randomUUID } from "node:crypto";
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { messageOf } from "../../../contract/errors.ts";
import { realPathOf } from "../../../system/files.ts";
import { removeFolder } from "../../../system/remove-folder.ts";
import { runnerFailure, type Finding, type Link, type PlaceRequest, type Runner } from "../runner.ts";
import { npmRegistriesOf, registriesFor } from "./addresses.ts";
import { newsOf } from "./blocked.ts";
import { environmentInside } from "./environment.ts";
import { SandboxLink } from "./link.ts";
import type { Blocked } from "./messages.ts";
import { whatIsMissing } from "./requirements.ts";
import { viewOf, type Machine } from "./view.ts";

/** A folder on this machine, whose programs run inside `@anthropic-ai/sandbox-runtime`. */
export function sandboxRunner(machine: Machine): Runner {
  const { env, dataDir, programs } = machine;
  /** The sandbox can write `place` in it, and sees nothing else of it. */
  const folderOf = ({ project, uuid }: Pick<PlaceRequest, "project" | "uuid">): string =>
    join(realPathOf(dataDir), "sandboxes", `${project.slice(0, 8)}-${uuid.slice(0, 8)}`);

  async function open(folder: string, { tell, signal }: Pick<PlaceRequest, "tell" | "signal">): Promise<Link> {
    const missing = whatIsMissing(env, programs);
    if (missing) throw runnerFailure(missing);
    const root = join(folder, "place");
    const isNew = mkdirSync(root, { recursive: true, mode: 0o700 }) !== undefined;
    const onBlocked = (blocked: Blocked): void => {
      try {
        const news = newsOf(blocked, join(folder, "blocked"));
        if (news) tell(news);
      } catch {
        // The run's next step meets a full disk too, and reports it.
      }
    };
    try {
      const view = viewOf(machine, root);
      const inside = environmentInside(machine, view, root);
      const files = { ".npmrc": npmRegistriesOf(env) };
      const plan = { root, dataDir, view, env: inside, files, addresses: registriesFor(env) };
      return await SandboxLink.open({ programs, env, plan, onBlocked }, signal);
    } catch (error) {
      if (isNew) await removeFolder(folder);
      throw error;
    }
  }

  /** Only a start shows whether the system allows one. */
  async function test(signal: AbortSignal): Promise<Finding[]> {
    const folder = folderOf({ project: "test", uuid: randomUUID() });
    try {
      await (await open(folder, { tell: () => {}, signal })).close();
      await removeFolder(folder);
      return [{ ok: true, text: "The sandbox starts." }];
    } catch (error) {
      return [{ ok: false, text: messageOf(error) }];
    }
  }

  return {
    isFleeting: false,
    seesHome: true,
    enter: (request) => open(folderOf(request), request),
    reenter: async (request) => (existsSync(folderOf(request)) ? open(folderOf(request), request) : undefined),
    remove: (request) => removeFolder(folderOf(request)),
    test,
  };
}
