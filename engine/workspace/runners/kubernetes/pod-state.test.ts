import type { V1Pod } from "@kubernetes/client-node";
import { expect, test } from "vitest";
import { stateOf } from "./pod-state.ts";

const inState = (state: object) => ({ phase: "Running", containerStatuses: [{ name: "vibe", state }] });
const waiting = (reason: string, message: string) => inState({ waiting: { reason, message } });

test.each([
  [waiting("ContainerCreating", ""), "starting", undefined],
  [waiting("ErrImagePull", "not found"), "without_image", "not found"],
  [waiting("ImagePullBackOff", "Back-off pulling image"), "without_image", "Back-off pulling image"],
  [waiting("ErrImagePull", "pull QPS exceeded"), "pending", "pull QPS exceeded"],
  [waiting("CreateContainerConfigError", 'secret "a" not found'), "broken", 'secret "a" not found'],
  [{ phase: "Failed", reason: "OutOfcpu", message: "No room." }, "crowded_out", "No room"],
  [{ phase: "Failed", reason: "Evicted", message: "Low on memory." }, "crowded_out", "Low on memory"],
  [
    inState({ terminated: { exitCode: 137, reason: "OOMKilled" } }),
    "gone",
    'the container "vibe" exited with code 137 (OOMKilled)',
  ],
])("%j is %s", (status, is, words) => {
  expect(stateOf({ status } as V1Pod, 0)).toEqual({ is, words });
});
