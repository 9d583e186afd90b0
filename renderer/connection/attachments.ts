import { skipToken, useQuery, type UseQueryOptions, type UseQueryResult } from "@tanstack/react-query";
import type { NewImage } from "../../engine/contract/operations.ts";
import type { StoredImage } from "../../engine/contract/values.ts";
import { wholeText } from "../../engine/contract/whole-text.ts";
import { seam } from "./bridge.ts";

export async function readImage(run: string, { file, mime }: StoredImage): Promise<NewImage> {
  return { mime, ...(await seam.call("attachment", { run, file })) };
}

/** A value from an event, or the whole of it if `file` says that it was cut. */
export function useWholeText(run: string, text: string, file: string | undefined): UseQueryResult<string> {
  return useQuery(wholeTextQuery(run, text, file));
}

export function wholeTextQuery(run: string, text: string, file: string | undefined): UseQueryOptions<string> {
  return {
    queryKey: ["text", run, file ?? text],
    queryFn: file ? () => wholeText(seam, run, text, file) : skipToken,
    initialData: file ? undefined : text,
    staleTime: Infinity,
  };
}
