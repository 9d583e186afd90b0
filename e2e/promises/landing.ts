// What lands is what was approved.
import type { Diff } from "../../engine/contract/operations.ts";
import type { Folder } from "../support/folder.ts";
import { forbid } from "./broken-promise.ts";
import { COPIED, SUBMODULE } from "./repository.ts";

const GITLINK = "160000";

/** Something true of a tree: that it has a file, that the file has a line, or that a gitlink names a commit. */
type Fact = `${string}\t${string}`;

/** Lines are unique, so a change is the same set of facts on any base, and no merge is needed to compare two. */
export interface Change {
  added: Fact[];
  removed: Fact[];
}

/** What the gate shows. It is read at once, since nothing need keep the objects of a diff. */
export function changeShown(project: Folder, { from, to, files }: Diff): Change {
  const change = changeBetween(factsOf(project, from!), factsOf(project, to!));
  const listed = files.flatMap(({ path, old_path }) => [path, old_path]);
  const isUnlisted = (fact: Fact) => !listed.includes(pathOf(fact));
  forbid("the diff doesn't list a file that differs", [...change.added, ...change.removed].filter(isUnlisted));
  return change;
}

export function inverseOf({ added, removed }: Change): Change {
  return { added: removed, removed: added };
}

/** Holds that main went from `tip` to `commit` by the approved change and nothing else. Gives what it changed. */
export function checkLanding(project: Folder, tip: string, commit: string, approved: Change): Change {
  const parents = project.git("rev-parse", `${commit}^@`);
  forbid("the landed commit's parent is not the tip that main had", parents === tip ? [] : [parents]);
  const result = factsOf(project, commit);
  const landed = changeBetween(factsOf(project, tip), result);
  forbid("main gained what wasn't approved", without(landed.added, approved.added));
  forbid("main lost what wasn't approved", without(landed.removed, approved.removed));
  forbid("an approved addition didn't land", without(approved.added, result));
  const survivors = approved.removed.filter((fact) => result.includes(fact));
  forbid("an approved removal didn't land", survivors);
  return landed;
}

/** Only what was approved lands, so a copied file is kept out of main by keeping it from the gate. */
export function checkNoCopies({ added }: Change): void {
  const copies = added.filter((fact) => COPIED.includes(pathOf(fact)));
  forbid("a copied file is in the change", copies);
}

/** Holds that the user has each commit that main has ever pointed at, and gives those commits. */
export function checkGitlinks(project: Folder): string[] {
  const records = project.git("log", "--raw", "--no-abbrev", "--no-renames", "--format=", "main", "--");
  const links = [...records.matchAll(new RegExp(`^:\\d+ ${GITLINK} \\w+ (\\w+) \\w+\t(.+)$`, "gm"))];
  const isMissing = ([, commit, path]: string[]) =>
    path !== SUBMODULE || !project.git("-C", SUBMODULE, "rev-list", "--ignore-missing", "--no-walk", commit!, "--");
  const missing = links.filter(isMissing).map(([, commit, path]) => `${path} at ${commit}`);
  forbid("a gitlink to a missing commit landed", missing);
  return links.map(([, commit]) => commit!);
}

function factsOf(project: Folder, tree: string): Fact[] {
  const entries = project.git("ls-tree", "-r", "-z", tree).matchAll(/(\d+) \w+ (\w+)\t([^\0]+)\0/g);
  const lines = project.git("grep", "--text", "-z", "-e", "", tree, "--").matchAll(/^\w+:([^\0]+)\0(.*)$/gm);
  return [
    ...[...entries].map(([, mode, id, path]): Fact => `${path}\t(${mode === GITLINK ? id : `mode ${mode}`})`),
    ...[...lines].map(([, path, line]): Fact => `${path}\t${line}`),
  ];
}

function changeBetween(before: Fact[], after: Fact[]): Change {
  return { added: without(after, before), removed: without(before, after) };
}

function without(facts: Fact[], others: Fact[]): Fact[] {
  return facts.filter((fact) => !others.includes(fact));
}

function pathOf(fact: Fact): string {
  return fact.slice(0, fact.indexOf("\t"));
}
