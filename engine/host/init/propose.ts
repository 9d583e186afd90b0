import { posix } from "node:path";
import { LIMITS } from "../../contract/limits.ts";
import type { Proposal } from "../../contract/operations.ts";
import type { Git } from "../../git/git.ts";
import { listFiles, listIgnored } from "../../git/repository.ts";
import { devCommandIn, testGlobsIn } from "./dev.ts";
import { Folder, runIn, type Commands, type Toolchain } from "./folder.ts";
import { javascript } from "./javascript.ts";
import { python, PYTHON_CONFIGS } from "./python.ts";

const LOCAL_FILES = ["**/.env", "**/.env.*", "**/.envrc", "**/.dev.vars", "**/.npmrc", "**/local.properties"];

/** The files that make a folder worth a look. */
const MARKERS = [
  ...PYTHON_CONFIGS,
  ..."package.json pytest.ini Cargo.toml go.mod gradlew pom.xml mix.exs .rspec Makefile".split(" "),
];
/** What lies in these is somebody else's code, or a sample. */
const NOT_OWN_CODE =
  /(^|\/)(\.[^/]+|node_modules|vendor|third[_-]party|(__)?(fixtures|tests?)(__)?|testdata|examples?|samples?|templates?)(\/|$)/;
const MAX_DEPTH = 4;

/** The config that suits the project. It reads files and runs none of them. */
export async function propose(git: Git): Promise<Proposal> {
  const top = new Folder(git, ".");
  const [parts, ignored, tests] = await Promise.all([partsOf(git), listIgnored(git, LOCAL_FILES), testGlobsIn(git)]);
  const [own, ...below] = await Promise.all([commandsIn(top), ...parts.map(commandsIn)]);
  // With nothing else at the top, a Makefile there is the way to test the parts.
  const isWrapped = own.checks.length > 0 && own.checks.join() === makeChecks(top).join();
  return {
    checks: (isWrapped ? [own] : [own, ...below]).flatMap(({ checks }) => checks).slice(0, LIMITS.listEntries),
    setup: [own, ...below].flatMap(({ setup }) => setup).slice(0, LIMITS.listEntries),
    copy: ignored.filter((path) => !path.endsWith("/")).slice(0, LIMITS.listEntries),
    tests: tests.length > 0 ? tests : undefined,
    dev: devCommandIn([top, ...parts]),
  };
}

/** The folders below the top that may be projects of their own. */
async function partsOf(git: Git): Promise<Folder[]> {
  const pathspecs = MARKERS.map((name) => `:(glob)*/**/${name}`);
  const paths = new Set((await listFiles(git, pathspecs)).map((file) => posix.dirname(file)));
  return [...paths]
    .filter((path) => !NOT_OWN_CODE.test(path) && path.split("/").length <= MAX_DEPTH)
    .toSorted()
    .map((path) => new Folder(git, path));
}

/** As they are run from the top of the project. */
async function commandsIn(folder: Folder): Promise<Commands> {
  const found = await Promise.all(TOOLCHAINS.map(async (toolchain) => toolchain(folder)));
  const checks = found.flatMap((commands) => commands?.checks ?? []);
  const setup = found.flatMap((commands) => commands?.setup ?? []);
  const fromTop = (command: string): string => runIn(folder.path, command);
  // A Makefile beside or below a toolchain usually wraps it, and would run the same tests again.
  const isPart = folder.above.some((other) => MARKERS.some((name) => other.has(name)));
  return {
    checks: (checks.length > 0 || isPart ? checks : makeChecks(folder)).map(fromTop),
    setup: setup.map(fromTop),
  };
}

/** For a tool that also builds the modules in the folders below. */
function markedBy(file: string, checks: string[], setup: string[] = []): Toolchain {
  return (folder) =>
    folder.has(file) && !folder.above.some((other) => other.has(file)) ? { checks, setup } : undefined;
}

const rust: Toolchain = (folder) => {
  const isWorkspace = (other: Folder): boolean => /^\[workspace[\].]/m.test(other.read("Cargo.toml"));
  if (!folder.has("Cargo.toml") || folder.above.some(isWorkspace)) return undefined;
  return { checks: [isWorkspace(folder) ? "cargo test --workspace" : "cargo test"], setup: [] };
};

/** `./...` stops at the edge of a module. */
const go: Toolchain = (folder) =>
  folder.has("go.mod") ? { checks: ["go vet ./...", "go test ./..."], setup: [] } : undefined;

const TOOLCHAINS: Toolchain[] = [
  javascript,
  python,
  rust,
  go,
  markedBy("gradlew", ["./gradlew test"]),
  markedBy("pom.xml", ["mvn --batch-mode test"]),
  markedBy("mix.exs", ["mix test"], ["mix deps.get"]),
  markedBy(".rspec", ["bundle exec rspec"], ["bundle install"]),
];

function makeChecks(folder: Folder): string[] {
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(folder.read("Makefile")));
  return target ? [`make ${target}`] : [];
}
