import type { Command } from "commander";
import { VibeError } from "../../engine/contract/errors.ts";
import { describeAllowed } from "../../engine/contract/sandbox.ts";
import type { Context } from "../context.ts";
import { examples } from "../help.ts";
import { printableLine } from "../terminal/printable.ts";

export function addSandbox(program: Command, context: Context): void {
  const collect = (path: string, earlier: string[] = []): string[] => [...earlier, path];
  program
    .command("sandbox")
    .summary("allow what the sandbox blocks")
    .description('Changes "sandbox" in your own config, for every run and project.')
    .addHelpText(
      "after",
      examples({
        "vibe sandbox allow example.com": "let runs reach it, from now on",
        "vibe sandbox allow --write ~/.cache/pip": "share a cache with them",
      }),
    )
    .command("allow")
    .argument("[domains...]", "hosts, such as example.com, *.example.com or 127.0.0.1:5432")
    .option("--write <folder>", "a folder that runs may write (repeat for more)", collect)
    .option("--read <path>", "something in your home folder that runs may read (repeat for more)", collect)
    .description("let sandboxed runs reach a host, or use a folder")
    .action(async (domains: string[], { write = [], read = [] }: { write?: string[]; read?: string[] }) => {
      if (domains.length + write.length + read.length === 0)
        throw new VibeError("invalid_input", "Name a domain, or a folder with --write or --read.");
      const sandbox = await (await context.seam()).call("allowInSandbox", { domains, write, read });
      context.output(sandbox, () => describeAllowed({ domains, write, read }).map(printableLine));
    });
}
