import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";

interface Call {
  args: string[];
  cwd: string;
  env: Record<string, string>;
  input: string;
}

/** Wine has Linux's files as the drive Z:. */
function toLinux(text: string): string {
  return text.replace(/\bZ:([\\/].*)/i, (_, path: string) => path.replaceAll("\\", "/"));
}

function runGit({ args, cwd, env, input }: Call, home: string): object {
  const own = Object.entries(env).flatMap(([name, value]) => (name.startsWith("GIT_") ? [[name, toLinux(value)]] : []));
  const { status, stdout, stderr } = spawnSync("git", args.map(toLinux), {
    cwd: toLinux(cwd),
    env: { PATH: process.env.PATH, HOME: home, GIT_CONFIG_NOSYSTEM: "1", ...Object.fromEntries(own) },
    input: Buffer.from(input, "base64"),
    maxBuffer: Infinity,
  });
  return { code: status ?? 128, stdout: stdout?.toString("base64"), stderr: stderr?.toString("base64") };
}

/** Runs git for `git-client.cjs` until this process ends. Gives its address, which holds a secret. */
export async function serveGit(home: string): Promise<string> {
  const path = `/${randomUUID()}`;
  const server = createServer((request, response) => {
    if (request.url !== path) response.writeHead(404).end();
    else void json(request).then((call) => response.end(JSON.stringify(runGit(call as Call, home))));
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}${path}`;
}
