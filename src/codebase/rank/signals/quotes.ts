import type { Findings, SearchInput } from '../findings';
import type { Phrases } from '../phrases';
import { Scores } from '../scores';

/** Text that the issue quotes, looked for in the given chunks. */
export function matchQuotes(
  { corpus }: SearchInput,
  phrases: Phrases,
  texts: Map<number, string>,
  findings: Findings,
): void {
  const holders = new Map<string, Set<number>>();
  for (const [chunk, text] of texts) {
    for (const run of phrases.sharedWith(text)) {
      holders.set(run, (holders.get(run) ?? new Set<number>()).add(corpus.fileOf(chunk)));
    }
  }
  const totals = new Scores(corpus.reader.files.length);
  for (const files of holders.values()) for (const file of files) totals.add(file, 1 / files.size);
  for (const [run, files] of holders) {
    for (const file of files) {
      findings.note(
        'quoted',
        file,
        totals.get(file) / (totals.get(file) + 2),
        `contains text that the issue quotes: "${run}…"`,
      );
    }
  }
}
