import { randomBytes } from "node:crypto";
import { createWriteStream, mkdirSync, rmSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import writeFileAtomic from "write-file-atomic";
import { z } from "zod";
import type { NewEvent } from "../../contract/events.ts";
import { LIMITS } from "../../contract/limits.ts";
import { notices } from "../../contract/transitions.ts";
import { Commit } from "../../contract/values.ts";
import { listNames, shortCommit } from "../../contract/wording.ts";
import { commitTree, setRef } from "../../git/commit.ts";
import { commonDirOf } from "../../git/git-dirs.ts";
import { CACHES } from "../../git/loose-files.ts";
import { presentOf, takePack, writePack } from "../../git/packs.ts";
import { tipOf } from "../../git/repository.ts";
import type { Worktree } from "../../git/worktree.ts";
import { readRecord } from "../../system/files.ts";
import { keptFolderFor } from "../keep-files.ts";
import { keptRefOf } from "../refs.ts";
import { copiedList, type RunInWorktree } from "../worktree-status.ts";
import { furnishingsOf, writeParcel, type Parcel } from "./furnishings.ts";
import { takeChanges, treeToSend } from "./home-side.ts";
import type { Lease } from "./lease.ts";
import type { Variables } from "./remote-shell.ts";
import { runnerFailure } from "./runner.ts";
import begin from "./scripts/begin.sh?raw";
import common from "./scripts/clone.sh?raw";
import snapshot from "./scripts/snapshot.sh?raw";
import store from "./scripts/store.sh?raw";
import strays from "./scripts/strays.sh?raw";
import update from "./scripts/update.sh?raw";

/** In git's record of the worktree, so that a worktree which is made again takes nothing for agreed. */
const RECORD_FILE = "VIBE_CLONE";
const STRAYS_FILE = "from-runner.tar";

const CloneRecord = z.object({
  id: z.string(),
  where: z.string(),
  /** The tree that the worktree and the clone last agreed on, and the commit that the clone's branch was put at. */
  agreed: Commit,
  head: Commit,
  fetched_at: z.string(),
  /** The files of `copy` that it has. */
  copied: z.array(z.string()),
  is_set_up: z.boolean(),
  /** False from the last fetch of the last host to leave, until a host enters again. */
  may_have_edits: z.boolean(),
});
export type CloneRecord = z.infer<typeof CloneRecord>;

export function cloneRecordOf(worktree: Worktree): CloneRecord | undefined {
  return worktree.adminDir ? readRecord(worktree.adminFile(RECORD_FILE), CloneRecord) : undefined;
}

export function noteOnClone(worktree: Worktree, change: Partial<CloneRecord>): void {
  const record = { ...cloneRecordOf(worktree), ...change };
  writeFileAtomic.sync(worktree.adminFile(RECORD_FILE), JSON.stringify(record), { fsync: false });
}

export function forgetClone(worktree: Worktree): void {
  if (worktree.adminDir) rmSync(worktree.adminFile(RECORD_FILE), { force: true });
}

interface Snapshot {
  id: string;
  agreed: string;
  tree: string;
  isSetUp: boolean;
}

export interface CloneSetup {
  lease: Lease;
  /** Of its folder in the place. */
  name: string;
  home: RunInWorktree;
  /** The same worktree, with a git that sees the user's settings for hooks. */
  plain: Worktree;
  seesHome: boolean;
  tell: (...events: NewEvent[]) => void;
}

/** A worktree's files in a place. Only git's objects come back from it, and no git here ever enters it. */
export class Clone {
  readonly path: string;
  readonly #setup: CloneSetup;
  readonly #worktree: Worktree;

  constructor(setup: CloneSetup) {
    this.path = `${setup.lease.folder}/${setup.name}`;
    this.#setup = setup;
    this.#worktree = setup.home.worktree;
  }

  /** Writes its edits into the worktree. False if there is no clone. */
  async fetch(): Promise<boolean> {
    const { lease, home } = this.#setup;
    const { git } = this.#worktree;
    const record = cloneRecordOf(this.#worktree);
    const fetched_at = new Date().toISOString();
    // git may have collected a tree that no checkpoint has.
    const isKnown = record && (await presentOf(git, [record.agreed])).length > 0;
    const variables = { clone: this.path, known: isKnown ? record.id : "", agreed: record?.agreed ?? "" };
    const found = await lease.stream(common + snapshot, variables, { read: (stdout) => this.#readSnapshot(stdout) });
    if (!found) return false;
    const { id, agreed, tree, isSetUp } = found;
    const contested = tree === agreed ? [] : await takeChanges(home, agreed, tree);
    if (contested.length > 0) await this.#keepContested(tree, contested);
    const anew = record?.id === id ? {} : this.#newRecord(id, home.journal.run.base_commit ?? "");
    noteOnClone(this.#worktree, { ...anew, agreed: tree, fetched_at, ...(isSetUp && { is_set_up: true }) });
    return true;
  }

  /** Gives it what has changed in the worktree. Fetch first. */
  async send(): Promise<void> {
    const { agreed, head, copied } = cloneRecordOf(this.#worktree) as CloneRecord;
    noteOnClone(this.#worktree, await this.#update(agreed, head, {}));
    const paths = copiedList(this.#setup.home).filter((path) => !copied.includes(path));
    await this.#sendParcel({ from: this.#worktree.path, paths });
    noteOnClone(this.#worktree, { copied: [...copied, ...paths] });
  }

  /** Gives what the user should know of it. */
  async make(): Promise<string[]> {
    const { lease, home, plain, seesHome } = this.#setup;
    const { git, project } = this.#worktree;
    const commit = home.journal.run.base_commit ?? "";
    const hooksFolder = `${this.path}.git/hooks`;
    const { excludes, config, shallow, parcels, hooks, warnings } = await furnishingsOf(plain, hooksFolder);
    const place = { store: posix.join(lease.folder, "../objects"), format: formatOf(commit) };
    const borrowed = seesHome ? join(commonDirOf(project.cwd) ?? "", "objects") : "";
    const sent = (await this.ask(begin, { ...place, borrowed, shallow, excludes })).split("\n").filter(isId);
    if (!seesHome && !sent.includes(commit))
      await this.ask(store, { ...place, commit }, (stdin) => writePack(git, [commit], sent, stdin));
    const empty = await git.text(["hash-object", "-t", "tree", "--stdin"], { input: "" });
    const state = await this.#update(empty, undefined, { config });
    for (const parcel of parcels) await this.#sendParcel(parcel);
    if (hooks)
      await this.ask('mkdir -p "$to" && tar -x -o -f - -C "$to"', { to: hooksFolder }, (stdin) =>
        writeParcel(hooks, git, stdin, "-h"),
      );
    const id = randomBytes(8).toString("hex");
    await this.ask('echo "$id" >"$own/VIBE_ID"', { id });
    noteOnClone(this.#worktree, { ...this.#newRecord(id, commit), ...state });
    return warnings;
  }

  /** Keeps, as an archive that nothing here opens, the files that no fetch takes. Fetch first. */
  async keepStrays(dataDir: string): Promise<void> {
    const caches = [...CACHES, "*.tsbuildinfo"].map((name) => `-name ${name}`).join(" -o ");
    const files = (await this.ask(strays, { caches })).split("\n").flatMap((line) => line.slice(2) || []);
    if (files.length === 0) return;
    const folder = keptFolderFor(dataDir, this.#worktree);
    mkdirSync(dirname(folder), { recursive: true, mode: 0o700 });
    mkdirSync(folder);
    const read = (stdout: Readable): Promise<void> =>
      pipeline(stdout, withinLimit, createWriteStream(join(folder, STRAYS_FILE)));
    await this.#setup.lease.stream(
      `${common}cd "$clone" && tar -c -f - -T "$own/VIBE_LIST"`,
      { clone: this.path },
      { read },
    );
    const names = [...new Set(files.map((file) => (files.length > 10 ? file.replace(/\/.*/, "/") : file)))];
    this.#setup.tell({ type: "files_kept", folder, files: names.map((name) => `${name} (in ${STRAYS_FILE})`) });
  }

  /** Runs a script that knows `$clone` and `$own`. */
  ask(script: string, variables: Variables = {}, write?: Parameters<Lease["ask"]>[2]): Promise<string> {
    return this.#setup.lease.ask(common + script, { clone: this.path, ...variables }, write);
  }

  #newRecord(id: string, head: string): Omit<CloneRecord, "agreed"> {
    const { where } = this.#setup.lease.link;
    return {
      id,
      where,
      head,
      fetched_at: new Date().toISOString(),
      copied: [],
      is_set_up: false,
      may_have_edits: true,
    };
  }

  async #readSnapshot(stdout: Readable): Promise<Snapshot | undefined> {
    const chunks = (stdout as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
    let start = Buffer.alloc(0);
    while (!start.includes("\n") && start.length < 1000) {
      const next = await chunks.next();
      if (next.done) break;
      start = Buffer.concat([start, next.value]);
    }
    const end = start.indexOf("\n");
    const [id = "", agreed = "", tree = "", setUp] = start.toString("latin1", 0, end).split(" ");
    if (id === "none") return undefined;
    if (!isId(agreed) || !isId(tree)) throw runnerFailure(`The files ${this.#setup.lease.link.where} can't be read.`);
    async function* pack(): AsyncGenerator<Buffer> {
      yield start.subarray(end + 1);
      yield* { [Symbol.asyncIterator]: () => chunks };
    }
    if (tree !== agreed) await takePack(this.#worktree.git, Readable.from(pack()));
    return { id, agreed, tree, isSetUp: Boolean(setUp) };
  }

  /** @param known The commit that the clone's branch was last put at. */
  async #update(
    from: string,
    known: string | undefined,
    more: Variables,
  ): Promise<Pick<CloneRecord, "agreed" | "head">> {
    const { home, seesHome } = this.#setup;
    const { git, branch } = this.#worktree;
    const { base } = home.journal.run;
    const base_commit = home.journal.run.base_commit ?? "";
    const [to, tip] = await Promise.all([treeToSend(home, from), tipOf(git, branch)]);
    const head = tip ?? known ?? base_commit;
    if (to === from && head === known) return { agreed: to, head };
    const has = known ?? base_commit;
    const config =
      more.config ?? (head === known ? "" : (await furnishingsOf(this.#setup.plain, `${this.path}.git/hooks`)).config);
    const variables = {
      from,
      to,
      head: head === known ? "" : head,
      branch,
      base,
      base_commit,
      config,
      format: formatOf(head),
    };
    const [tree = ""] = await git.lines(["rev-parse", `${has}^{tree}`]);
    await this.ask(
      update,
      { ...variables, packed: seesHome ? "" : "yes" },
      seesHome ? undefined : (stdin) => writePack(git, [to, head, base_commit], [from, has, tree], stdin),
    );
    return { agreed: to, head };
  }

  /** They are then the clone's own, and are never fetched. */
  async #sendParcel(parcel: Parcel): Promise<void> {
    if (parcel.paths.length === 0) return;
    const patterns = parcel.paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`).join("\n");
    const script = `printf '%s\\n' "$patterns" >>"$own/info/exclude" && tar -x -o -m -f - -C "$clone" && printf '%s\\n' "$paths" >>"$own/VIBE_SENT"`;
    await this.ask(script, { patterns, paths: parcel.paths.join("\n") }, (stdin) =>
      writeParcel(parcel, this.#worktree.git, stdin),
    );
  }

  async #keepContested(tree: string, paths: string[]): Promise<void> {
    const { home, lease, tell } = this.#setup;
    const { git } = this.#worktree;
    const { run } = home.journal;
    const ref = keptRefOf(run, `runner-${shortCommit(tree)}`);
    await setRef(git, ref, await commitTree(git, tree, [run.head ?? ""], "Edits made on the runner"));
    const fact = `${listNames(paths)} changed both in the worktree and ${lease.link.where}.`;
    tell(...notices([`${fact} The worktree's version stays, and the other is kept at ${ref}.`]));
  }
}

function isId(text: string): boolean {
  return Commit.safeParse(text).success;
}

function formatOf(commit: string): string {
  return commit.length === 64 ? "--object-format=sha256" : "";
}

async function* withinLimit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let bytes = 0;
  for await (const chunk of chunks) {
    bytes += chunk.length;
    if (bytes > LIMITS.runnerFetchBytes)
      throw runnerFailure("The files that it holds and that don't land come to over 2 GiB.");
    yield chunk;
  }
}
