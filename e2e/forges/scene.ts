import type { Input } from "../../engine/contract/operations.ts";
import type { MakeForge } from "../support/forges/index.ts";
import type { Step } from "../support/scripted-agent.ts";
import { userOf } from "../support/user.ts";
import { createWorld, type WorldOptions } from "../support/world.ts";

export const BRANCH = "vibe/1a-do-it";

/** Far enough apart for git to merge edits of the first and the last. */
export const lines = (first = "one", last = "nine") => `${first}\n2\n3\n4\n5\n6\n7\n8\n${last}\n`;

export const writes = (text: string, path = "cart.txt"): Step => ({ write: path, text });

/** A user with one host, and a forge. The agent's first turn writes `cart.txt`, and `turns` are its later ones. */
export async function sceneOn(
  makeForge: MakeForge,
  { turns = [], fork, ...options }: WorldOptions & { turns?: Step[][]; fork?: boolean } = {},
) {
  const world = createWorld({ script: { turns: [[writes(lines())], ...turns] }, ...options });
  const forge = await makeForge(world, { fork });
  const user = await userOf(world);
  /** Has the forge asked, and gives the run once it has come to rest. */
  const sync = async (run = "1a") => {
    await forge.settled();
    return user.rested((await user.call("sync", { run }))[0]!);
  };
  const comments = async () => (await user.call("following", { run: "1a" })).comments;
  return { world, forge, user, sync, comments };
}

/** The same, with run 1a waiting on its pull request, number 1. */
export async function followedOn(
  makeForge: MakeForge,
  options: Parameters<typeof sceneOn>[1] = {},
  task: Partial<Input<"create">> = {},
) {
  const scene = await sceneOn(makeForge, options);
  await scene.user.run(task);
  const { pull_request } = await scene.user.pr("1a", { follow: true });
  return { ...scene, commit: pull_request!.commit };
}
