export function markersIn(text: string): string[] {
  return text.match(/marker-\d+-/g) ?? [];
}

/**
 * The markers that Vibe answers for, by the ledger that `play.sh` writes. One is owed once a turn or a hand edit has
 * ended with it in the worktree's files, on the run's branch or in a stash. It is let off only if a later one removed it
 * while no commit held it.
 */
export function owedMarkers(ledger: string): Set<string> {
  const owed = new Set<string>();
  for (const record of ledger.split("end\n")) {
    const noted = (word: string) =>
      record.split("\n").flatMap((line) => (line.startsWith(word) ? markersIn(line) : []));
    const committed = noted("committed");
    for (const marker of noted("before")) if (!committed.includes(marker)) owed.delete(marker);
    for (const marker of [...noted("after"), ...noted("stashed")]) owed.add(marker);
  }
  return owed;
}
