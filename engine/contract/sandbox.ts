// What the user lets the sandbox reach, read and write. Only their own config can.
import { z } from "zod";
import { decides } from "./access.ts";
import { LIMITS } from "./limits.ts";

const ADDRESS = /^((?:\*\.(?=.+\.))?\w[\w-]*(?:\.[\w-]+)*|\[[\da-f:.]+\])(?::([1-9]\d{0,4}))?$/;

/** A host, with any port unless it names one. `*.example.com` is every host under that one. */
export const Address = z
  .string()
  .trim()
  .toLowerCase()
  .max(260)
  .regex(ADDRESS, "Give a host and no URL, such as example.com, *.example.com or 127.0.0.1:5432.");

const Path = z
  .string()
  .trim()
  .max(LIMITS.entryChars)
  .regex(/^(~$|~?\/)[^*?[\]\0]*$/, "Give a whole path and no pattern, such as ~/.cache/pip.");

export const SandboxConfig = z.strictObject({
  /** Beside the agent's provider and the package registries. */
  domains: z.array(Address).max(LIMITS.listEntries).optional(),
  /** Folders that may be written, such as caches. */
  write: z.array(Path).max(LIMITS.listEntries).optional(),
  /** What may be read in the home folder, beside the programs there. */
  read: z.array(Path).max(LIMITS.listEntries).optional(),
});
export type SandboxConfig = z.infer<typeof SandboxConfig>;

export const sandboxOperations = {
  allowInSandbox: {
    summary: "Add to `sandbox` in the user's config. A domain counts at once, and a folder from a sandbox's next start",
    access: decides("loosen the sandbox"),
    input: z.strictObject(SandboxConfig.shape),
    output: SandboxConfig.required(),
  },
} as const;

/** A sentence for each entry that was added. */
export function describeAllowed({ domains = [], write = [], read = [] }: SandboxConfig): string[] {
  const later = "from their sandbox's next start";
  return [
    ...domains.map((domain) => `Runs in the sandbox can now reach ${domain}.`),
    ...write.map((path) => `Runs can write ${path} ${later}.`),
    ...read.map((path) => `Runs can read ${path} ${later}.`),
  ];
}

/** An address with no port is allowed only by an entry that has none. */
export function isAllowedBy(entries: string[], address: string): boolean {
  const [, host, port] = ADDRESS.exec(address) ?? [];
  return entries.some((entry) => {
    const [, pattern = "", only = port] = ADDRESS.exec(entry) ?? [];
    const isUnder = pattern.startsWith("*.") && host?.endsWith(pattern.slice(1)) && !/\.\d+$/.test(host);
    return only === port && (isUnder || pattern === host);
  });
}

/** The host and port of each web address in a text. */
export function addressesIn(text: string): string[] {
  return (text.match(/https?:\/\/[^\s"',|]+/g) ?? []).flatMap((found) => {
    if (!URL.canParse(found)) return [];
    const { hostname, port, protocol } = new URL(found);
    return `${hostname}:${port || (protocol === "https:" ? 443 : 80)}`;
  });
}
