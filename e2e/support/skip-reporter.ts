import type { Reporter } from "vitest/node";

/** Ends the output with what was skipped and why, which Vitest's summary only counts. */
export const skipReporter: Reporter = {
  onTestRunEnd(modules) {
    const lines = modules.flatMap((module) =>
      [...module.children.allTests("skipped")].flatMap((test) => {
        const result = test.result();
        if (result.state !== "skipped" || !result.note) return [];
        return [`  ${test.fullName} (${module.relativeModuleId}): ${result.note}`];
      }),
    );
    if (lines.length > 0) console.log(["Skipped, because this machine lacks something:", ...lines, ""].join("\n"));
  },
};
