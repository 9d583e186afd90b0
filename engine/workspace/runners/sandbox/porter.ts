// The first program inside a sandbox, which starts all the others. They can do as they like to it, so nothing outside trusts it.
// It also makes every file in the home folder there: from outside, a write could be led anywhere by a link.
import type { IPty } from "node-pty";
import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { request } from "node:http";
import { createRequire } from "node:module";
import { connect, createServer, type Socket } from "node:net";
import { dirname, resolve } from "node:path";
import { createInterface } from "node:readline";
import { pipeline } from "node:stream";
import { READ_SCRIPT } from "../runner.ts";
import { answerParent } from "./calls.ts";
import { sendLine, type Errand, type ToPorter, type ToTerminal } from "./messages.ts";

type ShellStreams = Record<Extract<Errand, { shell: string }>["stream"], Socket>;

const halfMade = new Map<string, Partial<ShellStreams>>();
const relayed = new Set<string>();
// Of this process's own, only what leads to the library's proxy is for the programs.
const { ELECTRON_RUN_AS_NODE: _, PWD: _folder, ...env } = process.env;
const inHome = (path: string): string => resolve(env.HOME ?? "", path);

async function obey(order: ToPorter): Promise<string | void> {
  if ("get" in order) return readFileSync(inHome(order.get), "utf8");
  if ("put" in order) return put(inHome(order.put), order.text);
  if ("relay" in order) return Promise.all(order.relay.map(relay)).then(() => {});
  Object.assign(env, order.begin.env);
  for (const folder of [env.HOME, env.TMPDIR]) mend(folder ?? "");
  for (const [name, target] of Object.entries(order.begin.links)) link(inHome(name), target);
}

/** The run may have left anything in a folder's place, and must still be able to start. */
function mend(folder: string): void {
  try {
    mkdirSync(folder, { recursive: true });
  } catch {
    rmSync(folder, { force: true });
    mkdirSync(folder);
  }
}

function put(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true });
  rmSync(file, { force: true, recursive: true });
  writeFileSync(file, text, { mode: 0o600 });
}

function link(name: string, target: string): void {
  try {
    mkdirSync(dirname(name), { recursive: true });
    symlinkSync(target, name);
  } catch {
    // It is there from an earlier start, or the run has made its own.
  }
}

/** The sandbox has a loopback of its own. This leads one of its ports to the machine's, if the proxy allows. */
async function relay(address: string): Promise<void> {
  if (relayed.has(address)) return;
  relayed.add(address);
  const { hostname, port, username, password } = new URL(env.HTTP_PROXY ?? "");
  const headers = { "proxy-authorization": `Basic ${btoa(`${decodeURIComponent(username)}:${password}`)}` };
  const server = createServer({ allowHalfOpen: true }, (near) => {
    near.on("error", () => {});
    request({ hostname, port, method: "CONNECT", path: address, headers })
      .on("error", () => near.destroy())
      .on("connect", ({ statusCode }, far, head) => {
        if (statusCode !== 200) return [near, far].forEach((socket) => socket.destroy());
        near.write(head);
        joinSockets(near, far);
      })
      .end();
  });
  const [, host, number] = /^\[?(.*?)\]?:(\d+)$/.exec(address) ?? [];
  // On macOS the loopback is the machine's, so the port is taken and needs no relay.
  await new Promise((settle) =>
    server.on("error", settle).listen(Number(number), host === "localhost" ? "127.0.0.1" : host, () => settle(null)),
  );
}

function joinSockets(near: Socket, far: Socket): void {
  pipeline(near, far, near, () => {});
}

function welcome(socket: Socket): void {
  socket.allowHalfOpen = true;
  let start = Buffer.alloc(0);
  const read = (chunk: Buffer): void => {
    start = Buffer.concat([start, chunk]);
    const end = start.indexOf("\n");
    if (end < 0) return;
    socket.off("data", read).pause();
    socket.unshift(start.subarray(end + 1));
    serve(JSON.parse(start.toString("utf8", 0, end)) as Errand, socket);
  };
  socket.on("error", () => {}).on("data", read);
}

function serve(errand: Errand, socket: Socket): void {
  if ("port" in errand)
    return joinSockets(socket, connect({ port: errand.port, host: "localhost", allowHalfOpen: true }));
  if ("terminal" in errand) return openTerminal(errand, socket);
  const streams = { ...halfMade.get(errand.shell), [errand.stream]: socket };
  halfMade.set(errand.shell, streams);
  if (!streams.stdin || !streams.stdout || !streams.stderr) return;
  halfMade.delete(errand.shell);
  openShell(streams as ShellStreams);
}

function openShell(streams: ShellStreams): void {
  // In a group of its own, it is out of the way of a program that signals its whole group.
  const child = spawn("/bin/sh", ["-c", READ_SCRIPT], { env, cwd: "/", detached: true });
  child.on("error", () => Object.values(streams).forEach((socket) => socket.destroy()));
  if (child.pid === undefined) return;
  streams.stdin.pipe(child.stdin.on("error", () => {}));
  streams.stdin.on("close", () => child.stdin.end());
  child.on("close", () => streams.stdin.destroy());
  for (const name of ["stdout", "stderr"] as const) {
    const socket = streams[name];
    child[name].pipe(socket);
    // The host writes nothing here, so an end is a hang-up.
    socket.on("end", () => socket.destroy()).on("close", () => child[name].destroy());
    socket.resume();
  }
}

function openTerminal({ terminal, columns, rows }: Extract<Errand, { terminal: string }>, socket: Socket): void {
  let pty: IPty;
  try {
    const nodePty = createRequire(import.meta.url)("./node-pty") as typeof import("node-pty");
    pty = nodePty.spawn("/bin/sh", [terminal], { cols: columns, rows, cwd: "/", env });
  } catch (error) {
    sendLine(socket, { text: `A shell in the sandbox needs node-pty, which failed: ${String(error)}\r\n` });
    return void socket.end();
  }
  let isOpen = true;
  pty.onData((text) => sendLine(socket, { text }) || pty.pause());
  socket.on("drain", () => pty.resume());
  pty.onExit(({ exitCode, signal }) => {
    isOpen = false;
    sendLine(socket, { code: signal ? 128 + signal : exitCode });
    socket.end();
  });
  socket.on("end", () => socket.destroy()).on("close", () => isOpen && pty.kill());
  const lines = createInterface({ input: socket }).on("error", () => {});
  lines.on("line", (line) => {
    const message = JSON.parse(line) as ToTerminal;
    if (!isOpen) return;
    if ("keys" in message) pty.write(Buffer.from(message.keys, "base64"));
    else pty.resize(message.columns, message.rows);
  });
}

// An agent that ends its servers by the name `node` would end the sandbox too.
process.title = "vibe-sandbox";
// One connection's trouble must not end the others.
process.on("uncaughtException", (error) => console.error(error));
process.on("disconnect", () => process.exit());
process.on("message", (_message, socket) => socket && welcome(socket as Socket));
answerParent(obey);
