// What the sandbox needs of this machine.
import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "../../../system/environment.ts";
import { system } from "../../../system/os/index.ts";

/** Each program, by its package. */
const ON_LINUX = { bubblewrap: "bwrap", socat: "socat", ripgrep: "rg", bash: "bash" };

/** The library's program that forbids Unix sockets, and what leads Java to its proxy. They are outside the app's archive. */
export function helpersIn(programs: string): { socketFilter: string; javaAgent: string } {
  const folder = join(programs.replace(/\bapp\.asar(?=\/)/, "app.asar.unpacked"), "sandbox-runtime");
  return {
    socketFilter: join(folder, "seccomp", process.arch, "apply-seccomp"),
    javaAgent: join(folder, "java-proxy-agent", "srt-proxy-agent.jar"),
  };
}

/** In whole sentences, what is missing and what to do. */
export function whatIsMissing(env: Environment, programs: string): string | undefined {
  if (system.name === "macOS") return undefined;
  if (system.name !== "Linux") {
    return `The sandbox isn't supported on ${system.name}. Use Vibe on Linux, as in WSL 2, or choose another runner.`;
  }
  const lacking = Object.entries(ON_LINUX).flatMap(([name, program]) =>
    system.programs.find(program, env) ? [] : name,
  );
  if (lacking.length > 0) {
    const them = lacking.length > 1 ? "them" : "it";
    const names = new Intl.ListFormat("en-GB").format(lacking);
    return `The sandbox needs ${names}. Install ${them}: on Debian or Ubuntu, with "sudo apt install ${lacking.join(" ")}".`;
  }
  // Without it the library would start all the same, with Docker and the SSH agent in reach.
  if (existsSync(helpersIn(programs).socketFilter)) return undefined;
  return `The sandbox has no filter for Unix sockets on ${process.arch}. It needs x64 or arm64, and a whole install of Vibe.`;
}

/** @param complaint What its programs said as they failed. */
export function whyNoStart(complaint: string): string {
  const advice = /namespace|uid.map|not permitted|permission denied/i.test(complaint)
    ? " It needs user namespaces, which this system may forbid. On Ubuntu, allow them with " +
      '"sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0".'
    : " Clear the cause, or choose another runner.";
  return `The sandbox can't start.${advice}\n\n${complaint}`.trim();
}
