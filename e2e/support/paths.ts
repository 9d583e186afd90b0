import { join, resolve } from "node:path";

export const PACKAGE_ROOT = resolve(import.meta.dirname, "../..");
export const BUILT_CLI = join(PACKAGE_ROOT, "dist", "vibe.js");
export const BUILT_FIXTURES = join(PACKAGE_ROOT, "dist-fixtures");
