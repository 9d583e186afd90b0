import { expect, test } from "vitest";
import { findGitBash, findProgram, programs } from "./programs.ts";

const among =
  (...files: string[]) =>
  (path: string) =>
    files.includes(path);

test("a program is found by its extension on the PATH, and never in the working folder", () => {
  const env = { PATH: '.;bin;;"C:\\Program Files\\nodejs";C:\\Tools', PATHEXT: ".COM;.EXE;.BAT;.CMD" };
  const exists = among(
    "npm.cmd",
    "bin\\npm.cmd",
    "C:\\Program Files\\nodejs\\npm",
    "C:\\Program Files\\nodejs\\npm.cmd",
    "C:\\Tools\\npm.exe",
  );
  expect(["npm", "npm.exe", "C:\\Tools\\npm", "git"].map((name) => findProgram(name, env, exists))).toEqual([
    "C:\\Program Files\\nodejs\\npm.cmd",
    "C:\\Tools\\npm.exe",
    "C:\\Tools\\npm.exe",
    undefined,
  ]);
});

test.for([
  ["C:\\Program Files\\Git\\cmd", "C:\\Program Files\\Git\\bin\\bash.exe"],
  ["C:\\Program Files\\Git\\mingw64\\bin", "C:\\Program Files\\Git\\bin\\bash.exe"],
  ["C:\\Users\\me\\scoop\\shims", "C:\\Users\\me\\scoop\\apps\\git\\current\\bin\\bash.exe"],
  ["C:\\MinGit\\cmd", undefined],
])("with git in %s, bash is %s and not WSL's", ([folder, bash]) => {
  const exists = among("C:\\Windows\\System32\\bash.exe", `${folder}\\git.exe`, bash ?? "");
  expect(findGitBash({ PATH: `C:\\Windows\\System32;${folder}` }, exists)).toBe(bash);
});

test("the environment gets one spelling of Path, and long paths for git once, after the user's own settings", () => {
  const own = { GIT_CONFIG_KEY_0: "a.b", GIT_CONFIG_VALUE_0: "c" };
  const env = programs.adapt({ Path: "C:\\Windows", ComSpec: "cmd.exe", windir: "C:", ...own, GIT_CONFIG_COUNT: "1" });
  expect(env).toEqual({
    PATH: "C:\\Windows",
    COMSPEC: "cmd.exe",
    windir: "C:",
    ...own,
    GIT_CONFIG_KEY_1: "core.longpaths",
    GIT_CONFIG_VALUE_1: "true",
    GIT_CONFIG_COUNT: "2",
  });
  expect(programs.adapt(env)).toEqual(env);
});

test.for([
  ["1a", "1a"],
  ["C:\\Users\\O'Neil\\my work", `"C:\\Users\\O'Neil\\my work"`],
  ["a&b,c", '"a&b,c"'],
  ["$(calc) it's", "'$(calc) it''s'"],
])("%s is suggested as %s", ([word, typed]) => {
  expect(programs.typedWord(word)).toBe(typed);
});

test("a script quotes its paths, and keeps its variables to itself", () => {
  const script = programs.wrapperText({
    words: ["C:\\A & B\\Vibe.exe", "C:\\100%\\vibe.js"],
    defaults: { VIBE_DATA_DIR: "C:\\Zoë\\vibe" },
    env: { ELECTRON_RUN_AS_NODE: "1" },
  });
  expect(script.split("\r\n")).toEqual([
    "@echo off",
    "setlocal DisableDelayedExpansion",
    "chcp 65001 >nul <nul",
    'if not defined VIBE_DATA_DIR set "VIBE_DATA_DIR=C:\\Zoë\\vibe"',
    'set "ELECTRON_RUN_AS_NODE=1"',
    '"C:\\A & B\\Vibe.exe" "C:\\100%%\\vibe.js" %*',
    "",
  ]);
});
