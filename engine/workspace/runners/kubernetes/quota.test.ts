import { expect, test } from "vitest";
import { exceedsWholeQuota } from "./quota.ts";

test.each([
  ["pods=1", "pods=8", false],
  ["pods=1", "pods=0", true],
  ["requests.cpu=500m", "requests.cpu=1", false],
  ["requests.cpu=2", "requests.cpu=1500m", true],
  ["memory=1Gi", "memory=1Gi", false],
  ["memory=1Gi", "memory=1G", true],
  ["memory=900Mi", "memory=1e9", false],
  ["pods=1,requests.nvidia.com/gpu=2", "pods=4,requests.nvidia.com/gpu=1", true],
  ["memory=lots", "memory=1", false],
])("asking for %s under a limit of %s is more than all of it: %s", (requested, limited, isTooLarge) => {
  const refusal = `exceeded quota: team, requested: ${requested}, used: ${limited}, limited: ${limited}`;

  expect(exceedsWholeQuota(refusal)).toBe(isTooLarge);
});
