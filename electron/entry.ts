import { openCodeCache } from "../engine/system/code-cache.ts";

openCodeCache("desktop");
void import("./main.ts");
