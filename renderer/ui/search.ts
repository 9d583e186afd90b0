/** Without case or accents. */
export function fold(text: string): string {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

/** Whether the text has every word of the query, in any order. */
export function matches(text: string, query: string): boolean {
  return search([text], query, fold).length > 0;
}

/**
 * The items whose text has every word of the query, in any order. One whose text begins with exactly the query's first
 * word comes first, as a run's id does, and then those in which each word begins a word.
 *
 * @param textOf Gives an item's text, folded.
 */
export function search<Item>(items: readonly Item[], query: string, textOf: (item: Item) => string): Item[] {
  const words = fold(query).split(/\s+/).filter(Boolean);
  if (words.length === 0) return [...items];
  const starts = words.map(
    (word) => new RegExp(`(?<![\\p{L}\\p{N}])${word.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")}`, "u"),
  );
  const rankOf = (text: string): number => {
    if (!words.every((word) => text.includes(word))) return -1;
    if (`${text.slice(0, 300)} `.startsWith(`${words[0]} `)) return 0;
    return starts.every((start) => start.test(text)) ? 1 : 2;
  };
  return items
    .map((item) => ({ item, rank: rankOf(textOf(item)) }))
    .filter(({ rank }) => rank >= 0)
    .toSorted((first, second) => first.rank - second.rank)
    .map(({ item }) => item);
}
