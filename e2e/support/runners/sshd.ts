import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import { userInfo } from "node:os";
import getPort from "get-port";
import { expect } from "vitest";
import { signalProcess } from "../../../engine/system/identity.ts";
import { portAnswers } from "../../../engine/system/ports.ts";
import { processesWith } from "../processes.ts";
import type { World } from "../world.ts";
import type { JoinedRunner, TestRunner } from "./test-runner.ts";

const SSHD = "/usr/sbin/sshd";

/** A real sshd on loopback, which the world's `ssh` knows as `build-box`. Its user has a home folder of their own. */
export async function startSshd(world: World) {
  const keys = world.folder("ssh");
  const home = world.folder("box-home");
  const port = await getPort({ host: "127.0.0.1" });
  for (const name of ["host", "user"])
    execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", keys.file(name)]);

  const wires = new Set<Socket>();
  const state = { isDown: false, bytesSent: 0 };
  const relay = createServer((near) => {
    if (state.isDown) return void near.destroy();
    const far = connect({ port, host: "127.0.0.1", noDelay: true });
    near.setNoDelay().on("data", (chunk: Buffer) => (state.bytesSent += chunk.length));
    for (const [one, other] of [
      [near, far],
      [far, near],
    ] as const) {
      wires.add(one.on("error", () => {}).on("close", () => wires.delete(one) && other.destroy()));
      one.pipe(other);
    }
  }).listen(0, "127.0.0.1");
  await once(relay, "listening");

  keys.write({
    sshd_config: `ListenAddress 127.0.0.1:${port}
      HostKey ${keys.file("host")}
      AuthorizedKeysFile ${keys.file("user.pub")}
      PidFile none
      StrictModes no
      PermitUserRC no
      PasswordAuthentication no
      SetEnv HOME=${home.path} PATH=${world.env.PATH} SHELL=/bin/bash ON_THE_BOX=yes
      ForceCommand cd "$HOME" && eval "$SSH_ORIGINAL_COMMAND"\n`,
    known_hosts: `build-box ${keys.read("host.pub")}`,
    config: `Host build-box
      HostName 127.0.0.1
      Port ${(relay.address() as AddressInfo).port}
      User ${userInfo().username}
      HostKeyAlias build-box
      KexAlgorithms curve25519-sha256
      IdentityFile ${keys.file("user")}
      IdentitiesOnly yes
      UserKnownHostsFile ${keys.file("known_hosts")}
      GlobalKnownHostsFile /dev/null\n`,
  });
  // ssh takes the home folder from the system's own list of users, and not from HOME.
  world.bin.write({ ssh: `#!/bin/sh\nexec /usr/bin/ssh -F ${keys.file("config")} "$@"\n` });
  home.write({ ".profile": `PATH=${world.env.PATH}\n` });
  if (process.getuid?.() === 0) mkdirSync("/run/sshd", { recursive: true });
  const sshd = spawn(SSHD, ["-D", "-e", "-f", keys.file("sshd_config")], { env: {}, stdio: "ignore" });
  await expect.poll(() => portAnswers(port)).toBe(true);

  const processes = () => processesWith("HOME", (value) => value === home.path);
  const cut = () => wires.forEach((wire) => wire.destroy());
  world.beforeRemoval(async () => {
    try {
      await expect.poll(processes, { message: "Processes left on the box" }).toEqual([]);
    } finally {
      for (const { pid } of processes()) signalProcess(pid, "SIGKILL");
      cut();
      relay.close();
      sshd.kill();
    }
  });
  const root = home.file(".cache/vibe");
  const folders = () =>
    (existsSync(root) ? readdirSync(root) : []).flatMap((project) =>
      readdirSync(`${root}/${project}`).flatMap((name) => (name === "objects" ? [] : `${root}/${project}/${name}`)),
    );
  return {
    home,
    keys,
    state,
    processes,
    config: { runners: { box: { ssh: { host: "build-box" } } } },
    places: async () => folders(),
    cut,
    /** Nothing more gets through, and neither end is told. */
    freeze: () => wires.forEach((wire) => wire.unpipe().pause()),
    async destroy() {
      for (const folder of folders()) rmSync(folder, { recursive: true });
      cut();
    },
  } satisfies JoinedRunner & Record<string, unknown>;
}

export const sshRunner: TestRunner = {
  name: "box",
  whyNot: existsSync(SSHD) ? null : "OpenSSH's server is not installed.",
  join: startSshd,
};
