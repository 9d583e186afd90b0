import { LIMITS } from "../../engine/contract/limits.ts";
import type { NewImage } from "../../engine/contract/operations.ts";
import { ImageType } from "../../engine/contract/values.ts";

export const IMAGE_TYPES = ImageType.options.join(",");

/** Throws what to tell the user if one can't be sent, or a message that has `held` already would have too many. */
export async function readImages(files: File[], held: number): Promise<NewImage[]> {
  if (held + files.length > LIMITS.images) throw new Error(`A message can have ${LIMITS.images} images at most.`);
  return Promise.all(files.map(imageOf));
}

async function imageOf(file: File): Promise<NewImage> {
  const mime = ImageType.options.find((type) => type === file.type);
  if (!mime)
    throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image. To point at a file of the project, type @.`);
  if (file.size > LIMITS.imageBytes) throw new Error(`${file.name} is over 5 MiB. Crop it or scale it down.`);
  const bitmap = await createImageBitmap(file).catch(() => undefined);
  if (!bitmap)
    throw new Error(`${file.name} is damaged, or is not an image. Save it again, or take another screenshot.`);
  bitmap.close();
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(reader.result as string));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
  return { mime, base64: url.slice(url.indexOf(",") + 1) };
}
