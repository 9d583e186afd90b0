import { describe, test } from "vitest";

/**
 * A `describe` for tests that need something of the machine. Without it they are skipped and named in the output, or
 * fail if VIBE_TEST_STRICT=1.
 *
 * @param whyNot What the machine lacks, or null if the tests can run.
 */
export function suite(name: string, whyNot: string | null, define: () => void): void {
  if (whyNot === null) {
    describe(name, define);
    return;
  }
  test(name, ({ skip }) => {
    if (process.env.VIBE_TEST_STRICT === "1") throw new Error(`VIBE_TEST_STRICT=1 allows no skipping: ${whyNot}`);
    skip(whyNot);
  });
}
