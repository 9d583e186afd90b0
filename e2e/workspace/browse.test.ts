import { execFileSync } from "node:child_process";
import { symlinkSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { FILE_LIMITS } from "../../engine/contract/file-operations.ts";
import { operations } from "../../engine/contract/operations.ts";
import { suite } from "../support/suite.ts";
import { WHY_NO_POSIX_FILES } from "../support/systems.ts";
import { userOf } from "../support/user.ts";
import { createWorld } from "../support/world.ts";

const FILES = { ".gitignore": ".env\nbuild/\n", "src/app.ts": "const Limit = 3;\n", "logo.png": "PNG\0old" };

async function started(config = {}) {
  const world = createWorld({ files: FILES, config });
  world.project.write({ "local.json": "the key is 1\n" });
  const user = await userOf(world);
  await user.run();
  const names = async (path?: string) =>
    (await user.call("folder", { run: "1a", path })).entries.map(
      ({ name, kind, ignored }) => `${name} ${kind}${ignored ? " ignored" : ""}`,
    );
  const read = (path: string, ignored = false) => user.call("content", { run: "1a", path, ignored });
  const search = (text: string, path?: string) => user.call("search", { run: "1a", text, path });
  return { world, user, worktree: world.worktree(), names, read, search };
}

test("a run's files are those of its worktree, and then those of its last commit", async () => {
  const { user, worktree, names, read, search } = await started();
  worktree.write({ "src/b10.ts": "limit\n", "src/b9.ts": "", "src/z/:(top)*": "odd\n", "build/out.js": "limit\n" });
  symlinkSync("app.ts", worktree.file("src/link"));
  const source = ["z folder", "app.ts file", "b9.ts file", "b10.ts file", "link link"];

  expect(await names()).toEqual([
    ".vibe folder",
    "build folder ignored",
    "src folder",
    ".gitignore file",
    "1a.txt file",
    "logo.png file",
    "README.md file",
  ]);
  for (const stage of ["live", "discarded"]) {
    if (stage === "discarded") await user.discard();
    expect(await names("src")).toEqual(source);
    expect(await names("src/z")).toEqual([":(top)* file"]);
    expect(await read("src/z/:(top)*")).toEqual({ kind: "text", bytes: 4, text: "odd\n" });
    expect(await read("src/link")).toEqual({ kind: "link", target: "app.ts" });
    expect(await read("src")).toEqual({ kind: "folder" });
    expect((await search("limit")).matches.map(({ path }) => path)).toEqual(["src/app.ts", "src/b10.ts"]);
    await expect(read("src/*")).rejects.toMatchObject({ code: "not_found" });
    await expect(names("src/app.ts")).rejects.toMatchObject({ code: "not_found" });
  }
});

test("images, binaries and large files say what they are, on the disk and on each side of a diff", async () => {
  const { user, worktree, read } = await started();
  worktree.write({ "logo.png": "PNG\0new", "a.bin": "a\0b", "build/huge.txt": "" });
  truncateSync(worktree.file("build/huge.txt"), FILE_LIMITS.textBytes + 1);
  const image = (text: string) => ({ kind: "image", bytes: 7, mime: "image/png", base64: btoa(text) });

  expect(await read("logo.png")).toEqual(image("PNG\0new"));
  expect(await read("a.bin")).toEqual({ kind: "binary", bytes: 3 });
  expect(await read("build/huge.txt", true)).toEqual({ kind: "too_large", bytes: FILE_LIMITS.textBytes + 1 });
  const { from, to } = await user.call("diff", { run: "1a" });
  expect(await user.call("contentAt", { side: from!, path: "logo.png" })).toEqual(image("PNG\0old"));
  expect(await user.call("contentAt", { side: to!, path: "logo.png" })).toEqual(image("PNG\0new"));
  await expect(user.call("contentAt", { side: from!, path: "a.bin" })).rejects.toMatchObject({ code: "not_found" });
});

suite("with a pipe in the worktree", WHY_NO_POSIX_FILES, () => {
  test("no link, pipe or odd path leads out of the worktree", async () => {
    const { world, worktree, names, read, search } = await started();
    const outside = world.folder("outside");
    outside.write({ "app.ts": "outside\n" });
    execFileSync("sh", ["-c", `rm -r src; ln -s ${outside.path} src; mkfifo pipe`], { cwd: worktree.path });
    symlinkSync(outside.file("app.ts"), worktree.file("link"));

    expect(await read("link", true)).toEqual({ kind: "link", target: outside.file("app.ts") });
    expect(await read("pipe", true)).toEqual({ kind: "other" });
    await expect(read("src/app.ts", true)).rejects.toMatchObject({ code: "not_found" });
    await expect(names("src")).rejects.toMatchObject({ code: "not_found" });
    expect(await search("outside")).toEqual({ matches: [], more: false });
    for (const path of ["../outside", outside.path, ".Git"])
      for (const attempt of [read(path, true), names(path), search("a", path)].map((call) =>
        call.catch(({ code }) => code),
      ))
        expect(await attempt).toBe("invalid_input");
  });
});

test("ignored and copied files are read only for a person, and are never searched", async () => {
  const { world, worktree, names, read, search } = await started({ copy: ["local.json"] });
  worktree.write({ ".env": "the key is 2\n" });

  expect(await names()).toEqual(expect.arrayContaining([".env file ignored", "local.json file ignored"]));
  expect((await search("the key")).matches).toEqual([]);
  for (const path of [".env", "local.json"]) {
    await expect(read(path)).rejects.toMatchObject({ code: "forbidden" });
    expect(await read(path, true)).toMatchObject({ text: expect.stringContaining("the key") });
  }
  expect(operations.content.access.barredToAgents?.({ ignored: true })).toBeTruthy();
  world.env.VIBE_RUN = "2a";
  expect(await world.vibe("files", "1a", ".env")).toMatchObject({
    stdout: "",
    stderr: expect.stringContaining("person"),
  });
});

test("a search takes its text as it is, and is bounded", async () => {
  const { worktree, search } = await started();
  const long = `${"x".repeat(5000)}-e.*${"y".repeat(5000)}\n`;
  worktree.write({ "many.txt": "limit\n".repeat(100_000), "long.js": long });

  expect(await search("Limit")).toEqual({
    matches: [{ path: "src/app.ts", line: 1, text: "const Limit = 3;" }],
    more: false,
  });
  expect((await search("limit", "src")).matches).toHaveLength(1);
  expect((await search("-e.*")).matches).toMatchObject([{ text: `…${"x".repeat(30)}-e.*${"y".repeat(166)}…` }]);
  const { matches, more } = await search("limit");
  expect([matches.length, matches.at(-1)!.line, more]).toEqual([FILE_LIMITS.matches, FILE_LIMITS.matches, true]);
});
