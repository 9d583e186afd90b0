import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { LIMITS } from "../contract/limits.ts";
import type { Proposal } from "../contract/operations.ts";
import type { Git } from "../git/git.ts";
import { listIgnored } from "../git/repository.ts";
import { ifExists, parseJson } from "../system/files.ts";

/** The files at the top of a project. */
interface Folder {
  has(name: string): boolean;
  /** Empty if there is no such file. */
  read(name: string): string;
}

type Commands = Pick<Proposal, "checks" | "setup">;
/** Gives undefined for a project of another kind. */
type Toolchain = (folder: Folder) => Commands | undefined;

const LOCAL_FILES = ["**/.env", "**/.env.*", "**/.envrc", "**/.dev.vars", "**/.npmrc", "**/local.properties"];

/** Checks, setup and ignored files to copy that suit the project. It reads files and runs none of them. */
export async function propose(git: Git): Promise<Proposal> {
  const folder = folderAt(git.cwd);
  const found = TOOLCHAINS.flatMap((toolchain) => toolchain(folder) ?? []);
  const checks = found.flatMap((commands) => commands.checks);
  const ignored = await listIgnored(git, LOCAL_FILES);
  return {
    // A Makefile beside a toolchain usually wraps it, and would run the same tests again.
    checks: checks.length > 0 ? checks : makeChecks(folder),
    setup: found.flatMap((commands) => commands.setup),
    copy: ignored.filter((path) => !path.endsWith("/")).slice(0, LIMITS.listEntries),
  };
}

function folderAt(root: string): Folder {
  const has = (name: string): boolean => ifExists(() => statSync(join(root, name)))?.isFile() ?? false;
  return { has, read: (name) => (has(name) ? new TextDecoder().decode(readFileSync(join(root, name))) : "") };
}

const Manifest = z.object({
  packageManager: z.string().catch(""),
  scripts: z.record(z.string(), z.string()).catch({}),
  dependencies: z.unknown().optional(),
  devDependencies: z.unknown().optional(),
  workspaces: z.unknown().optional(),
});

const LOCKFILES = [
  { file: "pnpm-lock.yaml", manager: "pnpm", install: "pnpm install --frozen-lockfile" },
  { file: "yarn.lock", manager: "yarn", install: "yarn install --frozen-lockfile" },
  { file: "bun.lock", manager: "bun", install: "bun install --frozen-lockfile" },
  { file: "bun.lockb", manager: "bun", install: "bun install --frozen-lockfile" },
  { file: "package-lock.json", manager: "npm", install: "npm ci" },
];

/** Without a lockfile, installing must not make one: it would become part of every run's change. */
const INSTALL_UNLOCKED: Record<string, string> = {
  npm: "npm install --no-package-lock",
  pnpm: "pnpm install --no-lockfile",
  yarn: "yarn install --no-lockfile",
  bun: "bun install --no-save",
};

const javascript: Toolchain = (folder) => {
  const manifest = Manifest.safeParse(parseJson(folder.read("package.json"))).data;
  if (!manifest) return undefined;
  const declared = Object.keys(INSTALL_UNLOCKED).find((name) => manifest.packageManager.startsWith(`${name}@`));
  const locked = LOCKFILES.find(({ file, manager }) => folder.has(file) && manager === (declared ?? manager));
  const manager = declared ?? locked?.manager ?? "npm";
  const isModernYarn = manager === "yarn" && folder.has(".yarnrc.yml");
  const install = isModernYarn ? "yarn install --immutable" : (locked?.install ?? INSTALL_UNLOCKED[manager]);
  const needsInstall = locked ?? manifest.dependencies ?? manifest.devDependencies ?? manifest.workspaces;
  const scripts = ["lint", "typecheck", "type-check", "test"].filter(
    (name) => manifest.scripts[name] && !manifest.scripts[name].includes("no test specified"),
  );
  return {
    // `bun test` is Bun's own runner, not the script.
    checks: scripts.map((name) =>
      name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`,
    ),
    setup: needsInstall && install ? [install] : [],
  };
};

const python: Toolchain = (folder) => {
  const configs = ["pyproject.toml", "setup.cfg", "tox.ini", "requirements.txt", "requirements-dev.txt"];
  const text = configs.map((name) => folder.read(name)).join("\n");
  const hasPytest = text.includes("pytest") || folder.has("pytest.ini") || folder.has("conftest.py");
  const hasRuff = text.includes("[tool.ruff") || folder.has("ruff.toml");
  const tools = [...(hasRuff ? ["ruff check"] : []), ...(hasPytest ? ["pytest"] : [])];
  const through = (runner: string): string[] => tools.map((tool) => `${runner} ${tool}`);
  if (folder.has("uv.lock")) return { checks: through("uv run"), setup: ["uv sync --locked"] };
  if (folder.has("poetry.lock")) return { checks: through("poetry run"), setup: ["poetry install"] };
  return { checks: through(process.platform === "win32" ? "python -m" : "python3 -m"), setup: [] };
};

function markedBy(file: string, checks: string[], setup: string[] = []): Toolchain {
  return (folder) => (folder.has(file) ? { checks, setup } : undefined);
}

const TOOLCHAINS: Toolchain[] = [
  javascript,
  python,
  markedBy("Cargo.toml", ["cargo test"]),
  markedBy("go.mod", ["go vet ./...", "go test ./..."]),
  markedBy("gradlew", ["./gradlew test"]),
  markedBy("pom.xml", ["mvn --batch-mode test"]),
  markedBy("mix.exs", ["mix test"], ["mix deps.get"]),
  markedBy(".rspec", ["bundle exec rspec"], ["bundle install"]),
];

function makeChecks(folder: Folder): string[] {
  const target = ["test", "check"].find((name) => new RegExp(`^${name}\\s*:(?!=)`, "m").test(folder.read("Makefile")));
  return target ? [`make ${target}`] : [];
}
