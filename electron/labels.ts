/** Control characters, line breaks, and the invisible marks that can hide or reorder text. */
const UNSEEN = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu;

/** Whether a single line shows all that the text holds. */
export function isVisibleLine(text: string): boolean {
  return text.search(UNSEEN) === -1;
}

export function visibleLine(text: string): string {
  return text.replace(UNSEEN, " ");
}

/** A native menu takes a lone `&` to mark a shortcut, and hides it. */
export function menuLabel(text: string): string {
  return visibleLine(text).replaceAll("&", "&&");
}

/** Linux reads a notification's body as markup, though not its title. */
export function notificationBody(text: string, platform = process.platform): string {
  const line = visibleLine(text);
  return platform === "linux" ? line.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;") : line;
}
