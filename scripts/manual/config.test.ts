import { expect, test } from "vitest";
import { z } from "zod";
import { DEFAULT_CONCURRENCY, DEFAULT_PERMISSIONS, ProjectConfig, UserConfig } from "../../engine/contract/settings.ts";
import { code, expectGenerated, table } from "./generated.ts";

/** Here and not in the schemas, which every command loads. */
const KEYS: Record<keyof UserConfig, [byDefault: string, meaning: string]> = {
  setup: ["", "Commands to run once in each new worktree. A failure pauses the run"],
  copy: ["", "Untracked files, folders or globs to copy into each worktree. They are never committed"],
  checks: ["", "Commands that must pass, in order, before a change can land"],
  tests: ["", "Globs for your test files, so that [new tests are tried](evidence.md#the-new-tests) on their own"],
  dev: ["", "The command that starts the [dev server](trying.md#the-dev-server)"],
  teardown: ["", "Commands to run [before a worktree is removed](trying.md#teardown)"],
  shell: ["bash", "The [shell](#the-shell) for `setup`, `checks`, `dev` and `teardown`"],
  agent: ["The first installed", "The [agent](agents.md) that builds"],
  workflow: ["`quick`", "The [phases](workflows.md) that a run goes through"],
  base: ["Your branch", "The branch that runs [start from](#what-a-run-starts-from) and merge into"],
  gates: ["The workflow's", "Where a run waits for your approval"],
  propose_message: ["`true`", "Whether the agent writes [the commit message](workflows.md#the-commit-message)"],
  reviewer: ["The builder", "The agent that reviews, in the `full` workflow"],
  reviewer_model: ["The builder's", "The reviewer's model"],
  budget: ["", "What a run [may spend](workflows.md#budgets)"],
  instructions: ["", "Text to add to the prompt of a phase"],
  permissions: [code(DEFAULT_PERMISSIONS), "What an agent [may do without asking](#permissions)"],
  profile: ["`direct`", "The agent's [profile](agents.md#profiles)"],
  reviewer_profile: ["`direct`", "The profile of your `reviewer`"],
  concurrency: [String(DEFAULT_CONCURRENCY), "How many runs [work at once](waiting.md#slots) on this machine"],
  runner: ["`local`", "[Where runs work](runners.md): `local`, `sandbox`, or a name from `runners`"],
  runners: ["", "Your [SSH](runners.md#ssh) and [Kubernetes](kubernetes.md#settings) runners"],
  sandbox: ["", "What else [the sandbox](sandbox.md#allowing-more) may reach, write and read"],
  at_limit: ["`pause`", "What a run does [at a usage limit](waiting.md#usage-limits)"],
  fallback: ["", "The agents or profiles that take over at a usage limit"],
  land: ["`merge`", "What a yes at the merge gate does"],
  push_ci_fixes: ["`false`", "Whether a fix for CI is [pushed without asking](pull-requests.md#following)"],
  forges: ["", "[Your forges](pull-requests.md#your-forge), other than github.com"],
  terminal: ["The first found", "The [terminal](terminal.md#which-terminal) that agents open in"],
  editor: ["The first found", "The [editor](desktop.md#your-editor) that worktrees open in"],
  notify: ["", "A command that is [told when a run needs you or ends](phone.md#notifications)"],
};

function typeOf(schema: z.core.JSONSchema.JSONSchema): string {
  if (schema.enum) return schema.enum.map((value) => code(value as string)).join(", ");
  if (schema.type === "array") return `list of ${typeOf(schema.items as typeof schema)}`;
  if (schema.properties) return code(`{${Object.keys(schema.properties).join(", ")}}`);
  if (schema.type === "object") return `${typeOf(schema.additionalProperties as typeof schema)} by name`;
  return { string: "text", integer: "number" }[schema.type as string] ?? String(schema.type);
}

test("the reference has every config key, in the file that may set it", async () => {
  const { properties = {} } = z.toJSONSchema(UserConfig, { unrepresentable: "any" });
  expect(Object.keys(KEYS).toSorted()).toEqual(Object.keys(properties).toSorted());
  const keysOf = (isProjects: boolean) =>
    table(
      ["Key", "Value", "Default", "Meaning"],
      Object.entries(KEYS)
        .filter(([key]) => key in ProjectConfig.shape === isProjects)
        .map(([key, words]) => [code(key), typeOf(properties[key] as z.core.JSONSchema.JSONSchema), ...words]),
    );
  await expectGenerated("config.md", { "project keys": keysOf(true), "user keys": keysOf(false) });
});
