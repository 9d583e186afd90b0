import { RunLog } from "./run-log.ts";
import type { Script } from "./scripted-agent.ts";
import { passingUserOf } from "./user.ts";
import type { World } from "./world.ts";

/** A script's `turns` are counted by the run's id, which the runs of two projects share. This one always writes. */
export const ALWAYS_WRITES: Script = { replies: [{ to: "", steps: [{ write: "{run}.txt", text: "done\n" }] }] };

/** One more repository of the world's user. */
export function addProject(world: World, name: string) {
  const folder = world.folder(name);
  folder.git("init", "--quiet");
  folder.commit({ "README.md": `# ${name}\n` }, "First commit");
  return { folder, user: passingUserOf(world, folder.path), log: (id = "1a") => new RunLog(folder.path, id) };
}
