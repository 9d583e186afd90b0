import { expect, test, vi } from "vitest";
import { linux } from "./os/linux/index.ts";
import { windows } from "./os/windows/index.ts";
import { onceFree, whenFree } from "./when-free.ts";

function failing(...codes: string[]) {
  return vi.fn(() => {
    const code = codes.shift();
    if (code) throw Object.assign(new Error(code), { code });
    return "renamed";
  });
}

test("on Windows a rename is repeated while a file is in use, and for no other failure", async () => {
  const { busyCodes } = windows.files;
  expect(whenFree(failing("EPERM", "EBUSY"), busyCodes)).toBe("renamed");
  expect(await onceFree(60_000, failing("EPERM", "EACCES"), busyCodes)).toBe("renamed");
  expect(() => whenFree(failing("EBUSY", "ENOSPC"), busyCodes)).toThrow("ENOSPC");
  await expect(onceFree(0, failing("EBUSY"), busyCodes)).rejects.toThrow("EBUSY");
});

test("elsewhere a refusal is final", () => {
  expect(() => whenFree(failing("EPERM"), linux.files.busyCodes)).toThrow("EPERM");
});
