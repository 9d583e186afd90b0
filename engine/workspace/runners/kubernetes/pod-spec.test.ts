import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import registry from "../../../../resources/agents.json" with { type: "json" };
import type { KubernetesConfig } from "../../../contract/runners.ts";
import { podFor } from "./pod-spec.ts";

function specWith(pod: KubernetesConfig["pod"]) {
  return JSON.parse(JSON.stringify(podFor({ image: "mine", pod }, { run: "1a", uuid: "u", project: "p" }))).spec;
}

test.each([{}, { name: "vibe" }, { name: "main" }])("a container like %o is merged into Vibe's", (name) => {
  const cache = { name: "cache", mountPath: "/cache" };
  const database = { name: "database", image: "postgres" };

  const { containers } = specWith({ containers: [database, { ...name, tty: true, volumeMounts: [cache] }] });

  expect(containers).toEqual([
    {
      name: "vibe",
      image: "mine",
      command: expect.any(Array),
      tty: true,
      volumeMounts: [{ name: "vibe", mountPath: "/vibe" }, cache],
    },
    database,
  ]);
});

test("a field replaces Vibe's, and a null takes it away", () => {
  const spec = specWith({ activeDeadlineSeconds: 60, volumes: [{ name: "vibe", emptyDir: null, ephemeral: {} }] });

  expect(spec).toMatchObject({ activeDeadlineSeconds: 60, automountServiceAccountToken: false });
  expect(spec.volumes).toEqual([{ name: "vibe", ephemeral: {} }]);
});

test("the Dockerfile installs the versions of the agents that Vibe does", () => {
  const dockerfile = readFileSync(new URL("../../../../resources/kubernetes/Dockerfile", import.meta.url), "utf8");
  const known = registry.agents.map((agent) => `${agent.package?.name}@${agent.package?.version}`);

  expect(known).toEqual(expect.arrayContaining(/AGENTS="(.+)"/.exec(dockerfile)![1]!.split(" ")));
});
