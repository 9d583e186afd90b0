import { resolve } from "node:path";
import { z } from "zod";
import { homeOf, type Environment } from "../../system/environment.ts";
import { linkStatsOf } from "../../system/files.ts";

/** A path, or several that the agent reads alike. `${NAME:-default}` stands for an environment variable. */
const Paths = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

/** `global` is relative to the user's home folder, and `project` to the project. */
const Places = z.object({ global: Paths, project: Paths });
export type Places = z.infer<typeof Places>;

/** In an entry's shape, `"${command}"` stands for the program, and `"${args}"` in a list for its arguments. */
const Shape = z
  .record(z.string(), z.json())
  .refine(
    (shape) => /"\$\{command\}"/.test(JSON.stringify(shape)) && /[[,]"\$\{args\}"[\],]/.test(JSON.stringify(shape)),
    'It needs "${command}", and "${args}" in a list',
  );

/** The part of a registry entry that says where an agent's own CLI looks for MCP servers and skills. */
export const Locations = z.object({
  mcp: Places.extend({ key: z.string().min(1), entry: Shape.optional() }).optional(),
  skills: Places.optional(),
});

/** @param root The project, or null for the global places. */
export function pathsIn(places: Places, env: Environment, root: string | null): string[] {
  const expand = (path: string): string =>
    path.replace(/\$\{(\w+):-([^}]*)\}/g, (_whole, name: string, fallback: string) => env[name] || fallback);
  return [root === null ? places.global : places.project]
    .flat()
    .map((path) => resolve(root ?? homeOf(env), expand(path)));
}

/** Counts a link that leads nowhere. */
export function isPresent(path: string): boolean {
  return linkStatsOf(path) !== undefined;
}
