import { expect, test } from "vitest";
import { isFleeting } from "./fleeting-path.ts";

test.for([
  ["/Volumes/Vibe 0.1.0-arm64", true],
  ["/private/var/folders/x1/k2_9/T/AppTranslocation/0A1B2C3D-1111-5222-8333-ABCDEF012345/d", true],
  ["/Applications", false],
  ["/Volumes/Work/Applications", false],
] as const)("whether an app in %s will be gone later", ([folder, expected]) => {
  expect(isFleeting(`${folder}/Vibe.app/Contents/MacOS/Vibe`)).toBe(expected);
});
