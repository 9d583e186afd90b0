/** Fills `{{name}}` in one pass, so that a value which looks like a placeholder stays as it is. */
export function fill(template: string, values: Record<string, string>): string {
  return template
    .trimEnd()
    .replace(/(\n\n)?\{\{(\w+)\}\}/g, (_placeholder, gap = "", name: string) =>
      values[name] ? gap + values[name] : "",
    );
}

/** Markdown with a heading over each text that isn't empty. */
export function sections(texts: Record<string, string | undefined>): string {
  return Object.entries(texts)
    .flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : []))
    .join("\n\n");
}
