import { existsSync } from "node:fs";
import { afterAll, beforeAll, onTestFinished } from "vitest";
import type { ForgeKind } from "../../../engine/contract/forge.ts";
import { suite } from "../suite.ts";
import type { World } from "../world.ts";
import { GiteaServer } from "./gitea-server.ts";
import { TestGitea } from "./gitea.ts";
import { TestGitHub } from "./github.ts";
import { programOf } from "./programs.ts";
import type { ForgeOptions, TestForge } from "./test-forge.ts";

export type { Person, TestForge } from "./test-forge.ts";

/** Pushes the world's project to a new repository, and sets the world up as its user would. One for each test. */
export type MakeForge<Made = TestForge> = (world: World, options?: ForgeOptions) => Promise<Made>;

/** Declares the same tests for each forge. */
export function forgeSuites(define: (makeForge: MakeForge, kind: ForgeKind) => void): void {
  gitHubSuite((makeForge) => define(makeForge, "github"));
  giteaSuite((makeForge) => define(makeForge, "gitea"));
}

export function gitHubSuite(define: (makeForge: MakeForge<TestGitHub>) => void, name = "on GitHub"): void {
  suite(name, whyNot("gh"), () => define((world, options = {}) => setUp(new TestGitHub(world, options))));
}

export function giteaSuite(define: (makeForge: MakeForge<TestGitea>) => void, name = "on Gitea"): void {
  suite(name, whyNot("gitea"), () => {
    const server = new GiteaServer();
    beforeAll(() => server.start(), 120_000);
    afterAll(() => server.stop());
    define((world, options = {}) => setUp(new TestGitea(world, options, server)));
  });
}

async function setUp<Made extends TestForge>(forge: Made): Promise<Made> {
  onTestFinished(() => forge.stop());
  await forge.start();
  return forge;
}

export function whyNot(program: "gh" | "gitea"): string | null {
  return process.env.VIBE_TEST_FORGES && existsSync(programOf(program))
    ? null
    : `VIBE_TEST_FORGES names no folder with bin/${program}.`;
}
