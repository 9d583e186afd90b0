import { expect, test } from "vitest";
import { judgeLiveness } from "./identity.ts";
import { presenceFrom } from "./os/windows/presence.ts";

const MAC = { machine: "air.local", boot: "boot-2", namespace: "", pid: 2 ** 29, started: "now", hardware: "H1" };
const PC = { machine: "DESKTOP-1", boot: "DESKTOP-1", namespace: "", pid: 2 ** 29, started: "token" };
/** Beyond what any system gives out. */
const FREE_PID = 2 ** 30;

test.for([
  ["from before a restart, under another name", { machine: "dhcp-17", boot: "boot-1" }, "dead"],
  ["on another Mac of the same name", { boot: "boot-9", hardware: "H2" }, "elsewhere"],
  ["from before a restart, as the first release wrote it", { boot: "boot-1", hardware: undefined }, "dead"],
  ["whose sandbox hid the boot", { boot: "" }, "alive"],
  ["whose sandbox hid the boot, on another Mac", { boot: "", hardware: "H2" }, "elsewhere"],
] as const)("on a Mac, an owner %s", ([, difference, liveness]) => {
  expect(judgeLiveness({ ...MAC, pid: 812, ...difference }, MAC, () => true)).toBe(liveness);
});

test.for([
  ["ENOENT", "dead"],
  ["EBUSY", "alive"],
  ["EPERM", "elsewhere"],
])("on Windows, an owner whose pipe gives %s is %s, though its pid is in use", ([code, liveness]) => {
  expect(judgeLiveness({ ...PC, pid: process.pid, started: "other" }, PC, () => presenceFrom(code))).toBe(liveness);
});

test("an owner that the first release recorded on Windows is never taken for alive, which would let it be killed", () => {
  const judge = (pid: number) => judgeLiveness({ ...PC, pid, started: "unknown" }, PC, () => true);
  expect([judge(process.pid), judge(FREE_PID), judge(PC.pid)]).toEqual(["elsewhere", "dead", "dead"]);
});
