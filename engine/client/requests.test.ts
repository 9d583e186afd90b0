import { expect, test } from "vitest";
import { errorIn } from "./requests.ts";

test("a later server's error keeps its code and its message", () => {
  const error = { code: "fleet_full", message: "No room." };
  expect(errorIn({ error }).toJSON()).toEqual(error);
});
