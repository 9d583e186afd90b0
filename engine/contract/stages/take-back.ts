import { defineStage } from "./stage.ts";

/** Takes a file or a hunk out of the change, as the user's own edit. */
export const takeBack = defineStage({ name: "take_back" });
