/** Whether macOS runs the app from its disk image, or from the hidden copy that it makes of a download. Neither lasts. */
export function isFleeting(execPath: string): boolean {
  return /^\/Volumes\/Vibe[^/]*\/[^/]+\.app\/|\/AppTranslocation\//.test(execPath);
}
