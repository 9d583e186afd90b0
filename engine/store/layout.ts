import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { VibeError } from "../contract/errors.ts";
import { RUN_ID } from "../contract/run-id.ts";
import { ifExists, linkStatsOf } from "../system/files.ts";

const TASK_FOLDER = /^(\d{3,9})-([a-z0-9-]+)$/;
const IGNORE_RULES = "# Vibe's runs stay on this machine. Only its config is meant to be committed.\n*\n!config.json\n";

/** Where one run's files are. Every path is derived from a validated id, never from stored text. */
export class RunFolder {
  readonly store: Store;
  readonly id: string;
  readonly slug: string;
  readonly path: string;
  readonly log: string;
  readonly snapshot: string;
  readonly claims: string;
  /** Claimed around a recovery, so that readers can tell its holder from an owner that is at work. */
  readonly recovery: string;
  /** Holds a folder of claims for each shell and dev server, whose host need not be the owner. */
  readonly services: string;
  /** Claimed while the run has a scratch copy of its base. */
  readonly scratch: string;
  /** Claimed while its forge is asked or told something, which any host may do. */
  readonly asking: string;
  /** Claimed while its place on a runner is entered or left, or files go to or from it. */
  readonly place: string;
  /** Holds a folder of claims for each host that is in that place. */
  readonly leases: string;
  readonly inbox: string;
  readonly attachments: string;
  readonly traces: string;

  constructor(store: Store, taskFolder: string, id: string) {
    this.store = store;
    this.id = id;
    this.slug = taskFolder.slice(taskFolder.indexOf("-") + 1);
    this.path = within(store.tasks, taskFolder, id);
    this.log = within(this.path, "events.jsonl");
    this.snapshot = within(this.path, "run.json");
    this.claims = within(this.path, "claims");
    this.recovery = within(this.claims, "recovery");
    this.services = within(this.claims, "services");
    this.scratch = within(this.claims, "scratch");
    this.asking = within(this.claims, "asking");
    this.place = within(this.claims, "place");
    this.leases = within(this.claims, "leases");
    this.inbox = within(this.path, "inbox");
    this.attachments = within(this.path, "attachments");
    this.traces = within(store.traces, taskFolder, id);
  }

  /** Makes `attachments` or `traces`, but never a new `.vibe/` where the project used to be. */
  makeFolder(path: string): void {
    if (!existsSync(this.log)) throw this.lost();
    mkdirSync(path, { recursive: true });
  }

  /** What the owner says when the log is no longer as it left it. */
  lost(): VibeError {
    const advice =
      "The run's work is in its worktree and on its branch. If you moved the project, resume the run there.";
    return new VibeError("storage", `${this.log} was moved, removed or changed by something else. ${advice}`);
  }

  /** Call before writing: a folder that came with a clone could lead the writes elsewhere. */
  refuseLinks(): void {
    refuseLinks([
      this.log,
      this.snapshot,
      this.claims,
      this.recovery,
      this.services,
      this.scratch,
      this.asking,
      this.place,
      this.leases,
      this.inbox,
      this.attachments,
      join(this.traces, ".."),
      this.traces,
    ]);
  }
}

/** A project's `.vibe/`. Nothing is created until `ensure` is called. */
export class Store {
  readonly root: string;
  readonly path: string;
  readonly config: string;
  readonly tasks: string;
  readonly traces: string;
  /** Holds a file for each run, touched when it changes, so that one watcher serves any number of runs. */
  readonly changes: string;
  /** Holds the claims on base branches, and the watcher's. */
  readonly landings: string;
  /** Claimed by the one host that watches for what comes due. */
  readonly watcher: string;

  constructor(root: string) {
    this.root = root;
    this.path = join(root, ".vibe");
    this.config = join(this.path, "config.json");
    this.tasks = join(this.path, "tasks");
    this.traces = join(this.path, "tool-output");
    this.changes = join(this.path, "changes");
    this.landings = join(this.path, "landings");
    this.watcher = join(this.landings, "watcher");
  }

  ensure(): void {
    const folders = [this.tasks, this.traces, this.changes, this.landings];
    const ignoreFile = join(this.path, ".gitignore");
    refuseLinks([this.path, ignoreFile, this.watcher, ...folders]);
    mkdirSync(this.path, { recursive: true });
    if (!existsSync(ignoreFile)) writeFileSync(ignoreFile, IGNORE_RULES);
    // Another tool also uses `.vibe/`. If the rules there are its own, each of our folders ignores itself.
    const ignored = /^\*\r?$/m.test(readFileSync(ignoreFile, "utf8"));
    for (const folder of folders) {
      const created = mkdirSync(folder, { recursive: true });
      if (created && !ignored) writeFileSync(join(folder, ".gitignore"), "*\n");
    }
  }

  /** A path as events name it: from the project, with forward slashes. */
  relative(path: string): string {
    return relative(this.root, path).replaceAll(sep, "/");
  }

  lastTask(): number {
    return this.#taskFolders().reduce((last, name) => Math.max(last, Number.parseInt(name)), 0);
  }

  /** The folders of every run, or of one task's. */
  runs(task?: number): RunFolder[] {
    return this.#taskFolders()
      .filter((name) => task === undefined || Number.parseInt(name) === task)
      .flatMap((name) =>
        subfolders(join(this.tasks, name))
          .filter((id) => RUN_ID.test(id) && Number.parseInt(id) === Number.parseInt(name))
          .map((id) => new RunFolder(this, name, id)),
      );
  }

  /** @param ref A run's id, or the number of a task that has one run. */
  locate(ref: string): RunFolder {
    const letter = /[a-z]$/.exec(ref)?.[0] ?? "";
    const matches = this.runs(Number.parseInt(ref)).filter(({ id }) => id.endsWith(letter));
    const [only] = matches;
    if (!only) throw noSuchRun(ref);
    if (matches.length === 1) return only;
    throw new VibeError(
      "invalid_input",
      `Task ${ref} has several runs. Name one: ${matches.map(({ id }) => id).join(", ")}.`,
    );
  }

  /** Makes the folder of a new run. Hold the project lock.
   * @param index The run's place in its task, from 0. */
  addRun(task: number, title: string, index: number): RunFolder {
    const id = `${task}${String.fromCodePoint(0x61 + index)}`;
    const folder = new RunFolder(this, `${String(task).padStart(3, "0")}-${slugOf(title)}`, id);
    mkdirSync(folder.path, { recursive: true });
    return folder;
  }

  #taskFolders(): string[] {
    return subfolders(this.tasks).filter((name) => TASK_FOLDER.test(name));
  }
}

/** `join` for names that are known to be plain. Its tidying is most of the cost of listing a thousand runs' folders. */
function within(...names: string[]): string {
  return names.join(sep);
}

function subfolders(path: string): string[] {
  const entries = ifExists(() => readdirSync(path, { withFileTypes: true })) ?? [];
  return entries.filter((entry) => entry.isDirectory()).map((entry) => entry.name);
}

function refuseLinks(paths: string[]): void {
  const link = paths.find((path) => linkStatsOf(path)?.isSymbolicLink());
  if (link) throw new VibeError("damaged", `${link} is a link, and Vibe won't write through one. Remove it.`);
}

/** Whole words only, up to about 40 characters. */
export function slugOf(title: string): string {
  const words = title
    .normalize("NFKD")
    .replace(/[\p{M}']/gu, "")
    .toLowerCase()
    .match(/[a-z0-9]+/g) ?? ["task"];
  const slug = words.join("-");
  return slug.length <= 40 ? slug : slug.slice(0, 41).replace(/-[^-]*$/, "");
}

export function noSuchRun(ref: string): VibeError {
  return new VibeError("not_found", `There is no run ${ref} in this project.`, { remedy: { action: "list" } });
}
