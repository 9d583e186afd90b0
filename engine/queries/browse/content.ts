import { FILE_LIMITS, type FileContent } from "../../contract/file-operations.ts";
import { imageTypeOf } from "../../contract/image-types.ts";

/** Says what a plain file is. One that is too large is never read. */
export async function contentOf(
  path: string,
  bytes: number,
  read: () => Buffer | Promise<Buffer>,
): Promise<FileContent> {
  const mime = imageTypeOf(path);
  if (bytes > (mime ? FILE_LIMITS.imageBytes : FILE_LIMITS.textBytes)) return { kind: "too_large", bytes };
  const content = await read();
  // An SVG is text, and so is the pointer that LFS stores in an image's place.
  if (content.includes(0))
    return mime ? { kind: "image", bytes, mime, base64: content.toString("base64") } : { kind: "binary", bytes };
  return bytes > FILE_LIMITS.textBytes
    ? { kind: "too_large", bytes }
    : { kind: "text", bytes, text: content.toString() };
}
