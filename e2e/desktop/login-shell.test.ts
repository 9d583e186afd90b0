import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { LoginEnvironment } from "../../electron/system/login-environment.ts";

/** Probes a real `sh` whose start-up file is `profile`. */
function probe(profile: string, shell = "/bin/sh") {
  const home = mkdtempSync(join(tmpdir(), "vibe-login-"));
  writeFileSync(join(home, ".profile"), profile);
  const env = { HOME: home, SHELL: shell, PATH: "/usr/bin:/bin" };
  const login = new LoginEnvironment(env);
  onTestFinished(() => {
    login.stop();
    rmSync(home, { recursive: true });
  });
  return { home, env, login };
}

describe.skipIf(process.platform === "win32")("the login shell", () => {
  test("is understood through a banner, a prompt for input and echoed commands", async () => {
    const { env, login } = probe(`printf 'Hi\\nPATH=/wrong'; read answer; set -v; PATH="/my tools:$PATH"`);
    await login.firstAttempt;
    expect(login.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/my tools:/);
  });

  test("gives every variable as it is, but for its own and those that would mislead a run", async () => {
    const exported = `export CA='a=b\n</vibe-env> é' EMPTY= VIBE_DATA_DIR=/other GIT_DIR=/dotfiles; cd /`;
    const { env, login } = probe(exported);
    await login.firstAttempt;
    expect(env).toMatchObject({ CA: "a=b\n</vibe-env> é", EMPTY: "" });
    expect(Object.keys(env).filter((name) => /^(VIBE_|GIT_|PWD|OLDPWD|SHLVL)/.test(name))).toEqual([]);
  });

  test("is not waited for once it has answered, though a program that it started holds its output open", async () => {
    const { home, env, login } = probe(`sleep 600 & echo $! > "$HOME/pid"; PATH="/tools:$PATH"`);
    await login.firstAttempt;
    process.kill(Number(readFileSync(join(home, "pid"), "utf8")));
    expect(login.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/tools:/);
  });

  test("is reported if it is too slow, and asked again with more patience", { timeout: 30_000 }, async () => {
    const { env, login } = probe(`[ -e "$HOME/warm" ] || { : > "$HOME/warm"; sleep 600; }; PATH="/tools:$PATH"`);
    await login.firstAttempt;
    expect(login.problem).toContain("/bin/sh did not answer in 5 seconds");
    expect(env.PATH).toBe("/usr/bin:/bin");

    await once(login, "changed");
    expect(login.problem).toBeNull();
    expect(env.PATH).toMatch(/^\/tools:/);
  });

  test.each([
    ["exits", "exit 3", "/bin/sh", "/bin/sh ended with status 3 and gave no answer"],
    ["is missing", "", "/no/such/shell", "/no/such/shell could not be started (ENOENT)"],
  ])("is reported if it %s, and the launch's PATH is kept", async (_how, profile, shell, problem) => {
    const { env, login } = probe(profile, shell);
    await login.firstAttempt;
    expect(login.problem).toContain(problem);
    expect(env.PATH).toBe("/usr/bin:/bin");
  });
});
