/** Whether the text has every word of the query, in any order and any case. */
export function matches(text: string, query: string): boolean {
  const lowered = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lowered.includes(word));
}
