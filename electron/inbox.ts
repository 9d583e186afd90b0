import { VibeError } from "../engine/contract/errors.ts";
import { openEveryProject } from "../engine/host/every-project.ts";
import type { Memory } from "./memory.ts";
import type { OpenProject, Projects } from "./projects.ts";

/** The projects that a window's inbox reaches. Being among them doesn't put one on the app's server. */
export class InboxProjects {
  readonly #dataDir: string;
  readonly #projects: Projects;
  readonly #memory: Memory;
  /** By the folder that was asked for. Opening one runs git, and the screen asks often. */
  readonly #opened = new Map<string, OpenProject>();

  constructor(dataDir: string, projects: Projects, memory: Memory) {
    this.#dataDir = dataDir;
    this.#projects = projects;
    this.#memory = memory;
  }

  async list(): Promise<{ roots: string[]; problems: string[] }> {
    const open = async (root: string): Promise<OpenProject> => {
      const project = this.#opened.get(root) ?? (await this.#projects.reach(root));
      this.#opened.set(root, project);
      return project;
    };
    const { projects, problems } = await openEveryProject(this.#dataDir, open, this.#memory.recentRoots);
    return { roots: projects.map(({ root }) => root), problems };
  }

  find(root: string): OpenProject {
    const project = [...this.#opened.values()].find((opened) => opened.root === root);
    if (project) return project;
    throw new VibeError("forbidden", "That folder is not a project in the inbox. Use Open folder to choose it.");
  }
}
