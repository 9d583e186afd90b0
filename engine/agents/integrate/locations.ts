import { z } from "zod";

/** `global` is relative to the user's home folder, and `project` to the project. */
const Places = z.object({ global: z.string().min(1), project: z.string().min(1) });

/** The part of a registry entry that says where an agent's own CLI looks for MCP servers and skills. */
export const Locations = z.object({
  mcp: Places.extend({ key: z.string().min(1) }).optional(),
  skills: Places.optional(),
});
