const IMAGE_TYPES = new Map([
  ["png", "image/png"],
  ["jpg", "image/jpeg"],
  ["jpeg", "image/jpeg"],
  ["gif", "image/gif"],
  ["webp", "image/webp"],
  ["avif", "image/avif"],
  ["bmp", "image/bmp"],
  ["ico", "image/x-icon"],
  ["svg", "image/svg+xml"],
]);

/** The type of a file that is named as an image which a browser can draw. */
export function imageTypeOf(path: string): string | undefined {
  return IMAGE_TYPES.get(/\.(\w+)$/.exec(path)?.[1]?.toLowerCase() ?? "");
}
