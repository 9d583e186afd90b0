// What a change does to the project's tests and checks, as far as its diff shows.
import { posix } from "node:path";
import { messageOf } from "../../contract/errors.ts";
import type { EventOf } from "../../contract/events.ts";
import type { Run } from "../../contract/run.ts";
import { ABSENT, changedEntries, changedFiles, type EntryChange } from "../../git/diff.ts";
import type { Git } from "../../git/git.ts";
import { testPathspecs } from "../../git/test-paths.ts";
import { parseJson } from "../../system/files.ts";
import type { Workspace } from "../../workspace/workspace.ts";
import { removedTests } from "./test-names.ts";

const MOST_NAMED = 100;

/** The config of test runners, linters, type checkers and the programs that run them. */
const TOOL_CONFIG = new RegExp(
  `^(${[
    "(vitest|jest|playwright|cypress|karma|ava|eslint|stylelint|prettier|wdio)\\.(config|conf|setup|workspace)\\.\\w+",
    "\\.(eslint|oxlint|mocha|nyc|c8|prettier|stylelint|coverage|pylint)(rc|ignore)(\\.\\w+)?",
    "tsconfig(\\.[\\w-]+)?\\.json|biome\\.jsonc?",
    "conftest\\.py|noxfile\\.py|(pytest|tox|mypy)\\.ini|\\.?ruff\\.toml|\\.flake8",
    "\\.golangci\\.\\w+|\\.?clippy\\.toml|\\.rspec|\\.rubocop\\.yml|phpunit\\.xml(\\.dist)?",
  ].join("|")})$`,
);

/** These define a check only if it runs the program that reads them. */
const READ_BY: [file: RegExp, program: RegExp][] = [
  [/^(GNUm|M|m)akefile$/, /\bmake\b/],
  [/^\.?[Jj]ustfile$/, /\bjust\b/],
  [/^Rakefile$/, /\brake\b/],
  [/^(pyproject\.toml|setup\.cfg)$/, /\b(pytest|ruff|mypy|tox|flake8)\b/],
  [/^build\.gradle(\.kts)?$/, /\bgradlew?\b/],
  [/^pom\.xml$/, /\bmvnw?\b/],
];

/** The keys of a package.json that can change what its checks do. Its dependencies change far more often. */
const MANIFEST_KEYS = ["scripts", "jest", "mocha", "ava", "eslintConfig"];

type Gathered = Pick<EventOf<"evidence_gathered">, "test_files" | "deleted_tests" | "check_files">;

/** Logs it once for each head. It only informs, so a glob that git refuses must not hold the run back. */
export async function noteEvidence({ journal, git }: Workspace): Promise<void> {
  const { run } = journal;
  if (run.evidence) return;
  const gathered = await gatherEvidence(git, run).catch((error: unknown) => {
    journal.append({ type: "notice", message: `The change's tests could not be looked at. ${messageOf(error)}` });
  });
  if (gathered) journal.append({ type: "evidence_gathered", commit: run.head ?? "", ...gathered });
}

/** Undefined if there is nothing to say. */
async function gatherEvidence(git: Git, run: Run): Promise<Gathered | undefined> {
  const [from, to] = [run.base_commit ?? "", run.head ?? ""];
  const [tests, check_files] = await Promise.all([changedTests(git, run), checkFilesIn(git, run)]);
  const moved = new Set(tests.filter(({ mode }) => mode === ABSENT).map(({ oldId }) => oldId));
  const test_files = tests.filter(({ mode, id }) => mode !== ABSENT && !moved.has(id)).length;
  const deleted_tests = tests.length > 0 ? await deletedTests(git, from, to, tests) : [];
  if (test_files + deleted_tests.length + check_files.length === 0) return undefined;
  return {
    test_files,
    deleted_tests: deleted_tests.slice(0, MOST_NAMED),
    check_files: check_files.slice(0, MOST_NAMED),
  };
}

/** The files that the change adds, edits or deletes among those that `tests` names. */
export async function changedTests(
  git: Git,
  { base_commit, head, settings: { tests = [] } }: Run,
): Promise<EntryChange[]> {
  if (tests.length === 0) return [];
  const [from, to] = [base_commit ?? "", head ?? ""];
  const args = ["diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to, "--", ...testPathspecs(tests)];
  const [paths, entries] = await Promise.all([git.fields(args), changedEntries(git, from, to)]);
  const named = new Set(paths);
  return entries.filter(({ path }) => named.has(path));
}

/** A file that only moved among the tests is not deleted, and nor is a test that moved to another file. */
async function deletedTests(git: Git, from: string, to: string, tests: EntryChange[]): Promise<string[]> {
  const paths = new Set(tests.map(({ path }) => path));
  if (tests.every(({ oldMode }) => oldMode === ABSENT)) return [];
  const changes = (await changedFiles(git, from, to)).filter(
    ({ path, old_path = path }) => paths.has(old_path) || paths.has(path),
  );
  const gone = changes.filter(({ status, path }) => status === "deleted" || !paths.has(path));
  const staying = changes.filter((file) => !gone.includes(file) && !file.binary).slice(0, MOST_NAMED);
  const pathspecs = staying.flatMap(({ path, old_path }) => [path, old_path ?? []].flat());
  const diff = [
    "--literal-pathspecs",
    "diff-tree",
    "-r",
    "--find-renames",
    "--unified=0",
    from,
    to,
    "--",
    ...pathspecs,
  ];
  const names = staying.length > 0 ? removedTests(await git.text(diff)) : [];
  return [...gone.map(({ path, old_path = path }) => old_path), ...names.map((name) => `"${name}"`)];
}

async function checkFilesIn(git: Git, { base_commit, head, settings: { checks } }: Run): Promise<string[]> {
  if (checks.length === 0) return [];
  const commands = checks.join("\n");
  const programs = programsIn(commands);
  const found: string[] = [];
  for (const entry of await changedEntries(git, base_commit ?? "", head ?? "")) {
    const { path } = entry;
    const name = posix.basename(path);
    const isConfig =
      TOOL_CONFIG.test(name) || READ_BY.some(([file, program]) => file.test(name) && program.test(commands));
    const isManifest = name === "package.json" && (await changesScripts(git, entry));
    if (isConfig || isManifest || programs.has(path) || path === ".vibe/config.json") found.push(path);
  }
  return found;
}

/** The scripts that command lines run, by themselves or through an interpreter. A file that one only reads is no part of it. */
export function programsIn(commands: string): Set<string> {
  const starts = commands.matchAll(
    /(?:^|[;&|(\n])\s*(?:\w+=\S*\s+)*(?:(?:\S*\/)?(?:(?:ba|z|da)?sh|node|tsx|deno run|python3?|ruby|perl|source|\.)\s+)?["']?([^\s;&|)"']+)/g,
  );
  return new Set([...starts].map(([, path = ""]) => posix.normalize(path)));
}

async function changesScripts(git: Git, { oldMode, oldId, mode, id }: EntryChange): Promise<boolean> {
  if (oldMode === ABSENT) return false;
  const partsOf = async (blob: string): Promise<string> => {
    const manifest: unknown = Object(parseJson((await git.text(["cat-file", "blob", blob])).trim()));
    return JSON.stringify(MANIFEST_KEYS.map((key): unknown => Reflect.get(manifest as object, key)));
  };
  return mode === ABSENT || (await partsOf(oldId)) !== (await partsOf(id));
}
