import { posix } from "node:path";
import { z } from "zod";
import { parseJson } from "../../system/files.ts";
import { runIn, type Folder, type Toolchain } from "./folder.ts";

const Globs = z.array(z.string());
const Manifest = z.object({
  packageManager: z.string().catch(""),
  scripts: z.record(z.string(), z.string()).catch({}),
  dependencies: z.unknown().optional(),
  devDependencies: z.unknown().optional(),
  workspaces: z.union([Globs, z.object({ packages: Globs }).transform(({ packages }) => packages)]).catch([]),
});
type Manifest = z.infer<typeof Manifest>;

const PNPM_WORKSPACE = "pnpm-workspace.yaml";
const SCRIPTS = ["lint", "typecheck", "type-check", "test"];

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

/** Runs a script in each package of a workspace that has it. Yarn has no command for that in all of its versions. */
const RUN_IN_MEMBERS: Record<string, (script: string) => string> = {
  npm: (script) => `npm run ${script} --workspaces --if-present`,
  pnpm: (script) => `pnpm --recursive run ${script}`,
  bun: (script) => `bun run --filter "*" ${script}`,
};

/** Dev servers, and how each is told its port. Those with no flags read `PORT`. */
const SERVERS: [command: RegExp, flags: string][] = [
  [/^(\S+=\S+ +|cross-env +)*vite( +(dev|serve|-.*))*$/, "--port $PORT --strictPort"],
  [
    /^(\S+=\S+ +|cross-env +)*(astro dev|nuxi? dev|nuxt dev|ng serve|webpack serve|webpack-dev-server|parcel(?! build)|vue-cli-service serve|react-router dev|remix vite:dev|gatsby develop|docusaurus start|next dev)\b/,
    "--port $PORT",
  ],
  [/\b(react-scripts start|nest start|nodemon)\b/, ""],
];

/** A script is taken to cover those of the same name in the folders below it. */
export const javascript: Toolchain = async (folder) => {
  const manifest = manifestOf(folder);
  if (!manifest || (await isMember(folder))) return undefined;
  const members = await membersOf(folder);
  const { manager, setup } = installationOf(folder, manifest, members.length > 0);
  // `bun test` is Bun's own runner, not the script.
  const run = (name: string): string =>
    name === "test" && manager !== "bun" ? `${manager} test` : `${manager} run ${name}`;
  const checks = SCRIPTS.flatMap((name) => {
    if (folder.above.some((other) => hasScript(other, name))) return [];
    if (hasScript(folder, name)) return [run(name)];
    const able = members.filter((member) => hasScript(member, name));
    const hasPlaceholder = members.some((member) => !able.includes(member) && manifestOf(member)?.scripts[name]);
    const together = able.length > 0 && !hasPlaceholder && RUN_IN_MEMBERS[manager]?.(name);
    return together ? [together] : able.map(({ path }) => runIn(posix.relative(folder.path, path), run(name)));
  });
  const isNamedAbove = folder.above.some((other) =>
    SCRIPTS.some((name) => manifestOf(other)?.scripts[name]?.includes(posix.relative(other.path, folder.path))),
  );
  return folder.path === "." || checks.length > 0 || isNamedAbove ? { checks, setup } : undefined;
};

/** A script named `dev` is taken for a server. One named `start` or `serve` must be a known server's. */
export function javascriptDev(folder: Folder): string | undefined {
  const manifest = manifestOf(folder);
  const lastCommandOf = (name: string): string => manifest?.scripts[name]?.split(/&&|;/).at(-1)?.trim() ?? "";
  const serverOf = (name: string): [RegExp, string] | undefined =>
    SERVERS.find(([server]) => server.test(lastCommandOf(name)));
  const name = lastCommandOf("dev") ? "dev" : ["start", "serve"].find(serverOf);
  if (!manifest || !name) return undefined;
  const home = [folder, ...folder.above].find((other) => LOCKFILES.some(({ file }) => other.has(file))) ?? folder;
  const { manager } = installationOf(home, manifestOf(home) ?? manifest, false);
  const flags = serverOf(name)?.[1];
  return [`${manager} run ${name}`, flags && manager === "npm" && "--", flags].filter(Boolean).join(" ");
}

function manifestOf(folder: Folder): Manifest | undefined {
  const text = folder.read("package.json") || (folder.has(PNPM_WORKSPACE) ? "{}" : "");
  return Manifest.safeParse(parseJson(text)).data;
}

function hasScript(folder: Folder, name: string): boolean {
  const script = manifestOf(folder)?.scripts[name];
  return Boolean(script && !script.includes("no test specified"));
}

function membersOf(folder: Folder): Promise<Folder[]> {
  const [, list = ""] = /^packages:(.*(?:\r?\n(?:[\s#-].*)?)*)/m.exec(folder.read(PNPM_WORKSPACE)) ?? [];
  const listed = list.replace(/#.*|^\s*- /gm, " ").match(/[^\s"',[\]]+/g) ?? [];
  return folder.below([...(manifestOf(folder)?.workspaces ?? []), ...listed], "package.json");
}

async function isMember({ path, above }: Folder): Promise<boolean> {
  return (await Promise.all(above.map(membersOf))).flat().some((member) => member.path === path);
}

function installationOf(folder: Folder, manifest: Manifest, hasMembers: boolean): { manager: string; setup: string[] } {
  const declared = Object.keys(INSTALL_UNLOCKED).find((name) => manifest.packageManager.startsWith(`${name}@`));
  const locked = LOCKFILES.find(({ file, manager }) => folder.has(file) && manager === (declared ?? manager));
  const manager = declared ?? locked?.manager ?? (folder.has(PNPM_WORKSPACE) ? "pnpm" : "npm");
  const isModernYarn = manager === "yarn" && folder.has(".yarnrc.yml");
  const install = isModernYarn ? "yarn install --immutable" : (locked?.install ?? INSTALL_UNLOCKED[manager]);
  const needsInstall = locked ?? manifest.dependencies ?? manifest.devDependencies ?? hasMembers;
  return { manager, setup: needsInstall && install ? [install] : [] };
}
