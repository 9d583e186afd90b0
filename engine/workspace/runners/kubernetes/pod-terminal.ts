// A program that joins its terminal to `sh FILE` in a pod. Arguments: CONTEXT NAMESPACE POD FILE.
import { finished } from "node:stream/promises";
import { messageOf } from "../../../contract/errors.ts";
import { userEnvironment } from "../../../system/environment.ts";
import { shellWord } from "../../../system/shell-word.ts";
import { Cluster } from "./cluster.ts";
import { exec } from "./exec.ts";
import { readContext } from "./kubeconfig.ts";

/** As ssh has it, for a connection that failed. */
const NO_CONNECTION = 255;

async function attach([context, namespace, pod = "", file = ""]: string[]): Promise<number> {
  const { stdin, stdout, stderr } = process;
  const cluster = new Cluster(readContext({ context, namespace }, userEnvironment(process.env)));
  const shell = exec(cluster, pod, `exec sh ${shellWord(file)}`, { tty: true });
  const resize = (): void => void shell.sizes.write(JSON.stringify({ Width: stdout.columns, Height: stdout.rows }));
  if (stdout.isTTY) resize();
  stdout.on("resize", resize);
  if (stdin.isTTY) stdin.setRawMode(true);
  stdin.pipe(shell.stdin);
  shell.stdout.pipe(stdout);
  shell.stderr.pipe(stderr);
  await Promise.all([finished(shell.stdout), finished(shell.stderr)]);
  if (stdin.isTTY) stdin.setRawMode(false);
  stdin.destroy();
  return (await shell.code) ?? NO_CONNECTION;
}

process.exitCode = await attach(process.argv.slice(2)).catch((error: unknown) => {
  process.stderr.write(`${messageOf(error)}\n`);
  return NO_CONNECTION;
});
