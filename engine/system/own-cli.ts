import { join, relative } from "node:path";
import { isInside } from "./files.ts";
import type { LaunchPlan } from "./supervisor.ts";

/** What is known of the running process. */
export interface Runtime {
  execPath: string;
  env: NodeJS.ProcessEnv;
  versions: { node: string; electron?: string };
}

/** The AppImage that this process runs from. A terminal inside another AppImage passes on that one's variables. */
export function ownAppImage({ env, execPath }: Runtime = process): string | undefined {
  return env.APPDIR && isInside(env.APPDIR, execPath) ? env.APPIMAGE : undefined;
}

/**
 * How to start Vibe's CLI, even after this process has ended. `env` is to be added to the environment.
 *
 * @param programs The folder of Vibe's built programs.
 */
export function ownCli(programs: string, runtime: Runtime = process): Omit<LaunchPlan, "cwd"> {
  const script = join(programs, "vibe.js");
  const env: LaunchPlan["env"] = runtime.versions.electron ? { ELECTRON_RUN_AS_NODE: "1" } : {};
  const appImage = ownAppImage(runtime);
  if (!appImage) return { command: runtime.execPath, args: [script], env };
  // An AppImage is mounted at a new path each time, so the script is found from the binary.
  const route = JSON.stringify(relative(runtime.execPath, script));
  const loader = `import(url.pathToFileURL(process.argv[1] = path.join(process.execPath, ${route})))`;
  // Its launcher may put --no-sandbox first, which Node refuses, unless it sees the flag. The loader overwrites it.
  return { command: appImage, args: ["--eval", loader, "--", "--no-sandbox"], env };
}
