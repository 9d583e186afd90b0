import { vi } from "vitest";

/** Resolves to the first truthy result of `look`. `wanted` completes "Still waiting for …" if none comes. */
export function until<Found>(look: () => Found, wanted: () => string): Promise<NonNullable<Found>> {
  return vi.waitFor(
    () => {
      const found = look();
      if (!found) throw new Error(`Still waiting for ${wanted()}`);
      return found;
    },
    { timeout: 60_000, interval: 20 },
  );
}
