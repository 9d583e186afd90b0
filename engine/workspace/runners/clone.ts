import { createHash, randomBytes } from "node:crypto";
import { join, posix } from "node:path";
import type { Readable, Writable } from "node:stream";
import type { NewEvent } from "../../contract/events.ts";
import { notices } from "../../contract/transitions.ts";
import { listNames, shortCommit } from "../../contract/wording.ts";
import { commitTree, setRef } from "../../git/commit.ts";
import { commonDirOf } from "../../git/git-dirs.ts";
import { presentOf, writePack } from "../../git/packs.ts";
import { isAncestor, tipOf } from "../../git/repository.ts";
import type { Worktree } from "../../git/worktree.ts";
import { keptRefOf } from "../refs.ts";
import { copiedList, type RunInWorktree } from "../worktree-status.ts";
import { cloneRecordOf, forgetClone, noteOnClone, type CloneRecord } from "./clone-record.ts";
import { furnishingsOf, pathsWithin, writeParcel, type Furnishings, type Parcel } from "./furnishings.ts";
import { takeChanges, treeToSend } from "./home-side.ts";
import type { Lease } from "./lease.ts";
import { LOOSE } from "./loose.ts";
import type { Variables } from "./remote-shell.ts";
import { runnerFailure } from "./runner.ts";
import begin from "./scripts/begin.sh?raw";
import common from "./scripts/clone.sh?raw";
import furnish from "./scripts/furnish.sh?raw";
import parcelScript from "./scripts/parcel.sh?raw";
import snapshot from "./scripts/snapshot.sh?raw";
import store from "./scripts/store.sh?raw";
import update from "./scripts/update.sh?raw";
import { isObjectId, readSnapshot, type Bare, type Snapshot } from "./snapshot.ts";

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

type Position = Pick<CloneRecord, "agreed" | "head" | "lacks_git">;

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

  /** The project's git objects, if they can be read there. */
  get #borrowed(): string {
    return this.#setup.seesHome ? join(commonDirOf(this.#worktree.project.cwd) ?? "", "objects") : "";
  }

  /** Writes its edits into the worktree. False if there is no clone. */
  async fetch(): Promise<boolean> {
    const { lease, home } = this.#setup;
    const record = cloneRecordOf(this.#worktree);
    const fetched_at = new Date().toISOString();
    const found = await this.#look();
    if (!found) return false;
    const { id, head, agreed, tree, remarks } = found;
    const contested = tree === agreed ? [] : await takeChanges(home, agreed, tree);
    if (contested.length > 0) await this.#keepContested(tree, contested);
    if (record?.id !== id) forgetClone(this.#worktree);
    noteOnClone(this.#worktree, {
      id,
      where: lease.link.where,
      head,
      agreed: tree,
      fetched_at,
      lacks_git: remarks.includes("no-git"),
      has_conflicts: remarks.includes("conflicts"),
      ...(remarks.includes("set-up") && { is_set_up: true }),
    });
    return true;
  }

  /** For a clone whose worktree is lost: puts any edits that the run's head lacks under a ref. */
  async keepUnfetched(): Promise<void> {
    const { lease, home, tell } = this.#setup;
    const found = await this.#look();
    if (!found || found.tree === found.agreed) return;
    if (found.tree === (await this.#worktree.project.text(["rev-parse", `${home.journal.run.head}^{tree}`]))) return;
    const ref = await this.#keep(found.tree);
    tell(...notices([`The worktree was gone or damaged, so the last edits ${lease.link.where} are kept at ${ref}.`]));
  }

  /** Gives it what has changed in the worktree. Fetch first. */
  async send(): Promise<void> {
    const record = cloneRecordOf(this.#worktree) as CloneRecord;
    noteOnClone(this.#worktree, await this.#update(record));
    const paths = copiedList(this.#setup.home).filter((path) => !record.copied.includes(path));
    await this.#sendParcel({ from: this.#worktree.path, paths });
    noteOnClone(this.#worktree, { copied: [...record.copied, ...paths] });
  }

  /** Gives what the user should know of it. */
  async make(): Promise<string[]> {
    const { lease, home, seesHome } = this.#setup;
    const { git } = this.#worktree;
    const commit = home.journal.run.base_commit ?? "";
    const furnishings = await this.#furnishings();
    const { excludes, config, shallow, submodules, warnings } = furnishings;
    // That a shallow repository has sent a commit says nothing of that commit's history.
    const depth = shallow && `/shallow-${createHash("sha256").update(shallow).digest("hex").slice(0, 12)}`;
    const place = { store: posix.join(lease.folder, `../objects${depth}`), format: formatOf(commit) };
    const answer = await this.ask(begin, { ...place, commit, borrowed: this.#borrowed, shallow, excludes, config });
    const sent = answer.split("\n").filter(isObjectId);
    if (!seesHome && !sent.includes(commit)) await this.#sendHistory(commit, sent);
    const agreed = await git.text(["hash-object", "-t", "tree", "--stdin"], { input: "" });
    const position = await this.#update({ agreed, head: commit, lacks_git: true });
    await this.#sendParcel(submodules);
    const id = randomBytes(8).toString("hex");
    await this.#sendHooks(furnishings, id);
    noteOnClone(this.#worktree, { ...position, id, where: lease.link.where, fetched_at: new Date().toISOString() });
    return warnings;
  }

  /** Logs the conflicts that a git command there has left, as a checkpoint does for the worktree's. Fetch first. */
  async tellConflicts(): Promise<void> {
    if (!cloneRecordOf(this.#worktree)?.has_conflicts) return;
    const entries = await this.ask('cd "$clone" && plain_git ls-files -z --unmerged');
    const files = new Set(entries.split("\0").flatMap((entry) => /\t([^]+)/.exec(entry)?.[1] ?? []));
    if (files.size > 0) this.#setup.tell({ type: "conflicts_found", files: [...files], own: true });
    await this.ask('cd "$clone" && rm -f .git/index.lock && plain_git reset --quiet');
  }

  /** Gives it the user's hooks as they are now. */
  async renewHooks(): Promise<void> {
    await this.#sendHooks(await this.#furnishings());
  }

  /** These two run a script that knows `$clone` and `$own`. */
  ask(script: string, variables: Variables = {}, write?: (stdin: Writable) => Promise<unknown>): Promise<string> {
    return this.#setup.lease.ask(common + script, { clone: this.path, ...variables }, write);
  }

  stream<Result>(script: string, variables: Variables, read: (stdout: Readable) => Promise<Result>): Promise<Result> {
    return this.#setup.lease.stream(common + script, { clone: this.path, ...variables }, { read });
  }

  /** Takes the objects of its files into the repository, which needs no worktree. Undefined if there is no clone. */
  async #look(): Promise<Snapshot | undefined> {
    const { lease, seesHome } = this.#setup;
    const git = this.#worktree.project;
    const record = cloneRecordOf(this.#worktree);
    // git may have collected a tree that no checkpoint has.
    const isKnown = record && (await presentOf(git, [record.agreed])).length > 0;
    const variables = { known: isKnown ? record.id : "", agreed: record?.agreed ?? "", borrowed: this.#borrowed };
    const look = (): Promise<Snapshot | Bare | undefined> =>
      this.stream(snapshot, variables, (stdout) => readSnapshot(git, stdout));
    let found = await look();
    if (found && "lacks" in found && !seesHome) found = await this.#sendHistory(found.lacks, []).then(look);
    if (found && "lacks" in found) throw runnerFailure(`The project's history ${lease.link.where} can't be read.`);
    return found;
  }

  async #update({ agreed: from, head: known, lacks_git }: Position): Promise<Position> {
    const { home, seesHome } = this.#setup;
    const { git, branch } = this.#worktree;
    const { base } = home.journal.run;
    const base_commit = home.journal.run.base_commit ?? "";
    const [to, tip] = await Promise.all([treeToSend(home, from), tipOf(git, branch)]);
    const head = tip ?? known;
    const moves = lacks_git || head !== known;
    if (to !== from || moves) {
      const variables = { from, to, head: moves ? head : "", branch, base, base_commit, format: formatOf(head) };
      const write = (stdin: Writable): Promise<void> =>
        writePack(git, [to, head, base_commit], [from, known, `${known}^{tree}`], stdin);
      await this.ask(update, { ...variables, packed: seesHome ? "" : "yes" }, seesHome ? undefined : write);
    }
    return { agreed: to, head, lacks_git: false };
  }

  /** The runner may name the commit, so it gets none but of the run's own history. */
  async #sendHistory(commit: string, sent: string[]): Promise<void> {
    const git = this.#worktree.project;
    const { head, base_commit } = this.#setup.home.journal.run;
    const wanted = commit === base_commit || (head && (await isAncestor(git, commit, head))) ? [commit] : [];
    await this.ask(store, { commit }, (stdin) => writePack(git, wanted, sent, stdin));
  }

  #furnishings(): Promise<Furnishings> {
    return furnishingsOf(this.#setup.plain, `${this.path}.git/hooks`);
  }

  /** @param id For a new clone, which is then whole. */
  async #sendHooks({ config, hooks, borrowedHooks }: Furnishings, id = ""): Promise<void> {
    await this.#sendParcel(borrowedHooks);
    const write = hooks && ((stdin: Writable) => writeParcel(hooks, this.#worktree.git, stdin, "-h"));
    await this.ask(furnish, { id, config, hooks: hooks ? "yes" : "" }, write);
  }

  async #sendParcel(wanted: Parcel): Promise<void> {
    const parcel = { ...wanted, paths: pathsWithin(wanted) };
    if (parcel.paths.length === 0) return;
    const patterns = parcel.paths.map((path) => `/${path.replace(/[\\*?[ ]/g, "\\$&")}`).join("\n");
    await this.ask(LOOSE + parcelScript, { patterns, paths: parcel.paths.join("\n") }, (stdin) =>
      writeParcel(parcel, this.#worktree.git, stdin),
    );
  }

  /** Gives the ref. */
  async #keep(tree: string): Promise<string> {
    const git = this.#worktree.project;
    const { run } = this.#setup.home.journal;
    const ref = keptRefOf(run, `runner-${shortCommit(tree)}`);
    await setRef(git, ref, await commitTree(git, tree, [run.head ?? ""], "Edits made on the runner"));
    return ref;
  }

  async #keepContested(tree: string, paths: string[]): Promise<void> {
    const { lease, tell } = this.#setup;
    const ref = await this.#keep(tree);
    const fact = `${listNames(paths)} changed both in the worktree and ${lease.link.where}.`;
    tell(...notices([`${fact} The worktree's version stays, and the other is kept at ${ref}.`]));
  }
}

function formatOf(commit: string): string {
  return commit.length === 64 ? "--object-format=sha256" : "";
}
