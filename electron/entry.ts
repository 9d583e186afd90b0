import { startCodeCache } from "../engine/system/code-cache.ts";

startCodeCache("desktop");
void import("./main.ts");
