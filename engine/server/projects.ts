import { createHash } from "node:crypto";
import { basename } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { API_ROOT, type ServedProject } from "../contract/http.ts";
import type { HostedProject } from "../host/hosted-project.ts";

/** The projects that a server offers. Only its own process can add one: no request opens a folder. */
export class Projects {
  readonly #hosted = new Map<string, HostedProject>();

  add(hosted: HostedProject): void {
    this.#hosted.set(projectIdOf(hosted.root), hosted);
  }

  find(id = ""): HostedProject {
    const hosted = this.#hosted.get(id);
    if (hosted) return hosted;
    throw new VibeError("not_found", `This server has no such project. GET ${API_ROOT}/projects lists those it has.`);
  }

  describe(id: string, origin: string): ServedProject {
    const { root } = this.find(id);
    return { id, name: basename(root), root, api: `${origin}${API_ROOT}/projects/${id}` };
  }

  list(origin: string): ServedProject[] {
    return [...this.#hosted.keys()].map((id) => this.describe(id, origin));
  }
}

export function projectIdOf(root: string): string {
  return createHash("sha256").update(root).digest("hex").slice(0, 12);
}
