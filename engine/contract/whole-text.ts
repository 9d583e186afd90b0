import type { Seam } from "./seam.ts";

/** A value from an event, or the whole of it if `file` says that it was cut. */
export async function wholeText(
  seam: Pick<Seam, "call">,
  run: string,
  preview: string,
  file: string | undefined,
): Promise<string> {
  if (!file) return preview;
  const { base64 } = await seam.call("attachment", { run, file });
  return new TextDecoder("utf-8", { ignoreBOM: true }).decode(
    Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)),
  );
}
