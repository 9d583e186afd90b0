import { CACHES } from "../../git/loose-files.ts";
import loose from "./scripts/loose.sh?raw";

const IS_CACHE = [...CACHES, "*.tsbuildinfo"].map((name) => `-name '${name}'`).join(" -o ");

/** The shell's functions for the files that no fetch takes. */
export const LOOSE = `find_uncached() { top=$1; shift; find "$top" \\( ${IS_CACHE} \\) -prune -o "$@"; }\n${loose}`;
