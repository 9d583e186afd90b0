import { skipToken, useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { NewImage } from "../../engine/contract/operations.ts";
import type { StoredImage } from "../../engine/contract/values.ts";
import { seam } from "./bridge.ts";

export async function readText(run: string, file: string): Promise<string> {
  const { base64 } = await seam.call("attachment", { run, file });
  return new TextDecoder().decode(Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0)));
}

export async function readImage(run: string, { file, mime }: StoredImage): Promise<NewImage> {
  return { mime, ...(await seam.call("attachment", { run, file })) };
}

/** A value from an event, or the whole of it if `file` says that it was cut. */
export function useWholeText(run: string, text: string, file: string | undefined): UseQueryResult<string> {
  return useQuery({
    queryKey: ["text", run, file ?? text],
    queryFn: file ? () => readText(run, file) : skipToken,
    initialData: file ? undefined : text,
    staleTime: Infinity,
  });
}
