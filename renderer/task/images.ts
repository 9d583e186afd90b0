import { LIMITS } from "../../engine/contract/limits.ts";
import type { NewImage } from "../../engine/contract/operations.ts";
import { ImageType } from "../../engine/contract/values.ts";

export const IMAGE_TYPES = ImageType.options.join(",");

/** The images with the files added. Throws what to tell the user if one can't be sent. */
export async function withFiles(images: NewImage[], files: File[]): Promise<NewImage[]> {
  if (images.length + files.length > LIMITS.images)
    throw new Error(`A message can have ${LIMITS.images} images at most.`);
  return [...images, ...(await Promise.all(files.map(imageOf)))];
}

async function imageOf(file: File): Promise<NewImage> {
  const mime = ImageType.options.find((type) => type === file.type);
  if (!mime)
    throw new Error(`${file.name} is not a PNG, JPEG, GIF or WebP image. To point at a file of the project, type @.`);
  if (file.size > LIMITS.imageBytes) throw new Error(`${file.name} is over 5 MiB. Crop it or scale it down.`);
  const url = await new Promise<string>((resolve, reject) => {
    const reader = new FileReader();
    reader.addEventListener("load", () => resolve(reader.result as string));
    reader.addEventListener("error", () => reject(reader.error));
    reader.readAsDataURL(file);
  });
  return { mime, base64: url.slice(url.indexOf(",") + 1) };
}
