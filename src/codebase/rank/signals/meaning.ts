import type { Findings, SearchInput } from '../findings';
import { Scores } from '../scores';

const NEAREST = 500;
/** Only these are near enough to be given as a reason. */
const CLOSE = 30;

/** Chunks whose vectors lie near the issue's. Returns each chunk's nearness, from 0 to 1. */
export async function matchMeaning({ corpus, query }: SearchInput, findings: Findings): Promise<Scores> {
  const { reader } = corpus;
  const nearness = new Scores(reader.chunks.length);
  for (const [signal, text] of [
    ['titleMeaning', query.headline],
    ['issueMeaning', `${query.headline}\n${query.prose}`.slice(0, 500)],
  ] as const) {
    const nearest = (await reader.nearest(text, NEAREST)).filter(({ chunk }) => corpus.isInSource(chunk));
    // Each embedder has its own scale of similarity, so the nearest has 1 and the farthest 0.
    const [most, least] = [nearest[0]?.similarity ?? 0, nearest.at(-1)?.similarity ?? 0];
    nearest.forEach(({ chunk, similarity }, rank) => {
      const value = most > least ? (similarity - least) / (most - least) : 1;
      nearness.add(chunk, value / 2);
      const file = corpus.fileOf(chunk);
      const name = reader.chunks[chunk]?.name;
      if (rank >= CLOSE) findings.of(signal).raise(file, value);
      else
        findings.note(
          signal,
          file,
          value,
          `${name ? `\`${name}\` is ` : ''}close in meaning to the issue`,
          name,
        );
    });
  }
  return nearness;
}
